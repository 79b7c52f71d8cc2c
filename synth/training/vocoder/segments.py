"""Recordings cut into equal segments, with glottal cycles that keep in step with the recorded ones."""

from collections.abc import Iterable

import numpy as np
from scipy.signal import oaconvolve

from articulatory.core.arrays import Floats
from articulatory.core.timing import FRAME_RATE
from synth.audio.trained_vocoder import network_inputs, smoothed
from synth.audio.vocoder import ENERGY, F0_LIMITS, glottal_cycles
from synth.models.interface import Example
from synth.streams import LOG_F0, VOICING, Frames

SEGMENT = 160  # frames
PERIODS = 3.5  # in the window through which the fundamental is followed
# Of the fundamental's greatest amplitude. Below it, pulses would be locked to noise, and learn to hum.
WEAKEST_VOICED, WEAKEST_UNVOICED = 0.01, 0.04


def segments(recordings: Iterable[tuple[Floats, Frames]], hop: int, longest: float) -> list[Example]:
    """The first `longest` seconds, joined end to end and cut. Each holds `inputs`, `audio` and `cycles`."""
    parts: dict[str, list[Floats]] = {"inputs": [], "audio": [], "cycles": []}
    passed, count = 0.0, 0
    for samples, frames in recordings:
        audio = samples[: len(frames[ENERGY]) * hop]
        cycles = locked_cycles(audio, frames, hop)
        cycles += np.ceil(passed - cycles[0])
        for name, values in zip(parts, (network_inputs(frames), audio.reshape(-1, hop), cycles), strict=True):
            parts[name].append(values)
        passed, count = cycles[-1], count + len(cycles)
        if count >= longest * FRAME_RATE:
            break
    # Silence fills the last segment.
    filling = (0, -count % SEGMENT)
    inputs = np.pad(np.vstack(parts.pop("inputs")), (filling, (0, 0)), "edge")
    audio = np.pad(np.vstack(parts.pop("audio")), (filling, (0, 0)))
    cycles = np.pad(np.concatenate(parts["cycles"]), (1, filling[1] + 1), "edge")
    slowest = np.arange(len(cycles)) * F0_LIMITS[0] / FRAME_RATE
    cycles = slowest + np.maximum.accumulate(cycles - slowest)
    return [
        Example(
            np.zeros((1, 0)),
            np.array([SEGMENT]),
            {
                "inputs": inputs[start : start + SEGMENT],
                "audio": audio[start : start + SEGMENT],
                "cycles": cycles[start : start + SEGMENT + 2],
            },
        )
        for start in range(0, count, SEGMENT)
    ]


def locked_cycles(audio: Floats, frames: Frames, hop: int) -> Floats:
    """(frames,) cycles of the recorded fundamental.

    The integral of F0 drifts from the recording within a few periods. Demodulating by it shows the drift.
    """
    cycles, voicing = glottal_cycles(smoothed(frames, LOG_F0))[1:-1], smoothed(frames, VOICING)[:, 0]
    knots = np.arange(len(cycles)) * hop
    window = np.hanning(int(PERIODS * hop * FRAME_RATE / np.exp(np.median(frames[LOG_F0]))) | 1)
    for _ in range(2):
        carrier = np.exp(-2j * np.pi * np.interp(np.arange(len(audio)), knots, cycles))
        drift = oaconvolve(audio * carrier, window, "same")[::hop]
        clear = abs(drift) >= abs(drift).max() * np.where(voicing > 0.5, WEAKEST_VOICED, WEAKEST_UNVOICED)
        cycles = cycles + np.interp(knots, knots[clear], np.unwrap(np.angle(drift[clear]))) / (2 * np.pi)
    return cycles
