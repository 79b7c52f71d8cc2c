"""Tongue postures by rule, for sounds that a motion model has not learned, and for the choice of r."""

from collections.abc import Mapping
from functools import lru_cache

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.phones import describe
from articulatory.shape.contact import contact
from articulatory.shape.generator.postures import EXTRA_POSTURES, JAW, POSTURES
from articulatory.shape.mesh import Mesh
from articulatory.shape.midline import arc_lengths, surface_line
from articulatory.shape.model import built_in_shape
from articulatory.shape.mouth import Mouth
from articulatory.tract.animation import Animation
from articulatory.tract.channels import POSE, Goal, through

R_POSTURES = {"bunched": "bunched", "tip-up": "ɻ"}
PLACE_POSTURES = {"retroflex": "ʈ", "pharyngeal": "ħ", "uvular": "q", "velar": "k", "palatal": "c"}
APPROACH = 0.09  # seconds, at most, in which the tongue goes to a posture or leaves it
PLAINNESS = 0.02  # of a pose's stiffness, against the distance from the posture's midline


def posture_for(phone: str, stand_in: str, r: str | None = None) -> str | None:
    """The posture that a phone needs if a model says `stand_in` for it, or if r has a chosen shape."""
    kind = describe(phone).keys()
    if {"retroflex", "approximant"} <= kind and "lateral" not in kind and phone != stand_in:
        return R_POSTURES["tip-up"]
    if r and "rhotic" in kind and (phone[0] == "ɹ" or "vowel" in kind):
        return R_POSTURES[r]
    if "vowel" in kind or "glottal" in kind:
        return None
    return next(
        (PLACE_POSTURES[each] for each in PLACE_POSTURES if each in kind - describe(stand_in).keys()), None
    )


def in_postures(animation: Animation, postures: Mapping[str, str | None]) -> Animation:
    """With the tongue drawn to the posture of each phone that has one. It leaves the neighbours' middles."""
    phones, pose = animation.timeline.phones, animation.pose
    for posture in sorted({name for name in postures.values() if name}):
        goals: list[Goal] = []
        for index, phone in enumerate(phones):
            length = phone.end - phone.start
            if postures[phone.label] == posture:
                goals.append((1, phone.start + 0.25 * length, phone.end - 0.3 * length))
            else:
                first, last = (
                    min(0.4 * length, APPROACH) * inner for inner in (index > 0, index < len(phones) - 1)
                )
                goals.append((0, phone.start + first, phone.end - last))
        pose = pose + through(goals, len(pose), smoothing=0.02)[:, None] * (
            _pose(animation.mouth, posture) - pose
        )
    return animation.changed(animation.mouth, {POSE: pose.astype(animation.pose.dtype)})


@lru_cache(maxsize=64)
def _pose(mouth: Mouth, posture: str) -> Floats:
    """The pose whose midline moves from this mouth's mean as the posture's does from the built-in mean."""
    shape, own = built_in_shape(), mouth.in_model_frame()
    usual, neutral = shape.core[0, 0], POSTURES["ə"][:JAW].reshape(-1, 2)
    shares = arc_lengths(neutral) / arc_lengths(neutral)[-1]
    wanted = (POSTURES | EXTRA_POSTURES)[posture][:JAW].reshape(-1, 2)
    change = wanted - surface_line(Mesh(usual, shape.faces), shares) @ usual[:, 1:]
    change *= np.ptp(own.base[:, 1]) / np.ptp(usual[:, 1])
    slopes = (surface_line(Mesh(own.base, own.faces), shares) @ own.basis[..., 1:]).reshape(
        len(own.basis), -1
    )
    return np.linalg.solve(slopes @ slopes.T + PLAINNESS * contact(mouth).stiffness, slopes @ change.ravel())
