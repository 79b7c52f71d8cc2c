import json
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import soundfile
import textgrid
import trimesh

from articulatory.render.glb import encode_glb
from articulatory.shape.model import built_in_shape


class Player:
    """Plays a .glb as the glTF specification describes, or as an importer with a limit on targets would."""

    def __init__(self, content):
        length = int.from_bytes(content[12:16], "little")
        self.document, self.binary = json.loads(content[20 : 20 + length]), content[28 + length :]

    def array(self, index):
        accessor = self.document["accessors"][index]
        view = self.document["bufferViews"][accessor["bufferView"]]
        return np.frombuffer(self.binary, "<f4", view["byteLength"] // 4, view["byteOffset"]).reshape(
            accessor["count"], -1
        )

    def track(self, name):
        node = [node["name"] for node in self.document["nodes"]].index(name)
        animation = self.document["animations"][0]
        channel = next(channel for channel in animation["channels"] if channel["target"]["node"] == node)
        sampler = animation["samplers"][channel["sampler"]]
        times = self.array(sampler["input"])[:, 0]
        return times, self.array(sampler["output"]).reshape(len(times), -1)

    def at(self, name, time, attribute="POSITION", most_targets=None):
        times, track = self.track(name)
        primitive = next(mesh for mesh in self.document["meshes"] if mesh["name"] == name)["primitives"][0]
        values = self.array(primitive["attributes"][attribute]).astype(float)
        for target, weights in zip(primitive["targets"][:most_targets], track.T, strict=False):
            values += np.interp(time, times, weights).clip(0, 1) * self.array(target[attribute])
        return values


def in_gltf_frame(points):
    x, y, z = points.T
    return np.column_stack([x, z, -y]) / 1000


@pytest.mark.parametrize("kind", ["clip", "recorded", "one frame"])
def test_khronos_validator_finds_nothing(kind, clip, recorded, require, tmp_path):
    here = Path(__file__).parent
    installed = (here.parents[1] / "node_modules" / "gltf-validator").is_dir()
    require(shutil.which("node") and installed, "needs node, and `npm ci` in the project's folder")
    still = replace(
        clip,
        tongue=clip.tongue.changed(
            clip.tongue.mouth, {name: clip.tongue[name][:1] for name in clip.tongue.given}
        ),
    )
    {"clip": clip, "recorded": recorded, "one frame": still}[kind].save(tmp_path / "a.glb")
    issues = json.loads(subprocess.check_output(["node", here / "validate_gltf.cjs", tmp_path / "a.glb"]))
    assert issues["messages"] == []


@pytest.mark.parametrize(("most_targets", "tolerance"), [(None, 0.02e-3), (8, 0.5e-3)])
def test_the_tongue_plays_with_clamped_weights(clip, most_targets, tolerance):
    player = Player(encode_glb(clip))
    for time in (0, 0.3, 0.5025, 0.7, 1.4):
        shown = player.at("tongue", time, most_targets=most_targets)
        np.testing.assert_allclose(shown, in_gltf_frame(clip.tongue.vertices(time)), atol=tolerance)


def test_a_recording_is_shown_upright(clip, recorded):
    shown = Player(encode_glb(recorded)).at("tongue", 0.7)
    np.testing.assert_allclose(shown, in_gltf_frame(clip.tongue.vertices(0.7)), atol=0.02e-3)


def test_normals_follow_the_shape(clip):
    player = Player(encode_glb(clip))
    true = trimesh.Trimesh(player.at("tongue", 0.3), clip.tongue.faces, process=False).vertex_normals
    normals = player.at("tongue", 0.3, "NORMAL")
    cosines = (normals * true).sum(axis=1) / np.linalg.norm(normals, axis=1)
    assert np.degrees(np.arccos(cosines.clip(max=1))).mean() < 2


def test_the_jaw_swings_and_the_lips_close(clip):
    player = Player(encode_glb(clip))
    front = clip.tongue.mouth.parts["lower_teeth"].vertices[:, 1] < 5
    drop = 1000 * (player.at("lower_teeth", 0.9) - player.at("lower_teeth", 0.5))[:, 1]
    assert drop[front].mean() == pytest.approx(
        clip.tongue["jaw"][180, 2] - clip.tongue["jaw"][100, 2], rel=0.1
    )
    assert 0 < drop[~front].mean() < 0.9 * drop[front].mean()

    def lip_gap(time):
        upper, lower = (player.at(lip, time) * 1000 for lip in ("upper_lip", "lower_lip"))
        return upper[np.abs(upper[:, 0]) < 1, 1].min() - lower[np.abs(lower[:, 0]) < 1, 1].max()

    assert lip_gap(1.1) < 0.5 and lip_gap(0.5) > 5


def test_sound_labels_and_movement_agree_after_ten_minutes(ten_minutes, clip, tmp_path):
    for suffix in (".wav", ".TextGrid", ".glb"):
        ten_minutes.save(tmp_path / f"a{suffix}")
    samples, rate = soundfile.read(tmp_path / "a.wav", dtype="int16")
    grid = textgrid.TextGrid.fromFile(tmp_path / "a.TextGrid")
    player = Player((tmp_path / "a.glb").read_bytes())
    last_t = [phone for phone in grid.getFirst("phones") if phone.mark == "t"][-1]
    assert last_t.maxTime > 599
    assert np.flatnonzero(samples)[-1] / rate == pytest.approx(last_t.maxTime, abs=0.001)
    assert player.track("tongue")[0][-1] == pytest.approx(len(samples) / rate, abs=0.001)
    assert grid.maxTime == pytest.approx(len(samples) / rate, abs=0.001)
    shown = player.at("tongue", last_t.minTime)
    errors = [np.abs(shown - in_gltf_frame(clip.tongue.vertices(time))).max() for time in (0.595, 0.6, 0.605)]
    assert np.argmin(errors) == 1


def test_a_restricted_model_s_terms_go_with_it(clip):
    shape = replace(built_in_shape(), terms="Research only <b>")
    restricted = replace(clip, tongue=replace(clip.tongue, shape=lambda: shape))
    assert "Research only <b>" in Player(encode_glb(restricted)).document["asset"]["copyright"]
    assert "copyright" not in Player(encode_glb(clip)).document["asset"]
