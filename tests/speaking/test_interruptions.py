"""kill -9 and a full disk, at each place where a command writes."""

import subprocess
import sys
from pathlib import Path

import pytest

from articulatory.ema.est import write_est
from synth import Synthesizer


def interrupted(folder, *command):
    if sys.platform != "linux":
        pytest.skip("it forks")
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks.interruptions", folder, *command],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert " at 0 places" not in done.stdout


def test_say_leaves_whole_files_and_no_drafts(tmp_path):
    interrupted(tmp_path, "say", "one|Tea.\ntwo|Key.", "--each-line", "-o", "{name}.wav", "-o", "{name}.npz")


def test_register_never_takes_its_own_result_for_a_recording(tmp_path):
    (session := tmp_path / "session").mkdir()
    write_est(session / "a.ema", Synthesizer().say("Take a cup.").tongue.coils())
    interrupted(tmp_path, "register", "session", "-o", "session/fit/{name}.csv")
