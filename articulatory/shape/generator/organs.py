"""Palate, teeth, gums, lips and pharynx of an average adult, with the teeth together and the lips closed.

Sections are (outward, z) mm from the line where the upper teeth leave the gum on the tongue's side.
"""

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.shape.generator.curves import bell, graph, loop, mirrored, ramp, resample
from articulatory.shape.mesh import Mesh
from articulatory.shape.midline import arc_lengths

# (y, z): gum, alveolar ridge, vault, end of the hard palate (46), raised velum, uvula.
PALATE = [
    (-2, -0.5), (0, 0), (4, 1.3), (8, 2.9), (12, 6.2), (17, 10.1), (24, 12.9), (32, 13.7), (40, 13),
    (47, 11.4), (54, 8.9), (60, 5.5), (65, 1), (68.5, -4.5), (70, -8.5),
]  # fmt: skip
NASAL_FLOOR = [
    (-2, 17), (8, 19), (24, 19), (44, 18.3), (57, 18), (69, 16.3), (77.3, 10), (76.4, 2), (74.6, -4.4),
    (73, -8.8), (71.2, -9.7), (70, -8.5),
]  # fmt: skip
PHARYNX = [(73, 25), (76.8, 17), (78, 7), (78, -8), (77, -24), (76.5, -40), (77.5, -58)]
ARCH = [
    (0, 0),
    (5, 0.8),
    (10, 3.4),
    (14, 8),
    (16.6, 14),
    (18.7, 21),
    (20.6, 29),
    (22.8, 39),
    (24.2, 47),
]  # x, y
# Widths along that line, from the central incisor to the second molar.
UPPER_WIDTHS = (6.2, 5, 6.2, 6.8, 6.8, 10.5, 10)
LOWER_WIDTHS = (4.8, 4.9, 5.6, 6.6, 7, 11, 10.5)

# Each as (at the incisors, at the molars).
UPPER_TEETH = (
    [(0, 0.4), (1.6, -2.4), (3.8, -5.4), (5.4, -8.3), (6.8, -8.3), (7.8, -4), (7.2, 1.5), (3, 4)],
    [(0.3, 0), (0, -3.6), (2, -6.8), (5, -5.8), (8.2, -7.4), (10.3, -4), (9.8, 0.8), (5, 3)],
)
LOWER_TEETH = (
    [
        (-2.6, -14.5),
        (-1, -11.5),
        (0.6, -8.3),
        (1.5, -5.5),
        (2.8, -5.5),
        (3.6, -9.5),
        (2.8, -15),
        (-0.5, -17.5),
    ],
    [(-0.3, -13), (-0.8, -9.8), (0.8, -6.8), (3.6, -7.6), (6.4, -6.6), (9, -10), (8.8, -14), (4, -16)],
)
UPPER_GUM = (
    [(-0.6, 1), (1.5, 0.2), (6.8, 0), (8, 3), (6.5, 9), (5, 15.5), (0, 16), (-2, 8)],
    [(0, 0.5), (2, -0.4), (9.5, -0.6), (11, 2), (10.8, 5.5), (9, 9), (4, 9.5), (0.8, 5)],
)
LOWER_GUM = (
    [(-3.2, -14.8), (-1, -13.6), (3, -13.8), (3, -21), (3.6, -34), (0, -42), (-6.5, -36), (-6, -23)],
    [(-0.6, -13.4), (2, -12.4), (8.6, -12.8), (10.4, -17), (10.5, -25), (7.5, -31), (3, -27), (1, -19)],
)
UPPER_LIP = [
    (8.6, -3),
    (10, -6.9),
    (14, -7.6),
    (18.5, -5.6),
    (20, -1),
    (17.8, 6),
    (16.5, 14),
    (9, 14),
    (8.8, 5),
]
LOWER_LIP = [
    (6, -12),
    (9, -8.4),
    (13.5, -7.6),
    (17.8, -9.6),
    (18.6, -14.5),
    (14.5, -20),
    (12, -27),
    (5.4, -27),
    (4.8, -19),
]
LIP_LINE = -7.6  # z


def organs() -> dict[str, Mesh]:
    """Every part of mouth.PARTS."""
    return {
        "palate": _palate(),
        "upper_teeth": _teeth(UPPER_TEETH, UPPER_WIDTHS),
        "lower_teeth": _teeth(LOWER_TEETH, LOWER_WIDTHS),
        "upper_lip": _lip(UPPER_LIP),
        "lower_lip": _lip(LOWER_LIP),
        "upper_gum": _gum(UPPER_GUM, UPPER_WIDTHS),
        "lower_gum": _gum(LOWER_GUM, LOWER_WIDTHS),
        "nasal_floor": _wall(NASAL_FLOOR, 8, (-1.5, -1.5)),
        "pharynx": _wall(PHARYNX[::-1], 21, (-9, 0)),
    }


