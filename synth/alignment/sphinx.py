"""The speaker-independent aligner: phone times for anyone's English recording, with no training."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from articulatory.core.arrays import Floats, Ints
from articulatory.core.errors import InputError
from articulatory.core.phones import PAUSE
from articulatory.core.timeline import Phone, Spoken, Timeline, Word
from articulatory.core.timing import FRAME_RATE
from synth.alignment.kinds import Sound
from synth.alignment.pauses import near_speech
from synth.alignment.sphinx_decoder import SAMPLE_RATE, ForcedAlignment
from synth.audio.files import resample

HOPS = (160, 128, 100, 80, 64)  # samples; the model's own, then shorter ones for fast speech
FRAMES_PER_PHONE = 6.5  # on average, at least; no phone can have fewer than 3
MARGIN = 30  # frames of a pause that are decoded next to speech; more would skew the cepstral mean
TAIL = 12  # frames
LONGEST_PIECE = 2000  # frames; the second pass needs memory for frames times states
SHORTEST_PAUSE = 0.05  # seconds
DECAY = 0.025  # seconds; the model hears a phone go on as its sound dies away into a pause
# Seconds from the start of a frame's 26 ms window to the 10 ms in its middle, which the frame stands for.
LEAD = 0.008

# Frames -> the most loss in goodness of pronunciation (GOP) that so many may have on average.
# `benchmarks.mismatch` shows the effect.
GOP_LIMITS = {300: 32, 50: 56}
# Added per e-fold of words past a sentence's: a long text has more chances to pass a limit by accident.
ALLOWANCE = 5


class Piece(NamedTuple):
    """The best fit, however bad, of some of the words to a part of the recording."""

    phones: list[Phone]  # without pauses
    times: Floats  # (frames,) seconds
    gop_loss: Floats  # (frames,) goodness of pronunciation, negated; empty unless scored


def align(
    samples: Floats, sample_rate: int, spoken: Sequence[Spoken], text: str = "", *, check: bool = True
) -> Timeline:
    """Time the words in a recording, choosing among their pronunciations and finding the pauses.

    Raises InputError if the recording says something else. For audio that is known to match, `check=False`
    leaves that test out and is four times as fast.
    """
    words, duration = tuple(word for word, _ in spoken), len(samples) / sample_rate
    allowance = ALLOWANCE * np.log(max(len(words) / 15, 1))
    phones = []
    for piece in fit(samples, sample_rate, spoken, scored=check):
        if check:
            _check(piece, words, allowance)
        phones += piece.phones
    phones = _with_pauses(phones, duration)
    ends = [phone.end for phone in phones]
    # Where a recording stops in mid-word, its last phones are found after the end. Each keeps a frame.
    for index in reversed(range(len(ends) - 1)):
        ends[index] = min(ends[index], ends[index + 1] - 1 / FRAME_RATE)
    return Timeline(tuple(phones), words, text).timed(ends)


def fit(samples: Floats, sample_rate: int, spoken: Sequence[Spoken], *, scored: bool) -> Iterator[Piece]:
    pcm, kept = _speech_frames(resample(samples, sample_rate, SAMPLE_RATE), spoken)
    step = pcm.shape[1] / SAMPLE_RATE
    for frames, words in _cut(pcm, spoken):
        search = ForcedAlignment(pcm[frames], [ways for _, ways in spoken[words]], scored=scored)
        times = kept[frames] * step + LEAD
        if len(search.words()) < len(spoken[words]):
            raise InputError(_mismatch("does", times, [word for word, _ in spoken[words]]))
        phones = []
        for word, (variant, edges) in enumerate(search.phones(), words.start):
            for phone, (start, stop) in zip(variant, pairwise(edges), strict=True):
                # No phone reaches across a pause that was cut out.
                span = times[start:stop]
                span = max(np.split(span, np.flatnonzero(np.diff(span) > 1.5 * step) + 1), key=len)
                phones.append(replace(phone, start=span[0], end=span[-1] + step, word=word))
        yield Piece(phones, times, search.gop_loss() if scored else np.zeros(0))


def worst_stretch(gop_loss: Floats, width: int) -> tuple[float, slice]:
    """The highest mean over so many frames, and where it lies."""
    means = sliding_window_view(gop_loss, min(width, len(gop_loss))).mean(axis=1)
    first = int(means.argmax())
    return float(means[first]), slice(first, first + width)


def _speech_frames(signal: Floats, spoken: Sequence[Spoken]) -> tuple[Ints, Ints]:
    """(frames, hop) 16-bit audio without the middles of long pauses, and each frame's place in the whole."""

    def framed(hop: int) -> Floats:
        return signal[: len(signal) // hop * hop].reshape(-1, hop)

    if not spoken:
        raise InputError("The text has no words to align.")
    if len(signal) < SAMPLE_RATE // 10 or np.ptp(signal) < 1e-5:
        raise InputError("The recording is silent, or too short to hold a word.")
    per_phone = HOPS[0] * near_speech(framed(HOPS[0]), 5).sum() / sum(len(ways[0]) for _, ways in spoken)
    hop = next((hop for hop in HOPS if per_phone / hop >= FRAMES_PER_PHONE), HOPS[-1])
    kept = np.flatnonzero(near_speech(framed(hop), MARGIN))
    frames = framed(hop)[kept].astype(np.float32)
    # A last phone would take in a short last pause, so the quietest frames are heard again after the end.
    quietest = frames[np.argsort(np.diff(frames).std(axis=1))[:TAIL]]
    frames, kept = np.vstack([frames, quietest]), np.pad(kept, (0, len(quietest)), "edge")
    frames -= frames.mean()
    frames *= 30_000 / max(np.abs(frames).max(), 1e-5)
    # The model has never heard digital silence.
    frames += 16 * np.random.default_rng(0).standard_normal(frames.shape, np.float32)
    return frames.astype(np.int16), kept


def _cut(pcm: Ints, spoken: Sequence[Spoken]) -> Iterator[tuple[slice, slice]]:
    """Frames and their words, cut at the widest gaps between words."""
    frame = word = 0
    if len(pcm) > LONGEST_PIECE:
        # If this search loses its way, the piece in which it did so will show it.
        spans = ForcedAlignment(pcm, [ways for _, ways in spoken], scored=False).words()
        starts, stops = np.array(spans, int).reshape(-1, 2).T
        cuts, gaps = (stops[:-1] + starts[1:]) // 2, starts[1:] - stops[:-1]
        while len(pcm) - frame > LONGEST_PIECE and word < len(cuts):
            first, stop = np.searchsorted(cuts, [frame + LONGEST_PIECE // 2, frame + LONGEST_PIECE])
            last = int(first + gaps[first:stop].argmax() if first < stop else max(first - 1, word))
            yield slice(frame, cuts[last]), slice(word, last + 1)
            frame, word = cuts[last], last + 1
    yield slice(frame, len(pcm)), slice(word, len(spoken))


def _with_pauses(phones: list[Phone], duration: float) -> list[Phone]:
    """Make pauses of the gaps. A short one is a stop's closure or a catch, and joins the phone after it."""
    filled = [Phone(PAUSE, end=phones[0].start)] if phones[0].start > LEAD else []
    for phone, following in zip(phones, [*(phone.start for phone in phones[1:]), duration], strict=True):
        if following - phone.end < (SHORTEST_PAUSE if following < duration else DECAY):
            filled.append(phone)
        else:
            filled.append(replace(phone, end=phone.end - min(DECAY, (phone.end - phone.start) / 3)))
            filled.append(Phone(PAUSE, end=following))
    return [*filled[:-1], replace(filled[-1], end=duration)]


def _check(piece: Piece, words: Sequence[Word], allowance: float) -> None:
    """A little loss over seconds is a wrong sentence, and a lot over half a second a few wrong words."""
    doubt = ""
    for width, limit in GOP_LIMITS.items():
        gop_loss, frames = worst_stretch(piece.gop_loss, width)
        times = piece.times[frames]
        near = {phone.word for phone in piece.phones if times[0] - 0.3 < phone.start < times[-1] + 0.3}
        said = [word for index, word in enumerate(words) if index in near]
        if gop_loss > limit + allowance:
            raise InputError(_mismatch("does", times, said))
        if gop_loss > limit:
            doubt = _mismatch("may", times, said)
    if doubt:
        logging.getLogger(__name__).warning(doubt)


def _mismatch(verb: str, times: Floats, words: Sequence[Word]) -> str:
    labels = [word.label for word in words]
    quoted = " ".join(labels if len(labels) <= 16 else [*labels[:8], "...", *labels[-8:]])
    return (
        f"The text {verb} not match the recording from {times[0]:.1f} to {times[-1]:.1f} s, where it has "
        f"{repr(quoted) if quoted else 'no words'}. Check that it is exactly what is said, in English."
    )


def align_recording(sound: Sound, spoken: Sequence[Spoken], text: str, learned: Path | None) -> Timeline:
    return align(sound.samples, sound.sample_rate, spoken, text)
