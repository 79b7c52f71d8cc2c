"""Reading users' text and stored arrays, and writing without ever leaving half a file."""

import hashlib
import math
import os
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError

PathLike: TypeAlias = str | os.PathLike[str]

Item = TypeVar("Item")
LARGEST_ARCHIVE = 2**31  # bytes, unpacked
RESULTS = ".tonguesynth-results"  # a line for each file that a command wrote among its own inputs
NEVER_SOUGHT = (
    ".html",
    ".glb",
    ".npz",
    ".png",
    ".svg",
    ".pdf",
)  # no command looks through a folder for these

_STARTED = time.time()
_MARKING: list[Callable[[Path], object]] = []


def read_text(path: PathLike) -> str:
    """The text of a UTF-8, UTF-16 or Windows-1252 file, with plain newlines."""
    from bs4 import UnicodeDammit

    content = Path(path).read_bytes()
    text = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"]).unicode_markup if content else ""
    return (text or "").replace("\r\n", "\n").replace("\r", "\n")


def read_arrays(path: PathLike) -> dict[str, Floats]:
    """Every array of an .npz file. Pickled objects are refused, so no stored code runs."""
    file = Path(path).open("rb")  # noqa: SIM115 (a missing file is not a damaged one)
    try:
        with file, zipfile.ZipFile(file) as archive:
            if sum(member.file_size for member in archive.infolist()) > LARGEST_ARCHIVE:
                raise ValueError("it unpacks to more than 2 GB")
            return {
                each.filename.removesuffix(".npy"): _read_array(archive, each) for each in archive.infolist()
            }
    except Exception as error:  # zipfile, zlib and NumPy raise whatever the damage happens to cause
        raise InputError(f"{path}: damaged, or not an .npz file of plain arrays ({error}).") from error


def _read_array(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Floats:
    try:
        return np.lib.format.read_array(archive.open(member), allow_pickle=False)
    except MemoryError as error:  # NumPy's tells the shape that it was asked for
        if math.prod(getattr(error, "shape", ())) > member.file_size:
            raise ValueError("an array is shorter than its header says") from None
        raise


def refuse_newer(path: PathLike, stored: Floats, supported: int) -> None:
    """Raise if the format version stored in a file is one that this release cannot read."""
    if stored.ndim or stored.dtype.kind not in "iu":
        raise InputError(f"{path} is damaged: the number of its format is not a number.")
    if stored > supported:
        raise InputError(f"{path} was made by a newer tonguesynth. Upgrade to open it.")


def write_arrays(path: PathLike, arrays: dict[str, Floats], *, compressed: bool = False) -> None:
    """Write an .npz file under exactly this name."""
    with replacing(path) as draft, draft.open("wb") as file:
        (np.savez_compressed if compressed else np.savez)(file, allow_pickle=False, **arrays)


@contextmanager
def replacing(path: PathLike) -> Iterator[Path]:
    """Yield a draft to write, with the same suffix. It takes the place of `path` only if all goes well."""
    if (path := Path(path)).name.startswith(".draft-"):  # one writer calls another
        yield path
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    prefix = f".draft-{zlib.crc32(os.fsencode(path.name)):08x}"
    for leftover in _leftovers(path.parent.absolute()).pop(prefix, ()):
        with suppress(OSError):
            leftover.unlink()
    draft = path.with_name(f"{prefix}-{os.urandom(4).hex()}{path.suffix}")
    try:
        with writing(path, draft):
            yield draft
            if any(is_among_inputs(path) for is_among_inputs in _MARKING):
                _mark_result(path, checksum(draft))
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def writing(path: Path, draft: Path | None = None) -> Iterator[None]:
    """Name `path` in an error that names only its draft or, as a full disk's does, no file."""
    try:
        yield
    except OSError as error:
        if error.errno and error.filename in (None, draft and str(draft)):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise


def copy_into(source: Path, folder: Path) -> None:
    """Unlike shutil.copytree, it stops at the first error, where that would list one for every file."""
    for path in visible_files(source):
        with replacing(folder / path.relative_to(source)) as draft:
            draft.write_bytes(path.read_bytes())


@lru_cache(maxsize=64)
def _leftovers(folder: Path) -> dict[str, list[Path]]:
    """The drafts that killed commands left in a folder, by the part of their name that tells their file."""
    found: dict[str, list[Path]] = {}
    for draft in folder.glob(".draft-*-*"):
        with suppress(OSError):
            if draft.stat().st_mtime < _STARTED:
                found.setdefault(draft.name[: len(".draft-") + 8], []).append(draft)
    return found


def visible_files(folder: PathLike) -> list[Path]:
    """The files anywhere under a folder, sorted, without hidden ones and the litter of macOS archives.

    Results that were written among their inputs are left out too, unless the folder holds no other data.
    """
    found, results, seen = [], set(), set()
    for parent, folders, names in os.walk(folder, followlinks=True):
        if (real := Path(parent).resolve()) in seen:
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name != "__MACOSX")
        files = [Path(parent, name) for name in names if not name.startswith(".")]
        found += files
        results |= set(filter(is_result, files) if RESULTS in names else ())
    others = set(found) - results
    return sorted(others if any(path.suffix.lower() not in NEVER_SOUGHT for path in others) else found)


def find_notices(folder: Path) -> dict[str, Path]:
    """The licence files at the top of a folder, by name. They may ask to go with whatever is made from it."""
    names = ("COPYING", "LICENCE", "LICENSE", "NOTICE")
    return {
        path.name: path
        for path in sorted(folder.iterdir())
        if path.name.upper().startswith(names) and path.is_file()
    }


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def marking_results(is_among_inputs: Callable[[Path], object]) -> Iterator[None]:
    """Within this block, files written among inputs are marked, so that no command takes them for recordings.

    A file is marked before it appears, so that a kill cannot come between the two.
    """
    _MARKING.append(is_among_inputs)
    try:
        yield
    finally:
        _MARKING.remove(is_among_inputs)


def _mark_result(path: Path, content: str) -> None:
    with path.with_name(RESULTS).open("ab") as file:  # a full disk may have cut the last line short
        file.write(os.fsencode(f"\n{content}  {path.name}"))


def is_result(path: Path) -> bool:
    """Whether the file was marked as a result, and is still as it was then."""
    marks = path.parent / RESULTS
    if not (marks.is_file() and path.is_file()):
        return False
    status = marks.stat()
    known = _marks(marks.absolute(), status.st_size, status.st_mtime_ns).get(path.name)
    return known is not None and checksum(path) in known


@lru_cache(maxsize=8)
def _marks(path: Path, size: int, changed: int) -> dict[str, set[str]]:
    marks: dict[str, set[str]] = {}
    for line in os.fsdecode(path.read_bytes()).splitlines():
        content, _, name = line.partition("  ")
        marks.setdefault(name, set()).add(content)
    return marks


@dataclass(frozen=True)
class Lazy(Sequence[Item]):
    """A sequence that loads each item when it is asked for, so that a corpus is never in memory."""

    load: Callable[[Any], Item]
    keys: Sequence[Any]

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, index: Any) -> Any:
        return Lazy(self.load, self.keys[index]) if isinstance(index, slice) else self.load(self.keys[index])


def as_text(cell: str) -> str:
    """For a table, so that no spreadsheet takes it for a formula."""
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def write_text(path: PathLike, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, "utf-8", errors="replace", newline="")
