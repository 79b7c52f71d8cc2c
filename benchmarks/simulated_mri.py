"""Simulated scans of known tongue meshes, the test that the thesis asks for in section 7.2.

The head is built around one speaker's tongues, in their frame. Its palate rests on the highest of them, so
that close vowels and sibilants touch it. The tongue is as bright as its neighbours, and shows no surface
where it meets them: at the palate, the floor of the mouth and the sides of the pharynx.
"""

from dataclasses import dataclass
from pathlib import Path

import nibabel
import numpy as np
import trimesh
from scipy import ndimage
from scipy.spatial import KDTree

from articulatory.core.arrays import Floats
from articulatory.mri.landmarks import PALATE_LANDMARKS, TONGUE_LANDMARKS
from articulatory.mri.scans import RAS_TO_LPS
from articulatory.mri.templates import landmark_weights
from articulatory.mri.volume import Volume
from articulatory.shape.mesh import Mesh, rim, vertex_normals
from articulatory.shape.mouth import moved
from articulatory.shape.surface_fit import rigid_move

LOW, HIGH = np.array([-44.0, -32, -66]), np.array([44.0, 96, 56])  # mm, the field of view
NOISE = 0.08  # Rician, of the tissue's brightness next to the coil
FAR_BRIGHTNESS = 0.45  # vignetting: what is left of it at the back of the neck
LANDMARK_ERROR = 2.0  # mm per axis, which is 3.2 mm on average
HEAD_TURN, HEAD_SHIFT = np.radians(3), 3.0  # standard deviations per axis
PALATE_END = 45.0  # mm
CONTACT = 1.5  # mm: a narrower gap between tongue and wall is closed


def grid(spacing: float) -> tuple[Floats, Floats]:
    """(i, j, k, 3) voxel centres, and their affine."""
    affine = np.diag([spacing, spacing, spacing, 1])
    affine[:3, 3] = LOW
    return moved(np.moveaxis(np.indices(((HIGH - LOW) / spacing).astype(int)), 0, -1), affine), affine


def signed_distance(tongue: Mesh, centres: Floats, spacing: float) -> Floats:
    """mm outside the tongue, exact near it and at most 3. Its base is closed by a flat lid."""
    fine, faces = trimesh.remesh.subdivide(tongue.vertices, tongue.faces)
    edge = fine[rim(faces)]
    lid = (edge.mean(axis=0) + np.linspace(0, 1, 30)[:, None, None] * (edge - edge.mean(axis=0))).reshape(
        -1, 3
    )
    near = np.zeros(centres.shape[:3], bool)
    near[
        *np.rint((np.vstack([fine, lid]) - LOW) / spacing).astype(int).clip(0, np.array(near.shape) - 1).T
    ] = True
    near = ndimage.binary_dilation(near, iterations=2)
    distance = np.where(ndimage.binary_fill_holes(near), -3.0, 3.0)
    points = np.vstack([fine, lid])
    normals = np.vstack([vertex_normals(fine, faces), np.tile([0, 0, -1], (len(lid), 1))])
    nearest = KDTree(points).query(centres[near])[1]
    distance[near] = ((centres[near] - points[nearest]) * normals[nearest]).sum(axis=1)
    return distance


def texture(shape: tuple[int, ...], size: float, random: np.random.Generator) -> Floats:
    field = ndimage.gaussian_filter(random.standard_normal(shape), size)
    return field / field.std()


