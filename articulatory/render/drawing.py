"""One moment of the section, with all that is measured in it. web/section.js draws the same."""

import numpy as np

from articulatory.core.arrays import Floats, Mask
from articulatory.core.timing import FRAME_RATE
from articulatory.render.canvas import Canvas
from articulatory.render.lighting import COLOURS
from articulatory.render.readings import (
    DRIFT,
    MARKED,
    NOWHERE,
    STRIDE,
    Readings,
    electrode_positions,
    palate_outline,
)
from articulatory.render.scene import Scene, at
from articulatory.render.section import Section
from articulatory.shape.mesh import unit
from articulatory.tract.animation import Clip
from articulatory.tract.constrictions import contacts
from articulatory.tract.measures import AIRFLOWS


class Drawing:
    def __init__(self, clip: Clip) -> None:
        self.scene = Scene(clip)
        self.section = Section(self.scene)
        self.readings = Readings(clip.tongue)
        lines = [layer.line for layer in self.section.layers]
        self.lines, self.ends = np.concatenate(lines), np.cumsum([len(line) for line in lines]).tolist()
        other = clip.compared and Scene(clip.compared)
        self.other = other and (Section(other).articulators, other.weights)

    def outlines(self, frame: int) -> Floats:
        """(points, 3) of one layer after another."""
        return at(self.lines, self.scene.weights[frame])

    def draw_layers(self, canvas: Canvas, points: Floats, thickness: float = 1) -> None:
        """`points` are the outlines as the canvas sees them."""
        for layer, start, end in zip(self.section.layers, [0, *self.ends], self.ends, strict=False):
            canvas.line(points[start:end], layer.fill, layer.stroke, thickness * layer.width)

    def coils(self, frame: int) -> Floats:
        coils = self.scene.measured[frame]
        return coils[np.isfinite(coils).all(axis=1)]

    def draw(self, canvas: Canvas, frame: int) -> None:
        section, weights = self.section, self.scene.weights[frame]
        fold = section.fold
        canvas.line(at(fold.line, weights)[:, 1:], fold.fill, fold.stroke, fold.width)
        self.draw_layers(canvas, self.outlines(frame)[:, 1:])
        if self.readings.voiced[frame]:
            canvas.line(at(section.voice, weights)[:, 1:], None, COLOURS["voice"], 0.8)
        for organ, target in section.contact_pairs:
            points = at(target, weights)
            canvas.dots(points[contacts(at(organ, weights), points), 1:], 1.1, COLOURS["contact"])
        self._draw_breath(canvas, frame)
        if self.other:
            for line in self.other[0]:
                points = at(line, self.other[1][min(frame, len(self.other[1]) - 1)])
                canvas.line(points[:, 1:], None, COLOURS["other"], 0.8)
        made = self.readings.articulation(frame / FRAME_RATE)
        if made and made.point is not None and abs(frame - made.frame) <= MARKED * FRAME_RATE:
            turn = np.linspace(0, 2 * np.pi, 40)
            ring = made.point + 4.5 * np.column_stack([np.cos(turn), np.sin(turn)])
            canvas.line(ring, None, COLOURS["contact_ink"], 0.55)
        coils = self.coils(frame)[:, 1:]
        canvas.dots(coils, 1.5, COLOURS["ink"])
        canvas.dots(coils, 1.1, COLOURS["coil"])

    def _draw_breath(self, canvas: Canvas, frame: int) -> None:
        airflow, stop = AIRFLOWS[self.readings.airflow[frame]], self.readings.stops[frame]
        if airflow == "none":
            return
        airways = self.section.airways
        way = at(airways.get(airflow, airways["oral"]), self.scene.weights[frame])[:, 1:]
        if stop > NOWHERE:
            way = way[: np.flatnonzero(way[:, 0] > stop).max(initial=0)]
        marks = np.arange(
            0 if stop > NOWHERE else int(frame * DRIFT / FRAME_RATE) % STRIDE, len(way) - 1, STRIDE
        )
        onward = unit(way[marks + 1] - way[marks])
        tails, aside = way[marks] - 1.3 * onward, onward[:, ::-1] * (1, -1)
        arrows = np.stack(
            [tails + aside, way[marks], tails - aside, np.nan * tails], axis=1
        )  # NaN lifts the pen
        if len(marks):
            canvas.line(arrows.reshape(-1, 2), None, COLOURS["breath"], 0.5)


def draw_palatogram(canvas: Canvas, touched: Mask) -> None:
    """In a square from (0, 0) to (10, 10), with the incisors at the top."""
    canvas.line(palate_outline(), COLOURS["air"], COLOURS["bone_edge"], 0.12)
    spots = electrode_positions()
    canvas.dots(spots[~touched], 0.16, COLOURS["bone_edge"])
    canvas.dots(spots[touched], 0.44, COLOURS["contact_ink"])
