"""Sound as 16-bit mono WAV."""

import wave
from collections.abc import Iterable
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.core.errors import InputError
from articulatory.core.files import PathLike, replacing
from articulatory.tract.animation import Clip


def write(clip: Clip, path: Path) -> None:
    if clip.audio is None:
        raise InputError("this result has no sound to write.")
    path.write_bytes(encode_wav(clip.audio, clip.sample_rate))


def write_wav(path: PathLike, chunks: Iterable[Floats], sample_rate: int) -> None:
    """Write each chunk as it comes, so that memory does not grow with the length."""
    with replacing(path) as draft, draft.open("wb") as file:
        _write(file, chunks, sample_rate)


def encode_wav(samples: Floats, sample_rate: int) -> bytes:
    file = BytesIO()
    _write(file, [samples], sample_rate)
    return file.getvalue()


def to_pcm(samples: Floats) -> Ints:
    return np.rint(np.asarray(samples) * 32768).clip(-32768, 32767).astype(np.int16)


def _write(file: BinaryIO, chunks: Iterable[Floats], sample_rate: int) -> None:
    # The standard library's writer, unlike libsndfile, reports a full disk as an OSError.
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, sample_rate, 0, "NONE", ""))
        for chunk in chunks:
            sound.writeframes(to_pcm(chunk).tobytes())
