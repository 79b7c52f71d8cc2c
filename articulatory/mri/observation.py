"""From a scan's file to the surface of its tissue (thesis, sections 2.4 to 2.7.1)."""

from dataclasses import dataclass

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.mri.cloud import Cloud, surface_points
from articulatory.mri.enhancement import brightness, diffuse
from articulatory.mri.landmarks import Landmarks, read_landmarks
from articulatory.mri.scans import read_scan
from articulatory.mri.segmentation import segment
from articulatory.mri.volume import Volume
from articulatory.shape.database import Sample

MARGINS = np.array([38.0, 18.0, 20.0])  # mm around the landmarks, which all lie on the midline
BRIGHTEST_AIR = 0.6  # of the tissue's brightness
FEWEST_POINTS = 200


@dataclass(frozen=True)
class Settings:
    segmentation: str = "otsu"
    threshold: float | None = None  # a grey value of the scan; replaces `segmentation`
    diffusion: float = 0.6  # evolution time
    stiffness: float = 1.0
    bootstrap: int | None = None  # rounds; by default one, if there are enough scans to learn from
    jobs: int = 1


def open_sample(sample: Sample) -> tuple[Volume, Landmarks]:
    if sample.landmarks is None:
        raise InputError(
            f"{sample.path} has no landmarks. Put a .csv or .mrk.json of the same name beside it."
        )
    scan = read_scan(sample.path, sample.series)
    return scan, read_landmarks(sample.landmarks, scan)


def observe(sample: Sample, scan: Volume, around: Floats, settings: Settings) -> tuple[Volume, Volume, Cloud]:
    """The crop around some points, its tissue as 0 and 1, and the tissue's surface."""
    crop = scan.crop(around.min(axis=0) - MARGINS, around.max(axis=0) + MARGINS)
    if crop.values.max() <= 0 or np.ptp(crop.values) < 0.01 * crop.values.max():
        raise InputError(f"{sample.path} is blank around its landmarks.")
    smooth = diffuse(crop.values, settings.diffusion)
    even = smooth / brightness(smooth)
    tissue = (
        segment(even, settings.segmentation) if settings.threshold is None else smooth >= settings.threshold
    )
    if 0 < tissue.mean() < 1 and np.median(even[~tissue]) < BRIGHTEST_AIR * np.median(even[tissue]):
        cloud = surface_points(Volume(even, crop.affine), tissue)
        cloud = cloud[scan.contains(cloud.points, 0)]
        if len(cloud.points) >= FEWEST_POINTS:
            return crop, Volume(tissue.astype(np.float32), crop.affine), cloud
    raise InputError(
        f"{sample.path}: no surface parts bright tissue from dark air. Its grey values run from "
        f"{smooth.min():.4g} to {smooth.max():.4g}: try a --threshold between them."
    )
