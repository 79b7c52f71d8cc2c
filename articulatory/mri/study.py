"""Finding a study's scans with their landmark files, and writing what was extracted from them."""

import logging
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pydicom.misc import is_dicom

from articulatory.core.errors import InputError
from articulatory.core.files import visible_files
from articulatory.mri.extraction import Extraction
from articulatory.mri.landmarks import LANDMARK_SUFFIXES
from articulatory.mri.palate import whole_palate
from articulatory.mri.scans import NIFTI_SUFFIXES, dicom_series
from articulatory.shape.database import (
    DATABASE_NAME,
    YAML_SUFFIXES,
    Database,
    Sample,
    bare_name,
    composed,
    read_database,
)
from articulatory.shape.mesh import MESH_SUFFIXES, write_mesh
from articulatory.shape.mouth import moved

log = logging.getLogger(__name__)


def find_samples(path: Path, landmarks: Path | None = None) -> list[Sample]:
    """One scan, a folder of scans, or a YAML list of them. Landmarks lie beside a scan, under its name."""
    path.stat()
    scans = scans_in(path) if path.is_dir() and not (path / DATABASE_NAME).exists() else {}
    if path.suffix.lower() in YAML_SUFFIXES or (path.is_dir() and list(scans) != [path]):
        listed = read_database(path, lambda folder: list(scans)).samples
        samples = [replace(one, series=scans.get(one.path, ())) for one in listed]
    else:
        path = path.resolve()
        samples = [Sample(composed(path.parent.name), composed(bare_name(path)), path)]
    if landmarks and len(samples) > 1:
        raise InputError(f"{path} holds {len(samples)} scans, and --landmarks serves only one.")
    return [
        replace(one, landmarks=landmarks or one.landmarks or landmarks_beside(one.path)) for one in samples
    ]


def scans_in(folder: Path) -> dict[Path, tuple[Path, ...]]:
    """NIfTI files, DICOM files that have landmarks of their own, and folders of the other DICOM files.

    Each of several series in one folder gets a path of its own there, and has its files with it.
    """
    files = visible_files(folder)
    marked = {
        file.parent / bare_name(file).lower()
        for file in files
        if file.name.lower().endswith(LANDMARK_SUFFIXES)
    }
    scans = [file for file in files if file.name.lower().endswith(NIFTI_SUFFIXES)]
    slices: dict[Path, list[Path]] = defaultdict(list)
    for file in files:
        if file.name != "DICOMDIR" and is_dicom(file):
            (scans if file.parent / bare_name(file).lower() in marked else slices[file.parent]).append(file)
    found: dict[Path, tuple[Path, ...]] = dict.fromkeys(scans, ())
    for parent, images in slices.items():
        series = dicom_series(images)
        found |= _marked_series(parent, series) if len(series) > 1 else {parent: ()}
    return dict(sorted(found.items()))


def _marked_series(folder: Path, series: dict[str, list[Path]]) -> dict[Path, tuple[Path, ...]]:
    """A scanner's export also holds localisers and films. The series that have landmarks are the scans."""
    marked = {name: files for name, files in series.items() if landmarks_beside(folder / name)}
    if not marked:
        raise InputError(
            f"{folder} holds {len(series)} DICOM series, none with landmarks. Put NAME.csv or NAME.mrk.json "
            f"in it for each one that you want: {', '.join(series)}."
        )
    if others := [name for name in series if name not in marked]:
        log.warning("%s: passed over, for want of landmarks of their name: %s.", folder, ", ".join(others))
    return {folder / name: tuple(files) for name, files in marked.items()}


def landmarks_beside(scan: Path) -> Path | None:
    names = [composed(bare_name(scan)).lower() + suffix for suffix in LANDMARK_SUFFIXES]
    found = {composed(file.name).lower(): file for file in scan.parent.iterdir()}
    return next((found[name] for name in names if name in found), None)


def check_folder(folder: Path, scans: Path) -> None:
    if not folder.is_dir() and (folder.exists() or re.fullmatch(r"\.[A-Za-z]\w{1,3}", folder.suffix)):
        raise InputError(
            f"{folder}: the output is a folder, an .html report or a mesh ({' '.join(MESH_SUFFIXES)})."
        )
    if scans.resolve() in (folder.resolve(), (folder / DATABASE_NAME).resolve()):
        raise InputError(f"{folder} holds the scans. Give the meshes a folder of their own.")


def write_study(folder: Path, results: Sequence[Extraction], landmarks: dict[str, int]) -> None:
    """meshes/ in the model's frame, in-scan/ in each scan's, palates/, and a list for `shape build`."""
    samples, details = [], {}
    names: set[str] = set()

    def file_name(text: str) -> str:
        """Safe on any file system, including those that take s and S for one name."""
        name = re.sub(r'[\\/:*?"<>|\x00-\x1f]|^\.', "-", text)
        while name.casefold() in names:
            name += "+"
        names.add(name.casefold())
        return f"{name}.ply"

    for result in results:
        speaker, phone = result.sample.speaker, result.sample.phone
        name = file_name(f"{speaker}_{phone}")
        samples.append(Sample(speaker, phone, folder / "meshes" / name))
        write_mesh(samples[-1].path, result.normalised)
        write_mesh(folder / "in-scan" / name, result.tongue)
        if result.palate and speaker not in details:
            details[speaker] = {"palate": f"palates/{file_name(speaker)}"}
            palate = whole_palate(moved(result.palate.vertices, result.to_model))
            write_mesh(folder / details[speaker]["palate"], palate)
    vertices = {name: str(vertex) for name, vertex in landmarks.items()}
    Database(folder / DATABASE_NAME, tuple(samples), details, vertices).save()
