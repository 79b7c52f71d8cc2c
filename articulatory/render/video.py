"""A clip as video: the face, the cut-away and the midsagittal section, over its words and phones."""

from bisect import bisect_right
from functools import lru_cache
from math import ceil
from operator import attrgetter
from pathlib import Path
from textwrap import wrap

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.transforms import Bbox
from tqdm import tqdm

from articulatory.core.arrays import Ints
from articulatory.core.parallel import ahead
from articulatory.core.timing import FRAME_RATE
from articulatory.render.canvas import Canvas
from articulatory.render.drawing import Drawing, draw_palatogram
from articulatory.render.lighting import COLOURS, rgb
from articulatory.render.mp4 import write_mp4
from articulatory.render.raster import OPAQUE, Camera, Model, Pose, overlay, packed
from articulatory.render.readings import BREATH, DROPOUT, footnote
from articulatory.render.solid import Solid
from articulatory.tract.animation import Clip
from articulatory.tract.measures import AIRFLOWS

PICTURE_RATE = 30  # Hz
WIDTH, HEIGHT = 1280, 720
# Pixels: where the cut-away and the section start, the height of the face, and that of the labels.
LEFT, SPLIT, FACE, STRIP = 270, 776, 340, 128
FOOT, PALATE = 38, 114  # pixels below the labels, and across the palatogram
SPAN = 3.0  # seconds of labels in view, at most


def write(clip: Clip, path: Path) -> None:
    frames = len(clip.tongue.pose)
    count = ceil(frames * PICTURE_RATE / FRAME_RATE)
    shown = (min(round(index * FRAME_RATE / PICTURE_RATE), frames - 1) for index in range(count))
    painted = ahead(Painter(clip).paint, shown)
    pictures = tqdm(painted, "video", count, unit="picture", leave=False, disable=None, delay=2)
    write_mp4(path, pictures, PICTURE_RATE, clip.audio, clip.sample_rate)


class Sheet:
    """Pixels of one colour, with a canvas over them."""

    def __init__(self, width: int, height: int, colour: str) -> None:
        self.renderer = RendererAgg(width, height, 72)
        self.canvas = Canvas(self.renderer, Bbox.from_bounds(0, 0, width, height))
        self.rgba = np.asarray(self.renderer.buffer_rgba())
        self.pixels = self.rgba.view(np.uint32)[..., 0]
        self.pixels.fill(packed(rgb(COLOURS[colour])) | OPAQUE)


