"""Blendshape weights that give a head's jaw and lips the positions of ours.

All is in mm at the size of our mouth: y backward and z up, from the edge of the upper incisors.
"""

from typing import NamedTuple

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.render.avatar.visemes import VISEMES, visemes
from articulatory.shape.jaw import HINGE
from articulatory.tract.animation import Animation
from articulatory.tract.channels import through
from articulatory.tract.lips import WIDENING

# How much a mm of error counts. `gap` is between the lips; `lower` and `lower_y` place the lower lip's edge.
MEASURES = {"gap": 5.0, "jaw": 1.0, "lower": 1.5, "lower_y": 0.7, "protrusion": 0.6, "width": 0.6}
RESTRAINT = 2.5  # the mm of error that would justify a weight of 1
PRESS = 0.8  # mm by which closed lips overlap, so that they stay shut between frames
NARROWING = 0.15  # mm that the corners move together for each mm that the jaw opens
CORNERS = 22.0  # mm that the corners move together when the opening loses its whole width
# ARKit's shapes for speech, both sides as one, with what each does to MEASURES on a standard head. They
# are rounded from ICT-FaceKit's average of scanned heads (USC Institute for Creative Technologies).
ARKIT = {
    "jawOpen": (35, 35, -35, 20, -10, -4),
    "mouthClose": (-35, 0, 35, -17, 9, 2),
    "mouthFunnel": (13, 0, -8, -7, 7, -6),
    "mouthPucker": (0, 0, 0, -9, 8, -10),
    "mouthRollLower": (-3, 0, 3, 14, -4, 0),
    "mouthShrugLower": (-7, 0, 7, -6, 3, 2),
    "mouthSmile": (0, 0, 4, 1, -3, 14),
    "mouthStretch": (0, 0, 0, 1, -2, 14),
    "mouthUpperUp": (7, 0, 0, 0, 0, 0),
    "mouthLowerDown": (7, 0, -7, 1, -1, 0),
}
SIDED = ("mouthSmile", "mouthStretch", "mouthUpperUp", "mouthLowerDown")


class Rig(NamedTuple):
    """A head's controls. Each array has a row at rest, then one for each control's change."""

    controls: tuple[str, ...]  # of ARKIT or VISEMES
    linear: Floats  # (1 + controls, MEASURES)
    upper: Floats  # (1 + controls, points) heights along the upper lip's midline
    lower: Floats

    def measured(self, weights: Floats) -> Floats:
        """(frames, MEASURES). As a lip rolls, another of its points becomes its edge."""
        weights = np.insert(weights, 0, 1, axis=1)
        values, lower = weights @ self.linear, (weights @ self.lower).max(axis=1)
        values[:, 0], values[:, 2] = (weights @ self.upper).min(axis=1) - lower, lower
        return values


def standard_rig() -> Rig:
    linear = np.array([(0, 0, 1, -5, 0, 0), *ARKIT.values()], float)
    return Rig(tuple(ARKIT), linear, linear[:, :1] + linear[:, 2:3], linear[:, 2:3])


def standard_names(control: str) -> list[str]:
    return [control + side for side in ("Left", "Right")] if control in SIDED else [control]


def standard_targets() -> tuple[list[str], dict[str, Floats]]:
    """ARKit's names, and (names, size) what each does to our channels: `goals` the other way round."""
    rows = {
        name: np.divide(ARKIT[each], len(names))
        for each in ARKIT
        for names in [standard_names(each)]
        for name in names
    }
    gap, jaw, lower, lower_y, protrusion, width = np.transpose(list(rows.values()))
    return list(rows), {
        "jaw": np.column_stack([0 * jaw, jaw * HINGE[2] / HINGE[1], -jaw]),
        "upperlip": np.column_stack([0 * jaw, -2 * protrusion - lower_y, lower + gap]),
        "lowerlip": np.column_stack([0 * jaw, lower_y, lower]),
        "rounding": (width + NARROWING * jaw)[:, None] / (CORNERS * WIDENING["rounding"]),
    }


def resampled(values: Floats, animation: Animation, times: Floats) -> Floats:
    """(times, size) from (frames, size). Dropouts are bridged, and what was never recorded is 0."""
    known = np.isfinite(values).all(axis=1)
    if not known.any():
        return np.zeros((len(times), values.shape[1]))
    frames = animation.times[known]
    return np.column_stack([np.interp(times, frames, column) for column in values[known].T])


def goals(rig: Rig, animation: Animation, times: Floats) -> Floats:
    """(times, MEASURES) where this head's jaw and lips should be."""
    animation = animation.in_model_frame()
    jaw, upper, lower = (
        resampled(animation[coil] - animation.mouth.closed[coil], animation, times)
        for coil in ("jaw", "upperlip", "lowerlip")
    )
    tuck, rounding, spreading = (
        resampled(animation[name], animation, times)[:, 0] for name in ("tuck", "rounding", "spreading")
    )
    gap = (upper - lower)[:, 2].clip(0)
    rest = dict(zip(MEASURES, rig.measured(np.zeros((1, len(rig.controls))))[0], strict=True))
    seam = rest["lower"] + rest["gap"] / 2
    wanted = {
        "gap": gap - PRESS * (1 - gap / 2).clip(0),
        "jaw": -jaw[:, 2],
        # For f the lip goes to this head's own incisors, wherever they are.
        "lower": (1 - tuck) * (seam + lower[:, 2]) + tuck * PRESS,
        "lower_y": (1 - tuck) * (rest["lower_y"] + lower[:, 1]) - tuck * PRESS,
        "protrusion": -(upper + lower)[:, 1] / 2,
        "width": CORNERS * (WIDENING["rounding"] * rounding + WIDENING["spreading"] * spreading),
    }
    wanted["width"] += NARROWING * jaw[:, 2]
    return np.column_stack([wanted[name] for name in MEASURES])


def solve(rig: Rig, animation: Animation, times: Floats) -> Floats:
    """(times, controls) from 0 to 1, by bounded least squares (ADMM). Visemes stay near the phones' own."""
    expected = np.zeros((len(times), len(rig.controls)))
    if shown := set(rig.controls) & set(VISEMES):
        shapes = visemes(animation.timeline)
        for name in shown:
            held = ((0.6 * (each.label == name), each.start + 0.01, each.end - 0.01) for each in shapes)
            track = through(held, len(animation.pose), smoothing=0.06)[:, None]
            expected[:, rig.controls.index(name)] = resampled(track, animation, times)[:, 0]
    importance = np.array(list(MEASURES.values()))
    wanted, effects = goals(rig, animation, times), rig.linear[1:] * importance
    step = 8 * RESTRAINT**2
    inverse = np.linalg.inv(effects @ effects.T + (RESTRAINT**2 + step) * np.eye(len(effects)))
    weights, excess = expected, np.zeros_like(expected)
    for _ in range(12):
        missing = (wanted - rig.measured(weights)) * importance + weights @ effects
        pull = missing @ effects.T + RESTRAINT**2 * expected
        for _ in range(12):
            free = (pull + step * (weights - excess)) @ inverse + excess
            weights = free.clip(0, 1)
            excess = free - weights
    return weights
