"""Lip-sync data, and speech inside other people's heads."""

import json
import shutil
import subprocess
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from fastapi.testclient import TestClient
from meshopt import encode_gltf_buffer
from playwright.sync_api import expect

from articulatory.core.errors import InputError
from articulatory.render.avatar.dressing import encode_clip, shared_mouth
from articulatory.render.avatar.head import ADDED, Head
from articulatory.render.gltf import Gltf
from articulatory.tract.measures import measure
from benchmarks import heads, players
from benchmarks.avatars import READY_PLAYER_ME, SCANNED, Played, figures
from synth import Synthesizer
from synth.server.app import create_app

TEXT = "I think Pam saw five blue moons by the sea."
CARTOON = ("face", "face", (0, -2))


@pytest.fixture(scope="module")
def speech():
    return Synthesizer().say(TEXT)


@pytest.fixture(scope="module")
def cartoon(tmp_path_factory):
    return heads.cartoon_head(tmp_path_factory.mktemp("heads") / "cartoon.glb")


@pytest.fixture
def avatar(data):
    return data / "heads" / "ready-player-me" / "brunette-t.glb"


@pytest.fixture
def node_modules(require):
    require(shutil.which("node") and (players.ROOT / "node_modules" / "three").is_dir(), "needs `npm ci`")


def saved(clip, path):
    clip.save(path)
    return json.loads(path.read_text("utf-8"))


def test_json_holds_words_visemes_and_weights(speech, tmp_path):
    content = saved(speech, tmp_path / "a.json")
    assert [TEXT[slice(*word["span"])] for word in content["words"]][:3] == ["I", "think", "Pam"]
    shapes = [shape["label"] for shape in content["visemes"]]
    assert shapes[:9] == ["sil", "aa", "I", "TH", "I", "kk", "PP", "aa", "PP"]

    def weight(name, label):
        phone = next(phone for phone in content["phones"] if phone["label"] == label)
        return content["blendshapes"][name][
            round((phone["start"] + phone["end"]) / 2 * content["frame_rate"])
        ]

    assert weight("jawOpen", "æ") > 2 * weight("jawOpen", "s")
    assert weight("mouthPucker", "u") > 0.4 > weight("mouthPucker", "i")
    assert weight("mouthPucker", "l") > 0.2  # the l of "blue" is rounded already


def test_a_word_is_small_and_moves_the_shared_mouth(speech, tmp_path):
    word = Synthesizer().say("internationalization")
    pose = np.array(saved(word, tmp_path / "a.json")["pose"][30])
    assert (tmp_path / "a.json").stat().st_size < 20_000
    word.save(tmp_path / "a.mouth.glb")
    speech.save(tmp_path / "b.mouth.glb")
    content = (tmp_path / "a.mouth.glb").read_bytes()
    assert content == (tmp_path / "b.mouth.glb").read_bytes()
    gltf = Gltf.decode(content)
    primitive = gltf.tree["meshes"][-1]["primitives"][0]
    shapes = [gltf.read(each["POSITION"]) for each in (primitive["attributes"], *primitive["targets"])]
    x, y, z = np.tensordot([1, 1, *(0.5 + pose / 10)], shapes, 1).T * 1000
    np.testing.assert_allclose(
        np.column_stack([x, -z, y]), word.tongue.in_model_frame().vertices(0.5), atol=0.2
    )


