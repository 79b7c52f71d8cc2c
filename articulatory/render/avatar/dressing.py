"""Our tongue with one morph target for each pose weight, inside our own mouth or a head that speaks."""

from copy import deepcopy
from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.render.avatar.controls import target_names
from articulatory.render.avatar.head import ADDED, Head
from articulatory.render.avatar.lipsync import blendshapes, key_times
from articulatory.render.avatar.rig import resampled, standard_targets
from articulatory.render.glb import METRES, TO_GLTF, add_mesh, credit, encode_glb, labels, shown_bodies
from articulatory.render.gltf import INDEX_DATA, VERTEX_DATA, Gltf
from articulatory.render.scene import Scene
from articulatory.shape.mesh import Mesh
from articulatory.shape.mouth import Mouth
from articulatory.tract.animation import Clip
from articulatory.tract.measures import outlines

CENTRE = np.array([0.0, 22.0, -2.0])  # mm from the incisors' edge; the tongue shrinks towards this point
REACH = 2.5  # standard deviations of pose that must stay under the skin
FLESH = 3.0  # mm of cheek and chin over it
RAYS = 400
SPAN = 10  # standard deviations of pose between a target's weights 0 and 1; tonguesynth.js has it too
SHADE = ((5, 50), (1, 0.15))  # mm behind the incisors, and brightness: most players cast no shadow in a mouth


def write(clip: Clip, path: Path) -> None:
    path.write_bytes(encode_clip(clip))


def encode_clip(clip: Clip) -> bytes:
    """As .glb: in its head if it has one, and otherwise in our see-through mouth."""
    return speaking_head(clip).encode() if clip.head else encode_glb(clip)


def write_mouth(clip: Clip, path: Path) -> None:
    path.write_bytes(shared_mouth(clip).encode())


def shared_mouth(clip: Clip) -> Gltf:
    """What every clip of this mouth and head moves. The tongue's node is the last."""
    head, mouth = clip.head, clip.tongue.mouth.in_model_frame()
    gltf = Gltf(deepcopy(head.gltf.tree), head.gltf.data) if head else Gltf()
    around = [] if head else _surroundings(gltf, clip)
    base, basis = _confined(head, mouth) if head else (mouth.base, mouth.basis)
    # Blender keeps weights between 0 and 1, so each target spans a whole range, and the first undoes half.
    targets = SPAN * np.concatenate([-basis.sum(axis=0, keepdims=True) / 2, basis])
    index = add_mesh(gltf, "tongue", Mesh(base, mouth.faces), targets)
    node = gltf.tree["nodes"][index]
    node["name"] = ADDED
    if head:
        ours = np.eye(4)
        ours[:3, :3] = TO_GLTF / METRES
        node["matrix"] = _without_shear(head.to_bone @ ours).T.ravel().tolist()
        gltf.tree["nodes"][head.bone].setdefault("children", []).append(index)
        shade = np.interp(base[:, 1:2], *SHADE).repeat(3, axis=1)
        gltf.tree["meshes"][-1]["primitives"][0]["attributes"]["COLOR_0"] = gltf.add(shade, VERTEX_DATA)
        _remove_own_tongue(gltf, head)
        _name_targets(gltf, head)
        if shaders := gltf.tree.get("extensions", {}).get("VRM", {}).get("materialProperties"):
            shaders.append(
                {"name": "tongue", "shader": "VRM_USE_GLTFSHADER"}
            )  # VRM 0 has one for each material
    else:
        gltf.tree["scene"] = gltf.append("scenes", {"nodes": [*around, index]})
    credit(gltf, clip)
    return gltf


def speaking_head(clip: Clip) -> Gltf:
    """The head with a further animation, "speech"."""
    gltf, head, times = shared_mouth(clip), clip.head, key_times(clip)
    named, nodes, tracks = blendshapes(clip, times), gltf.tree["nodes"], {}
    for node in {part.node for part in head.parts if part.shapes[1:].any()}:
        names = target_names(gltf.tree, nodes[node]["mesh"])
        still = head.rest_weights(node)[:, None] * np.ones(len(times))
        tracks[node] = np.column_stack([named.get(name, own) for name, own in zip(names, still, strict=True)])
    pose = resampled(clip.tongue.pose, clip.tongue, times)
    tracks[len(nodes) - 1] = np.insert(0.5 + pose / SPAN, 0, 1, axis=1)
    gltf.animate("speech", times, tracks)
    gltf.tree["animations"][0]["extras"] = labels(clip)
    return gltf


