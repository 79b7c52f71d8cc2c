"""The user's own pronunciations: a word and its IPA or ARPAbet on each line."""

import csv
import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path

from articulatory.core.errors import InputError
from articulatory.core.files import PathLike, read_text
from articulatory.core.timeline import Pronunciation
from synth.symbols.ipa import is_foreign, split_ipa, with_stress
from synth.symbols.phonesets import UnknownSymbols, spell
from synth.text.cleaning import plain_characters

LONGEST_SPELLING = 60  # characters
# Chinese and Japanese put no space after a word.
WORD_END = r"[\u3040-\u9fff]|[^\w\s]|\w(?!'?[^\W\u3040-\u9fff])"
LARGEST_FILE = 100 * 2**20  # bytes

Ways = tuple[Pronunciation, ...]
Splitter = Callable[[str], tuple[str, list[str]]]  # a line to its word and its pronunciations


class UserLexicon:
    """Several files as one; a later file's word replaces an earlier one's."""

    def __init__(self, paths: Sequence[PathLike], accent: str | None) -> None:
        self._files = [_load(Path(path), Path(path).stat().st_mtime_ns, accent) for path in reversed(paths)]

    def get(self, spelling: str) -> Ways:
        for entries in self._files:
            if ways := entries.get(spelling.lower()):
                return ways.get(spelling) or ways.get(spelling.lower(), ())
        return ()

    def longest_at(self, text: str, start: int) -> str | None:
        """The longest entry that the text spells from here, without stopping inside a word."""
        if not self._files:
            return None
        ends = [found.end() for found in re.finditer(WORD_END, text[start : start + LONGEST_SPELLING + 1])]
        spellings = (text[start : start + end] for end in reversed(ends) if end <= LONGEST_SPELLING)
        return next((spelling for spelling in spellings if self.get(spelling)), None)

    def spellings_with(self, characters: set[str]) -> list[str]:
        lower = {character.lower() for character in characters}
        found = [
            spelling for entries in self._files for spelling in entries if not lower.isdisjoint(spelling)
        ]
        return sorted(found, key=len, reverse=True)


@lru_cache(maxsize=8)
def _load(path: Path, modified: int, accent: str | None) -> dict[str, dict[str, Ways]]:
    """{lower-case spelling: {spelling: pronunciations}}. `modified` keeps the cache from going stale."""
    rows = read_lexicon(path, accent)
    in_capitals = all(word == word.upper() for word, _ in rows) and any(len(word) > 3 for word, _ in rows)
    entries: dict[str, dict[str, Ways]] = {}
    for word, phones in rows:
        cases = entries.setdefault(word.lower(), {})
        cases[word] = tuple(dict.fromkeys([*cases.get(word, ()), phones]))
    for lower, cases in entries.items():
        # An entry serves every case, except that US says nothing about "us".
        word = next(iter(cases))
        if in_capitals or len(word) > 3 or not word.isupper():
            cases.setdefault(lower, cases[word])
    return entries


def read_lexicon(path: Path, accent: str | None) -> list[tuple[str, Pronunciation]]:
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"{path}: a lexicon may hold at most {LARGEST_FILE // 2**20} MB.")
    text = unicodedata.normalize("NFC", read_text(path)).replace("\xa0", " ")
    lines = [
        (number, line.partition(" # ")[0])
        for number, line in enumerate(text.split("\n"), 1)
        if line.strip(' \t,;"-|') and not re.match(r'\s*"?(?:#|;;;|//|```|sep=)', line)
    ]
    split: Splitter = _split_freely
    for index, (_, line) in enumerate(lines[:10]):
        if by_columns := _splitter_for_header(line):
            split, lines = by_columns, lines[index + 1 :]
            break
    rows = []
    for number, line in lines:
        try:
            rows += _read_entry(*split(line), accent)
        except (InputError, csv.Error) as error:
            raise InputError(
                f"{path}, line {number}: {error} A line holds a word and then its IPA or ARPAbet, "
                "such as: quokka ˈkwɒkə"
            ) from error
    if not rows:
        raise InputError(f"{path}: the lexicon has no entries.")
    return rows


