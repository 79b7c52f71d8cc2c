"""Surfaces spanned by rows of moving points, (rows, columns, terms, 3) modes as in scene.py."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from articulatory.core.arrays import Floats, Ints
from articulatory.shape.mesh import Mesh


@dataclass(frozen=True, eq=False)
class Body:
    modes: Floats
    faces: Ints

    @property
    def rest(self) -> Mesh:
        return Mesh(self.modes[:, 0], self.faces)


def ramp(values: Floats, start: float, end: float) -> Floats:
    """0 at `start`, 1 at `end`, level at both."""
    share = np.clip((values - start) / (end - start), 0, 1)
    return share**2 * (3 - 2 * share)


def bell(values: Floats, centre: float | Floats, width: float) -> Floats:
    return np.exp(-0.5 * ((values - centre) / width) ** 2)


def spline(knots: ArrayLike, at: Floats) -> Floats:
    """(..., knots) weights of the natural cubic spline, which runs on straight beyond its ends."""
    knots = np.asarray(knots, float)

    def basis(values: Floats) -> Floats:
        values = values[..., None]
        return np.concatenate([np.abs(values - knots) ** 3, np.ones_like(values), values], axis=-1)

    rows = basis(knots)
    system = np.vstack([rows, np.pad(rows[:, -2:].T, ((0, 0), (0, 2)))])
    return basis(at) @ np.linalg.inv(system)[:, :-2]


def grid_faces(index: Ints) -> Ints:
    """(rows - 1, columns - 1, 2, 3). They face whoever sees the rows go down and the columns go right."""
    a, b, c, d = index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]
    return np.stack([np.stack([a, b, d], axis=-1), np.stack([b, c, d], axis=-1)], axis=2)


def sheet(grid: Floats) -> Body:
    index = np.arange(grid.shape[0] * grid.shape[1]).reshape(grid.shape[:2])
    return Body(grid.reshape(-1, *grid.shape[2:]).astype(np.float32), grid_faces(index).reshape(-1, 3))


def joined(bodies: list[Body]) -> Body:
    starts = np.cumsum([0, *(len(body.modes) for body in bodies)])
    faces = [body.faces + start for body, start in zip(bodies, starts, strict=False)]
    return Body(np.concatenate([body.modes for body in bodies]), np.concatenate(faces))


def part_of(body: Body, faces: Ints) -> Body:
    """These of its faces, with only the vertices that they use."""
    used, index = np.unique(faces, return_inverse=True)
    return Body(body.modes[used], index.reshape(-1, 3))
