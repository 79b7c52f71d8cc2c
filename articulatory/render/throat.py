"""The surfaces behind the mouth, swept sideways from the outlines of head.py."""

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.render.head import Head
from articulatory.render.lines import beside, evenly, smooth
from articulatory.render.sheets import Body, bell, ramp, sheet
from articulatory.shape.mesh import rim

# Rows of the pharynx and larynx: mm forward to the far end, half the width, and how far round it goes.
# Level with the mouth it is open in front.
PHARYNX = [
    (34, 17, 0.6),
    (30, 17, 0.6),
    (30, 22, 0.56),
    (40, 26, 0.55),
    (44, 25, 0.6),
    (40, 21, 0.8),
    (30, 17, 1),
]
# The same below the wall, after the mm (backward, up) from its end.
LARYNX = [(1, -5, 25, 12), (1, -11, 23, 9), (-6, -13, 16, 6), (-6, -15.5, 16, 2.5), (-5, -19, 16, 7),
          (-2, -26, 18, 9), (0, -33.5, 18, 9)]  # fmt: skip


def pharynx(head: Head, bottom: float) -> Body:
    """With larynx and windpipe, down to the z at which the model is cut off."""
    back = np.concatenate(
        [evenly(head.wall, count=len(PHARYNX)), beside(head.neck, *(row[:2] for row in LARYNX))]
    )
    back[:, 0, 2] = back[:, 0, 2].clip(bottom)
    back[-1, 0, 2] = bottom
    sizes = np.array([*PHARYNX, *((*row[2:], 1) for row in LARYNX)])
    rows = np.linspace(0, len(back) - 1, 3 * len(back) - 2)
    reach, width, turn = (np.interp(rows, np.arange(len(back)), size)[:, None] for size in sizes.T)
    blend = np.maximum(1 - np.abs(rows[:, None] - np.arange(len(back))), 0)
    angle = turn * np.linspace(-np.pi, np.pi, 25)
    grid = np.repeat(np.tensordot(blend, back, 1)[:, None], angle.shape[1], axis=1)
    grid[..., 0, 0] += width * np.sin(angle)
    grid[..., 0, 1] += 0.6 - reach * (1 - np.cos(angle)) / 2
    return sheet(grid)


def nasal_cavity(head: Head) -> Body:
    """Its right wall, with the two large conchae."""
    floor = head.nasal_floor()
    floor = evenly(floor[: floor[:, 0, 1].argmax() + 1], count=36)
    roof = evenly(smooth(np.concatenate([head.nasal_roof(), evenly(head.wall, 8)[1:3]])), count=36)
    share = np.linspace(1, 0, 25)[:, None]
    grid = floor + share[..., None, None] * (roof - floor)
    along = np.linspace(0, 1, 36)
    depth = (1.5 + 10 * ramp(along, 0.1, 0.4)) * np.sin(np.pi * share).clip(0) ** 0.4
    for height, middle, length in ((0.27, 0.5, 0.3), (0.62, 0.53, 0.24)):
        ends = (1 - ((along - middle) / length) ** 2).clip(0)
        depth -= 5 * bell(share, height - 0.08 * (1 - ends), 0.1) * ramp(ends, 0, 0.9)
    grid[..., 0, 0] -= depth.clip(0)
    return sheet(grid)


def velum(head: Head, palate: Body) -> Body:
    """Its back, from the knee down, which meets the palate's mesh along the arches."""
    line = head.cut["nasal_floor"]
    line = evenly(line[line[:, 0, 1].argmax() :], count=10)
    border = palate.modes[rim(palate.faces)] if len(rim(palate.faces)) else palate.modes
    across = line[-1, 0, 0] + 21 * np.linspace(-1, 1, 21) * np.abs(np.linspace(-1, 1, 21)) ** 0.5
    nearness = border[:, 0, 1] - 6 * np.abs(border[:, 0, 0] - across[:, None])
    edge = border[nearness.argmax(axis=1)]
    share = np.linspace(0.5, 1, len(line))[:, None, None, None]
    grid = line[:, None] + share * (edge - line[-1])
    grid[..., 0, 0] = (
        line[-1, 0, 0] + (edge[:, 0, 0] - line[-1, 0, 0]) * np.linspace(0.7, 1, len(line))[:, None]
    )
    return sheet(grid[:, ::-1])


def epiglottis(head: Head) -> Body:
    """A leaf, curled backward at its edges."""
    outline = evenly(smooth(head.epiglottis()[:-1], closed=True), count=30)
    across = np.sin(np.linspace(-np.pi / 2, np.pi / 2, 15))[:, None]
    stalk = outline.mean(axis=0)
    grid = stalk + np.sqrt(1 - across**2)[..., None, None] ** 0.6 * (outline - stalk)
    grid[..., 0, 0] += 11 * across
    grid[..., 0, 1] += 2 * across**2
    return sheet(np.concatenate([grid, grid[:, :1]], axis=1))


def rooted(tongue: Body, base: Floats) -> Body:
    """The tongue with its open underside drawn down to `base`, a line from the root to the jaw."""
    opening = rim(tongue.faces)
    if not len(opening):
        return tongue
    sides = tongue.faces[:, [1, 0, 2, 1, 0, 2]].reshape(-1, 2).astype(np.int64)
    sides = sides[np.isin(sides, opening).all(axis=1)]
    sides = np.searchsorted(opening, sides[~np.isin(sides @ [2**32, 1], sides @ [1, 2**32])])
    edge, line = tongue.modes[opening], evenly(smooth(base), count=200)
    forward = (edge[:, 0, 1].max() - edge[:, 0, 1]) / np.ptp(edge[:, 0, 1])
    ends = line[(199 * np.arccos(1 - 2 * forward) / np.pi).astype(int)]
    modes, faces, before = [tongue.modes], [tongue.faces], opening
    for step, share in enumerate(np.linspace(0, 1, 7)[1:]):
        modes.append(edge + (ends - edge) * np.array([share**1.7, share, share], np.float32))
        ring = len(tongue.modes) + step * len(opening) + np.arange(len(opening))
        (a, b), (c, d) = before[sides].T, ring[sides].T
        faces += [np.column_stack([a, b, d]), np.column_stack([a, d, c])]
        before = ring
    return Body(np.concatenate(modes), np.concatenate(faces))
