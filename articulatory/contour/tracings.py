"""Traced tongue contours: AAA exports, EdgeTrak .con files and CSV."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.core.errors import InputError
from articulatory.core.files import PathLike
from articulatory.core.tables import Table, number, read_table
from articulatory.ema.axes import axes_matrix
from articulatory.shape.midline import along, arc_lengths

log = logging.getLogger(__name__)

POINTS = 24
FAN_LINES = 42  # of an AAA spline
LONGEST_HOLE = 0.1  # of a tracing's points; what lies beyond a longer one is a stray piece
SHORTEST = 0.6  # of the file's median length
LENGTHS = (30.0, 200.0)  # mm: bounds on the median length
STRETCHES = 10  # taken as recordings where a file names none
RECORDING_COLUMNS = ("recording", "utterance", "file", "filename", "token", "trial", "rec_date")
FRAME_COLUMNS = ("contour", "frame", "time", "seconds")


@dataclass(frozen=True, eq=False)
class Contours:
    points: Floats  # (contours, POINTS, 2) mm, y backward and z up, evenly spaced from tip to root
    recordings: (
        Ints  # (contours,) equal for contours of one recording, which are too alike to test each other
    )

    def __getitem__(self, chosen: Ints | slice) -> "Contours":
        return Contours(self.points[chosen], self.recordings[chosen])


def read_contours(
    paths: Sequence[PathLike], *, scale: float | None = None, axes: str | None = None
) -> Contours:
    """Read files of one speaker in one frame. `scale` is mm per unit; `axes` says where x and y point."""
    points, recordings = [], []
    for path in paths:
        tracings, names = read_tracings(path, scale, axes)
        even = np.array([evenly_spaced(tracing) for tracing in tracings])
        lengths = np.linalg.norm(np.diff(even, axis=1), axis=2).sum(axis=1)
        if np.isnan(lengths).all():
            raise InputError(f"{path} holds no contour of five points or more.")
        usual = np.nanmedian(lengths)
        if not LENGTHS[0] <= usual <= LENGTHS[1]:
            raise InputError(f"{path}: its contours are {usual:.3g} mm long. Give mm per unit with --scale.")
        whole = lengths >= SHORTEST * usual
        if not whole.all():
            log.info("%s: %d of %d contours are empty or too short to use.", path, (~whole).sum(), len(whole))
        points.append(even[whole])
        recordings += [f"{path} {name}" for name in np.array(names)[whole]]
    numbers = {name: index for index, name in enumerate(dict.fromkeys(recordings))}
    groups = np.array([numbers[name] for name in recordings])
    if len(numbers) < 3:
        groups = np.arange(len(groups)) * STRETCHES // len(groups)
    return Contours(np.concatenate(points), groups)


def read_tracings(path: PathLike, scale: float | None, axes: str | None) -> tuple[list[Floats], list[str]]:
    """Each (points, 2) tracing in our axes, NaN where a point is missing, and the name of its recording."""
    table, usual_axes = read_table(path), "forward,up"
    if Path(path).suffix.lower() == ".con":
        if scale is None:
            raise InputError(f"{path}: EdgeTrak writes pixels. Give mm per pixel with --scale.")
        if table.width % 2:
            raise InputError(f"{path} has {table.width} columns, not an x and a y for each frame.")
        values = table.numbers(range(table.width)).reshape(len(table.rows), -1, 2).swapaxes(0, 1)
        values[(values <= 0).all(axis=2)] = np.nan  # frames that were not traced
        tracings, names, usual_axes = list(values), [""] * len(values), "forward,down"
    else:
        tracings, names, usual_axes = split_table(table)
    matrix = (scale or 1) * axes_matrix(axes or usual_axes)[:2, 1:]
    tracings = [np.where(np.abs(tracing) < 1e9, tracing, np.nan) @ matrix for tracing in tracings]
    pieces = [seen for tracing in tracings if len(seen := tracing[~np.isnan(tracing).any(axis=1)])]
    if pieces:
        start, middle, end = np.median([piece[[0, len(piece) // 2, -1]] for piece in pieces], axis=0)
        if start[0] > end[0]:
            start, end, tracings = end, start, [tracing[::-1] for tracing in tracings]
        (back, up), (middle_back, middle_up) = end - start, middle - start
        if up > 0.25 * back or back * middle_up < up * middle_back:
            raise InputError(
                f"{path}: with the axes {axes or usual_axes} the tongue is upside down or its root lies "
                "above its tip. Say where x and y point with --axes, such as back,up or forward,down."
            )
    return tracings, names


def split_table(table: Table) -> tuple[list[Floats], list[str], str]:
    """Tracings, their recordings and their usual axes. Columns y and z are ours, as we write them."""
    header = [re.sub(r"\s*[(\[].*", "", name.lower()) for name in table.header]
    names = labels(table, [header.index(name) for name in RECORDING_COLUMNS if name in header])
    numbered: dict[str, dict[int, int]] = {"x": {}, "y": {}, "z": {}}
    for column, name in enumerate(header):
        if found := re.fullmatch(r"([xyz])[ _.]?(\d{1,9})", name) or re.fullmatch(
            r"p?(\d{1,9})[ _.]?([xyz])", name
        ):
            point, axis = sorted(found.groups())
            numbered[axis][int(point)] = column
    for first, second, axes in (("y", "z", "back,up"), ("x", "y", "forward,up")):
        if first in header and second in header:
            frames = labels(table, [header.index(name) for name in FRAME_COLUMNS if name in header])
            if not any(frames + names):
                raise InputError(f"{table.path} needs a column `frame` that tells its contours apart.")
            rows: dict[tuple[str, str], list[int]] = {}
            for row, key in enumerate(zip(names, frames, strict=True)):
                rows.setdefault(key, []).append(row)
            values = table.numbers([header.index(first), header.index(second)])
            return [values[chosen] for chosen in rows.values()], [name for name, _ in rows], axes
        if shared := sorted(numbered[first].keys() & numbered[second].keys()):
            columns = [numbered[axis][point] for point in shared for axis in (first, second)]
            return list(table.numbers(columns).reshape(len(names), -1, 2)), names, axes
    text = [column for column, cell in enumerate(table.rows[0]) if number(cell) is None]
    if table.width >= 2 * FAN_LINES and text:
        dates = [column for column in text if re.search(r"\d+:\d\d", table.rows[0][column])]
        columns, names = (
            list(range(table.width - 2 * FAN_LINES, table.width)),
            labels(table, dates or text[:2]),
        )
    elif not text and not header and table.width >= 10 and not table.width % 2:
        columns = list(range(table.width))
    else:
        raise InputError(
            f"{table.path} is not a table of contours. Give an AAA export, columns x1,y1,x2,y2,... "
            "or columns frame,x,y."
        )
    return list(table.numbers(columns).reshape(len(names), -1, 2)), names, "forward,up"


def labels(table: Table, columns: list[int]) -> list[str]:
    return [" ".join(row[column] for column in columns) for row in table.rows]


def evenly_spaced(tracing: Floats) -> Floats:
    """(POINTS, 2) along the longest piece of a tracing, with short holes bridged. NaN if it has none."""
    seen = np.flatnonzero(~np.isnan(tracing).any(axis=1))
    pieces = np.split(seen, np.flatnonzero(np.diff(seen) > max(2, LONGEST_HOLE * len(tracing))) + 1)
    piece = tracing[max(pieces, key=len)]
    if len(piece) < 5:
        return np.full((POINTS, 2), np.nan)
    lengths = arc_lengths(piece)
    return along(piece, lengths, np.linspace(0, lengths[-1], POINTS))
