"""Self-contained HTML reports: headings, text, tables, figures and sound in one file."""

from base64 import b64encode
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from io import BytesIO
from math import isnan
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, Self

from articulatory.core.files import PathLike, write_text

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Report:
    """Blocks appear in the order of the calls, which chain. All text is escaped."""

    def __init__(self, title: str) -> None:
        self.title = title
        self._blocks: list[dict[str, Any]] = []

    def heading(self, text: str) -> Self:
        return self._add("heading", text=text)

    def text(self, text: str) -> Self:
        return self._add("text", text=text)

    def verdict(self, text: str, *, good: bool) -> Self:
        return self._add("verdict", text=text, good=good)

    @contextmanager
    def side_by_side(self) -> Iterator[None]:
        """The blocks added within share a row, where the page is wide enough."""
        self._add("row")
        yield
        self._add("end")

    def drawing(self, svg: str, caption: str = "") -> Self:
        return self._add("drawing", data=b64encode(svg.encode()).decode(), text=caption)

    def table(self, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Self:
        """Floats get two decimals, or three figures below 1; None and NaN show as a dash."""
        return self._add("table", header=header, rows=[[_cell(value) for value in row] for row in rows])

    def figure(self, figure: "Figure", caption: str = "") -> Self:
        picture = BytesIO()
        figure.savefig(picture, format="png", dpi=144)
        data, inches = b64encode(picture.getvalue()).decode(), figure.get_figwidth()
        return self._add("figure", data=data, text=caption, inches=round(inches, 2))

    def audio(self, wav: bytes, caption: str = "") -> Self:
        return self._add("audio", data=b64encode(wav).decode(), text=caption)

    def save(self, path: PathLike) -> None:
        from jinja2 import Template

        source = files("articulatory.core").joinpath("report.html").read_text("utf-8")
        write_text(path, Template(source, autoescape=True).render(title=self.title, blocks=self._blocks))

    def _add(self, kind: str, **content: object) -> Self:
        self._blocks.append({"kind": kind, **content})
        return self


def _cell(value: object) -> str:
    if value is None or (isinstance(value, Real) and isnan(value)):
        return "–"
    if isinstance(value, Real) and not isinstance(value, Integral):
        return format(value, ".2f" if abs(float(value)) >= 1 else ".3g")
    return str(value)
