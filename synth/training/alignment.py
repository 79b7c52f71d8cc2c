"""The stages that give each utterance its timeline: from labels, or by aligning its text."""

import json
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from pkgutil import resolve_name

from articulatory.core.errors import InputError
from articulatory.core.files import Lazy, read_arrays, write_text
from articulatory.core.timeline import Interval
from articulatory.render.textgrid import write_tiers
from synth.alignment.kinds import ALIGNERS, Sound, choose_aligner
from synth.alignment.packed import ALIGNER, SETTINGS
from synth.alignment.trained import Transcript, refine_recording
from synth.corpora.corpus import LabelSettings, load_timeline, native_audio, only, transcribe
from synth.corpora.pairing import Utterance
from synth.streams import Frames
from synth.training.dataset import read_timeline, write_timeline
from synth.training.settings import Align, Recipe
from synth.training.workspace import Workspace

_ALIGNER = Path(ALIGNER).name


def align(
    workspace: Workspace,
    utterances: list[Utterance],
    labelled: set[str],
    training: list[str],
    features: Callable[[], dict[str, Path]],
    corpus: LabelSettings,
    settings: Align,
) -> dict[str, Path]:
    """Timeline files. `features` is called only if the aligner has to be trained on this corpus."""
    aligner, corpus = choose_aligner(settings.aligner, corpus.language), only(LabelSettings, corpus)
    inputs = {each.name: (replace(each, ema=None),) for each in utterances}
    has_labels = {name: inputs[name] for name in inputs if settings.labels and name in labelled}
    bare = {name: inputs[name] for name in inputs if name not in has_labels}
    timelines = workspace.each("labels", _from_labels, has_labels, corpus)

    def learned(aligner: str, transcripts: Mapping[str, Path | str]) -> Path:
        files = features()
        known = [
            (files[name], transcripts[name]) for name in training if name in files and name in transcripts
        ]
        return workspace.once("aligner", _train_aligner, aligner, known, corpus) / _ALIGNER

    if bare and ALIGNERS[aligner].train:
        files, texts = features(), {name: utterance.text for name, (utterance,) in bare.items()}
        jobs: dict[str, tuple] = {name: (*bare[name], files[name]) for name in bare if name in files}
        timelines |= workspace.each(
            "align", _align, jobs, aligner, learned(aligner, {**texts, **timelines}), corpus
        )
    else:
        jobs = {name: (*bare[name], None) for name in bare}
        timelines |= workspace.each("align", _align, jobs, aligner, None, corpus)
    if settings.refine:
        files = features()
        pairs = {name: (files[name], path) for name, path in timelines.items() if name in files}
        timelines |= workspace.each("refine", _refine, pairs, learned("trained", timelines))
    return timelines


def packed(
    workspace: Workspace,
    features: dict[str, Path],
    timelines: dict[str, Path],
    training: list[str],
    recipe: Recipe,
) -> Path:
    """The folder of an aligner for new recordings. It learns from the models' own timelines."""
    known = [(features[name], timelines[name]) for name in training if name in features and name in timelines]
    return workspace.once(
        "packed-aligner", _pack, known, only(LabelSettings, recipe.corpus), recipe.voice.sample_rate
    )


def _pack(
    folder: Path, known: list[tuple[Path, Path | str]], corpus: LabelSettings, sample_rate: int
) -> None:
    _train_aligner(folder, "trained", known, corpus)
    write_text(
        folder / Path(SETTINGS).name, json.dumps({"language": corpus.language, "sample_rate": sample_rate})
    )


def export(folder: Path, timelines: dict[str, Path], utterances: dict[str, Utterance]) -> None:
    """A TextGrid for each utterance, on the clock of its audio file."""
    folder.mkdir()
    for name, path in timelines.items():
        timeline, start = read_timeline(path), (utterances[name].span or (0,))[0]
        tiers = {
            tier: [Interval(each.label, start + each.start, start + each.end) for each in intervals]
            for tier, intervals in (("words", timeline.words), ("phones", timeline.phones))
        }
        write_tiers(tiers, start + timeline.duration, folder / f"{name}.TextGrid")


def _from_labels(path: Path, utterance: Utterance, corpus: LabelSettings) -> None:
    timeline = load_timeline(utterance, corpus)
    if timeline is None:
        raise InputError("its labels have no times.")
    write_timeline(path, timeline)


def _train_aligner(
    folder: Path, aligner: str, known: list[tuple[Path, Path | str]], corpus: LabelSettings
) -> None:
    def load(pair: tuple[Path, Path | str]) -> tuple[Frames, Transcript]:
        features, said = pair
        return read_arrays(features), transcribe(said, corpus) if isinstance(said, str) else read_timeline(
            said
        )

    resolve_name(ALIGNERS[aligner].train)(Lazy(load, known)).save(folder / _ALIGNER)


def _align(
    path: Path,
    utterance: Utterance,
    features: Path | None,
    aligner: str,
    learned: Path | None,
    corpus: LabelSettings,
) -> None:
    sound = Sound(*native_audio(utterance), read_arrays(features) if features else {})
    spoken = transcribe(utterance.text, corpus)
    write_timeline(path, resolve_name(ALIGNERS[aligner].align)(sound, spoken, utterance.text, learned))


def _refine(path: Path, features: Path, timeline: Path, learned: Path) -> None:
    write_timeline(path, refine_recording(read_arrays(features), read_timeline(timeline), learned))
