"""MVIEW's MATLAB files: the Haskins Production Rate Comparison and USC-TIMIT."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.timeline import Phone, Timeline, Word
from articulatory.ema.matlab import read_variables
from articulatory.ema.recording import Recording, Source, in_three_axes

HASKINS_AXES = "forward,left,up"
USC_AXES = "forward,up,right"


def read_mview(path: Path) -> Source:
    entries = _entries(path)
    sound = next((entry for entry in entries if str(entry["NAME"]).upper() == "AUDIO"), {})
    coils = [entry for entry in entries if entry is not sound and np.ndim(entry["SIGNAL"]) == 2]
    if not coils:
        raise ValueError("it holds no coils")
    rates = [float(entry["SRATE"]) for entry in coils]
    if not 0 < max(rates) <= 1.001 * min(rates):
        raise ValueError(f"its coils' sample rates are {min(rates):g} to {max(rates):g} Hz")
    frames, tracks = max(len(entry["SIGNAL"]) for entry in coils), []
    for entry in coils:  # one that stops early has dropped out, and must not shorten the others
        track = entry["SIGNAL"][:, :3].astype(float)
        tracks.append(np.pad(track, [(0, frames - len(track)), (0, 0)], constant_values=np.nan))
    positions = np.stack(tracks, axis=1)
    recording = Recording(
        tuple(str(entry["NAME"]).strip() for entry in coils),
        np.arange(frames) / rates[0],
        in_three_axes(positions),
        audio=_audio(sound.get("SIGNAL", [])),
        sample_rate=round(float(sound.get("SRATE", 0))),
        timeline=Timeline(
            tuple(Phone(*each) for each in _intervals(sound.get("PHONES", []))),
            tuple(Word(*each) for each in _intervals(sound.get("WORDS", []))),
            sound["SENTENCE"].strip() if isinstance(sound.get("SENTENCE"), str) else "",
            ipa=False,
        ),
    )
    # Only the Haskins files carry the coils' angles too.
    angles = coils[0]["SIGNAL"].shape[1] > 3
    return Source(recording, "mm", (HASKINS_AXES, USC_AXES) if angles else (USC_AXES, HASKINS_AXES))


def read_contents(path: Path) -> Recording:
    """For the sentence, labels and audio inside the file, which are good even where its coils are not."""
    try:
        return read_mview(path).recording
    except ValueError as error:
        raise InputError(f"{path}: {error}.") from error


def _entries(path: Path) -> list[dict[str, Any]]:
    for value in read_variables(path).values():
        if (
            isinstance(value, list)
            and value
            and all(_has(entry, "NAME", "SRATE", "SIGNAL") for entry in value)
        ):
            return value
    raise ValueError("it is not an MVIEW file: no variable has the fields NAME, SRATE and SIGNAL")


def _has(entry: object, *fields: str) -> bool:
    return isinstance(entry, dict) and all(field in entry for field in fields)


def _audio(signal: Floats) -> Floats | None:
    signal = np.asarray(signal)
    if not signal.size:
        return None
    scale = np.iinfo(signal.dtype).max + 1 if signal.dtype.kind == "i" else max(1, np.abs(signal).max())
    return (signal.reshape(len(signal), -1).mean(axis=1) / scale).astype(np.float32)


def _intervals(labels: Any) -> Iterator[tuple[Any, ...]]:
    """Labels as the file spells them. MATLAB's array of one struct arrives as the struct itself."""
    return (
        (label["LABEL"] if isinstance(label["LABEL"], str) else "", *map(float, label["OFFS"]))
        for label in (labels if isinstance(labels, list) else [labels])
        if _has(label, "LABEL", "OFFS")
    )
