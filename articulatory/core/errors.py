"""The two exceptions that users are meant to see, and the optional packages whose absence is one of them."""

import re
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


@contextmanager
def needing_memory() -> Iterator[None]:
    """Turn a failed allocation into advice, also where a reader took it for a damaged file."""
    try:
        yield
    except Exception as error:
        if not lacks_memory(error):
            raise
        raise EnvironmentFault(
            "out of memory. Allow the command more, or give it a shorter input or fewer --jobs."
        ) from error


def lacks_memory(error: BaseException | None) -> bool:
    """ONNX Runtime, torch, threads and the loader of libraries say so only in words."""
    words = r"(?i)bad.alloc|allocate memory|out of memory|start new thread|failed to map segment"
    return error is not None and (
        isinstance(error, MemoryError)
        or (not isinstance(error, InputError) and bool(re.search(words, str(error))))
        or lacks_memory(error.__cause__)
    )
