"""A whole mouth, fitted to a sample of one speaker's speech and placed in the frame of their recordings."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.spatial.transform import Rotation

from articulatory.core.arrays import Floats
from articulatory.ema.recording import FACE_COILS, LATERAL_COILS, MIDLINE_COILS, TONGUE_COILS
from articulatory.ema.roles import INCISOR
from articulatory.registration.face import closed_coils
from articulatory.registration.palate import (
    checked_trace,
    closure_points,
    highest_reach,
    making_room,
    resting_on,
)
from articulatory.registration.regions import coil_regions
from articulatory.registration.speaker import fit_speaker
from articulatory.registration.speech import SpeechFrames
from articulatory.registration.tracking import Tracker
from articulatory.shape.mesh import Mesh
from articulatory.shape.model import ShapeModel
from articulatory.shape.mouth import Mouth, moved, placed
from articulatory.shape.surroundings import build_mouth

PALATE_FRAMES = 2000
ELSEWHERE = 14.0  # mm from its usual place, at which a face coil is on the chin or the nose instead


def fit_mouth(
    shape: ShapeModel, sample: SpeechFrames, closures: Sequence[float], palate: Mesh | Floats | None
) -> Mouth:
    """`palate` is a mesh in the model's frame, a trace in the sample's, or None to estimate it."""
    coils = tuple(coil for coil in TONGUE_COILS if coil in sample.coils)
    closed = closed_coils(sample, closures)
    upright, middle = _midsagittal(sample), shape.core[0, 0, :, 0].mean().round(3)
    upright[0, 3] += middle  # a model's midline need not lie at x = 0
    positions = moved(sample.complete(*coils), upright)
    means = positions.mean(axis=0)
    regions = coil_regions(shape, dict(zip(coils, means[:, 0] - middle, strict=True)))

    usual_tongue = shape.core[0, 0, [region.vertices[0] for region in regions.values()]]
    face = _face_anchor(shape, sample, closed, upright, (usual_tongue - means).mean(axis=0))
    tongue, to_model = fit_speaker(shape, positions, regions, face)
    to_model = to_model @ upright
    sideways = tongue.base[list(tongue.coils.values()), 0] - means[:, 0]
    to_model[0, 3] += sideways[[at for at, coil in enumerate(coils) if coil in MIDLINE_COILS] or ...].mean()

    frames = sample.complete(*coils)[:: 1 + len(positions) // PALATE_FRAMES]
    pose = Tracker(tongue).fit(moved(frames, to_model), coherence=0)
    trace = moved(palate, to_model) if isinstance(palate, np.ndarray) else palate
    mouth = placed(_housed(shape, tongue, pose, trace), np.linalg.inv(to_model))
    return replace(mouth, closed=mouth.closed | closed)


def _housed(shape: ShapeModel, tongue: Mouth, pose: Floats, palate: Mesh | Floats | None) -> Mouth:
    """The tongue with palate, teeth and lips around it that leave room for these poses."""
    build = partial(build_mouth, shape, tongue.anatomy, coils=tongue.coils)
    reach = highest_reach(tongue, pose)
    if isinstance(palate, Mesh):
        mouth = build(palate=resting_on(palate, reach))
    else:
        # The palate's own front edge keeps teeth and lips where the face coils have put them.
        vault = build().parts["palate"].vertices
        edge = vault[np.linalg.norm(vault[:, :2] - [reach[0, 0], vault[:, 1].min() + 2], axis=1).argmin()]
        edge = np.append(edge[:2], min(edge[2], reach[0, 2] + 1))  # unless the ridge would hang below it
        trace = closure_points(reach) if palate is None else checked_trace(palate, reach)
        mouth = build(trace=np.vstack([edge, trace]))
    return making_room(replace(mouth, basis=tongue.basis), pose)


def _midsagittal(sample: SpeechFrames) -> Floats:
    """The (4, 4) move, level, that brings the midline coils into the plane x = 0 (section 5.3.5)."""
    midline = [sample.mean(coil) for coil in MIDLINE_COILS if coil in sample.coils]
    midline = midline or [np.mean([sample.mean(coil) for coil in LATERAL_COILS], axis=0)]
    row = np.array(midline + [sample.mean(coil) for coil in FACE_COILS if coil in sample.coils])
    x, y, _ = (row - row.mean(axis=0)).T
    matrix = np.eye(4)
    # Coils are glued a millimetre or two off the midline, so a short row of them says little.
    matrix[:3, :3] = Rotation.from_rotvec([0, 0, np.arctan2(x @ y, y @ y + 100)]).as_matrix()
    matrix[0, 3] = -matrix[0, :3] @ np.mean(midline, axis=0)
    return matrix


def _face_anchor(
    shape: ShapeModel, sample: SpeechFrames, closed: dict[str, Floats], upright: Floats, shift: Floats
) -> Floats | None:
    """(2, 3) the middle of the face coils, upright and in the model. `shift` is the tongue's rough guess."""
    usual = build_mouth(shape, np.zeros(shape.anatomy_size))
    gum = usual.parts["upper_gum"].vertices
    expected = usual.closed | {INCISOR: gum[gum[:, 1].argmin()]}
    recorded = closed | ({INCISOR: sample.mean(INCISOR)} if INCISOR in sample.coils else {})
    pairs = [(moved(at, upright), expected[coil]) for coil, at in recorded.items()]
    pairs = [(at, usual) for at, usual in pairs if np.linalg.norm((usual - at - shift)[1:]) < ELSEWHERE]
    return np.mean(pairs, axis=0) if pairs else None
