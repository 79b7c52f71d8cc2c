"""The mel-cepstrum. It is linear in the log spectrum, so each way is one matrix product."""

from functools import cache

import numpy as np

from articulatory.core.arrays import Floats

ORDER = 59
ALPHA = 0.58  # of the all-pass filter that warps frequency


def mel_cepstrum(power: Floats) -> Floats:
    """(frames, ORDER + 1) from (frames, bins) power spectra that run from 0 Hz to half the sample rate."""
    return np.log(power, dtype=np.float32) @ _analysis_matrix(power.shape[1])


def minimum_phase(cepstrum: Floats, bins: int) -> tuple[Floats, Floats]:
    """Amplitude and phase, each (frames, bins), of the causal filters that mel-cepstra describe."""
    cosines, sines = synthesis_matrices(bins)
    return np.exp(cepstrum @ cosines), cepstrum @ sines


def interpolation_matrix(points: int, bins: int) -> Floats:
    """(points, bins): from a curve at equal steps of warped frequency to its value in each bin."""
    place = _warp(bins)[0][1] / np.pi * (points - 1)
    return np.maximum(1 - abs(place - np.arange(points)[:, None]), 0).astype(np.float32)


def _warp(bins: int) -> tuple[Floats, Floats]:
    """(ORDER + 1, bins) multiples of each bin's warped frequency, and (bins,) the slope of the warp."""
    frequency = np.linspace(0, np.pi, bins)
    warped = frequency + 2 * np.arctan2(ALPHA * np.sin(frequency), 1 - ALPHA * np.cos(frequency))
    slope = (1 - ALPHA**2) / (1 + ALPHA**2 - 2 * ALPHA * np.cos(frequency))
    return np.outer(np.arange(ORDER + 1), warped), slope


@cache
def _analysis_matrix(bins: int) -> Floats:
    """The cosine series of the log amplitude over warped frequency, integrated by the trapezoid rule."""
    angles, slope = _warp(bins)
    matrix = np.cos(angles) * slope / (bins - 1)
    matrix[:, [0, -1]] /= 2
    matrix[0] /= 2
    return np.ascontiguousarray(matrix.T, np.float32)


@cache
def synthesis_matrices(bins: int) -> tuple[Floats, Floats]:
    """Each (ORDER + 1, bins): from a mel-cepstrum to its log amplitude, and to its minimum phase."""
    angles, _ = _warp(bins)
    return np.cos(angles).astype(np.float32), -np.sin(angles).astype(np.float32)
