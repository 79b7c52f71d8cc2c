"""Other speakers, rooms, microphones and noises, made from a clean recording at the encoder's rate."""

from dataclasses import replace

import numpy as np
from scipy import fft
from scipy.signal import fftconvolve

from articulatory.core.arrays import Floats
from articulatory.core.phones import PAUSE
from articulatory.core.timeline import Phone, Timeline, merge_pauses
from synth.audio.files import resample
from synth.listening.encoder import SAMPLE_RATE

Random = np.random.Generator


def filtered(samples: Floats, hertz: list[float], decibels: Floats | list[float]) -> Floats:
    size = fft.next_fast_len(len(samples), real=True)
    gains = np.interp(fft.rfftfreq(size, 1 / SAMPLE_RATE), hertz, decibels)
    return fft.irfft(fft.rfft(samples, size) * 10 ** (gains / 20), size)[: len(samples)]


def coloured_noise(length: int, slope: float, random: Random) -> Floats:
    """`slope` is in dB an octave: 0 is white, and -3 pink."""
    hertz = 62.5 * 2 ** np.arange(0, 7.25, 0.25)
    return filtered(random.standard_normal(length), list(hertz), slope * np.log2(hertz / 1000))


def with_noise(samples: Floats, noise: Floats, snr: float) -> Floats:
    """`snr` is in dB, against the level of the speech without its pauses."""
    power = np.square(samples[: len(samples) // 320 * 320]).reshape(-1, 320).mean(axis=1)
    active = power[power > power.max() / 1000].mean()
    return samples + noise * np.sqrt(active / np.square(noise).mean() / 10 ** (snr / 10))


def in_room(samples: Floats, seconds: float, direct: float, random: Random) -> Floats:
    """`seconds` is the reverberation time, and `direct` the dB by which the direct sound is louder."""
    times = np.arange(round(seconds * SAMPLE_RATE)) / SAMPLE_RATE
    tail = coloured_noise(len(times), -1.5, random) * 10 ** (-3 * times / seconds) * (times > 0.003)
    tail *= 10 ** (-direct / 20) / np.linalg.norm(tail)
    return samples + fftconvolve(samples, tail)[: len(samples)]


def by_telephone(samples: Floats) -> Floats:
    """300 to 3400 Hz, in 8 bits of mu-law."""
    band = filtered(samples, [150, 300, 3400, 3900], [-50, 0, 0, -70])
    band = resample(band, SAMPLE_RATE, 8000)
    band /= np.abs(band).max() + 1e-9
    coded = np.round(127 * np.log1p(255 * np.abs(band)) / np.log(256)) / 127
    return np.resize(resample(np.sign(band) * (256**coded - 1) / 255, 8000, SAMPLE_RATE), len(samples))


def excerpt(samples: Floats, timeline: Timeline, random: Random) -> tuple[Floats, Timeline]:
    """A word by itself. Learners say single words, which give the encoder little to go on."""
    lengths = np.array([word.end - word.start for word in timeline.words]) ** 2
    at = random.choice(len(lengths), p=lengths / lengths.sum())
    word, margin = timeline.words[at], SAMPLE_RATE // 20
    # It keeps a little of the pauses beside it, where its onset and its release may lie.
    ends = [0, *(one.end for one in timeline.words)][at]
    starts = [*(one.start for one in timeline.words), np.inf][at + 1]
    start, end = max(word.start - 0.1, ends), min(word.end + 0.1, starts)
    cut = samples[round(start * SAMPLE_RATE) : round(end * SAMPLE_RATE)]
    fade = (np.minimum(np.arange(len(cut)), np.arange(len(cut))[::-1]) / 160).clip(max=1)
    phones = [Phone(one.label, end=one.end - start + 0.05) for one in timeline.phones if one.word == at]
    return np.pad(cut * fade, margin), Timeline((Phone(PAUSE, end=word.start - start + 0.05), *phones))


def varied(
    samples: Floats, timeline: Timeline, others: list[Floats], random: Random
) -> tuple[Floats, Timeline]:
    """One random variant. `others` are recordings for the babble behind it."""
    # Played faster, a voice has the pitch and formants of a smaller person.
    rate = 200 * round(SAMPLE_RATE * random.choice([1, random.uniform(0.86, 1.28)], p=[0.25, 0.75]) / 200)
    samples, scale = resample(samples, rate, SAMPLE_RATE), SAMPLE_RATE / rate
    before, after = (round(SAMPLE_RATE * random.exponential(0.15)) for _ in range(2))
    samples = np.pad(samples, (before, after))
    phones = [replace(one, end=before / SAMPLE_RATE + one.end * scale) for one in timeline.phones]
    whole = merge_pauses(
        [Phone(PAUSE, end=before / SAMPLE_RATE), *phones, Phone(PAUSE, end=len(samples) / SAMPLE_RATE)]
    )
    timeline = replace(timeline, phones=whole).timed(np.maximum.accumulate([one.end for one in whole]))

    if random.random() < 0.3:
        samples = in_room(samples, random.uniform(0.15, 0.7), random.uniform(0, 14), random)
    samples = filtered(samples, [0, 200, 500, 1200, 2500, 5000, 8000], random.normal(0, 3.5, 7))
    if random.random() < 0.15:
        babble = sum(np.resize(np.roll(one, random.integers(len(one))), len(samples)) for one in others)
        samples = with_noise(samples, np.asarray(babble), random.uniform(12, 28))
    snr = random.uniform(7, 25) if random.random() < 0.6 else random.uniform(25, 70)
    samples = with_noise(samples, coloured_noise(len(samples), random.uniform(-6, 1), random), snr)
    if random.random() < 0.1:
        samples = by_telephone(samples)
    return samples.astype(np.float32), timeline
