"""A whole mouth, fitted to a sample of one speaker's speech and placed in the frame of their recordings."""

from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from articulatory.core.arrays import Floats
from articulatory.ema.recording import FACE_COILS, LATERAL_COILS, MIDLINE_COILS, TONGUE_COILS, Recording
from articulatory.ema.roles import INCISOR
from articulatory.registration.apex import apex_turns, hinged, learn_apex
from articulatory.registration.consonants import APEX, VOWEL, Token
from articulatory.registration.face import closed_coils, track_face
from articulatory.registration.likelihood import Anchor
from articulatory.registration.palate import (
    checked_trace,
    highest_reach,
    making_room,
    resting_on,
)
from articulatory.registration.regions import coil_regions
from articulatory.registration.speaker import fit_speaker
from articulatory.registration.speech import SpeechFrames
from articulatory.registration.tracking import Tracker, coil_slopes
from articulatory.registration.vault import Vault, estimate_vault, likely_stops, with_vault
from articulatory.registration.walls import standing_clear
from articulatory.shape.contact import Roof
from articulatory.shape.mesh import Mesh
from articulatory.shape.model import ShapeModel
from articulatory.shape.mouth import Mouth, moved, placed
from articulatory.shape.surroundings import build_mouth
from articulatory.tract.articulations import BODY, TIP

PALATE_FRAMES = 2000
APEX_TOKENS = 300
FACE_SPREAD = 3.0  # mm between where the face coils put the mouth and where it is
RIDGE_SPREAD = 2.0  # the same for the height at which the first coil makes its closures
UNDER_RIDGE = 1.0  # mm from that coil to the palate then
ANYWHERE = 100.0
ELSEWHERE = 14.0  # mm from its usual place, at which a face coil is on the chin or the nose instead


def fit_mouth(
    shape: ShapeModel, sample: SpeechFrames, palate: Mesh | Floats | None
) -> tuple[Mouth, Vault | None]:
    """`palate` is a mesh in the model's frame, a trace in the sample's, or None to estimate the vault."""
    coils = tuple(coil for coil in TONGUE_COILS if coil in sample.coils)
    closed = closed_coils(sample)
    upright, middle = _midsagittal(sample), shape.core[0, 0, :, 0].mean().round(3)
    upright[0, 3] += middle  # a model's midline need not lie at x = 0
    positions = moved(sample.complete(*coils), upright)
    means = positions.mean(axis=0)
    regions = coil_regions(shape, dict(zip(coils, means[:, 0] - middle, strict=True)))

    usual_tongue = shape.core[0, 0, [region.vertices[0] for region in regions.values()]]
    anchor = _anchor(shape, sample.moved(upright), closed, upright, (usual_tongue - means).mean(axis=0))
    tongue, to_model = fit_speaker(shape, positions, regions, anchor, _mean_pose(sample))
    to_model = to_model @ upright
    sideways = tongue.base[list(tongue.coils.values()), 0] - means[:, 0]
    to_model[0, 3] += sideways[[at for at, coil in enumerate(coils) if coil in MIDLINE_COILS] or ...].mean()

    trace = moved(palate, to_model) if isinstance(palate, np.ndarray) else palate
    closed = {coil: moved(at, to_model) for coil, at in closed.items()}
    mouth, vault = _housed(shape, tongue, sample.moved(to_model), closed, trace)
    return placed(mouth, np.linalg.inv(to_model)), vault if palate is None else None


