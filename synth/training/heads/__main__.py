"""Rebuild the heads for listening. Each step resumes, and needs those before it."""

import argparse
import zlib
from dataclasses import replace
from pathlib import Path

import numpy as np
from tqdm import tqdm

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.files import read_arrays, write_arrays
from articulatory.ema.recording import FACE_COILS
from synth.folders import ASSETS
from synth.listening.encoder import encoder
from synth.listening.hearing import PHONE_HEAD
from synth.listening.inversion import coil_tracks, fit_inversions
from synth.motion import BUILT_IN, INVERSION, Motion
from synth.streams import Frames
from synth.training.dataset import read_timeline, write_timeline
from synth.training.heads.conditions import Random, excerpt, varied
from synth.training.heads.speech import makers

# The variants of each utterance: u is all of it, and w one word.
VARIANTS = {
    "slt": "uwuwu",
    "bdl": "uwuwuw",
    "kokoro": "uuwuuuwuu",
    "lists": "uww" * 8,
    "piper": "uwuwu",
    "built-in": "u",
    "espeak": "u",
    "flite": "uwuu",
    "noise": "uu",
}
COILS = ("T1", "T2", "T3", *FACE_COILS)
RIDGE, SHARE = 0.1, 0.5


def _random(name: str) -> Random:
    return np.random.default_rng(zlib.crc32(name.encode()))


def _source(path: Path) -> str:
    return path.name.partition(".")[0]


def _examples(options: argparse.Namespace) -> list[Path]:
    paths = sorted((options.work / "features").glob("*.timeline"))
    return [path for path in paths if _source(path) not in options.without]


def speech(options: argparse.Namespace) -> None:
    folder = options.work / "speech"
    folder.mkdir(parents=True, exist_ok=True)
    for name, make in tqdm(list(makers(options.arctic, options.kokoro, options.work)), disable=None):
        if not (folder / f"{name}.timeline").exists():
            try:
                samples, timeline = make(_random(name))
            except InputError as error:
                print(f"{name} is left out: {error}")
                continue
            write_arrays(folder / f"{name}.audio", {"samples": samples.astype(np.float16)})
            write_timeline(folder / f"{name}.timeline", timeline)


def features(options: argparse.Namespace) -> None:
    def audio(path: Path) -> Floats:
        return read_arrays(path.with_suffix(".audio"))["samples"].astype(np.float32)

    paths = sorted((options.work / "speech").glob("*.timeline"))
    talkers = [path for path in paths if path.name.startswith("slt")]
    for variant in range(max(map(len, VARIANTS.values()))):
        for path in tqdm([path for path in paths if variant < len(VARIANTS[_source(path)])], disable=None):
            out = options.work / "features" / f"{path.stem}.{variant}.timeline"
            if not out.exists():
                random = _random(out.name)
                others = [audio(talkers[at]) for at in random.integers(len(talkers), size=5)]
                whole = audio(path), read_timeline(path)
                part = excerpt(*whole, random) if VARIANTS[_source(path)][variant] == "w" else whole
                samples, timeline = varied(*part, others, random)
                write_arrays(out.with_suffix(".npz"), {"features": encoder()(samples).astype(np.float16)})
                write_timeline(out, timeline)


def phones(options: argparse.Namespace) -> None:
    from synth.training.heads.phones import train_phone_head

    train_phone_head(_examples(options), options.out / PHONE_HEAD.relative_to(ASSETS), options.epochs)


def inversion(options: argparse.Namespace) -> None:
    """It learns the built-in motion's coils. Formant synthesis has no tongue behind it, so it is left out."""
    motion = Motion.load()

    def example(path: Path) -> tuple[Floats, Frames]:
        tracks = coil_tracks(motion, motion.streams(read_timeline(path)))
        return read_arrays(path.with_suffix(".npz"))["features"], tracks

    paths = [path for path in _examples(options) if path.stem.endswith(".0") and _source(path) != "espeak"]
    (fitted,) = fit_inversions(map(example, tqdm(paths, disable=None)), COILS, motion, [RIDGE])
    replace(fitted, share=SHARE).save(options.out / BUILT_IN.relative_to(ASSETS) / INVERSION)


def main() -> None:
    steps = {step.__name__: step for step in (speech, features, phones, inversion)}
    parser = argparse.ArgumentParser(prog="python -m synth.training.heads", description=__doc__)
    parser.add_argument("arctic", type=Path, help="holds CMU ARCTIC's slt and bdl, a folder each")
    parser.add_argument("kokoro", type=Path, help="holds Kokoro's voices as .bin files")
    parser.add_argument("work", type=Path, help="for about 5 GB of intermediate files")
    parser.add_argument("--steps", nargs="+", choices=steps, default=list(steps))
    parser.add_argument("--out", type=Path, default=ASSETS, help="default: in place of those that ship")
    parser.add_argument("--without", nargs="+", choices=VARIANTS, default=[], help="sources to leave out")
    parser.add_argument("--epochs", type=int, default=3)
    options = parser.parse_args()
    for name in options.steps:
        steps[name](options)


if __name__ == "__main__":
    main()