def _surroundings(gltf: Gltf, clip: Clip) -> list[int]:
    """The nodes of our teeth, lips and face, with the targets of the standard head."""
    scene, nodes = Scene(clip), []
    names, changes = standard_targets()
    weights = np.zeros((len(names), len(scene.terms)))
    for channel, change in changes.items():
        weights[:, scene.columns[channel]] = change
    for name, body in shown_bodies(scene).items():
        if name != "tongue":
            targets = (weights @ body.modes).swapaxes(0, 1)
            moving = np.flatnonzero(targets.any(axis=(1, 2)))
            nodes.append(add_mesh(gltf, name, body.rest, targets[moving], [names[at] for at in moving]))
    return nodes


def _confined(head: Head, mouth: Mouth) -> tuple[Floats, Floats]:
    """The tongue behind this head's incisors, drawn in wherever a pose would take it through the skin."""
    edge, nudges = outlines(mouth).edge[-1], head.nudges
    middle = mouth.parts["upper_teeth"].vertices[:, 0].mean()
    base = (mouth.base - (middle, *edge)) * nudges["size"] + (0, -nudges["forward"], nudges["up"]) - CENTRE
    basis = mouth.basis * nudges["size"]
    lengths = np.linalg.norm(base, axis=1)
    outward = base / lengths[:, None]
    reach = lengths + REACH * np.linalg.norm((basis * outward).sum(axis=2), axis=0)

    heights, angles = np.linspace(-1, 1, RAYS + 2)[1:-1], np.arange(RAYS) * np.pi * (3 - np.sqrt(5))
    rays = np.column_stack([*(np.sqrt(1 - heights**2) * [np.cos(angles), np.sin(angles)]), heights])
    effects = head.rig.linear[1:]
    rounded = np.eye(len(effects))[effects[:, -1].argmin()] * 0.7
    opened = np.eye(len(effects))[head.survey.opener - 1] * min(
        1, 10 / max(effects[head.survey.opener - 1, 0], 1)
    )
    room = np.min(
        [head.survey.room(CENTRE, rays, weights) for weights in (0 * rounded, rounded, opened)], axis=0
    )
    # A ray limits the vertices around it less and less with the angle, which keeps the surface smooth.
    allowed = ((room - FLESH).clip(1) * (1 + 3 * (0.98 - outward @ rays.T).clip(0))).min(axis=1)
    shares = (allowed / reach).clip(max=1)[:, None]
    return CENTRE + shares * base, shares * basis


def _without_shear(matrix: Floats) -> Floats:
    """glTF forbids it, and a bone that is scaled unevenly would bring it."""
    lengths = np.linalg.norm(matrix[:3, :3], axis=0)
    left, _, right = np.linalg.svd(matrix[:3, :3] / lengths)
    return np.vstack([np.column_stack([left @ right * lengths, matrix[:3, 3]]), [0, 0, 0, 1]])


def _remove_own_tongue(gltf: Gltf, head: Head) -> None:
    removed = np.split(head.survey.own_tongue(), np.cumsum([len(part.faces) for part in head.parts]))
    for part, gone in zip(head.parts, removed, strict=False):
        if gone.any():
            # Other parts of the file count on its primitives, so one that is all tongue keeps a point.
            corners = np.zeros(3) if gone.all() else part.faces[~gone].ravel()
            mesh = gltf.tree["meshes"][gltf.tree["nodes"][part.node]["mesh"]]
            mesh["primitives"][part.primitive]["indices"] = gltf.add(corners, INDEX_DATA)


def _name_targets(gltf: Gltf, head: Head) -> None:
    """Older VRM files name them on the primitives, where three.js and Blender do not look."""
    for index in {mesh for binds in head.controls.values() for mesh, _ in binds}:
        mesh = gltf.tree["meshes"][index]
        if isinstance(mesh.setdefault("extras", {}), dict):
            mesh["extras"]["targetNames"] = target_names(gltf.tree, index)
