"""Putting files that belong together into a folder that is also the user's: all at once, or not at all.

A record in the folder holds the checksum of each file as it was written. Any other file is the user's.

No system call replaces several files at once. So each file first becomes a link to a copy of itself, by way
of one link, `current`. Turning that link to the new files is the one step that changes what the folder holds,
and the links are then replaced by what they point to. After a kill, the next command finishes that last part.
Where there are no links, `current` is the folder of new files, and old files go before any new one comes.
"""

import json
import logging
import os
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from articulatory.core.errors import InputError
from articulatory.core.files import checksum, visible_files, write_text, writing

RECORD = ".written.json"
JOURNAL = ".publishing"

log = logging.getLogger(__name__)


def written(folder: Path) -> dict[str, str]:
    """The checksum of each file as it was published, by its path in the folder."""
    _settle(folder)
    return read_record(folder)


def read_record(folder: Path) -> dict[str, str]:
    """As `written`, but it only reads, so it is safe beside a command that is publishing."""
    with suppress(OSError, ValueError, TypeError):
        record = dict(json.loads((folder / RECORD).read_bytes()))
        return {
            name: was for name, was in record.items() if not (Path(name).anchor or ".." in name.split("/"))
        }
    return {}


def refuse_users_files(folder: Path, names: Iterable[str]) -> None:
    """Raise if publishing under one of these names would replace a file that the user made or changed."""
    _refuse(folder, names, written(folder))


def _refuse(folder: Path, names: Iterable[str], record: dict[str, str]) -> None:
    for name in names:
        path = folder / name
        for part in [path, *path.parents][: len(Path(name).parts)]:
            if part.is_symlink() or (part.exists() and part.is_dir() == (part == path)):
                raise InputError(f"{part} is in the way of the results. Move it, or choose another folder.")
        if _state(path) not in (None, record.get(name)):
            cause = "was changed after it was written" if name in record else "is not from an earlier run"
            raise InputError(f"{path} {cause}, and would be replaced. Move it, or choose another folder.")


@contextmanager
def publishing(
    folder: Path, *, editable: Callable[[str], bool] = lambda name: False, replaces: Collection[str] = ()
) -> Iterator[Path]:
    """Yield a draft folder. If all goes well, its files are published in `folder`.

    An `editable` file that the user has made or changed stays, and a newer version goes beside it.
    What was published earlier at or under the names in `replaces`, and is still as it was, is removed.
    """
    _settle(folder)
    draft = folder / JOURNAL / "new"
    draft.mkdir(parents=True)
    try:
        with writing(folder, draft):
            yield draft
            _switch(folder, _plan(folder, draft, editable, replaces))
    finally:
        _settle(folder)


def _state(path: Path) -> str | None:
    """None where there is nothing, and for a link or a folder no file's checksum."""
    if path.is_symlink() or path.is_dir():
        return "no file"
    return checksum(path) if path.exists() else None


def _plan(folder: Path, draft: Path, editable: Callable[[str], bool], replaces: Collection[str]) -> list[str]:
    """Leave in the draft only what changes, with the new record. Returns the names that change or go."""
    record = read_record(folder)
    new = {path.relative_to(draft).as_posix(): checksum(path) for path in visible_files(draft)}
    kept = {name: was for name, was in record.items() if name.partition("/")[0] not in replaces}
    changes = []
    for name, content in new.items():
        now, was, place = _state(folder / name), record.get(name), name
        if now not in (None, was) and editable(name):
            kept |= {name: was} if was else {}
            if content in (now, was):
                (draft / name).unlink()
                continue
            while (now := _state(folder / place)) not in (None, record.get(place)):
                place = Path(place).with_stem(f"{Path(place).stem}.new").as_posix()
            (draft / name).rename(draft / place)
            log.warning("%s is yours, so it stays. This run's is %s.", folder / name, Path(place).name)
        kept[place] = content
        if now == content:
            (draft / place).unlink()
        else:
            changes.append(place)
    changes += [name for name in record if name not in kept and _state(folder / name) == record[name]]
    _refuse(folder, changes, record)
    write_text(draft / RECORD, json.dumps(kept, indent=1))
    return [*changes, RECORD]


def _switch(folder: Path, names: list[str]) -> None:
    journal = folder / JOURNAL
    before = {name: _state(folder / name) for name in names}
    after = {name: _state(journal / "new" / name) for name in names}
    (journal / "old").mkdir()
    for name in filter(before.get, names):
        (journal / "old" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(folder / name, journal / "old" / name)
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
    write_text(journal / "plan.json", json.dumps({"old": before, "new": after}))
    if os.name == "nt" or not _linked(journal / "current", "old"):
        (journal / "new").rename(journal / "current")
        return
    for name in names:
        (journal / "link").symlink_to(os.path.relpath(journal / "current" / name, (folder / name).parent))
        (journal / "link").replace(folder / name)
    (journal / "link").symlink_to("new")
    (journal / "link").replace(journal / "current")


def _linked(link: Path, target: str) -> bool:
    with suppress(OSError):
        link.symlink_to(target)
    return link.is_symlink()


def _settle(folder: Path) -> None:
    """Give the folder the files of the side that is current. This takes no space, and can be repeated."""
    journal = folder / JOURNAL
    current = journal / "current"
    if (journal / "plan.json").exists() and current.exists():
        plan = json.loads((journal / "plan.json").read_bytes())
        side = plan["old" if current.resolve().name == "old" else "new"]
        # After a kill, the user may have put a file of their own in a link's place.
        ours = [
            name
            for name in side
            if (folder / name).is_symlink() or _state(folder / name) in (None, plan["old"][name])
        ]
        due = [name for name in ours if (current / name).exists()]
        for name in ours:
            if not side[name] or (name in due and not current.is_symlink()):
                (folder / name).unlink(missing_ok=True)
        for name in due:
            (current / name).replace(folder / name)
        for parent in sorted({each for name in side for each in Path(name).parents[:-1]}, reverse=True):
            with suppress(OSError):
                (folder / parent).rmdir()  # only if it is empty
    if journal.exists():
        (journal / "plan.json").unlink(missing_ok=True)
        shutil.rmtree(journal)
