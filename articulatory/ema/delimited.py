"""Coils in text tables: NDI Wave, X-ray microbeam, and columns such as T1_x."""

import re
from pathlib import Path

import numpy as np

from articulatory.core.tables import Table, read_table
from articulatory.ema.axes import DEVICE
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
    for column, heading in enumerate(header):
        if heading.lower() == "tx" and column >= 7:
            name, state = header[column - 7], column - 5
        elif heading.replace(" ", "").lower() == "x[mm]" and column >= 2:
            name, state = re.sub(r"(?i)Sensor\s*(\d+).*", r"\1", header[column - 2]), column - 1
        else:
            continue
        if column + 3 > table.width:
            raise ValueError(f"it is truncated: sensor {name} lacks columns")
        track = table.numbers(range(column, column + 3))
        # A sensor in the state "Bad Fit" or "Processing Error" still has numbers, which mean nothing.
        track[[not row[state].isdigit() and row[state].upper() != "OK" for row in table.rows]] = np.nan
        track[np.abs(track) > 1e20] = np.nan
        coils.append(name)
        tracks.append(track)
    if not coils:
        raise ValueError("it has NDI Wave's Q0 columns, but no Tx or X[mm]")
    return Source(
        Recording(tuple(coils), table.numbers([0])[:, 0], np.stack(tracks, axis=1)), "mm", (DEVICE,)
    )


def _named_columns(table: Table) -> Source:
    clocks = [
        (at, match[1]) for at, name in enumerate(table.header) if name and (match := TIME.fullmatch(name))
    ]
    if not clocks:
        raise ValueError("it has no column called time")
    column, unit = clocks[0]
    times = table.numbers([column])[:, 0] / (1000 if unit.lower().startswith("m") else 1)
    coils = position_channels(table.header)
    positions = np.stack([table.numbers(columns) for columns in coils.values()], axis=1)
    first = CHANNEL.fullmatch(table.header[next(iter(coils.values()))[0]])
    units = first[3].lower() if first and first[3] else "mm"
    axes = "left,back,up" if positions.shape[2] == 3 else "back,up"
    return Source(Recording(tuple(coils), times, in_three_axes(positions)), units, (axes,))
