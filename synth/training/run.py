"""Running a recipe from corpus to report."""

import dataclasses
import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from articulatory.core.errors import EnvironmentFault, InputError
from articulatory.core.files import PathLike, copy_into, write_text
from articulatory.core.parallel import cores
from articulatory.core.publishing import publishing
from synth.corpora.corpus import forget_files
from synth.evaluation.assessment import metrics_of, write_scores
from synth.folders import KINDS, Kind, manifest_path
from synth.training.alignment import export
from synth.training.pipeline import Pipeline
from synth.training.preflight import check_motion, check_start
from synth.training.products import Product, make_motion, make_voice
from synth.training.recipe import load_recipe
from synth.training.report import Subject, write_report
from synth.training.results import ALIGNMENTS, METRICS, RECIPE, REPORT, SCORES, TRAINING, claim, editable
from synth.training.settings import Recipe
from synth.training.simulated import simulate
from synth.training.workers import workers
from synth.training.workspace import Workspace


def train(
    recipe: PathLike,
    corpus: PathLike | None,
    out: PathLike,
    *,
    changes: Sequence[str] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
) -> dict[str, Any]:
    """Leave the models, their scores, the alignments and report.html in `out`, and return the metrics.

    `changes` are `key=value` settings. Called again, it goes on where it stopped.
    """
    settings, out = load_recipe(recipe, changes), Path(out)
    kinds = [kind for kind in KINDS if getattr(settings, kind).train]
    for kind in kinds:
        check_start(kind, getattr(settings, kind), out)
    with prepared(settings, corpus, out, TRAINING, kinds, jobs=jobs, scheduler=scheduler) as pipeline:
        products: dict[str, Product] = {
            kind: make(pipeline)
            for kind, make in (("motion", make_motion), ("voice", make_voice))
            if kind in pipeline.usable
        }
        subjects: dict[str, Subject] = {kind: products[kind].subject for kind in KINDS if kind in products}
        assessments = {kind: subject.assessment for kind, subject in subjects.items()}
        metrics = metrics_of(assessments)
        if "motion" in products:
            metrics |= {"registration": pipeline.registration.quality, "simulated": pipeline.card.simulated}
            metrics |= pipeline.registration.steps
            if inverted := subjects["motion"].inversion:
                metrics["inversion"] = inverted
        metrics |= {"split": vars(pipeline.parts), "left_out": pipeline.workspace.left_out}
        earlier = [
            kind for kind in KINDS if kind not in products and manifest_path(out / kind, kind).exists()
        ]
        metrics |= {"from_earlier_run": earlier} if earlier else {}
        with publishing(out, editable=editable, replaces=[*products, ALIGNMENTS]) as draft:
            for name, product in products.items():
                copy_into(product.folder, draft / name)
            write_report(draft / REPORT, pipeline, subjects, earlier)
            write_scores(draft / SCORES, assessments)
            export(draft / ALIGNMENTS, pipeline.timelines, pipeline.utterances)
            write_json(draft / RECIPE, dataclasses.asdict(pipeline.recipe))
            write_json(draft / METRICS, metrics | {"seconds": pipeline.workspace.seconds})
    return metrics


@contextmanager
def prepared(
    recipe: Recipe,
    corpus: PathLike | None,
    out: Path,
    names: Collection[str],
    kinds: Collection[Kind] = (),
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Pipeline]:
    """The checked corpus, with the run folder locked and the workers ready.

    `names` and `kinds` are the files and models that will be published in `out`.
    """
    simulated = bool(recipe.simulation.utterances or recipe.simulation.sentences)
    if simulated and corpus is not None:
        raise InputError("this recipe makes its own corpus. Leave out --corpus.")
    if not simulated and (corpus is None or not Path(corpus).is_dir()):
        raise InputError(f"{corpus} is not a folder." if corpus else "this recipe needs --corpus DIR.")
    if jobs is not None and jobs < 1:
        raise InputError(f"--jobs must be at least 1, not {jobs}.")
    if recipe.motion.train:
        check_motion(recipe.motion)
    forget_files()
    workspace = Workspace(out.resolve() / "stages", jobs or cores())
    workspace.folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(workspace.folder / "lock").acquire(blocking=False)
    except Timeout:
        raise EnvironmentFault(f"another run is using {out}. Wait for it, or choose another --out.") from None
    with lock, workers(workspace.jobs, scheduler):
        claim(out, names, kinds)
        recipe, folder = simulate(workspace, recipe) if corpus is None else (recipe, Path(corpus).resolve())
        yield Pipeline(recipe, folder, workspace)


def write_json(path: Path, content: dict[str, Any]) -> None:
    write_text(path, json.dumps(content, indent=1, ensure_ascii=False, default=str) + "\n")
