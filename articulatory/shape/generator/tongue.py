"""The tongue at rest: its free surface, from the floor of the mouth over the tip to the root."""

import numpy as np
from scipy.ndimage import gaussian_filter1d

from articulatory.core.arrays import Floats, Ints
from articulatory.shape.generator.curves import bell, graph, ramp, resample
from articulatory.shape.mesh import Mesh
from articulatory.shape.midline import arc_lengths

# The midline for [ə] as (y, z) mm: attachment, underside, under the tip, tip, over the tip, blade, front,
# middle, back, upper root, lower root, and the end of the root above the hyoid bone.
OUTLINE = np.array([
    (12, -28), (11.2, -21), (5, -16), (2, -12), (4, -8.3), (10, -5.6), (22, -1.5), (36, 0.5),
    (50, -3), (61, -14), (65, -28), (64, -43),
])  # fmt: skip
HALF_WIDTH = [(0, 13.5), (12, 17), (22, 19.6), (35, 22.8), (48, 25), (66, 24)]  # by y
# Coils as they are usually glued: mm along the surface from the tip, and mm to the side.
COILS = {"T1": (9, 0), "T2": (26, 0), "T3": (44.5, 0), "T4": (60, 0), "TL": (32, 14), "TR": (32, -14)}
EDGE = 1.68  # mm, which makes about 3,000 vertices


def resting_tongue() -> Mesh:
    """A symmetric mesh of near-equilateral triangles. Its first vertices are the midline, front to back."""
    meridians = _meridians()
    depth = np.mean([arc_lengths(line)[-1] for line in meridians])
    count = round(depth / (EDGE * np.sqrt(3) / 2))
    arcs = np.stack([resample(line, count + 1) for line in meridians], axis=1)
    rows = [resample(arc, max(round(arc_lengths(arc)[-1] / EDGE), 2) + 1) for arc in arcs[:-1]]
    rows.append(arcs[-1, :1])
    rows[0][:, 0] = 0
    half = np.concatenate(rows)
    index = np.split(np.arange(len(half)), np.cumsum([len(row) for row in rows])[:-1])
    faces = np.concatenate([_stitch(half, index[row], index[row + 1]) for row in range(count)])
    midline = len(rows[0])
    opposite = np.where(faces < midline, faces, faces + len(half) - midline)[:, ::-1]
    return Mesh(np.concatenate([half, half[midline:] * [-1, 1, 1]]), np.concatenate([faces, opposite]))


def landmarks(vertices: Floats) -> dict[str, int]:
    """The vertices of the tip and of the usual coils."""
    midline = vertices[vertices[:, 0] == 0]
    tip = int(midline[:, 1].argmin())
    along = arc_lengths(midline) - arc_lengths(midline)[tip]
    found = {"tip": tip}
    for coil, (distance, side) in COILS.items():
        spot = midline[np.abs(along - distance).argmin()] + [side, 0, 0]
        found[coil] = int(np.linalg.norm((vertices - spot) * [1, 1, 0.3], axis=1).argmin())
    return found


def _meridians() -> Floats:
    """(outline points, steps, 3) lines from the midline round the side to the middle of the attachment."""
    outline = resample(OUTLINE, 160)
    hub = (outline[0] + outline[-1]) / 2
    angle = np.linspace(0, np.pi / 2, 80)
    # A superellipse: a broad back with steep sides, rounder towards the tip.
    power = 2.7 + 1.3 * ramp(outline[:, :1], 2, 30)
    radius = (np.cos(angle) ** power + np.sin(angle) ** power) ** (-1 / power)
    inset = (radius * np.cos(angle))[..., None]
    # The hollow under the tip fills out towards the sides.
    filled = outline[0] + gaussian_filter1d(np.gradient(outline, axis=0), 12, axis=0).cumsum(axis=0)
    filled -= np.linspace(filled[0] - outline[0], filled[-1] - outline[-1], len(outline))
    profile = filled[:, None] + ramp(inset, 0.45, 1) * (outline - filled)[:, None]
    y, z = np.moveaxis(hub + inset * (profile - hub), -1, 0)
    # The free front overhangs its stalk, and the root narrows into the pharynx.
    stalk = 1 - 0.2 * ramp(z, -12, -30) * ramp(y, 42, 12) - 0.2 * ramp(z, -22, -46) * ramp(y, 40, 66)
    # The sides curve in towards the attachment.
    height = z - np.interp(y, outline[[0, -1], 0], outline[[0, -1], 1])
    x = radius * np.sin(angle) * graph(HALF_WIDTH, y) * stalk * (1 - 0.16 * (1 - height / 18).clip(0) ** 2)
    # The median sulcus, as a swelling on each side of it, which leaves the midline where it is.
    top = ramp(inset[..., 0], 0.5, 0.95) * ramp(z - 0.3 * y, -16, -10) * ramp(y, 3, 16)
    return np.stack([x, y, z + 0.6 * top * (1 - bell(x, 0, 3))], axis=-1)


def _stitch(vertices: Floats, inner: Ints, outer: Ints) -> Ints:
    """Triangles between two rows, always across the shorter diagonal."""

    def span(i: int, j: int) -> float:
        inside = i < len(inner) and j < len(outer)
        return float(np.linalg.norm(vertices[inner[i]] - vertices[outer[j]])) if inside else np.inf

    faces, i, j = [], 0, 0
    for _ in range(len(inner) + len(outer) - 2):
        if span(i + 1, j) < span(i, j + 1):
            faces.append((inner[i], outer[j], inner[i + 1]))
            i += 1
        else:
            faces.append((inner[i], outer[j], outer[j + 1]))
            j += 1
    return np.array(faces)
