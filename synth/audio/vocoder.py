"""The plain vocoder: pulses and noise through each frame's minimum-phase filter, overlapped and added.

It reads WORLD's parameters, but works on frames instead of pitch periods, so that hundreds of them go through
each NumPy call, outside the interpreter's lock.
"""

from collections.abc import Callable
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
    voicing = faded(frames[VOICING])
    pulses = pulse_train(glottal_cycles(frames[LOG_F0]), hop)

    def filtered(block: slice) -> Floats:
        share = voicing[block] * _periodic_share(frames[APERIODICITY][block], sample_rate)
        spectra = frame_spectra(pulses, hop, block) * np.sqrt(share)
        spectra += _noise_spectra(hop, block.start // BLOCK % 8)[: len(share)] * np.sqrt(1 - share)
        spectra *= polar(*minimum_phase(cepstrum[block], share.shape[1]))
        return spectra

    return overlap_add(filtered, count, hop)


def faded(voicing: Floats) -> Floats:
    """Where voicing is in doubt it fades, instead of switching."""
    return np.clip(0.5 + 3 * (voicing - 0.5), 0, 1).astype(np.float32)


def glottal_cycles(log_f0: Floats) -> Floats:
    """(frames + 2,) periods that have passed, from a frame before the first to one after the last."""
    per_frame = np.pad(np.exp(log_f0[:, 0].astype(float)).clip(*F0_LIMITS), 1, "edge") / FRAME_RATE
    return np.concatenate([[0], np.cumsum(per_frame[1:] + per_frame[:-1]) / 2])


def pulse_train(cycles: Floats, hop: int) -> Floats:
    """((frames + 1) * hop,) pulses of unit power and no offset, one in the middle of each glottal cycle."""
    knots = np.arange(len(cycles)) * hop
    times = np.interp(np.arange(np.ceil(cycles[0] - 0.5) + 0.5, cycles[-1]), cycles, knots)
    # A pulse on the nearest sample would jitter, so each is a windowed sinc at its exact time.
    taps = times.astype(int)[:, None] + np.arange(1 - PULSE_TAPS // 2, 1 + PULSE_TAPS // 2)
    offsets = (taps - times[:, None]).astype(np.float32)
    shapes = np.sinc(offsets) * np.cos(np.float32(np.pi / PULSE_TAPS) * offsets) ** 2
    per_sample = np.diff(cycles) / hop
    train = np.repeat(-np.sqrt(per_sample, dtype=np.float32), hop)
    heights = np.interp(times, knots[1:] - hop / 2, per_sample) ** -0.5
    train[taps.clip(0, len(train) - 1)] += shapes * heights[:, None]
    return train


def frame_spectra(excitation: Floats, hop: int, block: slice, lead: int = 0) -> Floats:
    """(frames, bins): the two hops around each frame of a block, under windows that add up to 1.

    `lead` hops of silence go before them, for a filter that sounds before its pulse.
    """
    hops = excitation.reshape(-1, hop)
    padded = np.zeros((len(hops[1:][block]), SPAN, hop), np.float32)
    for half, (pieces, window) in enumerate(zip((hops[:-1], hops[1:]), _window(hop), strict=True)):
        np.multiply(pieces[block], window, out=padded[:, lead + half])
    # The window undoes this scaling, without which NumPy transforms in 64 bits and takes 7 times as long.
    return np.fft.rfft(padded.reshape(-1, SPAN * hop), norm="forward")


@cache
def _window(hop: int) -> Floats:
    return np.hanning(2 * hop + 1)[:-1].astype(np.float32).reshape(2, hop) * (SPAN * hop)


def overlap_add(filtered: Callable[[slice], Floats], count: int, hop: int, lead: int = 0) -> Floats:
    """(count * hop,) audio from the filtered `frame_spectra` of each block of frames."""
    audio = np.zeros((count + SPAN - 1, hop), np.float32)
    for start in range(0, count, BLOCK):
        responses = np.fft.irfft(filtered(slice(start, start + BLOCK))).reshape(-1, SPAN, hop)
        for lag in range(SPAN):
            audio[start + lag : start + lag + len(responses)] += responses[:, lag]
    return _limited(audio[lead + 1 : lead + 1 + count]).ravel()


def polar(amplitude: Floats | float, phase: Floats) -> Floats:
    # A complex exponential takes NumPy many times as long as these real functions.
    filters = np.empty(phase.shape, np.complex64)
    np.multiply(amplitude, np.cos(phase), out=filters.real)
    np.multiply(amplitude, np.sin(phase), out=filters.imag)
    return filters


@cache
def _noise_spectra(hop: int, block: int) -> Floats:
    """White noise is worked out once. It repeats only after seconds, which cannot be heard in speech."""
    noise = np.random.default_rng(block).standard_normal((BLOCK + 1) * hop, np.float32)
    frequencies = _frequencies(hop * FRAME_RATE)
    high_pass = frequencies / np.hypot(frequencies, NOISE_CUTOFF)
    return frame_spectra(noise, hop, slice(None)) * high_pass.astype(np.float32)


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
