"""Regression on Gaussian radial basis functions, with width and regularisation by cross-validation."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from articulatory.core.arrays import Floats, Ints

MOST_CENTRES = 200
WIDTHS = (4.0, 8.0, 16.0, 32.0, 55.0)  # mm
PENALTIES = 10.0 ** np.arange(-4, 3, 0.5)
LINEAR_SCALE = 0.1  # per mm: how large the linear part is expected to be beside a Gaussian


@dataclass(frozen=True, eq=False)
class Rbf:
    """Gaussians plus a linear part, which keeps the map sensible away from the training data."""

    inward: Floats  # (inputs + 1, inputs) affine map into the frame of the centres
    centres: Floats  # (centres, inputs)
    width: float
    weights: Floats  # (centres + inputs + 1, outputs): Gaussians, linear part, bias

    def __call__(self, inputs: Floats) -> Floats:
        inputs = inputs @ self.inward[:-1] + self.inward[-1]
        return (
            np.hstack([gaussians(inputs, self.centres, self.width), inputs]) @ self.weights[:-1]
            + self.weights[-1]
        )


@dataclass(frozen=True)
class Choice:
    width: float  # mm
    penalty: float
    error: float  # mm between predicted and true points, cross-validated


def thinned(rows: Floats, most: int) -> Floats:
    """At most so many rows, evenly spread."""
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), most)).astype(int)]


def gaussians(inputs: Floats, centres: Floats, width: float) -> Floats:
    return np.exp(cdist(inputs, centres, "sqeuclidean") / (-2 * width**2))


def ridge(features: Floats, targets: Floats, penalties: Floats) -> tuple[Floats, Floats]:
    """(penalties, features, outputs) weights and (penalties, outputs) biases, from one decomposition."""
    centre, mean = features.mean(axis=0), targets.mean(axis=0)
    features = features - centre
    values, vectors = np.linalg.eigh(features.T @ features)
    rotated = vectors.T @ (features.T @ (targets - mean))
    weights = vectors @ (rotated / (values.clip(0) + penalties[:, None])[:, :, None])
    return weights, mean - centre @ weights


def basis(inputs: Floats, centres: Floats, width: float) -> tuple[Floats, Floats]:
    """Features whose squared weights measure the map's roughness, and the matrix that made them."""
    values, vectors = np.linalg.eigh(gaussians(centres, centres, width))
    kept = values > 1e-8 * values[-1]
    whitening = vectors[:, kept] / np.sqrt(values[kept])
    return np.hstack([gaussians(inputs, centres, width) @ whitening, LINEAR_SCALE * inputs]), whitening


def fit_rbf(inputs: Floats, targets: Floats, groups: Ints) -> tuple[Rbf, Choice]:
    """Map (samples, inputs) to (samples, 2 x points). Cross-validation never splits a group."""
    mean = inputs.mean(axis=0)
    inputs = inputs - mean
    centres = thinned(inputs, MOST_CENTRES)
    folds = np.unique(groups, return_inverse=True)[1] % (5 if len(inputs) > 50 else 20)
    errors = np.zeros((len(WIDTHS), len(PENALTIES)))
    for row, width in enumerate(WIDTHS):
        features = basis(inputs, centres, width)[0]
        for test in folds == np.unique(folds)[:, None]:
            weights, bias = ridge(features[~test], targets[~test], PENALTIES)
            misses = features[test] @ weights + bias[:, None] - targets[test]
            errors[row] += np.hypot(misses[..., ::2], misses[..., 1::2]).mean(axis=2).sum(axis=1) / len(
                inputs
            )
    best = np.unravel_index(errors.argmin(), errors.shape)
    choice = Choice(WIDTHS[best[0]], float(PENALTIES[best[1]]), float(errors.min()))
    features, whitening = basis(inputs, centres, choice.width)
    (weights,), bias = ridge(features, targets, np.array([choice.penalty]))
    weights = np.vstack([whitening @ weights[: -len(mean)], LINEAR_SCALE * weights[-len(mean) :], bias])
    return Rbf(np.vstack([np.eye(len(mean)), -mean]), centres, choice.width, weights), choice
