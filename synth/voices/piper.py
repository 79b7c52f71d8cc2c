"""Piper's neural voices. The durations they report are not phone boundaries, so their audio is aligned."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np
import piper

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.phones import CONSONANTS, VOWELS, ipa_letters, is_syllabic
from articulatory.core.timeline import Phone, Pronunciation, Spoken, Timeline, Word
from articulatory.core.timing import FRAME_RATE, to_frames
from synth.alignment.sphinx import align
from synth.labels.matching import match_text
from synth.symbols.accents import INVENTORY, in_accent, nearest, sounded_as
from synth.symbols.ipa import split_ipa
from synth.text.frontend import FrontEnd
from synth.text.script import Cue, Script, as_script
from synth.voices import prosody, psola
from synth.voices.edges import with_edge_pauses, with_pauses_of
from synth.voices.piper_network import repeatable_session

PEAK = 0.9
# Piper rounds each duration up to whole steps of 12 ms. That share of its length does not follow the rate.
ROUNDING = 0.25
FASTEST = 1.5  # beyond this rate, the sound is compressed instead
MARGIN = 0.2  # seconds of silence at each end, for the aligner
# How eSpeak NG, whose phonemes the voices learned, writes English vowels.
_LONG = {"i": "iː", "u": "uː", "ɑ": "ɑː", "ɔ": "ɔː", "ɜ": "ɜː", "ɝ": "ɜː"}
SPELLING = {"us": _LONG, "gb": _LONG | {"æ": "a", "ɛə": "eə", "ɪə": "iə"}}


class PiperVoice:
    """NAME.onnx, with NAME.onnx.json beside it. A model with several speakers uses its default one."""

    def __init__(self, path: Path) -> None:
        settings = path.with_name(f"{path.name}.json")
        if not settings.is_file():
            raise InputError(f"{path}: a Piper voice also needs {settings.name}, in the same folder.")
        try:
            fields = json.loads(settings.read_bytes())
            config, country = piper.PiperConfig.from_dict(fields), fields.get("language", {}).get("code", "")
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(f"{settings}: damaged, or not a Piper voice's settings ({error!r}).") from error
        self._piper = piper.PiperVoice(config=config, session=repeatable_session(path))
        if config.phoneme_type != piper.PhonemeType.ESPEAK:
            raise InputError(f"{path}: only Piper voices that use eSpeak's phonemes can drive the tongue.")
        try:
            self._phonemize("a")
        except RuntimeError as error:
            raise InputError(f"{settings}: eSpeak has no voice {config.espeak_voice!r}.") from error
        self.title, self.sample_rate = path.stem, config.sample_rate
        espeak = config.espeak_voice.lower()
        family = espeak.partition("-")[0]
        # Some American voices were trained on British phonemes, and say their r's all the same.
        self._spelling = "us" if espeak == "en-us" else "gb"
        self.accent = "us" if espeak == "en-us" or country == "en_US" else "gb"
        self.language = None if family == "en" else f"espeak:{espeak}"
        listed = country.partition("_")[0] if self.language and not country.startswith("en") else family
        self.languages = dict.fromkeys([family, listed or family], self.language or "en")

    def sentences(
        self,
        text: str,
        lexicon: Path | None = None,
        *,
        accent: str | None = None,
        language: str | None = None,
    ) -> Iterator[Script]:
        accent = accent or self.accent
        front_end = FrontEnd(
            accent,
            lexicon=lexicon,
            language=language or self.language,
            phonemize=lambda line: _ipa(self._phonemize(line)),
        )
        scripts = front_end.sentences(text)
        if self.language or (accent == self.accent and not lexicon):
            return scripts
        return (self._settled(script) for script in scripts)

    def sounded_as(self, phone: str) -> list[str]:
        if not self.language:
            return sounded_as(phone, INVENTORY[self.accent] + INVENTORY[self._spelling])
        letters = [
            letter for letter in self._piper.config.phoneme_id_map if letter in VOWELS or letter in CONSONANTS
        ]
        parts = [nearest(letter, letters) for letter in ipa_letters(phone)]
        return [phone] if parts == ipa_letters(phone) else parts

    def speak(self, sentence: Timeline, *, rate: float = 1.0) -> tuple[Floats, Timeline]:
        script = as_script(sentence)
        symbols, spoken = self._symbols(script)
        stretch = (1 / min(rate, FASTEST) - ROUNDING) / (1 - ROUNDING)
        pace = piper.SynthesisConfig(length_scale=self._piper.config.length_scale * stretch)
        ids = self._piper.phonemes_to_ids(
            [one for one in symbols if one in self._piper.config.phoneme_id_map]
        )
        sound = np.asarray(self._piper.phoneme_ids_to_audio(ids, pace), np.float32)
        audio = np.pad(sound * (PEAK / max(np.abs(sound).max(), 1e-3)), round(MARGIN * self.sample_rate))
        natural = align(audio, self.sample_rate, spoken, script.text, check=False)
        if script.exact:
            natural = with_pauses_of(script, natural)
        ends = np.cumsum(prosody.durations(natural, script)) * min(FASTEST / rate, 1)
        timeline = natural.timed(ends)
        if prosody.changes_pitch(script) or not np.allclose(ends, [phone.end for phone in natural.phones]):
            audio = prosody.below_full_scale(self._reshaped(audio, natural, timeline, script))
        return (
            (audio, timeline) if script.exact else with_edge_pauses(audio, self.sample_rate, timeline, rate)
        )

    def _reshaped(self, audio: Floats, natural: Timeline, wanted: Timeline, script: Script) -> Floats:
        source, target = psola.knots(natural, wanted)
        f0, voiced = psola.track_pitch(audio, self.sample_rate)
        times = np.arange(round(wanted.duration * FRAME_RATE)) / FRAME_RATE
        frames = to_frames(np.interp(times, target, source)).clip(max=len(f0) - 1)
        voiced |= natural.mask(len(voiced), "vowel")  # a creaky vowel takes a new pitch too
        new_f0 = prosody.intonation(f0[frames], voiced[frames], times, wanted, script)
        new_f0[np.isclose(new_f0, f0[frames], rtol=0.01)] = 0
        return psola.warp(audio, self.sample_rate, source, target, (f0, voiced), new_f0)

    def _settled(self, script: Script) -> Script:
        """eSpeak knows neither another accent nor a lexicon, which also changes plurals and possessives."""
        plain = " ".join(
            word.label for word, cue in zip(script.words, script.cues, strict=True) if not cue.settled
        )
        usual: set[Pronunciation] = set()
        if plain and script.accent == self.accent:
            usual = {way for _, ways in FrontEnd(self.accent).transcribe(plain) for way in ways}
        cues = (
            replace(cue, settled=cue.settled or usual.isdisjoint(cue.pronunciations)) for cue in script.cues
        )
        return replace(script, cues=tuple(cues))

    def _symbols(self, script: Script) -> tuple[str, list[Spoken]]:
        """What Piper is given, and what the aligner may hear. eSpeak pronounces all that is not settled."""
        runs: list[str] = []
        heard: list[Spoken] = []
        words = zip(script.cues, script.spoken_words(), strict=True)
        for settled, group in groupby(words, lambda pair: pair[0].settled):
            run = [one for _, one in group]
            if settled:
                runs += [self._spell(ways[0]) + word.punctuation for word, ways in run]
                heard += [Spoken(word, ways[:1]) for word, ways in run]
            else:
                following = script.cues[len(heard) + len(run) :][:1]
                runs.append(self._by_espeak([word for word, _ in run], following))
                heard += _with_heard(run, split_ipa(_ipa(runs[-1]), script.accent))
        return " ".join(runs), heard

    def _by_espeak(self, words: list[Word], following: tuple[Cue, ...]) -> str:
        written = " ".join(word.label + word.punctuation for word in words)
        if self.language:
            return self._phonemize(written)
        if words[-1].punctuation or not following:
            return self._phonemize(written.lower())
        # With no word after it, "a" or "the" would take its strong form.
        stand_in = "apple" if is_syllabic(following[0].pronunciations[0][0].label) else "cat"
        return self._phonemize(f"{written.lower()} {stand_in}").rpartition(" ")[0]

    def _spell(self, phones: Pronunciation) -> str:
        def spelt(label: str) -> str:
            own = in_accent(label, self._spelling)
            return label if self.language else SPELLING[self._spelling].get(own, own)

        return "".join(
            ("", "ˈ", "ˌ")[phone.stress] + "".join(map(spelt, self.sounded_as(phone.label)))
            for phone in phones
        )

    def _phonemize(self, text: str) -> str:
        return " ".join("".join(sentence) for sentence in self._piper.phonemize(text)).strip()


def _ipa(symbols: str) -> str:
    """eSpeak's phonemes without punctuation, tone numbers and the few marks that are not IPA."""
    letters, marks = "".join([*VOWELS, *CONSONANTS, "ε"]), "ːʲ\u0303\u0329"
    plain = re.sub(f"[^{letters}{marks}ˈˌ ]", "", symbols.replace("c\u0327", "ç"))
    return re.sub(f"(?<![{letters}{marks}])[{marks}]+", "", plain)


def _with_heard(spoken: list[Spoken], phones: Pronunciation) -> list[Spoken]:
    """Put each word's share of Piper's phones before its own pronunciations."""
    timeline, *_ = match_text(
        Timeline(tuple(Phone(p.label, at, at + 1, p.stress) for at, p in enumerate(phones))), spoken
    )
    if len(timeline.words) != len(spoken):
        return spoken
    shares = (tuple(share) for _, share in groupby(timeline.phones, lambda phone: phone.word))
    return [Spoken(word, (share, *ways)) for (word, ways), share in zip(spoken, shares, strict=True)]
