"""The speaker-independent aligner: phone times for anyone's English recording, with no training."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.phones import PAUSE
from articulatory.core.timeline import Phone, Spoken, Timeline
from articulatory.core.timing import FRAME_RATE
from synth.alignment.kinds import Sound
from synth.alignment.mfcc import SAMPLE_RATE, log_mel, mel_power
from synth.alignment.mismatch import Piece, check_piece
from synth.alignment.pauses import frame_power, near_speech
from synth.alignment.windows import Spectra, follow
from synth.audio.files import resample

HOPS = (160, 128, 100, 80, 64)  # samples; the model's own, then shorter ones for fast speech
FRAMES_PER_PHONE = 6.5  # on average, at least; no phone can have fewer than 3
MARGIN = 30  # frames of a pause that are decoded next to speech; more would skew the cepstral mean
TAIL = 12  # frames
BLOCK, OVERLAP = 2000, 7  # frames analysed at a time, and those beyond that their windows reach
SHORTEST_PAUSE = 0.05  # seconds
DECAY = 0.025  # seconds; the model hears a phone go on as its sound dies away into a pause
# Seconds from the start of a frame's 26 ms window to the 10 ms in its middle, which the frame stands for.
LEAD = 0.008


def align(
    samples: Floats, sample_rate: int, spoken: Sequence[Spoken], text: str = "", *, check: bool = True
) -> Timeline:
    """Time the words in a recording, choosing among their pronunciations and finding the pauses.

    Raises InputError if the recording says something else, unless `check` is false.
    """
    words, duration = tuple(word for word, _ in spoken), len(samples) / sample_rate
    phones = []
    for piece in fit(samples, sample_rate, spoken):
        if check:
            check_piece(piece, words)
        phones += piece.phones
    phones = _with_pauses(phones, duration)
    # Phones that were not said, as where a recording stops in mid-word, have no time. Each keeps a frame.
    least = np.arange(1, len(phones) + 1) / FRAME_RATE
    spare = np.minimum.accumulate(([phone.end for phone in phones] - least)[::-1])[::-1]
    ends = [*(least + spare.clip(0))[:-1].round(9), duration]
    return Timeline(tuple(phones), words, text).timed(ends)


def fit(samples: Floats, sample_rate: int, spoken: Sequence[Spoken]) -> Iterator[Piece]:
    """The best fit, however bad."""
    return follow(_speech_frames(resample(samples, sample_rate, SAMPLE_RATE), spoken), spoken)


def _speech_frames(signal: Floats, spoken: Sequence[Spoken]) -> Spectra:
    """Without the middles of long pauses."""

    def framed(hop: int) -> Floats:
        return signal[: len(signal) // hop * hop].reshape(-1, hop)

    if not spoken:
        raise InputError("The text has no words to align.")
    if len(signal) < SAMPLE_RATE // 10 or np.ptp(signal) < 1e-5:
        raise InputError("The recording is silent, or too short to hold a word.")
    power = frame_power(framed(HOPS[0]))
    per_phone = HOPS[0] * near_speech(power, 5).sum() / sum(len(ways[0]) for _, ways in spoken)
    hop = next((hop for hop in HOPS if per_phone / hop >= FRAMES_PER_PHONE), HOPS[-1])
    frames = framed(hop)
    power = power if hop == HOPS[0] else frame_power(frames)
    kept = np.flatnonzero(near_speech(power, MARGIN))
    # A last phone would take in a short last pause, so the quietest frames are heard again after the end.
    heard = np.append(kept, kept[np.argsort(power[kept, 1])[:TAIL]])
    offset, random, bands = signal.mean(), np.random.default_rng(0), []
    gain = 30_000 / max(signal.max() - offset, offset - signal.min())
    for start in range(0, len(heard), BLOCK):
        block = ((frames[heard[start : start + BLOCK + OVERLAP]] - offset) * gain).astype(np.float32).ravel()
        # The model has never heard digital silence.
        bands.append(mel_power(block + 16 * random.standard_normal(len(block), np.float32), hop)[:BLOCK])
    step = hop / SAMPLE_RATE
    times = np.pad(kept, (0, len(heard) - len(kept)), "edge") * step + LEAD
    return Spectra(log_mel(np.vstack(bands)), times, step)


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


def align_recording(sound: Sound, spoken: Sequence[Spoken], text: str, learned: Path | None) -> Timeline:
    return align(sound.samples, sound.sample_rate, spoken, text)
