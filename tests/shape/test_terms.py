"""A shape model's terms go wherever its geometry goes."""

import numpy as np
import pytest

from articulatory.ema.est import write_est
from articulatory.shape.loading import load_shape
from synth import Synthesizer
from synth.training.run import train

TERMS = "For research only. Ask the Example Clinic before passing it on."


@pytest.fixture
def restricted(cli, tmp_path):
    (tmp_path / "terms.txt").write_text(TERMS + "\n")
    assert cli("shape", "convert", "--terms", tmp_path / "terms.txt", "-o", tmp_path / "shape.yaml")[0] == 0
    return tmp_path / "shape.yaml"


def carried(stem):
    files = [stem.with_suffix(suffix).read_bytes() for suffix in (".html", ".glb")]
    return [TERMS.encode() in each for each in files] + [np.load(stem.with_suffix(".npz"))["terms"] == TERMS]


def outputs(stem):
    return [f"-o{stem}.{suffix}" for suffix in ("html", "glb", "npz")]


def test_register_passes_them_on(cli, restricted, tmp_path):
    write_est(tmp_path / "a.ema", Synthesizer().say("Take a cup of tea.").tongue.coils())
    assert cli("register", tmp_path / "a.ema", "--shape", restricted, *outputs(tmp_path / "fit"))[0] == 0
    assert all(carried(tmp_path / "fit"))


def test_a_motion_model_passes_them_on(cli, restricted, tmp_path):
    changes = ["utterances=4", "epochs=1", "known_mouth=false", f"shape={restricted}"]
    train("simulated", None, tmp_path / "run", changes=changes, jobs=1)
    assert TERMS in (tmp_path / "run/motion/README.md").read_text("utf-8")
    options = ["--motion", tmp_path / "run/motion", "--anatomy", "1", *outputs(tmp_path / "tea")]
    assert cli("say", "Tea.", *options)[0] == 0
    assert all(carried(tmp_path / "tea"))


def test_a_built_model_takes_the_licence_beside_its_meshes(cli, data, tmp_path):
    assert cli("shape", "build", data / "tongue-meshes", "-o", tmp_path / "a.npz")[0] == 0
    assert (
        load_shape(tmp_path / "a.npz").notice == (data / "tongue-meshes/LICENSE").read_text("utf-8").strip()
    )
