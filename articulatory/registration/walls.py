"""Keeping a fitted tongue out of teeth, palate and pharynx. None of this reads a label."""

from dataclasses import replace
from functools import lru_cache
from itertools import product

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.registration.palate import VAULT
from articulatory.shape.contact import chunks, contact, posed
from articulatory.shape.jaw import before_opening
from articulatory.shape.mesh import Mesh
from articulatory.shape.mouth import CARRIERS, Mouth, moved
from articulatory.tract.solid import STEP, Limits, Obstacles

THROAT = 1.0  # mm that are left between the tongue's root, which no coil shows, and the pharynx
FORWARD, WIDER = 2.0, 0.04  # standard deviations of the teeth from the model's: mm, and a share of the width
BETWEEN_PROBES = 0.5  # mm kept from the lower teeth, which the tongue presses over a wide, curved area
# The jaw is highest in s, for which many people push it forward. The lower incisors then meet the upper ones,
# and slide down their backs until edge stands on edge: mm forward, and mm down.
GUIDANCE = (1.5, 4.0), (0.0, 3.0)
TRIAL_FRAMES = 150


class Walls(Obstacles):
    """The obstacles of a tongue that is held at its coils, so that it gives way between and beside them."""

    def __init__(self, mouth: Mouth, slopes: Floats, hold: float) -> None:
        """`slopes` are (pose weights, the coils' observed axes). `hold` is the stiffness of their
        places, against 0.3 for the tongue's mean square movement."""
        super().__init__(mouth, centred=False)
        self.to_model = np.linalg.inv(mouth.placement)
        self.stiffness = np.float32(0.3 * contact(mouth).stiffness + hold * slopes @ slopes.T)

    def gaps(self, pose: Floats, limits: Limits) -> tuple[Floats, Floats]:
        gaps, away = super().gaps(pose, limits)
        top, front, _ = (modes.shape[2] for modes in self.modes)
        gaps[:, top + front : top + 2 * front] -= BETWEEN_PROBES
        return gaps, away

    def cleared(self, pose: Floats, jaw: Floats) -> Floats:
        """The nearest (frames, pose weights) that stay out, with the jaw's coil at (frames, 3)."""
        pose, none = np.array(pose, np.float32), np.zeros((len(pose), 1), np.float32)
        limits = Limits(moved(jaw, self.to_model).astype(np.float32), none, none + THROAT)
        for block in chunks(pose, STEP):
            pose[block] = self.kept_out(pose[block], limits.at(block))
        return pose


def tooth_depth(mouth: Mouth, pose: Floats, jaw: Floats) -> Floats:
    """(frames,) mm by which any tooth is inside the tongue: by every vertex near them, not by the probes."""
    teeth, modes = _beside_teeth(mouth)
    points = posed(modes, pose)
    lost = np.isnan(jaw.sum(axis=1))
    jaw = moved(np.where(lost[:, None], mouth.closed["jaw"], jaw), np.linalg.inv(mouth.placement))
    return np.where(lost, np.nan, _depths(teeth, points, jaw.astype(np.float32)).max(axis=1, initial=0))


@lru_cache(maxsize=4)
def _beside_teeth(mouth: Mouth) -> tuple[Obstacles, Floats]:
    teeth, modes = Obstacles(mouth), contact(mouth).modes
    gaps = -_depths(teeth, modes[:, :1], teeth.mouth.closed["jaw"][None])[0]
    return teeth, modes[:, :, gaps < 3 * np.linalg.norm(modes[:, 1:], axis=(0, 1)).clip(2)]


def _depths(teeth: Obstacles, points: Floats, jaw: Floats) -> Floats:
    lower = teeth.lower.gaps(*before_opening(points, jaw, teeth.mouth))[0]
    return -np.minimum(teeth.upper.gaps(*points)[0], lower)


def standing_clear(mouth: Mouth, pose: Floats, jaw: Floats) -> Mouth:
    """The mouth, in the model's frame, with its teeth as far forward and apart as these frames need."""
    known = np.flatnonzero(np.isfinite(jaw).all(axis=1))
    known = known[:: 1 + len(known) // TRIAL_FRAMES]
    teeth, middle = Obstacles(mouth, centred=False), float(mouth.base[:, 0].mean())
    x, y, z = posed(teeth.modes[1], pose[known])
    shut = before_opening(np.array([x, y, z]), jaw[known].astype(np.float32), teeth.mouth)
    front = teeth.modes[1][1, 0] < teeth.modes[1][1, 0].min() + 8

    def cost(change: tuple[float, float]) -> float:
        forward, wider = map(float, change)
        across, (down, upper) = middle + (x - middle) / (1 + wider), _bite(forward)
        lower = teeth.lower.gaps(
            middle + (shut[0] - middle) / (1 + wider), shut[1] + forward, shut[2] + down
        )[0]
        depths = (-np.minimum(teeth.upper.gaps(across, y + upper, z)[0], lower)).clip(0)
        squares = sum((depths[:, part].max(axis=1, initial=0) ** 2).sum() for part in (front, ~front))
        return 8 * squares / max(len(known), 1) + (forward / FORWARD) ** 2 + (wider / WIDER) ** 2

    forward = wider = 0.0
    for steps in ([0, 1, 2, 3], [-0.5, 0, 0.5], [-0.25, 0, 0.25]):
        trials = product(forward + FORWARD * np.array(steps), wider + WIDER * np.array(steps))
        forward, wider = min(trials, key=cost)
    gum, (down, upper) = mouth.parts["palate"].vertices[:, 1].min(), _bite(forward)
    parts = {}
    for name, part in mouth.parts.items():
        across, along, up = part.vertices.T
        shift = np.full(len(up), upper)
        if CARRIERS.get(name) == "jaw":
            shift[:], up = forward, up - down
        elif name == "lower_lip":  # it lies against the lower teeth, and meets the upper lip
            shift += max(forward - GUIDANCE[0][0] - upper, 0) * np.interp(up.max() - up, [0, 6], [0, 1])
        elif name in VAULT:  # it stretches just behind the gum, and so stays where the stops have put it
            shift *= np.interp(along - gum, [0, 9], [1, 0])
        points = np.column_stack([middle + (across - middle) * (1 + wider), along - shift, up])
        parts[name] = part if name == "pharynx" else Mesh(points, part.faces)
    return replace(mouth, parts=parts)


def _bite(forward: float) -> tuple[float, float]:
    """mm that the lower teeth go down and the upper ones forward, if the lower ones come so far forward."""
    return float(np.interp(forward, *GUIDANCE)), float(max(forward - GUIDANCE[0][1], min(forward, 0)))
