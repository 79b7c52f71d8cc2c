"""The frame clock that every stream shares."""

import numpy as np
from numpy.typing import ArrayLike

from articulatory.core.arrays import Ints

FRAME_RATE = 200  # Hz; frame i lies at i / FRAME_RATE seconds of the audio


def to_frames(seconds: ArrayLike) -> Ints:
    """The nearest frame. Round times, never durations, so that errors do not add up."""
    return np.rint(np.asarray(seconds, float) * FRAME_RATE).astype(np.int64)
