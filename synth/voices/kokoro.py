"""Kokoro's neural voices, which say the front end's own phones."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats, Ints, Mask
from articulatory.core.errors import InputError
from articulatory.core.phones import CONSONANTS, PAUSE, VOWELS, describe, ipa_letters, is_syllabic
from articulatory.core.timeline import Timeline
from articulatory.core.timing import FRAME_RATE, to_frames
from synth import hub
from synth.symbols.accents import sounded_as
from synth.text.frontend import FrontEnd
from synth.text.script import Script, as_script
from synth.text.word_classes import is_function_word
from synth.voices import prosody, psola
from synth.voices.catalogue import KOKORO, KOKORO_FILES, KOKORO_LANGUAGES, kokoro_language
from synth.voices.edges import with_edge_pauses, with_pauses_of
from synth.voices.kokoro_network import SAMPLE_RATE, STEP, load_network

STYLE_SIZE = 256
MOST_TOKENS = 510
SHORT_SENTENCE = 20  # tokens
FILLER = "ʃi sˈɛd ɪt wʌz ə lˈɔŋ wˈA tə ðə stˈAʃən."
FASTEST = 1.5  # beyond this rate phones would be shorter than a step, and the sound is compressed instead
LEAD = 0.005  # seconds by which the sound precedes the steps
QUIET = -32  # dB below the loudest frame
SHORTEST_PAUSE, SHORTEST_PHONE = 0.06, 0.015  # seconds
LOWEST_VOICE = 55  # Hz; below it the pitch is on its way to 0, which stands for no voice

# The symbols of misaki, the front end that Kokoro was trained with.
_JOINED = {"eɪ": "A", "aɪ": "I", "aʊ": "W", "ɔɪ": "Y", "oʊ": "O", "əʊ": "Q", "tʃ": "ʧ", "dʒ": "ʤ"}
_JOINED |= {"ts": "ʦ", "dz": "ʣ", "tɕ": "ʨ", "dʑ": "ʥ", "ɝ": "ɜɹ"}
SPELLING: dict[str | None, dict[str, str]] = {
    None: _JOINED,
    "us": _JOINED | {"ɚ": "əɹ", "ɜ": "ɜː"},
    "gb": _JOINED | {"æ": "a", "ɛə": "ɛː"} | {vowel: f"{vowel}ː" for vowel in "iuɑɔɜ"},
}


class KokoroVoice:
    """A voice's .bin file. Its name's first letter gives the language: bm_george is British."""

    sample_rate = SAMPLE_RATE

    def __init__(self, path: Path) -> None:
        size = path.stat().st_size
        styles = np.fromfile(path, "<f4") if size % (4 * STYLE_SIZE) == 0 and size < 10**7 else np.zeros(0)
        if not (styles.size and np.abs(styles).max() < 100):
            raise InputError(f"{path}: damaged, or not a Kokoro voice, which holds rows of 256 numbers.")
        self._styles = styles.reshape(-1, 1, STYLE_SIZE)  # one for each length of sentence
        self.title, language = path.stem, kokoro_language(path.stem)
        self.accent = {"en-us": "us", "en-gb": "gb"}.get(language, "us")
        self.language = None if language.startswith("en-") else f"espeak:{language}"
        self.languages = {code[:2]: f"espeak:{code}" for code in KOKORO_LANGUAGES.values()} | {"en": "en"}
        model, tokenizer = hub.fetch_all(KOKORO, KOKORO_FILES)
        self._network = load_network(model)
        self._ids = json.loads(tokenizer.read_bytes())["model"]["vocab"]
        self._letters = [letter for letter in self._ids if letter in VOWELS or letter in CONSONANTS]

    def sentences(
        self,
        text: str,
        lexicon: Path | None = None,
        *,
        accent: str | None = None,
        language: str | None = None,
    ) -> Iterator[Script]:
        return FrontEnd(accent or self.accent, lexicon=lexicon, language=language or self.language).sentences(
            text
        )

    def sounded_as(self, phone: str) -> list[str]:
        letters = ipa_letters(phone)
        if phone in _JOINED or self._ids.keys() >= set(letters):
            return [phone]
        return [part for letter in letters for part in sounded_as(letter, self._letters)]

    def speak(self, sentence: Timeline, *, rate: float = 1.0) -> tuple[Floats, Timeline]:
        script = as_script(sentence)
        symbols, belonging = self._tokens(script)
        if len(symbols) > MOST_TOKENS:
            raise InputError(f"{script.text[:40]!r}... has too many phones for Kokoro to say in one breath.")
        length = len(symbols) + len(FILLER) * (len(symbols) < SHORT_SENTENCE)
        style = self._styles[min(length, len(self._styles)) - 1]
        natural, *encoded = self._encode(symbols, style)
        # Kokoro sounds each token in the steps of the one before it.
        owners = np.array([*belonging, len(script.phones) - 1, len(script.phones) - 1])
        steps = _steps(natural, owners, script, min(rate, FASTEST))
        timeline = script.timed(np.cumsum(np.bincount(owners, steps)) * STEP - LEAD)

        for_prosody, for_sound = (each.repeat(steps, 2) for each in encoded)
        f0, energy = self._network("intone", for_prosody, style)
        own = f0.shape[1]
        if len(symbols) < SHORT_SENTENCE:
            f0, energy, for_sound = self._followed_by_filler(timeline, f0, for_prosody, for_sound, style)
        times, voiced = np.arange(own) * STEP / 2, _voiced(f0[0])[:own]
        f0[0, :own] = prosody.intonation(
            f0[0, :own], voiced, times, _sounding(timeline, times[voiced]), script
        )
        audio = self._network("decode", for_sound, f0, energy, style)[0][0]
        audio = audio[: round((steps.sum() - 2) * STEP * SAMPLE_RATE)]  # the last steps may click

        timeline = _with_heard_pauses(timeline, audio, keep_all=script.exact)
        if script.exact:  # a stimulus needs its boundaries more exactly than the steps give them
            from synth.alignment.sphinx import align

            with suppress(InputError):
                timeline = with_pauses_of(
                    script, align(audio, SAMPLE_RATE, script.spoken_words(), check=False)
                )
        if script.exact or rate > FASTEST:
            ends = np.array([phone.end for phone in (script if script.exact else timeline).phones])
            wanted = timeline.timed(ends if script.exact else ends * FASTEST / rate)
            pitch = psola.track_pitch(audio, SAMPLE_RATE)
            audio, timeline = psola.warp(audio, SAMPLE_RATE, *psola.knots(timeline, wanted), pitch), wanted
        audio = prosody.below_full_scale(audio)
        return (audio, timeline) if script.exact else with_edge_pauses(audio, SAMPLE_RATE, timeline, rate)

    def _followed_by_filler(
        self, timeline: Timeline, alone: Floats, for_prosody: Floats, for_sound: Floats, style: Floats
    ) -> tuple[Floats, Floats, Floats]:
        """Pitch, loudness and features of a short sentence with other speech after it, to be cut off again.

        The network normalises over time, and a lone word's few sounds throw that out: s comes out as z.
        The word keeps the melody that it has `alone`.
        """
        steps, *filler = self._encode(FILLER, style)
        steps[0], steps[-3:] = 2, 0  # without its pauses
        for_prosody, for_sound = (
            np.dstack([first, then.repeat(steps, 2)])
            for first, then in zip((for_prosody, for_sound), filler, strict=True)
        )
        (f0, energy), own = self._network("intone", for_prosody, style), alone.shape[1]
        f0[0, :own] = np.where(_voiced(f0[0])[:own] & _voiced(alone[0]), alone[0], f0[0, :own])
        if "voiceless" in describe(timeline.phones[-2].label):
            f0[0, 2 * round(timeline.phones[-2].start / STEP + 2) : own] = 0
        return f0, energy, for_sound

    def _encode(self, symbols: str, style: Floats) -> list[Floats]:
        """Each token's steps, and its features for the prosody and for the sound."""
        ids = np.array([[0, *(self._ids[symbol] for symbol in symbols), 0]])
        steps, *features = self._network("encode", ids, style)
        return [np.rint(steps[0]).clip(1).astype(int), *features]

    def _tokens(self, script: Script) -> tuple[str, list[int]]:
        """Kokoro's symbols, and the phone that each belongs to. The first pause has none."""
        symbols, owners, phones = "", [], script.phones
        for index, phone in enumerate(phones[1:], 1):
            previous = phones[index - 1]
            if phone.word is None:
                mark = "" if previous.word is None else script.words[previous.word].punctuation
                written = (mark or ".") if index == len(phones) - 1 else f"{mark or ','} "
            else:
                space = " " if previous.word not in (None, phone.word) else ""
                written = space + self._spelling(script, index)
            written = "".join(symbol for symbol in written if symbol in self._ids)
            symbols += written
            owners += [index] * len(written)
        return symbols, owners

    def _spelling(self, script: Script, index: int) -> str:
        previous, phone, following = script.phones[index - 1 : index + 2]
        assert phone.word is not None
        word, cue = script.words[phone.word], script.cues[phone.word]
        mark = ("", "ˈ", "ˌ")[phone.stress]
        if script.accent and is_function_word(word.label) and not (cue.emphasis > 0 or word.punctuation):
            if word.label.lower() == "a" and phone.label == "ə":
                return "ɐ"
            if sum(is_syllabic(one.label) for one in cue.pronunciations[0]) == 1:
                # Kokoro learned these without stress, but for a little on "I" and on a sentence's first word.
                mark = "ˌ" if mark and (word.label == "I" or phone.word == 0) else ""
        if script.accent == "us" and phone.label == "t" and not cue.settled:
            between = (is_syllabic(previous.label) or previous.label == "ɹ") and is_syllabic(following.label)
            inside = previous.word == phone.word == following.word and not following.stress
            if between and inside and (following.label != "ə" or script.phones[index + 2].label != "n"):
                return "T"  # the tap of "water"
        if script.accent == "gb" and phone.label in ("i", "u") and not mark:
            return phone.label
        spelling = SPELLING[script.accent]
        return mark + "".join(spelling.get(label, label) for label in self.sounded_as(phone.label))


