"""Grey values on a grid in the patient's own axes: x left, y backward, z up (DICOM's LPS)."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy import ndimage

from articulatory.core.arrays import Floats, Mask
from articulatory.shape.mouth import moved

FINEST_CROP = 1.0  # mm: a tongue mesh gains nothing from smaller voxels
COARSEST_CROP = 1.6


@dataclass(frozen=True, eq=False)
class Volume:
    values: Floats  # (i, j, k)
    affine: Floats  # (4, 4) from voxel numbers to mm

    @property
    def spacing(self) -> Floats:
        return np.linalg.norm(self.affine[:3, :3], axis=0)

    def voxels(self, points: Floats) -> Floats:
        return moved(points, np.linalg.inv(self.affine))

    def contains(self, points: Floats, margin: float = 0.5) -> Mask:
        """Whether (points, 3) lie within `margin` voxels of the outermost voxel centres."""
        at = self.voxels(points)
        return ((at >= -margin) & (at <= np.array(self.values.shape) - 1 + margin)).all(axis=-1)

    def at(self, points: Floats) -> Floats:
        """Values at (points, 3) mm, interpolated linearly."""
        return ndimage.map_coordinates(self.values, self.voxels(points).T, order=1, mode="nearest")

    def slice(self, axis: int, level: float) -> "Volume":
        """Of a crop, the one layer of voxels nearest to a plane across x, y or z."""
        index = round(
            np.clip((level - self.affine[axis, 3]) / self.spacing[axis], 0, self.values.shape[axis] - 1)
        )
        affine = self.affine.copy()
        affine[axis, 3] += index * self.spacing[axis]
        return Volume(self.values.take([index], axis), affine)

    def crop(self, low: Floats, high: Floats, spacing: float | None = None) -> "Volume":
        """The scanned part of a box, on cubic voxels along x, y and z, however the slices were laid."""
        spacing = spacing or float(self.spacing.min().clip(FINEST_CROP, COARSEST_CROP))
        scanned = moved(corners(np.zeros(3), np.array(self.values.shape) - 1), self.affine)
        low, high = np.maximum(low, scanned.min(axis=0)), np.minimum(high, scanned.max(axis=0))
        affine = np.diag([spacing, spacing, spacing, 1])
        affine[:3, 3] = low
        needed = self.voxels(corners(low, high))
        start, end = (
            (needed.min(axis=0) - 3).clip(0).astype(int),
            (needed.max(axis=0) + 4).clip(0).astype(int),
        )
        block = self.values[tuple(map(slice, start, end))].astype(np.float32)
        # Finer voxels are averaged, not skipped.
        block = ndimage.gaussian_filter(block, 0.4 * np.sqrt(((spacing / self.spacing) ** 2 - 1).clip(0)))
        inward = np.linalg.inv(self.affine) @ affine
        inward[:3, 3] -= start
        shape = ((high - low).clip(0) / spacing + 1).astype(int)
        values = ndimage.affine_transform(block, inward, output_shape=tuple(shape), order=2, mode="nearest")
        return Volume(values, affine)


def corners(low: Floats, high: Floats) -> Floats:
    return np.array(list(product(*zip(low, high, strict=True))), float)
