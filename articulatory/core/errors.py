"""The two exceptions that users are meant to see, and the optional packages whose absence is one of them."""

from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """A file, text or setting cannot be used. The message names it, the cause and, if known, the cure."""


class EnvironmentFault(RuntimeError):
    """The machine lacks a program, a package, a port or a lock. The same input may work once it has it."""


EXTRAS = {
    "train": "torch pyworld numba filelock joblib pydantic fsspec aiohttp psutil",
    "video": "numba",
    "serve": "fastapi uvicorn starlette",
    "mri": "nibabel pydicom skimage",
    "piper": "piper",
    "listen": "safetensors",
    "meshopt": "meshopt",
    "cluster": "distributed",
}


@contextmanager
def needing_extras(likeliest: str = "") -> Iterator[None]:
    """Turn the failed import of an optional package into advice on which extra to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        package = (error.name or "").partition(".")[0]
        for extra in (likeliest, *EXTRAS):
            if package in EXTRAS.get(extra, "").split():
                raise EnvironmentFault(
                    f'this needs {package}. In the project\'s folder, run: pip install ".[{extra}]"'
                    " (or put the wheel's file name in place of the dot)."
                ) from error
        raise


@contextmanager
def naming(path: object) -> Iterator[None]:
    """Put the file's name before the message of any InputError."""
    try:
        yield
    except InputError as error:
        error.args = (f"{path}: {error}",)
        raise
