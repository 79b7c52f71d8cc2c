"""What the experiments are. Each is only a choice of streams."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from articulatory.ema.recording import TONGUE_COILS
from articulatory.shape.loading import load_shape
from articulatory.shape.model import BUILT_IN
from articulatory.shape.mouth import Mouth
from articulatory.tract.channels import POSE
from synth.models.kinds import MODELS
from synth.streams import Stream
from synth.training.acoustics import acoustic_streams
from synth.training.articulation import RegisteredCorpus, register_corpus
from synth.training.pipeline import Pipeline

SYSTEMS = {name: kind.title for name, kind in MODELS.items()}
TITLES = {
    "6.2": "acoustics only",
    "6.3": "acoustics and coils jointly",
    "6.4": "all coils",
    "6.5": "tongue coils",
    "6.6": "tongue pose",
    "6.7": "tongue pose in a second shape model",
}
WITH_ACOUSTICS = ("6.2", "6.3")
COIL_WEIGHT = 0.1  # in a network's loss: six coils together then count about as much as the spectrum
FEWER_POSE_WEIGHTS = 6  # as in the thesis's second model; its first had 13


@dataclass(frozen=True)
class Experiment:
    table: str
    streams: tuple[Stream, ...]
    sources: tuple[dict[str, Path], ...]  # each utterance's files that hold the streams and the coils
    mouth: Path | None = None  # which turns POSE into coils


def experiments(pipeline: Pipeline, tables: list[str], second_shape: Path | None) -> Iterator[Experiment]:
    """The experiment behind each table. Only the stages that it needs are run."""
    for table in tables:
        if table in ("6.6", "6.7"):
            fitted = pipeline.registration if table == "6.6" else _register_again(pipeline, second_shape)
            pose = Stream(POSE, len(Mouth.load(fitted.mouth_file).basis))
            yield Experiment(table, (pose,), (fitted.files,), fitted.mouth_file)
            continue
        streams: list[Stream] = []
        sources = []
        if table in WITH_ACOUSTICS:
            streams += acoustic_streams(next(iter(pipeline.features.values())))
            sources.append(pipeline.features)
        if table != "6.2":
            coils = pipeline.registration.coils
            streams += [
                Stream(coil, 3, COIL_WEIGHT) for coil in coils if table != "6.5" or coil in TONGUE_COILS
            ]
            sources.append(pipeline.registration.files)
        yield Experiment(table, tuple(streams), tuple(sources))


def _register_again(pipeline: Pipeline, shape: Path | None) -> RegisteredCorpus:
    recipe, workspace = pipeline.recipe, pipeline.workspace
    shape = shape or workspace.once("second-shape", _truncate, recipe.motion.shape or BUILT_IN) / "shape.npz"
    utterances = [pipeline.utterances[name] for name in pipeline.registration.files]
    recipe = replace(recipe, motion=replace(recipe.motion, shape=shape, mouth=None))
    return register_corpus(workspace, utterances, pipeline.timelines, pipeline.parts, recipe)


def _truncate(folder: Path, source: Path) -> None:
    shape = load_shape(source)
    replace(shape, core=shape.core[:, : 1 + FEWER_POSE_WEIGHTS]).save(folder / "shape.npz")