def _housed(
    shape: ShapeModel,
    tongue: Mouth,
    sample: SpeechFrames,
    closed: dict[str, Floats],
    palate: Mesh | Floats | None,
) -> tuple[Mouth, Vault]:
    """The tongue with palate, teeth and lips around it. All is in the model's frame."""
    frames = Recording(sample.coils, np.arange(len(sample.positions)), sample.positions)
    whole = np.flatnonzero(np.isfinite(frames.select(tuple(tongue.coils))).all(axis=(1, 2)))
    whole = whole[:: 1 + len(whole) // PALATE_FRAMES]
    frames = Recording(sample.coils, whole, sample.positions[whole])
    tongue = hinged(tongue, coil_slopes(tongue).reshape(len(tongue.basis), -1))
    tracker, positions = Tracker(tongue), frames.select(tuple(tongue.coils))
    pose = tracker.fit(positions, coherence=0)

    mouth, reach = build_mouth(shape, tongue.anatomy, coils=tongue.coils), highest_reach(tongue, pose)
    if isinstance(palate, Mesh):
        mouth = build_mouth(shape, tongue.anatomy, coils=tongue.coils, palate=resting_on(palate, reach))
    elif palate is not None:
        # The palate's own front edge keeps teeth and lips where the face coils have put them.
        roof = mouth.parts["palate"].vertices
        edge = roof[np.linalg.norm(roof[:, :2] - [reach[0, 0], roof[:, 1].min() + 2], axis=1).argmin()]
        edge = np.append(edge[:2], min(edge[2], reach[0, 2] + 1))  # unless the ridge would hang below it
        trace = np.vstack([edge, checked_trace(palate, reach)])
        mouth = build_mouth(shape, tongue.anatomy, coils=tongue.coils, trace=trace)
    mouth = replace(mouth, basis=tongue.basis, apex=tongue.apex, closed=mouth.closed | closed)

    tokens = _tongue_tokens(sample, tuple(tongue.coils)) if palate is None else []
    poses = _fitted(tracker, tokens)
    midline = [coil in MIDLINE_COILS for coil in tongue.coils]
    vault = estimate_vault(mouth, pose, positions[:, midline if any(midline) else ...], tokens, poses)
    mouth = with_vault(mouth, vault)
    jaw = track_face(frames, mouth, pose, partial=True)["jaw"].values
    mouth = _with_apex(mouth, tracker, sample, pose, jaw)
    pose += apex_turns(mouth, pose, jaw)
    return making_room(standing_clear(mouth, pose, jaw), pose), vault


def _with_apex(mouth: Mouth, tracker: Tracker, sample: SpeechFrames, pose: Floats, jaw: Floats) -> Mouth:
    coils = (*mouth.coils, *[coil for coil in ("jaw", "lowerlip") if coil in sample.coils][:1])
    tokens = [token for token in sample.having(*coils) if token.organ in (TIP, APEX, VOWEL)]
    if not (mouth.apex and any(token.closes or token.organ == APEX for token in tokens)):
        return mouth
    tokens = tokens[:: 1 + len(tokens) // APEX_TOKENS]
    poses = _fitted(tracker, tokens)
    jaws = [
        track_face(Recording(coils, np.arange(len(at)), token.positions), mouth, at, partial=True)[
            "jaw"
        ].values
        for token, at in zip(tokens, poses, strict=True)
    ]
    return learn_apex(mouth, pose, jaw, tokens, poses, jaws)


def _fitted(tracker: Tracker, tokens: list[Token]) -> list[Floats]:
    """Each one's poses. Their first coils are the tongue's."""
    if not tokens:
        return []
    joined = np.concatenate([token.positions[:, : len(tracker.rest)] for token in tokens])
    return np.split(tracker.fit(joined, coherence=0), np.cumsum([len(t.positions) for t in tokens[:-1]]))


def _tongue_tokens(sample: SpeechFrames, coils: tuple[str, ...]) -> list[Token]:
    if sample.phones:
        tokens = sample.having(*coils)
        # Speakers' vowels differ in how open they are, so one velar says more than all of them.
        body = BODY if any(each.organ == BODY and each.closes for each in tokens) else VOWEL
        return [token for token in tokens if token.organ in (TIP, BODY, body)]
    last = max((at for at, coil in enumerate(coils) if coil in MIDLINE_COILS[:3]), default=-1)
    return likely_stops(sample.complete(*coils), last, sample.seconds)


def _mean_pose(sample: SpeechFrames) -> float:
    """Standard deviations between this speech's mean pose and the model's. Few sounds make it one-sided."""
    sounds = len(sample.phones) or 3 * sample.seconds
    return float(np.sqrt(0.3**2 + 2 / max(sounds, 1)))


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


def _anchor(
    shape: ShapeModel, sample: SpeechFrames, closed: dict[str, Floats], upright: Floats, shift: Floats
) -> Anchor:
    """Where the face coils and the tip's closures put the mouth. `shift` is the tongue's rough guess."""
    usual = build_mouth(shape, np.zeros(shape.anatomy_size))
    gum = usual.parts["upper_gum"].vertices
    expected = usual.closed | {INCISOR: gum[gum[:, 1].argmin()]}
    recorded = {coil: moved(at, upright) for coil, at in closed.items()}
    recorded |= {INCISOR: sample.mean(INCISOR)} if INCISOR in sample.coils else {}
    pairs = [(at, expected[coil]) for coil, at in recorded.items()]
    pairs = [(at, usual) for at, usual in pairs if np.linalg.norm((usual - at - shift)[1:]) < ELSEWHERE]
    spread = np.full(3, FACE_SPREAD if pairs else ANYWHERE)
    middle = shape.core[0, 0].mean(axis=0)
    point, target = np.mean(pairs or [(middle - shift, middle)], axis=0)
    tokens = _tongue_tokens(sample, ("T1",)) if "T1" in sample.coils else []
    if tops := [t.positions[t.positions[:, 0, 2].argmax(), 0] for t in tokens if t.organ == TIP and t.closes]:
        _, y, z = (np.array(tops) + target - point).T
        gaps = Roof.of(usual.parts["palate"]).height(0 * y + middle[0], y.clip(3)) - z
        share = spread[2] ** 2 / (spread[2] ** 2 + RIDGE_SPREAD**2)
        target[2] += share * (np.median(gaps) - UNDER_RIDGE)
        spread[2] *= np.sqrt(1 - share)
    return Anchor(point, target, spread)
