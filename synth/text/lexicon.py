"""The built-in lexicons: zip files of small tables, so that a look-up unpacks a few kilobytes."""

import io
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from articulatory.core.files import replacing
from articulatory.core.timeline import Pronunciation
from synth.symbols.ipa import read_phones, write_phones

ASSETS = Path(__file__).parent / "assets"
TABLES = 256


@dataclass(frozen=True)
class Entry:
    """The ways to say one spelling, the usual one first."""

    pronunciations: tuple[Pronunciation, ...]
    roles: Mapping[str, Pronunciation] = field(default_factory=dict)  # of a heteronym: noun, verb, adjective
    common: bool = False  # a word of the language, not only somebody's name


class Lexicon:
    """A row is `word, * if common, pronunciation..., role=pronunciation...`, parted by tabs."""

    def __init__(self, path: Path) -> None:
        # In memory, because forked workers would share an open file's position.
        self._archive = zipfile.ZipFile(io.BytesIO(path.read_bytes()))
        self._tables: dict[str, bytes] = {}

    def get(self, word: str) -> Entry | None:
        """Keys are lower case, but for words that capitals change, such as Polish."""
        name = _table_of(word)
        if name not in self._tables:
            self._tables[name] = self._archive.read(name)
        table = self._tables[name]
        if (start := table.find(f"\n{word}\t".encode())) < 0:
            return None
        _, common, *cells = table[start + 1 : table.index(b"\n", start + 1)].decode().split("\t")
        roles = dict(cell.split("=") for cell in cells if "=" in cell)
        return Entry(
            tuple(read_phones(cell) for cell in cells if "=" not in cell),
            {role: read_phones(written) for role, written in roles.items()},
            bool(common),
        )

    def words(self) -> list[str]:
        rows = (
            row for name in self._archive.namelist() for row in self._archive.read(name).decode().split("\n")
        )
        return sorted(row.partition("\t")[0] for row in rows if row)


@cache
def built_in_lexicon(accent: str) -> Lexicon:
    return Lexicon(ASSETS / f"{accent}.zip")


def write_lexicon(path: Path, entries: Mapping[str, Entry]) -> None:
    tables = defaultdict(list)
    for word, entry in sorted(entries.items()):
        roles = [f"{role}={write_phones(phones)}" for role, phones in entry.roles.items()]
        cells = [word, "*" * entry.common, *map(write_phones, entry.pronunciations), *roles]
        tables[_table_of(word)].append("\t".join(cells))
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        for name in map(str, range(TABLES)):
            archive.writestr(zipfile.ZipInfo(name), "\n".join(["", *tables[name], ""]), zipfile.ZIP_DEFLATED)


def _table_of(word: str) -> str:
    # Words that begin alike share a table, where they compress well.
    return str(zlib.crc32(word[:3].lower().encode()) % TABLES)
