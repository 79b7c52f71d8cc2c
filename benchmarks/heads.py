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


def cartoon_head(path, *, width=0.016, parted=0.0, chin=0.04):
    """An egg with a slit, a lining behind it, no teeth, and VRoid's five vowels. The slit is at y 0, z 0."""
    around, down = np.meshgrid(np.linspace(-1, 1, 61), np.linspace(1, -1, 41))
    rows = [*range(21), *range(20, 41)]  # the slit's row comes twice
    around, down = (np.pi * np.sign(each[rows]) * np.abs(each[rows]) ** 1.6 for each in (around, down))
    radius, is_lower = 0.07 * np.cos(down / 2), np.arange(42)[:, None] > 20
    x, z = radius * np.sin(around), radius * np.cos(around) - 0.07
    y = np.sin(down / 2) * np.where(is_lower, chin, 0.13)
    lips = (1 - (x / width) ** 2).clip(0) * (z > -0.05) * np.exp(-((y / 0.02) ** 2))
    skin = np.stack([x, y - parted * lips * is_lower, z], axis=-1)

    def shape(gap, spread):
        return np.stack([spread * x * lips**0.2, gap * lips * np.where(is_lower, -0.8, 0.2), 0 * z], axis=-1)

    def sheet(height, length):
        index = np.arange(height * length).reshape(height, length)
        corners = np.stack([index[:-1, :-1], index[1:, :-1], index[1:, 1:], index[:-1, 1:]], axis=-1)
        return corners[..., [0, 1, 2, 0, 2, 3]]

    vowels = {"A": (0.016, 0), "I": (0.004, 0.3), "U": (0.004, -0.4), "E": (0.008, 0.2), "O": (0.011, -0.3)}
    targets = {f"Fcl_MTH_{name}": shape(*sizes) for name, sizes in vowels.items()}
    inner, edges = np.flatnonzero(lips[20]), [20, 20, 20, 21, 21, 21]
    depths = np.array(
        [(0, 0, 0), (0, 0.008, -0.006), (0, 0.008, -0.04), (0, -0.008, -0.04), (0, -0.008, -0.006), (0, 0, 0)]
    )
    lining = (skin[edges][:, inner] + depths[:, None]).reshape(-1, 3)
    faces = np.vstack(
        [np.delete(sheet(42, 61), 20, axis=0).reshape(-1, 3), 42 * 61 + sheet(6, len(inner)).reshape(-1, 3)]
    )
    targets = {
        name: np.vstack([each.reshape(-1, 3), each[edges][:, inner].reshape(-1, 3)])
        for name, each in targets.items()
    }
    return character(
        {"face": (np.vstack([skin.reshape(-1, 3), lining]), faces, targets, (0.9, 0.7, 0.6))}, path
    )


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


def turned(tree, degrees=180, scale=100, axis=(0, 1, 0)):
    """Facing elsewhere, as VRM 0 does, and in another unit."""
    half, scene = np.radians(degrees) / 2, tree["scenes"][0]
    node = {
        "children": scene["nodes"],
        "rotation": [*(np.sin(half) * np.array(axis)), np.cos(half)],
        "scale": [scale] * 3,
    }
    tree["nodes"].append(node)
    scene["nodes"] = [len(tree["nodes"]) - 1]