def test_the_weights_open_the_shared_mouth_as_far_as_ours(speech, tmp_path):
    weights, gltf = saved(speech, tmp_path / "a.json")["blendshapes"], shared_mouth(speech)
    heights = {}
    for mesh in gltf.tree["meshes"]:
        if mesh["name"].endswith("_lip"):
            primitive, tracks = (
                mesh["primitives"][0],
                [weights[name] for name in mesh["extras"]["targetNames"]],
            )
            x, _, z = gltf.read(primitive["attributes"]["POSITION"]).T
            front = np.where(np.abs(x) < 0.001, z, -1).argmax()
            heights[mesh["name"]] = [
                gltf.read(each["POSITION"])[front, 1] for each in primitive["targets"]
            ] @ np.array(tracks)
    gap = 1000 * (heights["upper_lip"] - heights["lower_lip"])
    ours = np.interp(
        np.arange(len(gap)) / 60, speech.tongue.times, measure(speech.tongue).variables["lip_aperture"]
    )
    assert np.abs(gap - ours).max() < 2


def test_the_stream_carries_the_same_as_the_file(cartoon):
    app = create_app({"slt": Synthesizer(head=cartoon)})
    client, request = TestClient(app, base_url="http://127.0.0.1"), {"text": "Pam moved."}
    line, content = (client.post(f"/api/{route}", json=request).json() for route in ("stream", "say.json"))
    assert line["visemes"] == content["visemes"] and line["frame_rate"] == 200
    assert list(line["blendshapes"]) == [f"Fcl_MTH_{vowel}" for vowel in "AIUEO"]
    for name, weights in line["blendshapes"].items():
        np.testing.assert_allclose(weights[::10][:15], content["blendshapes"][name][::3][:15], atol=0.002)


def test_rhubarb_cues_cover_the_sound(clip, recorded, tmp_path):
    content = saved(clip, tmp_path / "car.rhubarb.json")
    cues = content["mouthCues"]
    assert content["metadata"] == {"soundFile": "car.wav", "duration": 1.4}
    assert [cue["start"] for cue in cues] == [0, *(cue["end"] for cue in cues[:-1])]
    at = [next(cue["value"] for cue in cues if time < cue["end"]) for time in (0.1, 0.5, 0.7, 1.1, 1.3)]
    assert at[0] == at[4] == "X" and at[1] in "CD" and at[2:4] == ["B", "A"]
    with pytest.raises(InputError, match="phones"):
        recorded.save(tmp_path / "b.rhubarb.json")


def test_dropouts_leave_no_nan_in_json(recorded, tmp_path):
    content = saved(recorded, tmp_path / "a.json")
    assert np.isfinite(content["pose"]).all() and np.isfinite(list(content["blendshapes"].values())).all()


def assert_speaks(speech, path, known, *, has_teeth=True):
    found = figures(speech, Played(encode_clip(replace(speech, head=Head(path))), *known))
    assert found["lips meet"] == (5, 5) and found["θ shows"] == (1, 1) and found["through skin"][0] == 0
    assert found["gap r"] > 0.95 and found["u, i width"][0] < found["u, i width"][1]
    assert found["lip on teeth"] == (2, 2) or not has_teeth


def test_real_heads_speak(speech, avatar, data, tmp_path):
    assert_speaks(speech, avatar, READY_PLAYER_ME)
    assert_speaks(speech, heads.edited(avatar, tmp_path / "a.glb", heads.only_visemes), READY_PLAYER_ME)
    vrm = heads.edited(avatar, tmp_path / "a.vrm", heads.five_vowels)
    assert_speaks(speech, vrm, READY_PLAYER_ME, has_teeth=False)
    assert_speaks(speech, heads.scanned_head(data / "heads" / "ict-facekit", tmp_path / "b.glb"), SCANNED)


@pytest.mark.parametrize("shape", [{}, {"width": 0.03, "chin": 0.022}])
def test_the_tongue_stays_inside_a_cartoon(speech, shape, tmp_path):
    assert_speaks(speech, heads.cartoon_head(tmp_path / "a.glb", **shape), CARTOON, has_teeth=False)


