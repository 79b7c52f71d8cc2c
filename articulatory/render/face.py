"""The lower face of an average adult, with lips that open, round, spread and tuck.

It is two sheets that meet at the lips. Each runs from the edge of the model over the skin and the
vermilion, and on inside as the lining of lip and cheek. It is made once, around the built-in mouth, and
scene.py fits it to any other. Positions are (x, y, z) mm.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.render.lighting import COLOURS, rgb
from articulatory.render.sheets import bell, grid_faces, ramp, spline

LIP_LINE = -7.6  # z
OPENING = 20.0  # x of the corner of the opening between neutral lips
CORNER = 25.5  # x of the corner of the vermilion
TOP, BOTTOM, BACK = 50.0, -92.0, 102.0  # where the model is cut off
# The skin without nose and lips. Each row runs from the midline round to the back, and a point is (x, y),
# or (x, y, z) where the row rises along the jaw. Columns are counted as mm along the lips, then on.
COLUMNS = (0, 12, 25, 40, 58, 82, 114, 150)
SKIN: dict[float, list[tuple[float, ...]]] = {
    -92: [(0, 49), (6, 49.7), (12, 52), (18, 56), (25, 61), (34, 69), (46, 83), (56, BACK)],
    -78: [(0, 44), (6, 45), (12, 48), (18, 52), (25, 57), (34, 66), (45, 81), (54, BACK)],
    -65: [(0, 38), (6, 38.5), (12, 41), (18, 45), (25, 51), (34, 61), (46, 79), (54, BACK)],
    -58: [(0, 23), (6, 23.5), (12, 26), (18, 31, -57), (25, 39, -55), (35, 54, -53), (47, 75, -52),
          (55, BACK, -55)],
    -54: [(0, 3), (8, 4), (15, 9, -53), (22, 18, -51), (30, 31, -48), (39, 49, -45), (49, 72, -42),
          (56, BACK, -46)],
    -48: [(0, -9), (10, -7), (19, 0, -46), (27, 12, -44), (35, 26, -41), (45, 46, -37), (53, 71, -32),
          (57, BACK, -36)],
    -37: [(0, -13.5), (11, -11.3), (22, -2.5), (31, 9, -35), (41, 24, -32), (51, 44, -28), (57, 70, -23),
          (58, BACK, -26)],
    -24: [(0, -12), (12, -9.5), (24, -1.5), (35, 8), (45, 21, -22), (55, 42, -19), (61, 69, -16),
          (59, BACK, -17)],
    LIP_LINE: [(0, -15), (12, -12.3), (25, -3.5), (37.5, 4), (49, 17), (59, 39), (64, 68), (61, BACK)],
    6: [(0, -16), (12, -13), (25, -5), (38.5, 2), (51, 15), (62, 37), (67, 68), (63, BACK)],
    16: [(0, -15), (12, -11.3), (25, -4), (39, 1), (53, 13), (64, 35), (69, 68), (66, BACK)],
    30: [(0, -8), (12, -5.5), (25, -1.5), (40, 1.5), (54, 12), (66, 33), (71, 68), (70, BACK)],
    50: [(0, -2), (12, 0), (25, 4), (40, 6), (55, 14), (67, 34), (73, 68), (73, BACK)],
}  # fmt: skip
# Where the lining lies beside the teeth, for the same columns.
LINING = [(0, -8.6), (11, -6.4), (22, 2.5), (28, 14), (33, 28), (36, 42), (35, 54), (25, 62)]
# Rows through a lip, from where the lips touch: mm from the lip line, and mm in front of the plain skin.
# The row numbered BORDER is the edge of the vermilion.
UPPER_LIP = [(0, -2), (0.35, 0.2), (1.2, 2), (2.6, 3.4), (4.3, 4.1), (6, 4.3), (7.3, 4.2), (8, 3.7),
             (9.3, 2.6), (11, 1.6), (13, 0.8), (15.5, 0.3), (18, 0)]  # fmt: skip
LOWER_LIP = [(0, -2), (0.35, 0.2), (1.2, 2), (2.8, 3.7), (4.8, 4.7), (7, 4.6), (8.8, 3.7), (9.6, 3),
             (11, 1.7), (13, 0.3), (15, -0.4), (17.5, -0.4), (20, 0)]  # fmt: skip
BORDER = 6
# Rows inside: mm from the lip line, and the share of the way from the lips' edge to the lining.
INSIDE = [(0, 0.4), (0.7, 0.75), (2.5, 0.97), (6, 1), (10, 1), (14, 1.05), (17, 1.6)]


@dataclass(frozen=True, eq=False)
class Face:
    vertices: Floats
    faces: Ints
    colours: Floats  # (vertices, 3) sRGB
    gloss: Floats  # from 0 to 1
    inside: Floats  # 1 on the lining, which lies in the shadow of the lips
    lip: Ints  # 1 on the upper lip, -1 on the lower one, else 0
    carried: dict[str, Floats]  # (vertices,) the share of each face coil's movement
    shapes: dict[str, Floats]  # (vertices, 3) for a full "tuck", and each mm of "rounding" and "spreading"
    profiles: tuple[Ints, Ints]  # the midline from the top to the upper gum, and from the bottom to the lower


@cache
def average_face() -> Face:
    columns = np.r_[np.linspace(0, 18, 16), 19, 19.7, OPENING, 20.8, 22, 23.3, 24.5, CORNER]
    columns = np.r_[columns, np.geomspace(27, COLUMNS[-1], 19)]
    upper = _sheet(1, columns, UPPER_LIP, np.r_[np.arange(12, 30, 0.9), np.linspace(30.5, TOP, 10)])
    lower = _sheet(-1, columns, LOWER_LIP, np.r_[np.linspace(-31, -58, 17), np.linspace(-59.5, BOTTOM, 9)])
    fields = {name: np.concatenate([upper[name], lower[name][::-1]]) for name in upper}
    # From here on the rows run from the top, over the upper lip inwards, and back out over the lower one.
    fields = {name: np.concatenate([_mirrored(name, rows), rows], axis=1) for name, rows in fields.items()}
    rows, width = fields["gloss"].shape
    index = np.arange(rows * width).reshape(rows, width)
    split, inner = len(upper["gloss"]), len(INSIDE) + 1
    edges, cheek = (split - inner, split + inner - 1), np.abs(np.r_[columns[:0:-1], columns]) >= OPENING
    index[edges[1], cheek] = index[edges[0], cheek]
    faces, middle = grid_faces(index), width // 2
    faces[:, :middle] = grid_faces(index[:, ::-1])[:, ::-1][:, :middle, :, ::-1]  # diagonals mirror too
    kept = np.ones(faces.shape[:2], bool)
    kept[split - 1] = False
    kept[np.ix_([edges[0], edges[1] - 1], cheek[:-1] & cheek[1:])] = False
    flat = {name: values.reshape(rows * width, *values.shape[2:]) for name, values in fields.items()}
    return Face(
        flat["vertices"],
        faces[kept].reshape(-1, 3),
        flat["colours"],
        flat["gloss"],
        flat["inside"],
        flat["lip"],
        {coil: flat[coil] for coil in ("jaw", "upperlip", "lowerlip")},
        {name: flat[name] for name in ("rounding", "spreading", "tuck")},
        (index[:split, middle], index[: split - 1 : -1, middle]),
    )


def _mirrored(name: str, rows: Floats) -> Floats:
    return rows[:, :0:-1] * (-1, 1, 1) if rows.ndim == 3 and name != "colours" else rows[:, :0:-1]


def _sheet(side: int, columns: Floats, lip: list[tuple[float, float]], beyond: Floats) -> dict[str, Floats]:
    """The left half of the upper (`side` 1) or lower (-1) sheet, in rows from its far edge to the gum."""
    height, bulge = np.array([*lip, *((abs(z - LIP_LINE), 0) for z in beyond)])[::-1].T[..., None]
    border, x = lip[BORDER][0], columns[None]
    # Rows follow the edge of the vermilion, which tapers to the corner and has Cupid's bow above.
    lens = (1 - (x / CORNER) ** 2).clip(0)
    taper = 0.1 + 0.9 * lens**0.8 + (side > 0) * (0.06 * bell(x, 5.5, 3) - 0.09 * bell(x, 0, 2.8))
    taper += 0.7 * ramp(x, CORNER - 1, 42)
    vermilion = np.minimum(height / border, 1)
    away = height - (1 - taper) * border * vermilion * ramp(height, 28, border)
    skin = _skin(columns, LIP_LINE + side * away)
    fullness = ramp(x, CORNER + 3, 2) ** 0.8 * (1 - ramp(x, 21, CORNER) * bell(away, 0, 2))
    skin[..., 1] -= bulge * np.where(bulge > 0, fullness, 0.4 * ramp(x, CORNER, 20) + 0.6 * lens)
    skin[..., 1] += 1.1 * bell(x, CORNER, 2.4) * bell(away, 0, 2.6)  # the pit at the corner
    # The lip line dips under the upper lip's tubercle, which is where the midline's lips meet.
    skin[..., 2] += bell(away, 0, 4) * (0.25 if side > 0 else 0.1) * ramp(x, 0, 9) * ramp(x, CORNER, 15)
    colours = np.broadcast_to(rgb(COLOURS["complexion"]), skin.shape)
    colours = _mix(colours, "flush", 0.3 * bell(x, 42, 13) * bell(skin[..., 2], 16, 14))
    if side > 0:
        philtrum = ramp(height, border - 1, border + 2) * ramp(height, 23, 15)
        skin[..., 1] += philtrum * (0.7 * bell(x, 0, 2.2) - 0.35 * bell(x, 4.8, 1.7))
        rise, nostril = _nose(*np.moveaxis(skin, -1, 0))
        skin[..., 1] -= rise
        colours = _mix(colours, "nostril", nostril)
    red = ramp(height, border + 0.9, border - 0.3) * ramp(x, CORNER + 0.8, CORNER - 2.5)
    colours = _mix(colours, "vermilion", red)
    colours = _mix(colours, "nostril", 0.6 * bell(height, 0, 0.45) * ramp(x, CORNER, CORNER - 3))

    depth, share = np.hsplit(np.array(INSIDE), 2)
    lining = spline(COLUMNS, columns) @ np.array(LINING)
    lining[:, 1] += (side < 0) * 2.6 * ramp(columns, 40, 10)  # the lower teeth stand further back
    edge = skin[-1, :, :2]
    inward = (lining - edge) * np.minimum(share, 1)[..., None]
    inward += (share - 1).clip(0)[..., None] * 5 * (lining - edge) / np.hypot(*(lining - edge).T)[:, None]
    inner = np.dstack([edge + inward, skin[-1, :, 2] + side * depth])

    def both(outer: Floats | float, within: Floats | float) -> Floats:
        return np.concatenate([np.broadcast_to(outer, away.shape), np.broadcast_to(within, inner.shape[:2])])

    vertices = np.concatenate([skin, inner])
    return {
        "vertices": vertices,
        "colours": np.concatenate([colours, _mix(np.broadcast_to(rgb(COLOURS["vermilion"]), inner.shape),
                                                 "mucosa", ramp(share, 0.3, 1) + 0 * x)]),
        "gloss": both(0.12 + 0.5 * red, 0.5),
        "inside": both(0, ramp(share, 0, 0.9)),
        "lip": side * (both(height, 0) <= border + 1) * (x <= CORNER),
        **_movements(side, vertices, x, both(away, 1.25 * depth), both(height / border, 0)),
    }  # fmt: skip


def _skin(columns: Floats, levels: Floats) -> Floats:
    """(rows, columns, 3) for (rows, columns) of the z that each row has on the midline."""
    table: Floats = np.array([[[*point, z][:3] for point in row] for z, row in SKIN.items()], np.float64)
    whole = np.concatenate([table[:, :0:-1] * (-1, 1, 1), table], axis=1)
    rows = spline(np.r_[-np.array(COLUMNS[:0:-1]), COLUMNS], columns) @ whole
    skin = np.einsum("rck,kcx->rcx", spline(list(SKIN), levels), rows)
    # Along the lips a column is its x exactly, so that the opening is as wide as its channel says.
    skin[..., 0] += (columns - skin[..., 0]) * ramp(columns, 36, CORNER) * bell(levels, LIP_LINE, 6)
    return skin


def _nose(x: Floats, y: Floats, z: Floats) -> tuple[Floats, Floats]:
    """How far the nose stands in front of the plain skin, and where the nostril is."""
    levels = [12, 14.5, 16.5, 19, 22, 26, 30, 35, 42, 50]
    ridge = (spline(levels, z) @ np.array([0, 0.6, 3.6, 10.5, 16.8, 21.2, 22.6, 21.5, 18.3, 14])).clip(0)
    width = np.interp(z, [14, 20, 27, 36, 50], [4.5, 7.5, 10.5, 10, 8.8])
    bridge = ridge * np.exp(-(np.abs(x / width) ** 2.4)) * (z > 12)
    wing = 11.5 * ramp(np.hypot((x - 8) / 10.2, (z - 23.3 - 0.1 * (x - 8)) / 8.6), 1.08, 0.1) ** 0.7
    nostril = ramp(np.hypot((x - 7.8) / 4.6, (z - 18.7 + 0.1 * (x - 7.8)) / 2.1), 1.25, 0.55)
    return (bridge**3 + wing**3) ** (1 / 3) - 2 * nostril, 0.85 * nostril


def _mix(colours: Floats, name: str, share: Floats) -> Floats:
    return colours + share[..., None] * (rgb(COLOURS[name]) - colours)


def _rise_and_fall(x: Floats, peak: float, rounded: float, end: float) -> Floats:
    """In proportion to x up to 1 at `peak`, and back to 0 at `end`. The top is `rounded` over some mm."""
    fall = ramp(x, end, peak - rounded) / ramp(np.array(peak), end, peak - rounded)
    return np.where(x < peak, x / peak, fall * np.minimum(x / peak, 1 + rounded / 40))


def _movements(side: int, vertices: Floats, x: Floats, away: Floats, vermilion: Floats) -> dict[str, Floats]:
    """`away` is mm from the lip line. `vermilion` runs from 0 where the lips touch to 1 at their border."""
    _, y, z = np.moveaxis(vertices, -1, 0)
    # As around a crack that is pulled open: an ellipse along the slit, and smooth everywhere else.
    apart = np.sqrt((x + 1j * away) ** 2 - OPENING**2).imag / np.hypot(away, OPENING)
    below = (0.5 - 0.5 * side * np.abs(apart).clip(0, 1)) ** 1.25
    near = ramp(away, 25 if side > 0 else 27, 7) * ramp(x, 62, 22)
    jaw = (1 - near) * below * ramp(z, 30, 5) * ramp(y - 1.2 * (z + 45).clip(-40, 25), 82, 10)

    around = ramp(away, 28 if side > 0 else 36, 0)
    corner = _rise_and_fall(x, CORNER, 8, 75)
    # Rounded lips seal from the corners inwards, so the opening narrows further than the vermilion.
    seal = _rise_and_fall(x, OPENING, 2, CORNER + 2) * np.exp(-2.2 * vermilion)
    seal *= 1 - 0.64 * OPENING / CORNER
    body = np.minimum(vermilion, 1) ** 0.8 * ramp(vermilion, 3.2, 1)
    pout = body * (0.12 * ramp(x, CORNER, 0) + 0.11 * bell(x, 20, 6)) * ramp(x, CORNER + 1.5, CORNER - 7)
    narrow = [
        -0.64 * corner * around - seal,
        -0.3 * corner**2 * around - 0.18 * body * ramp(x, CORNER, 12),
        side * pout,
    ]
    wide = [
        corner * around * CORNER / OPENING,
        corner**2 * around,
        0.3 * corner**2 * around - 0.3 * side * body * ramp(x, CORNER, 0),
    ]
    roll = 0.42 * (side < 0) * ramp(away, 17, 6) * ramp(x, CORNER, 8)  # radians, about the lip's own axis
    axis = vertices[-len(INSIDE) - 1, :, 1]
    tuck = [0 * y, roll * (z - LIP_LINE + 6).clip(-2), roll * (axis - y) * np.minimum(vermilion * 1.5, 1)]
    # A lip gives way to the teeth as it is drawn back, and fills out as it is pushed forward.
    within = np.zeros_like(y)
    within[-len(INSIDE) :] = np.array([0.1, 0.5, 0.9, 1, 1, 0.7, 0])[:, None] * ramp(x, 30, 10)
    narrow[1] = narrow[1] + 0.2 * within
    tuck[1] = tuck[1] * (1 - within) - 3.2 * (side < 0) * within
    return {
        "jaw": jaw,
        "upperlip": near * (1 - below),
        "lowerlip": near * below,
        "rounding": np.dstack(narrow) / 2,
        "spreading": np.dstack(wide) / 2,
        "tuck": np.dstack(tuck),
    }
