"""USC-TIMIT transcriptions: `start,end,phone,word,sentence,number`, several sentences to a file."""

import re
from dataclasses import dataclass
from itertools import groupby

from articulatory.core.errors import InputError
from articulatory.core.timeline import Interval, Phone, Timeline, Word, is_pause


@dataclass(frozen=True)
class Row(Interval):
    word: str = ""
    sentence: str = ""
    number: int | None = None


def parse_trans(text: str) -> Timeline:
    phones: list[Phone] = []
    words: list[Word] = []
    for (word, *_), rows in groupby(_speech(text), lambda row: (row.word, row.sentence, row.number)):
        phones += [Phone(row.label, row.start, row.end, word=len(words) if word else None) for row in rows]
        words.append(Word(word))
    return Timeline(tuple(phones), tuple(words), ipa=False)


def sentences(text: str) -> list[tuple[int | None, Interval]]:
    """Each sentence's number, and its text from its first phone to its last."""
    found = []
    for (sentence, number), group in groupby(_speech(text), lambda row: (row.sentence, row.number)):
        rows = list(group)
        spelled = sentence or " ".join(word for word, _ in groupby(row.word for row in rows))
        found.append((number, Interval(spelled, rows[0].start, rows[-1].end)))
    return found


def cut_sentences(text: str) -> set[int]:
    """The places, among `sentences`, of those that began in the last file or run on into the next."""
    rows = _rows(text)
    groups = [list(group) for _, group in groupby(_speech(text), lambda row: (row.sentence, row.number))]
    cut = set()
    for index, edge in ((0, 0), (len(groups) - 1, -1)) if groups else ():
        row = groups[index][edge]
        said = _letters(" ".join(word for word, _ in groupby(one.word for one in groups[index])))
        written = _letters(row.sentence)
        # Some of its words are not there, or a row of it is one that the cut has spoiled.
        whole = said.startswith(written[:8]) if edge == 0 else said.endswith(written[-8:])
        lacking = 0 < len(said) < len(written) and not whole
        spoiled = any(
            one.end < one.start or one.start < 0
            for one in (rows[:2] if edge == 0 else rows[-2:])
            if (one.sentence, one.number) == (row.sentence, row.number) and not is_pause(one.label)
        )
        if lacking or spoiled:
            cut.add(index)
    return cut


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.casefold())


def _speech(text: str) -> list[Row]:
    # Rows that end before they start are left over from cutting one long recording into files.
    return [row for row in _rows(text) if not is_pause(row.label) and row.end > max(row.start, 0)]


def _rows(text: str) -> list[Row]:
    rows: list[Row] = []
    for line_number, line in enumerate(text.split("\n"), 1):
        if not line.strip(" \t,;") or not (rows or re.match(r'\s*"?[-.\d]', line)):
            continue
        # The sentence may hold commas and is not quoted, so this is not CSV.
        separator = ";" if re.match(r"[^;]{1,25};[^;]{1,25};", line) else ","
        fields = [field.strip().strip('"') for field in line.split(separator, 4)]
        try:
            start, end = (float(field.replace(",", ".")) for field in fields[:2])
            phone, word, rest = [*fields[2:], "", ""][:3]
        except ValueError as error:
            raise InputError(
                f"line {line_number} should be start,end,phone,word,sentence, but is {line[:40]!r}."
            ) from error
        sentence, _, last = rest.rpartition(separator)
        number = int(last) if re.fullmatch(r"\s*\d{1,9}\s*", last) else None
        sentence = rest if number is None else sentence
        rows.append(Row(phone, start, end, word, sentence.strip(' ",;'), number))
    return rows