@pytest.mark.parametrize(
    ("degrees", "scale", "axis"),
    [(180, 1, (0, 1, 0)), (35, 100, (0, 1, 0)), (90, 0.01, (1, 0, 0)), (0, -1, (0, 1, 0))],
)
def test_the_mouth_is_found_however_the_head_stands(cartoon, degrees, scale, axis, tmp_path):
    change = partial(heads.turned, degrees=degrees, scale=scale, axis=axis)
    head, plain = Head(heads.edited(cartoon, tmp_path / "a.glb", change)), Head(cartoon)
    found = np.linalg.inv(head.worlds[head.bone]) @ head.survey.to_world
    np.testing.assert_allclose(found[:, 1:], plain.survey.to_world[:, 1:], atol=1e-4)
    assert np.abs(found[:3, 3]).max() < 0.006


def test_lips_that_rest_apart_are_not_mistaken_for_the_throat(tmp_path):
    incisors = Head(heads.cartoon_head(tmp_path / "a.glb", parted=0.004)).survey.to_world[:3, 3]
    assert np.abs(incisors).max() < 0.006


def test_the_character_survives_and_its_head_carries_the_tongue(speech, avatar, node_modules, tmp_path):
    before = Gltf.decode(avatar.read_bytes())
    before.animate("idle", np.arange(2.0), {69: np.zeros((2, 67))})
    (tmp_path / "a.glb").write_bytes(before.encode())
    replace(speech, head=Head(tmp_path / "a.glb")).save(tmp_path / "b.glb")
    after = Gltf.decode((tmp_path / "b.glb").read_bytes())
    assert after.data.startswith(before.data) and after.tree["animations"][1:] == before.tree["animations"]
    for kind in ("skins", "materials", "textures", "images", "accessors"):
        assert after.tree[kind][: len(before.tree[kind])] == before.tree[kind]
    bone = next(node for node in after.tree["nodes"] if node.get("name") == "Head")
    assert after.tree["nodes"][bone["children"][-1]]["name"] == ADDED
    teeth = [gltf.read(gltf.tree["meshes"][3]["primitives"][0]["indices"]) for gltf in (before, after)]
    assert 0 < len(teeth[1]) < len(teeth[0])  # its own tongue has gone
    report = subprocess.check_output(
        ["node", Path(__file__).with_name("validate_gltf.cjs"), tmp_path / "b.glb"]
    )
    assert json.loads(report)["numErrors"] == 0


def test_meshopt_and_vrm_0_give_the_same_rig(cartoon, tmp_path):
    gltf, groups = Gltf.decode(cartoon.read_bytes()), []
    for index, name in enumerate(gltf.tree["meshes"][0].pop("extras")["targetNames"]):
        groups.append({"presetName": name[-1].lower(), "binds": [{"mesh": 0, "index": index, "weight": 100}]})
    gltf.tree["extensions"] = {"VRM": {"blendShapeMaster": {"blendShapeGroups": groups}}}
    gltf.tree["extensionsRequired"] = ["EXT_meshopt_compression"]
    packed = encode_gltf_buffer(points := gltf.read(0), "ATTRIBUTES")
    place = {"buffer": 0, "byteOffset": len(gltf.data), "byteLength": len(packed), "mode": "ATTRIBUTES"}
    extension = {"EXT_meshopt_compression": place | {"count": len(points), "byteStride": 12}}
    gltf.tree["bufferViews"][0] |= {"extensions": extension, "byteOffset": 4}
    gltf.data += packed + bytes(-len(packed) % 4)
    (tmp_path / "a.vrm").write_bytes(gltf.encode())
    np.testing.assert_allclose(Head(tmp_path / "a.vrm").rig.linear, Head(cartoon).rig.linear)


def unnamed(tree):
    tree["meshes"][0]["extras"]["targetNames"] = list("vwxyz")


