"""The moving mouth as binary glTF 2.0: metres, y up, facing +z, animated by morph targets."""

import json
import struct
from pathlib import Path
from typing import Any

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.render.face import average_face
from articulatory.render.lighting import COLOURS, rgb
from articulatory.render.scene import Scene, at
from articulatory.render.sheets import Body, part_of
from articulatory.shape.mesh import vertex_normals
from articulatory.tract.animation import Clip

TO_GLTF = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])  # row vectors (x, y, z) become (x, z, -y)
METRES = 0.001
NEGLIGIBLE = 0.01  # mm: a target that never moves a vertex further is left out
FEW_TARGETS = 8  # all that old importers apply
VERTEX_DATA, INDEX_DATA = 34962, 34963
COMPONENTS = {"float32": 5126, "uint32": 5125}
# Colour, roughness and opacity. glTF cannot cut the near side away, so all but the tongue is see-through.
MATERIALS = {
    "tongue": ("tongue", 0.4, 1.0),
    "palate": ("gum", 0.55, 0.19),
    "upper_gum": ("gum", 0.5, 0.11),
    "lower_gum": ("gum", 0.5, 0.11),
    "upper_teeth": ("enamel", 0.3, 0.22),
    "lower_teeth": ("enamel", 0.3, 0.22),
    "upper_lip": ("vermilion", 0.42, 0.6),
    "lower_lip": ("vermilion", 0.42, 0.6),
    "face": ("complexion", 0.6, 0.14),
}
FACE_DEPTH = 30.0  # y in the average face behind which its skin is left out


def write(clip: Clip, path: Path) -> None:
    path.write_bytes(encode_glb(clip))


def encode_glb(clip: Clip) -> bytes:
    scene = Scene(clip)
    weights = np.vstack([scene.weights, scene.weights[-1]])  # the last frame lasts until the sound ends
    buffer = _Buffer()
    meshes: list[dict[str, Any]] = []
    materials, tracks = [], {}
    bodies = scene.bodies | _face_parts(scene.bodies["face"])
    for index, name in enumerate(MATERIALS):
        body = bodies[name]
        mean, targets, track = morph_targets(body, weights)
        meshes.append({"name": name, "primitives": [_primitive(buffer, body, mean, targets, index)]})
        materials.append(_material(name))
        if len(targets):
            meshes[-1]["weights"] = track[0].tolist()
            meshes[-1]["extras"] = {"targetNames": [f"{name}{number}" for number in range(len(targets))]}
            tracks[index] = buffer.add(track.ravel())
    labels = {
        kind: [{"label": item.label, "start": item.start, "end": item.end} for item in intervals]
        for kind, intervals in (("phones", clip.phones), ("words", clip.words))
    }
    document: dict[str, Any] = {
        "asset": {"version": "2.0", "generator": "tonguesynth"},
        "scene": 0,
        "scenes": [{"nodes": [len(meshes)], "extras": {"text": clip.text, "note": clip.note, **labels}}],
        "nodes": [
            *({"name": mesh["name"], "mesh": index} for index, mesh in enumerate(meshes)),
            {"name": "mouth", "children": list(range(len(meshes)))},
        ],
        "meshes": meshes,
        "materials": materials,
    }
    if terms := clip.tongue.shape().notice:
        document["asset"]["copyright"] = terms
    if tracks:
        times = buffer.add(np.linspace(0, clip.duration, len(weights)))
        samplers = [{"input": times, "output": track} for track in tracks.values()]
        channels = [
            {"sampler": sampler, "target": {"node": node, "path": "weights"}}
            for sampler, node in enumerate(tracks)
        ]
        document["animations"] = [{"name": "speech", "samplers": samplers, "channels": channels}]
    return buffer.pack(document)


def _face_parts(body: Body) -> dict[str, Body]:
    face = average_face()
    lips = face.lip[body.faces].sum(axis=1)
    is_skin = (face.inside[body.faces].max(axis=1) == 0) & (
        face.vertices[body.faces, 1].min(axis=1) < FACE_DEPTH
    )
    chosen = {"upper_lip": lips == 3, "lower_lip": lips == -3, "face": is_skin & (np.abs(lips) < 3)}
    return {name: part_of(body, body.faces[faces]) for name, faces in chosen.items()}


