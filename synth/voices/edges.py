"""The pauses around a sentence, and within it."""

from math import gcd

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.phones import PAUSE
from articulatory.core.timeline import Phone, Timeline
from articulatory.core.timing import FRAME_RATE, to_frames

# Seconds. The tongue leaves its rest in the first pause, and returns in the last.
FIRST_PAUSE, LAST_PAUSE = 0.15, 0.3
FADE = 0.01


def with_edge_pauses(
    audio: Floats, sample_rate: int, timeline: Timeline, rate: float
) -> tuple[Floats, Timeline]:
    return with_pauses(audio, sample_rate, timeline, FIRST_PAUSE, LAST_PAUSE / rate)


def with_pauses(
    audio: Floats, sample_rate: int, timeline: Timeline, before: float, after: float
) -> tuple[Floats, Timeline]:
    """Cut or pad both ends to these pauses. The last grows, if need be, until a frame ends on a sample."""
    spoken = [index for index, phone in enumerate(timeline.phones) if phone.label != PAUSE]
    phones = timeline.phones[spoken[0] : spoken[-1] + 1]
    shift = int(to_frames(before) - to_frames(phones[0].start))
    ends = to_frames([phones[0].start, *(phone.end for phone in phones)]) + shift
    order = np.arange(len(ends))
    ends = np.maximum.accumulate(ends - order) + order  # every phone keeps a frame
    frames = int(ends[-1] + max(to_frames(after), 1))
    frames += -frames % (FRAME_RATE // gcd(sample_rate, FRAME_RATE))  # every fourth at 22.05 kHz
    offset, length = round(shift * sample_rate / FRAME_RATE), frames * sample_rate // FRAME_RATE
    kept = audio[max(-offset, 0) : max(length - offset, 0)]
    ramp = np.minimum(np.arange(len(kept), dtype=np.float32) / (FADE * sample_rate), 1)
    result = np.zeros(length, np.float32)
    result[max(offset, 0) :][: len(kept)] = kept * ramp * ramp[::-1]
    whole = Timeline((Phone(PAUSE), *phones, Phone(PAUSE)), timeline.words, timeline.text)
    return result, whole.timed(np.append(ends, frames) / FRAME_RATE)


def with_pauses_of(script: Timeline, heard: Timeline) -> Timeline:
    """The script's phones at the heard times. A pause that was not made has no length."""
    phones, ends = heard.spoken(), []
    upcoming = 0
    for phone in script.phones:
        if phone.label == PAUSE:
            ends.append(phones[upcoming].start if upcoming < len(phones) else heard.duration)
        else:
            ends.append(phones[upcoming].end)
            upcoming += 1
    return script.timed(ends)
