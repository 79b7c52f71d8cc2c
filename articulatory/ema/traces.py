"""Palate traces as corpora ship them: bare tables of points, in the axes of their recordings."""

from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.tables import Table, read_table
from articulatory.ema.axes import DEVICE, MILLIMETRES, axes_matrix, centres
from articulatory.ema.matlab import read_variables
from articulatory.ema.recording import MIDLINE_COILS, Recording, placeholders, position_channels

TABLES = (".csv", ".tsv", ".txt", ".dat", ".pal")
USUAL_AXES = {2: ("back,up", "forward,up"), 3: ("left,back,up", "forward,left,up", "forward,up,right")}
LENGTHS = (15.0, 150.0)  # mm from front to back
HEIGHTS = (-3.0, 35.0)  # mm of the palate over the usual place of a tongue coil
ASIDE = 20.0  # mm from the coils' midline


def read_points(path: Path) -> Floats | None:
    """(points, 2 or 3) as the file has them. None if it is a recording of several coils instead."""
    if path.suffix.lower() == ".mat":
        try:
            values = [each for each in read_variables(path).values() if isinstance(each, np.ndarray)]
        except ValueError as error:
            raise InputError(f"{path}: {error}.") from error
        arrays = [each for each in values if each.shape[1:] in ((2,), (3,)) and each.dtype.kind in "fi"]
        if len(arrays) > 1:
            raise InputError(f"{path} holds {len(arrays)} lists of points. Save the palate's alone.")
        return arrays[0].astype(float) if arrays else None
    if path.suffix.lower() not in TABLES or (table := read_table(path)).width > 4:
        return None
    return table.numbers(_coordinates(table))


def in_frame_of(recording: Recording | None, points: Floats, path: Path) -> Floats:
    """(points, 3) in mm and our axes. The unit and axes are those that put the trace over the tongue.

    The recording's own axes are tried first. Without its coils, the trace is taken to be in our frame.
    """
    points = points[~placeholders(points)] if len(points) > 1 else points[:0]
    if not len(points):
        raise InputError(f"{path} holds no trace: it needs at least two points.")
    at = centres(recording) if recording else {}
    tongue, width = np.array([at[coil] for coil in MIDLINE_COILS if coil in at]), points.shape[1]
    if not (recording and len(tongue)):
        return points @ axes_matrix(USUAL_AXES[width][0])[:width]
    # The points of a flat trace lie in the coils' midline.
    shift = [tongue[:, 0].mean() if width == 2 else 0, 0, 0]
    own = axes_matrix(recording.axes)
    own = own if width == 3 else own[own[:, 0] == 0]
    for matrices in (
        [own] * (recording.axes != DEVICE),
        [axes_matrix(each)[:width] for each in USUAL_AXES[width]],
    ):
        traces = (points @ matrix * size + shift for matrix in matrices for size in MILLIMETRES.values())
        if len(fitting := [trace for trace in traces if _lies_over(trace, tongue)]) == 1:
            return fitting[0]
    raise InputError(
        f"{path}: no one unit and axes put this trace over the tongue of {recording.name}. It must have the"
        " recordings' origin, and their axes or else x left, y back, z up."
    )


def _coordinates(table: Table) -> list[int]:
    """By their headings, or else every column but a count or a clock before them."""
    try:
        return next(iter(position_channels([f"palate_{name}" for name in table.header]).values()))
    except ValueError:
        steps = np.diff(table.numbers([0])[:, 0])
    counted = int((steps > 0).all() if table.width == 4 else table.width == 3 and (steps == 1).all())
    if table.width - counted not in USUAL_AXES:
        raise InputError(f"{table.path}: a trace has two or three columns. Head them x, y and z.")
    return list(range(counted, table.width))


def _lies_over(trace: Floats, tongue: Floats) -> bool:
    if not LENGTHS[0] <= np.ptp(trace[:, 1]) <= LENGTHS[1]:
        return False
    trace = trace[np.abs(trace[:, 0] - tongue[:, 0].mean()) < ASIDE]
    over = (trace[np.abs(trace[:, 1] - back) < 5, 2] - up for _, back, up in tongue)
    heights = [each.max() for each in over if len(each)]
    return 2 * len(heights) >= len(tongue) and all(HEIGHTS[0] < each < HEIGHTS[1] for each in heights)
