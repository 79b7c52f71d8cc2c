"""Which files in a run's folder are the run's to replace."""

import json
import logging
import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from tempfile import mkdtemp

from articulatory.core.errors import InputError
from articulatory.core.files import checksum, visible_files, write_text
from articulatory.core.publishing import RECORD, refuse_users_files, written
from synth.folders import KINDS, MODEL, Kind, manifest_path

REPORT, METRICS, SCORES, RECIPE = TRAINING = "report.html", "metrics.json", "scores.csv", "recipe.json"
EVALUATION = REPORT, METRICS, SCORES
ALIGNMENTS = "alignments"
EXPERIMENTS = "experiments.html", "experiments.json", "experiments.md", "figure-6.8.png"
# The files that a command writes together, by the one that shows them to be a run's, and keys that it has.
_TELLTALES = {
    METRICS: ({"split", "left_out", "seconds"}, (REPORT, METRICS, RECIPE)),
    "experiments.json": ({"thesis", "sizes", "tables"}, EXPERIMENTS),
}

log = logging.getLogger(__name__)


def editable(name: str) -> bool:
    """An alignment, or the text at the top of a model's folder: its card, lexicon and notices."""
    path = Path(name)
    return len(path.parts) == 2 and path.suffix not in (".json", ".npz", ".onnx")


def claim(out: Path, names: Collection[str], kinds: Collection[Kind] = ()) -> None:
    """Raise now if these files and models could not be published in the end."""
    if not (written(out) or (out / RECORD).exists()):
        _adopt(out)
    record, due = written(out), list(names)
    for kind in kinds:
        folder, manifest = out / kind, manifest_path(out / kind, kind)
        own = [name for name in record if name.startswith(f"{kind}/")]
        if not own and folder.is_dir() and visible_files(folder):
            raise InputError(f"{folder} is not from a run, and would be replaced. Choose another --out.")
        due += [name for name in own if not editable(name)]
        due += [f"{kind}/{manifest.name}", f"{kind}/{MODEL}/model.json"]
    refuse_users_files(out, due)


def _adopt(out: Path) -> None:
    """Start the record of a run that has none, as those of release 0.1.0.

    A file that equals its original in stages/ is the run's. Of a report or model that only seems to be,
    nobody can tell whether it was edited, so a copy is kept.
    """
    certain, likely = set(), set()
    for kind in KINDS:
        for stage in out.glob(f"stages/{kind}/*/"):
            for original in visible_files(stage):
                path = out / kind / original.relative_to(stage)
                if path.is_file() and checksum(path) == checksum(original):
                    certain.add(path)
    for telltale, (keys, names) in _TELLTALES.items():
        with suppress(OSError, ValueError, TypeError):
            content = json.loads((out / telltale).read_bytes())
            if keys <= set(content):
                likely |= {out / name for name in names}
                for kind in (kind for kind in KINDS if kind in content):
                    files = visible_files(out / kind)
                    likely |= {path for path in files if _vouched_for(path, out / kind, kind)}
    likely = {path for path in likely - certain if path.is_file()}
    if likely:
        copy = Path(mkdtemp(prefix="earlier-", dir=out))
        for path in likely:
            (copy / path.relative_to(out)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(path, copy / path.relative_to(out))
        log.warning("%s has no record of what was written. What may be replaced is copied to %s.", out, copy)
    if record := {path.relative_to(out).as_posix(): checksum(path) for path in sorted(certain | likely)}:
        write_text(out / RECORD, json.dumps(record, indent=1))


def _vouched_for(path: Path, folder: Path, kind: Kind) -> bool:
    manifest = manifest_path(folder, kind)
    with suppress(OSError, ValueError, LookupError, TypeError):
        listed = json.loads(manifest.read_bytes())["checksums"]
        return path == manifest or listed[path.relative_to(folder).as_posix()] == checksum(path)
    return False
