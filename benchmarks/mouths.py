"""Whether a calibrated mouth is right: on the real HPRC recordings, and on simulated speakers.

No stop is judged with a mouth that was calibrated on it. A real one is cut out of the recording, with its
frames, and the rest is calibrated. Simulated speakers are judged on other sentences than they calibrate on.
"""

import argparse
import logging
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.spatial import KDTree

from articulatory.core.phones import describe
from articulatory.core.timeline import Phone, Timeline
from articulatory.registration.calibration import calibrate
from articulatory.registration.consonants import consonants
from articulatory.registration.quality import CLOSES, ORGANS, Quality, stop_gaps
from articulatory.registration.tracking import track, track_channels
from articulatory.shape.collection import read_collection
from articulatory.shape.generator.tongue import resting_tongue
from articulatory.shape.midline import midline
from articulatory.shape.model import built_in_shape
from articulatory.shape.mouth import moved
from articulatory.tract.animation import Animation
from articulatory.tract.articulations import BODY, TIP
from articulatory.tract.constrictions import Wall, spaced_line
from articulatory.tract.measures import measure
from benchmarks.registration import load
from benchmarks.speakers import Speaker, sentences, unlabelled
from synth.corpora.takes import find_takes
from synth.motion import Motion
from synth.simulation.corpus import write_labelled

SA_SA = Timeline(tuple(map(Phone, ["", *"sɑ" * 4, ""]))).timed(0.15 * np.arange(1, 11))


def palate_errors(calibration, speaker):
    """mm from each point of the true palate's midline to the calibrated one, and the SD that is claimed."""
    palate = calibration.mouth.in_model_frame().parts["palate"]
    _, y, z = moved(speaker.palate, np.linalg.inv(calibration.mouth.placement)).T
    errors = Wall(spaced_line(midline(palate) @ palate.vertices[:, 1:])).gaps(y, z)[1]
    return np.abs(errors), np.interp(y, *calibration.uncertainty.T)


def surface_errors(vertices, truth):
    """Mean mm from the true tongue to the nearest fitted vertex: of its top, and of all of it."""
    _, y, z = resting_tongue().vertices.T
    errors = np.array([KDTree(fitted).query(true)[0] for fitted, true in zip(vertices, truth, strict=True)])
    return errors[:, (z > -12) & (y < 55)].mean(), errors.mean()


def blocked(recording, mouth, feature):
    """For each phone with this feature, whether the tongue is within 1 mm of closing at its middle."""
    tract = measure(Animation(mouth, track_channels(recording, mouth), built_in_shape, recording.timeline))
    degree = np.minimum(tract.constrictions[TIP].degree, tract.constrictions[BODY].degree)
    phones = [each for each in recording.timeline.spoken() if feature in describe(each.label)]
    phones = [each for each in phones if "stop" not in describe(each.label)]
    return [degree[round(100 * (each.start + each.end))] <= CLOSES for each in phones]


def left_out(recording, shape):
    """(label, organ, gap) of each stop, under a mouth that was calibrated without it."""
    for at, stop in enumerate(each for each in consonants(recording) if each.closes):
        positions = recording.positions.copy()
        positions[stop.frames] = np.nan  # which also drops the neighbours that overlap it
        mouth = calibrate([replace(recording, positions=positions)], shape).mouth
        organs, gaps = stop_gaps(recording, mouth, track(recording, mouth)[0])
        yield stop.label, ORGANS[organs[at]], gaps[at]


def real(data, shape):
    gaps = []
    for speaker, takes in find_takes([data / "ema/hprc"]).items():
        (recording,) = load(takes)
        mouth = calibrate([recording], shape).mouth
        summary = Quality.of(recording, mouth, track(recording, mouth)[0]).summary()
        stops = list(left_out(recording, shape))
        gaps += [gap for *_, gap in stops]
        print(speaker, "left out:", *(f"{label} {gap:.1f}" for label, _, gap in stops))
        print(
            *(f"  {key} {summary[key]:.3f}" for key in ("residual_mm", "tooth_inside_share", "closing_share"))
        )
        for feature in ("vowel", "sibilant"):
            found = blocked(recording, mouth, feature)
            print(f"  {feature}s within 1 mm: {sum(found)} of {len(found)}")
    print(f"stops within 1 mm: {sum(gap <= CLOSES for gap in gaps)} of {len(gaps)}")


