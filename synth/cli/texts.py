"""The text that a command is given."""

import argparse
import sys
from os.path import isfile
from pathlib import Path
from tempfile import TemporaryDirectory

from articulatory.core.errors import InputError
from synth.text.files import LARGEST_TEXT, read_prose


def given_text(options: argparse.Namespace) -> str:
    """From `text`, else from `file`, else from standard input."""
    if options.text is not None:
        if options.text.lower().endswith(".txt") and isfile(options.text):  # noqa: PTH113
            raise InputError(f"{options.text} is a file. To use the text in it, write -f {options.text}.")
        return options.text
    if options.file and str(options.file) != "-":
        if options.file.is_file():
            return read_prose(options.file, options.file)
        with options.file.open("rb") as pipe:
            return _piped(pipe.read(LARGEST_TEXT + 1), options.file)
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError('there is nothing to say. Give a text, as in: tonguesynth say "Hello there."')
    return _piped(sys.stdin.buffer.read(LARGEST_TEXT + 1), "standard input")


def _piped(content: bytes, name: object) -> str:
    with TemporaryDirectory() as folder:
        (path := Path(folder, "text")).write_bytes(content)
        return read_prose(path, name)
