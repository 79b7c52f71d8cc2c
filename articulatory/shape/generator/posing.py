"""Bending the resting tongue into a posture."""

import numpy as np
from scipy.interpolate import RBFInterpolator
from scipy.sparse import coo_array

from articulatory.core.arrays import Floats
from articulatory.shape.generator.curves import bell, ramp
from articulatory.shape.generator.organs import palate_height
from articulatory.shape.generator.postures import JAW, JAW_PATH, POSTURES
from articulatory.shape.generator.tongue import OUTLINE
from articulatory.shape.mesh import Mesh

PRESSURE = 0.3  # mm that the tongue sinks into the palate's soft lining


def posed(rest: Mesh, postures: Floats) -> Floats:
    """(postures, vertices, 3) in the average speaker's mouth."""
    return _press(bent(rest.vertices, postures), rest)


def bent(points: Floats, postures: Floats) -> Floats:
    """(postures, points, 3) where points of the resting tongue would go if there were no palate."""
    x, y, z = points.T
    change = postures - POSTURES["ə"]
    _, front_groove, back_groove, narrowing = change[:, JAW:].T[..., None]
    outlines = _outlines(postures)

    # Each side wall follows the midline as a thin plate would.
    plate = RBFInterpolator(OUTLINE, np.eye(len(OUTLINE)))(points[:, 1:])
    sagittal = points[:, 1:] + plate @ (outlines - OUTLINE)

    outward = points[:, 1:] - (OUTLINE[0] + OUTLINE[-1]) / 2
    reach = np.linalg.norm(outward, axis=1, keepdims=True)
    sides = 0.5 * (1 - bell(x, 0, 3 + 0.06 * y)) + 0.8 * (1 - bell(x, 0, 10 + 0.06 * y))
    front = ramp(y, -6, 14) * ramp(y, 52, 26) * ramp(z, -34, -12)
    back = ramp(y, 26, 52) * ramp(reach[:, 0], 5, 28) * ramp(z, -52, -30)
    sagittal[..., 1] += front_groove * sides * front
    sagittal += (0.85 * (back_groove + 1) * sides * back)[..., None] * outward / np.maximum(reach, 1)

    # The tongue is a muscular hydrostat: what it loses in profile, it largely gains in width.
    width = (_area(OUTLINE) / _area(outlines))[:, None] ** 0.5 * (1 - narrowing / 100 * ramp(y, 55, 20))
    return np.dstack([x * width, sagittal])


def _outlines(postures: Floats) -> Floats:
    """(postures, OUTLINE, 2). The tip turns with the blade, and the attachment goes with the jaw."""
    rest = OUTLINE @ [1, 1j]
    points = postures[:, :JAW].reshape(len(postures), -1, 2) @ [1, 1j]
    tip, blade = points[:, :1], points[:, 1:2]
    turn = (blade - tip) / (rest[5] - rest[3])
    end = tip + (rest[2:5] - rest[3]) * turn / np.abs(turn)
    opening = postures[:, JAW : JAW + 1] - POSTURES["ə"][JAW]
    pull = tip - rest[3]
    attachment = 0.45 * opening * (JAW_PATH @ [1, 1j]) + 0.55 * pull.real + 0.35j * pull.imag
    underside = 0.5 * (attachment + end[:, :1] - rest[2]) + (0.22 + 0.08j) * pull.imag
    outlines = np.hstack([rest[0] + attachment, rest[1] + underside, end, points[:, 1:]])
    return np.dstack([outlines.real, outlines.imag])


def _area(outlines: Floats) -> Floats:
    y, z = np.moveaxis(outlines, -1, 0)
    return np.abs((y * np.roll(z, 1, -1) - z * np.roll(y, 1, -1)).sum(axis=-1)) / 2


def _press(shapes: Floats, rest: Mesh) -> Floats:
    """Flatten whatever would pass through the palate, with a dent that spreads as in soft tissue."""
    x, y, z = shapes.T
    excess = (z - palate_height(x, y) - PRESSURE) * ramp(y, 70, 62)
    edges = rest.faces[:, [0, 1, 1, 2, 2, 0, 1, 0, 2, 1, 0, 2]].reshape(-1, 2)
    neighbours = coo_array((np.ones(len(edges)), edges.T)).tocsr()
    average = neighbours / neighbours.sum(axis=1)[:, None]
    dent = np.maximum(excess, 0)
    for _ in range(30):
        dent = np.maximum(0.95 * (average @ dent), excess)
    return np.stack([x, y, z - average @ dent]).T
