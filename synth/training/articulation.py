"""The stages that turn coil recordings into tongue poses."""

from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

import numpy as np

from articulatory.core.errors import InputError
from articulatory.core.files import Lazy, read_arrays, write_arrays
from articulatory.core.timing import FRAME_RATE
from articulatory.ema.recording import FACE_COILS, TONGUE_COILS, Recording
from articulatory.ema.setup import Setup
from articulatory.registration.calibration import Calibration
from articulatory.registration.quality import Quality
from articulatory.registration.register import register
from articulatory.registration.tracking import track
from articulatory.shape.loading import load_shape
from articulatory.shape.model import BUILT_IN
from articulatory.shape.mouth import Mouth
from articulatory.tract.channels import POSE
from synth.corpora.corpus import load_coils, only
from synth.corpora.pairing import Utterance
from synth.motion import FACE, MOUTH, SHAPE, pose_metric
from synth.training.dataset import read_timeline
from synth.training.selection import spread
from synth.training.settings import Recipe
from synth.training.workspace import Workspace

QUALITY_SAMPLE = 200  # utterances


@dataclass(frozen=True)
class RegisteredCorpus:
    files: dict[str, Path]  # each utterance's POSE and FACE streams, and a stream for each coil as observed
    mouth_file: Path
    shape_file: Path
    quality: dict[str, float]
    findings: tuple[str, ...]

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
    training: list[str],
    recipe: Recipe,
) -> RegisteredCorpus:
    corpus, motion = only(Setup, recipe.corpus), recipe.motion
    takes = {each.name: Utterance(each.name, ema=each.ema, span=each.span) for each in utterances}
    timed = [(take, timelines[name]) for name, take in takes.items()]
    fit_on = np.flatnonzero(np.isin(list(takes), training)).tolist()
    folder = workspace.once(
        "anatomy", _calibrate, timed, fit_on, corpus, motion.shape or BUILT_IN, motion.palate, motion.mouth
    )
    files = workspace.each(
        "register", _track, {name: (take,) for name, take in takes.items()}, corpus, folder
    )
    sample = spread([(take, timeline) for take, timeline in timed if take.name in files], QUALITY_SAMPLE)
    quality = workspace.value("registration-scores", _quality, sample, corpus, folder)
    return RegisteredCorpus(files, folder / MOUTH, folder / SHAPE, quality, _calibration(folder).notes)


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
) -> None:
    shape, mouth = load_shape(shape_file), Mouth.load(mouth_file) if mouth_file else None
    if mouth and mouth.basis.shape != shape.core[0, 1:].shape:
        raise InputError(f"{mouth_file} was not fitted with the shape model {shape_file}.")
    recordings = Lazy(lambda pair: _with_phones(pair, corpus), timed)
    register(recordings, shape, palate=palate, mouth=mouth, fit_on=fit_on).calibration.save(folder)
    shape.save(folder / SHAPE)


_calibration = lru_cache(maxsize=1)(Calibration.load)
_metric = lru_cache(maxsize=1)(pose_metric)


def _track(path: Path, take: Utterance, corpus: Setup, folder: Path) -> None:
    calibration = _calibration(folder)
    pose, face = track(calibration.compensate(load_coils(take, corpus)), calibration.mouth)
    raw = calibration.compensate(load_coils(take, replace(corpus, cutoff=0)))
    streams = {POSE: pose @ _metric(calibration.mouth), FACE: face.reshape(len(face), -1), **raw.tracks()}
    write_arrays(path, {name: each.astype(np.float32) for name, each in streams.items()})


def _quality(timed: list[tuple[Utterance, Path]], corpus: Setup, folder: Path) -> dict[str, float]:
    calibration = _calibration(folder)
    recordings = (calibration.compensate(_with_phones(pair, corpus)) for pair in timed)
    mouth = calibration.mouth
    return Quality.joined(
        Quality.of(each, mouth, track(each, mouth)[0], step=4) for each in recordings
    ).summary()
