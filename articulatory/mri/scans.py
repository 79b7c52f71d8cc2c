"""Reading NIfTI and DICOM with their true spacing and orientation."""

import re
import struct
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import nibabel
import numpy as np
import pydicom
from pydicom.misc import is_dicom
from pydicom.pixels import apply_modality_lut

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.files import PathLike, visible_files
from articulatory.mri.volume import Volume

NIFTI_SUFFIXES = (".nii", ".nii.gz")
RAS_TO_LPS = np.diag([-1.0, -1, 1, 1])
MOST_VOXELS = 2**28
SPACINGS = (0.1, 6.0)  # mm
FEWEST_SLICES = 8
DAMAGE = (ValueError, EOFError, zlib.error, OSError, KeyError, AttributeError, TypeError, OverflowError)
DICOM_DAMAGE = (
    struct.error,
    RuntimeError,
    pydicom.errors.InvalidDicomError,
    pydicom.errors.BytesLengthException,
)


def read_scan(path: PathLike, series: Sequence[Path] = ()) -> Volume:
    """A NIfTI file, a folder of DICOM slices, one multi-frame DICOM file, or the files of a `series`."""
    path = Path(path)
    if not series and path.name.lower().endswith(NIFTI_SUFFIXES):
        path.stat()
        volume = read_nifti(path)
    else:
        volume = read_dicom(path, series or (visible_files(path) if path.is_dir() else [path]))
    if not ((SPACINGS[0] <= volume.spacing) & (volume.spacing <= SPACINGS[1])).all():
        sizes = " x ".join(f"{size:.3g}" for size in volume.spacing)
        raise InputError(f"{path}: its voxels measure {sizes} mm, not {SPACINGS[0]} to {SPACINGS[1]:g} mm.")
    if abs(np.linalg.det(volume.affine)) < 0.1 * volume.spacing.prod():
        raise InputError(f"{path}: its orientation is damaged: the three axes lie in a plane.")
    return Volume(np.nan_to_num(volume.values, copy=False, posinf=0, neginf=0), volume.affine)


def check_shape(shape: tuple[int, ...], path: Path) -> None:
    sizes = " x ".join(map(str, shape))
    if np.prod(shape, dtype=float) > MOST_VOXELS:
        raise InputError(f"{path} claims {sizes} voxels, more than the limit of {MOST_VOXELS}.")
    if len(shape) < 3 or min(shape[:3]) < FEWEST_SLICES or np.prod(shape[3:]) > 1:
        raise InputError(
            f"{path} has {sizes} voxels. It must be one volume of at least {FEWEST_SLICES} slices."
        )


def read_nifti(path: Path) -> Volume:
    try:
        image = nibabel.load(path)
        if not isinstance(image, nibabel.Nifti1Image):
            raise ValueError("it is not a volume")
        check_shape(image.shape, path)
        if not (image.header["sform_code"] or image.header["qform_code"]):
            raise InputError(f"{path} does not say how the head lies: it has neither sform nor qform.")
        size = {"meter": 1000, "micron": 0.001}.get(image.header.get_xyzt_units()[0], 1)
        values = image.get_fdata(dtype=np.float32).reshape(image.shape[:3])
    except InputError:
        raise
    except (*DAMAGE, nibabel.filebasedimages.ImageFileError, nibabel.spatialimages.HeaderDataError) as error:
        raise InputError(f"{path}: damaged, or not a NIfTI file ({error}).") from error
    return Volume(values, np.diag([size, size, size, 1]) @ RAS_TO_LPS @ image.affine)


def dicom_series(files: Sequence[Path]) -> dict[str, list[Path]]:
    """The files of each series by its description, with its number where that does not tell it apart."""
    groups: dict[tuple[str, ...], list[Path]] = defaultdict(list)
    tags = ["SeriesInstanceUID", "SeriesNumber", "SeriesDescription"]
    for file in files:
        try:
            image = pydicom.dcmread(file, stop_before_pixels=True, specific_tags=[*tags, "Rows"])
            if "Rows" in image:
                groups[tuple(str(image.get(tag) or "") for tag in tags)].append(file)
        except (*DAMAGE, *DICOM_DAMAGE) as error:
            raise InputError(f"{file}: cannot read its DICOM header ({error}).") from error
    names = [re.sub(r'[\\/:*?"<>|.\s]+', "-", text).strip("-") or "series" for *_, text in groups]
    for marks in ([number for _, number, _ in groups], map(str, range(1, len(names) + 1))):
        uses = Counter(map(str.casefold, names))
        names = [
            f"{name}-{mark}" if mark and uses[name.casefold()] > 1 else name
            for name, mark in zip(names, marks, strict=True)
        ]
    return dict(zip(names, groups.values(), strict=True))


def read_dicom(path: Path, files: Sequence[Path]) -> Volume:
    files = [file for file in files if is_dicom(file)]
    try:
        images = [image for file in files if "PixelData" in (image := pydicom.dcmread(file, defer_size=1024))]
        if not images:
            raise InputError(f"{path} is neither a NIfTI file (.nii, .nii.gz) nor DICOM images.")
        if len(series := {image.get("SeriesInstanceUID") for image in images}) > 1:
            raise InputError(
                f"{path} holds {len(series)} DICOM series. Put each scan in a folder of its own."
            )
        count = sum(int(image.get("NumberOfFrames") or 1) for image in images)
        check_shape(
            (count, max(image.Rows for image in images), max(image.Columns for image in images)), path
        )
        values, positions, steps = map(
            np.array, zip(*(one for image in images for one in slices(image)), strict=True)
        )
    except InputError:
        raise
    except (*DAMAGE, *DICOM_DAMAGE) as error:
        raise InputError(f"{path}: cannot read its DICOM images ({error}).") from error
    order = np.argsort(positions @ np.cross(*steps[0]))
    between = np.diff(positions[order], axis=0)
    step = between.mean(axis=0)
    if np.abs(between - step).max() > 0.1 * np.linalg.norm(step) or np.ptp(steps, axis=0).max() > 0.01:
        raise InputError(
            f"{path}: its slices are not one even stack. Is one missing, repeated or a localiser?"
        )
    affine = np.eye(4)
    affine[:3] = np.column_stack([step, *steps[0], positions[order[0]]])
    return Volume(values[order], affine)


def slices(image: pydicom.Dataset) -> Iterator[tuple[Floats, Floats, Floats]]:
    """Each slice's values, its first voxel's position, and the (2, 3) mm steps to the next row and column."""
    for index, pixels in enumerate(image.pixel_array.reshape(-1, image.Rows, image.Columns)):
        position = described(image, index, "PlanePositionSequence").ImagePositionPatient
        directions = np.array(
            described(image, index, "PlaneOrientationSequence").ImageOrientationPatient, float
        )
        spacing = np.array(described(image, index, "PixelMeasuresSequence").PixelSpacing, float)
        values = apply_modality_lut(pixels, described(image, index, "PixelValueTransformationSequence"))
        yield (
            values.astype(np.float32),
            np.array(position, float),
            directions.reshape(2, 3)[::-1] * spacing[:, None],
        )


def described(image: pydicom.Dataset, index: int, sequence: str) -> pydicom.Dataset:
    """Where a slice's attributes stand: with its frame, with all frames, or in a classic file at the top."""
    own = image.get("PerFrameFunctionalGroupsSequence", [])[index : index + 1]
    for group in (*own, *image.get("SharedFunctionalGroupsSequence", [])):
        if sequence in group:
            return group[sequence][0]
    return image
