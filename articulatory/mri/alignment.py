"""Rigid alignment: of a template to a scan (thesis, section 2.7.5), and of the head between scans (4.2)."""

import numpy as np
from scipy import ndimage
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation
from skimage.feature import match_template

from articulatory.core.arrays import Floats
from articulatory.mri.volume import Volume
from articulatory.shape.mesh import Mesh
from articulatory.shape.mouth import moved
from articulatory.shape.surface_fit import Matcher, rigid_move

STEPS = 6
DAMPING = np.array(
    [3e3, 3e3, 3e3, 1, 1, 1, 3e3, 3e3, 3e3]
)  # of rotations, translations and scales that data leave open
SPACING = 2.0  # mm
REACH = 24.0  # mm that the head may lie from where the landmarks suggest
BLURS = (1.5, 0.5)  # voxels, coarse to fine


def procrustes(source: Floats, target: Floats, *, upright: float = 0.0) -> Floats:
    """The (4, 4) rigid move that best takes (points, 3) to others.

    `upright` is the length in mm of a lever that keeps the x axis in place. Midsagittal landmarks need one.
    """
    start, end = (np.vstack([points - points.mean(axis=0), [upright, 0, 0]]) for points in (source, target))
    rotation = Rotation.align_vectors(end, start)[0].as_rotvec()
    return rigid_move(np.r_[rotation, target.mean(axis=0) - source.mean(axis=0)], source.mean(axis=0))


def align_with_scale(mesh: Mesh, match: Matcher) -> Mesh:
    """The second step: position, orientation and a scale along each axis, from landmarks and points."""
    for _ in range(STEPS):
        pulls, centre = match(mesh), mesh.vertices.mean(axis=0)
        at, along = mesh.vertices[pulls.vertices], pulls.directions
        slopes = np.hstack([np.cross(at - centre, along), along, (at - centre) * along])
        step = np.linalg.solve(
            slopes.T @ slopes + np.diag(DAMPING), slopes.T @ ((pulls.points - at) * along).sum(axis=1)
        )
        scaled = centre + (mesh.vertices - centre) * np.exp(step[6:])
        mesh = Mesh(moved(scaled, rigid_move(step[:6], centre)), mesh.faces)
    return mesh


def skull_region(scan: Volume, palate: Mesh) -> Volume:
    """Upper jaw and nasal cavity, which never move against the palate and which the tongue cannot reach."""
    low, high = palate.vertices.min(axis=0), palate.vertices.max(axis=0)
    return scan.crop(np.array([low[0] - 10, low[1] - 10, high[2] + 2]), high + np.array([10, 0, 36]), SPACING)


def standardised(values: Floats) -> Floats:
    return (values - values.mean()) / (np.linalg.norm(values - values.mean()) + 1e-12)


def head_motion(region: Volume, scan: Volume, shift: Floats) -> tuple[Floats, float]:
    """The (4, 4) rigid move from the region's scan to this one, and the normalised correlation it reaches.

    `shift` is a rough guess in mm. Least squares on standardised grey values maximises equation 4.3.
    """
    points = moved(np.argwhere(np.ones(region.values.shape)), region.affine)
    centre = points.mean(axis=0)
    around = scan.crop(points[0] + shift - REACH, points[-1] + shift + REACH, SPACING)
    if min(around.values.shape + region.values.shape) < 4:
        return np.eye(4), 0.0
    inner = region.values[tuple(slice(size) for size in around.values.shape)]
    scores = match_template(
        ndimage.gaussian_filter(around.values, 1), ndimage.gaussian_filter(inner, 1), pad_input=True
    )
    corner = np.array(np.unravel_index(scores.argmax(), scores.shape)) - np.array(inner.shape) // 2
    parameters = np.r_[np.zeros(3), moved(corner, around.affine) - points[0]]
    for blur in BLURS:
        seen = points[around.contains(moved(points, rigid_move(parameters, centre)), -1)]
        if len(seen) < 100:
            return np.eye(4), 0.0
        source, target = (
            Volume(ndimage.gaussian_filter(one.values, blur), one.affine) for one in (region, around)
        )

        def misses(parameters: Floats, seen: Floats, wanted: Floats, target: Volume) -> Floats:
            return standardised(target.at(moved(seen, rigid_move(parameters, centre))).astype(float)) - wanted

        arguments = (seen, standardised(source.at(seen)), Volume(target.values.astype(float), target.affine))
        best = least_squares(
            misses, parameters, args=arguments, x_scale=[0.03] * 3 + [1] * 3, ftol=1e-4, max_nfev=15
        )
        parameters = best.x
    return rigid_move(parameters, centre), 1 - best.cost
