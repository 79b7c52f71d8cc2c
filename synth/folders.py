"""Voice and motion folders: a manifest with a format version, and files that it vouches for."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, TypeAlias

from articulatory.core.errors import InputError
from articulatory.core.files import visible_files

Kind: TypeAlias = Literal["voice", "motion"]

FORMAT_VERSION = 1
ASSETS = Path(__file__).with_name("assets")
MODEL = "model"  # the subfolder of the trajectory model
CARD = "README.md"


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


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


@contextmanager
def opening(folder: Path, kind: Kind) -> Iterator[dict[str, Any]]:
    """Check the folder and yield its manifest. Whatever then fails to parse is reported as damage."""
    path = manifest_path(folder, kind)
    if not path.is_file():
        hint = f" Did you mean {folder / kind}?" if manifest_path(folder / kind, kind).is_file() else ""
        raise InputError(f"{folder} is not a {kind} folder: it has no {path.name}.{hint}")
    for member in folder.rglob("*"):
        if member.is_symlink() and not member.resolve().is_relative_to(folder.resolve()):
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
        yield manifest
    except InputError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise InputError(f"{path} is damaged ({type(error).__name__}: {error}). {cure}") from error
