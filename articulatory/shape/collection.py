"""Collections of registered tongue meshes, speaker by phone, and the model that they give."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from articulatory.core.arrays import Floats, Ints, Mask
from articulatory.core.errors import InputError
from articulatory.core.files import PathLike, visible_files
from articulatory.shape.database import Database, Sample, read_database
from articulatory.shape.hosvd import build_model, impute, mode_weights
from articulatory.shape.mesh import MESH_SUFFIXES, Mesh, face_normals, facing_outward, read_mesh, unit
from articulatory.shape.model import Part, ShapeModel

log = logging.getLogger(__name__)

MOUTH_SIZES = (20.0, 200.0)  # mm: bounds on the longest side of any tongue or palate


@dataclass(frozen=True, eq=False)
class Collection:
    speakers: tuple[str, ...]
    phones: tuple[str, ...]
    shapes: Floats  # (speakers, phones, vertices, 3) mm, NaN where a speaker lacks a phone
    faces: Ints
    palates: tuple[Mesh, ...] = ()  # none, one for all, or one per speaker with the same faces
    landmarks: dict[str, int] | None = None

    @classmethod
    def of(cls, samples: Sequence[Sample], meshes: Sequence[Mesh]) -> "Collection":
        speakers = tuple(dict.fromkeys(sample.speaker for sample in samples))
        phones = tuple(dict.fromkeys(sample.phone for sample in samples))
        shapes = np.full((len(speakers), len(phones), *meshes[0].vertices.shape), np.nan)
        for sample, mesh in zip(samples, meshes, strict=True):
            shapes[speakers.index(sample.speaker), phones.index(sample.phone)] = mesh.vertices
        return cls(speakers, phones, shapes, facing_outward(meshes[0]).faces)

    @property
    def recorded(self) -> Mask:
        """(speakers, phones) true where there is a mesh."""
        return ~np.isnan(self.shapes[:, :, 0, 0])

    def model(self, *, anatomy_size: int | None = None, pose_size: int | None = None) -> ShapeModel:
        """A multilinear model, or a PCA for one speaker, with at most so many weights."""
        shapes = impute(self.shapes)
        model = build_model(shapes, self.faces, anatomy_size=anatomy_size, pose_size=pose_size)
        parts = {}
        if self.palates:
            palates = np.stack([palate.vertices for palate in self.palates])
            palates = np.broadcast_to(palates, (len(shapes), *palates.shape[1:]))
            modes = np.tensordot(mode_weights(shapes, 0, anatomy_size).T / len(shapes), palates, 1)
            parts["palate"] = Part(modes, self.palates[0].faces)
        return replace(model, parts=parts, landmarks=self.landmarks or {})


def read_collection(path: PathLike, *, palate: PathLike | None = None) -> Collection:
    """Read a sampleDatabase.yaml or a folder of meshes. `palate` is one mesh for all speakers."""
    database = read_database(path, partial(mesh_files, palate=palate))
    if len(database.phones) < 2:
        raise InputError(f"{path} has only one phone. A model of movement needs at least two.")
    meshes = read_registered([sample.path for sample in database.samples])
    collection = replace(
        Collection.of(database.samples, meshes),
        palates=tuple(read_registered([Path(palate)] if palate else palate_paths(database))),
        landmarks=landmark_vertices(database, len(meshes[0].vertices)),
    )
    if fault := frame_fault(Mesh(np.nanmean(collection.shapes, axis=(0, 1)), collection.faces)):
        raise InputError(f"{path}: {fault}. Turn the meshes so that x is left, y back and z up.")
    if len(collection.speakers) > 1 and collection.recorded.sum(axis=0).max() < 2:
        raise InputError(
            f"{path}: no two speakers share a phone. Name the meshes SPEAKER_PHONE, or put each "
            "speaker's in a folder, or list them in a sampleDatabase.yaml."
        )
    for speaker, recorded in zip(collection.speakers, collection.recorded, strict=True):
        if not recorded.all():
            log.info("%s lacks %s: imputed.", speaker, " ".join(np.array(collection.phones)[~recorded]))
    return collection


def frame_fault(tongue: Mesh) -> str:
    """Why a tongue clearly does not lie along our axes; "" if it may."""
    normals = face_normals(tongue.vertices, tongue.faces)
    away = normals.sum(axis=0)  # from the opening, and as long as that is large
    if np.linalg.norm(away) > 0.1 * np.linalg.norm(normals, axis=1).sum() and unit(away)[2] < 0.7:
        return "the tongue's open base does not face down"
    centred = tongue.vertices - tongue.vertices.mean(axis=0)
    across, along = (KDTree(centred).query(centred * flip)[0].mean() for flip in ([-1, 1, 1], [1, -1, 1]))
    if across > 1.5 * along + 0.5:
        return "the tongue's sides lie along y"
    front, _, back = (np.ptp(third) for third in np.array_split(centred[centred[:, 1].argsort(), 0], 3))
    return "the tongue's tip points backward" if front > 1.1 * back else ""


def mesh_files(folder: Path, palate: PathLike | None = None) -> list[Path]:
    files = [file for file in visible_files(folder) if file.suffix.lower() in MESH_SUFFIXES]
    return [file for file in files if not (palate and file.samefile(palate))]


def read_mouth_mesh(path: PathLike) -> Mesh:
    """A tongue or palate, refused unless it is in mm."""
    mesh = read_mesh(path)
    check_size(mesh.vertices, path)
    return mesh


def check_size(vertices: Floats, path: PathLike) -> None:
    size = np.ptp(vertices, axis=0).max()
    if not MOUTH_SIZES[0] <= size <= MOUTH_SIZES[1]:
        raise InputError(f"{path} is {size:.3g} units long, which in mm fits no mouth. Scale it to mm.")


def read_registered(paths: list[Path]) -> list[Mesh]:
    meshes = [read_mouth_mesh(path) for path in paths]
    for path, mesh in zip(paths, meshes, strict=True):
        if len(mesh.vertices) != len(meshes[0].vertices) or not np.array_equal(mesh.faces, meshes[0].faces):
            raise InputError(
                f"{path} ({len(mesh.vertices)} vertices) has other vertices or faces than {paths[0]} "
                f"({len(meshes[0].vertices)}). Register all meshes to one template, as `mri extract` does."
            )
    return meshes


def palate_paths(database: Database) -> list[Path]:
    paths = [database.file(speaker, "palate") for speaker in database.speakers]
    if any(paths) and not all(paths):
        lacking = database.speakers[paths.index(None)]
        raise InputError(f"{database.path}: {lacking} has no palate. Give one for every speaker or for none.")
    return [path for path in paths if path]


def landmark_vertices(database: Database, vertices: int) -> dict[str, int]:
    for name, vertex in database.landmarks.items():
        if not (vertex.isdecimal() and int(vertex) < vertices):
            raise InputError(f"{database.path}: landmark {name} is {vertex}, not a vertex below {vertices}.")
    return {name: int(vertex) for name, vertex in database.landmarks.items()}
