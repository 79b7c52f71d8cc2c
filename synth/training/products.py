"""Training, scoring and packing the two things that a run leaves: a voice and a motion model."""

import logging
import shutil
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from articulatory.core.files import checksum, copy_into, find_notices
from articulatory.shape.model import ShapeModel
from articulatory.shape.mouth import Mouth
from synth import motion
from synth.alignment.packed import ALIGNER
from synth.corpora.signatures import read_seen, write_seen
from synth.evaluation.assessment import MODEL as OWN
from synth.evaluation.assessment import Assessment
from synth.evaluation.scoring import motion_system, score
from synth.folders import CARD, MODEL, Kind, opening, write_manifest
from synth.models.kinds import find_trainer, load_model
from synth.streams import Stream
from synth.training.acoustics import acoustic_streams
from synth.training.assessing import assess, held_out, score_model
from synth.training.cards import FROM_SOUND, model_card, movement_note, score_table
from synth.training.dataset import Dataset, read_timeline
from synth.training.learning import learn, read_curves
from synth.training.pipeline import Pipeline
from synth.training.report import Subject
from synth.training.settings import Trained
from synth.training.vocoder.stage import train_vocoder
from synth.voices.kinds import locate_voice
from synth.voices.trained import LEXICON, TrainedVoice

# With fewer minutes of training speech than this, `start = "auto"` adapts the built-in model.
SMALL_CORPUS = {"voice": 40, "motion": 10}

log = logging.getLogger(__name__)


class Product(NamedTuple):
    folder: Path
    subject: Subject


class Learned(NamedTuple):
    model: Path
    training: Dataset
    test: Dataset  # without what the model has seen
    phones: list[str]  # that it knows
    facts: dict[str, Any]  # for its card
    notices: dict[str, Path]  # to go with it
    start: Path | None  # the folder that it was adapted from
    signatures: list[str]  # of all that it has seen
    seen: list[str]  # the test utterances among that
    notes: list[str]  # on its scores


def make_voice(pipeline: Pipeline) -> Product:
    recipe, workspace = pipeline.recipe, pipeline.workspace
    streams = acoustic_streams(next(iter(pipeline.features.values())))
    learned = _train(pipeline, "voice", streams, pipeline.features)
    result = workspace.value("voice-scores", score_model, learned.model, learned.test)
    assessment = _assess(pipeline, "voice", learned, result)
    fields: dict[str, Any] = {"sample_rate": recipe.voice.sample_rate}
    files = {MODEL: learned.model} | ({LEXICON: recipe.corpus.lexicon} if recipe.corpus.lexicon else {})
    facts = learned.facts
    fields["vocoder"] = facts["vocoder"] = recipe.voice.vocoder
    if recipe.voice.vocoder == "trained":
        files |= train_vocoder(pipeline, learned.start)
    folder = _pack(pipeline, learned, files, fields, assessment, {})
    return Product(
        folder,
        Subject(assessment, facts, TrainedVoice(folder), pipeline.features, read_curves(learned.model)),
    )


def make_motion(pipeline: Pipeline) -> Product:
    registration = pipeline.registration
    streams = motion.motion_streams(registration.mouth, velum=registration.calibration.velum is not None)
    learned = _train(pipeline, "motion", streams, registration.files)
    training, test = (
        replace(each, streams=registration.coils, trimmed=False) for each in (learned.training, learned.test)
    )
    learned = learned._replace(training=training, test=test)
    model, phones, facts = learned.model, learned.phones, learned.facts
    shape = pipeline.recipe.motion.shape
    facts["shape model"] = f"{shape.name}, whose terms apply too" if shape else "built in"
    facts["coils"] = (
        " ".join(registration.warnings).removesuffix(".") or "as recorded; no re-gluing was found"
    )
    files = {MODEL: model, motion.MOUTH: registration.mouth_file, motion.SHAPE: registration.shape_file}
    terms = ShapeModel.load(registration.shape_file).notice
    result = pipeline.workspace.value("motion-scores", _score_motion, *files.values(), phones, test)
    assessment = _assess(pipeline, "motion", learned, result)
    inverted = None
    if pipeline.recipe.motion.inversion:
        from synth.training.inversion import train_inversion

        files["inversion"], inverted = train_inversion(
            pipeline.workspace,
            list(pipeline.utterances.values()),
            [pipeline.parts.training, pipeline.parts.validation, list(test.names)],
            pipeline.timelines,
            registration.files,
            registration.coils,
            replace(
                _motion(model, registration.mouth_file, registration.shape_file, phones),
                accent=pipeline.recipe.corpus.accent,
            ),
            list(files.values()),
        )
    sections = {FROM_SOUND: score_table(inverted or {}), "Terms of the shape model": terms}
    folder = _pack(pipeline, learned, files, {"note": movement_note(pipeline.card)}, assessment, sections)
    loaded = motion.Motion.load(folder)
    return Product(
        folder, Subject(assessment, facts, loaded, registration.files, read_curves(learned.model), inverted)
    )


