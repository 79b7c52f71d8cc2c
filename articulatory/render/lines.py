"""Lines of moving points, (points, terms, 3) modes as in scene.py.

Every operation here chooses by the points at rest and is linear, so it serves all frames at once.
"""

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.shape.midline import along, arc_lengths

SPACING = 0.6  # mm between the points of a finished line
TOLERANCE, REACH = 0.03, 3  # mm by which thinning may move a line, with weights of about this size


def beside(point: Floats, *offsets: tuple[float, float] | Floats) -> Floats:
    """A line that moves with one point, at these mm (backward, up) from it."""
    line = np.repeat(point[None], len(offsets), axis=0)
    line[:, 0, 1:] += offsets
    return line


def furthest(line: Floats, backward: float, up: float) -> Floats:
    return line[(line[:, 0, 1:] @ [backward, up]).argmax()]


def free_edge(loop: Floats, up: int, share: float) -> Floats:
    """This share of a closed outline at its top (`up` = 1) or bottom (-1), from front to back."""
    loop = smooth(evenly(np.concatenate([loop, loop[:1]]), 1)[:-1], closed=True)
    height = up * loop[:, 0, 2]
    order = np.roll(np.arange(len(loop)), -int(height.argmin()))
    edge = loop[order[height[order] >= height.max() - share * np.ptp(height)]]
    return edge if edge[0, 0, 1] < edge[-1, 0, 1] else edge[::-1]


def evenly(line: Floats, spacing: float = SPACING, *, count: int = 0) -> Floats:
    lengths = arc_lengths(line[:, 0])
    return _along(line, lengths, np.linspace(0, lengths[-1], count or round(lengths[-1] / spacing) + 1))


def over(line: Floats, stations: Floats) -> Floats:
    """Where a line that runs from front to back passes these y."""
    return _along(line, np.maximum.accumulate(line[:, 0, 1]), stations)


def smooth(line: Floats, *, closed: bool = False) -> Floats:
    """The curve that these control points span, by Chaikin's corner cutting."""
    weights: Floats = np.eye(len(line), dtype=np.float32)
    for _ in range(3):
        onward = np.roll(weights, -1, axis=0)
        cuts = np.stack([3 * weights + onward, weights + 3 * onward], axis=1).reshape(-1, len(line)) / 4
        weights = cuts if closed else np.concatenate([weights[:1], cuts[:-2], weights[-1:]])
    spaced = np.unique(arc_lengths(weights @ line[:, 0]) // SPACING, return_index=True)[1]
    return np.tensordot(weights[spaced], line.astype(np.float32), 1)


def thinned(line: Floats) -> Floats:
    """Without the points that lie on the way between their neighbours, however the line moves."""
    for _ in range(2):
        before, middle, after = line[:-2:2], line[1:-1:2], line[2::2]
        steps = np.diff(arc_lengths(line[:, 0]))[: 2 * len(middle)].reshape(-1, 2)
        chord = before + (after - before) * (steps[:, 0] / (steps.sum(axis=1) + 1e-9))[:, None, None]
        errors = np.linalg.norm(middle - chord, axis=2)
        is_needless = errors[:, 0] + REACH * np.linalg.norm(errors[:, 1:], axis=1) < TOLERANCE
        line = np.delete(line, 1 + 2 * np.flatnonzero(is_needless), axis=0)
    return line


def _along(line: Floats, positions: Floats, at: Floats) -> Floats:
    return along(line.reshape(len(line), -1), positions, at).reshape(len(at), -1, 3).astype(np.float32)