class Painter:
    """Any number of threads may paint at once. What lasts for several pictures is drawn once, and copied."""

    def __init__(self, clip: Clip) -> None:
        self.clip = clip
        self.drawing = drawing = Drawing(clip)
        solid = Solid(drawing.scene, drawing.section.head)
        self.model = Model(drawing.scene, solid)
        self.front = Camera(self.model, solid.views["Front"], LEFT, FACE)
        self.cut_away = Camera(self.model, solid.views["Cut-away"], SPLIT - LEFT, HEIGHT - STRIP)
        self.pixels_per_second = WIDTH / min(SPAN, clip.duration)
        self.rows = ((clip.words, 42, 19), (clip.phones, 0, 22))  # with their bottoms and sizes of type
        self.foot = Sheet(WIDTH, FOOT, "paper")
        self.foot.canvas.text(footnote(clip), 14, 10, 14, COLOURS["faint"], room=WIDTH - 28)
        self.labels = lru_cache(2)(self._labels)

    def paint(self, frame: int) -> Ints:
        """uint8 (HEIGHT, WIDTH, 4)"""
        drawing, clip = self.drawing, self.clip
        pose = Pose(self.model, drawing.scene.weights[frame])
        face, cut_away = self.front.draw(pose), self.cut_away.draw(pose)
        sheet = Sheet(WIDTH, HEIGHT, "air")
        np.bitwise_or(face, OPAQUE, out=sheet.pixels[:FACE, :LEFT])
        self._paint_cut_away(sheet, cut_away, frame)
        box = Bbox.from_extents(SPLIT, STRIP, WIDTH, HEIGHT)
        drawing.draw(Canvas.showing(sheet.renderer, box, drawing.section.bounds), frame)
        self._paint_readings(sheet, frame)
        self._paint_labels(sheet, frame / FRAME_RATE)
        canvas = sheet.canvas
        if clip.compared:
            canvas.text(f"— {clip.compared.note}", SPLIT + 14, STRIP + 14, 17, COLOURS["other"], room=200)
        if clip.warning:
            canvas.box(LEFT, HEIGHT - 30, WIDTH, HEIGHT, COLOURS["accent"])
            canvas.text(clip.warning, LEFT + 12, HEIGHT - 21, 16, COLOURS["air"], room=WIDTH - LEFT - 24)
        return sheet.rgba

    def _paint_cut_away(self, sheet: Sheet, seen: Ints, frame: int) -> None:
        """The far half, then the cut face, then whatever stands out of that towards the camera."""
        camera, drawing = self.cut_away, self.drawing
        out = np.bitwise_or(seen, OPAQUE, out=sheet.pixels[:-STRIP, LEFT:SPLIT])
        canvas = Canvas(sheet.renderer, Bbox.from_extents(LEFT, STRIP, SPLIT, HEIGHT), (0, HEIGHT - STRIP))
        outlines, coils = (
            camera.project(points.T)[:2].T * (1, -1)
            for points in (drawing.outlines(frame).clip(*drawing.scene.block), drawing.coils(frame))
        )
        drawing.draw_layers(canvas, outlines, 0.7 * camera.pixels_per_mm)
        overlay(out, seen)
        canvas.dots(coils, 6, COLOURS["coil"])

    def _paint_readings(self, sheet: Sheet, frame: int) -> None:
        readings = self.drawing.readings
        made = readings.articulation(frame / FRAME_RATE)
        is_lost = ((readings.dropouts[:, 0] <= frame) & (frame < readings.dropouts[:, 1])).any()
        sheet.pixels[FACE:-STRIP, :LEFT] = _captions(
            made.label if made else "",
            DROPOUT if is_lost else made.caption if made else "",
            BREATH[AIRFLOWS[readings.airflow[frame]]],
            readings.voiced[frame],
        )
        corner = sheet.pixels[FACE + 12 :, LEFT - 14 - PALATE :]
        corner[:PALATE, :PALATE] = _palatogram(readings.touched[frame].tobytes())

    def _paint_labels(self, sheet: Sheet, time: float) -> None:
        now, length = time * self.pixels_per_second, self.clip.duration * self.pixels_per_second
        scrolled = round(max(min(now - WIDTH / 2, length - WIDTH), 0))
        page, left = divmod(scrolled, WIDTH)
        sheet.pixels[-STRIP:-FOOT] = self.labels(page)[:, left : left + WIDTH]
        sheet.pixels[-FOOT:] = self.foot.pixels
        canvas = Canvas(sheet.renderer, Bbox.from_bounds(0, 0, WIDTH, STRIP), (-scrolled, FOOT))
        self._draw_intervals(canvas, time + 1e-6, time + 1e-6, "accent", "air")
        canvas.line([(now - 6, -10), (now + 6, -10), (now, -1)], COLOURS["accent"])

    def _labels(self, page: int) -> Ints:
        """Two widths of the picture, from the start of this one."""
        sheet = Sheet(2 * WIDTH, STRIP - FOOT, "paper")
        canvas = Canvas(sheet.renderer, Bbox.from_bounds(0, 0, 2 * WIDTH, STRIP), (-page * WIDTH, 0))
        span = WIDTH / self.pixels_per_second
        self._draw_intervals(canvas, page * span, (page + 2) * span, "air", "ink")
        return sheet.pixels

    def _draw_intervals(self, canvas: Canvas, start: float, end: float, fill: str, ink: str) -> None:
        for intervals, bottom, size in self.rows:
            first = bisect_right(intervals, start, key=attrgetter("end"))
            last = bisect_right(intervals, end, key=attrgetter("start"))
            for interval in (interval for interval in intervals[first:last] if interval.label):
                left, right = interval.start * self.pixels_per_second, interval.end * self.pixels_per_second
                canvas.box(left + 1, bottom, right - 1, bottom + 38, COLOURS[fill])
                middle, room = (left + right) / 2, max(right - left - 4, 8)
                canvas.text(interval.label, middle, bottom + 12, size, COLOURS[ink], room=room, anchor=0.5)


@lru_cache(16)
def _captions(label: str, caption: str, breath: str, is_voiced: bool) -> Ints:
    sheet = Sheet(LEFT, HEIGHT - STRIP - FACE, "paper")
    sheet.canvas.text(label, 18, 158, 72, COLOURS["ink"], room=115)
    ink = "accent" if caption == DROPOUT else "contact_ink"
    lines = (
        ("vocal folds vibrate" if is_voiced else "", "voice"),
        (breath, "breath"),
        *((line, ink) for line in wrap(caption, 31, break_on_hyphens=False)[::-1]),
    )
    for row, (line, colour) in enumerate(lines):
        sheet.canvas.text(line, 16, 14 + 22 * row, 15, COLOURS[colour], room=LEFT - 28)
    return sheet.pixels


@lru_cache(64)
def _palatogram(touched: bytes) -> Ints:
    sheet = Sheet(PALATE, PALATE, "paper")
    canvas = Canvas.showing(sheet.renderer, Bbox.from_bounds(0, 0, PALATE, PALATE), (0, 0, 10, 10))
    draw_palatogram(canvas, np.frombuffer(touched, bool))
    return sheet.pixels
