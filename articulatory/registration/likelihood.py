"""How likely a speaker's coils are, given anatomy, vertices and position (thesis, sections 5.5 and 5.6).

The thesis fits every frame with a free anatomy and averages. Here the poses are integrated out instead:
the coils are then Gaussian, and their mean and covariance are all that the fit needs. That is cheap enough
to try thousands of choices of vertices.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize, minimize_scalar

from articulatory.core.arrays import Floats, Ints
from articulatory.ema.recording import MIDLINE_COILS
from articulatory.registration.regions import Region
from articulatory.shape.model import ShapeModel

NOISE = 0.4  # mm of a coil's position that no shape explains
MEAN_POSE = 0.4  # standard deviations between the mean pose of running speech and the model's
PITCH = np.radians(4)  # standard deviation between the recordings' horizontal and the model's
LEAST_SPACING = 3.0  # mm between midline vertices
BEAM = 40


class Anchor(NamedTuple):
    """What is known of the mouth's place besides the tongue's shape."""

    point: Floats  # (3,) in the frame of the coils
    target: Floats  # (3,) where the model has it
    spread: Floats  # (3,) mm of doubt


@dataclass(frozen=True, eq=False)
class Likelihood:
    """Costs are -2 log probability, for a batch of (choices, the first few coils) vertices."""

    shape: ShapeModel
    weights: Floats  # (coils, 3)
    mean: Floats  # (coils, 3)
    covariance: Floats  # (3 coils, 3 coils)
    anchor: Anchor
    mean_pose: float
    evidence: float  # how many independent frames the movement counts as

    def search(self, regions: dict[str, Region], anatomy: Floats, pitch: float) -> Ints:
        """The best vertex of each region, adding one coil at a time to the best choices so far."""
        chosen, priors, depths = np.empty((1, 0), int), np.zeros(1), np.full(1, -np.inf)
        for coil, region in regions.items():
            old, new = np.indices((len(chosen), len(region.vertices))).reshape(2, -1)
            chosen = np.column_stack([chosen[old], region.vertices[new]])
            disorder = (coil in MIDLINE_COILS) & (region.depths[new] < depths[old] + LEAST_SPACING)
            priors, depths = priors[old] + region.costs[new] + 1e6 * disorder, region.depths[new]
            costs = priors + self.movement(chosen, anatomy, pitch) + self.position(chosen, None, pitch)[0]
            best = np.argsort(costs)[:BEAM]
            chosen, priors, depths = chosen[best], priors[best], depths[best]
        return chosen[0]

    def best_pitch(self, vertices: Ints) -> float:
        def cost(pitch: float) -> float:
            return self.position(vertices[None], None, pitch)[0][0] + (pitch / PITCH) ** 2

        return minimize_scalar(cost, bounds=(-8 * PITCH, 8 * PITCH), options={"xatol": 1e-4}).x

    def best_anatomy(self, vertices: Ints, start: Floats, pitch: float) -> Floats:
        def cost(anatomy: Floats) -> float:
            choice = (vertices[None], anatomy, pitch)
            return self.movement(*choice)[0] + self.position(*choice)[0][0] + anatomy @ anatomy

        return minimize(cost, start, method="L-BFGS-B", options={"ftol": 1e-5}).x if len(start) else start

    def movement(self, vertices: Ints, anatomy: Floats, pitch: float) -> Floats:
        """(choices,) cost of the coils' covariance."""
        if not self.evidence:
            return np.zeros(len(vertices))
        turned = self._turned(vertices, pitch)
        scatter = turned @ self.covariance[: turned.shape[1], : turned.shape[1]] @ turned.T
        modes = np.einsum("a,apvx->pvx", np.r_[1, anatomy], self._core(vertices)[:, 1:])
        expected = self._spread(modes, vertices)
        liveliness = np.trace(scatter) / np.trace(expected, axis1=1, axis2=2)
        expected = liveliness[:, None, None] * expected + NOISE**2 * np.eye(len(turned))
        return self.evidence * (
            (np.linalg.inv(expected) * scatter).sum(axis=(1, 2)) + np.linalg.slogdet(expected)[1]
        )

    def position(self, vertices: Ints, anatomy: Floats | None, pitch: float) -> tuple[Floats, Floats]:
        """(choices,) cost of the coils' means and (choices, 3) the best translation. None is any anatomy."""
        core, coils = self._core(vertices), vertices.shape[1]
        project = self._turned(vertices, 0)
        translation = (self.anchor.target - pitched(pitch) @ self.anchor.point) * [0, 1, 1]
        slides = np.diag(self.anchor.spread * [0, 1, 1])
        slid = project @ np.tile(slides, (coils, 1))
        doubt = (
            self.mean_pose**2 * self._spread(core[:, 1:], vertices)
            + slid @ slid.T
            + NOISE**2 * np.eye(len(slid))
        )
        rest = core[0, 0]
        if anatomy is None:
            doubt += self._spread(core[1:, 0], vertices)
        else:
            rest = rest + np.tensordot(anatomy, core[1:, 0], 1)
        errors = (
            self.mean[:coils] @ pitched(pitch).T
            + translation
            - rest[np.searchsorted(np.unique(vertices), vertices)]
        )
        errors = errors.reshape(len(vertices), -1) @ project.T
        pull = np.linalg.solve(doubt, errors[..., None])[..., 0]
        return (errors * pull).sum(axis=1), translation - pull @ slid @ slides

    def _core(self, vertices: Ints) -> Floats:
        """The model cut down to the few vertices in use."""
        return self.shape.core[:, :, np.unique(vertices)].astype(float)

    def _turned(self, vertices: Ints, pitch: float) -> Floats:
        """(observed axes, 3 coils) what is compared of the coils' coordinates."""
        weights = self.weights[: vertices.shape[1]].ravel()
        return (np.diag(weights)[weights > 0].reshape(-1, 3) @ pitched(pitch)).reshape(-1, len(weights))

    def _spread(self, modes: Floats, vertices: Ints) -> Floats:
        """(choices, observed axes, observed axes) covariance of modes from `_core`, each of variance 1."""
        weights = self.weights[: vertices.shape[1]].ravel()
        index = np.searchsorted(np.unique(vertices), vertices)
        axes = (3 * index[..., None] + np.arange(3)).reshape(len(vertices), -1)[:, weights > 0]
        flat = modes.reshape(-1, 3 * modes.shape[-2])
        return (flat.T @ flat)[axes[:, :, None], axes[:, None]] * np.outer(
            weights[weights > 0], weights[weights > 0]
        )


def pitched(pitch: float) -> Floats:
    cos, sin = np.cos(pitch), np.sin(pitch)
    return np.array([[1, 0, 0], [0, cos, -sin], [0, sin, cos]])
