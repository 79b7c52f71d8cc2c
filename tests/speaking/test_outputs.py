"""No command writes over what it reads."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from synth.motion import BUILT_IN
from synth.voices.kinds import locate_voice


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "command",
    [
        "say Tea. --motion m -o m/mouth.npz",
        "say Tea. -o m/model/statistics.npz",
        "say Tea. --motion m -o link/shape.npz",
        "say Tea. --anatomy m/mouth.npz -o hard.npz",
        "shape convert own.npz -o own.npz",
        "shape convert m -o m/shape.npz",
        "shape build meshes -o meshes/sampleDatabase.yaml",
        "contour train own.csv --adapt own.npz -o ./meshes/../own.npz",
        "mri extract meshes --template own.ply -o own.ply",
    ],
)
def test_an_input_is_refused_as_an_output(cli, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(BUILT_IN, "m")
    (tmp_path / "link").symlink_to("m")
    (tmp_path / "hard.npz").hardlink_to("m/mouth.npz")
    (tmp_path / "meshes").mkdir()
    for name in ("own.npz", "own.csv", "own.ply", "meshes/sampleDatabase.yaml"):
        (tmp_path / name).write_text("mine")
    before = contents(tmp_path)
    status, _, error = cli(*command.split())
    assert (status, "Choose another name" in error) == (1, True)
    assert contents(tmp_path) == before


def test_a_folder_that_happens_to_be_named_like_the_voice_is_no_input(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bdl").mkdir()
    (tmp_path / "bdl/a.TextGrid").write_text("old")
    assert cli("say", "Coffee.", "--voice", "bdl", "-o", "bdl/a.TextGrid")[0] == 0
    assert [b"offee" in each for each in contents(tmp_path).values()] == [True]


@pytest.mark.parametrize(
    "field", [{"sample_rate": 22050}, {"sample_rate": 48000}, {"accent": "au"}, {"phones": 3}]
)
def test_an_edited_manifest_gets_a_message(cli, tmp_path, field):
    manifest = shutil.copytree(locate_voice(None), tmp_path / "v") / "voice.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_bytes()) | field))
    status, _, error = cli("say", "Tea.", "--voice", tmp_path / "v", "-o", tmp_path / "a.wav")
    assert (status, "voice.json" in error, next(iter(field)) in error) == (1, True, True)


def test_a_name_outside_the_code_page_is_printed(tmp_path):
    program = "from synth.cli.main import main; main(['voices']); print('Łukasz')"
    done = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"}
    )
    assert (done.returncode, b"ukasz" in done.stdout) == (0, True)
