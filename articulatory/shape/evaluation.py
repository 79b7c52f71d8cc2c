"""Compactness, generalisation and specificity of the models that a collection gives (thesis, section 4.9)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy.spatial import KDTree

from articulatory.core.arrays import Floats, Ints
from articulatory.shape.collection import Collection
from articulatory.shape.hosvd import build_model, impute, mode_weights, principal_scores
from articulatory.shape.mesh import Mesh, vertex_normals
from articulatory.shape.midline import surface_line

MODES = ("anatomy", "pose")
FIXED_SHARE = 0.9  # of the variance, kept in one mode while the other is varied
FIT_BOX = 2.0  # standard deviations
REGION_VERTICES = 200  # distances over a region are taken at no more vertices than this
SHORTLIST = 4  # meshes closest by squared distance, among which the closest by mean distance is sought
# Shares of the way from tip to root, and the half width in mm.
REGIONS = {"speech": (0.0, 0.75, np.inf), "body": (0.1, 0.75, 12.0), "front": (0.0, 0.3, 12.0)}
FRONT_PHONES = frozenset("sʃθðzʒlntd")  # their critical part is the tip and blade
FREE_PHONES = frozenset("hmvfpb")  # no part of the tongue is critical


@dataclass(frozen=True, eq=False)
class Evaluation:
    """Curves have a row for each number of weights from 1, and hold the mean and standard deviation in mm."""

    compactness: dict[str, Floats]  # by mode: the share of the variance
    generalisation: dict[str, Floats]  # by mode
    specificity: dict[str, Floats]  # by mode
    phone_specificity: dict[str, Floats]  # by phone, over the number of anatomy weights
    fixed_sizes: dict[str, int]  # by mode
    speakers: tuple[str, ...]
    phones: tuple[str, ...]
    imputed: tuple[str, ...]  # each missing mesh's speaker and phone


def evaluate(collection: Collection, *, samples: int = 1000) -> Evaluation:
    """Imputed shapes help to build each model but are never a target."""
    shapes, random = impute(collection.shapes), np.random.default_rng(0)
    variances = [principal_scores(shapes, axis)[0] for axis in (0, 1)]
    compactness = [variance.cumsum() / variance.sum() for variance in variances]
    fixed = [min(int(np.searchsorted(shares, FIXED_SHARE)) + 1, len(shares)) for shares in compactness]
    varied = [axis for axis in (0, 1) if len(variances[axis])]
    core = build_model(shapes, collection.faces).core
    mean = Mesh(core[0, 0], collection.faces)

    def draw(size: int) -> Floats:
        return np.column_stack([np.ones(samples), random.standard_normal((samples, size))])

    specificity, at = {}, region(mean, "speech")
    valid = collection.shapes[collection.recorded][:, at]
    for axis in varied:
        specificity[MODES[axis]] = np.array(
            [
                spread(closest(generate(core[:, :, at], draw(sizes[0]), draw(sizes[1])), valid))
                for sizes in size_steps(fixed, axis, len(variances[axis]))
            ]
        )
    phone_specificity = {}
    for index, pose in enumerate(mode_weights(shapes, 1, None)):
        phone = collection.phones[index]
        if 0 in varied and phone not in FREE_PHONES:
            at = region(mean, "front" if phone in FRONT_PHONES else "body")
            valid = collection.shapes[collection.recorded[:, index], index][:, at]
            frozen = np.tensordot(pose, core[:, :, at], (0, 1))
            phone_specificity[phone] = np.array(
                [
                    spread(closest(np.tensordot(draw(size), frozen[: size + 1], 1), valid))
                    for size in range(1, len(frozen))
                ]
            )
    return Evaluation(
        {MODES[axis]: compactness[axis] for axis in varied},
        {MODES[axis]: generalisation(collection, axis, fixed) for axis in varied},
        specificity,
        phone_specificity,
        dict(zip(MODES, fixed, strict=True)),
        collection.speakers,
        collection.phones,
        tuple(
            f"{collection.speakers[one]} {collection.phones[at]}"
            for one, at in np.argwhere(~collection.recorded)
        ),
    )


def spread(errors: Floats) -> tuple[float, float]:
    return errors.mean(), errors.std()


def size_steps(fixed: list[int], axis: int, largest: int) -> list[tuple[int, int]]:
    """(anatomy size, pose size) as one of them grows."""
    return [(size, fixed[1]) if axis == 0 else (fixed[0], size) for size in range(1, largest + 1)]


def region(tongue: Mesh, name: Literal["speech", "body", "front"]) -> Ints:
    """Vertices of the surface that faces the palate and pharynx, beside a stretch of the midline."""
    start, end, half_width = REGIONS[name]
    shares = np.linspace(0, 1, 101)
    line = surface_line(tongue, shares)
    points, normals = line @ tongue.vertices, vertex_normals(tongue.vertices, tongue.faces)
    nearest = KDTree(points).query(tongue.vertices)[1]
    facing = (normals * (line @ normals)[nearest]).sum(axis=1) > 0.5
    within = np.abs(tongue.vertices[:, 0] - points[nearest, 0]) <= half_width
    vertices = np.flatnonzero(facing & within & (start <= shares[nearest]) & (shares[nearest] <= end))
    return (
        vertices[:: 1 + len(vertices) // REGION_VERTICES] if len(vertices) else np.unique(line.argmax(axis=1))
    )


def generate(core: Floats, anatomies: Floats, poses: Floats) -> Floats:
    """(shapes, vertices, 3) from rows of weights that begin with the 1. Weights left off are 0."""
    products = anatomies[:, :, None] * poses[:, None]
    return np.tensordot(products, core[: anatomies.shape[1], : poses.shape[1]], 2)


def vertex_error(shapes: Floats, targets: Floats) -> Floats:
    difference = shapes - targets
    return np.sqrt(np.einsum("...x,...x", difference, difference)).mean(axis=-1)


def closest(shapes: Floats, valid: Floats) -> Floats:
    """(shapes,) mean vertex distance to the closest valid shape."""
    flat = valid.reshape(len(valid), -1)
    ranks = ((flat**2).sum(axis=1) - 2 * shapes.reshape(len(shapes), -1) @ flat.T).argsort(axis=1)
    return np.min([vertex_error(shapes, valid[rank]) for rank in ranks.T[:SHORTLIST]], axis=0)


def generalisation(collection: Collection, axis: int, fixed: list[int]) -> Floats:
    """Leave out each speaker (axis 0) or phone (axis 1) in turn, and fit their meshes one by one."""
    count = collection.shapes.shape[axis]
    steps = size_steps(fixed, axis, count - 2)
    errors: list[list[float]] = [[] for _ in steps]
    for left_out in range(count if steps else 0):
        targets = collection.shapes.take(left_out, axis)[collection.recorded.take(left_out, axis)]
        rest = np.delete(collection.shapes, left_out, axis)
        rest = rest.compress(np.delete(collection.recorded, left_out, axis).any(axis=axis), 1 - axis)
        core = build_model(impute(rest), collection.faces).core[: steps[-1][0] + 1, : steps[-1][1] + 1]
        gram, overlap = (
            np.tensordot(core, core, ((2, 3), (2, 3))),
            np.tensordot(targets, core, ((1, 2), (2, 3))),
        )
        for found, (anatomy, pose) in zip(errors, steps, strict=True):
            kept = (slice(anatomy + 1), slice(pose + 1))
            weights = fit_weights(gram[kept * 2], overlap[:, *kept])
            found += list(vertex_error(generate(core, *weights), targets))
    return np.array([spread(np.array(found)) for found in errors]).reshape(-1, 2)


def fit_weights(gram: Floats, overlap: Floats, sweeps: int = 15) -> list[Floats]:
    """Each target's anatomy and pose, with their leading 1, by coordinate descent within the box.

    Only inner products are needed: the core's with itself (a, p, a, p) and with the targets (targets, a, p).
    """
    weights = [np.eye(1, size).repeat(len(overlap), axis=0) for size in overlap.shape[1:]]
    views = ((gram.transpose(1, 3, 0, 2), overlap), (gram.transpose(0, 2, 1, 3), overlap.transpose(0, 2, 1)))
    for _ in range(sweeps):
        for axis in (1, 0):
            own, other = weights[axis], weights[1 - axis]
            normal = np.tensordot(other[:, :, None] * other[:, None], views[axis][0], 2)
            right = np.einsum("tij,tj->ti", views[axis][1], other)
            for index in range(1, own.shape[1]):
                step = (right[:, index] - (normal[:, index] * own).sum(axis=1)) / normal[:, index, index]
                own[:, index] = (own[:, index] + step).clip(-FIT_BOX, FIT_BOX)
    return weights
