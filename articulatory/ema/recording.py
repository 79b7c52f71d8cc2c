"""Coil movement, whatever machine recorded it, and what each format's reader hands over."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from articulatory.core.arrays import Floats, Mask
from articulatory.core.timeline import Labelled, Timeline

MIDLINE_COILS = ("T1", "T2", "T3", "T4")  # tongue tip, body, dorsum, back
LATERAL_COILS = ("TL", "TR")  # left and right side of the tongue
TONGUE_COILS = MIDLINE_COILS + LATERAL_COILS
LIP_COILS = ("upperlip", "lowerlip")
FACE_COILS = ("jaw", *LIP_COILS)
VELUM = "velum"
# What devices and scripts write in every coordinate of a lost coil, with either sign.
PLACEHOLDERS = (0, 1, 99, 999, 9999, 99_999, 999_999, 1_000_000)
# A coil's name, then its axis, then perhaps a unit: T1_px, tt_x, Ch1_X, TT.x, TTx, "TT x (mm)".
CHANNEL = re.compile(r"(.+?)(?:[\s._:-]+(?:pos_?|p)?|)([xyz])(?:[\s._]*[(\[]?(mm|cm|m|um|µm)[)\].]?)?", re.I)


@dataclass(frozen=True, eq=False)
class Recording(Labelled):
    """Coil positions in mm, x lateral, y backward, z up. A coil with a known role bears that role's name."""

    coils: tuple[str, ...]
    times: Floats  # (frames,) s
    positions: Floats  # (frames, coils, 3), NaN where missing
    name: str = ""
    # What the file holds besides, if anything:
    audio: Floats | None = None
    sample_rate: int = 0
    timeline: Timeline = field(default_factory=Timeline)
    sensors: tuple[str, ...] = ()  # the file's own names for the coils
    upright: bool = True  # false in the articulograph's axes, before head correction
    axes: str = "left,back,up"  # where the file's own x, y and z point
    origin: float = 0.0  # s on the file's clock at time 0, once `prepare` has cut a session's clock short

    def tracks(self) -> dict[str, Floats]:
        """(frames, 3) for each coil."""
        return dict(zip(self.coils, self.positions.swapaxes(0, 1), strict=True))

    def select(self, coils: tuple[str, ...]) -> Floats:
        """(frames, len(coils), 3) positions of these coils."""
        return self.positions[:, [self.coils.index(coil) for coil in coils]]


@dataclass(frozen=True)
class Source:
    """A recording in the file's own names, units and axes."""

    recording: Recording
    units: str
    axes: tuple[str, ...]  # the format's conventions, usual one first; a file must fit one


def position_channels(names: Sequence[str]) -> dict[str, list[int]]:
    """Each coil's columns for x, y and, where there is one, z. Other channels are left out."""
    found: dict[str, dict[str, int]] = {}
    for column, name in enumerate(names):
        if match := CHANNEL.fullmatch(name.strip()):
            axes = found.setdefault(match[1], {})
            if match[2].lower() in axes:
                raise ValueError(f"two channels are called {name}")
            axes[match[2].lower()] = column
    # mngu0's T1_ox, T1_oy and T1_oz are the coil's orientation.
    found = {coil: axes for coil, axes in found.items() if len(axes) > 1 and not coil.endswith("_o")}
    if not found:
        raise ValueError("no channels are named like T1_x, T1_y, T1_z")
    used = sorted({axis for axes in found.values() for axis in axes})
    for coil, axes in found.items():
        if absent := set(used) - set(axes):
            raise ValueError(f"coil {coil} has no {absent.pop()} channel")
    return {coil: [axes[axis] for axis in used] for coil, axes in found.items()}


def in_three_axes(positions: Floats) -> Floats:
    """(frames, coils, 3) from (frames, coils, 2 or 3): flat data lies in the midsagittal plane."""
    return np.pad(positions, [(0, 0), (0, 0), (0, 3 - positions.shape[2])])


def placeholders(positions: Floats) -> Mask:
    """(...) true where a file's (..., axes) values stand for no position. An unused axis does not count."""
    points = positions.reshape(-1, positions.shape[-1])
    used = positions[..., np.nan_to_num(points).any(axis=0)]
    alike = (used == used[..., :1]).all(axis=-1) & np.isin(np.abs(used[..., :1]), PLACEHOLDERS).all(axis=-1)
    return alike | ~(np.abs(positions) < 1e9).all(axis=-1)
