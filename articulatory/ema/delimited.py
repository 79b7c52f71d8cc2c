"""Coils in text tables: NDI Wave, X-ray microbeam, and columns such as T1_x."""

import re
from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.tables import Table, number, read_table
from articulatory.ema.axes import DEVICE, unit_size
from articulatory.ema.recording import CHANNEL, Recording, Source, in_three_axes, position_channels

PELLETS = ("UL", "LL", "T1", "T2", "T3", "T4", "MNI", "MNM")
UNTRACKED_PELLET = 1e6
TIME = re.compile(
    r"(?:t|(?:audio|wav)?[\s._]*times?(?:[\s._]*stamps?)?|)[\W_]*(s|secs?|seconds|ms|msec|)\W*", re.I
)


def read_delimited(path: Path) -> Source:
    table = read_table(path)
    if not table.header and table.width == 1 + 2 * len(PELLETS):
        return _microbeam(table)
    if not table.header:
        raise ValueError("it has neither a header such as time,T1_x,T1_y,T1_z nor the microbeam's 17 columns")
    if "Q0" in map(str.upper, table.header):
        return _ndi_wave(table)
    return _named_columns(table)


def _microbeam(table: Table) -> Source:
    values = table.numbers(range(table.width))
    positions = values[:, 1:].reshape(len(values), -1, 2)
    positions[positions == UNTRACKED_PELLET] = np.nan
    return Source(Recording(PELLETS, values[:, 0] / 1e6, in_three_axes(positions)), "um", ("forward,up",))


def _ndi_wave(table: Table) -> Source:
    """A sensor is headed `NAME Frame State Q0 .. Tz`, or else `Sensor N Id, Status, X[mm] .. Qz`."""
    header, coils, tracks = table.header, [], []
    states: set[str] = set()
    for column, heading in enumerate(header):
        if heading.lower() == "tx" and column >= 7:
            name, state = header[column - 7], column - 5
        elif heading.replace(" ", "").lower() == "x[mm]" and column >= 2:
            name, state = re.sub(r"(?i)Sensor\s*(\d+).*", r"\1", header[column - 2]), column - 1
        else:
            continue
        axes = [re.sub(r"^t|\W|mm", "", each.lower()) for each in header[column : column + 3]]
        if axes != list("xyz") or "stat" not in header[state].lower():
            raise ValueError(
                f"the columns around {heading} (column {column + 1}) are not in NDI Wave's order"
            )
        track = table.numbers(range(column, column + 3))
        # A sensor in the state "Bad Fit" or "Processing Error" still has numbers, which mean nothing.
        # A status given as a number says nothing: there, a lost sensor's cells are empty.
        bad = {text for text in {row[state] for row in table.rows} if number(text) is None} - {
            "OK",
            "Ok",
            "ok",
        }
        track[[row[state] in bad for row in table.rows]] = np.nan
        states |= bad
        track[np.abs(track) > 1e20] = np.nan
        coils.append(name)
        tracks.append(track)
    if not coils:
        raise ValueError("it has NDI Wave's Q0 columns, but no Tx or X[mm]")
    if states and np.isnan(tracks).all():
        raise ValueError(f"no sensor is ever in the state OK, only in {', '.join(sorted(states)[:5])}")
    return Source(Recording(tuple(coils), _times(table), np.stack(tracks, axis=1)), "mm", (DEVICE,))


def _named_columns(table: Table) -> Source:
    times, coils = _times(table), position_channels(table.header)
    positions = np.stack([table.numbers(columns) for columns in coils.values()], axis=1)
    headings = (CHANNEL.fullmatch(table.header[column]) for columns in coils.values() for column in columns)
    units = sorted({heading[3].lower() for heading in headings if heading and heading[3]}, key=unit_size)
    if len(set(map(unit_size, units))) > 1:
        raise ValueError(f"its columns are in different units, {' and '.join(units)}. Save them in one")
    axes = "left,back,up" if positions.shape[2] == 3 else "back,up"
    return Source(Recording(tuple(coils), times, in_three_axes(positions)), next(iter(units), "mm"), (axes,))


def _times(table: Table) -> Floats:
    """In seconds. Beside a column with "time" in its name, one called T or S is a trial or a speaker."""
    units = {at: match[1] for at, name in enumerate(table.header) if name and (match := TIME.fullmatch(name))}
    columns = [at for at in units if "time" in table.header[at].lower()] or list(units)
    if not columns:
        raise ValueError("it has no column called time")
    clocks = [
        table.numbers([at])[:, 0] / (1000 if units[at].lower().startswith("m") else 1) for at in columns
    ]
    if not all(np.allclose(clock, clocks[0], rtol=0, atol=1e-3, equal_nan=True) for clock in clocks):
        names = " and ".join(table.header[at] for at in columns)
        raise ValueError(f"the columns {names} give different times. Rename all but the audio's")
    return clocks[0]
