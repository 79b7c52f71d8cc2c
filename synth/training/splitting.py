"""Which utterances train, which choose the best epoch, and which are the test."""

import logging
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np

from articulatory.core.errors import InputError
from articulatory.core.files import read_text, visible_files
from synth.training.selection import Parts
from synth.training.settings import Split

USUAL_HELD_OUT = 66  # as in the usual split of CMU ARCTIC
FILE_SETS = {"training": "trainfiles.txt", "validation": "validationfiles.txt", "test": "testfiles.txt"}

log = logging.getLogger(__name__)


def with_file_sets(settings: Split, corpus: Path) -> Split:
    """With mngu0's standard lists, if the corpus has them and no other split is asked for."""
    if not settings.file_sets or replace(settings, training=None, seed=0) != Split(file_sets=True):
        return settings
    files = {path.name.lower(): path for path in visible_files(corpus)}
    lists = {f"{part}_list": files[name] for part, name in FILE_SETS.items() if name in files}
    if lists:
        log.info("The split is the corpus's own: %s", ", ".join(path.name for path in lists.values()))
    return replace(settings, **lists)  # type: ignore[arg-type]


def split(texts: Mapping[str, str], settings: Split, known: Collection[str] = ()) -> Parts:
    """Each part in the order of `texts`, which has the usable utterances. `known` are the corpus's others."""
    parts = _listed(settings, {*texts, *known})
    keys = {name: (settings.by == "text" and wording(text)) or (name,) for name, text in texts.items()}
    placed = {name for names in parts.values() for name in names}
    held_out = {keys[name] for part in parts.keys() - {"training"} for name in parts[part] & keys.keys()}
    free = [name for name in texts if name not in placed and keys[name] not in held_out]
    if "training" in parts:  # then what is held out comes from those that no list names
        trained = {keys[name] for name in parts["training"] & keys.keys()}
        free = [name for name in free if keys[name] not in trained]
    groups: dict[object, list[str]] = {}
    for name in free:
        groups.setdefault(keys[name], []).append(name)
    order = list(groups.values())
    if settings.order == "random":
        order = [order[index] for index in np.random.default_rng(settings.seed).permutation(len(order))]

    usual = min(USUAL_HELD_OUT, max(len(texts) // 10, 1 if len(texts) >= 4 else 0))
    sizes = {part: getattr(settings, part) for part in ("test", "validation") if part not in parts}
    sizes = {part: usual if size is None else size for part, size in sizes.items()}
    if "training" not in parts and sum(sizes.values()) >= len(free):
        raise InputError(
            f"{len(texts)} utterances are usable, and the validation and the test leave none to train on. "
            "Lower split.validation and split.test."
        )
    for part, size in sizes.items():
        parts[part] = set()
        while len(parts[part]) < size and len(order) > ("training" not in parts):
            parts[part].update(order.pop())
        if len(parts[part]) < size:
            cure = "the lists leave no more" if placed else "too few texts differ (see split.by)"
            log.warning("The %s set has %d utterances, not %d: %s.", part, len(parts[part]), size, cure)
    parts.setdefault("training", {name for group in order for name in group})
    training, validation, test = ([name for name in texts if name in parts[part]] for part in FILE_SETS)
    return Parts(training[: settings.training], validation, test)


def wording(text: str) -> str:
    """The same for two readings of one text, however each is punctuated."""
    return "".join(filter(str.isalnum, text.casefold()))


def _listed(settings: Split, known: set[str]) -> dict[str, set[str]]:
    paths = {part: path for part in FILE_SETS if (path := getattr(settings, f"{part}_list"))}
    lists = {part: read_list(path, known) for part, path in paths.items()}
    for one, other in combinations(lists, 2):
        if both := lists[one] & lists[other]:
            raise InputError(f"{min(both)} is in both {paths[one]} and {paths[other]}. Remove it from one.")
    return lists


def read_list(path: Path, known: Collection[str]) -> set[str]:
    """The first field of each line is an utterance's name, or the path of one of its files."""
    by_case = {name.casefold(): name for name in known}
    found, unknown = set(), []
    for line in filter(None, map(str.strip, read_text(path).splitlines())):
        fields = line, re.split(r"[,;|\t]", line)[0], line.split()[0]
        stems = [re.split(r"[\\/]", field.strip("\"' "))[-1].casefold() for field in fields]
        if names := [
            by_case[each] for stem in stems for each in (stem, stem.rpartition(".")[0]) if each in by_case
        ]:
            found.add(names[0])
        elif not line.startswith("#"):
            unknown.append(line[:60])
    if not found:
        raise InputError(f"{path} names no utterance of this corpus, such as {min(known)}. Give one a line.")
    if unknown:
        log.warning("%s: %d are not in the corpus: %s", path, len(unknown), ", ".join(unknown[:10]))
    return found
