"""Walking through a paragraph: words, punctuation, inline IPA and the user's own words become sentences."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from articulatory.core.timeline import Pronunciation
from synth.text.inline_ipa import INLINE_IPA, read_inline
from synth.text.traced import Traced
from synth.text.user_lexicon import UserLexicon

LONGEST_SENTENCE = 60  # words
CONJUNCTIONS = frozenset(
    {"and", "but", "or", "because", "which", "while", "although", "when", "where", "that"}
)
STOPS = ".?!‽।؟۔։።"
BREAKS = ",;:—–()[]{}|•،؛"
SILENT = " \n\"'-_*~^`·"


@dataclass
class Token:
    """One word to say."""

    text: str
    spelt: bool = False  # said letter by letter: FBI, or the A of "plan A"
    given: tuple[Pronunciation, ...] = ()  # by the user's lexicon or inline IPA
    punctuation: str = ""  # as in `Word`
    start: int = 0  # where in the paragraph it came from
    span: tuple[int, int] = (0, 0)  # and where in the typed text
    # The rest are as in `Cue`.
    settled: bool = False
    held: float = 0
    longer: tuple[float, ...] = ()
    before: float | None = None
    after: float | None = None


class Sentence(NamedTuple):
    text: str
    tokens: list[Token]


class Language(Protocol):
    """A source of words and pronunciations."""

    @property
    def accent(self) -> str | None:
        """Of English; None for other languages."""

    def can_say(self, character: str) -> bool: ...

    def is_word(self, word: str) -> bool: ...

    def read(self, paragraph: str, start: int) -> tuple[list[Token], int] | None:
        """The words that begin here and where they end, or None at punctuation."""

    def pronounce(self, tokens: list[Token]) -> list[tuple[Pronunciation, ...]]:
        """The ways to say each word of a sentence, the likeliest first."""


def read_sentences(traced: Traced, language: Language, lexicon: UserLexicon) -> Iterator[Sentence]:
    paragraph = traced.text
    tokens: list[Token] = []
    position = opening = 0
    while position < len(paragraph):
        if paragraph[position] == " ":
            position += 1
        elif found := _words_at(paragraph, position, language, lexicon):
            for token in found[0]:
                if token.text == ",":
                    _pause(tokens)
                else:
                    token.start, token.span = position, traced.span(position, found[1])
                    tokens.append(token)
            position = found[1]
            while len(tokens) > LONGEST_SENTENCE:
                cut = _best_cut(tokens)
                head, tokens = tokens[:cut], tokens[cut:]
                _pause(head)
                # Both halves of a long address come from the one stretch of text.
                end = tokens[0].start if tokens[0].start > head[-1].start else position
                yield Sentence(paragraph[opening:end].strip(), head)
                opening = tokens[0].start
        else:
            mark, position = _punctuation(paragraph, position)
            if mark == ",":
                _pause(tokens)
            elif mark and tokens:
                tokens[-1].punctuation = mark
                yield Sentence(paragraph[opening:position].strip(), tokens)
                tokens, opening = [], position
    if tokens:
        tokens[-1].punctuation = "."
        yield Sentence(paragraph[opening:].strip(), tokens)


def _words_at(
    paragraph: str, start: int, language: Language, lexicon: UserLexicon
) -> tuple[list[Token], int] | None:
    if paragraph[start] in "/[" and (found := INLINE_IPA.match(paragraph, start)):
        return _inline(found, language.accent), found.end()
    if spelling := lexicon.longest_at(paragraph, start):
        return [Token(spelling, given=lexicon.get(spelling))], start + len(spelling)
    return language.read(paragraph, start)


def _inline(found: re.Match[str], accent: str | None) -> list[Token]:
    tokens = []
    for one in read_inline(found, accent):
        token = Token(one.label, given=(one.phones,), held=one.held, longer=one.longer)
        tokens += [Token(","), token, Token(",")] if one.alone else [token]
    return tokens


def _punctuation(paragraph: str, start: int) -> tuple[str, int]:
    """What the marks here mean ("", ",", ".", "?" or "!"), and where they end."""
    mark, end = paragraph[start], start + 1
    if mark in STOPS:
        while end < len(paragraph) and (
            paragraph[end] in STOPS + "\"')]*_" or paragraph[end : end + 2] == " ."
        ):
            end += 1
        run, following = paragraph[start:end], paragraph[end : end + 3].lstrip(" \"'")
        if following[:1] in (",", ";") or (run.count(".") > 1 and following[:1].islower()):
            return ",", end
        return "?" if set(run) & set("?‽؟") else "!" if "!" in run else ".", end
    joins_words = start > 0 and paragraph[start - 1].isalnum() and paragraph[end : end + 1].isalnum()
    if mark == "-":
        is_dash = paragraph[end : end + 1] == "-" or paragraph[start - 1 : end + 1] == " - "
        return "," if is_dash else "", end
    return "," if mark in BREAKS and not (mark in "–(" and joins_words) else "", end


def _pause(tokens: list[Token]) -> None:
    if tokens:
        tokens[-1].punctuation = ","


def _best_cut(tokens: list[Token]) -> int:
    """After the last comma, else before the last conjunction, else between two written words."""
    return max(
        range(LONGEST_SENTENCE // 4, LONGEST_SENTENCE - 3),
        key=lambda cut: (
            bool(tokens[cut - 1].punctuation),
            tokens[cut].text in CONJUNCTIONS,
            tokens[cut].start > tokens[cut - 1].start,
            cut,
        ),
    )
