"""Any articulograph's file, in one frame and unit."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.files import PathLike
from articulatory.ema import axes as conventions
from articulatory.ema import carstens, est
from articulatory.ema.delimited import read_delimited
from articulatory.ema.mview import read_mview
from articulatory.ema.recording import Recording, Source, placeholders
from articulatory.ema.roles import INCISOR, assign_roles

READERS = {
    ".ema": est.read_est,
    ".est": est.read_est,
    ".mat": read_mview,
    ".pos": carstens.read_carstens,
    ".txy": read_delimited,
    ".tsv": read_delimited,
    ".csv": read_delimited,
}
SAMPLE_RATES = (10, 5000)  # Hz


def read_ema(
    path: PathLike,
    *,
    coils: Mapping[str, str | int] | str | None = None,
    units: str | None = None,
    axes: str | None = None,
    roles: bool = True,
) -> Recording:
    """Read coil positions into mm, x left, y back, z up, at the file's own times.

    `coils` gives roles to names or sensor numbers: {"T1": "TT", "jaw": 5} or "T1=TT,jaw=5".
    `units` ("mm", "cm", "m", "0.01mm", "um") and `axes` override the format's. The axes say where the file's
    x, y and z point, as in "forward,left,up"; "device" leaves them as they are, for head correction.
    Without `roles` no coil has one, as on a bite plate, and nothing is checked against a mouth.
    Phones and words inside the file keep its spelling.
    """
    path = Path(path)
    try:
        with np.errstate(invalid="ignore"):  # a damaged file may hold signalling NaNs
            source = _read_source(path)
        sensors = source.recording.coils
        names = assign_roles(sensors, coils) if roles else tuple(f"sensor {name}" for name in sensors)
        recording = replace(source.recording, coils=names, name=path.stem, sensors=sensors)
        _check_times(recording.times)
        _mark_dropouts(recording)
        return _convert(recording, units or source.units, (axes,) if axes else source.axes)
    except ValueError as error:
        if str(error).startswith(str(path)):
            raise
        raise InputError(f"{path}: {error}.") from error


def _read_source(path: Path) -> Source:
    with path.open("rb") as file:
        start = file.read(16)
    if not start:
        raise ValueError("it is empty")
    if est.MAGIC in start:
        return est.read_est(path)
    if start.startswith(carstens.MAGIC):
        return carstens.read_carstens(path)
    reader = READERS.get(
        path.suffix.lower(), read_delimited if path.suffix.lower() in (".txt", ".dat") else None
    )
    if reader is est.read_est:
        raise ValueError("it is not an EST track: it does not start with EST_File")
    if reader is None:
        raise ValueError(f"it is not an EMA file. These end in {', '.join(READERS)}")
    return reader(path)


def _mark_dropouts(recording: Recording) -> None:
    lost = placeholders(recording.positions)
    if INCISOR in recording.coils:  # it may be the origin
        at = recording.coils.index(INCISOR)
        lost[:, at] &= recording.positions[:, at].any()
    if lost.all():
        raise ValueError("no coil has a position in any frame: all are empty, 0 or marked as missing")
    recording.positions[lost] = np.nan


def _check_times(times: Floats) -> None:
    if len(times) < 2:
        raise ValueError("it holds a single frame")
    if not np.isfinite(times).all():
        raise ValueError(f"frame {np.isfinite(times).argmin() + 1} has no time")
    steps = np.diff(times)
    if len(wrong := np.flatnonzero(steps <= 0)):
        at = wrong[0]
        raise ValueError(
            f"its times do not rise: frame {at + 2} is at {times[at + 1]:g} s, after {times[at]:g} s"
        )
    rate = 1 / np.median(steps)
    if not SAMPLE_RATES[0] <= rate <= SAMPLE_RATES[1]:
        raise ValueError(
            f"its times give {rate:.3g} frames a second, which is no articulograph's rate."
            " Times must be in seconds, or in a column called time_ms"
        )


def _convert(recording: Recording, units: str, candidates: tuple[str, ...]) -> Recording:
    size = conventions.unit_size(units)
    at = conventions.centres(recording)
    in_mm = {coil: centre * size for coil, centre in at.items()}
    if fault := conventions.size_fault(in_mm):
        cure = _cure("units", conventions.fitting_units(at))
        raise ValueError(f"read in {units}, this cannot be a human mouth: {fault}. {cure}")
    faults = []
    for axes in candidates:
        matrix = conventions.axes_matrix(axes)
        converted = replace(recording, positions=recording.positions @ (size * matrix), axes=axes)
        if axes == conventions.DEVICE:
            return replace(converted, upright=False)
        fault = conventions.direction_fault({coil: centre @ matrix for coil, centre in in_mm.items()})
        faults.append(fault or conventions.motion_fault(converted))
        if not faults[-1]:
            return converted
    cure = _cure("axes", [axes for axes in conventions.fitting_axes(in_mm) if axes not in candidates])
    cure += ". Raw data needs its reference coils named"
    raise ValueError(f"with the axes {candidates[0]}, this cannot be a human mouth: {faults[0]}. {cure}")


def _cure(setting: str, fitting: list[str]) -> str:
    advice = f"Check the coils' roles, or state the {setting}"
    return f"{advice}: {' or '.join(fitting)} would fit" if fitting else advice
