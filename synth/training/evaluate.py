"""Scoring any voice or motion on any corpus, with a recipe's own stages."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from articulatory.core.errors import InputError
from articulatory.core.files import PathLike, write_arrays
from articulatory.core.publishing import publishing
from articulatory.core.timeline import Timeline
from articulatory.ema.recording import FACE_COILS, TONGUE_COILS
from articulatory.ema.setup import Setup
from synth import motion as motions
from synth.audio.analysis import analyse, pitch_range
from synth.audio.files import resample
from synth.corpora.corpus import load_coils, only
from synth.corpora.layouts import layout_of
from synth.corpora.pairing import Utterance
from synth.corpora.signatures import read_seen
from synth.evaluation.assessment import CENTRED, MODEL, metrics_of, write_scores
from synth.evaluation.scoring import System, motion_system, score
from synth.folders import KINDS, Kind
from synth.models.interface import Example
from synth.streams import Frames
from synth.training.acoustics import WEIGHTS
from synth.training.assessing import assess, held_out, in_place
from synth.training.dataset import Dataset
from synth.training.pipeline import NEEDS, Pipeline
from synth.training.recipe import load_recipe
from synth.training.report import Subject, write_evaluation
from synth.training.results import EVALUATION, METRICS, RECIPE, REPORT, SCORES
from synth.training.run import prepared, write_json
from synth.training.selection import head_frame
from synth.training.settings import Recipe, Simulation, Split
from synth.training.splitting import with_file_sets
from synth.voices.kinds import Voice, load_voice, locate_voice
from synth.voices.stimuli import scripts_of, speak_scripts
from synth.voices.trained import TrainedVoice


def evaluate(
    corpus: PathLike,
    out: PathLike,
    *,
    voice: PathLike | None = None,
    motion: PathLike | None = None,
    recipe: PathLike | None = None,
    changes: Sequence[str] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
) -> dict[str, Any]:
    """Leave metrics.json, scores.csv and report.html in `out`, and return the metrics.

    With neither `voice` nor `motion`, the built-in ones are scored. `recipe` and `changes` say how to read
    the corpus; if they name a test set, only that is scored.
    """
    out = Path(out)
    asked = [kind for kind, model in (("voice", voice), ("motion", motion)) if model is not None]
    if (out / RECIPE).exists():
        raise InputError(f"{out} holds a run, whose report would be replaced. Choose another --out.")
    speaker = load_voice(voice) if voice is not None or not asked else None
    mover = motions.Motion.load(motion) if motion is not None or not asked else None
    settings = _settings(Path(corpus), recipe, changes, speaker, mover, asked)
    split = with_file_sets(settings.split, Path(corpus))
    whole = not (split.test or split.test_list)
    settings = replace(settings, split=Split(test=0, validation=0) if whole else split)
    with prepared(settings, corpus, out, EVALUATION, jobs=jobs, scheduler=scheduler) as pipeline:
        if lacking := [kind for kind in asked if kind not in pipeline.usable]:
            raise InputError(f"{corpus} has no {NEEDS[lacking[0]]} for a {lacking[0]}.")
        subjects: dict[str, Subject] = {}
        if speaker and "voice" in pipeline.usable:
            subjects["voice"] = _voice(pipeline, speaker, locate_voice(voice), whole)
        if mover and "motion" in pipeline.usable:
            subjects["motion"] = _motion(pipeline, mover, Path(motion or motions.BUILT_IN), whole)
        assessments = {kind: each.assessment for kind, each in subjects.items()}
        if not any(each.texts for each in assessments.values()):
            raise InputError(
                f"nothing in {corpus} can be scored: the model has learned from all that is usable in it. "
                "Give recordings that it was not trained on."
            )
        metrics = metrics_of(assessments) | {
            "simulated": pipeline.card.simulated,
            "left_out": pipeline.workspace.left_out,
        }
        with publishing(out) as draft:
            write_evaluation(draft / REPORT, pipeline, subjects)
            write_scores(draft / SCORES, assessments)
            write_json(draft / METRICS, metrics)
    return metrics


def _settings(
    corpus: Path,
    recipe: PathLike | None,
    changes: Sequence[str],
    voice: Voice | None,
    motion: motions.Motion | None,
    asked: list[str],
) -> Recipe:
    """Without a recipe, that of the corpus's layout, or else the model's own accent and language."""
    layout, own = layout_of(corpus), []
    if recipe is None and layout == "folder" and (model := voice or motion):
        english = not model.language or re.fullmatch(r"(espeak:)?en(-.*)?", model.language, re.IGNORECASE)
        own = [f"accent={model.accent}" if english else f"language={model.language}"]
    found = load_recipe(recipe or (None if layout == "folder" else layout), [*own, *changes])
    kinds = asked or [kind for kind in KINDS if getattr(found, kind).train]
    rate = voice.sample_rate if isinstance(voice, TrainedVoice) else found.voice.sample_rate
    return replace(
        found,
        voice=replace(found.voice, train="voice" in kinds, sample_rate=rate),
        motion=replace(Recipe().motion, train="motion" in kinds),
        simulation=Simulation(),
    )


def _chosen(
    pipeline: Pipeline, kind: Kind, path: Path, datasets: list[Dataset], whole: bool
) -> tuple[Dataset, Dataset, dict[str, Any]]:
    """What the baselines learn from, what is scored, and the assessment's `seen` and `notes`."""
    names, files = (
        [each for part in datasets for each in getattr(part, name)] for name in ("names", "files")
    )
    everything = replace(datasets[0], names=tuple(names), files=tuple(files))
    seen = read_seen(path)
    test, known = held_out(pipeline, kind, everything if whole else datasets[-1], seen or ())
    notes = (
        []
        if seen is not None or path == motions.BUILT_IN
        else [
            f"The {kind} has no record of what it was trained on. These scores count as held out only if you "
            "know that it never saw these recordings."
        ]
    )
    return everything.without(test.names), test, {"seen": known, "notes": notes}


