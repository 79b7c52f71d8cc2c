"""A reconstruction as a table, arrays, a plot or a video."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from articulatory.contour.model import flat
from articulatory.contour.reconstruction import Reconstruction
from articulatory.contour.tracings import POINTS
from articulatory.core.arrays import Ints
from articulatory.core.files import write_arrays
from articulatory.core.timing import FRAME_RATE
from articulatory.render.canvas import Canvas
from articulatory.render.plots import MOST_LABELS
from articulatory.tract.constrictions import PLACES

PICTURE_RATE = 50
WIDTH, HEIGHT = 720, 540
TONGUE, PALATE, PELLET, GAP = "#d1495b", "#444444", "#1f6fb2", "#e69f00"


def write_table(result: Reconstruction, path: Path) -> None:
    names = [
        "time",
        "place",
        "place_mm",
        "degree_mm",
        *(f"{axis}{point + 1}" for point in range(POINTS) for axis in "yz"),
    ]
    values = np.column_stack([result.depths, result.constrictions.degree, flat(result.contours)])
    row = "%.3f,%s" + ",%.2f" * values.shape[1] + "\n"
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(names) + "\n")
        for time, place, numbers in zip(result.recording.times, result.places, values, strict=True):
            file.write((row % (time, place, *numbers.tolist())).replace("nan", "NaN"))


def write_npz(result: Reconstruction, path: Path) -> None:
    arrays = {name: getattr(result, name) for name in ("contours", "pellets", "palate")}
    measures = {"place_mm": result.depths, "degree_mm": result.constrictions.degree}
    write_arrays(path, {"time": result.recording.times, **arrays, **measures})


def write_plot(result: Reconstruction, path: Path) -> None:
    figure = Figure((11, 4.5), layout="constrained")
    panels = figure.subplot_mosaic("ad;ap")
    shown = slice(None, None, 1 + len(result.contours) // 60)
    panels["a"].add_collection(
        LineCollection(list(result.contours[shown]), colors=TONGUE, alpha=0.35, linewidths=0.8)
    )
    panels["a"].plot(
        *result.pellets[shown].reshape(-1, 2).T, ".", color=PELLET, markersize=3, label="pellets"
    )
    panels["a"].plot(*result.palate.T, color=PALATE, label="palate")
    panels["a"].set(aspect="equal", xlabel="backward (mm)", ylabel="up (mm)")
    panels["a"].legend(loc="lower left")
    times = result.recording.times
    panels["d"].plot(times, result.constrictions.degree, color=TONGUE)
    panels["d"].set(ylabel="constriction degree (mm)", ylim=(0, None))
    panels["p"].fill_between(
        times,
        result.extents[:, 0],
        result.extents[:, 1],
        color=TONGUE,
        alpha=0.2,
        lw=0,
        step="mid",
        label="extent",
    )
    panels["p"].plot(times, result.depths, ".", color=TONGUE, markersize=2, label="middle")
    panels["p"].legend(loc="upper right", ncols=2, fontsize=8, frameon=False)
    bounds = np.r_[list(result.place_starts.values()), 72].clip(-4)
    panels["p"].set(xlabel="time (s)", ylabel="place (mm behind incisors)", ylim=bounds[[0, -1]])
    panels["p"].hlines(bounds[1:-1], times[0], times[-1], "0.85", linewidth=0.6)
    panels["p"].secondary_yaxis("right").set_yticks((bounds[:-1] + bounds[1:]) / 2, list(PLACES), fontsize=8)
    if 0 < len(phones := result.recording.timeline.spoken()) <= MOST_LABELS:
        top = panels["d"].secondary_xaxis("top")
        middles = [(phone.start + phone.end) / 2 for phone in phones]
        top.set_xticks(middles, [phone.label for phone in phones], parse_math=False)
        top.tick_params(length=0, labelsize=9)
        panels["d"].vlines(
            [phone.start for phone in phones], *panels["d"].get_ylim(), "0.88", lw=0.6, zorder=0
        )
    figure.suptitle(result.recording.text or result.recording.name, parse_math=False)
    figure.savefig(path, dpi=130)


def pictures(result: Reconstruction) -> Iterator[Ints]:
    drawn = np.vstack([result.contours.reshape(-1, 2), result.palate])
    low, high = np.nanmin(drawn, axis=0) - 8, np.nanmax(drawn, axis=0) + 8
    renderer, size = RendererAgg(WIDTH, HEIGHT, 72), np.array([WIDTH, HEIGHT])
    scale, box = min(size / (high - low)), Bbox.from_bounds(0, 0, WIDTH, HEIGHT)
    cut, page = Canvas(renderer, box, size / 2 - scale * (low + high) / 2, scale), Canvas(renderer, box)
    picture, found, places = np.asarray(renderer.buffer_rgba()), result.constrictions, result.places
    for frame in range(0, len(result.contours), FRAME_RATE // PICTURE_RATE):
        picture[:] = 255
        caption = f"{result.recording.times[frame]:.2f} s"
        caption += f", {result.phones[frame]}" * bool(result.phones[frame])
        cut.line(result.palate, stroke=PALATE, width=0.6)
        if places[frame]:
            cut.line(result.contours[frame], stroke=TONGUE, width=0.8)
            cut.line([found.tongue[frame], found.palate[frame]], stroke=GAP, width=0.6)
            cut.dots(result.pellets[frame], 1.0, PELLET)
            caption += f", {places[frame]}, {found.degree[frame]:.1f} mm"
        page.text(caption, 16, 14, 20, PALATE, room=WIDTH)
        yield picture


def write_video(result: Reconstruction, path: Path) -> None:
    from articulatory.render.mp4 import write_mp4

    write_mp4(path, pictures(result), PICTURE_RATE, result.recording.audio, result.recording.sample_rate)
