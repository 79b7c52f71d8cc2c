"""Taking a contour model to a new speaker by one affine map of the plane (Qin 2010, problems P2 and P3)."""

from dataclasses import replace

import numpy as np
from scipy.optimize import least_squares, minimize
from scipy.spatial.distance import cdist

from articulatory.contour.model import MOST_EXAMPLES, ContourModel, flat, pellets_at
from articulatory.contour.rbf import fit_rbf, thinned
from articulatory.contour.tracings import Contours
from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError

CONDITION_PENALTY = 10.0  # against the mean log-likelihood of a frame
KERNEL_WIDTH = 0.35  # of the landmarks' spread
KERNEL_TAILS = 4  # degrees of freedom of a Student kernel, so that an unusual frame does little harm
MOST_FRAMES = 200
BORROWED_EXAMPLES = 20  # of the old speaker's, since a few contours do not show the new one's range
FEWEST_FOR_CORRECTION = 4
TRUST = (0.0, 0.25, 0.5, 1.0)  # shares of the transformed model that cross-validation chooses from


def condition(matrix: Floats) -> float:
    """The talk's smooth stand-in for the condition number: 0 for a rotation with uniform scaling."""
    return (matrix**2).sum() - 2 * abs(np.linalg.det(matrix))


def similarity(source: Floats, target: Floats) -> Floats:
    """The (2, 2) rotation and scaling that best takes one set of points to another, each about its centre."""
    start, end = ((points - points.mean(axis=0)) @ [1, 1j] for points in (source, target))
    turn = np.vdot(start, end) / np.vdot(start, start)
    return np.array([[turn.real, -turn.imag], [turn.imag, turn.real]])


def first_guess(model: ContourModel, pellets: Floats) -> tuple[Floats, Floats]:
    """Six parameters, a matrix and the image of the pellets' centre, and that centre."""
    theirs, ours = pellets.mean(axis=0), model.mean.reshape(-1, 2)
    return np.r_[similarity(theirs, ours).ravel(), ours.mean(axis=0)], theirs.mean(axis=0)


def affine(parameters: Floats, centre: Floats) -> Floats:
    matrix = parameters[:4].reshape(2, 2)
    return np.column_stack([matrix, parameters[4:6] - matrix @ centre])


def contour_transform(model: ContourModel, contours: Floats) -> Floats:
    """The (2, 3) map into the model's frame under which it best predicts these full contours."""
    contours = thinned(contours, MOST_FRAMES)
    pellets = pellets_at(contours, model.landmarks)
    start, centre = first_guess(model, pellets)

    def misses(parameters: Floats) -> Floats:
        return (model.seen_through(affine(parameters, centre)).reconstruct(pellets) - contours).ravel()

    return affine(least_squares(misses, start, ftol=1e-4, max_nfev=20).x, centre)


def adapt_to_contours(model: ContourModel, contours: Contours) -> ContourModel:
    """P2: the talk's affine map, then a small second RBF for what that leaves."""
    adapted = model.seen_through(contour_transform(model, contours.points))
    count = len(contours.points)
    if count < FEWEST_FOR_CORRECTION:
        return adapted
    inputs = flat(pellets_at(contours.points, model.landmarks))
    predicted = np.sum([term(inputs) for term in adapted.maps], axis=0)
    groups = contours.recordings if len(set(contours.recordings)) > 2 else np.arange(count)
    fits = {trust: fit_rbf(inputs, flat(contours.points) - trust * predicted, groups) for trust in TRUST}
    trust = min(fits, key=lambda share: fits[share][1].error)
    maps = (*(replace(term, weights=trust * term.weights) for term in adapted.maps), fits[trust][0])
    borrowed = thinned(adapted.examples, BORROWED_EXAMPLES) - adapted.mean + inputs.mean(axis=0)
    return replace(adapted, maps=maps, examples=np.vstack([thinned(inputs, MOST_EXAMPLES), borrowed]))


def pellet_transform(
    model: ContourModel, pellets: Floats, penalty: float = CONDITION_PENALTY
) -> tuple[Floats, float]:
    """The (2, 3) map into the model's frame, from (frames, pellets, 2) alone, and their slip there in mm.

    The talk asks the model to reproduce the mapped pellets, which holds only where it saw training data.
    Our maps reproduce pellets anywhere, so we ask directly that they be likely under the training landmarks.
    """
    pellets = pellets[~np.isnan(pellets).any(axis=(1, 2))]
    if not len(pellets):
        raise InputError("No frame has all of the tongue pellets.")
    pellets, count = thinned(pellets, MOST_FRAMES), pellets.shape[1]
    start, centre = first_guess(model, pellets)
    kernel = KERNEL_WIDTH**2 * model.covariance

    def cost(parameters: Floats) -> float:
        transform = affine(parameters, centre)
        matrix = transform[:, :2]
        whitening = np.linalg.inv(np.linalg.cholesky(kernel + parameters[6] ** 2 * np.eye(2 * count))).T
        mapped = flat(pellets @ matrix.T + transform[:, 2])
        distances = cdist(mapped @ whitening, model.examples @ whitening, "sqeuclidean")
        density = ((1 + distances / KERNEL_TAILS) ** (-KERNEL_TAILS / 2 - count)).mean(axis=1)
        stretch = np.linalg.slogdet(whitening)[1] + count * np.linalg.slogdet(matrix)[1]
        return penalty * condition(matrix) - np.log(density + 1e-300).mean() - stretch

    best = minimize(cost, np.r_[start, 1.0], method="BFGS", tol=1e-2, options={"maxiter": 40}).x
    return affine(best, centre), abs(best[6])


def adapt_to_pellets(
    model: ContourModel, pellets: Floats, penalty: float = CONDITION_PENALTY
) -> ContourModel:
    """P3: adapt with no contour of the new speaker."""
    transform, slip = pellet_transform(model, pellets, penalty)
    return replace(model, slip=slip**2 * np.eye(len(model.mean))).seen_through(transform)