@pytest.mark.parametrize(
    ("change", "fit", "advice"),
    [
        (unnamed, "", "v, w, x, y, z.*--head-fit jawOpen=NAME"),
        (unnamed, "jawOpen=q", "no morph target 'q'"),
        (unnamed, "jaw=v", "'jaw' is not"),
        (lambda tree: None, "size=nan", "size must be a number"),
        (
            lambda tree: tree.update(extensionsRequired=["KHR_draco_mesh_compression"]),
            "",
            "draco.*gltf-transform",
        ),
        (lambda tree: tree.update(images=[{"uri": "skin.png"}]), "", "skin.png"),
        (lambda tree: tree["accessors"][0].update(count=10**7), "", "damaged"),
        (lambda tree: tree["nodes"][0].update(name=ADDED), "", "original"),
    ],
)
def test_an_unusable_head_says_what_to_do(cartoon, change, fit, advice, tmp_path):
    with pytest.raises(InputError, match=advice):
        Head(heads.edited(cartoon, tmp_path / "a.glb", change), fit)


def test_the_command_takes_corrections_and_spares_the_head(cartoon, cli, tmp_path):
    head, tongues = heads.edited(cartoon, tmp_path / "head.glb", unnamed), []
    for fit in ("jawOpen=v", "jawOpen=v, up=-2"):
        assert cli("say", "a", "--head", head, "--head-fit", fit, "-o", tmp_path / "a.glb")[0] == 0
        tongues.append(Played((tmp_path / "a.glb").read_bytes(), *CARTOON).mesh(ADDED, 0).vertices)
    assert 0.5 < (tongues[0] - tongues[1])[:, 1].mean() < 2.5
    original = head.read_bytes()
    assert cli("say", "a", "--head", head, "--head-fit", "jawOpen=v", "-o", head)[0] != 0
    assert head.read_bytes() == original
    head.write_bytes(original[:-5000])
    assert "cut short" in cli("say", "a", "--head", head, "-o", tmp_path / "a.glb")[2]


def test_the_page_shows_the_character(clip, cartoon, show):
    page = show(replace(clip, head=Head(cartoon)), webgl=True, width=640, height=420)
    shut = page.locator("#avatar").evaluate("canvas => canvas.toDataURL()")
    page.locator("#scrubber").fill("0.5")
    expect(page.locator("#phone")).to_have_text("ɑ")
    assert page.locator("#avatar").evaluate("canvas => canvas.toDataURL()") != shut and page.errors == []


def test_a_character_that_the_page_cannot_load_gives_way_to_the_average_face(clip, cartoon, show, tmp_path):
    def lose_texture(tree):
        tree["materials"][0]["normalTexture"] = {"index": 7}

    head = Head(heads.edited(cartoon, tmp_path / "a.glb", lose_texture))
    page = show(replace(clip, head=head), webgl=True, width=640, height=330)
    expect(page.get_by_role("alert")).to_contain_text("Your character cannot be shown")
    expect(page.locator("#front")).to_be_visible()


def test_the_examples_run(avatar, node_modules, visit):
    assert all(len(path.read_text().splitlines()) < 40 for path in players.ROOT.glob("examples/*.html"))
    with players.examples(avatar) as address:
        page = visit(f"{address}/viewer.html")
        expect(page.locator("#sentence")).to_have_text("Three thin things.")
        page.click("#last")
        expect(page.locator("p > output")).to_have_text("things")
        assert page.errors == []
        page.context.add_init_script(players.TAP)
        page = visit(f"{address}/avatar.html", webgl=True)
        expect(page.locator("button")).to_be_enabled()
        page.click("input")
        assert abs(players.lateness(page, "Pam saw it. I think so.", last=2)[0]) < 40 and page.errors == []
        page.close()


def test_the_talkinghead_example_runs(avatar, node_modules, visit):
    with players.examples(avatar) as address:
        page = visit(f"{address}/talkinghead.html", webgl=True)
        page.add_style_tag(content="div { width: 40px !important; height: 40px !important }")
        page.fill("input", "Move.")
        page.click("button", timeout=90_000)
        expect(page.locator("output")).to_have_text("move", ignore_case=True)
        assert page.errors == []
