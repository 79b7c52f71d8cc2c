"""Measuring the tract on its midline: where it is narrowest, how narrow, and what that place is called."""

from collections.abc import Container, Iterable
from dataclasses import dataclass

import numpy as np

from articulatory.core.arrays import Floats, Ints, Mask
from articulatory.shape.midline import along, arc_lengths, midline
from articulatory.shape.mouth import Mouth

TOUCH = 0.9  # mm between two outlines that counts as contact
STEP = 0.5  # mm between the points of a wall's line
REACH = 25.0  # mm around a wall within which its nearest point is known exactly
EXTENT = 0.8  # mm wider than its narrowest point, up to which the tract belongs to a constriction
BLOCK = 500  # frames at a time, which keeps the work in the processor's cache
# Where each place of articulation starts, as a share of the way from the gum to the uvula's tip.
PLACES = {
    "dental": -np.inf,
    "alveolar": 0,
    "postalveolar": 0.12,
    "palatal": 0.3,
    "velar": 0.53,
    "uvular": 0.85,
}


@dataclass(frozen=True, eq=False)
class Constrictions:
    """One row per frame, NaN where there is no contour."""

    degree: Floats  # mm between tongue and palate; 0 is a closure
    tongue: Floats  # (frames, 2) the closest point of the contour
    palate: Floats  # (frames, 2) and of the palate
    ends: Floats  # (frames, 2, 2) the points of the palate between which it is about as narrow

    @classmethod
    def joined(cls, parts: Iterable["Constrictions"]) -> "Constrictions":
        columns = zip(*((part.degree, part.tongue, part.palate, part.ends) for part in parts), strict=True)
        return cls(*map(np.concatenate, columns))


def place_starts(mouth: Mouth) -> dict[str, float]:
    """The y in the model's frame, mm behind the upper incisors, at which each place starts in this mouth."""
    parts = mouth.in_model_frame().parts
    teeth, velum = (midline(parts[name]) @ parts[name].vertices for name in ("upper_teeth", "nasal_floor"))
    gum, uvula = teeth[:, 1].max(), velum[velum[:, 2].argmin(), 1]
    return {place: gum + share * (uvula - gum) for place, share in PLACES.items()}


def place_names(depths: Floats, starts: dict[str, float]) -> list[str]:
    """For mm behind the upper incisors; "" for NaN."""
    names = [*starts, ""]
    return [names[index] for index in np.searchsorted([*list(starts.values())[1:], np.inf], depths)]


def place_of(depth: float, ends: Floats, starts: dict[str, float], own: Container[str]) -> str:
    """The place at a constriction's middle, unless its ends reach into one of the phone's `own` places.

    The tongue's back touches the palate over 2 cm or so, and a k is velar if any of that is.
    """
    names = place_names(np.array([depth, *ends]), starts)
    return next((name for name in names if name in own), names[0])


def contacts(organ: Floats, target: Floats) -> Mask:
    """Which (points, 3) of the target the organ touches."""
    return np.hypot(target[:, 1:2] - organ[:, 1], target[:, 2:] - organ[:, 2]).min(axis=1) < TOUCH


class Wall:
    """A line of (y, z) points about STEP apart, which has the air on its right as it runs: a palate from
    front to back. A grid knows the nearest piece of it, so that a question costs the same for any length."""

    def __init__(self, line: Floats) -> None:
        self.line = np.asarray(line, np.float32)
        self.pieces = np.diff(self.line, axis=0)
        self.corner = self.line.min(axis=0) - REACH
        self.cells = np.ceil((np.ptp(self.line, axis=0) + 2 * REACH) / STEP).astype(np.int32)
        middles = self.line[:-1] + self.pieces / 2 - self.corner
        y, z = (
            (STEP * np.arange(count, dtype=np.float32)[:, None] - middles[:, axis]) ** 2
            for axis, count in enumerate(self.cells)
        )
        self.nearest = np.concatenate([(row + z).argmin(axis=1) for row in y])

    def gaps(self, y: Floats, z: Floats) -> tuple[Ints, Floats]:
        """The nearest point of the line to each of these, and the mm to it, negative beyond the line."""
        with np.errstate(invalid="ignore"):  # NaN takes any cell, and stays NaN
            column, row = (
                ((values - start) / STEP + 0.5).astype(np.int32).clip(0, count - 1)
                for values, start, count in zip((y, z), self.corner, self.cells, strict=True)
            )
        index = self.nearest[column * self.cells[1] + row]
        y, z = y - self.line[:, 0][index], z - self.line[:, 1][index]
        run, rise = self.pieces[:, 0][index], self.pieces[:, 1][index]
        share = ((y * run + z * rise) / (run**2 + rise**2)).clip(0, 1)
        distances = np.sqrt((y - share * run) ** 2 + (z - share * rise) ** 2)
        beyond = (z * run > y * rise) & (index > 0) & (index < len(self.pieces) - 1)
        return index + (share > 0.5), np.where(beyond, -distances, distances)

    def constrictions(self, y: Floats, z: Floats) -> Constrictions:
        """Of outlines, (frames, points) in y and z, whose points should lie about a millimetre apart.

        A long constriction is placed at its middle, which does not jump about as its narrowest point does.
        """
        index, gaps = self.gaps(y, z)
        gaps = gaps.clip(0)
        degree = gaps.min(axis=1)
        weights = (degree[:, None] + EXTENT - gaps).clip(0)
        middle = (weights.cumsum(axis=1) >= weights.sum(axis=1, keepdims=True) / 2).argmax(axis=1)
        at, unknown = (np.arange(len(y)), middle), 0 * degree[:, None]
        ends = np.column_stack(
            [
                np.where(weights > 0, index, index[at][:, None]).min(axis=1),
                (index * (weights > 0)).max(axis=1),
            ]
        )
        tongue, wall = np.column_stack([y[at], z[at]]), self.line[index[at]]
        return Constrictions(degree, tongue, wall + unknown, self.line[ends] + unknown[:, None])


def spaced_line(line: Floats, step: float = STEP) -> Floats:
    lengths = arc_lengths(line)
    return along(line, lengths, np.linspace(0, lengths[-1], 2 + int(lengths[-1] / step)))


def constrictions(outlines: Floats, palate: Floats) -> Constrictions:
    """Of (frames, points, 2) outlines under a palate's line."""
    wall, blocks = Wall(palate), np.array_split(outlines, 1 + len(outlines) // BLOCK)
    return Constrictions.joined(wall.constrictions(block[..., 0], block[..., 1]) for block in blocks)
