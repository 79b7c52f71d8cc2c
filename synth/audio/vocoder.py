"""The vocoder: pulses and noise through each frame's minimum-phase filter, overlapped and added.

It reads WORLD's parameters, but works on frames instead of pitch periods, so that hundreds of them go through
each NumPy call, outside the interpreter's lock.
"""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from articulatory.core.arrays import Floats
from articulatory.core.timing import FRAME_RATE
from synth.audio.cepstrum import minimum_phase
from synth.streams import LOG_F0, VOICING, Frames

ENERGY = "energy"  # mel-cepstral coefficient 0
SPECTRUM = "spectrum"  # the other coefficients
APERIODICITY = "aperiodicity"  # dB of noise in the whole, at multiples of BAND

BAND = 3000  # Hz
F0_LIMITS = (30, 1500)  # Hz
SPAN = 8  # frames in one transform: two of excitation, the rest for the filter to ring
BLOCK = 128  # frames at a time, which fit the processor's cache
PULSE_TAPS = 16
NOISE_CUTOFF = 300  # Hz; CheapTrick overstates unvoiced frames below this, which would rumble
CEILING = 0.98


def vocode(frames: Frames, sample_rate: int) -> Floats:
    """(frames * sample_rate / FRAME_RATE,) float32 in -1..1. The rate is a multiple of FRAME_RATE."""
    hop, count = sample_rate // FRAME_RATE, len(frames[ENERGY])
    if hop * FRAME_RATE != sample_rate:
        raise ValueError(f"The sample rate must be a multiple of {FRAME_RATE}, not {sample_rate}.")
    if not count:
        return np.zeros(0, np.float32)
    cepstrum = np.hstack([frames[ENERGY], frames[SPECTRUM]], dtype=np.float32)
    # Where voicing is in doubt it fades, instead of switching.
    voicing = np.clip(0.5 + 3 * (frames[VOICING] - 0.5), 0, 1).astype(np.float32)
    f0 = np.exp(frames[LOG_F0][:, 0].astype(float)).clip(*F0_LIMITS)
    # Each frame filters the two hops of excitation around it. The audio starts at the second hop.
    pulses = sliding_window_view(_pulse_train(f0, hop), 2 * hop)[::hop]
    audio = np.zeros((count + SPAN - 1, hop), np.float32)
    for start in range(0, count, BLOCK):
        block = slice(start, start + BLOCK)
        share = voicing[block] * _periodic_share(frames[APERIODICITY][block], sample_rate)
        spectra = _spectra(pulses[block]) * np.sqrt(share)
        spectra += _noise_spectra(hop, start // BLOCK % 8)[: len(share)] * np.sqrt(1 - share)
        spectra *= _filters(cepstrum[block], share.shape[1])
        responses = np.fft.irfft(spectra).reshape(len(share), SPAN, hop)
        for lag in range(SPAN):
            audio[start + lag : start + lag + len(share)] += responses[:, lag]
    return _limited(audio[1 : count + 1]).ravel()


def _pulse_train(f0: Floats, hop: int) -> Floats:
    """Pulses of unit power and no offset, from one hop before the first frame to one after the last."""
    per_sample = np.pad(f0, 1, "edge") / (hop * FRAME_RATE)
    steps = (per_sample[1:] + per_sample[:-1]) / 2
    cycles = np.concatenate([[0], np.cumsum(steps * hop)])
    knots = np.arange(len(cycles)) * hop
    times = np.interp(np.arange(0.5, cycles[-1]), cycles, knots)
    # A pulse on the nearest sample would jitter, so each is a windowed sinc at its exact time.
    taps = times.astype(int)[:, None] + np.arange(1 - PULSE_TAPS // 2, 1 + PULSE_TAPS // 2)
    offsets = (taps - times[:, None]).astype(np.float32)
    shapes = np.sinc(offsets) * np.cos(np.float32(np.pi / PULSE_TAPS) * offsets) ** 2
    train = np.repeat(-np.sqrt(steps, dtype=np.float32), hop)
    train[taps.clip(0, len(train) - 1)] += shapes / np.sqrt(np.interp(times, knots, per_sample))[:, None]
    return train


def _spectra(excitation: Floats) -> Floats:
    """Transforms of (frames, 2 * hop) pieces, under windows that add up to 1."""
    count, width = excitation.shape
    padded = np.zeros((count, width // 2 * SPAN), np.float32)
    np.multiply(excitation, np.hanning(width + 1)[:-1].astype(np.float32), out=padded[:, :width])
    return np.fft.rfft(padded)


@cache
def _noise_spectra(hop: int, block: int) -> Floats:
    """White noise is worked out once. It repeats only after seconds, which cannot be heard in speech."""
    noise = np.random.default_rng(block).standard_normal((BLOCK + 1) * hop, np.float32)
    frequencies = _frequencies(hop * FRAME_RATE)
    high_pass = frequencies / np.hypot(frequencies, NOISE_CUTOFF)
    return _spectra(sliding_window_view(noise, 2 * hop)[::hop]) * high_pass.astype(np.float32)


def _frequencies(sample_rate: int) -> Floats:
    return np.fft.rfftfreq(SPAN * sample_rate // FRAME_RATE, 1 / sample_rate)


def _periodic_share(aperiodicity: Floats, sample_rate: int) -> Floats:
    """(frames, bins) of the power. As in WORLD, noise runs from -60 dB at 0 Hz through the bands to 0 dB."""
    decibels = np.hstack([np.full((len(aperiodicity), 1), -60), aperiodicity.clip(-60, 0)], dtype=np.float32)
    return 1 - np.exp(decibels @ _band_weights(aperiodicity.shape[1], sample_rate))


@cache
def _band_weights(bands: int, sample_rate: int) -> Floats:
    """(bands + 1, bins): interpolates over frequency, and turns dB into log power."""
    frequencies = _frequencies(sample_rate)
    knots = [*range(0, (bands + 1) * BAND, BAND), max(sample_rate / 2, 8000)]
    weights = np.array([np.interp(frequencies, knots, row) for row in np.eye(bands + 1, bands + 2)])
    return (weights * np.log(10) / 10).astype(np.float32)


def _filters(cepstrum: Floats, bins: int) -> Floats:
    # A complex exponential takes NumPy many times as long as these real functions.
    amplitude, phase = minimum_phase(cepstrum, bins)
    filters = np.empty(phase.shape, np.complex64)
    np.multiply(amplitude, np.cos(phase), out=filters.real)
    np.multiply(amplitude, np.sin(phase), out=filters.imag)
    return filters


def _limited(audio: Floats, reach: int = 4) -> Floats:
    """Turn (frames, hop) audio down smoothly wherever it would clip."""
    if np.abs(audio).max() <= CEILING:
        return audio
    allowed = CEILING / np.maximum(np.abs(audio).max(axis=1), CEILING)
    held = sliding_window_view(np.pad(allowed, 2 * reach + 1, "edge"), 2 * reach + 2).min(axis=1)
    edges = sliding_window_view(held, 2 * reach + 1).mean(axis=1)
    return audio * np.linspace(
        edges[:-1], edges[1:], audio.shape[1], endpoint=False, axis=1, dtype=np.float32
    )
