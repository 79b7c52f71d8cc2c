"""Piper's neural voices. The durations they report are not phone boundaries, so their audio is aligned."""

import json
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from math import gcd
from pathlib import Path

import numpy as np
import piper
from onnxruntime.capi import onnxruntime_pybind11_state as onnx_errors

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.phones import CONSONANTS, VOWELS
from articulatory.core.timeline import Phone, Pronunciation, Spoken, Timeline, Word
from articulatory.core.timing import FRAME_RATE
from synth.alignment.sphinx import LEAD, align
from synth.labels.matching import match_text
from synth.symbols.accents import in_accent
from synth.symbols.ipa import split_ipa
from synth.text.frontend import FrontEnd
from synth.text.reading import Sentence
from synth.voices.edges import FIRST_PAUSE, LAST_PAUSE

PEAK = 0.9
# Piper rounds each duration up to whole steps of 12 ms. That share of its length does not follow the rate.
ROUNDING = 0.25
FASTEST = 2
LONGEST_SENTENCE = 400  # characters
# How eSpeak NG, whose phonemes the voices learned, writes English vowels.
_LONG = {"i": "iː", "u": "uː", "ɑ": "ɑː", "ɔ": "ɔː", "ɜ": "ɜː", "ɝ": "ɜː"}
SPELLING = {"us": _LONG, "gb": _LONG | {"æ": "a", "ɛə": "eə", "ɪə": "iə"}}


@dataclass(frozen=True)
class Script(Timeline):
    """An untimed sentence, with what Piper is given and what the aligner may hear."""

    symbols: str = ""
    variants: tuple[Spoken, ...] = ()


