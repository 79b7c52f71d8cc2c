"""A speaker's own inversion against the stand-in corpus's error floor. Its coil movement is simulated.

Beside it stand the text-driven motion, and what the same motion folder gives from sound without an inversion.
"""

import argparse
import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from articulatory import read_ema
from benchmarks.learning import COILS, write_stand_in
from benchmarks.measuring import table
from synth.audio.files import read_audio
from synth.labels.reader import read_labels
from synth.listening.animate import animate
from synth.motion import Motion
from synth.training.run import train


def from_sound(corpus: Path, motion: Motion, names: list[str]) -> np.ndarray:
    found = []
    for name in names:
        audio, ema, labels = (next(corpus.rglob(name + suffix)) for suffix in (".wav", ".ema", ".lab"))
        virtual, recorded = animate(*read_audio(audio), motion).tongue.coils(), read_ema(ema)
        frames = np.rint(recorded.times * 200).astype(int).clip(0, len(virtual.times) - 1)
        distance = np.linalg.norm(virtual.select(COILS)[frames] - recorded.select(COILS), axis=2)
        found.append(distance[read_labels(labels).mask(len(virtual.times))[frames]])
    return np.nanmean(np.vstack(found), axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the corpus and the run")
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--utterances", type=int, default=1132)
    options = parser.parse_args()
    corpus, run = options.folder / "corpus", options.folder / "run"
    floor = np.array(write_stand_in(options.shared, corpus, "--utterances", options.utterances))
    changes = ["accent=us", "voice.train=false", "motion.inversion=true", "split.test=66"]
    train("mngu0", corpus, run, changes=changes, jobs=1)
    metrics = json.loads((run / "metrics.json").read_bytes())
    rows = {
        title: np.array([metrics[key][f"{coil}_mm"]["mean"] for coil in COILS])
        for title, key in (("labels", "motion"), ("sound, own inversion", "inversion"))
    }
    plain = replace(Motion.load(run / "motion"), inversion=None)
    rows["sound, without it"] = from_sound(corpus, plain, metrics["split"]["test"])
    cells = [
        (title, *(f"{mm:.2f} mm, {mm / least:.2f} x" for mm, least in zip(row, floor, strict=True)))
        for title, row in rows.items()
    ]
    table(f"Stand-in of {options.utterances} utterances (simulated)", ["from", *COILS], cells)


if __name__ == "__main__":
    main()
