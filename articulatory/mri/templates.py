"""The meshes that are bent to a scan, with the vertex of each landmark."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.files import PathLike, read_text
from articulatory.mri.alignment import procrustes
from articulatory.mri.landmarks import PALATE_LANDMARKS, TONGUE_LANDMARKS, anatomy_fault, landmark_name
from articulatory.shape.collection import read_mouth_mesh
from articulatory.shape.contact import Roof
from articulatory.shape.loading import load_shape
from articulatory.shape.mesh import MESH_SUFFIXES, Mesh, facing_outward, rim
from articulatory.shape.midline import midline, surface_line
from articulatory.shape.model import ShapeModel, built_in_shape
from articulatory.shape.mouth import moved

HARD_PALATE_LENGTH = 45.0  # mm, of the built-in one
INSIDE_TEETH = 0.8  # of the built-in palate's width
PALATE_GRID = (31, 25)  # rows from front to back, columns


def rigid_model(mesh: Mesh, landmarks: dict[str, int]) -> ShapeModel:
    """A single mesh as a model without weights."""
    return ShapeModel(mesh.vertices[None, None], mesh.faces, 1, 1, landmarks=landmarks)


def landmark_weights(tongue: Mesh) -> Floats:
    """(TONGUE_LANDMARKS, vertices) on any tongue at rest that is open at its base."""
    return np.vstack([midline(tongue)[0], surface_line(tongue, np.linspace(0, 1, 4))])


def tongue_template(path: PathLike | None = None, vertices: PathLike | None = None) -> ShapeModel:
    """A shape model or a mesh. `vertices` names its landmarks, and lets a mesh lie in any frame."""
    is_mesh = path is not None and Path(path).suffix.lower() in MESH_SUFFIXES
    model = rigid_model(facing_outward(read_mouth_mesh(path)), {}) if path and is_mesh else load_shape(path)
    mean = Mesh(model.core[0, 0], model.faces)
    if vertices:
        marks = read_landmark_vertices(vertices, len(mean.vertices))
        if is_mesh:
            own = Mesh(built_in_shape().core[0, 0], built_in_shape().faces)
            upright = procrustes(mean.vertices[list(marks.values())], landmark_weights(own) @ own.vertices)
            model = replace(model, core=moved(model.core, upright))
    elif model.landmarks.keys() >= set(TONGUE_LANDMARKS):
        marks = {name: model.landmarks[name] for name in TONGUE_LANDMARKS}
    elif len(rim(mean.faces)):
        marks = dict(zip(TONGUE_LANDMARKS, landmark_weights(mean).argmax(axis=1).tolist(), strict=True))
    else:
        raise InputError(f"{path} is closed at its base, so name its landmarks with --template-landmarks.")
    if fault := anatomy_fault({name: model.core[0, 0, vertex] for name, vertex in marks.items()}):
        raise InputError(
            f"{path}: {fault}. A template has x left, y back and z up, unless --template-landmarks names "
            "the vertex of each landmark."
        )
    return replace(model, landmarks=model.landmarks | marks)


def read_landmark_vertices(path: PathLike, count: int) -> dict[str, int]:
    """{"tip": 12, ...}, or the thesis's vertex groups: {"Tip": [2548], ...}."""
    try:
        groups = {landmark_name(name): group for name, group in json.loads(read_text(path)).items()}
        marks = {name: int(np.ravel(groups[name])[0]) for name in TONGUE_LANDMARKS}
        if not all(0 <= vertex < count for vertex in marks.values()):
            raise ValueError(f"the template has {count} vertices")
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        names = ", ".join(TONGUE_LANDMARKS)
        raise InputError(
            f"{path} must be JSON that gives a vertex for each of {names} ({error!r})."
        ) from error
    return marks


def built_in_palate() -> Mesh:
    part = built_in_shape().parts["palate"]
    return Mesh(part.modes[0], part.faces)


def palate_template() -> ShapeModel:
    """The part of the built-in palate that is rigid and shows in a scan: between teeth and velum."""
    palate, (rows, columns) = built_in_palate(), PALATE_GRID
    edge = palate.vertices[rim(palate.faces)]
    edge = edge[edge[:, 0] > 0]
    y = np.linspace(0, HARD_PALATE_LENGTH, rows)
    half_widths = INSIDE_TEETH * np.interp(y, *edge[edge[:, 1].argsort()].T[1::-1])
    x, y = np.outer(half_widths, np.linspace(-1, 1, columns)).ravel(), y.repeat(columns)
    cells = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1, 1)
    faces = (cells + np.array([[0, columns, 1], [1, columns, columns + 1]])).reshape(-1, 3)
    marks = [row * columns + columns // 2 for row in (0, rows // 2, rows - 1)]
    mesh = Mesh(np.column_stack([x, y, Roof.of(palate).height(x, y)]), faces)
    return rigid_model(mesh, dict(zip(PALATE_LANDMARKS, marks, strict=True)))
