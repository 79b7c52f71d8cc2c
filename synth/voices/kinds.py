"""What a voice does, the table of its kinds, and finding the one that a user names."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import Protocol

from articulatory.core.arrays import Floats
from articulatory.core.errors import EnvironmentFault, InputError, needing_extras
from articulatory.core.files import PathLike
from articulatory.core.timeline import Timeline
from synth import hub
from synth.folders import manifest_path
from synth.text.script import Script
from synth.voices.catalogue import (
    DEFAULT_VOICE,
    KOKORO_VOICES,
    PIPER,
    built_in_voices,
    hub_files,
    is_fetched,
    piper_index,
)

# By the suffix of its path; each is a Voice that is made from that path.
VOICES = {
    ".onnx": "synth.voices.piper:PiperVoice",
    ".bin": "synth.voices.kokoro:KokoroVoice",
    "": "synth.voices.trained:TrainedVoice",
}


class Voice(Protocol):
    title: str
    sample_rate: int
    accent: str  # of its English
    language: str | None  # its own, as FrontEnd names it
    languages: dict[str, str]  # all that it has: from a code such as pt to FrontEnd's name

    def sentences(
        self,
        text: str,
        lexicon: Path | None = None,
        *,
        accent: str | None = None,
        language: str | None = None,
    ) -> Iterator[Script]:
        """The text as untimed sentences, by default in the voice's own accent and language."""

    def sounded_as(self, phone: str) -> list[str]:
        """The phone itself if the voice has it, else what is heard in its place."""

    def speak(self, sentence: Timeline, *, rate: float = 1.0) -> tuple[Floats, Timeline]:
        """The audio of a sentence and its timeline, which are equally long."""


def check_voice(voice: PathLike) -> None:
    """Refuse a name that cannot be a voice's, without fetching anything."""
    if not (Path(voice).exists() or voice in built_in_voices() or hub_files(str(voice))):
        raise _unknown(str(voice), [*built_in_voices(), *KOKORO_VOICES])


def _unknown(name: str, known: list[str]) -> InputError:
    from difflib import get_close_matches

    hint = "".join(f"Did you mean {close}? " for close in get_close_matches(name, known, 1))
    return InputError(
        f"there is no voice {name!r}. {hint}Give a built-in one ({', '.join(built_in_voices())}), "
        "another name from `tonguesynth voices`, a voice folder, a Piper .onnx file or a Kokoro .bin file."
    )


def locate_voice(voice: PathLike | None) -> Path:
    """The path for a name or a path. A voice on the hub is fetched if need be."""
    built_in = built_in_voices()
    if voice is None or (isinstance(voice, str) and voice in built_in):
        return built_in[str(voice or DEFAULT_VOICE)]
    check_voice(voice)
    if (
        Path(voice).is_file()
        or manifest_path(Path(voice), "voice").exists()
        or not (files := hub_files(str(voice)))
    ):
        return Path(voice)
    repository, names = files
    _kind(Path(names[0]))  # a missing extra is named before the download
    if repository == PIPER and not is_fetched(str(voice)):
        with suppress(EnvironmentFault):  # without the index, the voice's own files are asked for
            if str(voice) not in (index := piper_index()):
                raise _unknown(str(voice), list(index))
    return hub.fetch_all(repository, names)[0]


def load_voice(voice: PathLike | None = None) -> Voice:
    path = locate_voice(voice)
    return _kind(path)(path)


def _kind(path: Path) -> Callable[[Path], Voice]:
    with needing_extras():
        return resolve_name(VOICES[""] if path.is_dir() else VOICES.get(path.suffix.lower(), VOICES[""]))
