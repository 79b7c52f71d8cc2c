"""Whole runs: the demo, and small ones that meet faults."""

import json
import shutil
import socket
import subprocess
import sys
import threading
import time

import numpy as np
import pytest
import soundfile
from filelock import FileLock

from synth import Synthesizer
from synth.training.run import train


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    out = tmp_path_factory.mktemp("demo")
    train("demo", None, out, jobs=1)
    return out


@pytest.fixture(scope="module")
def corpus(demo, tmp_path_factory):
    """Eight of the demo's utterances: audio, text, labels and coils."""
    folder = tmp_path_factory.mktemp("corpus")
    for path in demo.glob("stages/simulate/*/sentence_000[1-8].*"):
        shutil.copy(path, folder)
    return folder


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    path = tmp_path_factory.mktemp("recipe") / "mine.toml"
    path.write_text("epochs = 2")
    return path


@pytest.fixture(scope="module")
def finished(recipe, corpus, tmp_path_factory):
    out = tmp_path_factory.mktemp("finished")
    train(recipe, corpus, out, jobs=1)
    return out


def models(out):
    files = (path for kind in ("voice", "motion") for path in (out / kind).rglob("*") if path.is_file())
    return {path.relative_to(out): path.read_bytes() for path in files}


def stages_run(out):
    return set(json.loads((out / "metrics.json").read_bytes())["seconds"])


def test_the_demo_leaves_models_that_speak_and_a_report(demo):
    """Its corpus comes from the models that it starts from, so tests/corpora judges what training learns."""
    metrics = json.loads((demo / "metrics.json").read_bytes())
    assert metrics["simulated"]
    assert "mcd_db" in metrics["voice"] and {"T1_mm", "jaw_mm"} <= metrics["motion"].keys()
    assert not set(metrics["split"]["test"]) & set(metrics["split"]["training"])
    speech = Synthesizer(demo / "voice", demo / "motion").say("Hello there.")
    assert speech.audio.std() > 0.02
    assert "imulated" in speech.note
    assert "imulated" in (demo / "motion/README.md").read_text()
    report = (demo / "report.html").read_text()
    assert "<audio" in report
    assert "<img" in report


def test_a_change_redoes_exactly_the_stages_it_reaches(recipe, corpus, finished, tmp_path):
    out = shutil.copytree(finished, tmp_path / "run")
    train(recipe, corpus, out, jobs=1)
    assert stages_run(out) == set()
    train(recipe, corpus, out, changes=["motion.epochs=1"], jobs=1)
    assert stages_run(out) == {"motion-model", "motion-scores", "motion"}
    assert (out / "voice/voice.json").read_bytes() == (finished / "voice/voice.json").read_bytes()
    assert (out / "motion/motion.json").read_bytes() != (finished / "motion/motion.json").read_bytes()


def test_kill_9_in_one_stage_after_another_loses_nothing(recipe, corpus, finished, tmp_path):
    command = [
        sys.executable,
        "-m",
        "synth",
        "train",
        recipe,
        "--corpus",
        corpus,
        "--out",
        tmp_path,
        "--jobs",
        "1",
    ]
    for stage in ("check", "anatomy", "register", "motion-model", "features", "voice-model"):
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            assert any(line.startswith(stage) for line in process.stderr)
            time.sleep(0.05)
            process.kill()
    train(recipe, corpus, tmp_path, jobs=1)
    assert models(tmp_path) == models(finished)


def test_a_cluster_that_loses_a_worker_gives_the_same_models(recipe, corpus, finished, tmp_path):
    from distributed import LocalCluster

    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        victim = cluster.workers[0].process.process

        def kill_when_work_has_begun():
            deadline = time.monotonic() + 120
            while not any(tmp_path.glob("stages/check/*.json")) and time.monotonic() < deadline:
                time.sleep(0.01)
            victim._process.kill()

        killer = threading.Thread(target=kill_when_work_has_begun)
        killer.start()
        train(recipe, corpus, tmp_path, jobs=1, scheduler=cluster.scheduler_address)
        killer.join()
        assert victim.exitcode == -9
    assert models(tmp_path) == models(finished)


def test_a_scheduler_that_does_not_answer_is_an_error(cli, recipe, corpus, tmp_path, monkeypatch):
    monkeypatch.setattr("synth.training.workers.CONNECTION_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{unused.getsockname()[1]}"
        status, _, error = cli("train", recipe, "--corpus", corpus, "--out", tmp_path, "--scheduler", address)
    assert status == 1
    assert "no Dask scheduler" in error


def test_a_voice_trains_from_text_alone_and_names_a_wrong_transcript(corpus, tmp_path):
    folder = shutil.copytree(corpus, tmp_path / "mine", ignore=shutil.ignore_patterns("*.lab", "*.ema"))
    (folder / "sentence_0002.txt").write_text("Green lizards hide under warm rocks at noon.")
    samples, rate = soundfile.read(folder / "sentence_0003.wav")
    soundfile.write(folder / "sentence_0003.wav", np.column_stack([samples, samples]).repeat(3, 0), 3 * rate)
    metrics = train("voice", folder, tmp_path / "run", changes=["epochs=2"], jobs=2)
    assert [name for stage in metrics["left_out"].values() for name in stage] == ["sentence_0002"]
    assert Synthesizer(tmp_path / "run/voice").say("Hello.").audio.std() > 0.02
    assert not (tmp_path / "run/motion").exists()


def test_two_runs_cannot_share_a_folder(cli, recipe, corpus, tmp_path):
    with FileLock(tmp_path / "stages/lock"):
        status, _, error = cli("train", recipe, "--corpus", corpus, "--out", tmp_path)
    assert status == 1
    assert "another run" in error


def test_a_folder_of_the_users_own_is_never_replaced(cli, recipe, corpus, tmp_path):
    (tmp_path / "voice").mkdir()
    (tmp_path / "voice/take1.wav").write_text("precious")
    status, _, error = cli("train", recipe, "--corpus", corpus, "--out", tmp_path)
    assert status == 1
    assert "would be replaced" in error
    assert (tmp_path / "voice/take1.wav").read_text() == "precious"