def _splitter_for_header(header: str) -> Splitter | None:
    """If this line names a word column and a pronunciation column, how to split the lines below it."""
    delimiter = next((mark for mark in "\t;|," if mark in header), " ")
    names = [name.strip(' "').lower() for name in header.split(delimiter)]
    words = [at for at, name in enumerate(names) if re.fullmatch("(?:word|spelling|grapheme|term)s?", name)]
    sounds = [at for at, name in enumerate(names) if re.match("pronunc|phon|ipa|arpa|transcr", name)]

    def split(line: str) -> tuple[str, list[str]]:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)) + [""] * len(names)
        return cells[words[0]], [cells[at] for at in sounds]

    return (_split_freely if delimiter == " " else split) if words and sounds else None


def _split_freely(line: str) -> tuple[str, list[str]]:
    """The strongest separator on the line ends the word: a tab, else a sign or a /, else the first space."""
    line = line.strip(" \t,;|")
    for separator in (r"\t", r"(?<=[^\W\d]|[\"'.+#]) ?(?:[,;|=]|->|→)|[,;|=] ?(?=[/[])", ": | (?=[/[])", " "):
        if found := re.search(separator, line):
            return line[: found.start()], re.split(r"[\t,;|]", line[found.end() :])
    return line, []


def _read_entry(word: str, cells: list[str], accent: str | None) -> list[tuple[str, Pronunciation]]:
    word = " ".join(plain_characters(word).strip(' "').split())
    word = re.sub(r"\(\d\)$", "", word)  # CMUdict numbers its variants
    if not 0 < len(word) <= LONGEST_SPELLING:
        raise InputError(f"a word must have 1 to {LONGEST_SPELLING} characters.")
    # Kaldi and the Montreal Forced Aligner put probabilities before the phones.
    cells = [re.sub(r"^(?:[\d.]+(?: |$))+", "", cell.strip(' "')) for cell in cells]
    if cells and cells[-1].lower() in ("sil", "spn", "nsn") and word[0] in "<[!{":  # silence and noise
        return []
    ways = [_read_phones(cell, accent) for cell in cells if cell.strip()]
    if not ways or not all(ways):
        raise InputError(f"{word!r} has no pronunciation.")
    return [(word, with_stress(phones) if accent else phones) for phones in ways]


def _read_phones(written: str, accent: str | None) -> Pronunciation:
    bare = written.strip("/[]{}")
    if re.fullmatch(r"(?:[A-Z]{1,3}[012]? *)+", bare[:9].strip() + " ") or _is_lower_arpabet(bare):
        return from_arpabet(bare.upper().split(), accent or "us")
    # Dictionaries without stress marks use ɐ for the vowel of "cup", not for a weak one.
    written = written.replace("ɐ", "ʌ") if accent and "ˈ" not in written else written
    # Aligners' dictionaries part their phones by spaces, and spell out allophones that no voice has.
    allophones = "cɟçɲʎɾʔɫʍʉɨɱ" if " " in bare else "ɨ"
    return split_ipa(
        written, accent, keep=lambda one: (is_foreign(one) or one in "ɾʔɫʍ") and one[:1] not in allophones
    )


def _is_lower_arpabet(written: str) -> bool:
    return written.isascii() and bool(
        re.search(r"(?:^| )(?:a[aehowxy]|e[hry]|i[hy]|o[wy]|u[hw])[012]?(?: |$)", written)
    )


def from_arpabet(symbols: list[str], accent: str) -> Pronunciation:
    try:
        phones = spell(symbols, "arpabet", accent)
    except UnknownSymbols as error:
        raise InputError(f"{error.symbols[0][:20]!r} is not ARPAbet.") from error
    return tuple(phone for symbol in symbols for phone in phones[symbol] if phone.label)
