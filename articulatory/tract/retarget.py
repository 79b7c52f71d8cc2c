"""The same movement on another person's tongue (thesis, section 6.2.2)."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.shape.contact import chunks, contact, keep_below_palate
from articulatory.shape.mesh import Mesh
from articulatory.shape.model import ShapeModel
from articulatory.shape.mouth import Mouth, placed
from articulatory.shape.surroundings import build_mouth
from articulatory.tract.animation import Animation
from articulatory.tract.channels import POSE
from articulatory.tract.solid import STEP, solid

NEAR = 3.0  # mm from the palate, within which a gap makes the sound and is kept
FIRMNESS = 3.0  # with which each vertex keeps its gap, against the tongue's stiffness


def retarget(animation: Animation, anatomy: Floats) -> Animation:
    """Move another anatomy of the same shape model, with the same contacts and narrow gaps."""
    source = animation.mouth
    target = _reshaped(source, animation.shape(), tuple(anatomy))
    before, after = contact(source), contact(target)
    pose = np.array(animation.pose)
    mirrored = before.symmetric and after.symmetric  # then one half stands for both
    probes = before.probes[before.half[before.probes]] if mirrored else before.probes
    twins = 1 + mirrored * (before.modes[0, 0] > 0.01).astype(np.float32)
    for frames in chunks(pose):
        wanted = before.gaps(pose[frames], probes)[0]
        near = wanted.min(axis=0) < NEAR
        vertices, wanted = probes[near], wanted[:, near]
        start, weights = pose[frames], (1 - wanted / NEAR).clip(0, 1) ** 2 * twins[vertices]
        for _ in range(2):
            gaps, away = after.gaps(pose[frames], vertices)
            # A vertex that has slid off the palate's edge has no gap to keep.
            error = wanted - gaps
            firmness = FIRMNESS * weights / (1 + np.square(error**2 / 25))
            pose[frames] += after.balance(vertices, away, firmness * error, firmness, pose[frames] - start)
    face = {
        coil: animation[coil] + np.float32(at - source.closed[coil]) for coil, at in target.closed.items()
    }
    return solid(animation.changed(target, face | {POSE: keep_below_palate(target, pose, step=STEP)}))


@lru_cache(maxsize=8)
def _reshaped(mouth: Mouth, shape: ShapeModel, anatomy: tuple[float, ...]) -> Mouth:
    """The mouth with another anatomy. What was fitted to recordings changes as the model's own does."""
    old, new = (
        placed(build_mouth(shape, np.array(weights), coils=mouth.coils), mouth.placement)
        for weights in (mouth.anatomy, anatomy)
    )
    parts = {}
    for name, part in mouth.parts.items():
        usual = old.parts[name].vertices
        change = new.parts[name].vertices - usual
        if len(part.vertices) != len(usual):
            change = change[[np.linalg.norm(usual - vertex, axis=1).argmin() for vertex in part.vertices]]
        parts[name] = Mesh(part.vertices + change, part.faces)
    closed = {coil: at + new.closed[coil] - old.closed[coil] for coil, at in mouth.closed.items()}
    base, basis = mouth.base + new.base - old.base, mouth.basis + new.basis - old.basis
    return replace(new, base=base, basis=basis, parts=parts, closed=closed)