@dataclass(frozen=True, eq=False)
class Head:
    wall: Volume  # mm beyond the room that the tongue ever takes
    sinuses: Volume  # air where positive
    tissue: Volume  # brightness
    landmarks: Floats  # (TONGUE_LANDMARKS, vertices) weights

    @classmethod
    def around(cls, tongues: list[Mesh], random: np.random.Generator) -> "Head":
        spacing = 1.5
        centres, affine = grid(spacing)
        room = (((centres - [0, 25, -5]) / [17, 28, 13]) ** 2).sum(axis=-1) < 1  # no vault is flatter
        room |= np.any([signed_distance(tongue, centres, spacing) < 0 for tongue in tongues], axis=0)
        wall = ndimage.distance_transform_edt(~room) - ndimage.distance_transform_edt(room) + room - 0.5
        fields = (
            spacing * ndimage.gaussian_filter(wall, 1.5) - 0.3,
            texture(room.shape, 2.0, random),
            1 + 0.07 * texture(room.shape, 2.0, random),
        )
        mean = Mesh(np.mean([tongue.vertices for tongue in tongues], axis=0), tongues[0].faces)
        return cls(*(Volume(field, affine) for field in fields), landmark_weights(mean))

    def palate(self, y: float) -> Floats:
        heights = np.arange(40, -10, -0.1)
        column = np.column_stack([np.zeros_like(heights), np.full_like(heights, y), heights])
        return column[(self.wall.at(column) < 0).argmax()]

    def scan(self, tongue: Mesh, motion: Floats, spacing: float, random: np.random.Generator) -> Volume:
        """The head with this tongue, after a (4, 4) move in the scanner."""
        centres, affine = grid(spacing)
        distance = signed_distance(
            Mesh(moved(tongue.vertices, motion), tongue.faces), centres, spacing
        ).ravel()
        points = moved(centres.reshape(-1, 3), np.linalg.inv(motion))
        (x, y, z), wall = points.T, self.wall.at(points)

        def inside(*depths: Floats) -> Floats:
            """The share of each voxel that lies within all of these bounds."""
            return (0.5 + np.min(depths, axis=0) / spacing).clip(0, 1)

        edge = tongue.vertices[rim(tongue.faces)]
        base = np.polyval(np.polyfit(edge[:, 1], edge[:, 2], 1), y.clip(edge[:, 1].min()))
        root = (self.landmarks @ tongue.vertices)[-1, 1]
        airway = 5 * ((y - PALATE_END) / 10).clip(0, 1) * ((22 - abs(x)) / 8).clip(0, 1)
        floor = inside(base + 3 + 7 * ((abs(x) - 8) / 8).clip(0, 1) - z, root - 4 + abs(x) / 3 - y)
        beside = wall - self.wall.at(points + np.array([0, 0, 1])) < 0.85  # not under the tongue
        dark = np.max(
            [
                inside(airway - wall)
                * (1 - floor)
                * ((distance > CONTACT) | (distance + airway - wall > CONTACT)),
                inside(12 - abs(x), y - root, root + 14 - y, -25 - z),  # lower pharynx
                inside(18 - abs(x), 8 - y, -3 - z, z + 15),  # between the lips
                inside(wall + 1, 9 - wall, -z, z + 16, PALATE_END - y),  # teeth
                inside(wall - 4, 11 - wall, -14 - z, z + 48, 50 - y) * beside,  # lower jaw
                inside(wall - 3, 6.5 - wall, z, PALATE_END - y),  # bone, over the palate's mucosa
                inside(wall - 8, z - 8, 70 - y, 3 * self.sinuses.at(points)),  # nose and sinuses
                inside(-22 - y + x**2 / 150),  # before the face
            ],
            axis=0,
        )
        values = self.tissue.at(points) * (0.06 + 0.94 * np.minimum(1 - dark + inside(-distance), 1))
        from_coil = np.linalg.norm(centres - [10, -50, -20], axis=-1)
        values = ndimage.gaussian_filter(values.reshape(from_coil.shape), 0.5)
        values *= np.interp(from_coil, [30, 70, 140], [1, 0.75, FAR_BRIGHTNESS])
        noise = NOISE * random.standard_normal((2, *values.shape))
        return Volume(
            (random.uniform(400, 600) * np.hypot(values + noise[0], noise[1])).astype(np.int16), affine
        )


def write_scan(
    path: Path, head: Head, tongue: Mesh, spacing: float, random: np.random.Generator, *, mark_palate: bool
) -> Floats:
    """Write a NIfTI file with its landmarks beside it, and return the head's (4, 4) move."""
    motion = rigid_move(random.normal(0, [HEAD_TURN] * 3 + [HEAD_SHIFT] * 3), np.array([0, 40, 0]))
    scan = head.scan(tongue, motion, spacing, random)
    path.parent.mkdir(parents=True, exist_ok=True)
    nibabel.save(nibabel.Nifti1Image(scan.values, RAS_TO_LPS @ scan.affine), path)
    marks = dict(zip(TONGUE_LANDMARKS, head.landmarks @ tongue.vertices, strict=True))
    if mark_palate:
        marks |= dict(zip(PALATE_LANDMARKS, map(head.palate, np.linspace(0, PALATE_END, 3)), strict=True))
    lines = ["name,L,P,S"]
    for name, point in marks.items():
        lines.append(
            "{},{:.1f},{:.1f},{:.1f}".format(name, *random.normal(moved(point, motion), LANDMARK_ERROR))
        )
    path.with_suffix(".csv").write_text("\n".join(lines) + "\n")
    return motion
