"""What commands share: options, numbers that have a range, and the names of their outputs."""

import argparse
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count
from os.path import lexists
from pathlib import Path
from typing import Any, TypeVar

from articulatory.render.formats import Result, format_suffix, suffixes, writer
from synth.cli.paths import refuse_inputs

NAME = "{name}"
Number = TypeVar("Number", int, float)


def add_outputs(parser: argparse.ArgumentParser, what: str, *, required: bool = False) -> None:
    options: dict[str, Any] = {"type": Path, "action": "append", "default": [], "required": required}
    parser.add_argument("-o", "--output", metavar="FILE", help=f"{what}; may repeat", **options)


def add_speaking_options(parser: argparse.ArgumentParser) -> None:
    add_outputs(parser, " ".join(suffixes()))
    parser.add_argument("--motion", metavar="M", help="a motion folder (default: built in, simulated)")
    parser.add_argument("--lexicon", type=Path, metavar="FILE", help="your own pronunciations")
    parser.add_argument(
        "--anatomy", metavar="A", help="another tongue: weights (size=1,width=-2) or an .npz from register"
    )
    add_head_options(parser)


def speaking_inputs(options: argparse.Namespace) -> list[Path | None]:
    """The files that both `say` and `animate` may read."""
    anatomy = options.anatomy and Path(options.anatomy)
    return [options.file, options.labels, options.lexicon, options.head, anatomy]


def add_head_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--head", type=Path, metavar="AVATAR", help="your .glb or .vrm, to speak in .glb, .json and .html"
    )
    parser.add_argument(
        "--head-fit", metavar="F", help="corrections, such as up=2,forward=-1,size=0.9,jawOpen=MyTarget"
    )


def outputs(
    given: list[Path] | None,
    stem: str,
    defaults: list[str],
    inputs: Iterable[Path | None],
    result: Result = "clip",
) -> list[Path]:
    """The files to write, checked before any long work. Default names never replace a file."""
    if not given:
        return free_names(stem, defaults)
    for path in given:
        writer(path, result)
    refuse_inputs(given, filter(None, inputs))
    return given


def free_names(stem: str, endings: list[str], names: Sequence[str] = (NAME,)) -> list[Path]:
    """The first of stem, stem-2 and so on with which no file exists, whichever name stands for NAME."""
    stems = chain([stem], (f"{stem}-{number}" for number in count(2)))
    candidates = ([Path(each + ending) for ending in endings] for each in stems)
    return next(
        some
        for some in candidates
        if not any(lexists(path) for name in names for path in named_files(some, name))
    )


def name_patterns(given: list[Path], *, several: bool) -> list[Path]:
    """Of several results, each has its name in its files: at NAME, or else before the format's suffix."""

    def pattern(path: Path) -> Path:
        suffix = format_suffix(path) or path.suffix
        stem = path.name[: len(path.name) - len(suffix)]
        return path.with_name(f"{stem}_{NAME}{path.name.removeprefix(stem)}")

    return [pattern(path) if several and NAME not in str(path) else path for path in given]


def named_files(patterns: list[Path], name: str) -> list[Path]:
    return [Path(str(pattern).replace(NAME, name)) for pattern in patterns]


def between(low: Number, high: Number) -> Callable[[str], Number]:
    """Whole numbers if the bounds are. A decimal comma is accepted."""

    def number(text: str) -> Number:
        value = type(low)(text.replace(",", "."))
        if not low <= value <= high:
            raise argparse.ArgumentTypeError(f"{text} is not between {low:g} and {high:g}")
        return value

    return number
