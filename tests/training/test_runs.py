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
import textgrid
from filelock import FileLock

from articulatory import read_ema
from articulatory.core.errors import EnvironmentFault, InputError
from articulatory.core.publishing import RECORD
from articulatory.ema.est import write_est
from articulatory.ema.recording import Recording
from synth import Synthesizer
from synth.corpora.corpus import CorpusSettings, forget_files
from synth.corpora.layouts import find_utterances
from synth.corpora.pairing import Utterance
from synth.training.evaluate import evaluate
from synth.training.pipeline import Pipeline
from synth.training.recipe import load_recipe
from synth.training.results import TRAINING
from synth.training.run import train
from synth.training.selection import check
from synth.training.workspace import Workspace
from synth.voices.kinds import locate_voice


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
    opening = report[: report.index("<h2>")]
    assert all(each in opening for each in ("simulated coil", "the starting model", "Epoch ", "image/svg"))
    assert "The recording" not in report


def test_a_change_redoes_exactly_the_stages_it_reaches(recipe, corpus, finished, tmp_path):
    out = shutil.copytree(finished, tmp_path / "run")
    train(recipe, corpus, out, jobs=1)
    assert stages_run(out) == set()
    train(recipe, corpus, out, changes=["motion.epochs=1"], jobs=1)
    assert stages_run(out) == {"motion-model", "motion-scores", "motion"}
    assert (out / "voice/voice.json").read_bytes() == (finished / "voice/voice.json").read_bytes()
    assert (out / "motion/motion.json").read_bytes() != (finished / "motion/motion.json").read_bytes()


def test_the_seed_changes_the_weights_and_not_the_split(recipe, corpus, finished, tmp_path):
    out = shutil.copytree(finished, tmp_path / "run")
    metrics = train(recipe, corpus, out, changes=["motion.seed=1", "voice.train=false"], jobs=1)
    assert metrics["split"] == json.loads((finished / "metrics.json").read_bytes())["split"]
    assert len({(each / "motion/model/trajectory.onnx").read_bytes() for each in (out, finished)}) == 2


def test_evaluate_repeats_a_runs_scores_on_what_it_held_out_under_any_name(corpus, finished, tmp_path):
    for path in corpus.iterdir():
        name = tmp_path / f"take{9 - int(path.stem[-1])}{path.suffix}"
        if path.suffix == ".wav":
            soundfile.write(name.with_suffix(".flac"), *soundfile.read(path))
        else:
            shutil.copy(path, name)
    own = json.loads((finished / "metrics.json").read_bytes())
    chosen = {kind: finished / kind for kind in ("voice", "motion")}
    metrics = evaluate(tmp_path, tmp_path / "out", **chosen, recipe=finished / "recipe.json", jobs=1)
    assert (
        metrics["scored"] == {"voice": ["take1"], "motion": ["take1"]} and len(metrics["seen"]["voice"]) == 7
    )
    for kind, measure in (("voice", "mcd_db"), ("motion", "T1_z_rmse_mm"), ("motion", "jaw_z_r")):
        assert metrics[kind][measure]["mean"] == pytest.approx(own[kind][measure]["mean"], rel=1e-3)
    with pytest.raises(InputError, match="holds a run"):
        evaluate(corpus, finished, jobs=1)


def test_a_runs_alignments_are_textgrids_that_an_edit_survives_in(recipe, corpus, finished, tmp_path):
    out = shutil.copytree(finished, tmp_path / "run")
    grid = textgrid.TextGrid.fromFile(path := out / "alignments/sentence_0001.TextGrid")
    assert [word.mark for word in grid.getFirst("words") if word.mark][1:3] == ["ferry", "leaves"]
    ends = [float(line.split()[1]) for line in (corpus / "sentence_0001.lab").read_text("utf-8").splitlines()]
    assert [phone.maxTime / grid.maxTime for phone in grid.getFirst("phones")] == pytest.approx(
        np.divide(ends, ends[-1]), abs=0.01
    )
    path.write_text("mine")
    train(recipe, corpus, out, jobs=1)
    assert path.read_text() == "mine"


