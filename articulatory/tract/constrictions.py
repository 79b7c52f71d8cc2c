"""Measuring the tract on its midline: where it is narrowest, how narrow, and what that place is called."""

from dataclasses import dataclass

import numpy as np

from articulatory.core.arrays import Floats, Ints, Mask
from articulatory.shape.mesh import unit
from articulatory.shape.midline import midline
from articulatory.shape.mouth import Mouth

TOUCH = 0.9  # mm between two outlines that counts as contact
# Where each place of articulation starts, as a share of the way from the gum to the uvula's tip.
PLACES = {
    "dental": -np.inf,
    "alveolar": 0,
    "postalveolar": 0.11,
    "palatal": 0.3,
    "velar": 0.5,
    "uvular": 0.85,
}


@dataclass(frozen=True, eq=False)
class Constrictions:
    """One row per frame, NaN where there is no contour."""

    degree: Floats  # mm between tongue and palate; 0 is a closure
    tongue: Floats  # (frames, 2) the closest point of the contour
    palate: Floats  # (frames, 2) and of the palate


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


def contacts(organ: Floats, target: Floats) -> Mask:
    """Which (points, 3) of the target the organ touches."""
    return np.hypot(target[:, 1:2] - organ[:, 1], target[:, 2:] - organ[:, 2]).min(axis=1) < TOUCH


def gaps_to_palate(outlines: Floats, palate: Floats) -> tuple[Ints, Floats]:
    """For (frames, points, 2) of the tongue, the nearest point of a palate line and the signed mm to it."""
    from scipy.spatial import KDTree

    distances, index = KDTree(palate).query(outlines)
    downward = unit(np.gradient(palate, axis=0)) @ [[0, -1], [1, 0]]
    above = ((outlines - palate[index]) * downward[index]).sum(axis=2) < 0
    return index, np.where(above & (index > 0) & (index < len(palate) - 1), -distances, distances)


def constrictions(outlines: Floats, palate: Floats) -> Constrictions:
    """Of (frames, points, 2) outlines, whose points should lie about a millimetre apart."""
    found = np.full((len(outlines), 5), np.nan)
    seen = np.flatnonzero(~np.isnan(outlines).any(axis=(1, 2)))
    for frames in np.array_split(seen, 1 + len(seen) // 5000):
        index, gaps = gaps_to_palate(outlines[frames], palate)
        closest = (np.arange(len(frames)), gaps.argmin(axis=1))
        tongue = outlines[frames][closest]
        found[frames] = np.column_stack([gaps[closest].clip(0), tongue, palate[index[closest]]])
    return Constrictions(found[:, 0], found[:, 1:3], found[:, 3:])
