"""Whatever is wrong with a character's file, it is either used or refused by name."""

import json
import struct
from copy import deepcopy
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from articulatory.core.errors import InputError
from articulatory.render.avatar.dressing import encode_clip
from articulatory.render.avatar.head import Head
from articulatory.render.avatar.lipsync import movement
from articulatory.render.gltf import Gltf
from benchmarks import heads

pytestmark = pytest.mark.filterwarnings("error")
MISSING = object()
ODD = [
    MISSING,
    None,
    True,
    -1,
    0,
    1,
    3,
    0.5,
    10**7,
    10**30,
    1e308,
    np.nan,
    "",
    "x",
    [],
    [0],
    [None],
    {},
    {"a": 1},
]


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("heads") / "odd head.glb"


@pytest.fixture(scope="module")
def whole(path):
    """The cartoon, with a skeleton, a sparse target and both versions of VRM."""
    gltf = Gltf.decode(heads.cartoon_head(path).read_bytes())
    tree, count = gltf.tree, gltf.tree["accessors"][0]["count"]

    def stored(values, kind, **fields):
        index = gltf.add(np.ravel(values))
        tree["accessors"][index] = {"bufferView": len(tree["bufferViews"]) - 1, "componentType": 5126}
        tree["accessors"][index] |= {"count": len(values), "type": kind, **fields}
        return index

    primitive = tree["meshes"][0]["primitives"][0]
    primitive["attributes"]["JOINTS_0"] = stored(np.zeros((count, 4)), "VEC4", componentType=5123)
    primitive["attributes"]["WEIGHTS_0"] = stored(np.tile([1, 0, 0, 0], (count, 1)), "VEC4")
    zeros = {"bufferView": tree["accessors"][-2]["bufferView"]}
    sparse = {"count": 1, "indices": zeros | {"componentType": 5123}, "values": dict(zeros)}
    tree["accessors"][primitive["targets"][1]["POSITION"]]["sparse"] = sparse
    bone = gltf.append("nodes", {"name": "bone", "matrix": np.eye(4).ravel().tolist()})
    tree["nodes"][1] |= {"children": [0, bone], "translation": [0, 1, 0]}
    tree["nodes"][0]["skin"], tree["meshes"][0]["weights"] = 0, [0] * 5
    tree["skins"] = [{"joints": [bone], "inverseBindMatrices": stored([np.eye(4)], "MAT4")}]
    heads.turned(tree, 20, 2)
    group = {"presetName": "o", "binds": [{"mesh": 0, "index": 4, "weight": 100}]}
    vowel = {"morphTargetBinds": [{"node": 0, "index": 3, "weight": 1}]}
    tree["extensions"] = {
        "VRM": {"blendShapeMaster": {"blendShapeGroups": [group]}, "materialProperties": [{"name": "skin"}]},
        "VRMC_vrm": {"expressions": {"preset": {"ee": vowel}}},
    }
    tree |= {"animations": [], "images": [], "buffers": [{"byteLength": len(gltf.data)}]}
    tree["asset"]["copyright"] = "CC0"
    return gltf


def places(value, above=()):
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, child in children:
        if key not in ("min", "max"):
            yield (*above, key)
            yield from places(child, (*above, key))


def changed(gltf, place, value):
    parent = tree = deepcopy(gltf.tree)
    for key in place[:-1]:
        parent = parent[key]
    if value is MISSING:
        del parent[place[-1]]
    else:
        parent[place[-1]] = value
    text = json.dumps(tree).encode()
    chunks = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(gltf.data), b"BIN\0")
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks) + len(gltf.data)) + chunks + gltf.data


def is_used(content, path, clip):
    path.write_bytes(content)
    try:
        speaking = replace(clip, head=Head(path))
        written, weights = Gltf.decode(encode_clip(speaking)), movement(speaking)
    except InputError as error:
        assert str(error).startswith(f"{path}: ")
        return False
    json.dumps([written.tree, weights], allow_nan=False)
    return True


def test_the_whole_file_is_used(whole, path, clip):
    assert is_used(whole.encode(), path, clip)


@settings(max_examples=100, deadline=None)
@given(st.data())
def test_any_value_may_be_odd_or_missing(whole, path, clip, data):
    place, value = data.draw(st.sampled_from(list(places(whole.tree)))), data.draw(st.sampled_from(ODD))
    is_used(changed(whole, place, value), path, clip)


@settings(max_examples=40, deadline=None)
@given(st.data())
def test_any_bytes_may_be_overwritten(whole, path, clip, data):
    content = bytearray(whole.encode())
    start = data.draw(st.integers(0, len(content) - 1))
    noise = data.draw(st.binary(min_size=1, max_size=8)) * data.draw(st.sampled_from([1, 1000]))
    content[start : start + len(noise)] = noise
    is_used(content, path, clip)


@settings(max_examples=40, deadline=None)
@given(st.data())
def test_a_file_that_is_cut_short_is_refused(whole, path, clip, data):
    content = whole.encode()
    assert not is_used(content[: data.draw(st.integers(0, len(content) - 1))], path, clip)


@pytest.mark.parametrize(
    ("place", "value"),
    [
        (("animations",), None),
        (("materials",), {}),
        (("nodes", 2, "matrix", 0), 0),
        (("nodes", 1, "children", 1), 1),
        (("meshes", 0, "weights"), [0] * 9),
        (("meshes", 0, "primitives", 0, "indices"), -1),
        (("asset",), MISSING),
        (("extensions", "VRM", "materialProperties"), "x"),
    ],
)
def test_faults_that_would_show_only_when_writing_are_refused_at_once(whole, path, place, value):
    path.write_bytes(changed(whole, place, value))
    with pytest.raises(InputError, match=r"odd head\.glb: "):
        Head(path)
