"""Walking through a paragraph: words, punctuation, inline IPA and the user's own words become sentences."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from articulatory.core.errors import InputError
from articulatory.core.timeline import Pronunciation
from synth.symbols.ipa import split_ipa, with_stress
from synth.text.user_lexicon import UserLexicon

LONGEST_SENTENCE = 60  # words
CONJUNCTIONS = frozenset(
    {"and", "but", "or", "because", "which", "while", "although", "when", "where", "that"}
)
STOPS = ".?!‽।؟۔։።"
BREAKS = ",;:—–()[]{}|•،؛"
SILENT = " \n\"'-_*~^`·"

# [quokka](/kwɒkə/), which also names the word; /kwɒkə/ or [kwɒkə], told from a path by its IPA letters;
# or a few plain letters that can be phones, such as /t/ and /ata/, unless they name a well-known folder.
INLINE_IPA = re.compile(
    r"\[(?P<word>[^][]{1,60})\]\(/(?P<named>[^/]{1,80})/\)"
    r"|(?<![\w/.:~])[/[](?P<bare>(?=[^][/]{0,80}[ɐ-˿æðθŋᵊᵻ])[^][/\s\d][^][/\d]{0,79}"
    r"|(?<=/)(?!(?:usr|bin|tmp|var|home|dev|opt|lib|api|data|root|mnt|test)/)[abd-pr-wz]{1,5}(?=/))[]/](?![\w/])"
)


@dataclass
class Token:
    """One word to say."""

    text: str
    spelt: bool = False  # said letter by letter: FBI, or the A of "plan A"
    given: tuple[Pronunciation, ...] = ()  # by the user's lexicon or inline IPA
    punctuation: str = ""  # as in `Word`
    start: int = 0  # where in the paragraph it came from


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


def check_speakable(text: str, language: Language, lexicon: UserLexicon) -> None:
    for found in INLINE_IPA.finditer(text):
        _inline(found, language.accent)
    strange = {
        mark for mark in set(text) if mark not in STOPS + BREAKS + SILENT and not language.can_say(mark)
    }
    if not strange:
        return
    text = INLINE_IPA.sub(" ", text)
    for word in lexicon.spellings_with(strange):
        text = re.sub(f"(?i){re.escape(word)}", " ", text)
    if left := sorted(strange & set(text), key=text.index if len(strange) < 100 else None):
        names = [
            f"{mark!r} (U+{ord(mark):04X} {unicodedata.name(mark, 'unnamed').lower()})" for mark in left[:8]
        ]
        more = f" and {len(left) - 8} more" if len(left) > 8 else ""
        raise InputError(
            f"Cannot speak {', '.join(names)}{more}. "
            "Remove them, give their pronunciation in a lexicon, or put IPA between slashes."
        )


def read_sentences(paragraph: str, language: Language, lexicon: UserLexicon) -> Iterator[Sentence]:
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
                    token.start = position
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
    written = [found["named"]] if found["word"] else found["bare"].replace(",", " ").split()
    if "," not in found[0] and all(len(part.strip("ˈˌː")) <= 2 for part in written):
        written = [" ".join(written)]  # the spaces part phones, not words
    try:
        said = [(part, split_ipa(part, accent)) for part in written]
    except InputError as error:
        raise InputError(f"{found[0]}: {error}") from error
    alone = len(said) == 1 and accent is not None
    return [
        Token(found["word"] or part, given=(with_stress(phones) if alone else phones,))
        for part, phones in said
        if phones
    ]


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
