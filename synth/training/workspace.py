"""Stages whose results are stored under a fingerprint of everything they were given.

A stage is a function of its arguments, of a `key` for whatever else it reads, and of the installed code. A
path counts by its content. So a run that is started again finds what is still valid, and redoes exactly what
a changed file or setting reaches.
"""

import dataclasses
import hashlib
import json
import logging
import shutil
import time
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from tqdm import tqdm

from articulatory.core.errors import InputError, lacks_memory
from articulatory.core.files import checksum, replacing, visible_files, write_text, writing

_ROOT = Path(__file__).parents[2]
_BEYOND_STAGES = {"cli", "server", "render", "contour", "mri"}  # packages that decide no stage's result
_LIBRARIES = ("av", "pyworld")  # that decode and analyse

log = logging.getLogger(__name__)


def fingerprint(*values: Any) -> str:
    return _digest([installed_code(), values])


@cache
def installed_code() -> str:
    """Changes with an upgrade, whether or not the version's number does."""
    sources = [path for package in ("synth", "articulatory") for path in (_ROOT / package).rglob("*.py")]
    files = {
        name.as_posix(): path
        for path in sources + visible_files(_ROOT / "synth/text/assets")
        if _BEYOND_STAGES.isdisjoint((name := path.relative_to(_ROOT)).parts)
    }
    return _digest([files, [each.version for name in _LIBRARIES for each in distributions(name=name)]])


def _digest(value: Any) -> str:
    text = json.dumps(value, default=_plain, sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.round(6).tolist()
    if isinstance(value, Path):
        if value.is_dir():
            return {path.relative_to(value).as_posix(): path for path in visible_files(value)}
        try:
            status = value.stat()  # on Windows, st_ctime is when the file was created
            return _checksum(value, status.st_size, status.st_ctime_ns, status.st_mtime_ns)
        except OSError as error:  # the stage that reads the file will say so
            return error.strerror
    return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}


@lru_cache(maxsize=1 << 18)
def _checksum(path: Path, size: int, changed: int, modified: int) -> str:
    return checksum(path)


class Workspace:
    """The `stages` folder of a run."""

    def __init__(self, folder: Path, jobs: int) -> None:
        self.folder, self.jobs = folder, jobs
        self.left_out: dict[str, dict[str, str]] = {}  # stage -> utterance -> cause
        self.seconds: dict[str, float] = {}  # of the stages that had work to do

    def once(self, stage: str, build: Callable[..., None], *arguments: Any, key: Any = None) -> Path:
        """The folder that `build(folder, *arguments)` fills. After a kill it gets its draft back."""
        result = self.folder / stage / fingerprint(key, *arguments)
        if not _whole(result):
            shutil.rmtree(result, ignore_errors=True)
            log.info("%s ...", stage)
            started = time.monotonic()
            draft = result.with_suffix(".draft")
            draft.mkdir(parents=True, exist_ok=True)
            for leftover in list(draft.rglob(".draft-*")):
                leftover.unlink()
            with writing(result, draft):
                build(draft, *arguments)
            draft.rename(result)
            _seal(result)
            self._took(stage, started)
        return result

    def value(self, stage: str, compute: Callable[..., Any], *arguments: Any, key: Any = None) -> Any:
        """What `compute(*arguments)` returns, by way of JSON."""

        def build(folder: Path) -> None:
            write_text(folder / "value.json", json.dumps(compute(*arguments)))

        return json.loads((self.once(stage, build, key=(key, arguments)) / "value.json").read_bytes())

    def each(
        self,
        stage: str,
        build: Callable[..., None],
        inputs: Mapping[str, tuple],
        *shared: Any,
        keys: Mapping[str, Any] | None = None,
        suffix: str = ".npz",
    ) -> dict[str, Path]:
        """For each utterance, the file that `build(file, *its inputs, *shared)` writes, on all workers.

        An utterance for which it raises InputError is named, and left out of the result.
        """
        common, keys = fingerprint(*shared), keys or {}
        paths = {
            name: self.folder / stage / (fingerprint(common, keys.get(name), *arguments) + suffix)
            for name, arguments in inputs.items()
        }
        # By file, so that no two workers write the same one for utterances that are copies of each other.
        due = {path: name for name, path in paths.items() if not (_whole(path) or _whole(_refusal(path)))}
        if due:
            log.info("%s: %d utterance%s ...", stage, len(due), "s" * (len(due) > 1))
            started = time.monotonic()
            tasks = (delayed(_attempt)(build, path, *inputs[name], *shared) for path, name in due.items())
            for _ in tqdm(Parallel(return_as="generator")(tasks), stage, len(due), leave=False, disable=None):
                pass
            self._took(stage, started)
        done = {name: path for name, path in paths.items() if path.exists()}
        self.leave_out(
            stage, {name: _refusal(paths[name]).read_text("utf-8") for name in paths if name not in done}
        )
        return done

    def leave_out(self, stage: str, causes: dict[str, str]) -> None:
        """Name these utterances, on one line for each cause."""
        by_cause: dict[str, list[str]] = {}
        for name, cause in causes.items():
            by_cause.setdefault(cause, []).append(name)
            self.left_out.setdefault(stage, {})[name] = cause
        for cause, names in by_cause.items():
            log.warning("left out (%s): %s: %s", stage, ", ".join(names), cause)

    def _took(self, stage: str, started: float) -> None:
        self.seconds[stage] = round(self.seconds.get(stage, 0) + time.monotonic() - started, 1)


def _refusal(path: Path) -> Path:
    return path.with_suffix(".refused")


def _attempt(build: Callable[..., None], path: Path, *arguments: Any) -> None:
    for stale in (path, _refusal(path)):
        stale.unlink(missing_ok=True)
    try:
        with replacing(path) as draft:
            build(draft, *arguments)
        _seal(path)
    except InputError as error:
        write_text(_refusal(path), str(error))
        if not lacks_memory(error):  # else the next run tries again
            _seal(_refusal(path))


def _seal(result: Path) -> None:
    write_text(result.with_suffix(".sum"), _digest(result))


def _whole(result: Path) -> bool:
    """Whether a result is as its stage left it. A crash or a bad copy can leave it empty or cut short."""
    seal = result.with_suffix(".sum")
    return result.exists() and seal.exists() and seal.read_bytes() == _digest(result).encode()
