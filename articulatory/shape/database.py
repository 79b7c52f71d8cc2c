"""Lists of files by speaker and phone: the thesis's sampleDatabase.yaml, or a folder's own names."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from articulatory.core.errors import InputError
from articulatory.core.files import PathLike, read_text, write_text

DATABASE_NAME = "sampleDatabase.yaml"
YAML_SUFFIXES = (".yaml", ".yml")
DEEPEST_NESTING = 16


@dataclass(frozen=True)
class Sample:
    speaker: str
    phone: str
    path: Path
    landmarks: Path | None = None
    series: tuple[Path, ...] = ()  # a scan's own DICOM files, where its folder also holds others'


@dataclass(frozen=True, eq=False)
class Database:
    path: Path
    samples: tuple[Sample, ...]
    details: dict[str, dict[str, str]] = field(default_factory=dict)  # by speaker, such as their "palate"
    landmarks: dict[str, str] = field(default_factory=dict)  # vertex numbers by name

    @property
    def speakers(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(sample.speaker for sample in self.samples))

    @property
    def phones(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(sample.phone for sample in self.samples))

    def file(self, speaker: str, key: str) -> Path | None:
        name = self.details.get(speaker, {}).get(key)
        return beside(self.path, name) if name else None

    def save(self) -> None:
        data = [
            {
                "name": speaker,
                **self.details.get(speaker, {}),
                "phonemes": [
                    {"prompt": sample.phone, "path": sample.path.relative_to(self.path.parent).as_posix()}
                    for sample in self.samples
                    if sample.speaker == speaker
                ],
            }
            for speaker in self.speakers
        ]
        meta = {"speakerAmount": len(self.speakers), "phonemeAmount": len(self.phones)}
        write_text(self.path, dump_yaml({"meta": meta, "landmarks": self.landmarks, "data": data}))


def read_yaml(path: PathLike) -> Any:
    """Lists, dicts and strings only: no tag builds an object, and a phone called `no` or `01` stays text."""
    text, depth = read_text(path), 0
    try:
        # An alias can make a small file unfold to any size, and libyaml recurses without a limit.
        for event in yaml.parse(text, yaml.CBaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.AliasEvent) or depth > DEEPEST_NESTING:
                raise InputError(f"{path}: YAML aliases and deeply nested lists are not supported.")
        return yaml.load(text, yaml.CBaseLoader)
    except yaml.YAMLError as error:
        raise InputError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error


def dump_yaml(content: dict[str, Any]) -> str:
    return yaml.dump(
        content, Dumper=yaml.CSafeDumper, sort_keys=False, allow_unicode=True, default_flow_style=None
    )


def beside(listing: Path, name: str) -> Path:
    return listing.parent / name.replace("\\", "/")


def composed(name: str) -> str:
    """One spelling of accented letters, which macOS stores decomposed."""
    return unicodedata.normalize("NFC", name.strip())


def read_database(path: PathLike, find: Callable[[Path], list[Path]]) -> Database:
    """Read a database, or the one in a folder. Without one, `find` lists the folder's files."""
    path = Path(path)
    if path.is_dir() and (path / DATABASE_NAME).exists():
        path = path / DATABASE_NAME
    database = list_folder(path, find(path)) if path.is_dir() else parse_database(path)
    if not database.samples:
        raise InputError(f"{path} holds no meshes or scans that this command reads.")
    seen: dict[tuple[str, str], Sample] = {}
    for sample in database.samples:
        if (first := seen.setdefault((sample.speaker, sample.phone), sample)) is not sample:
            raise InputError(
                f"{path}: {first.path.name} and {sample.path.name} are both {sample.phone} of "
                f"{sample.speaker}. Give repetitions their own names."
            )
    return database


def parse_database(path: Path) -> Database:
    if path.exists() and path.suffix.lower() not in YAML_SUFFIXES:
        raise InputError(f"{path} is neither a folder nor a {DATABASE_NAME}.")
    content = read_yaml(path)
    try:
        samples = tuple(
            Sample(
                composed(speaker["name"]),
                composed(entry["prompt"]),
                beside(path, entry["path"]),
                beside(path, entry["landmarks"]) if "landmarks" in entry else None,
            )
            for speaker in content["data"]
            for entry in speaker["phonemes"]
        )
        details = {
            composed(speaker["name"]): {key: text for key, text in speaker.items() if isinstance(text, str)}
            for speaker in content["data"]
        }
        landmarks = {name: vertex.strip() for name, vertex in content.get("landmarks", {}).items()}
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(
            f"{path} is not a sample database ({error!r}). Under `data` it lists speakers, each with a "
            "`name` and `phonemes`, each of those with a `prompt` and a `path`."
        ) from error
    return Database(path, samples, details, landmarks)


def bare_name(path: Path) -> str:
    return path.name if path.is_dir() else re.sub(r"(?i)\.(nii\.gz|mrk\.json|[^.]+)$", "", path.name)


def list_folder(folder: Path, files: list[Path]) -> Database:
    """Files named SPEAKER/PHONE or SPEAKER_PHONE, or PHONE alone for one speaker."""
    by_folder = len({file.parent for file in files}) > 1
    samples = []
    for file in files:
        stem = composed(bare_name(file))
        speaker, _, phone = stem.rpartition("_")
        if by_folder:
            speaker = composed(file.parent.name)
            phone = stem.removeprefix(f"{speaker}_")
        samples.append(Sample(speaker or composed(file.resolve().parent.name), phone, file))
    return Database(folder / DATABASE_NAME, tuple(samples))
