"""The palate, as a mesh or a trace gives it (thesis, section 5.3.6), and room for the tongue's sides."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.ndimage import gaussian_filter, map_coordinates

from articulatory.core.arrays import Floats, Ints
from articulatory.core.errors import InputError
from articulatory.core.files import PathLike
from articulatory.ema.reader import read_ema
from articulatory.ema.recording import Recording
from articulatory.ema.traces import in_frame_of, read_points
from articulatory.shape.collection import read_mouth_mesh
from articulatory.shape.contact import Roof
from articulatory.shape.mesh import MESH_SUFFIXES, Mesh
from articulatory.shape.mouth import Mouth

CELL = 2.0  # mm
TOUCHING = 99.0  # percentile of the tongue's height at which it is taken to touch
CLEARED = 90.0  # percentile of the height of the tongue's sides that the palate makes room for
ASTRAY = 12.0  # mm between a given palate and the tongue at its highest, beyond which it is in another frame
OPEN = 8.0  # mm more between a trace and a tongue that makes no closure
VAULT = ("palate", "nasal_floor")


def read_palate(path: PathLike, recording: Recording | None = None) -> Mesh | Floats:
    """A mesh, or the (points, 3) of a trace: a table of points over `recording`'s tongue, or a file's T1."""
    if Path(path).suffix.lower() in MESH_SUFFIXES:
        return read_mouth_mesh(path)
    if (points := read_points(Path(path))) is not None:
        return in_frame_of(recording, points, Path(path))
    recording = read_ema(path)
    if "T1" not in recording.coils:
        raise InputError(f"{path}: a palate trace is taken from coil T1, and it has none.")
    return recording.select(("T1",))[:, 0]


def highest_reach(mouth: Mouth, pose: Floats) -> Floats:
    """(points, 3) the midline's upper envelope, as far as the coils vouch for it, in the model's frame."""
    middle = mouth.base[:, 0].mean()
    near = np.flatnonzero(np.abs(mouth.base[:, 0] - middle) < 2.5)
    y, z = (mouth.base[near, axis] + pose @ mouth.basis[:, near, axis] for axis in (1, 2))
    top = percentile_by_cell(np.rint((y - y.min()) / CELL).astype(int), z, TOUCHING)
    trace = np.column_stack([np.full(len(top), middle), y.min() + CELL * np.arange(len(top)), top])
    coils = mouth.coil_positions(pose)
    raised = coils[..., 2] >= np.percentile(coils[..., 2], 90, axis=0)
    touches = (coils[..., 1] * raised).sum(axis=0) / raised.sum(axis=0)
    front, back = touches.min() - 2 * CELL, touches.max() + 2 * CELL
    return trace[(trace[:, 1] > front) & (trace[:, 1] < back)]


def resting_on(palate: Mesh, reach: Floats) -> Mesh:
    """The mesh moved up or down until the tongue's highest reach just touches it."""
    gaps = Roof.of(palate).height(*reach[:, :2].T) - reach[:, 2]
    _check_near(np.percentile(gaps, 25), "mesh", "the shape model's")
    return Mesh(palate.vertices - [0, 0, np.percentile(gaps, 25)], palate.faces)


def checked_trace(trace: Floats, reach: Floats) -> Floats:
    """The trace without missing points, if it lies where the tongue can meet it."""
    trace = trace[np.isfinite(trace).all(axis=1)]
    over = trace[
        (trace[:, 1] > reach[0, 1]) & (trace[:, 1] < reach[-1, 1]) & (np.abs(trace[:, 0] - reach[0, 0]) < 25)
    ]
    gaps = over[:, 2] - np.interp(over[:, 1], reach[:, 1], reach[:, 2])
    # Speech without velars, or of open vowels, never comes near the vault. So the nearest part counts.
    nearest, furthest = np.percentile(gaps, [10, 90]) if len(gaps) else (np.inf, np.inf)
    _check_near(min(furthest, 0) or max(nearest - OPEN, 0), "trace", "the recordings'")
    return trace


def making_room(mouth: Mouth, pose: Floats) -> Mouth:
    """The mouth, in the model's frame, with the vault's sides raised smoothly where these poses pass them."""
    upper = np.flatnonzero(mouth.base[:, 2] > np.percentile(mouth.base[:, 2], 40))
    x, y, z = (mouth.base[upper, axis] + pose @ mouth.basis[:, upper, axis] for axis in range(3))
    roof, middle = Roof.of(mouth.parts["palate"]), mouth.base[:, 0].mean()
    through = np.minimum(z, roof.height(0 * x + middle, y) - 0.1 * np.abs(x - middle)) - roof.height(x, y)
    corner = np.array([x.min(), y.min()]) - 6 * CELL
    columns, rows = (
        np.rint((along - start) / CELL).astype(int) for along, start in zip((x, y), corner, strict=True)
    )
    needed = np.zeros((columns.max() + 7, rows.max() + 7))
    found = percentile_by_cell(columns * needed.shape[1] + rows, through, CLEARED)
    needed.flat[: len(found)] = found.clip(0)
    lift = needed
    for _ in range(8):
        lift = gaussian_filter(np.maximum(lift, needed), 0.7)
    parts = dict(mouth.parts)
    for name in set(VAULT) & set(parts):
        vertices = parts[name].vertices
        rise = map_coordinates(lift, ((vertices[:, :2] - corner) / CELL).T, order=1)
        rise *= 1 - np.exp(-(((vertices[:, 0] - middle) / 6) ** 2))
        parts[name] = Mesh(vertices + rise[:, None] * [0, 0, 1], parts[name].faces)
    return replace(mouth, parts=parts)


def percentile_by_cell(cells: Ints, values: Floats, percentile: float, count: int = 0) -> Floats:
    """(cells,) a percentile over frames of the greatest of each cell's (frames, points) values."""
    greatest = np.full((len(cells), count or cells.max() + 1), -1e3, np.float32)
    flat = cells + greatest.shape[1] * np.arange(len(cells))[:, None]
    np.maximum.at(greatest.reshape(-1), flat.ravel(), values.ravel().astype(np.float32))
    return np.percentile(greatest, percentile, axis=0)


def _check_near(gap: float, kind: str, frame: str) -> None:
    if abs(gap) > ASTRAY:
        raise InputError(
            f"The palate {kind} does not lie just above the tongue. It must be in mm and in {frame} frame:"
            " x left, y back, z up."
        )
