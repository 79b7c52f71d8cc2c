"""The points that a user marks on a scan: a small table, or a 3D Slicer markups file."""

import csv
import json
import re
from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.files import PathLike, read_text
from articulatory.core.tables import number, read_table
from articulatory.mri.volume import Volume
from articulatory.shape.mouth import moved

TONGUE_LANDMARKS = ("frenulum", "tip", "body", "back", "root")
PALATE_LANDMARKS = ("incisors", "vault", "palate_end")
THESIS_NAMES = {
    "frontbasecenter": "frenulum",
    "surfacecenter": "body",
    "backcenter": "back",
    "airway": "root",
}
LANDMARK_SUFFIXES = (".mrk.json", ".fcsv", ".csv", ".tsv", ".txt")
SYSTEMS = ("lps", "ras", "ijk", "xyz")
TONGUE_LENGTHS = (30.0, 120.0)  # mm from tip to root, in a straight line
PALATE_LENGTHS = (25.0, 75.0)

Landmarks = dict[str, Floats]


def landmark_name(label: str) -> str:
    """Our name for a label however it is typed; "" for a foreign one."""
    known = {name.replace("_", ""): name for name in TONGUE_LANDMARKS + PALATE_LANDMARKS} | THESIS_NAMES
    return known.get(re.sub(r"[\W_]", "", label.lower()), "")


def read_landmarks(path: PathLike, scan: Volume) -> Landmarks:
    """Positions in the scan's mm, checked against the scan and against each other."""
    readers = {".json": read_markups, ".fcsv": read_fcsv}
    labels, points, system = readers.get(Path(path).suffix.lower(), read_landmark_table)(path)
    found: Landmarks = {}
    for label, point in zip(labels, points, strict=True):
        name = landmark_name(label)
        if not name or name in found or not np.isfinite(point).all():
            fault = "is unknown" if not name else "comes twice" if name in found else "lacks a coordinate"
            names = ", ".join(TONGUE_LANDMARKS + PALATE_LANDMARKS)
            raise InputError(f"{path}: the landmark {label[:40]!r} {fault}. The landmarks are {names}.")
        found[name] = point
    needed = TONGUE_LANDMARKS + (PALATE_LANDMARKS if found.keys() & PALATE_LANDMARKS else ())
    if lacking := [name for name in needed if name not in found]:
        raise InputError(f"{path} lacks the landmarks {', '.join(lacking)}.")
    if system == "xyz":  # the tip is in front, which tells RAS from LPS
        system = "ras" if found["tip"][1] > found["root"][1] else "lps"
    matrix = {"lps": np.eye(4), "ras": np.diag([-1, -1, 1, 1]), "ijk": scan.affine}[system]
    found = {name: moved(point, matrix) for name, point in found.items()}
    if outside := [name for name, point in found.items() if not scan.contains(point, margin=3)]:
        raise InputError(
            f"{path}: as {system.upper()} coordinates, {', '.join(outside)} would lie outside the scan. "
            "Head the columns R,A,S or L,P,S for mm, or i,j,k for voxels."
        )
    if fault := anatomy_fault(found):
        raise InputError(f"{path}: {fault}. Check the names, and the coordinate system ({system.upper()}).")
    return found


def anatomy_fault(at: Landmarks) -> str:
    for front, back, (shortest, longest) in (
        ("tip", "root", TONGUE_LENGTHS),
        ("incisors", "palate_end", PALATE_LENGTHS),
    ):
        if front in at:
            step = at[back] - at[front]
            if not shortest <= np.linalg.norm(step) <= longest:
                return f"{front} and {back} lie {np.linalg.norm(step):.0f} mm apart"
            if step[1] <= abs(step[0]):
                return f"{back} does not lie behind {front}"
    for front, back in (("tip", "body"), ("body", "back")):
        if at[back][1] <= at[front][1]:
            return f"{back} does not lie behind {front}"
    for upper, lower in (("body", "root"), ("back", "root"), ("body", "frenulum")):
        if at[upper][2] <= at[lower][2]:
            return f"{upper} does not lie above {lower}"
    return ""


def read_landmark_table(path: PathLike) -> tuple[list[str], Floats, str]:
    table = read_table(path)
    header = [re.sub(r"\s*[(\[].*", "", name.lower()) for name in table.header]
    system = next((system for system in SYSTEMS if set(system) <= set(header)), None)
    cells = table.rows[0]
    names = [column for column, cell in enumerate(cells) if number(cell) is None]
    if not names or (not system and (header or len(cells) != 4)):
        raise InputError(f"{path} needs the columns name,R,A,S or name,L,P,S (mm), or name,i,j,k (voxels).")
    columns = [header.index(axis) for axis in system] if system else [at for at in range(4) if at != names[0]]
    named = max(names, key=lambda column: sum(bool(landmark_name(row[column])) for row in table.rows))
    return [row[named] for row in table.rows], table.numbers(columns), system or "xyz"


def read_markups(path: PathLike) -> tuple[list[str], Floats, str]:
    try:
        labels, points = [], []
        for markup in json.loads(read_text(path))["markups"]:
            signs = {"LPS": [1, 1, 1], "RAS": [-1, -1, 1]}[markup.get("coordinateSystem", "LPS")]
            for point in markup["controlPoints"]:
                if point.get("positionStatus", "defined") == "defined":
                    labels.append(str(point["label"]))
                    points.append(np.array(point["position"], float).reshape(3) * signs)
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError(f"{path} is not a 3D Slicer markups file ({error!r}).") from error
    return labels, np.array(points), "lps"


def read_fcsv(path: PathLike) -> tuple[list[str], Floats, str]:
    """Slicer's older form: id, x, y, z, seven more cells, label. Its coordinate system is in a comment."""
    text = read_text(path)
    stated = re.search(r"CoordinateSystem\s*=\s*(\w+)", text)
    systems = {"0": "ras", "RAS": "ras", "1": "lps", "LPS": "lps"}
    try:
        rows = list(csv.reader(line for line in map(str.strip, text.split("\n")) if line[:1] not in "#"))
        points = np.array([row[1:4] for row in rows], float)
        return [row[11] for row in rows], points, systems[stated[1]] if stated else "xyz"
    except (ValueError, IndexError, KeyError, csv.Error) as error:
        raise InputError(f"{path} is not a 3D Slicer .fcsv file ({error!r}).") from error
