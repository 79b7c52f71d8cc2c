"""tonguesynth evaluate"""

import argparse
from pathlib import Path

from synth.cli.train import add_run_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--corpus", type=Path, metavar="DIR", required=True, help="the recordings")
    parser.add_argument("--voice", metavar="V", help="a voice's name, folder or file")
    parser.add_argument("--motion", metavar="M", help="a motion folder (with neither: both built-in models)")
    parser.add_argument("--out", type=Path, metavar="DIR", required=True, help="where the scores go")
    parser.add_argument(
        "--recipe",
        help="how to read the corpus: a name, a TOML file or a run's recipe.json (default: by layout)",
    )
    add_run_options(parser)


def run(options: argparse.Namespace) -> None:
    from synth.training.evaluate import evaluate

    chosen = ("voice", "motion", "recipe", "changes", "jobs", "scheduler")
    metrics = evaluate(options.corpus, options.out, **{name: getattr(options, name) for name in chosen})
    print(*metrics["verdicts"].values(), f"The report is {options.out / 'report.html'}.", sep="\n")