class PiperVoice:
    """NAME.onnx, with NAME.onnx.json beside it. A model with several speakers uses its default one."""

    def __init__(self, path: Path) -> None:
        settings = path.with_name(f"{path.name}.json")
        if not settings.is_file():
            raise InputError(f"{path}: a Piper voice also needs {settings.name}, in the same folder.")
        try:
            self._piper = piper.PiperVoice.load(path, settings)
            country = json.loads(settings.read_bytes()).get("language", {}).get("code", "")
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(f"{settings}: damaged, or not a Piper voice's settings ({error!r}).") from error
        except (onnx_errors.InvalidProtobuf, onnx_errors.InvalidGraph, onnx_errors.Fail) as error:
            raise InputError(f"{path}: damaged, or not an ONNX model. Download it again.") from error
        if "input_lengths" not in {given.name for given in self._piper.session.get_inputs()}:
            raise InputError(f"{path}: an ONNX model, but not a Piper voice.")
        if self._piper.config.phoneme_type != piper.PhonemeType.ESPEAK:
            raise InputError(f"{path}: only Piper voices that use eSpeak's phonemes can drive the tongue.")
        try:
            self._phonemize("a")
        except RuntimeError as error:
            raise InputError(
                f"{settings}: eSpeak has no voice {self._piper.config.espeak_voice!r}."
            ) from error
        self.title, self.sample_rate = path.stem, self._piper.config.sample_rate
        self._language = self._piper.config.espeak_voice.lower()
        # Some American voices were trained on British phonemes, and say their r's all the same.
        american = self._language == "en-us" or country == "en_US"
        self.accent = None if self._language.split("-")[0] != "en" else "us" if american else "gb"

    def sentences(self, text: str, lexicon: Path | None = None) -> Iterator[Timeline]:
        if self.accent:
            sentences = FrontEnd(self.accent, lexicon=lexicon).read(text)
            return (self._english(sentence, spoken, self.accent) for sentence, spoken in sentences)
        if lexicon:
            raise InputError(f"{lexicon}: a lexicon works only with English Piper voices.")
        if not any(character.isalnum() for character in text):
            raise InputError("The text has nothing to say.")
        written = re.split(r"(?<=[^\W\d]{2}[.!?])\s+|\n\s*\n", text)
        parts = (part for sentence in written for part in textwrap.wrap(sentence, LONGEST_SENTENCE))
        return (script for script in map(self._foreign, parts) if script.words)

    def speak(self, sentence: Timeline, *, rate: float = 1.0) -> tuple[Floats, Timeline]:
        if not isinstance(sentence, Script):
            raise TypeError("A Piper voice speaks only what its own `sentences` gives.")
        if rate > FASTEST:
            raise InputError(f"A Piper voice cannot speak faster than rate {FASTEST}.")
        ids = self._piper.phonemes_to_ids(list(sentence.symbols))
        stretch = (1 / rate - ROUNDING) / (1 - ROUNDING)
        pace = piper.SynthesisConfig(length_scale=self._piper.config.length_scale * stretch)
        sound = np.asarray(self._piper.phoneme_ids_to_audio(ids, pace), np.float32)
        sound *= PEAK / max(np.abs(sound).max(), 1e-3)
        before, after = (round(seconds * self.sample_rate) for seconds in (FIRST_PAUSE, LAST_PAUSE / rate))
        # At 22.05 kHz only every fourth frame ends on a sample.
        after += -(before + len(sound) + after) % (self.sample_rate // gcd(self.sample_rate, FRAME_RATE))
        audio = np.pad(sound, (before, after))
        delayed = np.roll(audio, round(LEAD * self.sample_rate))
        return audio, align(delayed, self.sample_rate, sentence.variants, sentence.text, check=False)

    def _english(self, sentence: Sentence, spoken: list[Spoken], accent: str) -> Script:
        """The front end writes out numbers and the like. eSpeak pronounces all that the user has not."""
        spelling = "us" if self._language == "en-us" else "gb"
        # A lexicon also changes the plurals and possessives of its words, which differ from the usual ones.
        plain = " ".join(token.text for token in sentence.tokens if not token.given)
        usual = {way for _, ways in FrontEnd(accent).transcribe(plain) for way in ways} if plain else set()
        own = [
            bool(token.given) or token.spelt or usual.isdisjoint(ways)
            for token, (_, ways) in zip(sentence.tokens, spoken, strict=True)
        ]
        runs, heard = [], []
        for settled, group in groupby(zip(own, spoken, strict=True), lambda pair: pair[0]):
            run = [one for _, one in group]
            if settled:
                runs += [_spell(ways[0], spelling) + word.punctuation for word, ways in run]
                heard += run
            else:
                runs.append(
                    self._phonemize(" ".join(word.label.lower() + word.punctuation for word, _ in run))
                )
                heard += _with_heard(run, _phones(runs[-1], accent))
        return _script(sentence.text, " ".join(runs), heard)

    def _foreign(self, text: str) -> Script:
        symbols = self._phonemize(text)
        groups = [(group, phones) for group in symbols.split() if (phones := _phones(group, None))]
        written = re.findall(r"\w+(?:['’-]\w+)*", text)
        # eSpeak joins some words and makes several of a number; then words are named by their phonemes.
        names = written if len(written) == len(groups) else [group.rstrip(",.?!;:") for group, _ in groups]
        spoken = [
            Spoken(Word(name, punctuation=group[-1] if group[-1] in ",.?!" else ""), (phones,))
            for name, (group, phones) in zip(names, groups, strict=True)
        ]
        return _script(text, symbols, spoken)

    def _phonemize(self, text: str) -> str:
        return " ".join("".join(sentence) for sentence in self._piper.phonemize(text)).strip()


def _spell(phones: Pronunciation, accent: str) -> str:
    labels = ((phone.stress, in_accent(phone.label, accent)) for phone in phones)
    return "".join(("", "ˈ", "ˌ")[stress] + SPELLING[accent].get(label, label) for stress, label in labels)


def _phones(symbols: str, accent: str | None) -> Pronunciation:
    """eSpeak's phonemes without punctuation, tone numbers and the few marks that are not IPA."""
    letters, marks = "".join([*VOWELS, *CONSONANTS, "ε"]), "ːʲ\u0303\u0329"
    plain = re.sub(f"[^{letters}{marks}ˈˌ ]", "", symbols.replace("c\u0327", "ç"))
    return split_ipa(re.sub(f"(?<![{letters}{marks}])[{marks}]+", "", plain), accent)


def _with_heard(spoken: list[Spoken], phones: Pronunciation) -> list[Spoken]:
    """Put each word's share of Piper's phones before its own pronunciations."""
    timeline, *_ = match_text(
        Timeline(tuple(Phone(p.label, at, at + 1, p.stress) for at, p in enumerate(phones))), spoken
    )
    if len(timeline.words) != len(spoken):
        return spoken
    shares = (tuple(share) for _, share in groupby(timeline.phones, lambda phone: phone.word))
    return [Spoken(word, (share, *ways)) for (word, ways), share in zip(spoken, shares, strict=True)]


def _script(text: str, symbols: str, spoken: list[Spoken]) -> Script:
    phones = (
        Phone(phone.label, stress=phone.stress, word=at)
        for at, one in enumerate(spoken)
        for phone in one.pronunciations[0]
    )
    return Script(
        tuple(phones), tuple(word for word, _ in spoken), text, symbols=symbols, variants=tuple(spoken)
    )
