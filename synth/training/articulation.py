"""The stages that turn coil recordings into tongue poses."""

import logging
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from articulatory.core.files import Lazy, read_arrays, write_arrays
from articulatory.core.timing import FRAME_RATE
from articulatory.ema.recording import FACE_COILS, TONGUE_COILS, VELUM, Recording
from articulatory.ema.setup import Setup
from articulatory.registration.calibration import Calibration, calibrate
from articulatory.registration.pressing import pressed
from articulatory.registration.quality import Quality
from articulatory.registration.tracking import track
from articulatory.shape.loading import load_shape
from articulatory.shape.model import BUILT_IN
from articulatory.shape.mouth import Mouth
from articulatory.tract.channels import POSE
from synth.corpora.corpus import load_coils, only
from synth.corpora.pairing import Utterance
from synth.motion import FACE, MOUTH, SHAPE, pose_metric
from synth.training.dataset import read_timeline
from synth.training.selection import Parts, head_frame, spread
from synth.training.settings import Recipe
from synth.training.workspace import Workspace

QUALITY_SAMPLE = 200  # utterances

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class RegisteredCorpus:
    files: dict[str, Path]  # each utterance's POSE and FACE streams, and a stream for each coil as observed
    mouth_file: Path
    shape_file: Path
    quality: dict[str, float]
    calibration: Calibration

    @property
    def warnings(self) -> list[str]:
        return self.calibration.findings

    @property
    def steps(self) -> dict[str, Any]:
        """For a file of results: the steps in the coils' positions, those corrected, and mixed speakers."""
        session = self.calibration.session
        return {
            "regluing": {
                "found": [vars(step) for step in session.regluings],
                "corrected": [vars(step) for step in session.corrections],
            },
            "coil_groups": session.groups,
        }

    @property
    def coils(self) -> tuple[str, ...]:
        return observed_coils(next(iter(self.files.values()))).coils

    @property
    def mouth(self) -> Mouth:
        return Mouth.load(self.mouth_file)


def register_corpus(
    workspace: Workspace,
    utterances: list[Utterance],
    timelines: dict[str, Path],
    parts: Parts,
    recipe: Recipe,
) -> RegisteredCorpus:
    corpus, motion = only(Setup, recipe.corpus), recipe.motion
    takes = {each.name: Utterance(each.name, ema=each.ema, span=each.span) for each in utterances}
    timed = [(take, timelines[name]) for name, take in takes.items()]
    fit_on = np.flatnonzero(np.isin(list(takes), parts.training)).tolist()
    frames = {name: head_frame(take, corpus) for name, take in takes.items()}
    anatomy = motion.shape or BUILT_IN, motion.palate, motion.mouth, motion.correct_regluing
    folder = workspace.once("anatomy", _calibrate, timed, fit_on, corpus, *anatomy, key=frames)
    calibration = _calibration(folder)
    if "anatomy" not in workspace.seconds:  # else it has just said so
        for finding in calibration.findings:
            log.warning("%s", finding)
    learned = set(takes) - set(parts.test) if calibration.session.corrections else set()
    # A known mouth comes with simulated coils, which press into it already.
    stops = dict.fromkeys(takes) if motion.mouth else timelines
    inputs = {name: (take, name in learned, stops[name]) for name, take in takes.items()}
    files = workspace.each("register", _track, inputs, corpus, folder, keys=frames)
    sample = spread([(take, timeline) for take, timeline in timed if take.name in files], QUALITY_SAMPLE)
    quality = workspace.value("registration-scores", _quality, sample, corpus, folder, key=frames)
    return RegisteredCorpus(files, folder / MOUTH, folder / SHAPE, quality, calibration)


def observed_coils(path: Path) -> Recording:
    """The coils that an utterance was registered to, before smoothing."""
    arrays = read_arrays(path)
    coils = tuple(coil for coil in TONGUE_COILS + FACE_COILS if coil in arrays)
    positions = np.stack([arrays[coil] for coil in coils], axis=1)
    return Recording(coils, np.arange(len(positions)) / FRAME_RATE, positions)


def _with_phones(pair: tuple[Utterance, Path], corpus: Setup) -> Recording:
    take, timeline = pair
    return replace(load_coils(take, corpus), timeline=read_timeline(timeline))


def _calibrate(
    folder: Path,
    timed: list[tuple[Utterance, Path]],
    fit_on: list[int],
    corpus: Setup,
    shape_file: Path,
    palate: Path | None,
    mouth_file: Path | None,
    correct: bool,
) -> None:
    shape, mouth = load_shape(shape_file), Mouth.load(mouth_file) if mouth_file else None
    recordings = Lazy(lambda pair: _with_phones(pair, corpus), timed)
    calibrate(recordings, shape, palate=palate, mouth=mouth, fit_on=fit_on, correct_regluing=correct).save(
        folder
    )
    shape.save(folder / SHAPE)


_calibration = lru_cache(maxsize=1)(Calibration.load)
_metric = lru_cache(maxsize=1)(pose_metric)


def _track(
    path: Path,
    take: Utterance,
    corrected: bool,
    stops: Path | None,
    corpus: Setup,
    folder: Path,
) -> None:
    """The coils' own streams are `corrected` only where a model learns them, never where it is scored."""
    calibration = _calibration(folder)
    recording = calibration.compensate(load_coils(take, corpus))
    pose, face = track(recording, calibration.mouth, solid=False)  # speaking makes the mouth solid itself
    if stops:
        pose = pressed(replace(recording, timeline=read_timeline(stops)), calibration.mouth, pose)
    raw = calibration.session.compensate(load_coils(take, replace(corpus, cutoff=0)), corrected=corrected)
    streams = {POSE: pose @ _metric(calibration.mouth), FACE: face.reshape(len(face), -1), **raw.tracks()}
    if calibration.velum:
        streams[VELUM] = calibration.velum.opening(recording)
    write_arrays(path, {name: each.astype(np.float32) for name, each in streams.items()})


def _quality(timed: list[tuple[Utterance, Path]], corpus: Setup, folder: Path) -> dict[str, float]:
    calibration = _calibration(folder)
    recordings = (calibration.compensate(_with_phones(pair, corpus)) for pair in timed)
    mouth = calibration.mouth
    return Quality.joined(
        Quality.of(each, mouth, track(each, mouth)[0], step=4) for each in recordings
    ).summary()
