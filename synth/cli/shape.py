"""`tonguesynth shape`: build, evaluate and convert shape models."""

import argparse
import logging
from dataclasses import replace
from os.path import isfile
from pathlib import Path
from typing import Any

from articulatory.core.errors import InputError
from articulatory.core.files import find_notices, read_text
from articulatory.shape.loading import load_shape, model_suffix, save_shape
from synth.cli.options import add_outputs, between

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    meshes: dict[str, Any] = {
        "type": Path,
        "metavar": "MESHES",
        "help": "a folder of registered meshes, or its YAML list",
    }

    build = actions.add_parser("build", help="make a model from registered meshes")
    build.add_argument("meshes", **meshes)
    add_outputs(build, ".npz or .yaml", required=True)
    build.add_argument(
        "--anatomy", type=between(1, 1000), default=12, metavar="N", help="most anatomy weights (12)"
    )
    build.add_argument("--pose", type=between(1, 1000), default=8, metavar="N", help="most pose weights (8)")
    build.add_argument("--palate", type=Path, metavar="MESH", help="a palate in the frame of the tongues")

    terms: dict[str, Any] = {
        "metavar": "TEXT",
        "help": "its licence, or a file with it; goes into every output",
    }
    build.add_argument("--terms", **terms)

    judge = actions.add_parser("evaluate", help="measure compactness, generalisation and specificity")
    judge.add_argument("meshes", **meshes)
    add_outputs(judge, ".html with plots, or .json")
    judge.add_argument(
        "--samples", type=between(10, 100_000), default=1000, help="random tongues per model size (1000)"
    )

    convert = actions.add_parser("convert", help="write a model as .npz or as the thesis's YAML")
    convert.add_argument("model", type=Path, nargs="?", help="default: the built-in model")
    add_outputs(convert, ".npz or .yaml", required=True)
    convert.add_argument("--terms", **terms)


def run(options: argparse.Namespace) -> None:
    from articulatory.shape.collection import read_collection

    if options.action == "evaluate":
        return evaluate(options)
    for path in options.output:
        model_suffix(path)
    if options.action == "build":
        collection = read_collection(options.meshes, palate=options.palate)
        model = collection.model(anatomy_size=options.anatomy, pose_size=options.pose)
    else:
        model = load_shape(options.model)
    model = replace(model, terms=_terms(options) or model.terms)
    for path in options.output:
        save_shape(model, path)
        log.info("%s: %d anatomy and %d pose weights.", path, model.anatomy_size, model.pose_size)


def _terms(options: argparse.Namespace) -> str:
    """As stated, or else those that lie beside the meshes."""
    if options.terms:
        return read_text(options.terms).strip() if isfile(options.terms) else options.terms  # noqa: PTH113
    if options.action != "build":
        return ""
    notices = find_notices(options.meshes if options.meshes.is_dir() else options.meshes.parent)
    return "\n\n".join(read_text(path).strip() for path in notices.values())


def evaluate(options: argparse.Namespace) -> None:
    from articulatory.shape import evaluation, evaluation_report
    from articulatory.shape.collection import read_collection

    for path in options.output:
        if path.suffix.lower() not in (".html", ".json"):
            raise InputError(f"{path}: an evaluation is written as .html or .json.")
    result = evaluation.evaluate(read_collection(options.meshes), samples=options.samples)
    print(evaluation_report.describe_data(result))
    print("{:8} {:>7} {:>13} {:>20} {:>17}".format(*evaluation_report.HEADER))
    for row in evaluation_report.rows(result):
        print("{:8} {:7} {:13.1f} {:20.2f} {:17.2f}".format(*row).replace("nan", "  -"))
    for path in options.output:
        evaluation_report.save_evaluation(result, options.meshes.resolve().name, path)
