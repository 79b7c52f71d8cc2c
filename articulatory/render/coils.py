"""The coils of `.csv` for other programs: MView, and the Edinburgh Speech Tools."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.timeline import Interval
from articulatory.core.timing import FRAME_RATE
from articulatory.ema.axes import axes_matrix
from articulatory.ema.est import write_est
from articulatory.ema.mview import HASKINS_AXES
from articulatory.tract.animation import Clip

FIELDS = ("NAME", "SRATE", "SIGNAL", "SOURCE", "SENTENCE", "WORDS", "PHONES")
# MView reads lower-case letters in a name as a component or a derivative, as in vTTz.
MVIEW_NAMES = {"upperlip": "UL", "lowerlip": "LL"}
LONGEST_NAME = 63  # of a MATLAB variable


def write_ema(clip: Clip, path: Path) -> None:
    write_est(path, clip.tongue.coils())


def write_mview(clip: Clip, path: Path, name: str) -> None:
    """Laid out as HPRC's files are. MView looks for a variable with the file's `name`."""
    from scipy.io import savemat

    coils, to_mview = clip.tongue.coils(), axes_matrix(HASKINS_AXES).T
    signals: list[tuple[str, float, Floats]] = [
        (MVIEW_NAMES.get(coil, coil.upper()), FRAME_RATE, track @ to_mview)
        for coil, track in coils.tracks().items()
    ]
    if clip.audio is not None:
        signals.insert(0, ("AUDIO", clip.sample_rate, clip.audio[:, None]))
    nothing = (np.empty((0, 0)),) * 4
    about = (clip.note, clip.text, _labels(clip.words), _labels(clip.phones))
    entries = np.empty((1, len(signals)), [(field, object) for field in FIELDS])
    for at, (signal, rate, values) in enumerate(signals):
        entries[0, at] = (signal, float(rate), values.astype(np.float32), *(nothing if at else about))
    variable = re.sub(r"^(?![A-Za-z])", "x", re.sub(r"\W", "_", name, flags=re.ASCII))[:LONGEST_NAME]
    savemat(path, {variable: entries})


def _labels(intervals: Sequence[Interval]) -> Floats:
    labels = np.empty((1, len(intervals)), [("LABEL", object), ("OFFS", object)])
    for at, each in enumerate(intervals):
        labels[0, at] = (each.label or "sp", np.array([each.start, each.end]))
    return labels
