"""Fetching one speaker of an open EMA corpus, into a folder that its recipe takes."""

import gzip
import re
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

import aiohttp
from fsspec.implementations.http import HTTPFileSystem
from tqdm import tqdm

from articulatory.core.errors import EnvironmentFault, InputError
from articulatory.core.files import PathLike, read_text, replacing, write_text, writing
from synth.corpora.layouts import LAYOUTS

BLOCK = 2**23  # bytes in a request; Zenodo limits the requests in a minute
PATIENCE = 60  # seconds without an answer
PARTS = ".download"  # what is not yet whole, and the list of what each archive gave
SENTENCES = "list_of_sentences.txt"  # USC-TIMIT's, for a speaker whose transcriptions do not fit
USC_TIMIT_TERMS = """\
USC-TIMIT, by the Speech Production and Articulation Knowledge Group of the University of Southern California
(Narayanan et al. 2014), https://doi.org/10.5281/zenodo.19422914

Licensed under Creative Commons Attribution 4.0, https://creativecommons.org/licenses/by/4.0/
You may use and share it, and models trained on it, if you give this credit and say what you changed.
"""


class Corpus(NamedTuple):
    site: str
    archives: dict[str, str]  # by speaker; the first is the default
    terms: Callable[[str, Path], str]  # puts them in the folder, from the site
    unpack: Callable[[str, Path, Callable[[PurePosixPath], bool]], list[str]]  # the wanted files; their names


def download(
    name: str,
    folder: PathLike,
    speaker: str | None = None,
    *,
    mirror: str | None = None,
    show: Callable[[str], object] = print,
) -> str:
    """`show` the corpus's terms, fetch a speaker, and return the speaker's name.

    Called again, it goes on where it stopped. It replaces no file.
    """
    if name not in CORPORA:
        raise InputError(f"there is no corpus {name!r} to download. Choose {' or '.join(CORPORA)}.")
    corpus, folder, layout = CORPORA[name], Path(folder), LAYOUTS[name]
    speaker = (speaker or next(iter(corpus.archives))).lower()
    if speaker not in corpus.archives:
        raise InputError(f"{name} has no speaker {speaker!r}. Choose {', '.join(corpus.archives)}.")
    if mirror and not re.match(r"https?://", mirror, re.IGNORECASE):
        raise InputError(f"a mirror's address starts with http:// or https://, unlike {mirror!r}.")

    def is_recording(path: PurePosixPath) -> bool:
        named = re.fullmatch(layout.stem, path.stem, re.IGNORECASE)
        return bool(named and named[1].lower() == speaker and path.suffix.lower() in layout.suffixes)

    def wanted(path: PurePosixPath) -> bool:
        return is_recording(path) or path.name.lower() == SENTENCES

    site = (mirror or corpus.site).rstrip("/")
    folder.mkdir(parents=True, exist_ok=True)
    show(corpus.terms(site, folder))
    names = corpus.unpack(address := f"{site}/{corpus.archives[speaker]}", folder / speaker, wanted)
    if not any(is_recording(PurePosixPath(each)) for each in names):
        raise EnvironmentFault(f"{address} holds no file of {speaker} named like {layout.example}.")
    return speaker


