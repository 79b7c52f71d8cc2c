"""A clip as video: the face, the cut-away and the midsagittal section, over its words and phones."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from math import ceil
from operator import attrgetter
from pathlib import Path
from textwrap import wrap

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.transforms import Bbox
from tqdm import tqdm

from articulatory.core.arrays import Floats, Ints
from articulatory.core.timing import FRAME_RATE
from articulatory.render.canvas import Canvas
from articulatory.render.drawing import Drawing
from articulatory.render.lighting import COLOURS
from articulatory.render.mp4 import write_mp4
from articulatory.render.raster import Camera, Model, overlay
from articulatory.render.readings import BREATH, DROPOUT, footnote
from articulatory.render.solid import Solid
from articulatory.tract.animation import Clip
from articulatory.tract.measures import AIRFLOWS

PICTURE_RATE = 30  # Hz
WIDTH, HEIGHT = 1280, 720
# Pixels: where the cut-away and the section start, the height of the face, and that of the labels.
LEFT, SPLIT, FACE, STRIP = 270, 776, 340, 128
SPAN = 3.0  # seconds of labels in view, at most


def write(clip: Clip, path: Path) -> None:
    write_mp4(path, _pictures(clip), PICTURE_RATE, clip.audio, clip.sample_rate)


def _pictures(clip: Clip) -> Iterator[Ints]:
    painter = Painter(clip)
    frames = len(clip.tongue.pose)
    count = ceil(frames * PICTURE_RATE / FRAME_RATE)
    for index in tqdm(range(count), "video", unit="picture", leave=False, disable=None, delay=2):
        yield painter.paint(min(round(index * FRAME_RATE / PICTURE_RATE), frames - 1))


class Painter:
    def __init__(self, clip: Clip) -> None:
        self.clip = clip
        self.drawing = drawing = Drawing(clip)
        solid = Solid(drawing.scene, drawing.section.head)
        self.model = Model(drawing.scene, solid)
        self.front = Camera(self.model, solid.views["Front"], LEFT, FACE)
        self.cut_away = Camera(self.model, solid.views["Cut-away"], SPLIT - LEFT, HEIGHT - STRIP)
        self.renderer = renderer = RendererAgg(WIDTH, HEIGHT, 72)
        self.whole = Canvas(renderer, Bbox.from_bounds(0, 0, WIDTH, HEIGHT))
        self.solid = Canvas(renderer, Bbox.from_extents(LEFT, STRIP, SPLIT, HEIGHT), (0, HEIGHT - STRIP))
        self.cut = Canvas.showing(
            renderer, Bbox.from_extents(SPLIT, STRIP, WIDTH, HEIGHT), drawing.section.bounds
        )
        self.palate = Canvas.showing(
            renderer, Bbox.from_bounds(LEFT - 128, STRIP + 126, 114, 114), (0, 0, 10, 10)
        )

    def paint(self, frame: int) -> Ints:
        """uint8 (HEIGHT, WIDTH, 4), which the next call paints over."""
        picture = np.asarray(self.renderer.buffer_rgba())
        picture[:] = 255
        outlines = self.drawing.outlines(frame)
        self.model.pose(self.drawing.scene.weights[frame])
        picture[:FACE, :LEFT, :3] = self.front.draw()[..., :3]
        self._paint_cut_away(picture[: HEIGHT - STRIP, LEFT:SPLIT], frame, outlines)
        self.drawing.draw(self.cut, frame, outlines)
        self._paint_readings(frame)
        self._paint_labels(frame / FRAME_RATE)
        return picture

    def _paint_cut_away(self, out: Ints, frame: int, outlines: list[Floats]) -> None:
        """The far half, then the cut face, then whatever stands out of that towards the camera."""
        camera, scene = self.cut_away, self.drawing.scene
        seen = camera.draw()
        out[..., :3] = seen[..., :3]
        for layer, line in zip(self.drawing.section.layers, outlines, strict=True):
            points = camera.project(line.clip(*scene.block))[:, :2] * (1, -1)
            self.solid.line(points, layer.fill, layer.stroke, 0.7 * layer.width * camera.pixels_per_mm)
        overlay(out, seen)
        self.solid.dots(camera.project(self.drawing.coils(frame))[:, :2] * (1, -1), 6, COLOURS["coil"])

    def _paint_readings(self, frame: int) -> None:
        canvas, readings, clip = self.whole, self.drawing.readings, self.clip
        canvas.box(0, STRIP, LEFT, HEIGHT - FACE, COLOURS["paper"])
        self.drawing.draw_palatogram(self.palate, frame)
        made = readings.articulation(frame / FRAME_RATE)
        is_lost = ((readings.dropouts[:, 0] <= frame) & (frame < readings.dropouts[:, 1])).any()
        canvas.text(made.label if made else "", 18, STRIP + 158, 72, COLOURS["ink"], room=115)
        caption = wrap(DROPOUT if is_lost else made.caption if made else "", 31, break_on_hyphens=False)
        lines = (
            ("vocal folds vibrate" if readings.voiced[frame] else "", "voice"),
            (BREATH[AIRFLOWS[readings.airflow[frame]]], "breath"),
            *((line, "accent" if is_lost else "contact_ink") for line in caption[::-1]),
        )
        for row, (line, colour) in enumerate(lines):
            canvas.text(line, 16, STRIP + 14 + 22 * row, 15, COLOURS[colour], room=LEFT - 28)
        if clip.compared:
            canvas.text(f"— {clip.compared.note}", SPLIT + 14, STRIP + 14, 17, COLOURS["other"], room=200)
        if clip.warning:
            canvas.box(LEFT, HEIGHT - 30, WIDTH, HEIGHT, COLOURS["accent"])
            canvas.text(clip.warning, LEFT + 12, HEIGHT - 21, 16, COLOURS["air"], room=WIDTH - LEFT - 24)

    def _paint_labels(self, time: float) -> None:
        canvas, span = self.whole, min(SPAN, self.clip.duration)
        canvas.box(0, 0, WIDTH, STRIP, COLOURS["paper"])
        canvas.text(footnote(self.clip), 14, 10, 14, COLOURS["faint"], room=WIDTH - 28)
        first = max(min(time - span / 2, self.clip.duration - span), 0)
        for intervals, bottom, size in ((self.clip.words, 80, 19), (self.clip.phones, 38, 22)):
            start = bisect_right(intervals, first, key=attrgetter("end"))
            stop = bisect_left(intervals, first + span, key=attrgetter("start"))
            for interval in (interval for interval in intervals[start:stop] if interval.label):
                left, right = ((edge - first) / span * WIDTH for edge in (interval.start, interval.end))
                is_current = interval.start <= time + 1e-6 < interval.end
                fill, ink = (
                    (COLOURS["accent"], COLOURS["air"]) if is_current else (COLOURS["air"], COLOURS["ink"])
                )
                canvas.box(left + 1, bottom, right - 1, bottom + 38, fill)
                room = max(right - left - 4, 8)
                canvas.text(interval.label, (left + right) / 2, bottom + 12, size, ink, room=room, anchor=0.5)
        now = (time - first) / span * WIDTH
        canvas.line([(now - 6, 28), (now + 6, 28), (now, 37)], COLOURS["accent"])
