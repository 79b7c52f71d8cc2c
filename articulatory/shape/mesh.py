"""Triangle meshes, which may be open: a tongue has no surface at its root."""

import io
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.core.errors import InputError
from articulatory.core.files import PathLike, read_text, replacing

MESH_SUFFIXES = (".ply", ".obj", ".off", ".stl")


@dataclass(frozen=True, eq=False)
class Mesh:
    vertices: Floats  # (vertices, 3) mm
    faces: Ints  # (faces, 3), counter-clockwise from outside


def read_mesh(path: PathLike) -> Mesh:
    """Read a PLY, OBJ, OFF or STL file, keeping the order of its vertices."""
    import trimesh

    suffix = Path(path).suffix.lower()
    if suffix not in MESH_SUFFIXES:
        raise InputError(f"{path}: a mesh file ends in one of {' '.join(MESH_SUFFIXES)}.")
    content = Path(path).read_bytes()
    if suffix in (".obj", ".off") or (suffix == ".ply" and b"format binary" not in content[:200]):
        content = "\n".join(filter(None, map(str.strip, read_text(path).splitlines()))).encode() + b"\n"
    try:
        # STL repeats each vertex for every face, so only there are they merged.
        loaded = trimesh.load_mesh(
            io.BytesIO(content),
            suffix[1:],
            process=suffix == ".stl",
            maintain_order=True,
            fix_texture=False,
            skip_materials=True,
        )
        vertices, faces = np.array(loaded.vertices, float), np.array(loaded.faces, np.int64)
    except Exception as error:  # trimesh's parsers raise whatever the damage happens to cause
        raise InputError(f"{path}: damaged, or not a {suffix[1:].upper()} mesh ({error}).") from error
    declared = loaded.metadata.get("_ply_raw", {}).get("face", {}).get("length", 1)
    if len(faces) < max(declared, 1):
        raise InputError(f"{path} is cut short or holds no surface: it has {len(faces)} faces.")
    return checked_mesh(vertices, faces, path)


def checked_mesh(vertices: Floats, faces: Ints, source: PathLike) -> Mesh:
    if not np.isfinite(vertices).all():
        raise InputError(f"{source}: some vertices are not numbers.")
    if faces.shape[1:] != (3,) or not faces.size or faces.min() < 0 or faces.max() >= len(vertices):
        raise InputError(f"{source}: its faces are not triangles of its {len(vertices)} vertices.")
    return Mesh(vertices, faces)


def write_mesh(path: PathLike, mesh: Mesh) -> None:
    """Write the format that the suffix names. PLY is ASCII, which the thesis's tools read."""
    import trimesh

    options = {"encoding": "ascii"} if Path(path).suffix.lower() == ".ply" else {}
    with replacing(path) as draft:
        trimesh.Trimesh(mesh.vertices, mesh.faces, process=False).export(draft, **options)


def edges(faces: Ints) -> tuple[Ints, Ints]:
    """Every edge once, (edges, 2), and the number of faces that share it."""
    pairs = np.sort(faces[:, [0, 1, 1, 2, 2, 0]].reshape(-1, 2), axis=1).astype(np.int64)
    size = pairs.max() + 1
    keys, counts = np.unique(pairs[:, 0] * size + pairs[:, 1], return_counts=True)
    return np.column_stack(np.divmod(keys, size)), counts


def rim(faces: Ints) -> Ints:
    """The vertices on the edge of an open mesh."""
    pairs, counts = edges(faces)
    return np.unique(pairs[counts == 1])


def face_normals(vertices: Floats, faces: Ints) -> Floats:
    """(..., faces, 3) outward normals, each twice as long as its face's area."""
    a, b, c = (vertices[..., corner, :] for corner in faces.T)
    return np.cross(b - a, c - a)


def vertex_normals(vertices: Floats, faces: Ints) -> Floats:
    """(vertices, 3) outward unit normals, the area-weighted mean of the faces around each vertex."""
    corners = faces.ravel()
    sums = [np.bincount(corners, axis.repeat(3), len(vertices)) for axis in face_normals(vertices, faces).T]
    return unit(np.column_stack(sums))


def unit(vectors: Floats) -> Floats:
    """Vectors along the last axis scaled to length 1; zero stays zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def volume(vertices: Floats, faces: Ints) -> Floats:
    """(...) mm³ inside (..., vertices, 3), with the opening closed by a fan from the middle of its rim."""
    opening = rim(faces)
    apex = (vertices[..., opening, :] if len(opening) else vertices).mean(axis=-2, keepdims=True)
    return ((vertices[..., faces[:, 0], :] - apex) * face_normals(vertices, faces)).sum(axis=(-2, -1)) / 6


def facing_outward(mesh: Mesh) -> Mesh:
    """The mesh with its faces turned over if they were wound clockwise."""
    return mesh if volume(mesh.vertices, mesh.faces) >= 0 else Mesh(mesh.vertices, mesh.faces[:, ::-1])
