"""A clip as video: the 3D view and the midsagittal section, over its words and phones."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from math import ceil
from operator import attrgetter
from pathlib import Path

import numpy as np
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.transforms import Bbox
from tqdm import tqdm

from articulatory.core.arrays import Floats, Ints
from articulatory.core.timing import FRAME_RATE
from articulatory.render.canvas import Canvas
from articulatory.render.lighting import COLOURS
from articulatory.render.mp4 import write_mp4
from articulatory.render.raster import SolidPainter
from articulatory.render.scene import Scene, at
from articulatory.render.section import Section
from articulatory.tract.animation import Clip
from articulatory.tract.constrictions import contacts

PICTURE_RATE = 30  # Hz
WIDTH, HEIGHT = 1280, 720
SPLIT, STRIP = 680, 128  # pixels: the width of the 3D view, and the height of the labels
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
        self.scene = Scene(clip)
        self.section = Section(self.scene)
        self.solid = SolidPainter(self.scene, SPLIT, HEIGHT - STRIP)
        self.renderer = RendererAgg(WIDTH, HEIGHT, 72)
        self.whole = Canvas(self.renderer, Bbox.from_bounds(0, 0, WIDTH, HEIGHT))
        box, drawn = Bbox.from_extents(SPLIT, STRIP, WIDTH, HEIGHT), Bbox.from_extents(*self.section.bounds)
        scale = min(box.width / drawn.width, box.height / drawn.height)
        self.cut = Canvas(
            self.renderer, box, np.subtract(box.size, scale * np.add(drawn.p0, drawn.p1)) / 2, scale
        )

    def paint(self, frame: int) -> Ints:
        """uint8 (HEIGHT, WIDTH, 4), which the next call paints over."""
        picture = np.asarray(self.renderer.buffer_rgba())
        picture[:] = 255
        weights, coils = self.scene.weights[frame], self.scene.measured[frame]
        coils = coils[np.isfinite(coils).all(axis=1)]
        self.solid.paint(weights, picture[: HEIGHT - STRIP, :SPLIT])
        self.whole.dots(self.solid.project(coils)[:, :2] * (1, -1) + (0, HEIGHT), 8, COLOURS["coil"])
        self._paint_section(weights, coils)
        self._paint_labels(frame / FRAME_RATE)
        return picture

    def _paint_section(self, weights: Floats, coils: Floats) -> None:
        for layer in self.section.layers:
            self.cut.line(at(layer.line, weights)[:, 1:], layer.fill, layer.stroke, layer.width)
        places = []
        for pair in self.section.contact_pairs:
            target = at(pair.target, weights)
            touched = np.flatnonzero(contacts(at(pair.organ, weights), target))
            self.cut.dots(target[touched, 1:], 1.2, COLOURS["contact"])
            places += [pair.places[touched[len(touched) // 2]]] if len(touched) else []
        self.cut.dots(coils[:, 1:], 1.5, COLOURS["ink"])
        self.cut.dots(coils[:, 1:], 1.1, COLOURS["coil"])
        self.whole.text(" + ".join(places), SPLIT + 22, STRIP + 18, 19, COLOURS["contact_ink"], room=300)

    def _paint_labels(self, time: float) -> None:
        canvas, span = self.whole, min(SPAN, self.clip.duration)
        canvas.box(0, 0, WIDTH, STRIP, COLOURS["paper"])
        canvas.text(self.clip.note, 14, 10, 14, COLOURS["faint"], room=WIDTH - 28)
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
                if is_current and intervals is self.clip.phones:
                    canvas.text(interval.label, SPLIT + 20, STRIP + 58, 68, COLOURS["ink"], room=130)
        now = (time - first) / span * WIDTH
        canvas.line([(now - 6, 28), (now + 6, 28), (now, 37)], COLOURS["accent"])
