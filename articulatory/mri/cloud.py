"""Oriented points on the surface of the tissue, and the search for a mesh's partners among them."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from articulatory.core.arrays import Floats, Ints, Mask
from articulatory.mri.enhancement import surface_normals
from articulatory.mri.volume import Volume
from articulatory.shape.mesh import Mesh, vertex_normals
from articulatory.shape.mouth import moved

WIDEST_ANGLE = 60.0  # degrees between the normals of a vertex and its partner
NORMAL_LENGTH = 3.0  # mm that a unit of difference between normals counts for in the search
SIDEWAYS = 1.5  # mm that a partner may lie beside a vertex's normal, or more when it is far off
SURFACE_THICKNESS = 1.0  # mm: a point no higher than this over the mesh is not above it


@dataclass(frozen=True, eq=False)
class Cloud:
    points: Floats  # (points, 3) mm
    normals: Floats  # (points, 3), out of the tissue

    def __getitem__(self, chosen: Mask | Ints) -> "Cloud":
        return Cloud(self.points[chosen], self.normals[chosen])

    def __add__(self, other: "Cloud") -> "Cloud":
        return Cloud(np.vstack([self.points, other.points]), np.vstack([self.normals, other.normals]))

    def moved(self, matrix: Floats) -> "Cloud":
        return Cloud(moved(self.points, matrix), self.normals @ matrix[:3, :3].T)


def surface_points(volume: Volume, tissue: Mask) -> Cloud:
    """A point between each tissue voxel and each neighbour that is none (thesis, section 2.7.1).

    The thesis takes the voxel's centre, half a voxel too deep. Ours lies where the grey value is halfway.
    """
    values = volume.values
    halfway = (np.median(values[tissue]) + np.median(values[~tissue])) / 2
    directions = np.moveaxis(surface_normals(values, presmoothing=0.5)[0], 0, -1)
    points, normals = [], []
    for axis, step in enumerate(np.eye(3, dtype=int)):
        first = np.argwhere(np.diff(tissue, axis=axis))
        one, other = tuple(first.T), tuple((first + step).T)
        rise = values[other] - values[one]
        share = np.divide(halfway - values[one], rise, out=np.full(len(rise), 0.5), where=rise != 0)
        normal = np.where(share[:, None] < 0.5, directions[one], directions[other])
        facing = np.abs(normal[:, axis]) > 0.4  # a glancing edge places its point badly
        outward = np.sign(normal[:, axis]) * np.where(tissue[one], 1, -1)
        points.append((first + share.clip(-0.25, 1.25)[:, None] * step)[facing])
        normals.append((normal * outward[:, None])[facing])
    return Cloud(
        moved(np.vstack(points), volume.affine).astype(np.float32), np.vstack(normals).astype(np.float32)
    )


class Search:
    """The thesis's modified nearest neighbour (section 2.7.5): a point below the mesh beats one above it."""

    def __init__(self, cloud: Cloud) -> None:
        self.cloud = cloud
        self.tree = KDTree(np.hstack([cloud.points, NORMAL_LENGTH * cloud.normals]))

    def partners(self, mesh: Mesh, radius: float, every: int = 1) -> tuple[Ints, Cloud]:
        """The vertices, of every so many, that have a partner within `radius` mm, and those partners."""
        at, normals = mesh.vertices[::every], vertex_normals(mesh.vertices, mesh.faces)[::every]
        # Searching from below the vertex as well finds a deeper surface that a nearer one would hide.
        seeds = [np.hstack([at - depth * normals, NORMAL_LENGTH * normals]) for depth in (0, radius / 2)]
        found = np.hstack([self.tree.query(seed, 2, eps=0.3)[1] for seed in seeds])
        candidates = self.cloud[found]
        offsets = candidates.points - at[:, None]
        distances, heights = np.linalg.norm(offsets, axis=2), np.einsum("vkx,vx->vk", offsets, normals)
        valid = (
            (distances <= radius)
            & (np.einsum("vkx,vx->vk", candidates.normals, normals) > np.cos(np.radians(WIDEST_ANGLE)))
            & (distances**2 - heights**2 <= SIDEWAYS**2 + heights**2 / 2)
        )
        best = np.where(valid, distances + radius * (heights > SURFACE_THICKNESS), np.inf).argmin(axis=1)
        matched = np.flatnonzero(valid.any(axis=1))
        return matched * every, self.cloud[found[matched, best[matched]]]