def palate_height(x: Floats, y: Floats) -> Floats:
    """z of the roof of the mouth: a vault between the teeth, then the arch of the soft palate."""
    arch = resample(np.array(ARCH, float), 100)
    half_width = np.interp(y, arch[:, 1], arch[:, 0]) + 2.5
    midline = graph(PALATE, y)
    rim = np.minimum(-0.5, midline - 11 * ramp(y, 30, 50))
    vault = (1 - np.minimum(np.abs(x) / half_width, 1) ** 2.5) ** 1.5
    return rim + (midline - rim) * vault


def _palate() -> Mesh:
    across = np.linspace(0, 1, 17)[:, None] ** 1.25
    y = resample(np.array(PALATE, float), 52)[:, 0]
    arch = resample(np.array(ARCH, float), 100)
    x = across * (np.interp(y + 2.5, arch[:, 1], arch[:, 0]) + 1.5) * (1 - 0.15 * ramp(y, 48, 70))
    # Only the uvula reaches the last row's depth; beside it the free edge arches forward.
    y = y - np.maximum(y - 46, 0) * 0.27 * (1 - bell(x, 0, 3.2))
    sheet = mirrored(np.stack([x, y, palate_height(x, y)], axis=-1))
    return Mesh(sheet.vertices, sheet.faces[:, ::-1])


def _wall(midline: list, half_width: float, curl: tuple[float, float]) -> Mesh:
    """A sheet whose edges lie `curl` (y, z) from its midline."""
    across = np.linspace(0, 1, 6)[:, None, None]
    line = np.insert(resample(np.array(midline, float), 60 if half_width < 10 else 24), 0, 0, axis=1)
    return mirrored(line + across * [half_width, 0, 0] + across**2.5 * [0, *curl])


def _sweep(along: Floats, sections: Floats) -> Mesh:
    """The tube with these (rows, points, 2) sections at these distances along the dental arch."""
    half = np.array(ARCH, float)
    arch = resample(np.concatenate([half[:0:-1] * [-1, 1], half]), 401)
    outward = np.gradient(arch, axis=0)[:, ::-1] * [1, -1]
    outward /= np.linalg.norm(outward, axis=1, keepdims=True)
    length = arc_lengths(arch[200:])
    at, out = (
        np.column_stack([np.interp(along, length, axis) for axis in line[200:].T]) for line in (arch, outward)
    )
    rows = np.dstack([at[:, None] + sections[..., :1] * out[:, None], sections[..., 1]])
    rows[0, :, 0] = 0
    tube = mirrored(rows, tube=True)
    outside_in = np.linalg.det(tube.vertices[tube.faces]).sum() < 0
    return Mesh(tube.vertices, tube.faces[:, ::-1] if outside_in else tube.faces)


def _row_of_teeth(shapes: tuple[list, list], widths: tuple[float, ...], steps: int) -> tuple[Floats, ...]:
    """Distances along the arch, the plain sections there, and how near each is to a gap (0 to 1)."""
    position = np.arange(len(widths) * steps + 1) / steps
    position -= 0.1 * np.sin(2 * np.pi * position)  # more rows at the gaps, where the surface turns
    along = np.interp(position, np.arange(len(widths) + 1), np.cumsum([0, *widths]))
    molar = ramp(along, 9, 28)[:, None, None]
    sections = (1 - molar) * loop(shapes[0], 16) + molar * loop(shapes[1], 16)
    return along, sections, np.abs(2 * (position % 1) - 1)[:, None, None]


def _teeth(shapes: tuple[list, list], widths: tuple[float, ...]) -> Mesh:
    along, sections, gap = _row_of_teeth(shapes, widths, 6)
    # The notch between the central incisors is shallow, so that a midsagittal cut shows a whole tooth.
    pinch = gap**4 * (0.14 + 0.3 * ramp(along, 0, 8)[:, None, None]) * [1, 0.55]
    return _sweep(along, sections + pinch * (sections.mean(axis=1, keepdims=True) - sections))


def _gum(shapes: tuple[list, list], widths: tuple[float, ...]) -> Mesh:
    along, sections, gap = _row_of_teeth(shapes, widths, 4)
    # The gum rises to a point between each pair of teeth.
    to_bite = LIP_LINE - sections[..., 1]
    sections[..., 1] += np.sign(to_bite) * bell(np.abs(to_bite), 6, 2.5) * (1.6 * gap[..., 0] ** 2 - 1.2)
    return _sweep(along * (1 + 0.04 * ramp(along, 44, 52)), sections)


def _lip(section: list) -> Mesh:
    """A lip tapers to the corner of the mouth, in front of the first premolar."""
    share = np.sin(np.linspace(0, np.pi / 2, 14))
    size = np.maximum(1 - share**2.2, 0.004)[:, None, None] ** [0.55, 0.7]
    corner = np.array([11, LIP_LINE])
    return _sweep(19 * share, corner + size * (loop(section, 27) - corner))
