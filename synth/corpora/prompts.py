"""Prompt lists: the text of many recordings in one file."""

import csv
import re
import unicodedata
from collections.abc import Callable, Iterator
from enum import IntEnum
from pathlib import Path
from statistics import median
from typing import NamedTuple

from articulatory.core.errors import InputError
from articulatory.core.files import read_text
from synth.labels.festival import unquote

LARGEST = 50_000_000  # bytes
LONGEST_LINE = 20_000  # characters
TITLE_LINES = 5  # that may stand above a header
SEPARATORS = "|\t;,"

_FESTIVAL = re.compile(r'\(\s*([^\s"]+)(.*?)\)?')
_NUMBERED = re.compile(r"(\d+)\s*[.:]\s+(.*)")
_SEPARATED = re.compile(r"([^,;]+)([,;])(.*)")
_SPACED = re.compile(r"(\S+?):?\s+(.*)")
_TEXT = "(text|sentence|prompt|transcript(ion)?|orthography)"
# Headings of the text, from the most telling: what is spelled out, a text, and a word list's entries.
_TEXT_HEADINGS = (rf"norm\w* {_TEXT}|{_TEXT} norm\w*", rf"((raw|original) )?{_TEXT}", "words?|stimulus")
_SUFFIX = re.compile(r"\.(wav|flac|mp3|ogg|opus|aiff?|sph|m4a|mp4|aac|webm|caf)$", re.IGNORECASE)
_CURE = "Give it a header that calls the right column `text`."


class Evidence(IntEnum):
    """Why a list is taken to hold texts. Lists of speakers or conditions name the recordings too."""

    WORDS = 0  # nothing speaks against it
    SENTENCES = 1
    DECLARED = 2  # by a heading, or by Festival's form


class Prompts(NamedTuple):
    texts: list[tuple[str, str]]  # each with its recording's key
    evidence: Evidence = Evidence.WORDS


def key(name: str) -> str:
    """A name as it is compared: file systems differ in how they keep case and accents."""
    return unicodedata.normalize("NFC", name).casefold()


def letters(text: str) -> str:
    return "".join(filter(str.isalpha, text))


def read_prompts(path: Path, is_name: Callable[[str], bool]) -> Prompts:
    """Key and text from each line that starts with a name. It is an error if the text's column is unclear.

    Lines may be Festival's `( id "text" )`, LJSpeech's `id|text|spelled-out text`, MOCHA's `001. text`,
    or an id and its text with a tab, comma, semicolon or space between them. A table whose header names
    the column of the text may have its columns in any order.
    """
    if path.stat().st_size > LARGEST:
        raise InputError(f"{path} is over {LARGEST // 10**6} MB, too large for a prompt list.")
    lines = [line[:LONGEST_LINE] for line in read_text(path).split("\n") if line.strip()]
    if texts := _under_header(lines, is_name, path):
        return Prompts(texts, Evidence.DECLARED)
    rows, header = _named_rows(lines, is_name, split=True)
    if 2 * sum(len(cells) == 1 for _, cells in rows) > len(rows):  # any other comma is a slip of typing
        rows, header = _named_rows(lines, is_name, split=False)
    if not rows:
        return Prompts([])
    if all(_FESTIVAL.fullmatch(line.strip()) for line in lines):
        return Prompts([(name, cells[0]) for name, cells in rows], Evidence.DECLARED)
    column = _text_column([cells for _, cells in rows], header, path)
    texts = [(name, text) for (name, _), text in zip(rows, column, strict=False) if text]
    return Prompts(texts, Evidence.SENTENCES if texts and _length(column) > 1 else Evidence.WORDS)


def _named_rows(
    lines: list[str], is_name: Callable[[str], bool], *, split: bool
) -> tuple[list[tuple[str, list[str]]], list[str]]:
    """Each key with its cells, and the cells of the line above the first, which may be a header."""
    rows, above = [], []
    for line in lines:
        if row := next((row for row in _readings(line.strip(), split) if is_name(row[0])), None):
            rows.append(row)
        elif not rows:
            above = _cells(line)[1:]
    return [(name, cells) for name, cells in rows if any(cells)], above


def _bare(name: str) -> str:
    return key(_SUFFIX.sub("", re.split(r"[/\\]", name.strip(' "\n'))[-1]))


def _under_header(lines: list[str], is_name: Callable[[str], bool], path: Path) -> list[tuple[str, str]]:
    """Nothing unless a heading names the text."""
    for index, line in enumerate(lines[:TITLE_LINES]):
        headings = [re.sub(r"[\W_]+", " ", cell).strip().lower() for cell in _cells(line)]
        if len(headings) < 2 or any(is_name(_bare(cell)) for cell in _cells(line)):
            continue
        separator = _separator(line)
        rows = _rows(lines[index + 1 :], separator)
        for pattern in _TEXT_HEADINGS:
            columns = {
                at: _headed_column(rows, at, len(headings), separator, is_name)
                for at, heading in enumerate(headings)
                if re.fullmatch(pattern, heading)
            }
            found = {at: texts for at, texts in columns.items() if any(letters(text) for _, text in texts)}
            # A column of numbers called `sentence` counts the sentences. One called `text` is of digits.
            found = found or {at: texts for at, texts in columns.items() if headings[at] == "text"}
            if len(set(map(tuple, found.values()))) > 1:
                names = " and ".join(repr(headings[at]) for at in found)
                raise InputError(f"{path}: the columns {names} could each hold the text. Rename all but one.")
            if found:
                return next(iter(found.values()))
    return []


