"""Prompt lists: the text of many recordings in one file."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterator
from pathlib import Path

from articulatory.core.files import read_text
from synth.labels.festival import unquote

LARGEST = 50_000_000  # bytes
LONGEST_LINE = 20_000  # characters
TITLE_LINES = 5  # that may stand above a header

_FESTIVAL = re.compile(r'\(\s*([^\s"]+)(.*?)\)?')
_NUMBERED = re.compile(r"(\d+)\s*[.:]\s+(.*)")
_SEPARATED = re.compile(r"([^,;]+)([,;])(.*)")
_SPACED = re.compile(r"(\S+?):?\s+(.*)")
_TEXT_COLUMN = re.compile(
    r"(?:^|([,;\t]))[ \"]*(text|sentence|prompt|transcript(?:ion)?)[ \"]*(?:([,;\t])|$)", re.I
)
_SUFFIX = re.compile(r"\.(wav|flac|mp3|ogg|aiff?|sph)$", re.IGNORECASE)


def key(name: str) -> str:
    """A name as it is compared: file systems differ in how they keep case and accents."""
    return unicodedata.normalize("NFC", name).casefold()


def letters(text: str) -> int:
    return sum(map(str.isalpha, text))


def read_prompts(path: Path, is_name: Callable[[str], bool]) -> list[tuple[str, str]]:
    """Key and text from each line that starts with a name.

    Lines may be Festival's `( id "text" )`, LJSpeech's `id|text|spelled-out text`, MOCHA's `001. text`,
    or an id and its text with a tab, comma, semicolon or space between them. A table whose header names
    the column of the text may have its columns in any order.
    """
    if not path.is_file() or path.stat().st_size > LARGEST:
        return []
    lines = [line[:LONGEST_LINE] for line in read_text(path).split("\n") if line.strip()]
    prompts = []
    for readings in _table(lines) or (_readings(line.strip()) for line in lines):
        for name, text in readings:
            bare = key(_SUFFIX.sub("", re.split(r"[/\\]", name.strip(' "'))[-1]))
            if is_name(bare):
                prompts += [(bare, text.strip())] if text.strip() else []
                break
    return prompts


def _table(lines: list[str]) -> list[list[tuple[str, str]]]:
    """For each row under a header, the text beside every cell that might be its recording's name."""
    for index, line in enumerate(lines[:TITLE_LINES]):
        found = _TEXT_COLUMN.search(line)
        if not found or not (separator := found[1] or found[3]):
            continue
        column, width = line[: found.start(2)].count(separator), line.count(separator) + 1
        body = [f"{row}\n" for row in lines[index + 1 :]]
        try:
            rows = list(csv.reader(body, delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:  # a stray quote, which would swallow the rows after it
            rows = [row.split(separator) for row in body]
        # Cells beyond the header's come from separators in a text that is not quoted.
        texts = [separator.join(row[column : column + 1 + max(len(row) - width, 0)]) for row in rows]
        return [
            [(cell.strip(), text) for cell in sorted(row[:column] + row[column + 1 :], key=_like_a_file)]
            for row, text in zip(rows, texts, strict=True)
        ]
    return []


def _like_a_file(cell: str) -> tuple[bool, bool]:
    """Sorts 2.wav before a row number or a speaker's that is also the name of a recording."""
    return not _SUFFIX.search(cell.strip()), cell.strip().isdecimal()


def _readings(line: str) -> Iterator[tuple[str, str]]:
    if found := _FESTIVAL.fullmatch(line):
        yield found[1], unquote(found[2].strip())
    # A lone quote is text in these lists, so they are not CSV.
    name, *cells = line.split("|" if "|" in line else "\t")
    yield name, _sentence(cells)
    if found := _NUMBERED.fullmatch(line):
        yield found[1], found[2]
    if found := _SEPARATED.fullmatch(line):
        name, rest = found[1], found[3].strip().rstrip(found[2])
        quoted = re.fullmatch(r'"([^"]|"")*"', rest)
        yield name, rest[1:-1].replace('""', '"') if quoted else rest
    if found := _SPACED.fullmatch(line):
        yield found[1], found[2]


def _sentence(cells: list[str]) -> str:
    """The wordiest cell: not a speaker or a duration, and the one with numbers spelled out."""
    return max(reversed(cells), key=lambda cell: (len(cell.split()), letters(cell)), default="")
