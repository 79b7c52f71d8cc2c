"""The report.html of a run or an evaluation. Its first screen says whether the models are good."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, cast

import numpy as np

from articulatory.core.files import read_arrays
from articulatory.core.report import Report
from articulatory.ema.recording import Recording
from articulatory.registration.report import write_quality
from articulatory.render.loop import SLOWER, section_loop
from articulatory.render.plots import plot_trajectories
from articulatory.render.wav import encode_wav
from articulatory.tract.animation import Clip
from synth.corpora.corpus import load_audio
from synth.evaluation.assessment import CENTRED, MODEL, START, TITLES, Assessment
from synth.evaluation.measures import (
    AXES,
    ON_AXIS,
    Summary,
    coil_title,
    measure_title,
    overview,
    with_interval,
)
from synth.motion import Motion
from synth.training.articulation import observed_coils
from synth.training.cards import FROM_SOUND, SCORE_HEADER, score_rows
from synth.training.dataset import read_timeline
from synth.training.figures import learning_curves, spectrograms
from synth.training.pipeline import Pipeline
from synth.voices.kinds import Voice
from synth.voices.trained import TrainedVoice

SHOWN = 3  # test utterances
GLANCE = {
    "voice": {"mcd_db": "MCD, dB", "f0_rmse_hz": "F0 RMSE, Hz"},
    "motion": {"sagittal_rmse_mm": "RMSE, mm", "sagittal_r": "r"},
}
METHOD = (
    "Scores are on held-out utterances, generated on their own phone times, with pauses left out. ± is half "
    "the 95 % interval over utterances (Student's t). No baseline sees the utterance that it predicts. "
    "scores.csv has each utterance's scores."
)


@dataclass(frozen=True)
class Subject:
    """A model that a report is about."""

    assessment: Assessment
    facts: dict[str, Any]
    model: Voice | Motion
    files: dict[str, Path]  # each utterance's features or coils
    curves: dict[str, dict] = field(default_factory=dict)  # of its networks' training
    inversion: Summary | None = None  # the scores from sound alone


def write_report(
    path: Path, pipeline: Pipeline, subjects: Mapping[str, Subject], earlier: Sequence[str]
) -> None:
    report = _opening("Training report", _data(pipeline, parts=True), pipeline, subjects)
    for kind in earlier:
        report.text(f"{kind}/ is from an earlier run. Its scores are in its README.md, not here.")
    _details(report, pipeline, subjects)
    if "motion" in subjects:
        registration = pipeline.registration
        write_quality(report.heading("Registration"), registration.quality)
        for finding in registration.calibration.notes:
            report.text(finding)
    _left_out(report, pipeline).save(path)


def write_evaluation(path: Path, pipeline: Pipeline, subjects: Mapping[str, Subject]) -> None:
    report = _opening("Evaluation", _data(pipeline, parts=False), pipeline, subjects)
    _details(report, pipeline, subjects)
    _left_out(report, pipeline).save(path)


def _opening(title: str, data: str, pipeline: Pipeline, subjects: Mapping[str, Subject]) -> Report:
    report = Report(f"{title}: {pipeline.card.title}").text(data)
    for kind, subject in subjects.items():
        assessment = subject.assessment
        sentence, good = assessment.verdict()
        report.verdict(" ".join([sentence, *assessment.notes]), good=good and not assessment.notes)
        with report.side_by_side():
            if assessment.texts:
                rows = (
                    [
                        _title(kind, name),
                        *(with_interval(each["scores"], key) for key in GLANCE[kind]),
                    ]
                    for name, each in assessment.systems.items()
                )
                report.table((kind, *GLANCE[kind].values()), rows)
            if subject.curves:
                figure, caption = learning_curves(subject.curves)
                in_sample = "There is no validation set, so both curves are of training utterances."
                report.figure(figure, caption if pipeline.parts.validation else in_sample)
            if isinstance(subject.model, Motion) and (shown := _shown(subject)):
                report.drawing(
                    section_loop(_clip(pipeline, subject, subject.model, shown[0])),
                    f"Predicted tongue and coils (red) beside the corpus's (black), {SLOWER} times slower."
                    + _moved(subject),
                )
    return report


def _data(pipeline: Pipeline, *, parts: bool) -> str:
    usable = set().union(*pipeline.usable.values())
    minutes = sum(each.seconds for each in pipeline.verdicts if each.name in usable) / 60
    lost = {name for causes in pipeline.workspace.left_out.values() for name in causes}
    training, validation, test = map(len, vars(pipeline.parts).values())
    sizes = f": {training} for training, {validation} for validation, {test} for the test"
    return (
        f"{pipeline.card.data} {len(usable)} utterance{'s' * (len(usable) != 1)}, {minutes:.1f} minutes"
        f"{sizes * parts}." + f" {len(lost)} left out wholly or in part (listed below)." * bool(lost)
    )


def _title(kind: str, system: str) -> str:
    return TITLES[system] + ", centred" * (kind == "motion" and system == START)


def _details(report: Report, pipeline: Pipeline, subjects: Mapping[str, Subject]) -> None:
    report.text(METHOD)
    for kind, subject in subjects.items():
        assessment, model = subject.assessment, subject.model
        report.heading(kind.capitalize())
        report.text("\n".join(f"{name.capitalize()}: {value}." for name, value in subject.facts.items()))
        if seen := assessment.seen:
            names = ", ".join(seen[:10]) + ", ..." * (len(seen) > 10)
            report.text(f"Not scored, because the model has learned from them: {len(seen)} ({names}).")
        if assessment.texts:
            columns = {name: each["scores"] for name, each in assessment.systems.items()}
            rows = (
                [measure_title(measure), *(with_interval(each, measure) for each in columns.values())]
                for measure in overview(assessment.scores)
            )
            report.table(("measure", *(_title(kind, name) for name in columns)), rows)
        if isinstance(model, Motion):
            _describe_motion(report, pipeline, subject, model)
        elif isinstance(model, TrainedVoice):
            _describe_voice(report, pipeline, subject, model)


def _left_out(report: Report, pipeline: Pipeline) -> Report:
    left_out = pipeline.workspace.left_out
    if rows := [(name, stage, cause) for stage in left_out for name, cause in left_out[stage].items()]:
        report.heading("Utterances left out").table(("utterance", "of", "cause"), rows)
    return report


def _shown(subject: Subject) -> list[str]:
    """Scored utterances or, without any, test utterances that the model has seen."""
    return [*subject.assessment.texts, *subject.assessment.seen][:SHOWN]


def _describe_voice(report: Report, pipeline: Pipeline, subject: Subject, voice: TrainedVoice) -> None:
    source = "The corpus's synthetic speech" if pipeline.recipe.simulation.sentences else "The recording"
    for name in _shown(subject):
        timeline, rate = read_timeline(pipeline.timelines[name]), voice.sample_rate
        generated = voice.model.generate(voice.context(timeline), timeline.frames(), global_variance=True)
        report.figure(
            spectrograms(read_arrays(subject.files[name]), generated, rate), f"{name}: {timeline.text}"
        )
        with report.side_by_side():
            report.audio(encode_wav(load_audio(pipeline.utterances[name], rate), rate), source)
            report.audio(encode_wav(voice.vocode(generated), rate), "The voice, on those durations")
            report.audio(encode_wav(voice.speak(timeline)[0], rate), "The voice, on its own durations")


def _describe_motion(report: Report, pipeline: Pipeline, subject: Subject, motion: Motion) -> None:
    systems = subject.assessment.systems
    if CENTRED in systems or START in systems:
        report.text(
            "Centred: each coil is moved by its mean error on other utterances, as it must be for a model of "
            "another speaker or session."
        )
    own = {name: systems[name]["scores"] for name in (MODEL, CENTRED) if name in systems}
    channels = dict.fromkeys(found.group(1, 2) for name in own[MODEL] if (found := ON_AXIS.fullmatch(name)))
    if channels:
        rows = (
            [
                coil_title(coil),
                f"{axis}, {AXES[axis]}",
                *(with_interval(each, f"{coil}_{axis}_rmse_mm") for each in own.values()),
                with_interval(own[MODEL], f"{coil}_{axis}_r"),
            ]
            for coil, axis in channels
        )
        report.table(("coil", "axis", *("RMSE, mm", "centred")[: len(own)], "r"), rows)
    if subject.inversion:
        report.text(f"{FROM_SOUND}:").table(SCORE_HEADER, score_rows(subject.inversion))
    for name in _shown(subject):
        clip = _clip(pipeline, subject, motion, name)
        figure = plot_trajectories(cast(Recording, clip.measured), clip.tongue.coils(), clip.phones)
        report.figure(figure, f"{name}: {clip.text}{_moved(subject)}")


def _moved(subject: Subject) -> str:
    return " The corpus's coils are centred on the model's." * (subject.assessment.judged == CENTRED)


def _clip(pipeline: Pipeline, subject: Subject, motion: Motion, name: str) -> Clip:
    """Another speaker's coils are moved onto this mouth, each by its own mean distance."""
    tongue, observed = (
        motion.move(read_timeline(pipeline.timelines[name])),
        observed_coils(subject.files[name]),
    )
    if subject.assessment.judged == CENTRED:
        own = tongue.coils().tracks()
        shifts = [
            np.mean(own.get(coil, track), axis=0) - np.nanmean(track, axis=0)
            for coil, track in observed.tracks().items()
        ]
        observed = replace(observed, positions=observed.positions + np.array(shifts))
    return Clip(tongue, measured=observed)
