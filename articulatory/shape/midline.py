"""The midsagittal line of a mesh, as flesh points that follow it through any deformation."""

import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.core.errors import InputError
from articulatory.shape.mesh import Mesh


def crossings(mesh: Mesh, axis: int, level: float) -> tuple[Ints, Floats]:
    """Where a plane cuts the faces: (cuts, 2, 2) vertex pairs of edges, and (cuts, 2) shares along them."""
    heights = mesh.vertices[:, axis] - level
    pairs = np.sort(mesh.faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1)
    pairs = pairs[(heights[pairs[:, 0]] > 0) != (heights[pairs[:, 1]] > 0)].reshape(-1, 2, 2)
    return pairs, heights[pairs[..., 0]] / (heights[pairs[..., 0]] - heights[pairs[..., 1]])


def section(mesh: Mesh, axis: int, level: float) -> Floats:
    """(segments, 2, 3) where a plane across one axis cuts the mesh."""
    pairs, shares = crossings(mesh, axis, level)
    start, end = mesh.vertices[pairs[..., 0]], mesh.vertices[pairs[..., 1]]
    return start + shares[..., None] * (end - start)


def midline(mesh: Mesh) -> Floats:
    """(points, vertices) weights of the midline from its front end to its back end.

    The midline of any shape with these faces is `weights @ vertices`. A closed mesh is opened at the bottom.
    """
    pairs, shares = crossings(mesh, 0, mesh.vertices[:, 0].mean() + 1e-6)
    if not len(pairs):
        raise InputError("The mesh has no midline: x must be its left-right axis.")
    edges, first, links = np.unique(pairs.reshape(-1, 2), axis=0, return_index=True, return_inverse=True)
    weights = np.zeros((len(edges), len(mesh.vertices)))
    share = shares.ravel()[first]
    np.put_along_axis(weights, edges, np.column_stack([1 - share, share]), axis=1)
    points = weights @ mesh.vertices
    order = longest_chain(links.reshape(-1, 2), points[:, 2])
    front, back = np.array_split(points[order, 1], 2)
    return weights[order if front.mean() < back.mean() else order[::-1]]


def longest_chain(links: Ints, heights: Floats) -> list[int]:
    """The points of the longest run of (links, 2), from an end or else from the lowest point of a loop."""
    neighbours: dict[int, list[int]] = {point: [] for point in range(len(heights))}
    for one, other in links.tolist():
        neighbours[one].append(other)
        neighbours[other].append(one)
    chains = []
    for start in np.lexsort((heights, np.bincount(links.ravel()))).tolist():
        chain, onward = [], [start]
        while onward := [point for point in onward if point in neighbours]:
            chain.append(onward[0])
            onward = neighbours.pop(onward[0])
        chains.append(chain)
    return max(chains, key=len)


def arc_lengths(points: Floats) -> Floats:
    """(points,) mm along a line from its start."""
    return np.r_[0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()]


def along(rows: Floats, lengths: Floats, at: Floats) -> Floats:
    """Rows that belong to increasing `lengths`, interpolated at others."""
    position = np.interp(at, lengths, np.arange(len(rows)))
    before = np.minimum(position.astype(int), len(rows) - 2)
    return rows[before] + (position - before)[:, None] * (rows[before + 1] - rows[before])


def surface_line(tongue: Mesh, shares: Floats) -> Floats:
    """(shares, vertices) weights of midline points, from 0 at the tip to 1 at the root.

    The tip is the most forward point, so give the tongue at rest.
    """
    weights = midline(tongue)
    points = weights @ tongue.vertices
    tip = points[:, 1].argmin()
    lengths = arc_lengths(points[tip:])
    return along(weights[tip:], lengths, np.asarray(shares) * lengths[-1])
