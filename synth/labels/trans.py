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


def _speech(text: str) -> list[Row]:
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
        number = int(last) if last.strip().isdecimal() else None
        sentence = rest if number is None else sentence
        rows.append(Row(phone, start, end, word, sentence.strip(' ",;'), number))
    # Rows that end before they start are left over from cutting one long recording into files.
    return [row for row in rows if not is_pause(row.label) and row.end > max(row.start, 0)]
