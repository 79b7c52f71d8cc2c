"""The section at each phone's constriction, side by side, as a PNG or SVG to print."""

from io import StringIO
from math import ceil
from pathlib import Path
from textwrap import wrap

import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.transforms import Bbox
from PIL import Image

from articulatory.core.errors import InputError
from articulatory.core.timing import FRAME_RATE
from articulatory.render.canvas import Canvas
from articulatory.render.drawing import Drawing, draw_palatogram
from articulatory.render.lighting import COLOURS
from articulatory.render.readings import BREATH, footnote
from articulatory.tract.animation import Clip
from articulatory.tract.measures import AIRFLOWS, measure

# Points (1/72 inch). Four panels fill the width of A4 or Letter.
PANEL, LABEL, GAP, LEADING = 120, 41, 6, 6.5
COLUMNS, MOST_PANELS = 4, 100
DOTS_PER_INCH = 300


def write(clip: Clip, path: Path) -> None:
    count = len(_frames(clip))
    if count > MOST_PANELS:
        raise InputError(
            f"A figure holds at most {MOST_PANELS} phones, and this has {count}. "
            "Give a word or a sentence, or write .html."
        )
    width = GAP + min(count, COLUMNS) * (PANEL + GAP)
    height = 2 * GAP + ceil(count / COLUMNS) * (PANEL + LABEL + GAP) + LEADING * len(_footnote(clip, width))
    if path.suffix.lower() == ".svg":
        vectors = RendererSVG(width, height, text := StringIO(), metadata={"Date": None, "Creator": None})
        _draw(clip, vectors, width, height, 1)
        vectors.finalize()
        path.write_text(text.getvalue(), "utf-8")
    else:
        scale = DOTS_PER_INCH / 72
        pixels = RendererAgg(round(scale * width), round(scale * height), 72)
        _draw(clip, pixels, width, height, scale)
        picture = Image.fromarray(np.asarray(pixels.buffer_rgba())).convert("RGB")
        picture.save(path, "png", dpi=(DOTS_PER_INCH, DOTS_PER_INCH), compress_level=3)


def _frames(clip: Clip) -> list[int]:
    """A clip with neither phones nor closures is shown at its middle."""
    frames = [made.frame for made in measure(clip.tongue).articulations if made.label or made.caption]
    return frames or [len(clip.tongue.pose) // 2]


def _draw(clip: Clip, renderer: RendererBase, width: float, height: float, scale: float) -> None:
    drawing = Drawing(clip)
    page = Canvas(renderer, Bbox.from_bounds(0, 0, scale * width + 1, scale * height + 1), scale=scale)
    page.box(0, 0, width + 1, height + 1, COLOURS["air"])
    for index, frame in enumerate(_frames(clip)):
        row, column = divmod(index, COLUMNS)
        left, bottom = GAP + column * (PANEL + GAP), height - (row + 1) * (PANEL + LABEL + GAP)
        box = Bbox.from_bounds(*scale * np.array([left, bottom + LABEL, PANEL, PANEL]))
        drawing.draw(Canvas.showing(renderer, box, drawing.section.bounds), frame)
        box = Bbox.from_bounds(*scale * np.array([left + 2, bottom + LABEL + 1, 23, 23]))
        draw_palatogram(Canvas.showing(renderer, box, (0, 0, 10, 10)), drawing.readings.touched[frame])
        made = drawing.readings.articulation(frame / FRAME_RATE)
        middle, name = left + PANEL / 2, made.label if made and made.label else f"{frame / FRAME_RATE:.2f} s"
        caption = wrap(made.caption if made else "", 38, break_on_hyphens=False)
        lines = (
            (name, 13, 27, "ink"),
            *((line, 6, 17 - 7.25 * row, "ink") for row, line in enumerate(caption)),
            (BREATH[AIRFLOWS[drawing.readings.airflow[frame]]], 5.5, 17 - 7.25 * len(caption), "breath"),
        )
        if clip.compared:
            others = (
                phone.label for phone in clip.compared.phones if phone.start <= frame / FRAME_RATE < phone.end
            )
            page.text(next(others, ""), middle + 16, bottom + 27, 13, COLOURS["other"], room=PANEL / 3)
        for line, size, rise, colour in lines:
            page.text(line, middle, bottom + rise, size, COLOURS[colour], room=PANEL, anchor=0.5)
    for row, line in enumerate(_footnote(clip, width)[::-1]):
        page.text(line, GAP, GAP + row * LEADING, 5, COLOURS["faint"], room=width - 2 * GAP)


def _footnote(clip: Clip, width: float) -> list[str]:
    legend = f"Violet: {clip.compared.note}." if clip.compared else ""
    return wrap(f"{legend} {clip.warning} {footnote(clip)}".strip(), int(width / 2.8))
