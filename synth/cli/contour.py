"""`tonguesynth contour`: learn the midsagittal contour from tracings, and reconstruct it from pellets."""

import argparse
import logging
from pathlib import Path

from articulatory.core.errors import InputError
from articulatory.ema.setup import Setup
from articulatory.render.formats import save, suffixes
from synth.cli.options import add_outputs, between, outputs
from synth.cli.paths import marking
from synth.cli.recordings import add_setup_options, take_files
from synth.corpora.corpus import only

log = logging.getLogger(__name__)


def places(text: str) -> list[float]:
    return [float(place) for place in text.replace(",", " ").split()]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    learn = actions.add_parser("train", help="learn one speaker's contours, or adapt a model to a few")
    learn.add_argument("contours", type=Path, nargs="+", help="AAA exports, EdgeTrak .con or CSV files")
    learn.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL", help="an .npz file")
    source = learn.add_mutually_exclusive_group()
    source.add_argument(
        "--landmarks", type=places, help="where pellets sit, from 1 at the tip to 24 (4,9,14)"
    )
    source.add_argument("--adapt", type=Path, metavar="MODEL", help="start from another speaker's model")
    learn.add_argument("--scale", type=between(1e-6, 1e3), metavar="MM", help="mm per pixel or other unit")
    learn.add_argument("--axes", help="where x and y point (forward,up; for EdgeTrak forward,down)")

    apply = actions.add_parser("reconstruct", help="contours and constrictions from EMA or microbeam")
    apply.add_argument("recording", type=Path, metavar="EMA")
    add_outputs(apply, f"{' '.join(suffixes('contours'))} (NAME-contours.csv and .png)")
    apply.add_argument("--model", type=Path, help="default: one made from the shape model")
    apply.add_argument("--no-adapt", action="store_true", help="the model has this speaker and this frame")
    apply.add_argument("--shape", type=Path, metavar="MODEL", help="default: the built-in tongue")
    apply.add_argument("--palate", type=Path, help="a trace or a mesh; default: estimated")
    add_setup_options(apply)


def run(options: argparse.Namespace) -> None:
    (learn if options.action == "train" else apply)(options)


def learn(options: argparse.Namespace) -> None:
    from articulatory.contour.adaptation import adapt_to_contours
    from articulatory.contour.model import LANDMARKS, ContourModel, train
    from articulatory.contour.tracings import read_contours

    if options.output.suffix.lower() != ".npz":
        raise InputError(f"{options.output}: a contour model is an .npz file.")
    contours = read_contours(options.contours, scale=options.scale, axes=options.axes)
    if options.adapt:
        model = adapt_to_contours(ContourModel.load(options.adapt), contours)
        outcome = "adapted"
    else:
        model, choice = train(contours, options.landmarks or LANDMARKS)
        outcome = f"width {choice.width:g} mm, penalty {choice.penalty:.2g}"
        outcome += f", cross-validated error {choice.error:.2f} mm"
    model.save(options.output)
    log.info("%s: %d contours, %s.", options.output, len(contours.points), outcome)


def apply(options: argparse.Namespace) -> None:
    from articulatory.contour.model import ContourModel
    from articulatory.contour.reconstruction import reconstruct
    from articulatory.shape.loading import load_shape
    from synth.corpora.corpus import LabelSettings
    from synth.corpora.takes import find_takes, load_takes
    from synth.listening.takes import aligned

    source = options.recording
    (takes,) = find_takes([source]).values()
    paths = outputs(
        options.output, f"{source.stem}-contours", [".csv", ".png"], take_files(takes[0]), "contours"
    )
    if options.no_adapt and not options.model:
        raise InputError("--no-adapt needs a --model that was trained in the recording's frame.")
    model = ContourModel.load(options.model) if options.model else None
    recording = aligned(load_takes(takes, only(Setup, options), LabelSettings())[0], "us")[0]
    shape = load_shape(options.shape)
    result = reconstruct(recording, shape, model, adapt=not options.no_adapt, palate=options.palate)
    for path in paths:
        with marking([path], [source.parent]):
            save(result, path, "contours")
        log.info("Wrote %s.", path)
