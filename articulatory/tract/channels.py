"""Every articulator is a named channel: the tongue's pose, the coil of jaw and of each lip, and the velum."""

from collections.abc import Callable
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.phones import describe
from articulatory.core.timeline import Timeline
from articulatory.core.timing import FRAME_RATE, to_frames

Origin: TypeAlias = Literal["measured", "inferred", "learned", "rule"]
POSE = "pose"  # of the tongue, in standard deviations; a coil's channel holds its x, y and z in mm
VELUM_TIME = 0.09  # seconds to open or to close


class Channel(NamedTuple):
    values: Floats  # (frames, size)
    origin: Origin  # a coil's own; from other coils; predicted by a trained model; or made from the phones


def velum(timeline: Timeline, frames: int) -> Floats:
    """From 0, closed, to 1."""
    lowered = np.zeros(frames)
    for phone in timeline.phones:
        if "nasal" in describe(phone.label):
            lowered[slice(*to_frames([phone.start - VELUM_TIME / 3, phone.end + VELUM_TIME / 6]).clip(0))] = 1
    window = np.hanning(round(VELUM_TIME * FRAME_RATE))
    return np.convolve(lowered, window / window.sum())[len(window) // 2 :][:frames]


# How each channel is made, as (frames,) or (frames, size), where no coil or model gives it.
RULES: dict[str, Callable[[Timeline, int], Floats]] = {"velum": velum}
