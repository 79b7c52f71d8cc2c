"""Residual and plausibility of registration on the real HPRC recordings; with --corpus, also its speed."""

import argparse
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from time import process_time

import numpy as np

from articulatory.ema.recording import Recording
from articulatory.ema.setup import Setup
from articulatory.registration.calibration import calibrate
from articulatory.registration.quality import Quality
from articulatory.registration.tracking import track
from articulatory.shape.collection import read_collection
from articulatory.shape.model import ShapeModel, built_in_shape
from articulatory.shape.mouth import Mouth
from benchmarks.reference_tracker import Reference, free_anatomy
from synth.corpora.corpus import LabelSettings
from synth.corpora.pairing import Utterance
from synth.corpora.takes import find_takes, load_takes

REFERENCE_RECORDINGS = 4


def load(takes: list[Utterance]) -> list[Recording]:
    return list(load_takes(takes, Setup(), LabelSettings())[0])


def register(name: str, recordings: Sequence[Recording], shape: ShapeModel) -> tuple[Mouth, list, float]:
    start = process_time()
    calibration = calibrate(recordings, shape)
    mouth = calibration.mouth
    poses = [track(calibration.compensate(recording), mouth)[0] for recording in recordings]
    seconds = process_time() - start
    step = 1 + len(recordings) // 100
    quality = Quality.joined(
        Quality.of(each, mouth, pose, step=step) for each, pose in zip(recordings, poses, strict=True)
    )
    figures = "  ".join(f"{key} {value:.3f}" for key, value in quality.summary().items())
    anatomy = np.abs(mouth.anatomy).max()
    print(f"{name}: {figures}  anatomy up to {anatomy:.1f} SD  re-gluings {len(calibration.regluings)}")
    return mouth, poses, seconds


def compare_speed(
    recordings: list[Recording], shape: ShapeModel, mouth: Mouth, poses: list, seconds: float
) -> None:
    frames = sum(map(len, poses))
    print(f"both passes, {frames} frames: {seconds:.2f} s of CPU, {1e6 * seconds / frames:.1f} µs a frame")
    reference, some = (
        Reference(mouth),
        [each.select(tuple(mouth.coils)) for each in recordings[:REFERENCE_RECORDINGS]],
    )
    start = process_time()
    for positions in some:
        free_anatomy(shape, mouth, positions)
    middle = process_time()
    slow = [reference.track(positions) for positions in some]
    first, second = np.diff([start, middle, process_time()]) / sum(map(len, some))
    for name, each in (("both passes", first + second), ("second pass alone", second)):
        print(f"L-BFGS-B, {name}: {1e6 * each:.0f} µs a frame, {each * frames / seconds:.0f} times as long")
    linear = [track(each, mouth, solid=False)[0] for each in recordings[:REFERENCE_RECORDINGS]]
    ours, theirs = (sum(map(reference.energy, some, found)) for found in (linear, slow))
    print(f"energy: {ours:.1f} against L-BFGS-B's {theirs:.1f}")

    positions = np.concatenate([each.positions for each in recordings])
    for length, solid in product((1_000, 10_000, 100_000), (True, False)):
        part = positions[:length]
        start = process_time()
        track(Recording(recordings[0].coils, np.arange(len(part)), part), mouth, solid=solid)
        print(f"{len(part)} frames, {solid=}: {1e6 * (process_time() - start) / len(part):.1f} µs a frame")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--corpus", type=Path, help="one speaker's corpus, such as the mngu0 stand-in")
    options = parser.parse_args()
    meshes = read_collection(options.data / "tongue-meshes")
    models = {
        "built in": built_in_shape(),
        "MRI": meshes.model(),
        "MRI 8 x 6": meshes.model(anatomy_size=8, pose_size=6),
    }
    for speaker, takes in find_takes([options.data / "ema/hprc"]).items():
        for name, shape in models.items():
            register(f"{speaker}, {name}", load(takes), shape)
    if options.corpus:
        recordings = load(next(iter(find_takes([options.corpus]).values())))
        compare_speed(
            recordings, built_in_shape(), *register("corpus, built in", recordings, built_in_shape())
        )


if __name__ == "__main__":
    main()
