"""Coil trajectories against time, as in figure 6.4 of the thesis."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.phones import phone_class
from articulatory.core.timeline import Interval
from articulatory.ema.recording import TONGUE_COILS, Recording

OBSERVED, PREDICTED = "#26221f", "#d1495b"
SHADES = {"pause": "#e9e6e3", "coronal": "#cfe5f2", "dorsal": "#fbe3b8"}
AXES = ("x, lateral", "y, backward", "z, up")
MOST_LABELS = 150  # more phones than this would print on top of one another


def plot_trajectories(
    observed: Recording,
    predicted: Recording | None = None,
    phones: Sequence[Interval] = (),
    *,
    coils: Sequence[str] | None = None,
    legend: str = "predicted",
) -> Figure:
    """One panel for each axis of each coil, under the distance between the two recordings.

    `coils` defaults to the tongue coils that both have. Pauses and tongue consonants are shaded.
    """
    recordings = [observed] if predicted is None else [observed, predicted]
    common = [coil for coil in observed.coils if coil in recordings[-1].coils]
    coils = coils or [coil for coil in common if coil in TONGUE_COILS] or common
    if not coils or not set(coils) <= set(common):
        raise InputError(f"The coils that can be plotted are: {', '.join(common) or 'none'}.")
    groups = AXES if predicted is None else ("distance", *AXES)
    figure = Figure(figsize=(10, 1.3 + 0.62 * len(groups) * len(coils)))
    margin = 0.55 / figure.get_figheight()
    grid = figure.add_gridspec(len(groups), left=0.09, right=0.96, bottom=margin, top=1 - margin, hspace=0.12)
    panels = []
    for row, group in enumerate(groups):
        stack = grid[row].subgridspec(len(coils), 1, hspace=0).subplots(squeeze=False)[:, 0]
        stack[len(coils) // 2].set_ylabel(f"{group} (mm)", fontsize=9)
        stack[len(coils) // 2].yaxis.set_label_coords(-0.05, len(coils) % 2 / 2 or 1)
        for panel, coil in zip(stack, coils, strict=True):
            if group in AXES:
                for recording, colour in zip(recordings, (OBSERVED, PREDICTED), strict=False):
                    values = recording.select((coil,))[:, 0, AXES.index(group)]
                    panel.plot(recording.times, values, color=colour, linewidth=1.1)
            else:
                panel.plot(observed.times, _distance(*recordings, coil=coil), color="#3d6a8a", linewidth=1.1)
                panel.set_ylim(0, 1.15 * max(panel.get_ylim()[1], 0.1))
            _dress(panel, coil, phones, observed.times)
            panels.append(panel)
    panels[-1].tick_params(labelbottom=True, bottom=True)
    panels[-1].set_xlabel("time (s)", fontsize=9)
    if len(phones) <= MOST_LABELS:
        top = panels[0].secondary_xaxis("top")
        top.set_xticks([(phone.start + phone.end) / 2 for phone in phones], [phone.label for phone in phones])
        top.tick_params(length=0, labelsize=8)
    handles = [Patch(color=colour, label=name) for name, colour in SHADES.items() if phones]
    if predicted is not None:
        handles += [Patch(color=OBSERVED, label="observed"), Patch(color=PREDICTED, label=legend)]
    if handles:
        figure.legend(handles=handles, loc="upper center", ncols=5, frameon=False, fontsize=9)
    return figure


def _distance(observed: Recording, predicted: Recording, *, coil: str) -> Floats:
    """(observed frames,) mm."""
    at_same_times = [
        np.interp(observed.times, predicted.times, values, left=np.nan, right=np.nan)
        for values in predicted.select((coil,))[:, 0].T
    ]
    return np.linalg.norm(observed.select((coil,))[:, 0] - np.transpose(at_same_times), axis=1)


def _dress(panel: Axes, coil: str, phones: Sequence[Interval], times: Floats) -> None:
    for kind, colour in SHADES.items():
        spans = [
            (phone.start, phone.end - phone.start) for phone in phones if phone_class(phone.label) == kind
        ]
        panel.broken_barh(spans, (0, 1), color=colour, linewidth=0, transform=panel.get_xaxis_transform())
    panel.set_xlim(times[0], times[-1])
    panel.locator_params(axis="y", nbins=3, prune="both")
    panel.tick_params(labelsize=7, labelbottom=False, bottom=False)
    panel.text(1.006, 0.5, coil, transform=panel.transAxes, va="center", fontsize=9, parse_math=False)
    panel.spines[:].set_color("#b9b1aa")
