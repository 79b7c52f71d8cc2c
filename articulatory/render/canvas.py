"""Antialiased lines, fills and text on an array of pixels, by matplotlib's rasteriser and its own font."""

from collections.abc import Sequence
from functools import cache, lru_cache

import matplotlib
import numpy as np
from matplotlib.backend_bases import RendererBase
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties, get_font
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Bbox
from numpy.typing import ArrayLike

FONT = f"{matplotlib.get_data_path()}/fonts/ttf/DejaVuSans.ttf"  # it has all of the IPA


class Canvas:
    """A rectangle of a picture. Positions are (right, up) in units of `scale` pixels from `origin`."""

    def __init__(
        self, renderer: RendererBase, box: Bbox, origin: ArrayLike = (0, 0), scale: float = 1.0
    ) -> None:
        self.renderer, self.scale = renderer, scale
        self.transform = Affine2D().scale(scale).translate(*(box.p0 + origin)).frozen()
        self.pen = renderer.new_gc()
        self.pen.set_clip_rectangle(box)
        self.pen.set_joinstyle("round")
        self.pen.set_capstyle("round")
        self.pen.set_snap(False)

    @classmethod
    def showing(cls, renderer: RendererBase, box: Bbox, bounds: Sequence[float]) -> "Canvas":
        """With (left, bottom, right, top) as large as fits, in the middle."""
        drawn = Bbox.from_extents(*bounds)
        scale = min(box.width / drawn.width, box.height / drawn.height)
        return cls(renderer, box, np.subtract(box.size, scale * np.add(drawn.p0, drawn.p1)) / 2, scale)

    def line(
        self, points: ArrayLike, fill: str | None = None, stroke: str | None = None, width: float = 0
    ) -> None:
        """A line with a `fill` is closed."""
        points = np.asarray(points)
        path = Path(np.concatenate([points, points[:1]]), closed=True) if fill else Path(points)
        self._draw(path, fill, stroke, width)

    def box(self, left: float, bottom: float, right: float, top: float, fill: str) -> None:
        self.line([(left, bottom), (right, bottom), (right, top), (left, top)], fill)

    def dots(self, points: ArrayLike, radius: float, fill: str) -> None:
        if np.size(points):
            circle = Path.unit_circle()
            rings = np.reshape(points, (-1, 1, 2)) + radius * np.asarray(circle.vertices)
            self._draw(Path(rings.reshape(-1, 2), np.tile(np.asarray(circle.codes), len(rings))), fill)

    def text(
        self, text: str, x: float, y: float, size: float, fill: str, *, room: float, anchor: float = 0
    ) -> None:
        """`anchor` is the share of the text that lies left of x. It is squeezed to fit into `room`."""
        outline, length = _outline(text)
        width = min(size * length, room)
        if length:
            points = np.asarray(outline.vertices) * (width / length, size) + (x - anchor * width, y)
            self._draw(Path(points, outline.codes), fill)

    def _draw(self, path: Path, fill: str | None, stroke: str | None = None, width: float = 0) -> None:
        self.pen.set_linewidth(width * self.scale if stroke else 0)
        if stroke:
            self.pen.set_foreground(_rgba(stroke), isRGBA=True)
        self.renderer.draw_path(self.pen, path, self.transform, _rgba(fill) if fill else None)


_rgba = cache(to_rgba)


@lru_cache(maxsize=1024)
def _outline(text: str) -> tuple[Path, float]:
    """The outline at size 1, and its length. Characters that the font lacks show as "?"."""
    known = get_font(FONT).get_char_index
    text = "".join(letter if known(ord(letter)) else "?" for letter in " ".join(text.split()))
    points, codes = text_to_path.get_text_path(FontProperties(fname=FONT), text, ismath=False)
    points = np.reshape(points, (-1, 2)) / text_to_path.FONT_SCALE
    return Path(points, codes), float(points[:, 0].max(initial=0))
