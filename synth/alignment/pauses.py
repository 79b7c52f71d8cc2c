"""Finding the long pauses of a recording by their level."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from articulatory.core.arrays import Floats, Mask

SMOOTHING = 5  # frames
ABOVE_NOISE = 6  # dB
BELOW_SPEECH = 45  # dB
CLEAR = 25  # dB above the noise; with less, weak syllables are lost in it
BLOCK = 2000  # frames


def frame_power(frames: Floats) -> Floats:
    """(frames, 2) of (frames, samples): of the sound, for vowels, and of its difference, for hiss."""
    blocks = (frames[start : start + BLOCK] for start in range(0, len(frames), BLOCK))
    return np.vstack([np.column_stack([block.var(axis=1), np.diff(block).var(axis=1)]) for block in blocks])


def near_speech(power: Floats, margin: int) -> Mask:
    """(frames,) true for those that lie within `margin` frames of a sound."""
    levels = 10 * np.log10([_windows(each, SMOOTHING // 2).mean(axis=1) + 1e-20 for each in power.T])
    noise, speech = np.percentile(levels, 10, axis=1), levels.max(axis=1)
    if (speech < noise + 2 * ABOVE_NOISE).all():
        return np.ones(len(power), bool)
    if (speech < noise + CLEAR).all():
        margin *= 5
    sounding = (np.maximum(noise + ABOVE_NOISE, speech - BELOW_SPEECH) < levels.T).any(axis=1)
    return _windows(sounding, margin).max(axis=1)


def _windows(values: Floats, reach: int) -> Floats:
    return sliding_window_view(np.pad(values, reach, "edge"), 2 * reach + 1)
