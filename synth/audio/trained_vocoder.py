"""The trained vocoder: a small network shapes the three sources that each frame's filter is given.

A spectral envelope does not say what shape the glottal pulse has, nor how much of each band is noise. The
network has learnt both from a speaker's waveforms. Pitch and formants still come from the streams.
"""

from functools import cache
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.timing import FRAME_RATE
from synth.audio.cepstrum import ORDER, interpolation_matrix, synthesis_matrices
from synth.audio.vocoder import (
    APERIODICITY,
    BLOCK,
    ENERGY,
    SPAN,
    SPECTRUM,
    faded,
    frame_spectra,
    glottal_cycles,
    overlap_add,
    polar,
    pulse_train,
)
from synth.onnx.runtime import OnnxNetwork
from synth.streams import LOG_F0, VOICING, Frames

NETWORK = "vocoder.onnx"
# The network's outputs: curves over warped frequency, with this many points. Gains are natural logs.
CURVES = {"pulse gain": 64, "pulse phase": 48, "noise gain": 32, "aspiration gain": 16}
# One SD in frames. Smoothed, the analysis's streams that it learns from are like those of a model.
SMOOTHING = {ENERGY: 1, SPECTRUM: 1, LOG_F0: 2, APERIODICITY: 3, VOICING: 1}
LEAD = 1  # frames; the glottis opens before the closure that the pulse stands for
NOISE_BLOCKS = 8  # after which the noise repeats. Seconds apart, that cannot be heard in speech


class TrainedVocoder:
    """Turns streams into audio, as `vocode` does."""

    def __init__(self, path: Path, sample_rate: int) -> None:
        self.network, self.hop = OnnxNetwork(path), sample_rate // FRAME_RATE

    def __call__(self, frames: Frames) -> Floats:
        hop, count = self.hop, len(frames[ENERGY])
        if not count:
            return np.zeros(0, np.float32)
        inputs = network_inputs(frames | {VOICING: faded(frames[VOICING])})
        curves = self.network(inputs)
        pulses, _, aspiration = sources(glottal_cycles(frames[LOG_F0]), hop, looped_noise(count, hop))

        def filtered(block: slice) -> Floats:
            gains, pulse_phase, noise_phase = filters(inputs[block], curves[block], hop, np)
            spectra = frame_spectra(aspiration, hop, block, LEAD)
            spectra *= gains[2]
            spectra += _noise_spectra(hop, block.start // BLOCK % NOISE_BLOCKS)[: len(spectra)] * gains[1]
            spectra *= polar(1, noise_phase)
            spectra += frame_spectra(pulses, hop, block, LEAD) * polar(gains[0], pulse_phase)
            return spectra

        return overlap_add(filtered, count, hop, LEAD)


def network_inputs(frames: Frames) -> Floats:
    """(frames, ORDER + 4): the mel-cepstrum, log F0, the lowest band's aperiodicity, and voicing."""
    frames = frames | {APERIODICITY: frames[APERIODICITY][:, :1]}
    return np.hstack([smoothed(frames, name) for name in SMOOTHING], dtype=np.float32)


def smoothed(frames: Frames, name: str) -> Floats:
    """One stream under its Gaussian window."""
    reach, count = 4 * SMOOTHING[name], len(frames[name])
    window = np.exp(-0.5 * np.linspace(-4, 4, 2 * reach + 1, dtype=np.float32) ** 2)
    padded = np.pad(frames[name], ((reach, reach), (0, 0)), "symmetric")
    shifted = (weight * padded[at : at + count] for at, weight in enumerate(window / window.sum()))
    return sum(shifted, np.zeros_like(frames[name]))


def sources(cycles: Floats, hop: int, noises: Floats) -> tuple[Floats, Floats, Floats]:
    """Pulses, steady noise, and aspiration, which is noise that swells with each pulse.

    Each has (frames + 1) * hop samples, as have the two white `noises`.
    """
    first, step = (
        (np.pi * each[:, None]).astype(np.float32) for each in (cycles[:-1] % 1, np.diff(cycles) / hop)
    )
    swell = np.square(np.square(np.square(np.sin(first + step * np.arange(hop, dtype=np.float32)))))
    return pulse_train(cycles, hop), noises[0], 2 * swell.ravel() * noises[1]


def looped_noise(frames: int, hop: int) -> Floats:
    """The `noises` that speech is made of. They are always the same, so each is drawn only once."""
    blocks = [_noise(hop, block % NOISE_BLOCKS) for block in range(frames // BLOCK + 1)]
    return np.hstack(blocks)[:, : (frames + 1) * hop]


@cache
def _noise(hop: int, block: int) -> Floats:
    """(2, BLOCK * hop) of unit power. Sums of four bytes are near normal, and spare importing np.random."""
    drawn = np.frombuffer(Random(block).randbytes(8 * BLOCK * hop), np.int8).reshape(4, 2, -1)
    return (drawn.sum(axis=0, dtype=np.float32) + 2) / (256 / 3**0.5)


@cache
def _noise_spectra(hop: int, block: int) -> Floats:
    noise = looped_noise((block + 1) * BLOCK, hop)[0]
    return frame_spectra(noise, hop, slice(block * BLOCK, None), LEAD)


def filters(inputs: Any, curves: Any, hop: int, library: ModuleType) -> tuple[list[Any], Any, Any]:
    """The three sources' amplitudes, the pulses' phase and the noises', each (frames, bins).

    `library` is NumPy to speak and torch to train.
    """
    cosines, sines, *interpolations = map(library.asarray, _matrices(SPAN * hop // 2 + 1))
    envelope, phase = inputs[:, : ORDER + 1] @ cosines, inputs[:, : ORDER + 1] @ sines
    pulse_gain, pulse_phase, *noise_gains = (
        curves[:, end - len(matrix) : end] @ matrix
        for end, matrix in zip(np.cumsum([*CURVES.values()]), interpolations, strict=True)
    )
    return [library.exp(envelope + gain) for gain in (pulse_gain, *noise_gains)], phase + pulse_phase, phase


@cache
def _matrices(bins: int) -> list[Floats]:
    return [*synthesis_matrices(bins), *(interpolation_matrix(points, bins) for points in CURVES.values())]
