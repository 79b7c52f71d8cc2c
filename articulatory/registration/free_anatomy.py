"""The thesis's first experiment (tables 5.5 and 5.6): the anatomy as free as the pose, in every frame."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from articulatory.core.arrays import Floats, Mask
from articulatory.ema.recording import Recording
from articulatory.registration.quality import distances
from articulatory.registration.speech import speech_frames
from articulatory.registration.tracking import BIAS, axis_weights, tongue_positions, tracker
from articulatory.shape.model import PRIOR_BOX, ShapeModel
from articulatory.shape.mouth import Mouth, moved

ITERATIONS = 8


class Comparison(NamedTuple):
    """For each frame, the anatomy weights, the pose weights, and last the coils' mean error in mm."""

    free: Floats
    fixed: Floats
    speech: Mask


def compare_anatomy(
    recordings: Sequence[Recording], shape: ShapeModel, mouth: Mouth, step: int
) -> Comparison:
    """Every `step`th whole frame is fitted on its own, so only the anatomy's freedom differs."""
    kept = [(tongue_positions(each, mouth)[::step], speech_frames(each)[::step]) for each in recordings]
    positions, speech = map(np.concatenate, zip(*kept, strict=True))
    whole = np.isfinite(positions).all(axis=(1, 2))
    positions, fixed = positions[whole], tracker(mouth)
    pose = fixed.solve(positions, np.ones(len(positions)), 0)
    start = np.column_stack([np.tile(mouth.anatomy, (len(pose), 1)), pose])
    targets = moved(positions, np.linalg.inv(mouth.placement))
    core, size = shape.core[:, :, list(mouth.coils.values())].astype(float), shape.anatomy_size
    counted = axis_weights(mouth.coils)
    precision = np.eye(start.shape[1])
    precision[size:, size:] = fixed.precision

    def fitted(weights: Floats) -> tuple[Floats, Floats]:
        """(frames, coils, 3) errors, and (frames, weights, coils, 3) their slopes."""
        anatomy, pose = (np.insert(each, 0, 1, axis=1) for each in np.hsplit(weights, [size]))
        by_pose, by_anatomy = np.tensordot(anatomy, core, 1), np.tensordot(pose, core, (1, 1))
        errors = np.einsum("fp,fpcx->fcx", pose, by_pose) - targets
        return errors, np.hstack([by_anatomy[:, 1:], by_pose[:, 1:]])

    free = start.copy()
    for _ in range(ITERATIONS):  # Gauss-Newton, for all frames at once
        errors, slopes = fitted(free)
        slopes = (slopes * counted).reshape(*free.shape, -1)
        gradient = (
            slopes @ (errors * counted).reshape(len(free), -1, 1) + BIAS * (free @ precision)[..., None]
        )
        free -= np.linalg.solve(slopes @ slopes.mT + BIAS * precision, gradient)[..., 0]
        free = free.clip(-PRIOR_BOX, PRIOR_BOX)
    free, start = (
        np.column_stack([each, distances(fitted(each)[0], mouth).mean(axis=1)]) for each in (free, start)
    )
    return Comparison(free, start, speech[whole])