def test_a_runs_results_among_the_recordings_are_not_taken_for_labels_or_prompts(corpus, finished, tmp_path):
    shutil.copytree(corpus, tmp_path, dirs_exist_ok=True)
    before = find_utterances(tmp_path, "folder")
    shutil.copytree(finished, tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("stages"))
    assert find_utterances(tmp_path, "folder") == before


def everything(out):
    return {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}


@pytest.mark.parametrize("recorded", [True, False], ids=["", "a run of release 0.1.0"])
def test_edits_and_added_files_survive_another_run(recipe, corpus, finished, tmp_path, recorded):
    out = shutil.copytree(finished, tmp_path / "run")
    if not recorded:
        for name in (RECORD, "scores.csv"):
            (out / name).unlink()
    mine = {"voice/lexicon.txt": "tea t ˈeɪ", "motion/notes.txt": "mine", "motion/README.md": "my card"}
    for name, text in mine.items():
        (out / name).write_text(text, "utf-8")
    train(recipe, corpus, out, changes=["motion.epochs=1"], jobs=1)
    assert {name: (out / name).read_text("utf-8") for name in mine} == mine
    assert (out / "motion/motion.json").read_bytes() != (finished / "motion/motion.json").read_bytes()
    assert "Scores" in (out / "motion/README.new.md").read_text("utf-8")
    copies = [path.read_bytes() for path in out.glob("earlier-*/report.html")]
    assert copies == ([] if recorded else [(finished / "report.html").read_bytes()])


@pytest.mark.parametrize(
    ("command", "name"),
    [*(("train", name) for name in TRAINING), ("experiments", "experiments.md"), ("train", "motion")],
)
def test_a_file_of_the_users_own_is_refused_before_any_work(cli, recipe, corpus, tmp_path, command, name):
    (tmp_path / name).write_text("{}")
    status, _, error = cli(command, recipe, "--corpus", corpus, "--out", tmp_path)
    assert (status, name in error, (tmp_path / name).read_text()) == (1, True, "{}")
    assert not (tmp_path / "stages/check").exists()


@pytest.mark.parametrize(
    "changes",
    [
        ["voice.start=slt", "voice.width=64"],
        ["voice.start=slt", "voice.members=1"],
        ["voice.start=slt", "voice.model=dnn"],
        ["motion.start={run}/motion"],
        ["motion.shape={run}/report.html"],
        ["motion.mouth={run}/motion/shape.npz"],
    ],
)
def test_settings_that_cannot_work_are_refused_before_any_work(recipe, corpus, finished, changes):
    before = everything(finished)
    with pytest.raises(InputError):
        train(recipe, corpus, finished, changes=[each.format(run=finished) for each in changes], jobs=1)
    assert everything(finished) == before


