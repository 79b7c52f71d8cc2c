"""Invented sentences with English syllables and rhythm, so that the simulation needs no outside data."""

from collections.abc import Iterator

import numpy as np

from articulatory.core.phones import CONSONANTS, PAUSE, VOWELS, describe
from articulatory.core.timeline import Phone, Timeline
from articulatory.core.timing import FRAME_RATE

# Choices are equally likely, so common ones stand more than once. "-" is nothing; "+" joins a cluster.
ONSETS = """
- - - - - - p b t t t d d k k ɡ m m n n f v θ ð ð ð s s z ʃ ʒ tʃ dʒ h h l l ɹ ɹ j w w p+l b+l k+l ɡ+l f+l
s+l p+ɹ b+ɹ t+ɹ d+ɹ k+ɹ ɡ+ɹ f+ɹ θ+ɹ ʃ+ɹ s+p s+t s+k s+m s+n s+w t+w k+w s+t+ɹ s+k+ɹ s+p+l k+j f+j m+j n+j
t+j
"""
CODAS = """
- - - - - - - - - - - - - - - - - - - - p b t t t d d k k ɡ m m n n n n ŋ ŋ f v v θ ð s s z z z ʃ ʒ tʃ dʒ l
l l ɹ ɹ ɹ n+t n+d n+d n+z n+s n+tʃ n+dʒ n+θ m+p m+z ŋ+k ŋ+z s+t s+t s+k s+p k+s k+t p+t p+s t+s d+z f+t v+d
z+d ʃ+t l+d l+t l+z l+k l+p l+f ɹ+t ɹ+d ɹ+k ɹ+m ɹ+n ɹ+z ɹ+l k+s+t n+t+s
"""
STRESSED = "i i ɪ ɪ eɪ eɪ ɛ ɛ æ æ ɑ ɑ ɔ ɔ ʊ u u ʌ ʌ aɪ aɪ aʊ ɔɪ oʊ oʊ ɝ ɝ əʊ ɒ ɜ ɪə ɛə ʊə"
WEAK = "ə ə ə ə ə ə ə ə ə ɪ ɪ ɪ ɪ i i ɚ ɚ u oʊ l̩ n̩ m̩"
# The whole chart, but for what a model cannot tell from ɹ, χ and ʁ: those get their postures by rule.
CHART = sorted({*CONSONANTS, *VOWELS, "tʃ", "dʒ", "tɕ"} - set("ɻħʕ"))
# Allophones and the sounds of other languages, which now and then replace an English one.
OTHER_CONSONANTS = " ".join([*"ɾɾɾɾɾʔʔɫɫrxɬ", *(each for each in CHART if each not in {*VOWELS, *ONSETS})])
OTHER_VOWELS = " ".join([*"aaeeoyø", *(each for each in VOWELS if each not in STRESSED)])
DRILL_SHARE = 0.14  # of the sentences, which say sounds as a teacher would: alone, or between two vowels
OTHER_SHARE = 0.06
# Seconds at an ordinary rate, by the first feature that a phone has.
DURATIONS = {
    "diphthong": 0.14, "reduced": 0.05, "vowel": 0.1, "syllabic": 0.1, "affricate": 0.11, "tap": 0.03,
    "sibilant": 0.095, "fricative": 0.065, "stop": 0.072, "consonant": 0.062,
}  # fmt: skip


def babble(count: int, *, seed: int = 0) -> Iterator[tuple[str, Timeline]]:
    """Named, timed sentences of about five seconds, at rates from half to twice the usual."""
    for number in range(count):
        yield f"babble_{number + 1:05}", _sentence(np.random.default_rng([seed, number]))


def _sentence(random: np.random.Generator) -> Timeline:
    slowness = 2 ** (random.normal(0, 0.25) if random.random() < 0.65 else random.uniform(-1.1, 1.1))
    timed = [_pause(random)] if random.random() < 0.85 else []
    drill = random.random() < DRILL_SHARE
    for phrase in range(7 if drill else random.integers(1, 4)):
        timed += [_pause(random)] if phrase else []
        if drill:
            timed += _drill(random)
            continue
        syllables = random.integers(1, 11)
        for index in range(syllables):
            final = 1.5 if index == syllables - 1 else 1  # phrases slow down at the end
            timed += [(label, seconds * slowness * final) for label, seconds in _syllable(random)]
    timed += [_pause(random)] if random.random() < 0.85 else []
    frames = np.maximum(np.rint([seconds * FRAME_RATE for _, seconds in timed]), 2)
    return Timeline(tuple(Phone(label) for label, _ in timed)).timed(frames.cumsum() / FRAME_RATE)


def _pause(random: np.random.Generator) -> tuple[str, float]:
    return PAUSE, min(random.lognormal(np.log(0.2), 0.9), 3)


def _drill(random: np.random.Generator) -> list[tuple[str, float]]:
    sound, vowel = (str(random.choice(list(choices))) for choices in (CHART, "ɑɑaəiu"))
    brief = "tap" in describe(sound)
    if not brief and random.random() < 0.45:
        return [(sound, random.uniform(0.2, 0.8))]
    held = random.uniform(0.025, 0.06) if brief else random.uniform(0.08, 0.25)
    return [(vowel, random.uniform(0.1, 0.25)), (sound, held), (vowel, random.uniform(0.1, 0.25))]


def _syllable(random: np.random.Generator) -> Iterator[tuple[str, float]]:
    def pick(choices: str) -> list[str]:
        options = choices.split()
        return [label for label in options[random.integers(len(options))].split("+") if label != "-"]

    stressed = random.random() < 0.55
    for choices in (ONSETS, STRESSED if stressed else WEAK, CODAS):
        labels = pick(choices)
        for label in labels:
            if random.random() < OTHER_SHARE:
                (label,) = pick(OTHER_CONSONANTS if choices in (ONSETS, CODAS) else OTHER_VOWELS)
            kind = describe(label)
            seconds = next(seconds for feature, seconds in DURATIONS.items() if feature in kind)
            # Open vowels and voiceless fricatives are long; clusters and weak syllables are squeezed.
            seconds *= 1.25 - 0.45 * kind.get("height", 0) if "vowel" in kind else 1
            seconds *= 1.25 if {"voiceless", "fricative"} <= kind.keys() else 1
            yield (
                label,
                seconds * (1.05 if stressed else 0.85) * len(labels) ** -0.2 * random.lognormal(0, 0.3),
            )
