"""Files of text to speak, and lists of lines that are each spoken alone."""

import re
from pathlib import Path
from typing import NamedTuple

from articulatory.core.errors import InputError
from articulatory.core.files import read_text

LARGEST_TEXT = 2_000_000  # bytes: about a day and a half of speech, which is all that a .wav file holds
DOCUMENTS = {
    rb"(?:\xef\xbb\xbf)?\s*\{\\rtf": "an RTF document",
    rb"%PDF-": "a PDF document",
    rb"PK\x03\x04.*opendocument": "an OpenDocument file (.odt)",
    rb"PK\x03\x04.*epub\+zip": "an EPUB book",
    rb"PK\x03\x04.*xl/": "an Excel workbook (.xlsx)",
    rb"PK\x03\x04.*word/": "a Word document (.docx)",
    rb"PK\x03\x04": "a zipped document, such as .docx or .pages",
    rb"\xd0\xcf\x11\xe0": "a Word or other Office document (.doc)",
    rb"RIFF....WAVE|ID3[\x02-\x04]|fLaC|OggS": "a recording, which `tonguesynth animate` takes",
}


class Line(NamedTuple):
    number: int
    name: str
    text: str


def read_prose(path: Path, name: object) -> str:
    """The text of a plain file. Messages call it `name`."""
    with path.open("rb") as file:
        head = file.read(4096)
    for signature, kind in DOCUMENTS.items():
        if re.match(signature, head, re.DOTALL):
            raise InputError(f"{name} is {kind}. Save the text as plain text (.txt).")
    if path.stat().st_size > LARGEST_TEXT:
        raise InputError(f"{name} is larger than {LARGEST_TEXT // 10**6} MB. Split it into chapters.")
    if "\0" in (text := read_text(path).rstrip("\0")):
        raise InputError(f"{name} is not a text file. Save the text as plain text (.txt), in UTF-8.")
    return text


def named_lines(text: str) -> list[Line]:
    """Each line that is not blank. It is named by its number, unless it opens with a name and a tab or |."""
    rows = re.split(r"\r\n|[\r\n]", text)
    lines: dict[str, Line] = {}
    for number, row in enumerate(rows, 1):
        if not row.strip("\ufeff\x1a \t"):
            continue
        found = re.fullmatch(r"\ufeff? *([^\s|]{1,100}) *[\t|]\s*(\S.*)", row)
        line = Line(number, *(found.groups() if found else (f"{number:0{max(len(str(len(rows))), 3)}}", row)))
        if not re.fullmatch(r"\w[\w.+-]*", line.name):
            raise InputError(
                f"line {number}: a name holds only letters, digits and _.+-, unlike {line.name!r}."
            )
        if (first := lines.setdefault(line.name.casefold(), line)) is not line:
            raise InputError(f"lines {first.number} and {number} are both named {line.name!r}.")
    if not lines:
        raise InputError("There is nothing to say in an empty text.")
    return list(lines.values())