def _voiced(f0: Floats) -> Mask:
    return f0 > max(LOWEST_VOICE, 0.5 * np.percentile(f0, 75))


def _steps(natural: Floats, owners: Ints, script: Script, rate: float) -> Ints:
    """(tokens,) steps, at this rate and with the script's marks."""
    own = np.bincount(owners, natural)
    factors = prosody.durations(script.timed(np.cumsum(own) * STEP), script) / (own * STEP + 1e-9)
    if not script.exact:
        factors /= rate
    # A pause and the phone after it share their steps, of which the pause takes most.
    for index, phone in enumerate(script.phones):
        if phone.label == PAUSE and (script.exact or index in (0, len(factors) - 1)):
            factors[index : index + 2] = 1
    factors[1] = 1
    return np.diff(np.rint(np.cumsum(natural * factors[owners])), prepend=0).astype(int)


def _sounding(timeline: Timeline, voiced_times: Floats) -> Timeline:
    """A first guess at where the speech starts and stops, from the voicing alone."""
    ends = np.array([phone.end for phone in timeline.phones])
    ends[0] = max(ends[1] - 0.07, 0)
    if len(voiced_times) and "voiceless" not in describe(timeline.phones[-2].label):
        ends[-2] = np.clip(voiced_times[-1] - 0.02, ends[-2], ends[-1])
    return timeline.timed(ends)


