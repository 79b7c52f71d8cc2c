"""Voice and motion folders: a manifest with a format version, and files that it vouches for."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, TypeAlias

from articulatory.core.errors import InputError
from articulatory.core.files import checksum, visible_files
from articulatory.core.publishing import JOURNAL

Kind: TypeAlias = Literal["voice", "motion"]

FORMAT_VERSION = 1
ASSETS = Path(__file__).with_name("assets")
MODEL = "model"  # the subfolder of the trajectory model
CARD = "README.md"
KINDS: tuple[Kind, ...] = ("voice", "motion")
APERIODICITY_BANDS = {
    16_000: 1,
    24_000: 3,
    32_000: 4,
    48_000: 5,
}  # WORLD's, at each rate that a voice may have


def manifest_path(folder: Path, kind: Kind) -> Path:
    return folder / f"{kind}.json"


def write_manifest(folder: Path, kind: Kind, fields: dict[str, Any]) -> None:
    """Finish a folder. Text that users may edit, such as the card and the lexicon, gets no checksum."""
    files = [
        path for path in visible_files(folder) if path.suffix in (".npz", ".onnx") or path.parent != folder
    ]
    checksums = {path.relative_to(folder).as_posix(): checksum(path) for path in files}
    manifest = {"format": FORMAT_VERSION, **fields, "checksums": checksums}
    text = json.dumps(manifest, indent=1, ensure_ascii=False)
    manifest_path(folder, kind).write_text(text + "\n", encoding="utf-8")


def model_folder_of(path: Path) -> Path | None:
    """The voice or motion folder that cannot do without this file, if there is one."""
    path = path.resolve()
    for folder in path.parents if path.exists() else ():
        for manifest in (manifest_path(folder, kind) for kind in KINDS):
            with suppress(OSError, ValueError, LookupError, TypeError):
                names = [*json.loads(manifest.read_bytes())["checksums"], manifest.name]
                if any(path.samefile(folder / name) for name in names):
                    return folder
    return None


@contextmanager
def opening(folder: Path, kind: Kind) -> Iterator[dict[str, Any]]:
    """Check the folder and yield its manifest. Whatever then fails to parse is reported as damage."""
    path = manifest_path(folder, kind)
    if not path.is_file():
        hint = f" Did you mean {folder / kind}?" if manifest_path(folder / kind, kind).is_file() else ""
        raise InputError(f"{folder} is not a {kind} folder: it has no {path.name}.{hint}")
    homes = folder.resolve(), folder.resolve().parent / JOURNAL  # the latter while a run is published
    for member in folder.rglob("*"):
        if member.is_symlink() and not any(map(member.resolve().is_relative_to, homes)):
            raise InputError(f"{member} is a link that leaves its {kind} folder. Copy the file in instead.")
    cure = "Copy the folder again, or train it again."
    try:
        manifest = json.loads(path.read_bytes())
        if manifest["format"] > FORMAT_VERSION:
            raise InputError(
                f"{folder} has format {manifest['format']}, from a newer tonguesynth than this one, "
                f"which reads up to format {FORMAT_VERSION}. Upgrade to open it."
            )
        present = {file.relative_to(folder).as_posix(): file for file in folder.rglob("*") if file.is_file()}
        for name, expected in manifest["checksums"].items():
            if name not in present or checksum(present[name]) != expected:
                raise InputError(f"{folder / name} is {'damaged' if name in present else 'missing'}. {cure}")
        _check_fields(folder, kind, manifest)
        yield manifest
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError(f"{path} is damaged ({type(error).__name__}: {error}). {cure}") from error


def _check_fields(folder: Path, kind: Kind, manifest: dict[str, Any]) -> None:
    """The manifest has no checksum, and an edit to these fields would fail only in the middle of speaking."""
    if manifest["accent"] not in ("us", "gb"):
        raise ValueError(f"the accent is {manifest['accent']!r}, not us or gb")
    phones = manifest["phones"]
    if not (isinstance(phones, list) and phones and all(isinstance(phone, str) for phone in phones)):
        raise ValueError("phones is not a list of phones")
    if not isinstance(manifest.get("language"), str | None):
        raise ValueError("the language is neither a name nor null")
    if kind == "voice":
        streams = json.loads((folder / MODEL / "model.json").read_bytes())["streams"]
        bands = next((stream["size"] for stream in streams if stream["name"] == "aperiodicity"), None)
        trained = [rate for rate, count in APERIODICITY_BANDS.items() if bands in (count, None)]
        if trained and manifest["sample_rate"] not in trained:
            raise InputError(
                f"{manifest_path(folder, kind)}: sample_rate is {manifest['sample_rate']}, but the voice was "
                f"trained at {trained[0]}. Set it back; for another rate, resample the output or train again."
            )
