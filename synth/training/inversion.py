"""The stages that learn a speaker's own inversion, from audio and coils alone."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError, needing_extras
from articulatory.core.files import read_arrays, write_arrays
from articulatory.core.timeline import Timeline
from synth.corpora.corpus import native_audio
from synth.corpora.pairing import Utterance
from synth.evaluation.scoring import System, score
from synth.models.interface import Example
from synth.motion import Motion
from synth.streams import Frames
from synth.training.dataset import Dataset, write_timeline
from synth.training.workspace import Workspace

with needing_extras("listen"):
    from synth.listening.comparison import heard_phones
    from synth.listening.hearing import PHONE_HEAD, PHONE_RATE, Hearing, hear
    from synth.listening.inversion import Inversion, coil_tracks, fit_inversions

RIDGES, SHARES = (0.1, 0.01, 1.0), (0.5, 0.25, 0.75, 1.0)  # the first stand if there is no validation set


def listen(workspace: Workspace, utterances: list[Utterance]) -> dict[str, Path]:
    """For each utterance with audio, a file of what the encoder and the phone head make of it."""
    sounds = {
        each.name: (Utterance(each.name, audio=each.audio, span=each.span),)
        for each in utterances
        if each.audio
    }
    return workspace.each("listen", _listen, sounds, PHONE_HEAD)


def heard_timelines(workspace: Workspace, utterances: list[Utterance], accent: str) -> dict[str, Path]:
    """Timeline files for utterances that have neither labels nor a text."""
    files = {name: (path,) for name, path in listen(workspace, utterances).items()}
    return workspace.each("recognise", _recognise, files, accent)


def train_inversion(
    workspace: Workspace,
    utterances: list[Utterance],
    parts: list[list[str]],
    timelines: dict[str, Path],
    coil_files: dict[str, Path],
    coils: tuple[str, ...],
    motion: Motion,
    motion_files: list[Path],
) -> tuple[Path, dict[str, Any]]:
    """The inversion's folder and its scores. `parts` name the training, validation and test utterances.

    `motion_files` are those that `motion` was made from, and stand for it in the fingerprints.
    """
    tables = (
        timelines,
        coil_files,
        listen(workspace, [each for each in utterances if each.name in coil_files]),
    )
    training, validation, test = (
        [tuple(table[name] for table in tables) for name in part if all(name in table for table in tables)]
        for part in parts
    )
    if not training:
        raise InputError("motion.inversion needs training utterances that have both audio and coils.")

    def fit(folder: Path) -> None:
        examples = ((_hearing(heard).coils, read_arrays(tracks)) for _, tracks, heard in training)
        fitted = fit_inversions(examples, coils, motion, RIDGES)
        candidates = [replace(each, share=share) for each in fitted for share in SHARES]
        errors = sum(_errors(candidates, motion, *files[1:]) for files in validation)
        candidates[int(np.argmin(errors))].save(folder)

    folder = workspace.once("inversion", fit, key=(training, validation, coils, motion_files))

    def scores() -> dict[str, Any]:
        inversion, heard = Inversion.load(folder), (_hearing(files[-1]) for files in test)
        references = Dataset(tuple(files[:2] for files in test), coils, prosody=False, trimmed=False)
        return score(_system(inversion, motion, heard), references.references())["scores"]

    return folder, workspace.value("inversion-scores", scores, key=(folder, test, motion_files))


def _listen(path: Path, utterance: Utterance, head: Path) -> None:
    heard = hear(*native_audio(utterance), lambda features: features)
    write_arrays(path, {"phones": heard.phones, "features": heard.coils.astype(np.float16)})


def _hearing(path: Path) -> Hearing:
    """With the encoder's features in place of coils."""
    arrays = read_arrays(path)
    return Hearing(
        arrays["phones"], arrays["features"].astype(np.float32), len(arrays["phones"]) / PHONE_RATE
    )


def _recognise(path: Path, heard: Path, accent: str) -> None:
    timeline = heard_phones(_hearing(heard), accent)
    if not timeline.spoken():
        raise InputError("no speech was heard in it.")
    write_timeline(path, timeline)


def _errors(candidates: list[Inversion], motion: Motion, coil_file: Path, heard_file: Path) -> Floats:
    """(candidates,) the sum of each one's distances from the coils, in the heard speech."""
    heard, measured = _hearing(heard_file), read_arrays(coil_file)
    timeline = heard_phones(heard, motion.accent)
    streams = motion.streams(timeline)

    def error(inversion: Inversion) -> float:
        tracks = coil_tracks(motion, inversion.mixed_in(streams, inversion(heard.coils), motion))
        frames = np.flatnonzero(
            timeline.mask(min(len(each[inversion.coils[0]]) for each in (tracks, measured)))
        )
        misses = [tracks[coil][frames] - measured[coil][frames] for coil in inversion.coils]
        return float(np.nansum(np.linalg.norm(misses, axis=2)))

    return np.array([error(each) for each in candidates])


def _system(inversion: Inversion, motion: Motion, hearings: Iterator[Hearing]) -> System:
    """What `animate` delivers from each recording in turn. The reference's phones are not looked at."""

    def predict(reference: Timeline, example: Example) -> tuple[Frames, None]:
        heard = next(hearings)
        timeline = heard_phones(heard, motion.accent)
        tracks = inversion.move(motion, timeline, inversion(heard.coils)).coils().tracks()
        short = max(int(example.frames.sum() - timeline.frames().sum()), 0)
        return {coil: np.pad(track, ((0, short), (0, 0)), "edge") for coil, track in tracks.items()}, None

    return predict
