"""How the pose moves through each diphone (thesis, section 5.7.2)."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.interpolate import CubicSpline

from articulatory.core.arrays import Floats
from articulatory.core.phones import PAUSE
from articulatory.core.timeline import Interval
from articulatory.core.timing import FRAME_RATE, to_frames
from articulatory.ema.preprocessing import bridge_gaps

# From the middle of the first phone to the middle of the second; they meet at 0.5.
PROGRESS = np.linspace(0, 1, 21)


@dataclass
class Diphone:
    """Running sums over a diphone's instances, each with its own mean pose taken out."""

    count: int
    total: Floats  # (PROGRESS, pose weights)
    squares: Floats
    level: Floats  # (pose weights,) the sum of those means
    residual: float

    @property
    def mean(self) -> Floats:
        return (self.total + self.level) / self.count

    @property
    def deviation(self) -> Floats:
        """(PROGRESS, pose weights) standard deviation of the trajectories' shapes."""
        return np.sqrt(np.maximum(self.squares / self.count - (self.total / self.count) ** 2, 0))


def add_diphones(
    found: dict[tuple[str, str], Diphone], phones: Sequence[Interval], pose: Floats, residual: Floats
) -> None:
    """Add an utterance's diphones that have a frame in each phone and no dropout; `residual` is (frames,)."""
    pairs = [
        (first, second)
        for first, second in pairwise(phones)
        if PAUSE not in (first.label, second.label)
        and np.all(np.diff(edges := to_frames([first.start, first.end, second.end])) > 0)
        and edges[-1] <= len(pose)
        and not np.isnan(residual[edges[0] : edges[-1]]).any()
    ]
    if not pairs:
        return
    knots = [[(one.start + one.end) / 2, one.end, (two.start + two.end) / 2] for one, two in pairs]
    frames = np.array([np.interp(PROGRESS, [0, 0.5, 1], times) for times in knots]) * FRAME_RATE
    values = bridge_gaps(np.column_stack([pose, residual]))
    paths = CubicSpline(np.arange(len(pose)), values, bc_type="natural")(frames)
    for (first, second), path in zip(pairs, paths, strict=True):
        level = path[:, :-1].mean(axis=0)
        shape = path[:, :-1] - level
        sums = found.setdefault((first.label, second.label), Diphone(0, 0 * shape, 0 * shape, 0 * level, 0))
        sums.count += 1
        sums.total += shape
        sums.squares += shape**2
        sums.level += level
        sums.residual += path[:, -1].mean()
