"""Matching the language that a user asks for with a voice that has it."""

import re

from articulatory.core.errors import InputError
from synth.voices.catalogue import DEFAULT_VOICE, KOKORO_VOICES, kokoro_language, piper_index
from synth.voices.kinds import Voice

QUALITIES = ("medium", "high", "low", "x_low")  # of Piper's voices, the one to prefer first


def parse_language(given: str) -> tuple[str, str | None]:
    """From es, pt_BR, en-GB or espeak:de to a lower-case code, and the accent that it implies."""
    code = given.strip().lower().removeprefix("espeak:").replace("_", "-")
    if not re.fullmatch(r"[a-z]{2,3}(?:-[a-z\d]{1,12}){0,3}", code):
        raise InputError(f"There is no language {given!r}. Give its code, such as de, es or pt-br.")
    family, _, region = code.partition("-")
    return ("en", {"us": "us", "gb": "gb", "uk": "gb"}.get(region)) if family == "en" else (code, None)


def voice_for(language: str) -> str:
    """The built-in voice for English; else Kokoro's first for the language; else one of Piper's."""
    family = language.partition("-")[0]
    if family == "en":
        return DEFAULT_VOICE
    if name := _kokoro_voice(family):
        return name
    fitting = {name: about for name, about in piper_index().items() if name.partition("_")[0] == family}
    if not fitting:
        raise InputError(
            f"No voice speaks {language!r}. `tonguesynth voices` lists the languages; "
            "`tonguesynth train voice` makes a voice for another."
        )
    return min(
        fitting,
        key=lambda name: (
            not name.lower().replace("_", "-").startswith(language),
            fitting[name]["num_speakers"] > 1,
            QUALITIES.index(name.rpartition("-")[2]),
            name,
        ),
    )


def language_of(voice: Voice, language: str) -> str:
    """The front end's name for a language that this voice has."""
    family = language.partition("-")[0]
    if family not in voice.languages:
        other = DEFAULT_VOICE if family == "en" else _kokoro_voice(family)
        raise InputError(
            f"This voice ({voice.title}) speaks {', '.join(voice.languages)}, not {language}. Leave the "
            f"voice "
            f"out, or choose {other or 'one from `tonguesynth voices`'}."
        )
    return voice.languages[family]


def _kokoro_voice(family: str) -> str | None:
    return next((name for name in KOKORO_VOICES if kokoro_language(name).partition("-")[0] == family), None)
