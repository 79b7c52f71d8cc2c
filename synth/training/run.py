"""Running a recipe from corpus to report."""

import dataclasses
import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from articulatory.core.errors import EnvironmentFault, InputError
from articulatory.core.files import PathLike, write_text
from synth.folders import Kind, manifest_path
from synth.parallel import cores
from synth.training.pipeline import Pipeline
from synth.training.products import Product, make_motion, make_voice, starting_point
from synth.training.recipe import load_recipe
from synth.training.report import write_report
from synth.training.settings import Recipe
from synth.training.simulated import simulate
from synth.training.workers import workers
from synth.training.workspace import Workspace, publish

KINDS: tuple[Kind, ...] = ("voice", "motion")


def train(
    recipe: PathLike,
    corpus: PathLike | None,
    out: PathLike,
    *,
    changes: Sequence[str] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
) -> dict[str, Any]:
    """Leave voice/, motion/, metrics.json and report.html in `out`, and return the metrics.

    `changes` are `key=value` settings. Called again, it goes on where it stopped.
    """
    settings, out = load_recipe(recipe, changes), Path(out)
    for kind in KINDS:
        if getattr(settings, kind).train:
            starting_point(kind, getattr(settings, kind), small=False)
            if (
                (out / kind).exists()
                and not manifest_path(out / kind, kind).exists()
                and any((out / kind).iterdir())
            ):
                raise InputError(
                    f"{out / kind} is not from a run, and would be replaced. Choose another --out."
                )
    with prepared(settings, corpus, out, jobs=jobs, scheduler=scheduler) as pipeline:
        products: dict[str, Product] = {}
        for kind, make in (("motion", make_motion), ("voice", make_voice)):
            if kind in pipeline.usable:
                products[kind] = make(pipeline)
                publish(products[kind].folder, out / kind)
        metrics: dict[str, Any] = {kind: product.scores for kind, product in products.items()}
        if "motion" in products:
            metrics |= {"registration": pipeline.registration.quality, "simulated": pipeline.card.simulated}
        metrics |= {"split": vars(pipeline.parts), "left_out": pipeline.workspace.left_out}
        write_report(out / "report.html", pipeline, products)
        write_json(out / "recipe.json", dataclasses.asdict(pipeline.recipe))
        write_json(out / "metrics.json", metrics | {"seconds": pipeline.workspace.seconds})
    return metrics


@contextmanager
def prepared(
    recipe: Recipe,
    corpus: PathLike | None,
    out: Path,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Iterator[Pipeline]:
    """The checked corpus, with the run folder locked and the workers ready."""
    simulated = bool(recipe.simulation.utterances or recipe.simulation.sentences)
    if simulated and corpus is not None:
        raise InputError("this recipe makes its own corpus. Leave out --corpus.")
    if not simulated and (corpus is None or not Path(corpus).is_dir()):
        raise InputError(f"{corpus} is not a folder." if corpus else "this recipe needs --corpus DIR.")
    if jobs is not None and jobs < 1:
        raise InputError(f"--jobs must be at least 1, not {jobs}.")
    workspace = Workspace(out.resolve() / "stages", jobs or cores())
    workspace.folder.mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(workspace.folder / "lock").acquire(blocking=False)
    except Timeout:
        raise EnvironmentFault(f"another run is using {out}. Wait for it, or choose another --out.") from None
    with lock, workers(workspace.jobs, scheduler):
        recipe, folder = simulate(workspace, recipe) if corpus is None else (recipe, Path(corpus).resolve())
        yield Pipeline(recipe, folder, workspace)


def write_json(path: Path, content: dict[str, Any]) -> None:
    write_text(path, json.dumps(content, indent=1, ensure_ascii=False, default=str) + "\n")
