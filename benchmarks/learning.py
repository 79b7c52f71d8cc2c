"""How near a trained motion comes to the stand-in corpus's error floor. Its coil movement is simulated.

The mngu0 recipe is trained on a fresh stand-in. Each of the last 66 utterances is then animated from its
labels, and the virtual coils are compared with the raw ones, pauses left out.
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from articulatory import read_ema
from benchmarks.measuring import TONGUESYNTH, measure, table
from synth import Synthesizer

COILS = ("T1", "T2", "T3")


def write_stand_in(shared: Path, folder: Path, *options) -> list[float]:
    """Its floor for each tongue coil, in mm."""
    command = [sys.executable, shared / "tools/standin_mngu0.py", folder, *map(str, options)]
    return [float(value) for value in subprocess.check_output(command, text=True).split()[-3:]]


def distances(corpus: Path, motion: Path) -> np.ndarray:
    synthesizer, found = Synthesizer(motion=motion), []
    for labels in sorted(corpus.rglob("*.lab"))[-66:]:
        audio, ema = (next(corpus.rglob(labels.stem + suffix)) for suffix in (".wav", ".ema"))
        speech, recorded = synthesizer.animate(audio, labels=labels), read_ema(ema)
        virtual = speech.tongue.coils()
        # The file's first frame lies at 5 ms.
        frames = np.rint(recorded.times * 200).astype(int).clip(0, len(virtual.times) - 1)
        distance = np.linalg.norm(virtual.select(COILS)[frames] - recorded.select(COILS), axis=2)
        found.append(distance[speech.timeline.mask(len(virtual.times))[frames]])
    return np.nanmean(np.vstack(found), axis=0)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the corpus and the run")
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    parser.add_argument("--speaker", default="1")
    parser.add_argument("--set", action="append", default=["accent=us"], dest="changes")
    options = parser.parse_args()
    corpus, run = options.folder / "corpus", options.folder / "run"
    floor = write_stand_in(options.shared, corpus, "--speaker", options.speaker)
    changes = [f"--set={change}" for change in options.changes]
    cost = measure(TONGUESYNTH, "train", "mngu0", "--corpus", corpus, "--out", run, *changes, poll=0.5)
    rows = [
        (coil, float(mm), least, float(mm / least))
        for coil, mm, least in zip(COILS, distances(corpus, run / "motion"), floor, strict=True)
    ]
    table(
        f"Stand-in speaker {options.speaker} (simulated)",
        ["coil", "distance, mm", "floor, mm", "ratio"],
        rows,
    )
    metrics = json.loads((run / "metrics.json").read_bytes())
    print(
        f"\nThe recipe took {cost.seconds / 60:.1f} minutes and {cost.megabytes:.0f} MB: {metrics['seconds']}"
    )
    print(f"Registration: {metrics['registration']}")


if __name__ == "__main__":
    main()