@contextmanager
def _remote(address: str) -> Iterator[Any]:
    """The file at an address, of which only the parts that are read are fetched."""
    timeout = aiohttp.ClientTimeout(sock_connect=PATIENCE, sock_read=PATIENCE)
    server = HTTPFileSystem(
        client_kwargs={"trust_env": True, "timeout": timeout}, headers={"Accept-Encoding": "identity"}
    )
    try:
        with server.open(address, block_size=BLOCK, cache_type="readahead") as file:
            yield file
    except (
        FileNotFoundError,
        TimeoutError,
        aiohttp.ClientError,
        ValueError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        cause = str(error.__cause__ or error).partition(", url=")[0] or "no answer"
        raise EnvironmentFault(
            f"cannot fetch {address} ({cause.rstrip('.')}). Run the command again to go on where it stopped, "
            "or give another address with --mirror."
        ) from error


def _keep(source: IO[bytes], path: Path) -> None:
    with replacing(path) as draft, draft.open("wb") as file:
        shutil.copyfileobj(source, file)


def _mocha_terms(site: str, folder: Path) -> str:
    """Its sentences come with them."""
    for name in ("LICENCE.txt", "mocha-timit.txt"):
        if not (folder / name).exists():
            with _remote(f"{site}/{name}") as remote:
                _keep(remote, folder / name)
    return read_text(folder / "LICENCE.txt")


def _usc_timit_terms(site: str, folder: Path) -> str:
    if not (path := folder / "LICENSE-USC-TIMIT.txt").exists():
        write_text(path, USC_TIMIT_TERMS)
    return USC_TIMIT_TERMS


def _from_zip(address: str, folder: Path, wanted: Callable[[PurePosixPath], bool]) -> list[str]:
    with _remote(address) as remote, zipfile.ZipFile(remote) as archive:
        members = [each for each in archive.infolist() if wanted(PurePosixPath(each.filename))]
        due = {
            folder / PurePosixPath(each.filename).name: each
            for each in sorted(members, key=lambda each: each.header_offset)
        }
        due = {path: each for path, each in due.items() if not path.exists()}
        with _progress(folder.name, sum(each.compress_size for each in due.values())) as bar:
            for path, member in due.items():
                _keep(archive.open(member), path)
                bar.update(member.compress_size)
    return [each.filename for each in members]


def _from_tar(address: str, folder: Path, wanted: Callable[[PurePosixPath], bool]) -> list[str]:
    """A compressed tar file can only be fetched whole."""
    parts, name = folder.parent / PARTS, address.rpartition("/")[2]
    listing = parts / f"{name}.files"
    if listing.exists() and all((folder / each).exists() for each in read_text(listing).split()):
        return read_text(listing).split()
    parts.mkdir(exist_ok=True)
    with _remote(address) as remote:
        part = parts / f"{name}.{remote.size}"
        with writing(part), part.open("ab") as file, _progress(name, remote.size) as bar:
            bar.update(remote.seek(file.tell()))
            while block := remote.read(BLOCK):
                bar.update(file.write(block))
    names = []
    try:
        with gzip.open(part) as whole:
            while whole.read(BLOCK):  # the checksum is at the end, and no file may be kept before it is seen
                pass
        with tarfile.open(part, "r|gz") as archive:
            for member in (each for each in archive if each.isfile() and wanted(PurePosixPath(each.name))):
                names.append(PurePosixPath(member.name).name)
                if not (folder / names[-1]).exists():
                    _keep(archive.extractfile(member), folder / names[-1])  # type: ignore[arg-type]
    except (gzip.BadGzipFile, EOFError, zlib.error, tarfile.TarError) as error:
        part.unlink()
        raise EnvironmentFault(f"{address} arrived damaged ({error}). Run the command again.") from error
    if names:
        write_text(listing, "\n".join(names))
    part.unlink()
    return names


def _progress(title: str, total: int | None) -> tqdm:
    return tqdm(desc=title, total=total, unit="B", unit_scale=True, disable=None)


CORPORA = {
    "mocha": Corpus(
        "https://data.cstr.ed.ac.uk/mocha",
        {"fsew0": "fsew0_v1.1.tar.gz", "msak0": "msak0_v1.1.tar.gz", "maps0": "maps0.tar.gz"},
        _mocha_terms,
        _from_tar,
    ),
    "usc-timit": Corpus(
        "https://zenodo.org/records/19422914/files",
        dict.fromkeys(("f1", "f5", "m1", "m3"), "USC-TIMIT.zip"),
        _usc_timit_terms,
        _from_zip,
    ),
}