def _assess(pipeline: Pipeline, kind: Kind, learned: Learned, result: dict[str, Any]) -> Assessment:
    found = assess(pipeline, kind, {OWN: result}, learned.training, learned.test, learned.start)
    return replace(found, seen=learned.seen, notes=learned.notes)


def _motion(model: Path, mouth: Path, shape: Path, phones: list[str]) -> motion.Motion:
    return motion.Motion(load_model(model), Mouth.load(mouth), partial(ShapeModel.load, shape), tuple(phones))


def _score_motion(model: Path, mouth: Path, shape: Path, phones: list[str], test: Dataset) -> dict[str, Any]:
    return score(motion_system(_motion(model, mouth, shape, phones)), test.references())


def starting_point(kind: Kind, settings: Trained, *, small: bool) -> Path | None:
    """The model folder to adapt, if any."""
    if not find_trainer(settings.model).adapts or settings.start == "none":
        return None
    if settings.start == "auto":
        usual = type(settings)()
        same_size = all(
            getattr(settings, name) == getattr(usual, name) for name in ("model", "members", "width", "depth")
        )
        if not (small and same_size):
            return None
        return locate_voice(None) if kind == "voice" else motion.BUILT_IN
    folder = locate_voice(settings.start) if kind == "voice" else Path(settings.start)
    with opening(folder, kind):
        return folder


def _train(pipeline: Pipeline, kind: Kind, streams: tuple[Stream, ...], source: dict[str, Path]) -> Learned:
    settings: Trained = getattr(pipeline.recipe, kind)
    names = tuple(stream.name for stream in streams)
    training, validation, test = pipeline.datasets(names, source, prosody=kind == "voice")
    phones, seconds = set(), 0.0
    for files in training.files:
        timeline = read_timeline(files[0])
        phones |= {phone.label for phone in timeline.phones}
        seconds += sum(phone.end - phone.start for phone in timeline.phones if phone.label)
    signatures, notes = list(pipeline.signatures(kind, training.names + validation.names).values()), []
    facts: dict[str, Any] = {
        "model": settings.model.rpartition(":")[2] + f", seed {settings.seed}" * bool(settings.seed),
        "utterances": f"{len(training.files)} for training ({seconds / 60:.1f} minutes without pauses), "
        f"{len(validation.files)} for validation, {len(test.files)} for the test",
    }
    notices = find_notices(pipeline.corpus)
    if start := starting_point(kind, settings, small=seconds / 60 < SMALL_CORPUS[kind]):
        with opening(start, kind) as manifest:
            facts["adapted from"] = f"{manifest['title']}, whose terms apply too"
        taken = set(map(checksum, notices.values()))
        for name, path in find_notices(start).items():
            if checksum(path) not in taken:
                while name in notices:
                    name += f"-{start.resolve().name}"
                notices[name] = path
        log.info("%s: adapting %s", kind, manifest["title"])
        signatures += (inherited := read_seen(start)) or []
        if inherited is None and start != motion.BUILT_IN:
            notes.append(
                "The starting model has no record of what it was trained on. These scores count as held out "
                "only if you know that it never saw the test recordings."
            )
    test, seen = held_out(pipeline, kind, test, signatures)
    if seen and start:
        notes.append(
            f"{len(seen)} of the test recordings are not scored, because the starting model or this one has "
            f"learned from them. With --set {kind}.start=none, no starting model is used."
        )
    facts |= {"notices": ", ".join(notices)} if notices else {}
    model = learn(
        pipeline.workspace,
        pipeline.recipe,
        kind,
        streams,
        [training, validation],
        model=settings.model,
        durations=kind == "voice",
        start=start and start / MODEL,
    )
    return Learned(
        model, training, test, sorted(phones | {""}), facts, notices, start, signatures, seen, notes
    )


def _pack(
    pipeline: Pipeline,
    learned: Learned,
    files: dict[str, Path],
    fields: dict,
    assessment: Assessment,
    sections: dict[str, str],
) -> Path:
    kind, card, corpus = assessment.kind, pipeline.card, pipeline.recipe.corpus
    fields = {
        "title": card.title,
        "accent": corpus.accent,
        "language": corpus.language,
        **fields,
        "phones": learned.phones,
    }
    files = (
        files | learned.notices | ({str(Path(ALIGNER).parent): pipeline.aligner} if pipeline.aligner else {})
    )
    text = model_card(card, learned.facts, assessment, sections)
    return pipeline.workspace.once(kind, _write_folder, kind, files, fields, text, learned.signatures)


def _write_folder(
    folder: Path, kind: Kind, files: dict[str, Path], fields: dict, card: str, seen: list[str]
) -> None:
    for name, source in files.items():
        if source.is_dir():
            copy_into(source, folder / name)
        else:
            shutil.copyfile(source, folder / name)
    (folder / CARD).write_text(card, encoding="utf-8")
    write_seen(folder, seen)
    write_manifest(folder, kind, fields)
