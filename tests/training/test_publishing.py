"""Publishing a set of files: what it spares, and what is left when it is cut off at any step."""

import errno
import itertools
import os
import shutil

import pytest

from articulatory.core import publishing as module
from articulatory.core.errors import InputError
from articulatory.core.files import visible_files, write_text
from articulatory.core.publishing import JOURNAL, publishing, refuse_users_files, written

OLD = {"voice/model": "1", "voice/gone": "1", "voice/card.md": "1", "report": "1"}
NEW = {"voice/model": "2", "voice/card.md": "1", "motion/deep/model": "2", "report": "2"}
STEPS = ["replace", "rename", "unlink", "symlink", "mkdir", "rmdir"]


def publish(folder, files):
    with publishing(folder, editable=lambda name: name.endswith(".md"), replaces=["voice"]) as draft:
        for name, text in files.items():
            write_text(draft / name, text)


def held(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_text()
        for path in visible_files(folder)
        if path.exists()
    }


def at_each_step(tmp_path, monkeypatch, act):
    """Publish NEW over OLD, calling `act(folder, step)` before each call that changes a folder."""
    publish(tmp_path / "run", OLD)
    steps, busy = itertools.count(), []

    def watched(call):
        def step(*arguments, **options):
            if not busy:
                busy.append(True)
                try:
                    act(tmp_path / "run", next(steps))
                finally:
                    busy.clear()
            return call(*arguments, **options)

        return step

    with monkeypatch.context() as patch:
        for name in STEPS:
            patch.setattr(os, name, watched(getattr(os, name)))
        publish(tmp_path / "run", NEW)


@pytest.mark.parametrize("links", [True, False])
def test_a_kill_at_any_step_leaves_the_old_files_or_the_new(tmp_path, monkeypatch, links):
    if not links:
        monkeypatch.setattr(module, "_linked", lambda *_: False)
    at_each_step(
        tmp_path, monkeypatch, lambda run, step: shutil.copytree(run, tmp_path / f"at{step}", symlinks=True)
    )
    killed = list(tmp_path.glob("at*"))
    assert len(killed) > 20
    assert OLD in map(held, killed) and NEW in map(held, killed)
    for folder in killed:
        left = held(folder)
        assert left in (OLD, NEW) if links else left.items() <= OLD.items() or left.items() <= NEW.items()
        assert written(folder).keys() == held(folder).keys()
        assert held(folder) == left if links else held(folder) in (OLD, NEW)
        assert not any(path.is_symlink() for path in folder.rglob("*"))
        publish(folder, NEW)
        assert held(folder) == NEW


def test_a_full_disk_at_any_step_leaves_the_old_files_or_the_new(tmp_path, monkeypatch):
    for failing in itertools.count():
        reached = []

        def fail(run, step, failing=failing, reached=reached):
            if step == failing:
                reached.append(step)
                raise OSError(errno.ENOSPC, "No space left on device")

        try:
            at_each_step(tmp_path / str(failing), monkeypatch, fail)
        except OSError:
            assert held(tmp_path / f"{failing}/run") in (OLD, NEW)
        if not reached:
            break
    assert failing > 20


def test_edits_and_added_files_stay(tmp_path):
    publish(tmp_path, OLD)
    mine = {"voice/card.md": "edited", "voice/gone": "edited", "voice/notes": "added"}
    for name, text in mine.items():
        (tmp_path / name).write_text(text)
    publish(tmp_path, NEW)
    assert held(tmp_path) == NEW | mine
    for version in "34":
        publish(tmp_path, NEW | {"voice/card.md": version})
        assert held(tmp_path) == NEW | mine | {"voice/card.new.md": version}
    assert not (tmp_path / JOURNAL).exists()


@pytest.mark.parametrize("change", ["edit", "link", "linked folder"])
def test_nothing_is_published_over_what_the_user_changed(tmp_path, change):
    run = tmp_path / "run"
    publish(run, OLD)
    if change == "edit":
        (run / "voice/model").write_text("edited")
    else:
        moved = run / ("voice/model" if change == "link" else "voice")
        moved.symlink_to(moved.rename(tmp_path / "elsewhere"))
    before = held(run)
    with pytest.raises(InputError, match="Move it"):
        refuse_users_files(run, ["voice/model"])
    with pytest.raises(InputError, match="Move it"):
        publish(run, NEW)
    assert held(run) == before
