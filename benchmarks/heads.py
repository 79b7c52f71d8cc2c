"""Characters to try `--head` on: the scanned head as a .glb, and variants of any .glb."""

from pathlib import Path

import numpy as np

from articulatory.render.gltf import INDEX_DATA, VERTEX_DATA, Gltf
from articulatory.shape.mesh import vertex_normals

VOWELS = {"aa": "aa", "I": "ih", "U": "ou", "E": "ee", "O": "oh"}


def character(meshes, path):
    """Write {name: (vertices in m, faces, {target: change}, colour)}, all under one node."""
    gltf = Gltf()
    for name, (vertices, faces, targets, colour) in meshes.items():
        used, faces = np.unique(faces, return_inverse=True)
        faces = faces.reshape(-1, 3)
        attributes = {"POSITION": vertices[used], "NORMAL": vertex_normals(vertices[used], faces)}
        look = {"baseColorFactor": [*colour, 1], "metallicFactor": 0, "roughnessFactor": 0.6}
        primitive = {
            "attributes": {key: gltf.add(values, VERTEX_DATA) for key, values in attributes.items()},
            "indices": gltf.add(faces.ravel(), INDEX_DATA),
            "material": gltf.append("materials", {"pbrMetallicRoughness": look}),
            "targets": [{"POSITION": gltf.add(change[used], VERTEX_DATA)} for change in targets.values()],
        }
        mesh = gltf.append("meshes", {"primitives": [primitive], "extras": {"targetNames": list(targets)}})
        gltf.append("nodes", {"name": name, "mesh": mesh})
    root = gltf.append("nodes", {"name": "root", "children": list(range(len(meshes)))})
    gltf.tree["scene"] = gltf.append("scenes", {"nodes": [root]})
    path.write_bytes(gltf.encode())
    return path


def scanned_head(folder, path):
    """ICT-FaceKit's, with its lower face's shapes and no names that tell its parts."""
    head = dict(np.load(Path(folder, "head.npz")))
    quads = head["polygons"][:, 3] >= 0
    faces = np.vstack([head["polygons"][:, :3], head["polygons"][quads][:, [0, 2, 3]]])
    materials = np.concatenate([head["material"], head["material"][quads]])
    shapes = zip(head["shape_names"].tolist(), head["shapes"], strict=True)
    targets = {name: change / 100 for name, change in shapes if name.startswith(("jaw", "mouth"))}
    parts = [((0, 1), (0.6, 0.4, 0.3)), ((2,), (0.35, 0.08, 0.08)), ((3,), (0.9, 0.9, 0.8))]
    vertices = head["vertices"] / 100
    meshes = {
        f"part{number}": (vertices, faces[np.isin(materials, own)], targets, colour)
        for number, (own, colour) in enumerate(parts)
    }
    return character(meshes, path)


def edited(source, path, change):
    gltf = Gltf.decode(Path(source).read_bytes())
    change(gltf.tree)
    path.write_bytes(gltf.encode())
    return path


def only_visemes(tree):
    for mesh in tree["meshes"]:
        names = mesh.get("extras", {}).get("targetNames", [])
        names[:] = [name if name.startswith("viseme") else f"Key {at}" for at, name in enumerate(names)]


def five_vowels(tree):
    """As VRM 1.0 has them: the targets' names say nothing, and expressions bind them."""
    preset = {vowel: {"morphTargetBinds": []} for vowel in VOWELS.values()}
    for index, node in enumerate(tree["nodes"]):
        names = (
            tree["meshes"][node["mesh"]].pop("extras", {}).get("targetNames", []) if "mesh" in node else []
        )
        for viseme, vowel in VOWELS.items() if names else ():
            bind = {"node": index, "index": names.index(f"viseme_{viseme}"), "weight": 1}
            preset[vowel]["morphTargetBinds"].append(bind)
    tree["extensions"] = {"VRMC_vrm": {"specVersion": "1.0", "expressions": {"preset": preset}}}
    tree["extensionsUsed"] = ["VRMC_vrm"]


def turned(tree, degrees=180, scale=100):
    """Facing elsewhere, as VRM 0 does, and in another unit."""
    half, scene = np.radians(degrees) / 2, tree["scenes"][0]
    node = {"children": scene["nodes"], "rotation": [0, np.sin(half), 0, np.cos(half)], "scale": [scale] * 3}
    tree["nodes"].append(node)
    scene["nodes"] = [len(tree["nodes"]) - 1]
