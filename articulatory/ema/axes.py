"""Units and axes, and whether coils in them can be a human mouth."""

import re
from itertools import pairwise, permutations

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.ema.recording import FACE_COILS, LATERAL_COILS, MIDLINE_COILS, TONGUE_COILS, Recording
from articulatory.ema.roles import INCISOR

MILLIMETRES = {"mm": 1.0, "cm": 10.0, "m": 1000.0, "0.01mm": 0.01, "um": 0.001}
DIRECTIONS = {
    "left": (1, 0, 0),
    "right": (-1, 0, 0),
    "back": (0, 1, 0),
    "forward": (0, -1, 0),
    "up": (0, 0, 1),
    "down": (0, 0, -1),
}
SYNONYMS = {
    "lateral": "left",
    "backward": "back",
    "front": "forward",
    "anterior": "forward",
    "posterior": "back",
}
DEVICE = "device"  # the articulograph's own axes, which say nothing about the head
COIL_SPACING = (5.0, 45.0)  # mm between neighbours along the tongue
DEEPEST_SAG = 3.0  # mm of the tongue below the line between its first and last coil
ABOVE = (("upperlip", "lowerlip"), ("upperlip", "jaw"), (INCISOR, "jaw"), (INCISOR, "lowerlip"))


def unit_size(units: str) -> float:
    key = units.replace(" ", "").lower().replace("µ", "u").replace("μ", "u")
    if key not in MILLIMETRES:
        raise InputError(f"{units!r} is not a unit. Choose from {', '.join(MILLIMETRES)}")
    return MILLIMETRES[key]


def axes_matrix(axes: str) -> Floats:
    """positions @ matrix is in our frame, for axes such as "forward,left,up" or, flat, "back,up"."""
    if axes == DEVICE:
        return np.eye(3)
    words = [SYNONYMS.get(word, word) for word in re.findall("[a-z]{2,}", axes.lower())]
    matrix = np.array([DIRECTIONS.get(word, (0, 0, 0)) for word in words], float)
    if len(words) == 2:
        matrix = np.vstack([matrix, DIRECTIONS["left"]])
    if len(matrix) != 3 or not np.linalg.det(matrix):
        raise InputError(
            f"cannot read the axes {axes!r}. Say where the file's x, y and z point, as in forward,left,up,"
            f" using {', '.join(DIRECTIONS)}"
        )
    return matrix


def centres(recording: Recording) -> dict[str, Floats]:
    """The median position of each coil that has one."""
    tracks = recording.positions[:: 1 + len(recording.times) // 200].swapaxes(0, 1)
    seen = [track[~np.isnan(track[:, 0])] for track in tracks]
    return {coil: np.median(at, axis=0) for coil, at in zip(recording.coils, seen, strict=True) if len(at)}


def size_fault(at: dict[str, Floats]) -> str:
    """Why coils at these places are too near or too far apart for a mouth; "" if they are not."""
    midline = [coil for coil in MIDLINE_COILS if coil in at]
    coils = midline if len(midline) > 1 else [coil for coil in TONGUE_COILS if coil in at]
    if len(coils) < 2:
        return ""
    length = np.linalg.norm(np.diff([at[coil] for coil in coils], axis=0), axis=1).sum()
    steps = (
        MIDLINE_COILS.index(coils[-1]) - MIDLINE_COILS.index(coils[0]) if coils is midline else len(coils) - 1
    )
    if COIL_SPACING[0] * steps <= length <= min(COIL_SPACING[1] * steps, 100):
        return ""
    return f"{coils[0]} and {coils[-1]} lie {length:.3g} mm apart"


def direction_fault(at: dict[str, Floats]) -> str:
    """Why coils at these places do not lie as in an upright head that faces -y; "" if they do."""
    midline = [coil for coil in MIDLINE_COILS if coil in at]
    for front, back in pairwise(midline):
        if at[back][1] <= at[front][1]:
            return f"{back} does not lie behind {front}"
    if len(midline) > 1:
        left, back, up = np.abs(at[midline[-1]] - at[midline[0]])
        if back < max(left, 0.7 * up):
            return f"{midline[-1]} lies {'beside' if left > up else 'over or under'} {midline[0]}"
    for upper, lower in ABOVE:
        if upper in at and lower in at:
            left, _, up = at[upper] - at[lower]
            if up <= abs(left):
                return f"{upper} does not lie above {lower}"
    for lip in ("upperlip", "lowerlip"):
        if midline and lip in at and at[lip][1] >= at[midline[0]][1]:
            return f"{lip} does not lie in front of {midline[0]}"
    if midline and "jaw" in at and at["jaw"][2] >= max(at[coil][2] for coil in midline):
        return "jaw does not lie below the tongue"
    if len(midline) > 2 and at.keys().isdisjoint(FACE_COILS):
        y, z = np.array([at[coil][1:] for coil in midline]).T
        if (np.interp(y, y[[0, -1]], z[[0, -1]]) - z).max() > DEEPEST_SAG:
            return "the tongue's arch is upside down"
    for side in LATERAL_COILS:
        if midline and side in at and abs(at[side][0] - np.mean([at[coil][0] for coil in midline])) < 2:
            return f"{side}, a coil on the tongue's side, lies on its midline"
    return ""


def motion_fault(recording: Recording) -> str:
    """A speaking tongue moves up and down far more than sideways: that tells x from z with no other coil."""
    tracks = recording.select(tuple(coil for coil in MIDLINE_COILS if coil in recording.coils))
    tracks = tracks[~np.isnan(tracks).any(axis=(1, 2))]
    if not tracks.size:
        return ""
    left, _, up = np.ptp(np.percentile(tracks, [10, 90], axis=0), axis=0).mean(axis=0)
    return "the tongue moves sideways, not up and down" if left > max(2 * up, 3) else ""


def fitting_units(at: dict[str, Floats]) -> list[str]:
    """The units in which coils at these places of a file have the size of a mouth."""
    return [
        unit for unit, size in MILLIMETRES.items() if not size_fault({k: v * size for k, v in at.items()})
    ]


def fitting_axes(at: dict[str, Floats]) -> list[str]:
    """The right-handed axes in which coils at these places of a file, in mm, lie as in a head."""
    fitting = []
    for words in permutations(DIRECTIONS, 3):
        matrix = np.array([DIRECTIONS[word] for word in words])
        if np.linalg.det(matrix) > 0 and not direction_fault({k: v @ matrix for k, v in at.items()}):
            fitting.append(",".join(words))
    return fitting
