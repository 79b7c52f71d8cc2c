"""Smooth curves and the surfaces spanned by rows of points."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.interpolate import CubicSpline

from articulatory.core.arrays import Floats
from articulatory.shape.mesh import Mesh
from articulatory.shape.midline import arc_lengths


def resample(line: Floats, count: int) -> Floats:
    """(count, dimensions) points evenly spaced on the smooth curve through a line's points."""
    along = arc_lengths(line)
    dense = CubicSpline(along, line, bc_type="natural")(np.linspace(0, along[-1], 600))
    along = arc_lengths(dense)
    return CubicSpline(along, dense)(np.linspace(0, along[-1], count))


def loop(points: ArrayLike, count: int) -> Floats:
    """(count, 2) points on the closed curve through these, with the same number between each pair."""
    closed = np.asarray(points, float)[[*range(len(np.asarray(points))), 0]]
    spline = CubicSpline(np.linspace(0, 1, len(closed)), closed, bc_type="periodic")
    return spline(np.arange(count) / count)


def graph(points: ArrayLike, at: Floats) -> Floats:
    """The smooth function through (argument, value) points, constant beyond them."""
    arguments, values = np.asarray(points, float).T
    return CubicSpline(arguments, values, bc_type="natural")(np.clip(at, arguments[0], arguments[-1]))


def ramp(value: Floats, start: float, end: float) -> Floats:
    """0 at `start`, 1 at `end`, level at both."""
    share = np.clip((value - start) / (end - start), 0, 1)
    return share**2 * (3 - 2 * share)


def bell(value: Floats, centre: float, width: float) -> Floats:
    return np.exp(-0.5 * ((value - centre) / width) ** 2)


def mirrored(half: Floats, *, tube: bool = False) -> Mesh:
    """The symmetric surface through (rows, points, 3), whose first row lies on the midline.

    Each row of a tube is a loop, and its ends are capped.
    """
    grid = np.concatenate([half[:0:-1] * [-1, 1, 1], half])
    index = np.arange(grid[..., 0].size).reshape(grid.shape[:2])
    around = np.column_stack([index, index[:, 0]]) if tube else index
    a, b, c, d = around[:-1, :-1], around[1:, :-1], around[1:, 1:], around[:-1, 1:]
    left = len(half) - 1
    triangles = [
        np.stack([corner[rows].ravel() for corner in corners], axis=1)
        for rows, pair in [(slice(left), [(a, b, d), (b, c, d)]), (slice(left, None), [(a, b, c), (a, c, d)])]
        for corners in pair
    ]
    if tube:
        for end in (index[0], index[-1, ::-1]):
            triangles.append(np.column_stack([np.full(len(end) - 2, end[0]), end[1:-1], end[2:]]))
    return Mesh(grid.reshape(-1, 3), np.concatenate(triangles))
