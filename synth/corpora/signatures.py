"""Recognising a recording by its content, whatever its name, format, level, rate and silent edges.

A signature is the fine structure of the whole recording's magnitude spectrum: one bit for whether it rises
from each frequency to the next. No two takes share that, and nothing can be heard or rebuilt from it.
"""

from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.files import read_arrays, write_arrays
from articulatory.core.timing import FRAME_RATE
from articulatory.ema.recording import TONGUE_COILS, Recording

SEEN = "seen.npz"  # in a voice or motion folder
BITS = 512
# The share of the bits that may differ. Neighbouring bits of the slow coil signals are much alike.
TOLERANCE = {"voice": 0.2, "motion": 0.06}


def sound_signature(samples: Floats, rate: int) -> str:
    """From 300 Hz up, in steps of 3 Hz."""
    return _signature(samples[:, None], rate, 300, 3)


def coil_signature(recording: Recording) -> str:
    """From the frontmost tongue coil's velocity, at 2 to 18 Hz. Turning the axes does not change it."""
    coil = next((coil for coil in TONGUE_COILS if coil in recording.coils), recording.coils[0])
    return _signature(np.nan_to_num(np.diff(recording.tracks()[coil], axis=0)), 32 * FRAME_RATE, 64, 1)


def _signature(signals: Floats, period: int, first: int, step: int) -> str:
    """Adding up stretches of `period` samples gives the same frequencies for a signal of any length."""
    folded = np.pad(signals, ((0, -len(signals) % period), (0, 0))).reshape(-1, period, signals.shape[1])
    power = (np.abs(np.fft.rfft(folded.sum(axis=0), axis=0)) ** 2).sum(axis=1)
    rises = np.diff(power[first::step][: BITS + 1]) > 0
    return np.packbits(rises).tobytes().hex() if len(rises) == BITS and rises.any() else ""


def read_seen(folder: Path) -> list[str] | None:
    """The signatures of what a model, or one that it was adapted from, learned from. None if unrecorded."""
    if not (folder / SEEN).is_file():
        return None
    return [row.tobytes().hex() for row in read_arrays(folder / SEEN).get("signatures", ())]


def write_seen(folder: Path, signatures: Iterable[str]) -> None:
    write_arrays(folder / SEEN, {"signatures": _rows(sorted(set(signatures)))})


def recognised(kind: str, signatures: Mapping[str, str], seen: Iterable[str]) -> list[str]:
    """The names whose recordings are among those `seen` by a voice or a motion."""
    known = _rows(seen)
    return [
        name
        for name, own in signatures.items()
        if own and (np.bitwise_count(known ^ _rows([own])).sum(axis=1) <= TOLERANCE[kind] * BITS).any()
    ]


def _rows(signatures: Iterable[str]) -> Floats:
    return np.frombuffer(bytes.fromhex("".join(signatures)), np.uint8).reshape(-1, BITS // 8)
