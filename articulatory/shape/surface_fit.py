"""Fitting a shape model to surfaces or point clouds of one speaker (thesis, sections 3.5 and 4.5)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import lsq_linear
from scipy.spatial.transform import Rotation

from articulatory.core.arrays import Floats, Ints
from articulatory.shape.mesh import Mesh
from articulatory.shape.model import ShapeModel
from articulatory.shape.mouth import moved


@dataclass(frozen=True, eq=False)
class Pulls:
    """Each row costs ((vertex - point) . direction)², so a direction's length is the root of its weight."""

    vertices: Ints  # (rows,)
    points: Floats  # (rows, 3)
    directions: Floats  # (rows, 3)

    @classmethod
    def onto(cls, vertices: Ints, points: Floats, weight: float) -> "Pulls":
        """Pull vertices onto points, along all three axes."""
        axes = np.tile(np.sqrt(weight) * np.eye(3), (len(vertices), 1))
        return cls(np.repeat(vertices, 3), np.repeat(points, 3, axis=0), axes)

    def __add__(self, other: "Pulls") -> "Pulls":
        return Pulls(*map(np.concatenate, zip(vars(self).values(), vars(other).values(), strict=True)))


Matcher = Callable[[Mesh], Pulls]  # finds what pulls on the current tongue


@dataclass(frozen=True, eq=False)
class SurfaceFit:
    anatomy: Floats
    poses: Floats  # (targets, pose weights)
    placement: Floats  # (4, 4) rigid move from the model's frame to the targets'

    def meshes(self, model: ShapeModel) -> list[Mesh]:
        tongues = moved(model.vertices(self.anatomy, self.poses), self.placement)
        return [Mesh(tongue, model.faces) for tongue in tongues]


def rigid_move(parameters: Floats, centre: Floats) -> Floats:
    """(4, 4) for a rotation vector about `centre`, then a translation: six parameters."""
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_rotvec(parameters[:3]).as_matrix()
    matrix[:3, 3] = centre + parameters[3:] - matrix[:3, :3] @ centre
    return matrix


def solve_in_box(normal: Floats, right: Floats, low: Floats, high: Floats) -> Floats:
    """The x within bounds that minimises x' normal x - 2 right' x."""
    free = np.linalg.solve(normal, right)
    if ((low <= free) & (free <= high)).all():
        return free
    root = cholesky(normal)
    return lsq_linear(root, solve_triangular(root, right, trans="T"), (low, high), method="bvls").x


def fit_surfaces(
    model: ShapeModel,
    matchers: Sequence[Matcher],
    start: SurfaceFit,
    *,
    box: float,
    prior: float,
    steps: int,
    rigid: bool = True,
) -> SurfaceFit:
    """Gauss-Newton on one placement, one anatomy and a pose per target, matching anew at every step.

    Weights stay within `box` standard deviations and cost `prior` times their square.
    """
    fit, shared, size = start, 6 + model.anatomy_size, model.pose_size
    for _ in range(steps):
        weights = np.concatenate([np.zeros(6), fit.anatomy, fit.poses.ravel()])
        normal, right = prior * np.eye(len(weights)), -prior * weights
        base, basis = model.linear(fit.anatomy)
        centre = moved(base.mean(axis=0), fit.placement)
        for target, (match, pose, mesh) in enumerate(
            zip(matchers, fit.poses, fit.meshes(model), strict=True)
        ):
            pulls = match(mesh)
            at, along = mesh.vertices[pulls.vertices], pulls.directions
            by_anatomy = np.tensordot(np.r_[1, pose].astype(model.core.dtype), model.core[1:], (0, 1))
            modes = np.concatenate([by_anatomy, basis])[:, pulls.vertices]
            slopes = np.column_stack(
                [
                    np.cross(at - centre, along) * rigid,
                    along * rigid,
                    np.einsum("mrx,rx->rm", modes, along @ fit.placement[:3, :3]),
                ]
            )
            own = np.r_[:shared, shared + target * size + np.arange(size)]
            normal[np.ix_(own, own)] += slopes.T @ slopes
            right[own] += slopes.T @ ((pulls.points - at) * along).sum(axis=1)
        reach = np.r_[np.full(6, np.inf), np.full(len(weights) - 6, box)]
        weights += solve_in_box(normal, right, -reach - weights, reach - weights)
        placement = rigid_move(weights[:6], centre) @ fit.placement
        fit = SurfaceFit(weights[6:shared], weights[shared:].reshape(len(matchers), size), placement)
    return fit
