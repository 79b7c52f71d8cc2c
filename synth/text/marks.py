"""Marks that direct the delivery: *emphasis* and SSML."""

import re
from typing import NamedTuple

import numpy as np

from articulatory.core.errors import InputError
from synth.text.traced import Traced

RATES = (0.25, 4.0)
LONGEST_BREAK = 10  # seconds
LEVELS = {"strong": 1.4, "moderate": 1.0, "none": 0.0, "reduced": -0.6}
PACES = {"x-slow": 0.5, "slow": 0.75, "medium": 1.0, "default": 1.0, "fast": 1.35, "x-fast": 1.75}
STRENGTHS = {"none": 0.0, "x-weak": 0.1, "weak": 0.2, "medium": 0.4, "strong": 0.75, "x-strong": 1.2}

_STARRED = r"(?<![\w*])(\*{1,3})(?P<words>[^\s*](?:(?:[^*\n]|\n(?!\n)){0,300}[^\s*])?)\1(?![\w*])"
_REPLACED = (
    r"(?i)<(?P<name>phoneme|sub|say-as)(?P<given>\s[^<>]{0,300})>(?P<words>[^<>]{0,300})</(?P=name)\s*>"
)
_TAG = r"(?i)<(?P<closes>/)?(?P<name>speak|break|emphasis|prosody)(?P<given>\s[^<>]{0,500})?/?>"
_ATTRIBUTE = r"""([\w:-]+)\s*=\s*(?:["“”]([^"“”]*)["“”]|['‘’]([^'‘’]*)['‘’]|([^\s/]+))"""


class Stretch(NamedTuple):
    start: int  # in the typed text
    stop: int
    value: float


class Marks:
    """Reads the marks out of a text. `rest` is what is left to say."""

    def __init__(self, typed: Traced) -> None:
        self.emphases: list[Stretch] = []
        self.breaks: list[Stretch] = []  # in order; the value is seconds
        self.ignored: list[str] = []  # attributes that have no effect
        self._rates: list[Stretch] = []
        self._open: dict[str, list[tuple[int, float]]] = {"emphasis": [], "prosody": []}
        self.rest = typed
        if "<" in typed.text:
            self.rest = self.rest.sub(_REPLACED, _replacement, "words")
            self.rest = self.rest.sub(_TAG, self._read_tag)
        if "*" in typed.text:
            self.rest = self.rest.sub(_STARRED, self._read_stars, "words")
        for name, stack in self._open.items():  # what is never closed lasts to the end
            while stack:
                self._close(name, len(typed.text))
        size = len(typed.text) if self.emphases or self._rates else 0
        self._emphasis_at, self._rate_at = np.full(size, -1), np.ones(size)
        for index, (start, stop, _) in reversed(list(enumerate(self.emphases))):  # inner ones close first
            self._emphasis_at[start:stop] = index
        for start, stop, rate in reversed(self._rates):
            self._rate_at[start:stop] = rate

    def emphasis(self, position: int) -> Stretch | None:
        index = self._emphasis_at[position] if self.emphases else -1
        return self.emphases[index] if index >= 0 else None

    def rate(self, position: int) -> float:
        return float(self._rate_at[position]) if self._rates else 1.0

    def _read_stars(self, found: re.Match[str]) -> str:
        level = LEVELS["moderate" if found[1] == "*" else "strong"]
        self.emphases.append(Stretch(*self.rest.span(*found.span()), level))
        return found["words"]

    def _read_tag(self, found: re.Match[str]) -> str:
        name, given = found["name"].lower(), _attributes(found)
        start, stop = self.rest.span(*found.span())
        if name == "break" and not found["closes"]:
            self.breaks.append(Stretch(start, stop, _seconds(found[0], given)))
        elif name in self._open and found["closes"]:
            self._close(name, start)
        elif name == "emphasis" and not found[0].endswith("/>"):
            self._open[name].append((stop, _choice(found[0], given.get("level", "moderate"), LEVELS)))
        elif name == "prosody" and not found[0].endswith("/>"):
            outer = self._open[name][-1][1] if self._open[name] else 1
            self._open[name].append((stop, _rate(found[0], given.pop("rate", "medium"), outer)))
            self.ignored += [f"prosody {attribute}" for attribute in given]
        return " " if name in ("break", "speak") else ""

    def _close(self, name: str, stop: int) -> None:
        if self._open[name]:
            start, value = self._open[name].pop()
            (self.emphases if name == "emphasis" else self._rates).append(Stretch(start, stop, value))


def _attributes(tag: re.Match[str]) -> dict[str, str]:
    return {
        name.lower(): "".join(value).strip() for name, *value in re.findall(_ATTRIBUTE, tag["given"] or "")
    }


def _replacement(element: re.Match[str]) -> str:
    """Plain text that says the same as a phoneme, sub or say-as element."""
    name, given, words = element["name"].lower(), _attributes(element), element["words"]
    if name == "sub":
        return given.get("alias", words)
    if name == "say-as":
        if given.get("interpret-as") in ("characters", "spell-out", "verbatim", "digits"):
            letters = (character for character in words.upper() if character != " ")
            return " ".join("[A](/ˈeɪ/)" if letter == "A" else letter for letter in letters)
        return words
    ipa = given.get("ph", "").strip("/[]")
    if given.get("alphabet", "ipa").lower() != "ipa" or not 0 < len(ipa) <= 80:
        raise InputError(f'{element[0][:80]}: a phoneme needs alphabet="ipa", and up to 80 letters in ph.')
    label = " ".join(re.sub(r"[][]", " ", words).split())[:60]
    return f"[{label or ipa}](/{ipa}/)"


def _choice(tag: str, value: str, choices: dict[str, float]) -> float:
    if value.lower() not in choices:
        raise InputError(f"{tag}: choose from {', '.join(choices)}.")
    return choices[value.lower()]


def _seconds(tag: str, given: dict[str, str]) -> float:
    if "time" not in given:
        return _choice(tag, given.get("strength", "medium"), STRENGTHS)
    found = re.fullmatch(r"([0-9]*[.,]?[0-9]+) ?(m?s)", given["time"].lower())
    seconds = float(found[1].replace(",", ".")) / (1000 if found[2] == "ms" else 1) if found else np.inf
    if seconds > LONGEST_BREAK:
        raise InputError(f'{tag}: give a time of up to {LONGEST_BREAK} s, such as "1.5s" or "250ms".')
    return seconds


def _rate(tag: str, value: str, outer: float) -> float:
    if found := re.fullmatch(r"([-+]?)([0-9]*[.,]?[0-9]+) ?(%?)", value):
        number = float(found[1] + found[2].replace(",", ".")) / (100 if found[3] else 1)
        rate = outer * (1 + number if found[1] else number)
    else:
        rate = outer * _choice(tag, value, PACES)
    if not RATES[0] <= rate <= RATES[1]:
        raise InputError(f"{tag}: the rate must lie from {RATES[0]:.0%} to {RATES[1]:.0%}.")
    return rate
