"""The stages that score a voice or a motion, and its baselines, on recordings that it has not seen."""

import json
import logging
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from articulatory.shape.mouth import Mouth
from synth.corpora.signatures import recognised
from synth.evaluation.assessment import MEAN, PHONE_MEAN, START, Assessment
from synth.evaluation.baselines import Means, centred
from synth.evaluation.scoring import System, model_system, motion_system, score
from synth.folders import MODEL as MODEL_FOLDER
from synth.folders import Kind, manifest_path
from synth.models.kinds import load_model
from synth.motion import Motion
from synth.training.dataset import Dataset, read_timeline
from synth.training.pipeline import Pipeline
from synth.training.selection import spread

CENTRING_SAMPLE = 30  # utterances

log = logging.getLogger(__name__)


def held_out(pipeline: Pipeline, kind: Kind, test: Dataset, seen: Iterable[str]) -> tuple[Dataset, list[str]]:
    """The test set without the recordings that have these signatures, and the names of those."""
    known = recognised(kind, pipeline.signatures(kind, test.names), seen)
    if known:
        log.warning(
            "%s: %d recordings are not scored, because the model has learned from them.", kind, len(known)
        )
    return test.without(known), known


def assess(
    pipeline: Pipeline,
    kind: Kind,
    results: dict[str, dict[str, Any]],
    others: Dataset,
    test: Dataset,
    start: Path | None = None,
) -> Assessment:
    """`results` with the baselines, which learn from `others`. If those are none, from the rest of `test`."""
    if kind == "voice" and start:
        rate = json.loads(manifest_path(start, kind).read_bytes())["sample_rate"]
        start = start if rate == pipeline.recipe.voice.sample_rate else None  # else its spectra are others
    if test.files and len(others.files) + len(test.files) > 1:
        results = results | pipeline.workspace.value(
            f"{kind}-baselines", _baselines, kind, others, test, start
        )
    texts = {
        name: read_timeline(files[0]).text or pipeline.utterances[name].text
        for name, files in zip(test.names, test.files, strict=True)
    }
    return Assessment(kind, texts, results, simulated=kind == "motion" and pipeline.card.simulated)


def _baselines(kind: Kind, others: Dataset, test: Dataset, start: Path | None) -> dict[str, dict[str, Any]]:
    means = Means((others if others.files else test).references(), leave_out=not others.files)
    systems: dict[str, System] = {}
    if start and kind == "voice":
        systems[START] = model_system(load_model(start / MODEL_FOLDER))
    elif start:
        systems[START] = in_place(motion_system(Motion.load(start)), others, test)
    for name in (PHONE_MEAN, MEAN):
        systems[name] = means.system(by_phone=name == PHONE_MEAN, durations=kind == "voice")
    return {name: score(system, test.references()) for name, system in systems.items()}


def in_place(system: System, others: Dataset, test: Dataset) -> System:
    """Centred on the speaker's coils, never by the utterance that is scored."""
    if others.files:
        return centred(
            system, replace(others, files=tuple(spread(list(others.files), CENTRING_SAMPLE))).references()
        )
    return centred(system, test.references(), leave_out=True)


def score_model(
    model: Path, test: Dataset, mouth: Path | None = None, thesis: bool = False
) -> dict[str, Any]:
    system = model_system(load_model(model), Mouth.load(mouth) if mouth else None)
    return score(system, test.references(), thesis=thesis)
