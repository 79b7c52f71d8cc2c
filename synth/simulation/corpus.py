"""Writing simulated movement as a corpus that the ordinary recipe reads."""

import zlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from articulatory.core.files import PathLike, write_text
from articulatory.core.timeline import Timeline
from articulatory.ema.est import write_est
from articulatory.ema.recording import Recording
from synth.simulation.movement import simulate

SENSOR_NOISE = 0.05  # mm
# Registration and learning both round a closure off. Coils that press into a soft palate leave enough of it
# to reach the hard one that a motion model is stopped by.
GIVE = 0.6


def write_corpus(folder: PathLike, timelines: Iterable[tuple[str, Timeline]]) -> None:
    """Write NAME.ema and NAME.lab (IPA) for each timed sentence, in the frame of `simulated_mouth()`."""
    for name, timeline in timelines:
        coils = simulate(timeline, give=GIVE).coils()
        random = np.random.default_rng(zlib.crc32(name.encode()))
        measured = replace(coils, positions=random.normal(coils.positions, SENSOR_NOISE))
        write_labelled(Path(folder, name), replace(measured, timeline=timeline))


def write_labelled(stem: Path, recording: Recording) -> None:
    write_est(f"{stem}.ema", recording)
    lines = [f"{phone.start:.4f} {phone.end:.4f} {phone.label or 'sil'}\n" for phone in recording.phones]
    write_text(f"{stem}.lab", "".join(lines))
