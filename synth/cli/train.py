"""tonguesynth train"""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "recipe", metavar="RECIPE", help="mngu0, mocha, hprc, usc-timit, voice, demo or a TOML file"
    )
    parser.add_argument("--corpus", type=Path, metavar="DIR", help="the recordings (demo needs none)")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="where the run goes (default: ./run)", default="run"
    )
    add_run_options(parser)


def add_run_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        dest="changes",
        metavar="KEY=VALUE",
        help="change a recipe setting",
    )
    parser.add_argument("--jobs", type=int, metavar="N", help="cores to use (default: all)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="a Dask cluster for the per-utterance stages")


def run(options: argparse.Namespace) -> None:
    from synth.training.run import train

    metrics = train(
        options.recipe,
        options.corpus,
        options.out,
        changes=options.changes,
        jobs=options.jobs,
        scheduler=options.scheduler,
    )
    print(*metrics["verdicts"].values(), sep="\n")
    print(f"Done. The report is {options.out / 'report.html'}.")