def morph_targets(body: Body, weights: Floats) -> tuple[Floats, Floats, Floats]:
    """The mean shape (vertices, 3), targets (targets, vertices, 3) and their weights (frames, targets).

    Some importers clamp weights to 0..1, so each target spans the whole range of one movement, and an
    offset, always at 1, shifts the mean shape to where those ranges start. For old importers the movements
    are the clip's own principal components, largest first, and those they drop have their own offset.
    """
    centre = weights.mean(axis=0)
    modes = body.modes.swapaxes(0, 1).reshape(len(centre), -1).astype(float)
    lengths, axes = np.linalg.eigh(modes @ modes.T)
    used = lengths > 1e-12 * lengths[-1]
    scale, axes = np.sqrt(lengths[used]), axes[:, used]
    in_mm = (weights - centre) @ (axes * scale)
    principal = np.linalg.eigh(in_mm.T @ in_mm)[1][:, ::-1]
    scores, moves = in_mm @ principal, (axes / scale @ principal).T @ modes
    low, span = scores.min(axis=0), np.ptp(scores, axis=0)
    kept = np.flatnonzero(span * np.abs(moves).max(axis=1) > NEGLIGIBLE)
    targets, track = [], []
    for group in filter(len, np.split(kept, [FEW_TARGETS - 1])):
        targets += [low[group] @ moves[group], *(span[group, None] * moves[group])]
        track += [np.ones(len(scores)), *((scores[:, group] - low[group]) / span[group]).T]
    return at(body.modes, centre), np.reshape(targets, (-1, len(body.modes), 3)), np.transpose(track)


def _primitive(buffer: "_Buffer", body: Body, mean: Floats, targets: Floats, material: int) -> dict[str, Any]:
    def attributes(positions: Floats, normals: Floats) -> dict[str, int]:
        return {
            "POSITION": buffer.add(positions @ TO_GLTF * METRES, VERTEX_DATA),
            "NORMAL": buffer.add(normals @ TO_GLTF, VERTEX_DATA),
        }

    normals = vertex_normals(mean, body.faces)
    stray = np.linalg.norm(normals, axis=1, keepdims=True) < 0.5  # in no face, yet glTF wants a unit normal
    primitive: dict[str, Any] = {
        "attributes": attributes(mean, np.where(stray, [0, 0, 1], normals)),
        "indices": buffer.add(body.faces.ravel(), INDEX_DATA),
        "material": material,
    }
    step = 0.05  # normals follow to first order, so that the targets add up as the positions do
    for target in targets:
        change = (vertex_normals(mean + step * target, body.faces) - normals) / step
        primitive.setdefault("targets", []).append(attributes(target, change))
    return primitive


def _material(name: str) -> dict[str, Any]:
    colour, roughness, opacity = MATERIALS[name]
    return {
        "name": name,
        "doubleSided": name in ("tongue", "palate"),  # the open meshes
        "alphaMode": "BLEND" if opacity < 1 else "OPAQUE",
        "pbrMetallicRoughness": {
            "baseColorFactor": [*(rgb(COLOURS[colour]) ** 2.2).tolist(), opacity],
            "metallicFactor": 0,
            "roughnessFactor": roughness,
        },
    }


class _Buffer:
    """The binary chunk, with one view and one accessor for each array."""

    def __init__(self) -> None:
        self.data = bytearray()
        self.views: list[dict[str, Any]] = []
        self.accessors: list[dict[str, Any]] = []

    def add(self, array: Floats, target: int | None = None) -> int:
        """Store (count,) scalars or (count, 3) vectors, and return the accessor's index."""
        array = array.astype("<u4" if target == INDEX_DATA else "<f4")
        view = {"buffer": 0, "byteOffset": len(self.data), "byteLength": array.nbytes}
        rows = array.reshape(len(array), -1)
        self.accessors.append(
            {
                "bufferView": len(self.views),
                "componentType": COMPONENTS[array.dtype.name],
                "count": len(array),
                "type": "SCALAR" if array.ndim == 1 else "VEC3",
                "min": rows.min(axis=0).tolist(),
                "max": rows.max(axis=0).tolist(),
            }
        )
        self.views.append(view | {"target": target} if target else view)
        self.data += array.tobytes()
        return len(self.accessors) - 1

    def pack(self, document: dict[str, Any]) -> bytes:
        storage = {"accessors": self.accessors, "bufferViews": self.views}
        text = json.dumps(document | storage | {"buffers": [{"byteLength": len(self.data)}]}).encode()
        text += b" " * (-len(text) % 4)
        chunks = [struct.pack("<I4s", len(text), b"JSON"), text]
        chunks += [struct.pack("<I4s", len(self.data), b"BIN\0"), bytes(self.data)]
        return b"".join([struct.pack("<4sII", b"glTF", 2, 12 + sum(map(len, chunks))), *chunks])