def _headed_column(
    rows: list[list[str]], column: int, width: int, separator: str, is_name: Callable[[str], bool]
) -> list[tuple[str, str]]:
    """The column's cells, each with the key in the column that names most recordings."""
    entries = []
    for row in rows:
        # Cells beyond the header's come from separators in a text that is not quoted.
        stop = column + 1 + max(len(row) - width, 0)
        entries.append(([*row[:column], "", *row[stop:], *[""] * width], separator.join(row[column:stop])))

    def naming(at: int) -> tuple[bool, int, bool]:
        """2.wav comes before a row number or a speaker's that is also the name of a recording."""
        cells = {row[at].strip() for row, _ in entries if row[at] and is_name(_bare(row[at]))}
        return any(map(_SUFFIX.search, cells)), len(cells), not all(map(str.isdecimal, cells))

    at = max((at for at in range(width) if at != column), key=naming)
    named = ((_bare(row[at]), text.strip()) for row, text in entries)
    return [(name, text) for name, text in named if text and is_name(name)]


def _rows(lines: list[str], separator: str) -> list[list[str]]:
    if separator != "|":  # in LJSpeech's form a lone quote is text
        try:
            ended = (f"{line}\n" for line in lines)
            return list(csv.reader(ended, delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:  # a stray quote, which would swallow the rows after it
            pass
    return [[_unquoted(cell) if '""' in cell else cell for cell in line.split(separator)] for line in lines]


def _separator(line: str) -> str:
    return next((separator for separator in SEPARATORS if separator in line), ",")


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.split(_separator(line))]


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if re.fullmatch(r'"([^"]|"")*"', cell) else cell


def _readings(line: str, split: bool) -> Iterator[tuple[str, list[str]]]:
    """The ways to take a line without a header as a key and its cells."""
    if found := _FESTIVAL.fullmatch(line):
        yield _bare(found[1]), [unquote(found[2].strip())]
    if _separator(line) in "|\t":
        name, *cells = _cells(line)
        yield _bare(name), list(map(_unquoted, cells)) if name.startswith('"') else cells
    if found := _NUMBERED.fullmatch(line):
        yield found[1], [found[2]]
    if found := _SEPARATED.fullmatch(line):
        whole = _unquoted(found[3].strip().rstrip(found[2]))
        yield _bare(found[1]), _split_outside_prose(found[3], found[2]) if split else [whole]
    if found := _SPACED.fullmatch(line):
        yield _bare(found[1]), [found[2]]


def _split_outside_prose(rest: str, mark: str) -> list[str]:
    """In prose a space follows a comma, or digits surround it. Single words are cells even so."""
    spaced = rest.startswith(" ") and re.fullmatch(rf"( [^\s{mark}]+{mark})+ [^\s{mark}]*[^\W_]", rest)
    boundary = mark if spaced else rf'{mark}(?!\s|(?<=\d.)\d{{3}}\b)(?=(?:[^"]*"[^"]*")*[^"]*$)'
    if rest.startswith(" "):  # every separator has a space: a last number, or a word after the sentence's end
        boundary += rf"|{mark} (?=\d+\.\d+$)|(?<=[.?!]){mark} (?=\w+$)"
    return [_unquoted(cell.strip()) for cell in re.split(boundary, rest.strip().rstrip(mark))]


def _text_column(rows: list[list[str]], header: list[str], path: Path) -> list[str]:
    """The one column that can be the text; empty if none can."""
    width = max(map(len, rows))
    columns = [
        list(column) for column in zip(*(row + [""] * (width - len(row)) for row in rows), strict=True)
    ]
    twice = next((at for at in range(width - 1) if _spells_out(*columns[at : at + 2])), None)
    if twice is not None:
        pairs = zip(*columns[twice : twice + 2], strict=True)
        columns[twice : twice + 2] = [[spelled or written for written, spelled in pairs]]
    worded = [column for column in columns if 2 * sum(bool(letters(cell)) for cell in column) >= len(rows)]
    if not worded:
        return columns[0] if len(columns) == 1 else []
    columns = worded
    tails = {"".join(re.findall(r"[,;] \w+$", cell)) for cell in columns[0]}
    if len(rows) > 2 and len(tails) == 1 and any(tails):
        raise InputError(f"{path}: every row ends in {tails.pop()!r}, which may be a column. {_CURE}")
    sentences = [column for column in columns if _length(column) > 2]
    if len(sentences) == 1:
        return sentences[0]
    shown = " or ".join(repr(column[0][:30]) for column in columns)
    if len(columns) > 1:
        raise InputError(f"{path}: it is unclear whether the text of its first row is {shown}. {_CURE}")
    constant = len(rows) > 2 and len(set(columns[0])) == 1 and twice is None  # as a speaker's name is
    if constant or len(header) == width:
        raise InputError(f"{path}: it is unclear whether {shown} is what a recording says. {_CURE}")
    return columns[0]


def _length(column: list[str]) -> float:
    """Words in the median cell. Phones parted by spaces are no words."""
    tokens = " ".join(column).split()
    phonetic = len(letters("".join(tokens))) < 2.3 * len(tokens)
    return 1 if phonetic else median(len(cell.split()) for cell in column)


def _spells_out(written: list[str], spelled: list[str]) -> bool:
    """Whether they are one text twice, but for numbers and abbreviations."""
    shares = []
    for one, other in filter(all, zip(written, spelled, strict=True)):
        words, others = ({*re.findall(r"[^\W\d_]+", text.casefold())} for text in (one, other))
        shares.append(one == other or (bool(words) and len(words & others) / len(words)))
    return median(shares or [0]) > 0.6