def simulated(speakers, shape):
    print(
        f"{'simulated':28}palate   worst  largest  in 2 SD   stops  vowels   teeth residual     top   whole"
    )
    conditions = {
        "50 sentences": lambda seed: sentences(50),
        "one": lambda seed: sentences(1, seed=100 + seed),
        "one without velars": lambda seed: sentences(1, velars=False, seed=200 + seed),
        "sa sa sa sa": lambda seed: [SA_SA],
    }
    tests = sentences(3, seed=6)
    for name, said in conditions.items():
        rows = {"": [], ", unlabelled": []}
        for speaker in speakers:
            recordings, others = speaker.corpus(said(speaker.seed)), speaker.corpus(tests)
            truth = speaker.tongue(tests[0], slice(40, None, 80))
            for kind, some in zip(rows, (recordings, list(map(unlabelled, recordings))), strict=True):
                calibration = calibrate(some, shape)
                mouth, (errors, claimed) = calibration.mouth, palate_errors(calibration, speaker)
                poses = [track(each, mouth)[0] for each in others]
                judged = Quality.joined(
                    Quality.of(*pair, step=4) for pair in zip(others, [mouth] * 3, poses, strict=True)
                )
                row = [
                    errors.mean(),
                    errors.max(),
                    (errors < 2 * claimed).mean(),
                    (judged.gaps <= CLOSES).mean(),
                ]
                row += [np.mean([one for each in others for one in blocked(each, mouth, "vowel")])]
                row += [(judged.teeth > CLOSES).mean(), judged.residuals.mean()]
                rows[kind].append([*row, *surface_errors(mouth.vertices(poses[0][40::80]), truth)])
        for kind, table in rows.items():
            means = np.insert(np.mean(table, axis=0), 1, np.max(table, axis=0)[0])
            print(f"{name + kind:30}", *(f"{value:7.3f}" for value in means), flush=True)


def learned(speakers, start):
    """Train motion on each speaker's 50 sentences, and let it say others."""
    for speaker in speakers:
        with TemporaryDirectory() as folder:
            corpus, run, recipe = (Path(folder, name) for name in ("corpus", "run", "recipe.toml"))
            for recording in speaker.corpus(sentences(50)):
                write_labelled(corpus / recording.name, recording)
            recipe.write_text('[corpus]\nphoneset = "ipa"\n' + f'[motion]\nstart = "{start}"\n' * bool(start))
            command = ["train", recipe, "--corpus", corpus, "--out", run, "--jobs", "1"]
            subprocess.run([sys.executable, "-m", "synth", *command], check=True, capture_output=True)
            motion, found = Motion.load(run / "motion"), []
            for timeline in sentences(20, seed=6):
                tongue = motion.move(timeline)
                found.append(stop_gaps(replace(tongue.coils(), timeline=timeline), tongue.mouth, tongue.pose))
        organs, gaps = map(np.concatenate, zip(*found, strict=True))
        shares = (f"{name} {(gaps[organs == at] <= CLOSES).mean():.3f}" for at, name in enumerate(ORGANS))
        print(
            f"speaker {speaker.seed}: {(gaps <= CLOSES).mean():.3f} of {len(gaps)} stops close;",
            *shares,
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--only", choices=("real", "simulated", "learned"))
    parser.add_argument("--mri", action="store_true", help="fit the model of the Ultrax meshes")
    parser.add_argument("--speakers", type=int, default=10)
    parser.add_argument("--apical", action="store_true", help="who close t, d, n and l with the apex alone")
    parser.add_argument("--first", type=int, default=100, help="the method was developed on 0 to 15")
    parser.add_argument("--start", default="", help="the motion to start from, or none (default: a recipe's)")
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    shape = read_collection(options.data / "tongue-meshes").model() if options.mri else built_in_shape()
    speakers = [Speaker(options.first + at, options.apical) for at in range(options.speakers)]
    if options.only in (None, "real"):
        real(options.data, shape)
    if options.only in (None, "simulated"):
        simulated(speakers, shape)
    if options.only == "learned":
        learned(speakers, options.start)


if __name__ == "__main__":
    main()
