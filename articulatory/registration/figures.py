"""The figures of a registration report, after figures 5.4, 5.8, 5.9, 5.13 and 5.22 of the thesis."""

from collections.abc import Mapping

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.colors import TABLEAU_COLORS
from matplotlib.figure import Figure

from articulatory.core.arrays import Floats
from articulatory.registration.diphones import PROGRESS, Diphone
from articulatory.registration.plausibility import VOLUME_RANGE
from articulatory.registration.quality import Quality
from articulatory.shape.contact import Roof
from articulatory.shape.mesh import Mesh
from articulatory.shape.midline import midline, section
from articulatory.shape.model import PRIOR_BOX
from articulatory.shape.mouth import Mouth

INK, TONGUE, COIL, LIMIT = "#26221f", "#d1495b", "#3d6a8a", "#b9b1aa"
DIPHONE_WEIGHTS = 6  # as many as the thesis plots


def plot_errors(quality: Quality, mouth: Mouth) -> Figure:
    figure = Figure(figsize=(10, 3.4), layout="constrained")
    errors, volumes = figure.subplots(1, 2)
    shares = np.linspace(0, 100, 501)
    for coil, residuals in zip(mouth.coils, quality.residuals.T, strict=True):
        errors.plot(np.percentile(residuals, shares), shares, linewidth=1, label=coil)
    errors.plot(np.percentile(quality.residuals.mean(axis=1), shares), shares, color=INK, label="mean")
    errors.set(xlabel="distance from coil to vertex (mm)", ylabel="speech frames within it (%)")
    errors.set_xlim(0, max(1, np.percentile(quality.residuals, 99.9)))
    errors.legend(frameon=False)
    errors.grid(alpha=0.3)
    volumes.hist(quality.volume, 55, range=VOLUME_RANGE, color=TONGUE)
    volumes.set(xlabel="volume, as a share of the speaker's mean", ylabel="speech frames")
    return figure


def plot_weights(quality: Quality, mouth: Mouth) -> Figure:
    figure = Figure(figsize=(10, 3.2), layout="constrained")
    pose, anatomy = figure.subplots(1, 2, sharey=True, width_ratios=[3, 2])
    some = quality.pose[:: 1 + len(quality.pose) // 3000]
    moving = np.flatnonzero(some.std(axis=0) > 1e-6)  # a density needs some spread
    if len(moving):
        pose.violinplot(
            some[:, moving], moving + 1, widths=0.8, showmeans=True, quantiles=[[0.25, 0.75]] * len(moving)
        )
    pose.set(xlabel="pose weight", ylabel="standard deviations", xticks=range(1, some.shape[1] + 1))
    numbers = range(1, len(mouth.anatomy) + 1)
    anatomy.bar(numbers, mouth.anatomy, color=COIL)
    anatomy.set(xlabel="anatomy weight (frozen)", xticks=numbers)
    for panel in (pose, anatomy):
        for level in (-PRIOR_BOX, 0, PRIOR_BOX):
            panel.axhline(level, color=LIMIT, linewidth=0.8, zorder=0)
    return figure


def plot_palate(quality: Quality, mouth: Mouth, uncertainty: Floats | None) -> Figure:
    mouth = mouth.in_model_frame()
    figure = Figure(figsize=(10, 6), layout="constrained")
    panel = figure.subplots()
    line = midline(Mesh(mouth.base, mouth.faces))
    outlines = line @ mouth.vertices(quality.pose[:: 1 + len(quality.pose) // 60])
    panel.add_collection(LineCollection(list(outlines[..., 1:]), color=TONGUE, linewidth=0.4, label="tongue"))
    for name, part in mouth.parts.items():
        color, label = (INK, name) if name == "palate" else (LIMIT, None)
        cut = section(part, 0, mouth.base[:, 0].mean() + 0.01)
        panel.add_collection(LineCollection(list(cut[..., 1:]), color=color, label=label))
    if uncertainty is not None:
        y, deviation = uncertainty.T
        z = Roof.of(mouth.parts["palate"]).height(0 * y + mouth.base[:, 0].mean(), y)
        panel.fill_between(y, z - 2 * deviation, z + 2 * deviation, color=INK, alpha=0.12, linewidth=0)
    coils = mouth.coil_positions(quality.pose[:: 1 + len(quality.pose) // 3000])
    panel.plot(*coils.reshape(-1, 3)[:, 1:].T, ".", color=COIL, markersize=1.5, label="fitted coils")
    for coil, (_, y, z) in zip(mouth.coils, coils.mean(axis=0), strict=True):
        panel.text(y, z, coil, ha="center", va="center", bbox={"color": "white", "alpha": 0.8, "pad": 1})
    panel.set(xlabel="y, backward (mm)", ylabel="z, up (mm)", aspect="equal")
    panel.legend(frameon=False, loc="lower center")
    return figure


def plot_pose(times: Floats, pose: Floats) -> Figure:
    figure = Figure(figsize=(10, 2.6), layout="constrained")
    panel = figure.subplots()
    panel.set_prop_cycle(color=[*TABLEAU_COLORS] * 2, linestyle=["-"] * 10 + [":"] * 10)
    panel.plot(times, pose, linewidth=1, label=[str(weight + 1) for weight in range(pose.shape[1])])
    panel.set(xlabel="time (s)", ylabel="pose weights (SD)", xlim=(times[0], times[-1]))
    figure.legend(loc="outside right center", ncols=2, frameon=False, fontsize=8)
    return figure


def plot_diphones(diphones: Mapping[str, Diphone]) -> Figure:
    weights = min(DIPHONE_WEIGHTS, len(next(iter(diphones.values())).level))
    figure = Figure(figsize=(10, 1 + 1.3 * len(diphones)))
    panels = figure.subplots(len(diphones), weights, sharex=True, sharey=True, squeeze=False)
    figure.subplots_adjust(left=0.09, right=0.99, bottom=0.1, top=0.93, wspace=0.1, hspace=0.1)
    for row, (name, diphone) in zip(panels, diphones.items(), strict=True):
        row[0].set_ylabel(f"{name}\n{diphone.count} ×", parse_math=False)
        for panel, mean, deviation in zip(row, diphone.mean.T, diphone.deviation.T, strict=False):
            panel.fill_between(
                PROGRESS, mean - deviation, mean + deviation, color=TONGUE, alpha=0.25, linewidth=0
            )
            panel.plot(PROGRESS, mean, color=TONGUE)
            panel.axvline(0.5, color=LIMIT, linewidth=0.8)
    for weight, panel in enumerate(panels[0], 1):
        panel.set_title(f"pose weight {weight}", fontsize=9)
    return figure
