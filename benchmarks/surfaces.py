"""Distances between surfaces, and fitting a shape model to meshes, by which shapes are judged."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree
from trimesh.triangles import closest_point

from articulatory.core.arrays import Floats
from articulatory.shape.mesh import Mesh, vertex_normals
from articulatory.shape.model import ShapeModel
from articulatory.shape.surface_fit import Matcher, Pulls, SurfaceFit, fit_surfaces

CANDIDATE_FACES = 6  # those with the nearest centres; on an even mesh the nearest face is among them


def distance_to_surface(points: Floats, mesh: Mesh) -> Floats:
    """(points,) mm to the nearest point on any face. Where faces are very uneven it errs upward."""
    triangles = mesh.vertices[mesh.faces]
    _, near = KDTree(triangles.mean(axis=1)).query(points, min(CANDIDATE_FACES, len(triangles)))
    repeated = np.repeat(points, near.size // len(points), axis=0)
    gaps = np.linalg.norm(closest_point(triangles[near.ravel()], repeated) - repeated, axis=1)
    return np.nanmin(gaps.reshape(len(points), -1), axis=1)


def mesh_matcher(target: Mesh, samples: int = 500) -> Matcher:
    """Pull the tongue and a target surface together, both ways, at about `samples` vertices of each."""
    tree, normals = KDTree(target.vertices), vertex_normals(target.vertices, target.faces)
    theirs = np.arange(0, len(normals), max(1, len(normals) // samples))

    def match(mesh: Mesh) -> Pulls:
        ours = np.arange(0, len(mesh.vertices), max(1, len(mesh.vertices) // samples))
        vertices = np.r_[ours, KDTree(mesh.vertices).query(target.vertices[theirs])[1]]
        nearest = np.r_[tree.query(mesh.vertices[ours])[1], theirs]
        points = target.vertices[nearest]
        return Pulls(vertices, points, normals[nearest]) + Pulls.onto(vertices, points, 0.2)

    return match


def fit_meshes(model: ShapeModel, targets: Sequence[Mesh], *, box: float, steps: int = 15) -> SurfaceFit:
    """Fit one speaker's meshes, which lie along the model's axes but need not share its vertices."""
    placement = np.eye(4)
    centre = np.mean([target.vertices.mean(axis=0) for target in targets], axis=0)
    placement[:3, 3] = centre - model.core[0, 0].mean(axis=0)
    start = SurfaceFit(np.zeros(model.anatomy_size), np.zeros((len(targets), model.pose_size)), placement)
    matchers = [mesh_matcher(target) for target in targets]
    return fit_surfaces(model, matchers, start, box=box, prior=10.0, steps=steps)
