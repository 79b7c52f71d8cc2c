"""Model folders as they arrive from other people: whole, damaged, newer or hostile."""

import json
import shutil

import numpy as np
import onnx
import pytest

from articulatory.core.files import checksum
from synth import InputError, Synthesizer
from synth.folders import ASSETS, write_manifest


@pytest.fixture
def voice(tmp_path):
    return shutil.copytree(ASSETS / "voices/slt", tmp_path / "my voice")


def edit_manifest(folder, **changes):
    path = folder / "voice.json"
    path.write_text(json.dumps(json.loads(path.read_bytes()) | changes))


def vouch_for_everything(folder):
    write_manifest(folder, "voice", json.loads((folder / "voice.json").read_bytes()))


def test_a_copied_voice_speaks_the_same(voice):
    assert np.array_equal(Synthesizer(voice).say("Hello.").audio, Synthesizer().say("Hello.").audio)


def test_a_newer_format_asks_for_an_upgrade(voice):
    edit_manifest(voice, format=99)
    with pytest.raises(InputError, match="newer tonguesynth"):
        Synthesizer(voice).say("Hello.")


def test_one_changed_byte_is_found(voice):
    path = voice / "model/trajectory.onnx"
    content = bytearray(path.read_bytes())
    content[len(content) // 2] ^= 1
    path.write_bytes(content)
    with pytest.raises(InputError, match=r"trajectory\.onnx is damaged"):
        Synthesizer(voice).say("Hello.")


@pytest.mark.parametrize("content", ["", "[]", '{"format": 1}', '{"format": "one"}'])
def test_a_damaged_manifest_is_named(voice, content):
    (voice / "voice.json").write_text(content)
    with pytest.raises(InputError, match=r"voice\.json is damaged"):
        Synthesizer(voice).say("Hello.")


def test_a_run_folder_given_as_a_voice_points_to_the_voice(voice, tmp_path):
    voice.rename(tmp_path / "voice")
    with pytest.raises(InputError, match="Did you mean"):
        Synthesizer(tmp_path).say("Hello.")


def test_a_pickle_is_never_run(voice, tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "sprung").touch, ()

    np.savez(voice / "model/statistics.npz", stride=np.array(Trap()))
    vouch_for_everything(voice)
    with pytest.raises(InputError, match=r"statistics\.npz"):
        Synthesizer(voice).say("Hello.")
    assert not (tmp_path / "sprung").exists()


def test_a_link_out_of_the_folder_is_refused(voice, tmp_path):
    (tmp_path / "private.txt").write_text("hello h ɛ l oʊ")
    (voice / "lexicon.txt").symlink_to(tmp_path / "private.txt")
    with pytest.raises(InputError, match="leaves its voice folder"):
        Synthesizer(voice).say("Hello.")


def test_a_manifest_cannot_name_a_file_outside(voice, tmp_path):
    (tmp_path / "private.txt").write_text("secret")
    edit_manifest(voice, checksums={"../private.txt": checksum(tmp_path / "private.txt")})
    with pytest.raises(InputError, match="is missing"):
        Synthesizer(voice).say("Hello.")


@pytest.mark.parametrize("location", ["../../weights.bin", "weights.bin"])
def test_a_network_cannot_take_weights_from_outside(voice, tmp_path, monkeypatch, location):
    monkeypatch.chdir(tmp_path)
    model = onnx.load(voice / "model/trajectory.onnx")
    tensor = next(each for each in model.graph.initializer if len(each.dims) == 2)
    (tmp_path / "weights.bin").write_bytes(tensor.raw_data)
    onnx.external_data_helper.set_external_data(tensor, location)
    tensor.ClearField("raw_data")
    (voice / "model/trajectory.onnx").write_bytes(model.SerializeToString())
    vouch_for_everything(voice)
    with pytest.raises(InputError, match="not a network that can be run"):
        Synthesizer(voice).say("Hello.")


def test_the_built_in_assets_stay_under_30_mb():
    packages = [ASSETS.parent, ASSETS.parents[1] / "articulatory"]
    files = [path for package in packages for path in package.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files if "__pycache__" not in path.parts) < 30e6
