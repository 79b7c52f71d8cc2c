"""What a voice does, the table of its kinds, and finding the one that a user names."""

from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name
from typing import Protocol

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError, needing_extras
from articulatory.core.files import PathLike
from articulatory.core.timeline import Timeline
from synth.folders import ASSETS, manifest_path

DEFAULT_VOICE = "slt"
# Seconds. The tongue leaves its rest in the first pause, and returns in the last.
FIRST_PAUSE, LAST_PAUSE = 0.15, 0.3
# By the suffix of its path; each is a Voice that is made from that path.
VOICES = {".onnx": "synth.voices.piper:PiperVoice", "": "synth.voices.trained:TrainedVoice"}


class Voice(Protocol):
    sample_rate: int

    def sentences(self, text: str, lexicon: Path | None) -> Iterator[Timeline]:
        """The text as untimed sentences."""

    def speak(self, sentence: Timeline, *, rate: float) -> tuple[Floats, Timeline]:
        """The audio of a sentence and its timeline, which are equally long."""


def built_in_voices() -> dict[str, Path]:
    """Their folders by name, the default first."""
    folders = [
        path for path in sorted((ASSETS / "voices").iterdir()) if manifest_path(path, "voice").exists()
    ]
    return {folder.name: folder for folder in sorted(folders, key=lambda path: path.name != DEFAULT_VOICE)}


def locate_voice(voice: PathLike | None) -> Path:
    """The path for a built-in name, a voice folder or a Piper file."""
    built_in = built_in_voices()
    if voice is None or (isinstance(voice, str) and voice in built_in):
        return built_in[str(voice or DEFAULT_VOICE)]
    if not Path(voice).exists():
        raise InputError(
            f"there is no voice {str(voice)!r}. Give a built-in one ({', '.join(built_in)}), "
            "a voice folder or a Piper .onnx file."
        )
    return Path(voice)


def load_voice(voice: PathLike | None = None) -> Voice:
    path = locate_voice(voice)
    with needing_extras():
        return resolve_name(VOICES.get(path.suffix.lower(), VOICES[""]))(path)
