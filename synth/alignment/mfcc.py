"""The mel-frequency cepstra that the English acoustic model was trained on."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from articulatory.core.arrays import Floats

SAMPLE_RATE = 16_000
WINDOW, FFT_SIZE = 410, 512  # samples
PRE_EMPHASIS = 0.97
BANDS = 25
CORNERS = np.geomspace(700 + 130, 700 + 6800, BANDS + 2) - 700  # Hz, evenly spaced in mels
CEPSTRA, LIFTER = 13, 22
MOST_GAIN = 20  # by which noise suppression changes a band's power, up or down
SPREAD = 4  # bands to each side, over which its gain is averaged


def mel_power(signal: Floats, hop: int) -> Floats:
    """(len(signal) // hop, BANDS) of a signal on the scale of 16-bit integers."""
    emphasised = np.pad(signal, (0, WINDOW))
    emphasised[1 : len(signal)] -= PRE_EMPHASIS * signal[:-1]
    frames = sliding_window_view(emphasised, WINDOW)[::hop][: len(signal) // hop]
    spectra = np.fft.rfft(frames * np.hamming(WINDOW).astype(np.float32), FFT_SIZE)
    return (np.square(spectra.real) + np.square(spectra.imag)) @ _filters()


def log_mel(power: Floats) -> Floats:
    """(frames, BANDS) with steady noise and echoes suppressed."""
    return np.log(power * _suppression(power) + 1e-4)


def features(bands: Floats, warp: float = 1.0) -> Floats:
    """(3, CEPSTRA, frames) of log-mel bands: cepstra, and their first and second differences.

    The spectrum is read at `warp` times each frequency, which undoes a vocal tract that much shorter.
    """
    padded = np.pad(_transform(warp) @ bands.T, [(0, 0), (3, 3)], "edge")
    first = padded[:, 4:] - padded[:, :-4]
    return np.stack([padded[:, 3:-3], first[:, 1:-1], first[:, 2:] - first[:, :-2]])


@cache
def _transform(warp: float) -> Floats:
    """(CEPSTRA, BANDS)"""
    order, centres = np.arange(CEPSTRA), CORNERS[1:-1]
    cosines = np.cos(np.pi / BANDS * np.outer(np.arange(BANDS) + 0.5, order))
    scale = np.sqrt(np.where(order, 2, 1) / BANDS) * (1 + LIFTER / 2 * np.sin(np.pi * order / LIFTER))
    warping = [np.interp(warp * centres, centres, band) for band in np.eye(BANDS)]
    return (warping @ cosines * scale).T.astype(np.float32)


@cache
def _filters() -> Floats:
    """(bins, BANDS) triangles of unit area, with their corners on bins."""
    spacing = SAMPLE_RATE / FFT_SIZE
    corners = np.rint(CORNERS / spacing)
    bins = np.arange(FFT_SIZE // 2 + 1)
    triangles = [np.interp(bins, each, [0, 2 / np.ptp(each), 0]) for each in sliding_window_view(corners, 3)]
    return (np.column_stack(triangles) / spacing).astype(np.float32)


def _suppression(power: Floats) -> Floats:
    """(frames, BANDS) gains, by the asymmetric filters and temporal masking of Kim and Stern's PNCC."""
    smooth = _envelope(power, power[0], rise=0.3, fall=0.3)
    above_noise = (smooth - _envelope(smooth, power[0] / MOST_GAIN)).clip(1)
    floor = _envelope(above_noise, power[0] / MOST_GAIN)
    decay = np.log(0.85) * np.arange(len(power))[:, None]
    peak = np.exp(np.maximum.accumulate(np.log(above_noise) - decay) + decay)
    unmasked = np.where(above_noise < 0.85 * peak, 0.2 * peak, above_noise)
    gains = (np.maximum(unmasked, floor) / smooth).clip(1 / MOST_GAIN, MOST_GAIN)
    near = abs(np.arange(BANDS)[:, None] - np.arange(BANDS)) <= SPREAD
    return (gains @ (near / near.sum(axis=0))).astype(np.float32)


def _envelope(values: Floats, level: Floats, rise: float = 0.005, fall: float = 0.5) -> Floats:
    """Follows each column from `level` on, going up no faster than it comes down."""
    followed = np.empty_like(values)
    for row, value in zip(followed, values, strict=True):
        step = value - level
        level = np.add(level, np.minimum(rise * step, fall * step), out=row)
    return followed
