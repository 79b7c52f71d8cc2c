import os

import pytest

from articulatory.core.errors import InputError
from articulatory.core.files import write_text
from synth.training.workspace import Workspace, installed_code


def shout(path, source, mark):
    if not source.read_text():
        raise InputError("it is empty.")
    path.write_text(source.read_text().upper() + mark)


@pytest.fixture
def sources(tmp_path):
    for name, text in {"a": "one", "b": "two", "c": ""}.items():
        (tmp_path / name).write_text(text)
    return {name: (tmp_path / name,) for name in "abc"}


def test_only_what_changed_is_done_again(tmp_path, sources):
    workspace, done = Workspace(tmp_path / "stages", 1), []

    def run(mark):
        done.clear()
        files = workspace.each(
            "shout", lambda *given: done.append(given[1].name) or shout(*given), sources, mark
        )
        return {name: path.read_text() for name, path in files.items()}

    assert (run("!"), done) == ({"a": "ONE!", "b": "TWO!"}, ["a", "b", "c"])
    assert workspace.left_out == {"shout": {"c": "it is empty."}}
    os.utime(tmp_path / "a")
    before = (tmp_path / "b").stat()
    (tmp_path / "b").write_text("ten")
    os.utime(tmp_path / "b", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (run("!"), done) == ({"a": "ONE!", "b": "TEN!"}, ["b"])
    assert (run("?")["a"], done) == ("ONE?", ["a", "b", "c"])


def test_changed_code_runs_a_stage_again(tmp_path, monkeypatch):
    monkeypatch.setattr("synth.training.workspace._ROOT", tmp_path)

    def runs_after_writing(name, code):
        write_text(tmp_path / name, code)
        installed_code.cache_clear()
        workspace = Workspace(tmp_path / "stages", 1)
        workspace.value("sum", sum, [1, 2])
        installed_code.cache_clear()
        return "sum" in workspace.seconds

    edits = [("synth/a.py", "1"), ("synth/a.py", "1"), ("synth/cli/a.py", "1"), ("synth/a.py", "22")]
    assert [runs_after_writing(*edit) for edit in edits] == [True, False, False, True]


def test_an_interrupted_stage_is_not_done_and_gets_its_draft_back(tmp_path):
    def build(folder):
        if not (folder / "half").exists():
            (folder / "half").touch()
            raise KeyboardInterrupt
        (folder / "whole").touch()

    workspace = Workspace(tmp_path, 1)
    with pytest.raises(KeyboardInterrupt):
        workspace.once("stage", build)
    assert (workspace.once("stage", build) / "whole").exists()


def test_a_full_disk_is_not_taken_for_a_bad_utterance(tmp_path, sources):
    def fill(path, *_):
        path.write_text("half")
        raise OSError(28, "No space left on device")

    workspace = Workspace(tmp_path / "stages", 1)
    with pytest.raises(OSError, match="No space"):
        workspace.each("shout", fill, sources, "!")
    assert [path.read_text() for path in workspace.each("shout", shout, sources, "!").values()] == [
        "ONE!",
        "TWO!",
    ]


@pytest.mark.parametrize("pattern", ["shout/*.npz", "shout/*.refused", "shout/*.sum", "sum/*/value.json"])
def test_a_damaged_result_is_made_again(tmp_path, sources, pattern):
    def run():
        workspace = Workspace(tmp_path / "stages", 1)
        texts = [path.read_text() for path in workspace.each("shout", shout, sources, "!").values()]
        return texts, workspace.value("sum", sum, [1, 2]), workspace.left_out

    first = run()
    damaged = list(tmp_path.glob(f"stages/{pattern}"))
    for path in damaged:
        path.write_bytes(b"")
    assert damaged
    assert run() == first
