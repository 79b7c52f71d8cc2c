"""A binary glTF file as its JSON and one buffer, to read arrays from and to add to.

The JSON is kept as it is, so that whatever this module does not know survives.
"""

import json
import math
import struct
from base64 import b64decode
from collections.abc import Iterator
from typing import Any

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError, needing_extras

VERTEX_DATA, INDEX_DATA = 34962, 34963
COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
MESHOPT = ("EXT_meshopt_compression", "KHR_meshopt_compression")
LARGEST = 1 << 30  # bytes, unpacked
CUT_SHORT = "the file is cut short. Copy or export it again."
# Keys whose values are indices, or lists or tables of them, and the lists that they point into.
REFERENCES = {
    **dict.fromkeys(
        ("attributes", "targets", "indices", "inverseBindMatrices", "input", "output"), "accessors"
    ),
    **dict.fromkeys(("nodes", "children", "joints", "node"), "nodes"),
    **{name: f"{name}s" for name in ("bufferView", "buffer", "material", "skin", "scene")},
    "mesh": "meshes",
}


class Gltf:
    def __init__(self, tree: dict[str, Any] | None = None, data: bytes | bytearray = b"") -> None:
        self.tree = tree or {"asset": {"version": "2.0", "generator": "tonguesynth"}}
        self.data = bytearray(data)

    @classmethod
    def decode(cls, content: bytes) -> "Gltf":
        """Views that are compressed with meshopt come out plain, which every importer reads."""
        if content[:8] != b"glTF\2\0\0\0":
            raise InputError("this is not binary glTF 2.0. Export the character as .glb or .vrm.")
        if len(content) < max(int.from_bytes(content[8:12], "little"), 20):
            raise InputError(CUT_SHORT)
        end = 20 + struct.unpack_from("<I", content, 12)[0]
        tree = json.loads(content[20:end], parse_constant=_finite, parse_float=_finite)
        _check(tree)
        gltf, buffers = cls(tree), []
        for buffer in tree.get("buffers", []):
            uri = buffer.get("uri")
            buffers.append(b64decode(uri.partition(",")[2]) if uri else memoryview(content)[end + 8 :])
        for item in (*tree.get("buffers", []), *tree.get("images", [])):
            if not item.get("uri", "data:").startswith("data:"):
                raise InputError(f"it needs the file {item['uri']}. Export it with everything embedded.")
        for view in tree.get("bufferViews", []):
            packed = next(
                filter(None, [view.get("extensions", {}).pop(name, None) for name in MESHOPT]), None
            )
            source = packed or view
            data = buffers[source["buffer"]][source.get("byteOffset", 0) :][: source["byteLength"]]
            if len(data) < source["byteLength"]:
                raise InputError(CUT_SHORT)
            if len(gltf.data) + (packed["count"] * packed["byteStride"] if packed else len(data)) > LARGEST:
                raise InputError("it holds more than 1 GB. Export it with smaller textures or fewer meshes.")
            if packed:
                with needing_extras("meshopt"):
                    from meshopt import decode_gltf_buffer

                layout = [packed.get(key) for key in ("count", "byteStride", "mode", "filter")]
                data = decode_gltf_buffer(bytes(data), *layout).tobytes()
            view |= gltf._store(data)
        for key in ("extensionsUsed", "extensionsRequired"):
            if kept := [name for name in tree.pop(key, []) if name not in MESHOPT]:
                tree[key] = kept
        return gltf

    def read(self, index: int) -> Floats:
        """An accessor as (count, width). Normalized integers become fractions."""
        accessor = self.tree["accessors"][index]
        count, width, kind = accessor["count"], WIDTHS[accessor["type"]], accessor["componentType"]
        if count > len(self.data):
            raise ValueError("an array is longer than the file")
        values = np.zeros((count, width), COMPONENTS[kind])
        if "bufferView" in accessor:
            values[:] = self._rows(accessor, kind, count, width)
        if sparse := accessor.get("sparse"):
            rows = self._rows(sparse["indices"], sparse["indices"]["componentType"], sparse["count"], 1)
            values[rows[:, 0]] = self._rows(sparse["values"], kind, sparse["count"], width)
        return (values / np.iinfo(values.dtype).max).clip(-1) if accessor.get("normalized") else values

    def _rows(self, place: dict[str, Any], kind: int, count: int, width: int) -> Floats:
        view, size = self.tree["bufferViews"][place["bufferView"]], np.dtype(COMPONENTS[kind]).itemsize
        start, strides = (
            view["byteOffset"] + place.get("byteOffset", 0),
            (view.get("byteStride", width * size), size),
        )
        return np.ndarray((count, width), COMPONENTS[kind], self.data, start, strides).copy()

    def nodes(self) -> Iterator[tuple[int, Floats]]:
        """Each node of the scene, with its (4, 4) matrix to the world."""
        waiting, seen = [(root, np.eye(4)) for root in self.scene.get("nodes", [])], set()
        while waiting:
            index, parent = waiting.pop()
            if index in seen:
                raise ValueError(f"node {index} is in the scene twice")
            seen.add(index)
            node = self.tree["nodes"][index]
            local = np.eye(4)
            local[:3, :3] = _rotation(np.array(node.get("rotation", [0, 0, 0, 1]))) * node.get("scale", 1)
            local[:3, 3] = node.get("translation", 0)
            world = parent @ (np.reshape(node["matrix"], (4, 4)).T if "matrix" in node else local)
            waiting += [(child, world) for child in node.get("children", [])]
            yield index, world

    @property
    def scene(self) -> dict[str, Any]:
        return self.tree["scenes"][self.tree.get("scene", 0)]

    def append(self, kind: str, item: dict[str, Any]) -> int:
        """Add to a list such as "nodes", and return the new index."""
        self.tree.setdefault(kind, []).append(item)
        return len(self.tree[kind]) - 1

    def add(self, array: Floats, target: int | None = None) -> int:
        """Store (count,) scalars or (count, 3) vectors, and return the accessor's index."""
        kind = 5125 if target == INDEX_DATA else 5126
        rows = array.astype(COMPONENTS[kind]).reshape(len(array), -1)
        view = self._store(rows.tobytes()) | ({"target": target} if target else {})
        accessor = {
            "bufferView": self.append("bufferViews", view),
            "componentType": kind,
            "count": len(array),
            "type": "SCALAR" if array.ndim == 1 else "VEC3",
            "min": rows.min(axis=0).tolist(),
            "max": rows.max(axis=0).tolist(),
        }
        return self.append("accessors", accessor)

    def animate(self, name: str, times: Floats, weights: dict[int, Floats]) -> None:
        """Add an animation of (times, targets) morph weights for each of these nodes."""
        keys = self.add(times)
        samplers = [{"input": keys, "output": self.add(track.ravel())} for track in weights.values()]
        channels = [
            {"sampler": sampler, "target": {"node": node, "path": "weights"}}
            for sampler, node in enumerate(weights)
        ]
        animation = {"name": name, "samplers": samplers, "channels": channels}
        self.tree.setdefault("animations", []).insert(0, animation)  # players start with the first

    def _store(self, data: bytes | memoryview) -> dict[str, int]:
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": len(data)}
        self.data += data
        self.data += bytes(-len(data) % 4)
        return view

    def encode(self) -> bytes:
        text = json.dumps(self.tree | {"buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = [struct.pack("<I4s", len(text), b"JSON"), text]
        chunks += [struct.pack("<I4s", len(self.data), b"BIN\0"), bytes(self.data)]
        return b"".join([struct.pack("<4sII", b"glTF", 2, 12 + sum(map(len, chunks))), *chunks])


def _finite(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise ValueError(f"{text} is not a number")
    return number


def _check(tree: dict[str, Any]) -> None:
    """The lists that may be added to, and the indices into them. Python would count -1 from the end."""

    def visit(value: Any, key: str) -> None:
        if key in ("extras", "extensions"):
            return
        if isinstance(value, list):
            for item in value:
                visit(item, key)
        elif isinstance(value, dict):
            for name, item in value.items():
                visit(item, key if key in ("attributes", "targets") else name)
        elif key in REFERENCES and not (type(value) is int and 0 <= value < len(tree[REFERENCES[key]])):
            raise ValueError(f"{key}: {value!r} is not one of its {REFERENCES[key]}")

    for kind in {*REFERENCES.values(), "animations"} & tree.keys():
        if not (isinstance(tree[kind], list) and all(isinstance(item, dict) for item in tree[kind])):
            raise ValueError(f"{kind} is not a list of objects")
    if not isinstance(tree["asset"], dict):
        raise ValueError("asset is not an object")
    visit(tree, "")


def _rotation(quaternion: Floats) -> Floats:
    """(3, 3) for x, y, z and w. One of no length turns nothing."""
    x, y, z, w = quaternion / (np.linalg.norm(quaternion) or 1)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross
