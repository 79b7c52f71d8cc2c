"""Reading recordings: WAV, FLAC, NIST SPHERE, AIFF, Ogg, MP3 and whatever else libsndfile opens."""

from pathlib import Path

import numpy as np
import soundfile
import soxr

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.files import PathLike
from articulatory.ema.mview import read_contents

LONGEST = 3600  # seconds
LOWEST_RATE, HIGHEST_RATE = 8000, 192_000  # Hz


def read_audio(path: PathLike, sample_rate: int | None = None) -> tuple[Floats, int]:
    """(samples,) mono float32 and its rate, which is `sample_rate` if that is given."""
    if Path(path).suffix.lower() == ".mat":
        inside = read_contents(Path(path))
        if inside.audio is None or inside.sample_rate <= 0 or not np.isfinite(inside.audio).all():
            raise InputError(f"{path}: it holds no usable audio.")
        rate = sample_rate or inside.sample_rate
        return resample(inside.audio, inside.sample_rate, rate), rate
    try:
        # By descriptor, so that the content decides the format and the name does not.
        with Path(path).open("rb") as raw, soundfile.SoundFile(raw.fileno(), closefd=False) as file:
            rate = file.samplerate
            if not LOWEST_RATE <= rate <= HIGHEST_RATE:
                raise InputError(
                    f"{path}: its sample rate is {rate} Hz, outside {LOWEST_RATE} to {HIGHEST_RATE} Hz."
                )
            if file.frames > LONGEST * rate:
                raise InputError(
                    f"{path}: its header gives {file.frames / rate / 60:.0f} minutes, and the limit is "
                    f"{LONGEST // 60}. Cut it into shorter recordings, or save it again if that is wrong."
                )
            channels = file.read(file.frames, dtype="float32", always_2d=True)
    except soundfile.LibsndfileError as error:
        raise InputError(
            f"{path}: cannot be read as audio ({error.error_string.rstrip('.')}). Save it as WAV or FLAC."
        ) from error
    if not channels.size:
        raise InputError(f"{path}: holds no sound.")
    if not np.isfinite(channels).all():
        raise InputError(f"{path}: damaged: some of its samples are not numbers.")
    samples = to_mono(channels)
    # Floating-point files can go past full scale, some by the 32768 of the integers that they came from.
    if (peak := np.abs(samples).max()) > 1:
        samples /= peak
    return resample(samples, rate, sample_rate or rate), sample_rate or rate


def to_mono(channels: Floats) -> Floats:
    """The mean of (samples, channels), or the loudest channel where the others are silent or cancel it."""
    if channels.shape[1] == 1:
        return channels[:, 0]
    mean, levels = channels.mean(axis=1), channels.std(axis=0)
    return mean if mean.std() > 0.7 * levels.max() else channels[:, levels.argmax()].copy()


def resample(samples: Floats, rate: int, new_rate: int) -> Floats:
    return samples if rate == new_rate else soxr.resample(samples, rate, new_rate)