def test_a_run_that_fails_late_leaves_the_last_one_as_it_was(recipe, corpus, finished, tmp_path, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    out = shutil.copytree(finished, tmp_path / "run")
    monkeypatch.setattr("synth.training.run.write_json", fail)
    with pytest.raises(OSError, match="No space"):
        train(recipe, corpus, out, changes=["motion.epochs=1"], jobs=1)
    assert models(out) == models(finished)
    assert all((out / name).read_bytes() == (finished / name).read_bytes() for name in TRAINING)


def test_an_adapted_voice_carries_the_notice_of_its_source(finished):
    assert (finished / "voice/COPYING").read_bytes() == (locate_voice("slt") / "COPYING").read_bytes()


@pytest.mark.parametrize("correct", ["false", "true"])
def test_scores_are_against_the_coils_as_recorded(recipe, demo, tmp_path, correct):
    """The tongue is 4 mm higher in the test files alone, which looks like a re-gluing."""
    for number, path in enumerate(sorted(demo.glob("stages/simulate/*/*.ema"))[:16]):
        recording = read_ema(path)
        recording.positions[:, :3, 2] += 4 * (number >= 11)
        write_est(tmp_path / "corpus" / path.name, recording)
        shutil.copy(path.with_suffix(".lab"), tmp_path / "corpus")
    changes = ["split.test=5", "split.validation=1", "phoneset=ipa", f"correct_regluing={correct}"]
    metrics = train(recipe, tmp_path / "corpus", tmp_path / "run", changes=changes, jobs=1)
    assert 3.5 < metrics["motion"]["T2_mm"]["mean"] < 5
    assert (bool(metrics["regluing"]["found"]), metrics["regluing"]["corrected"]) == (True, [])
    assert "Left as recorded" in (tmp_path / "run/motion/README.md").read_text("utf-8")


def test_hprcs_fast_readings_train_the_motion_but_not_the_voice(corpus, tmp_path):
    for path in corpus.iterdir():
        shutil.copy(path, tmp_path / f"{path.stem}_{'NF'[int(path.stem[-1]) % 2]}{path.suffix}")
    settings = load_recipe("hprc", ["layout=folder", "phoneset=ipa"])
    usable = Pipeline(settings, tmp_path, Workspace(tmp_path / ".stages", 1)).usable
    assert ({name[-1] for name in usable["voice"]}, len(usable["motion"])) == ({"N"}, 8)


def test_a_velum_coil_is_measured_and_learned(cli, recipe, corpus, tmp_path):
    for path in corpus.glob("*.ema"):
        each = read_ema(path)
        velum = np.outer(np.sin(4 * each.times), [0, -1, -2]) + np.array([0, 62, 8])
        positions = np.concatenate([each.select(("T1", "T2", "T3", "jaw")), velum[:, None]], axis=1)
        write_est(
            tmp_path / "corpus" / path.name,
            Recording(("T1", "T2", "T3", "jaw", "velum"), each.times, positions),
        )
        shutil.copy(path.with_suffix(".lab"), tmp_path / "corpus")
    assert (
        cli("register", tmp_path / "corpus" / path.name, "--phoneset=ipa", "-o", tmp_path / "a.npz")[0] == 0
    )
    opening = np.load(tmp_path / "a.npz")["channel.velum"][:, 0]
    assert np.corrcoef(opening, np.sin(4 * each.times))[0, 1] > 0.95
    train(recipe, tmp_path / "corpus", tmp_path / "run", changes=["phoneset=ipa"], jobs=1)
    assert Synthesizer(motion=tmp_path / "run/motion").say("No.").tongue.channels["velum"].origin == "learned"


def test_a_missing_program_is_not_remembered_as_a_fault_of_the_corpus(corpus, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(EnvironmentFault, match="eSpeak"):
        train("voice", corpus, tmp_path, changes=["language=espeak:de"], jobs=1)
    assert not list(tmp_path.glob("stages/check/*"))


def test_a_change_to_the_file_that_gives_the_head_frame_reaches_the_others(corpus, tmp_path):
    skull = np.array([(0, 0, 65), (65, 90, 20), (-65, 90, 20)], float)

    def checked(shift):
        for number, path in enumerate(sorted(corpus.glob("*.ema"))[:2]):
            values = np.zeros((len(coils := read_ema(path).positions), 12, 7))
            values[:, :6, :3], values[:, 9:, :3] = coils[:, :6], skull
            values[..., 2] += shift * (number == 0)
            values.astype("<f4").tofile(tmp_path / f"{number}.pos")
        forget_files()
        settings = CorpusSettings(coils="T1=1,T2=2,T3=3,jaw=4,upperlip=5,lowerlip=6", reference=(10, 11, 12))
        takes = {name: Utterance(name, ema=tmp_path / f"{name}.pos") for name in "01"}
        with pytest.raises(InputError, match="no timed labels"):
            check(Workspace(tmp_path / "stages", 1), takes, settings)
        return len(list(tmp_path.glob("stages/check/*.json")))

    assert [checked(0), checked(0), checked(5)] == [2, 2, 4]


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
    for stage in ("check", "anatomy", "register", "motion-model", "features", "voice-model", "vocoder"):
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
