"""Building the multilinear model by a truncated higher-order SVD (thesis, chapter 3)."""

import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.shape.model import ShapeModel


def principal_scores(shapes: Floats, axis: int) -> tuple[Floats, Floats]:
    """The variances along one axis, largest first, and the samples' (samples, rank) scores of variance 1."""
    count = shapes.shape[axis]
    rows = np.moveaxis(shapes, axis, 0).reshape(count, -1)
    rows = rows - rows.mean(axis=0)
    variances, vectors = np.linalg.eigh(rows @ rows.T)
    rank = int((variances > 1e-10 * variances[-1]).sum()) if variances[-1] > 0 else 0
    vectors = vectors[:, ::-1][:, :rank]
    vectors *= np.sign(vectors[np.abs(vectors).argmax(axis=0), np.arange(rank)])
    return variances[::-1][:rank] / count, vectors * np.sqrt(count)


def mode_weights(shapes: Floats, axis: int, keep: int | None) -> Floats:
    """(samples, 1 + kept) weights along one axis: a column of ones, then principal scores of variance 1."""
    return np.column_stack([np.ones(shapes.shape[axis]), principal_scores(shapes, axis)[1][:, :keep]])


def build_model(
    shapes: Floats, faces: Ints, *, anatomy_size: int | None = None, pose_size: int | None = None
) -> ShapeModel:
    """Model complete (speakers, poses, vertices, 3) shapes. With one speaker this is a PCA."""
    shapes = np.asarray(shapes, float)
    speakers, poses = shapes.shape[:2]
    by_speaker = mode_weights(shapes, 0, anatomy_size) / speakers
    by_pose = mode_weights(shapes, 1, pose_size) / poses
    core = np.einsum("si,pj,spvx->ijvx", by_speaker, by_pose, shapes, optimize=True)
    return ShapeModel(core, faces, speakers, poses)


def impute(shapes: Floats) -> Floats:
    """Complete (speakers, phones, vertices, 3) shapes in which the missing ones are NaN.

    A missing shape is its speaker's part plus its phone's part, both by least squares. The thesis averages
    the speaker's mean and the phone's mean instead, which halves both the anatomy and the gesture.
    """
    missing = np.isnan(shapes[:, :, 0, 0]).ravel()
    if not missing.any():
        return shapes
    speakers, phones = shapes.shape[:2]
    design = np.column_stack(
        [np.eye(speakers).repeat(phones, axis=0), np.tile(np.eye(phones), (speakers, 1))]
    )
    design = np.column_stack([np.full(len(design), 1e3), design])  # a free mean: the parts are deviations
    rows = shapes.reshape(len(design), -1).copy()
    rows[missing] = design[missing] @ np.linalg.pinv(design[~missing], 1e-10) @ rows[~missing]
    return rows.reshape(shapes.shape)
