"""Delimited text as MATLAB, R, pandas, Excel and measuring devices save it."""

import csv
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.files import PathLike, read_text

MISSING = {"", "na", "n/a", "#n/a", "null", "none", "*", "-", ".", "--", "–", "—", "?"}
COMMENT = re.compile(r"%|#(?![A-Z/0]+[!?]$|N/A$)")  # but not a spreadsheet's #DIV/0!
PREAMBLE = 50  # rows in which the header is sought


@dataclass(frozen=True)
class Table:
    """Rows of stripped cells, all equally wide."""

    path: PathLike
    header: list[str]  # empty if the file has none
    rows: list[list[str]]
    lines: list[int]  # where each row stands in the file, from 1

    @property
    def width(self) -> int:
        return len(self.rows[0])

    def numbers(self, columns: Iterable[int]) -> Floats:
        """(rows, columns) values, NaN where a cell marks missing data. Any other text is an error."""
        return np.column_stack([self._column(column) for column in columns])

    def _column(self, column: int) -> Floats:
        cells = [row[column] for row in self.rows]
        values = list(map(number, cells))
        if None in values:
            at = values.index(None)
            name = self.header[column] if self.header else column + 1
            raise InputError(
                f"{self.path}, line {self.lines[at]}, column {name}: {cells[at][:40]!r} is not a number."
            )
        return np.array(values, float)


def number(cell: str) -> float | None:
    """The value of a cell, with a decimal point or comma. NaN if it marks missing data, None for text."""
    try:
        return float(cell)
    except ValueError:
        try:
            return float(cell.replace(",", ".").replace("−", "-"))
        except ValueError:
            return np.nan if cell.lower() in MISSING else None


def read_table(path: PathLike) -> Table:
    """Read a table of mostly numbers. Titles, blank lines, comments and rows without a number are skipped."""
    text = read_text(path)
    if "\0" in text:
        raise InputError(f"{path} is not a text table: it holds binary data.")
    lines = {at: line for at, line in enumerate(text.split("\n"), 1) if line.strip(" \t,;\x1a")}
    try:
        delimiter = _delimiter(list(lines.values()))
        rows = {at: _cells(line, delimiter) for at, line in lines.items()}
    except csv.Error as error:
        raise InputError(f"{path} is not a table: {error}.") from error
    header_line = _header_line(rows)
    header = rows.get(header_line, [])
    rows = {at: row for at, row in rows.items() if at > header_line and _holds_data(row)}
    if not rows:
        raise InputError(f"{path} holds no rows of numbers.")

    usual = Counter(map(len, rows.values())).most_common(1)[0][0]
    if header and usual == len(header) + 1 and any(row[-1] for row in rows.values()):
        header = ["", *header]  # R's write.table gives its row names no heading
    width = len(header) or usual
    for at, row in rows.items():
        if any(row[width:]):
            raise InputError(f"{path}, line {at}: {len(row)} cells, but the table has {width} columns.")
    last = max(rows)
    if len(rows[last]) < min(usual, width):
        raise InputError(f"{path} is truncated: line {last} has {len(rows[last])} of {width} cells.")
    return Table(path, header, [(row + [""] * width)[:width] for row in rows.values()], list(rows))


def _cells(line: str, delimiter: str) -> list[str]:
    """Lines are split one by one, so that a stray quote cannot swallow the rest of the file."""
    line = line.strip() if delimiter == " " else line
    return [
        cell.strip().strip("'")
        for cell in next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    ]


def _delimiter(lines: list[str]) -> str:
    """Commas come after tabs and semicolons, between which they may be decimal marks."""
    sample = lines[-PREAMBLE:]
    for delimiter in "\t;,|":
        if 2 * sum(len(_cells(line, delimiter)) > 1 for line in sample) > len(sample):
            return delimiter
    return " "


def _header_line(rows: dict[int, list[str]]) -> int:
    """The early line with most text cells, if it has clearly more than the data; else 0."""
    words = {at: sum(number(cell) is None for cell in rows[at]) for at in list(rows)[:PREAMBLE]}
    if not words:
        return 0
    best = max(words, key=words.__getitem__)
    data = [row for at, row in list(rows.items())[-PREAMBLE:] if at != best and _holds_data(row)]
    width = max(map(len, data), default=0)
    usual = max((sum(number(cell) is None for cell in row) for row in data), default=0)
    if 2 * words[best] < width or words[best] <= usual:
        return 0
    rows[best][0] = rows[best][0].lstrip("#% ")  # as numpy.savetxt writes a header
    if not rows[best][0] and len(rows[best]) == width + 1:
        del rows[best][0]
    return best


def _holds_data(row: list[str]) -> bool:
    if COMMENT.match(row[0]):
        return False
    return any((value := number(cell)) is not None and not np.isnan(value) for cell in row)
