"""Steps in a coil's position part-way through a corpus, as when it came off and was glued on elsewhere.

A block of loud, clear or disordered speech makes the same step, so only the user can say which it is.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from articulatory.core.arrays import Floats

SHORTEST = 5  # recordings between two gluings
PENALTY = 50.0  # squared standard deviations that a step must explain
SMALLEST = 1.5  # mm
NEAR = 20  # recordings on either side that must differ, which tells a step from a drift


@dataclass(frozen=True)
class Regluing:
    """A stretch of recordings in which a coil sat elsewhere than in the longest stretch."""

    coil: str
    first: str
    last: str
    shift: tuple[float, float, float]  # mm from its usual place

    def __str__(self) -> str:
        shift = ", ".join(f"{axis} {value:+.1f}" for axis, value in zip("xyz", self.shift, strict=True))
        return f"{self.coil} is off its usual place by {shift} mm from {self.first} to {self.last}"


def find_regluings(coil: str, names: list[str], means: Floats, content: Floats) -> list[Regluing]:
    """Find steps in a coil's (recordings, 3) mean positions; `content` has each phone's share of each."""
    known = np.flatnonzero(~np.isnan(means[:, 0]))
    if len(known) < 2 * SHORTEST:
        return []
    means = _without_content(means[known], content[known])
    noise = np.maximum(np.median(np.abs(np.diff(means, axis=0)), axis=0) / 0.954, 0.1)
    edges = _steps((means - np.median(means, axis=0)) / noise)
    for edge in edges[1:-1]:
        at = edges.index(edge)
        before, after = means[max(edges[at - 1], edge - NEAR) : edge], means[edge : edges[at + 1]][:NEAR]
        if np.linalg.norm(np.median(after, axis=0) - np.median(before, axis=0)) < SMALLEST:
            edges.remove(edge)
    places = [np.median(means[start:end], axis=0) for start, end in pairwise(edges)]
    usual = places[np.diff(edges).argmax()]
    bounds = [0, *known[edges[1:-1]], len(names)]
    return [
        Regluing(coil, names[start], names[end - 1], tuple((place - usual).round(3).tolist()))
        for (start, end), place in zip(pairwise(bounds), places, strict=True)
        if np.linalg.norm(place - usual) > SMALLEST / 2
    ]


def _without_content(means: Floats, content: Floats) -> Floats:
    """Take out what the phones explain. They are fitted to successive differences, which steps spare."""
    changes = np.diff(content, axis=0)
    ridge = 0.002 * np.eye(content.shape[1])
    return means - content @ np.linalg.solve(changes.T @ changes + ridge, changes.T @ np.diff(means, axis=0))


def _steps(values: Floats) -> list[int]:
    """The edges of the best constant stretches, by optimal partitioning."""
    sums = np.cumsum(np.pad(values, [(1, 0), (0, 0)]), axis=0)
    best, starts = np.r_[0, np.full(len(values), np.inf)], np.zeros(len(sums), int)
    for end in range(SHORTEST, len(sums)):
        count = end - SHORTEST + 1
        costs = best[:count] - ((sums[end] - sums[:count]) ** 2).sum(axis=1) / (end - np.arange(count))
        starts[end] = costs.argmin()
        best[end] = costs[starts[end]] + PENALTY
    edges = [len(values)]
    while edges[0]:
        edges.insert(0, int(starts[edges[0]]))
    return edges
