"""The voices that can be named: the built-in ones, and Kokoro's and Piper's on the hub."""

import json
import re
from pathlib import Path
from typing import NamedTuple

from articulatory.core.errors import InputError
from synth import hub
from synth.folders import ASSETS, manifest_path

DEFAULT_VOICE = "slt"
KOKORO, PIPER = "onnx-community/Kokoro-82M-v1.0-ONNX", "rhasspy/piper-voices"
KOKORO_FILES = ("onnx/model.onnx", "tokenizer.json")  # that all its voices share
# eSpeak's names, by the first letter of a voice's. Its Japanese and Chinese need front ends of their own.
KOKORO_LANGUAGES = {"a": "en-us", "b": "en-gb", "e": "es", "f": "fr-fr", "h": "hi", "i": "it", "p": "pt-br"}
_KOKORO_SPEAKERS = {
    "af": "heart alloy aoede bella jessica kore nicole nova river sarah sky",
    "am": "adam echo eric fenrir liam michael onyx puck santa",
    "bf": "emma alice isabella lily", "bm": "daniel fable george lewis",
    "ef": "dora", "em": "alex santa", "ff": "siwis", "hf": "alpha beta", "hm": "omega psi",
    "if": "sara", "im": "nicola", "pf": "dora", "pm": "alex santa",
}  # fmt: skip
KOKORO_VOICES = [f"{kind}_{name}" for kind, names in _KOKORO_SPEAKERS.items() for name in names.split()]
PIPER_NAME = re.compile(
    r"(?P<code>(?P<family>[a-z]{2,3})_[A-Z]{2})-(?P<speaker>\w+)-(?P<quality>x_low|low|medium|high)"
)


class Listed(NamedTuple):
    name: str
    kind: str
    language: str  # such as en-us or de-de
    licence: str
    fetched: bool


def built_in_voices() -> dict[str, Path]:
    """Their folders by name, the default first."""
    folders = [
        path for path in sorted((ASSETS / "voices").iterdir()) if manifest_path(path, "voice").exists()
    ]
    return {folder.name: folder for folder in sorted(folders, key=lambda path: path.name != DEFAULT_VOICE)}


def kokoro_language(name: str) -> str:
    if re.match("[jz][fm]_", name):
        raise InputError(
            f"{name}: Kokoro's Japanese and Chinese voices need a front end that tonguesynth lacks."
        )
    return KOKORO_LANGUAGES.get(name[0] if re.match(".[fm]_", name) else "a", "en-us")


def hub_files(name: str) -> tuple[str, list[str]] | None:
    """The repository of a voice on the hub, and the files that it needs, its own first."""
    if name in KOKORO_VOICES:
        return KOKORO, [f"voices/{name}.bin", *KOKORO_FILES]
    if found := PIPER_NAME.fullmatch(name):
        model = "{family}/{code}/{speaker}/{quality}/".format(**found.groupdict()) + f"{name}.onnx"
        return PIPER, [model, f"{model}.json"]
    return None


def is_fetched(name: str) -> bool:
    """Whether this voice from the hub can speak without a network."""
    files = hub_files(name)
    return files is not None and all(hub.find(files[0], each) for each in files[1])


def voices_at_hand() -> list[str]:
    """Kokoro's voices, if its model has been fetched. Each adds only half a megabyte to that."""
    return KOKORO_VOICES if all(hub.find(KOKORO, name) for name in KOKORO_FILES) else []


def own_voices() -> list[Listed]:
    """The built-in voices and Kokoro's, which are known without a network."""
    accents = {
        name: json.loads(manifest_path(folder, "voice").read_bytes())["accent"]
        for name, folder in built_in_voices().items()
    }
    return [
        Listed(name, "built in", f"en-{accent}", "CMU ARCTIC (BSD-like)", True)
        for name, accent in accents.items()
    ] + [
        Listed(name, "Kokoro", kokoro_language(name), "Apache-2.0", is_fetched(name))
        for name in KOKORO_VOICES
    ]


def piper_index() -> dict[str, dict]:
    """Piper's own list of its voices, which is fetched once."""
    index = json.loads(hub.fetch(PIPER, "voices.json").read_bytes())
    return {name: about for name, about in index.items() if hub_files(name)}


def piper_voices() -> list[Listed]:
    licence = "MIT; data: see its MODEL_CARD; engine: GPL-3.0"
    return [
        Listed(name, "Piper", name.partition("-")[0].lower().replace("_", "-"), licence, is_fetched(name))
        for name in sorted(piper_index())
    ]
