"""Training, scoring and packing the two things that a run leaves: a voice and a motion model."""

import logging
import shutil
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from articulatory.core.files import checksum, find_notices
from articulatory.shape.model import ShapeModel
from articulatory.shape.mouth import Mouth
from synth import motion
from synth.evaluation.measures import Summary
from synth.evaluation.scoring import model_system, motion_system, score
from synth.folders import CARD, MODEL, Kind, opening, write_manifest
from synth.models.kinds import find_trainer, load_model
from synth.streams import Stream
from synth.training.acoustics import acoustic_streams
from synth.training.cards import FROM_SOUND, model_card, movement_note, score_table
from synth.training.dataset import Dataset, read_timeline
from synth.training.learning import learn
from synth.training.pipeline import Pipeline
from synth.training.settings import Trained
from synth.training.vocoder.stage import train_vocoder
from synth.voices.kinds import locate_voice
from synth.voices.trained import LEXICON

# With fewer minutes of training speech than this, `start = "auto"` adapts the built-in model.
SMALL_CORPUS = {"voice": 40, "motion": 10}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Product:
    folder: Path
    scores: Summary
    facts: dict[str, Any]
    inversion: Summary | None = None  # the scores from sound alone


class Learned(NamedTuple):
    model: Path
    test: Dataset
    phones: list[str]  # that it knows
    facts: dict[str, Any]  # for its card
    notices: dict[str, Path]  # to go with it
    start: Path | None  # the folder that it was adapted from


def make_voice(pipeline: Pipeline) -> Product:
    recipe, workspace = pipeline.recipe, pipeline.workspace
    streams = acoustic_streams(next(iter(pipeline.features.values())))
    model, test, phones, facts, notices, start = _train(pipeline, "voice", streams, pipeline.features)
    scores = workspace.value("voice-scores", score_model, model, test)["scores"]
    fields = {"sample_rate": recipe.voice.sample_rate, "language": recipe.corpus.language, "phones": phones}
    files = {MODEL: model} | ({LEXICON: recipe.corpus.lexicon} if recipe.corpus.lexicon else {})
    fields["vocoder"] = facts["vocoder"] = recipe.voice.vocoder
    if recipe.voice.vocoder == "trained":
        files |= train_vocoder(pipeline, start)
    return Product(_pack(pipeline, "voice", files | notices, fields, facts, scores, {}), scores, facts)


def make_motion(pipeline: Pipeline) -> Product:
    registration = pipeline.registration
    streams = motion.motion_streams(registration.mouth, velum=registration.calibration.velum is not None)
    model, test, phones, facts, notices, _ = _train(pipeline, "motion", streams, registration.files)
    shape = pipeline.recipe.motion.shape
    facts["shape model"] = f"{shape.name}, whose terms apply too" if shape else "built in"
    facts["coils"] = (
        " ".join(registration.warnings).removesuffix(".") or "as recorded; no re-gluing was found"
    )
    files = {MODEL: model, motion.MOUTH: registration.mouth_file, motion.SHAPE: registration.shape_file}
    terms = ShapeModel.load(registration.shape_file).notice
    fields = {
        "note": movement_note(pipeline.card),
        "language": pipeline.recipe.corpus.language,
        "phones": phones,
    }
    test = replace(test, streams=registration.coils, trimmed=False)
    scores = pipeline.workspace.value("motion-scores", _score_motion, *files.values(), phones, test)["scores"]
    inverted = None
    if pipeline.recipe.motion.inversion:
        from synth.training.inversion import train_inversion

        files["inversion"], inverted = train_inversion(
            pipeline.workspace,
            list(pipeline.utterances.values()),
            list(vars(pipeline.parts).values()),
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
    folder = _pack(pipeline, "motion", files | notices, fields, facts, scores, sections)
    return Product(folder, scores, facts, inverted)


def score_model(
    model: Path, test: Dataset, mouth: Path | None = None, thesis: bool = False
) -> dict[str, Any]:
    system = model_system(load_model(model), Mouth.load(mouth) if mouth else None)
    return score(system, test.references(), thesis=thesis)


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
    facts: dict[str, Any] = {
        "model": settings.model.rpartition(":")[2],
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
    return Learned(model, test, sorted(phones | {""}), facts, notices, start)


def _pack(
    pipeline: Pipeline,
    kind: Kind,
    files: dict[str, Path],
    fields: dict,
    facts: dict,
    scores: Summary,
    sections: dict[str, str],
) -> Path:
    card, accent = pipeline.card, pipeline.recipe.corpus.accent
    fields = {"title": card.title, "accent": accent, **fields}
    text = model_card(kind, card, facts, scores, sections)
    return pipeline.workspace.once(kind, _write_folder, kind, files, fields, text)


def _write_folder(folder: Path, kind: Kind, files: dict[str, Path], fields: dict, card: str) -> None:
    for name, source in files.items():
        if source.is_dir():
            shutil.copytree(source, folder / name, dirs_exist_ok=True)
        else:
            shutil.copyfile(source, folder / name)
    (folder / CARD).write_text(card, encoding="utf-8")
    write_manifest(folder, kind, fields)
