"""Finding the long pauses of a recording by their level."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from articulatory.core.arrays import Floats, Mask

SMOOTHING = 5  # frames
ABOVE_NOISE = 6  # dB
BELOW_SPEECH = 45  # dB


def near_speech(frames: Floats, margin: int) -> Mask:
    """(frames,) true for those of (frames, samples) that lie within `margin` frames of a sound."""
    # The difference takes out offset and hum.
    power = np.square(np.diff(frames, axis=1)).mean(axis=1)
    level = 10 * np.log10(_windows(power, SMOOTHING // 2).mean(axis=1) + 1e-20)
    noise, speech = np.percentile(level, 10), level.max()
    if speech < noise + 2 * ABOVE_NOISE:
        return np.ones(len(frames), bool)
    sounding = level > max(noise + ABOVE_NOISE, speech - BELOW_SPEECH)
    return _windows(sounding, margin).max(axis=1)


def _windows(values: Floats, reach: int) -> Floats:
    return sliding_window_view(np.pad(values, reach, "edge"), 2 * reach + 1)
