"""Changing the timing and pitch of finished speech: pitch-synchronous overlap-add (PSOLA).

Where neither changes, the samples come out as they went in.
"""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from articulatory.core.arrays import Floats, Ints, Mask
from articulatory.core.phones import PAUSE, describe
from articulatory.core.timeline import Timeline
from articulatory.core.timing import FRAME_RATE

F0_RANGE = (60, 500)  # Hz
WINDOW = 0.04  # seconds
RELEASE = 0.04  # seconds at the end of a stop, which keep their length, or its burst would be heard twice


def track_pitch(audio: Floats, sample_rate: int) -> tuple[Floats, Mask]:
    """(frames,) Hz by autocorrelation, interpolated where there is no voice; and where there is."""
    width = round(WINDOW * sample_rate)
    centres = np.arange(len(audio) * FRAME_RATE // sample_rate + 1) * sample_rate // FRAME_RATE
    window, size = np.hanning(width).astype(np.float32), 2 ** int(np.log2(3 * width))
    frames = sliding_window_view(np.pad(audio, (width // 2, width)), width)[centres] * window
    power = np.abs(np.fft.rfft(frames, size)) ** 2
    lags = np.arange(sample_rate // F0_RANGE[1], sample_rate // F0_RANGE[0])
    taper = np.fft.irfft(np.abs(np.fft.rfft(window, size)) ** 2)
    low = np.fft.irfft(power * (np.fft.rfftfreq(size, 1 / sample_rate) < 1500))
    likeness = low[:, lags] / (low[:, :1] + 1e-12) / (taper[lags] / taper[0])
    best = (likeness - 0.1 * np.log2(lags)).argmax(axis=1)
    voiced = (likeness[np.arange(len(best)), best] > 0.6) & (low[:, 0] > 1e-3 * low[:, 0].max())
    voiced &= low[:, 0] > 0.3 * np.fft.irfft(power)[:, 0]
    if not voiced.any():
        return np.full(len(best), 150.0), voiced
    # Once the speaker's usual pitch is known, a jump of an octave needs strong evidence.
    best = (likeness - 0.25 * np.abs(np.log2(lags / np.median(lags[best[voiced]])))).argmax(axis=1)
    f0 = np.interp(centres, centres[voiced], sample_rate / lags[best[voiced]])
    return np.median(sliding_window_view(np.pad(f0, 2, "edge"), 5), axis=1), voiced


def warp(
    audio: Floats,
    sample_rate: int,
    source: Sequence[float] | Floats,
    target: Sequence[float] | Floats,
    pitch: tuple[Floats, Mask],
    new_f0: Floats | None = None,
    *,
    blend: bool = False,
) -> Floats:
    """Move the `source` times to the `target` ones, which start at 0.

    `pitch` is that of `audio`. `new_f0` is on the frames of the result, and 0 wherever the pitch is kept.
    With `blend`, each period is a mixture of the two nearest, which keeps a long stretch free of steps.
    """
    f0, voiced = pitch
    margin = 2 * sample_rate // F0_RANGE[0]
    marks, padded = _pitch_marks(audio, sample_rate, f0, voiced), np.pad(audio, 2 * margin)
    is_voiced = voiced[(marks * FRAME_RATE // sample_rate).clip(max=len(voiced) - 1)]
    periods = np.diff(marks, prepend=-sample_rate // FRAME_RATE, append=marks[-1] + sample_rate // FRAME_RATE)
    length = round(target[-1] * sample_rate)
    origins = np.interp(np.arange(length) / sample_rate, target, source) * sample_rate
    halfway, random = (marks[1:] + marks[:-1]) / 2, np.random.default_rng(0)
    result, time, last = np.zeros(length + 2 * margin, np.float32), 0.0, -1
    while (at := int(time)) < length:
        index = int(np.searchsorted(halfway, origins[at]))
        left, right = periods[index : index + 2]
        centre = marks[index] + 2 * margin
        if index == last and not is_voiced[index]:  # repeated noise would buzz
            centre += random.integers(-2 * left, 2 * right)
        window = np.sin(np.pi / 2 * np.r_[np.arange(left) / left, 1 - np.arange(right) / right]) ** 2
        grain = padded[centre - left : centre + right]
        if blend and 0 < index < len(marks) - 1:
            offset = right if origins[at] > marks[index] else -left
            share = (origins[at] - marks[index]) / offset
            grain = (1 - share) * grain + share * padded[centre + offset - left : centre + offset + right]
        result[margin + at - left : margin + at + right] += grain * window
        wanted = 0 if new_f0 is None else new_f0[min(at * FRAME_RATE // sample_rate, len(new_f0) - 1)]
        time, last = time + (sample_rate / wanted if wanted and is_voiced[index] else right), index
    return result[margin : margin + length]


def knots(natural: Timeline, wanted: Timeline) -> tuple[Floats, Floats]:
    """The source and target times that turn one timing of some phones into another."""
    pairs = [(0.0, 0.0)]
    for one, other in zip(natural.phones, wanted.phones, strict=True):
        shorter = min(one.end - one.start, other.end - other.start)
        if one.label == PAUSE:  # only its quiet middle changes
            edge = min(shorter / 2, 0.08)
            pairs += [(one.start + edge, other.start + edge), (one.end - edge, other.end - edge)]
        elif "stop" in describe(one.label):
            pairs.append((one.end - min(0.7 * shorter, RELEASE), other.end - min(0.7 * shorter, RELEASE)))
        pairs.append((one.end, other.end))
    source, target = np.array(pairs).T
    return source, target


def _pitch_marks(audio: Floats, sample_rate: int, f0: Floats, voiced: Mask) -> Ints:
    """Samples: the same peak of each period where there is voice, and a frame apart elsewhere."""
    smooth = np.convolve(audio, np.hanning(sample_rate // 800), "same")
    smooth *= np.sign((smooth.astype(float) ** 3).sum()) or 1
    marks, locked = [0], False
    while (frame := marks[-1] * FRAME_RATE // sample_rate) < len(f0):
        mark, period = marks[-1], sample_rate / f0[frame]
        first, last = (mark + round(share * period) for share in ((0.8, 1.2) if locked else (0.4, 1.4)))
        locked = bool(voiced[frame]) and last < len(audio)
        marks.append(first + int(smooth[first:last].argmax()) if locked else mark + sample_rate // FRAME_RATE)
    return np.array(marks)
