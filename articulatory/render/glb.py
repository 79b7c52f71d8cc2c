"""The moving mouth as binary glTF 2.0: metres, y up, facing +z, animated by morph targets."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.render.face import average_face
from articulatory.render.gltf import INDEX_DATA, VERTEX_DATA, Gltf
from articulatory.render.lighting import COLOURS, rgb
from articulatory.render.scene import Scene, at
from articulatory.render.sheets import Body, part_of
from articulatory.shape.mesh import Mesh, vertex_normals
from articulatory.tract.animation import Clip

TO_GLTF = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])  # row vectors (x, y, z) become (x, z, -y)
METRES = 0.001
NEGLIGIBLE = 0.01  # mm: a target that never moves a vertex further is left out
FEW_TARGETS = 8  # all that old importers apply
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


def encode_glb(clip: Clip) -> bytes:
    scene, gltf, tracks = Scene(clip), Gltf(), {}
    weights = np.vstack([scene.weights, scene.weights[-1]])  # the last frame lasts until the sound ends
    for name, body in shown_bodies(scene).items():
        mean, targets, track = morph_targets(body, weights)
        node = add_mesh(gltf, name, Mesh(mean, body.faces), targets)
        if len(targets):
            gltf.tree["meshes"][-1]["weights"], tracks[node] = track[0].tolist(), track
    root = gltf.append("nodes", {"name": "mouth", "children": list(range(len(MATERIALS)))})
    gltf.tree["scene"] = gltf.append("scenes", {"nodes": [root], "extras": labels(clip)})
    credit(gltf, clip)
    if tracks:
        gltf.animate("speech", np.linspace(0, clip.duration, len(weights)), tracks)
    return gltf.encode()


def labels(clip: Clip) -> dict[str, Any]:
    return {"text": clip.text, "note": clip.note} | {
        kind: [{"label": item.label, "start": item.start, "end": item.end} for item in intervals]
        for kind, intervals in (("phones", clip.phones), ("words", clip.words))
    }


def credit(gltf: Gltf, clip: Clip) -> None:
    if terms := clip.tongue.shape().notice:
        asset = gltf.tree["asset"]
        asset["copyright"] = f"{asset['copyright']}\n{terms}" if "copyright" in asset else terms


def shown_bodies(scene: Scene) -> dict[str, Body]:
    body, face = scene.bodies["face"], average_face()
    lips = face.lip[body.faces].sum(axis=1)
    is_skin = (face.inside[body.faces].max(axis=1) == 0) & (
        face.vertices[body.faces, 1].min(axis=1) < FACE_DEPTH
    )
    chosen = {"upper_lip": lips == 3, "lower_lip": lips == -3, "face": is_skin & (np.abs(lips) < 3)}
    bodies = scene.bodies | {name: part_of(body, body.faces[faces]) for name, faces in chosen.items()}
    return {name: bodies[name] for name in MATERIALS}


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


def add_mesh(gltf: Gltf, name: str, mesh: Mesh, targets: Floats, names: Sequence[str] = ()) -> int:
    """Add one of MATERIALS with its morph targets, and return its node."""

    def attributes(positions: Floats, normals: Floats) -> dict[str, int]:
        return {
            "POSITION": gltf.add(positions @ TO_GLTF * METRES, VERTEX_DATA),
            "NORMAL": gltf.add(normals @ TO_GLTF, VERTEX_DATA),
        }

    mesh = Mesh(mesh.vertices.astype(float), mesh.faces)
    normals = vertex_normals(mesh.vertices, mesh.faces)
    stray = np.linalg.norm(normals, axis=1, keepdims=True) < 0.5  # in no face, yet glTF wants a unit normal
    primitive: dict[str, Any] = {
        "attributes": attributes(mesh.vertices, np.where(stray, [0, 0, 1], normals)),
        "indices": gltf.add(mesh.faces.ravel(), INDEX_DATA),
        "material": gltf.append("materials", _material(name)),
    }
    step = 0.001  # normals follow to first order, so that the targets add up as the positions do
    for target in targets:
        change = (vertex_normals(mesh.vertices + step * target, mesh.faces) - normals) / step
        primitive.setdefault("targets", []).append(attributes(target, change))
    content: dict[str, Any] = {"name": name, "primitives": [primitive]}
    if len(targets):
        content["extras"] = {"targetNames": names or [f"{name}{number}" for number in range(len(targets))]}
    return gltf.append("nodes", {"name": name, "mesh": gltf.append("meshes", content)})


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
