"""Training and scoring every system on every experiment, with the recipe's own stages."""

import logging
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from articulatory.core.errors import InputError
from articulatory.core.files import PathLike
from articulatory.core.publishing import publishing
from articulatory.shape.loading import load_shape
from articulatory.shape.mouth import Mouth
from synth.corpora.layouts import find_utterances
from synth.experiments import published
from synth.experiments.design import SYSTEMS, TITLES, WITH_ACOUSTICS, Experiment, experiments
from synth.experiments.report import write_results
from synth.folders import Kind
from synth.training.assessing import held_out, score_model
from synth.training.dataset import Dataset
from synth.training.learning import learn, read_curves
from synth.training.pipeline import Pipeline
from synth.training.recipe import load_recipe
from synth.training.results import EXPERIMENTS
from synth.training.run import prepared, write_json
from synth.training.settings import Recipe, Split

# The thesis has no validation set, so the networks' is taken out of its training set.
THESIS_SPLIT = Split(test=published.TEST, validation=30, order="random")
TOLERANCE = 0.03  # in the number of mngu0's utterances: a few lack a file

log = logging.getLogger(__name__)


def run_experiments(
    recipe: PathLike,
    corpus: PathLike | None,
    out: PathLike,
    *,
    changes: Sequence[str] = (),
    systems: Collection[str] = SYSTEMS,
    tables: Collection[str] = TITLES,
    second_shape: Path | None = None,
    thesis: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> str:
    """Leave experiments.md, .html, .json and figure 6.8 in `out`, and return the Markdown.

    `thesis` declares the corpus to be the real mngu0. Called again, it goes on where it stopped.
    """
    settings, out = load_recipe(recipe, changes), Path(out)
    for chosen, known in (systems, SYSTEMS), (tables, TITLES):
        if not chosen or set(chosen) - known.keys():
            raise InputError(f"choose among {', '.join(known)}, not {', '.join(chosen) or 'none'}.")
    if second_shape:
        load_shape(second_shape)  # a wrong file is reported now, not after hours of training
    if thesis:
        settings = _as_thesis(settings, corpus)
    with prepared(settings, corpus, out, EXPERIMENTS, jobs=jobs, scheduler=scheduler) as pipeline:
        results: dict[str, Any] = {
            "corpus": pipeline.card.title,
            "simulated": pipeline.card.simulated,
            "thesis": thesis,
            "setup": f"Networks trained for at most {settings.voice.epochs} epochs with acoustics and "
            f"{settings.motion.epochs} without. All scores but durations are on the natural phone times.",
            "sizes": {},
            "tables": {},
        }
        if not pipeline.parts.test:
            raise InputError("no utterance is left for the test. Raise split.test.")
        for experiment in experiments(pipeline, _possible(pipeline, tables), second_shape):
            names = tuple(stream.name for stream in experiment.streams)
            datasets = pipeline.datasets(names, *experiment.sources, prosody=True)
            kind: Kind = "voice" if experiment.table in WITH_ACOUSTICS else "motion"
            learned = pipeline.signatures(kind, datasets[0].names + datasets[1].names).values()
            datasets[-1], _ = held_out(pipeline, kind, datasets[-1], learned)
            if not datasets[-1].files:
                raise InputError("no utterance is left for the test. Raise split.test.")
            results["sizes"][experiment.table] = [len(dataset.files) for dataset in datasets]
            results["tables"][experiment.table] = {
                system: _train_and_score(pipeline, experiment, kind, system, datasets, thesis)
                for system in SYSTEMS
                if system in systems
            }
        if set(results["tables"]) - {"6.2"}:
            results |= pipeline.registration.steps
            results["setup"] = " ".join([results["setup"], *pipeline.registration.warnings])
        with publishing(out, replaces=EXPERIMENTS) as draft:
            write_json(draft / "experiments.json", results)
            return write_results(draft, results)


def _train_and_score(
    pipeline: Pipeline, experiment: Experiment, kind: Kind, system: str, datasets: list[Dataset], thesis: bool
) -> dict[str, Any]:
    log.info("Table %s, %s: %s", experiment.table, TITLES[experiment.table], SYSTEMS[system])
    model = learn(
        pipeline.workspace, pipeline.recipe, kind, experiment.streams, datasets, model=system, durations=True
    )
    test = replace(datasets[-1], trimmed=not thesis)
    if experiment.mouth:
        test = replace(test, streams=tuple(Mouth.load(experiment.mouth).coils))
    result = pipeline.workspace.value("experiment-scores", score_model, model, test, experiment.mouth, thesis)
    return result | {"curves": read_curves(model)}


def _possible(pipeline: Pipeline, tables: Collection[str]) -> list[str]:
    if "motion" not in pipeline.usable:
        raise InputError("the experiments need a corpus with EMA, and a recipe that trains motion on it.")
    possible = [
        table
        for table in TITLES
        if table in tables and (table not in WITH_ACOUSTICS or "voice" in pipeline.usable)
    ]
    if skipped := sorted(set(tables) - set(possible)):
        message = (
            f"table {' and '.join(skipped)} cannot be made without audio and a recipe that trains a voice."
        )
        if not possible:
            raise InputError(message)
        log.warning(message)
    return possible


def _as_thesis(recipe: Recipe, corpus: PathLike | None) -> Recipe:
    if corpus is None or recipe.corpus.layout != "mngu0" or recipe.card.simulated:
        raise InputError("--thesis is only for the real mngu0 corpus, with the mngu0 recipe and --corpus.")
    if replace(recipe.split, seed=0, file_sets=False) != Split():
        raise InputError("--thesis uses the thesis's split sizes. Of the split, only split.seed may be set.")
    found = sum(each.ema is not None for each in find_utterances(Path(corpus), "mngu0"))
    if abs(found / published.UTTERANCES - 1) > TOLERANCE:
        raise InputError(
            f"--thesis is only for the whole of mngu0's day 1, which has {published.UTTERANCES} utterances. "
            f"{corpus} has {found} with EMA. Leave out --thesis."
        )
    return replace(recipe, split=replace(THESIS_SPLIT, seed=recipe.split.seed))
