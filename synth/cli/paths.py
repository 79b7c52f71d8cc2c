"""Keeping every command's outputs off its inputs."""

import argparse
import os
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from os.path import isfile
from pathlib import Path

from articulatory.core.errors import InputError
from articulatory.core.files import NEVER_SOUGHT, is_result, marking_results
from synth.folders import model_folder_of

OUTPUTS = ("output", "report")
NO_INPUTS = (*OUTPUTS, "out", "command", "action", "text")


@contextmanager
def sparing_inputs(options: argparse.Namespace) -> Iterator[None]:
    """Around a command. Whatever file or folder one of its other options names counts as an input."""
    written = _paths(options, OUTPUTS)
    read = _paths(options, [name for name in vars(options) if name not in NO_INPUTS])
    # Piper keeps a voice's settings beside it.
    refuse_inputs(written, read + [Path(f"{path}.json") for path in read if path.suffix == ".onnx"])
    with marking(written, filter(os.path.isdir, read)):
        yield


def refuse_inputs(outputs: Iterable[Path], inputs: Iterable[Path]) -> None:
    """Raise for an output that would replace an input, a file in a folder of inputs, or part of a model."""
    sources = {_identity(path): path for path in filter(os.path.exists, inputs)}
    folders = list(filter(os.path.isdir, sources.values()))
    for path in filter(os.path.isfile, outputs):
        cause = ""
        if _identity(path) in sources:
            cause = "is an input of this command"
        elif model := model_folder_of(path):
            cause = f"is part of the model in {model}"
        elif (home := _home(path, folders)) and not is_result(path):
            cause = f"is an input of this command, as a file in {home}"
        if cause:
            raise InputError(f"{path} {cause}. Choose another name for the output.")


def marking(outputs: Iterable[Path], folders: Iterable[Path]) -> AbstractContextManager[None]:
    """Within this block, those of the outputs that lie in these folders of inputs are marked as results."""
    due, folders = set(outputs), list(folders)
    return marking_results(lambda path: path in due and _home(path, folders))


def _home(path: Path, inputs: Iterable[Path]) -> Path | None:
    """The folder in which a command could come upon it, as it is named or where its links lead."""
    if path.suffix.lower() in NEVER_SOUGHT:
        return None
    places = {*Path(os.path.abspath(path)).parents, *path.resolve().parents}  # noqa: PTH100
    around = {_identity(place) for place in places if place.exists()}
    return next((folder for folder in inputs if _identity(folder) in around), None)


def _identity(path: Path) -> tuple[int, int]:
    """The same for every name of a file: links, and other case where the file system ignores it."""
    status = path.stat()
    return status.st_dev, status.st_ino


def _paths(options: argparse.Namespace, names: Iterable[str]) -> list[Path]:
    values = [getattr(options, name, None) for name in names]
    each = [one for value in values for one in (value if isinstance(value, list) else [value])]
    # Text such as `--voice bdl` or `--accent us` may be the name of an output folder by chance.
    return [Path(one) for one in each if isinstance(one, Path) or (isinstance(one, str) and isfile(one))]  # noqa: PTH113
