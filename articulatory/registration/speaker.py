"""A speaker's tongue from their coils: anatomy, coil vertices and position (thesis, 5.3.6, 5.5 and 5.6)."""

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.registration.likelihood import MEAN_POSE, Anchor, Likelihood, pitched
from articulatory.registration.regions import Region
from articulatory.registration.tracking import Tracker, axis_weights
from articulatory.shape.model import ShapeModel
from articulatory.shape.mouth import Mouth, moved

EVIDENCE = (0.0, 1.0, 3.0, 8.0)
CLOSE_ENOUGH = 0.35  # mm of mean residual, about an articulograph's own error
TRIAL_FRAMES = 1000


def fit_speaker(
    shape: ShapeModel,
    positions: Floats,
    regions: dict[str, Region],
    anchor: Anchor,
    mean_pose: float = MEAN_POSE,
) -> tuple[Mouth, Floats]:
    """A tongue with nothing around it, in the model's frame, and the (4, 4) move of the coils into it.

    `positions` are (frames, coils, 3) speech frames whose midsagittal plane is x = 0, with a region for each
    coil. `mean_pose` is how far their mean pose may lie from the model's, in standard deviations.

    The coils' means are the best guide to the anatomy. Their movement, which the model was not made of, can
    bend it out of shape, so it counts for only as much as it takes to follow the coils closely.
    """
    mean = positions.mean(axis=0)
    moves = (positions - mean).reshape(len(positions), -1)
    trial = positions[:: 1 + len(positions) // TRIAL_FRAMES]
    fits: dict[float, tuple[Mouth, Floats]] = {}
    for evidence in EVIDENCE:
        covariance = moves.T @ moves / len(moves)
        likelihood = Likelihood(shape, axis_weights(regions), mean, covariance, anchor, mean_pose, evidence)
        tongue, to_model = _likeliest(likelihood, regions)
        residual = Tracker(tongue).residual(moved(trial, to_model))
        # A further step must gain a tenth to be worth its odder anatomy.
        fits[residual * 1.1 ** len(fits)] = tongue, to_model
        if residual <= CLOSE_ENOUGH:
            break
    return fits[min(fits)]


def _likeliest(likelihood: Likelihood, regions: dict[str, Region]) -> tuple[Mouth, Floats]:
    shape = likelihood.shape
    anatomy, pitch = np.zeros(shape.anatomy_size), 0.0
    for _ in range(3):
        vertices = likelihood.search(regions, anatomy, pitch)
        pitch = likelihood.best_pitch(vertices)
        anatomy = likelihood.best_anatomy(vertices, anatomy, pitch)
    to_model = np.eye(4)
    to_model[:3, :3], to_model[:3, 3] = (
        pitched(pitch),
        likelihood.position(vertices[None], anatomy, pitch)[1][0],
    )
    coils = dict(zip(regions, vertices.tolist(), strict=True))
    base, basis = shape.linear(anatomy)[0], _expected_basis(shape, anatomy, coils)
    return Mouth(base, basis, shape.faces, anatomy, {}, coils, {}, np.eye(4)), to_model


def _expected_basis(shape: ShapeModel, anatomy: Floats, coils: dict[str, int]) -> Floats:
    """The speaker's pose basis, with the surface between the coils as it moves on average over speakers.

    A few coils leave the anatomy uncertain, and one anatomy's own basis extrapolates from them with more
    confidence than it has earned. At the coils the basis stays the model's, and so do the fitted weights.
    """
    basis = shape.linear(anatomy)[1]
    everyone = shape.core[:, 1:].reshape(-1, *basis.shape[1:])
    at, seen = list(coils.values()), axis_weights(coils) > 0

    def surface_per_coil(modes: Floats) -> Floats:
        return np.linalg.pinv(modes[:, at][:, seen], 1e-4) @ modes.reshape(len(modes), -1)

    return basis + (basis[:, at][:, seen] @ (surface_per_coil(everyone) - surface_per_coil(basis))).reshape(
        basis.shape
    )
