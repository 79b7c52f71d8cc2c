"""The examples of docs/extending.md, each saved under the name that the page gives it."""

import importlib
import sys

import numpy as np
import pytest

from articulatory.render.formats import FORMATS
from articulatory.tract.channels import RULES
from synth import Synthesizer
from synth.corpora.layouts import LAYOUTS, find_utterances
from synth.motion import Motion
from tests.corpora import native
from tests.docs.pages import files

EXAMPLES = {name.removesuffix(".py"): code for name, code in files("docs/extending.md").items()}


@pytest.fixture
def example(tmp_path, monkeypatch):
    before = [(table, dict(table)) for table in (FORMATS, LAYOUTS, RULES)]
    monkeypatch.syspath_prepend(tmp_path)

    def load(name):
        (tmp_path / f"{name}.py").write_text(EXAMPLES[name], "utf-8")
        importlib.invalidate_caches()
        importlib.import_module(name)

    yield load
    for table, content in before:
        table.clear()
        table.update(content)
    for name in EXAMPLES:
        sys.modules.pop(name, None)


def test_a_format(example, cli, tmp_path):
    example("audacity")
    assert cli("say", "Good tea.", "-o", tmp_path / "a.words.txt")[0] == 0
    assert (tmp_path / "a.words.txt").read_text().split()[2::3] == ["Good", "tea"]


def test_a_corpus(example, tmp_path):
    example("torgo")
    for name in ("pos/F01_0001.pos", "wav/F01_0001.wav", "wav/MC02_0001.wav", "wav/noise.wav"):
        native.put(tmp_path / name, name)
    (found,) = find_utterances(tmp_path, "torgo", speaker="F01")
    assert (found.ema.name, found.audio.name) == ("F01_0001.pos", "F01_0001.wav")


def test_a_model_learns_and_opens_without_its_code(cli, tmp_path):
    *recorded, unseen = native.takes(13, "gb")
    native.write_mngu0(tmp_path / "corpus", recorded)
    code = native.put(tmp_path / "linear.py", EXAMPLES["linear"])
    lines = ['base = "mngu0"', "voice.train = false", 'model = "linear.py:LinearTrainer"']
    text = "\n".join([*lines, "epochs = 8", "learning_rate = 0.03"])
    recipe = native.put(tmp_path / "mine.toml", text)
    assert (
        cli("train", recipe, "--corpus", tmp_path / "corpus", "--out", tmp_path / "run", "--jobs", 1)[0] == 0
    )
    code.unlink()
    assert (tmp_path / "run/motion/model/trajectory.onnx").stat().st_size < 50_000
    moved = Motion.load(tmp_path / "run/motion").move(unseen.timeline).coils().select(("T1",))
    assert np.corrcoef(moved[:, 0, 2], unseen.positions[:, 0, 2])[0, 1] > 0.6


def test_a_channel(example, tmp_path):
    example("nasal")
    speech = Synthesizer().say("A man. A cat.")
    speech.save(tmp_path / "a.npz")
    speech.save(tmp_path / "a.glb")
    airflow = np.load(tmp_path / "a.npz")["channel.nasal_airflow"][:, 0]
    assert [one.label for one in speech.phones if airflow[round(100 * (one.start + one.end))]] == ["m", "n"]
