"""WORLD analysis: a recording becomes the streams that voices learn and the vocoder speaks."""

from collections.abc import Iterable

import numpy as np

from articulatory.core.arrays import Floats, Mask
from articulatory.core.errors import InputError
from articulatory.core.timing import FRAME_RATE
from synth.audio.cepstrum import mel_cepstrum
from synth.audio.files import resample
from synth.audio.vocoder import APERIODICITY, ENERGY, SPECTRUM
from synth.audio.world import pyworld
from synth.streams import LOG_F0, VOICING, Frames

ANY_PITCH = (50.0, 700.0)  # Hz
PITCH_RATE = 4000  # Hz; DIO looks only for the fundamental, and finds the same at this rate
WIDEBAND = 16_000  # Hz; D4C reads the spectrum up to 7.9 kHz whatever the rate
APERIODICITY_STEP = 3  # frames; D4C is the slowest step, and its window is longer than this
DITHER = 2**-15 / 12**0.5 / 2  # 6 dB under the noise of 16-bit audio
QUIETEST_PITCH = -45  # dB from the loudest frame; below it is hum
QUIETEST_SONORANT = -35
VOICING_SPREAD = 20  # frames


def analyse(samples: Floats, sample_rate: int, f0_range: tuple[float, float]) -> Frames:
    """The vocoder's streams, as float32, over `len(samples) * FRAME_RATE // sample_rate` frames."""
    count = len(samples) * FRAME_RATE // sample_rate
    if not count:
        raise InputError(f"The recording is shorter than one frame ({1000 // FRAME_RATE} ms).")
    signal = np.ascontiguousarray(samples, np.float64)
    f0, times = (track[:count] for track in _pitch(signal, sample_rate, f0_range))
    # Below 512 points the mel-cepstrum would alias.
    size = max(pyworld.get_cheaptrick_fft_size(sample_rate, f0_range[0]), 512)
    dithered = _dithered(signal)
    power = pyworld.cheaptrick(dithered, f0, times, sample_rate, fft_size=size)
    tracked, voiced = _voicing(f0 > 0, power, sample_rate)
    if tracked.any():
        log_f0 = np.interp(times, times[tracked], np.log(f0[tracked]))
    else:
        log_f0 = np.full(count, np.log(f0_range).mean())
    if (added := voiced & ~tracked).any():
        f0 = np.exp(log_f0)
        power[added] = pyworld.cheaptrick(dithered, f0[added], times[added], sample_rate, fft_size=size)
    cepstrum = mel_cepstrum(power)
    streams = {
        ENERGY: cepstrum[:, :1],
        SPECTRUM: cepstrum[:, 1:],
        LOG_F0: log_f0[:, None],
        VOICING: voiced[:, None],
        APERIODICITY: _aperiodicity(signal, sample_rate, f0, voiced),
    }
    return {name: np.ascontiguousarray(values, np.float32) for name, values in streams.items()}


def pitch_range(recordings: Iterable[Floats], sample_rate: int) -> tuple[float, float]:
    """The range in Hz in which to look for this speaker's F0. A minute of speech is enough."""
    tracks = [np.zeros(0)]
    for samples in recordings:
        signal = np.ascontiguousarray(samples, np.float64)
        if len(signal) >= sample_rate // 10:
            f0, times = _pitch(signal, sample_rate, ANY_PITCH)
            energy = np.add.reduceat(signal**2, (times[:-1] * sample_rate).astype(int))
            tracks.append(f0[:-1][(f0[:-1] > 0) & (energy > energy.max() / 100)])
    f0 = np.concatenate(tracks)
    if len(f0) < 20:
        raise InputError("The recordings hold no voiced speech. Check that they are not silent or whispered.")
    # Quartiles, because the extremes are octave errors.
    lower, upper = np.percentile(f0, [25, 75])
    return float(round(max(0.6 * lower, ANY_PITCH[0]))), float(round(2 * upper))


def _pitch(signal: Floats, sample_rate: int, f0_range: tuple[float, float]) -> tuple[Floats, Floats]:
    """F0 in Hz, 0 where there is none, and each frame's time."""
    speed = min(sample_rate // PITCH_RATE, 12)
    f0, times = pyworld.dio(signal, sample_rate, *f0_range, frame_period=1000 / FRAME_RATE, speed=speed)
    return pyworld.stonemask(signal, f0, times, sample_rate), times


def _dithered(signal: Floats) -> Floats:
    """Digital silence and empty bands would otherwise have log spectra far outside any recording's."""
    return signal + np.random.default_rng(0).normal(0, DITHER, len(signal))


def _voicing(has_f0: Mask, power: Floats, sample_rate: int) -> tuple[Mask, Mask]:
    """The frames whose F0 is trusted, and the voiced frames.

    DIO loses the pitch in creak, at onsets and in fast glides, where noise would sound hoarse. So voicing
    spreads from the trusted frames through those that are loud and low in frequency.
    """
    frequencies = np.linspace(0, sample_rate / 2, power.shape[1])
    low, middle, whole = (power @ ((frequencies > 100) & (frequencies <= top)) for top in (1500, 4000, 7900))
    level = 10 * np.log10(whole / whole.max())
    voiced = tracked = has_f0 & (middle > 0.85 * whole) & (level > QUIETEST_PITCH)  # D4C's test for frication
    sonorant = (low > 0.8 * whole) & (level > QUIETEST_SONORANT)
    for _ in range(VOICING_SPREAD):
        padded = np.pad(voiced, 1)
        voiced = voiced | (sonorant & (padded[:-2] | padded[2:]))
    return tracked, voiced


def _aperiodicity(signal: Floats, sample_rate: int, f0: Floats, voiced: Mask) -> Floats:
    """(frames, bands) dB at 3, 6, ... kHz; 0 where unvoiced."""
    rate = max(sample_rate, WIDEBAND)
    bands = np.zeros((len(f0), pyworld.get_num_aperiodicities(rate)))
    if voiced.any():
        frames = np.flatnonzero(voiced)
        first_of_run = np.maximum.accumulate(np.where(np.diff(frames, prepend=-2) > 1, frames, 0))
        measured = frames[(frames - first_of_run) % APERIODICITY_STEP == 0]
        wideband = _dithered(resample(signal, sample_rate, rate))
        ratios = pyworld.d4c(wideband, f0[measured], measured / FRAME_RATE, rate, threshold=0)
        for band, values in enumerate(pyworld.code_aperiodicity(ratios, rate).T):
            bands[frames, band] = np.interp(frames, measured, values)
    return bands