def _with_heard_pauses(timeline: Timeline, audio: Floats, *, keep_all: bool) -> Timeline:
    """The steps do not tell where a pause begins and ends, but the sound's level does."""
    hop = SAMPLE_RATE // FRAME_RATE
    level = np.convolve(
        (audio[: len(audio) // hop * hop].reshape(-1, hop) ** 2).mean(axis=1), np.ones(3), "same"
    )
    # Friction is weak, and the difference of neighbouring samples brings it out.
    hiss = np.convolve(
        (np.diff(audio[: len(level) * hop].reshape(-1, hop)) ** 2).mean(axis=1), np.ones(3), "same"
    )
    quiet = level + 4 * hiss < level.max() * 10 ** (QUIET / 10)
    phones, last = timeline.phones, len(timeline.phones) - 1
    ends, kept = np.array([phone.end for phone in phones]), np.ones(len(phones), bool)
    ends[-1] = len(level) / FRAME_RATE
    for index in (index for index, phone in enumerate(phones) if phone.label == PAUSE):
        begin = max(phones[index].start, 0)
        limit = ends[-1] if index == last else phones[index + 1].end
        first, stop = to_frames([begin, limit])
        runs = np.flatnonzero(np.diff(quiet[first:stop], prepend=False, append=False)).reshape(-1, 2) + first
        start, end = max(runs, key=lambda run: run[1] - run[0], default=(first, first))
        start, end = 0 if index == 0 else start / FRAME_RATE, limit if index == last else end / FRAME_RATE
        if index < last:
            following = describe(phones[index + 1].label)
            closure = 0.05 if "stop" in following else 0.02 if "fricative" in following else 0
            end = max(min(end - closure, limit - 0.04), start)
        if 0 < index < last and end - start < SHORTEST_PAUSE and not keep_all:
            kept[index], start = False, (start + end) / 2
        ends[index] = end
        if index:
            ends[index - 1] = start
    ends = ends[kept]
    for index in reversed(range(len(ends) - 1)):
        ends[index] = min(ends[index], ends[index + 1] - SHORTEST_PHONE)
    heard = Timeline(
        tuple(phone for phone, keep in zip(phones, kept, strict=True) if keep), timeline.words, timeline.text
    )
    return heard.timed(to_frames(ends.clip(0)) / FRAME_RATE)