def _voice(pipeline: Pipeline, voice: Voice, path: Path, whole: bool) -> Subject:
    datasets = pipeline.datasets(tuple(WEIGHTS), pipeline.features, prosody=True)
    others, test, remarks = _chosen(pipeline, "voice", path, datasets, whole)
    if isinstance(voice, TrainedVoice):
        system = _trained_system(voice)
    else:
        system, test = _audible_system(voice, pipeline.recipe.voice.sample_rate), replace(test, trimmed=False)
        remarks["notes"].append(
            "This voice makes sound, not features. It was made to speak on the recordings' phone times, and "
            "that sound was analysed, so its distortion is higher than a trained voice's of equal quality."
        )
    result = pipeline.workspace.value(
        "voice-scores", lambda: score(system, test.references()), key=(path, test)
    )
    assessment = replace(assess(pipeline, "voice", {MODEL: result}, others, test), **remarks)
    return Subject(assessment, {"model": voice.title}, voice, pipeline.features)


def _trained_system(voice: TrainedVoice) -> System:
    def predict(timeline: Timeline, example: Example) -> tuple[Frames, Any]:
        context = voice.context(timeline)
        return voice.model.generate(context, example.frames), voice.model.durations(context)

    return predict


def _audible_system(voice: Voice, rate: int) -> System:
    def predict(timeline: Timeline, example: Example) -> tuple[Frames, None]:
        scripts = list(scripts_of(timeline, voice.accent if (voice.language or "en") == "en" else None))
        samples = resample(speak_scripts(voice, scripts, timeline.duration + 0.1), voice.sample_rate, rate)
        return analyse(samples, rate, pitch_range([samples], rate)), None

    return predict


def _motion(pipeline: Pipeline, motion: motions.Motion, path: Path, whole: bool) -> Subject:
    setup = replace(only(Setup, pipeline.recipe.corpus), cutoff=0)
    takes = {
        name: (Utterance(name, ema=each.ema, audio=each.audio, labels=each.labels, span=each.span),)
        for name, each in pipeline.utterances.items()
        if name in pipeline.usable["motion"] and name in pipeline.timelines
    }
    frames = {name: head_frame(take, setup) for name, (take,) in takes.items()}
    files = pipeline.workspace.each("coils", _read_coils, takes, setup, keys=frames)
    recorded = set.intersection(*({*each.coils} for each in pipeline.verdicts if not each.motion_fault))
    coils = tuple(
        coil
        for coil in TONGUE_COILS + FACE_COILS
        if coil in recorded and (coil in motion.mouth.coils or coil in FACE_COILS)
    )
    datasets = [replace(each, trimmed=False) for each in pipeline.datasets(coils, files, prosody=False)]
    others, test, remarks = _chosen(pipeline, "motion", path, datasets, whole)

    def scores() -> dict[str, dict[str, Any]]:
        own = motion_system(motion)
        moved = cache(lambda timeline: own(timeline, None))  # type: ignore[arg-type]
        systems: dict[str, System] = {MODEL: lambda timeline, example: moved(timeline)}
        if len(others.files) + len(test.files) > 1:
            systems[CENTRED] = in_place(systems[MODEL], others, test)
        return {name: score(system, test.references()) for name, system in systems.items()}

    results = pipeline.workspace.value("motion-scores", scores, key=(path, others, test))
    assessment = replace(assess(pipeline, "motion", results, others, test), **remarks)
    return Subject(assessment, {"model": motion.note.removesuffix(".")}, motion, files)


def _read_coils(path: Path, take: Utterance, setup: Setup) -> None:
    tracks = load_coils(take, setup).tracks()
    write_arrays(path, {coil: track.astype(np.float32) for coil, track in tracks.items()})
