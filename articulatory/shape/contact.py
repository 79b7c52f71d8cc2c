"""Where the tongue meets the palate."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.shape.mesh import Mesh
from articulatory.shape.mouth import Mouth

CELL = 0.5  # mm, of the palate's height map
MARGIN = 8  # cells around the palate, over which the map climbs out of the tongue's reach
CLIMB = 5.0  # mm per cell there
HARDNESS = (0.02, 0.1, 0.5, 2.5, 12, 50)  # of the palate, against the tongue's stiffness
SINK = 0.2  # mm that the tongue sinks into the palate before it meets resistance
DEEPEST = 0.42  # mm that a settled or interpolated frame may sink before it is settled again
PROBE_SPACING = 3.0  # mm between the vertices that are kept below the palate
CHUNK = 256  # frames at a time, which keeps the work in the processor's cache


@dataclass(frozen=True, eq=False)
class Roof:
    """A palate seen from below: for each cell of a grid over x and y, the plane of its lowest face."""

    corner: Floats  # (2,) x and y of the first cell
    planes: Floats  # (4, columns, rows): a point lies planes[:3] @ point + planes[3] mm below the palate

    @classmethod
    def of(cls, palate: Mesh) -> "Roof":
        corner = (np.floor(palate.vertices[:, :2].min(axis=0) / CELL) - MARGIN) * CELL
        heights = _rasterise((palate.vertices - [*corner, 0]) / [CELL, CELL, 1], palate.faces)
        inside = np.isfinite(heights)
        for _ in range(MARGIN):
            heights = np.where(np.isfinite(heights), heights, _lowest_neighbour(heights) + CLIMB)
        heights = np.nan_to_num(heights, posinf=palate.vertices[:, 2].max() + MARGIN * CLIMB)
        slopes = [_slope(np.where(inside, heights, np.nan), axis) for axis in (0, 1)]
        x, y = np.indices(heights.shape) * CELL + corner[:, None, None]
        planes = np.stack([*slopes, -np.ones_like(x), heights - slopes[0] * x - slopes[1] * y])
        return cls(corner, (planes / np.linalg.norm(planes[:3], axis=0)).astype(np.float32))

    def above(self, x: Floats, y: Floats) -> Floats:
        """(4, ...) the planes over these places."""
        columns, rows = self.planes.shape[1:]
        column, row = (
            np.rint(along * (1 / CELL) - float(corner) / CELL).clip(0, count - 1)
            for along, corner, count in zip((x, y), self.corner, (columns, rows), strict=True)
        )
        with np.errstate(invalid="ignore"):  # a frame without a pose takes any cell, and stays NaN
            cells = (column * rows + row).astype(np.intp)
        return np.moveaxis(self._by_cell.take(cells, axis=0, mode="clip"), -1, 0)

    @cached_property
    def _by_cell(self) -> Floats:
        return np.ascontiguousarray(self.planes.reshape(4, -1).T)

    def height(self, x: Floats, y: Floats) -> Floats:
        a, b, c, d = self.above(x, y)
        return -(a * x + b * y + d) / c


class Contact:
    """A mouth prepared for many questions about contact, in the frame where the palate is above."""

    def __init__(self, mouth: Mouth) -> None:
        rotation, translation = mouth.placement[:3, :3], mouth.placement[:3, 3]
        palate = mouth.parts["palate"]
        self.roof = Roof.of(Mesh((palate.vertices - translation) @ rotation, palate.faces))
        modes = np.concatenate([[mouth.base - translation], mouth.basis]) @ rotation
        self.modes = np.ascontiguousarray(np.moveaxis(modes, -1, 0), np.float32)  # (3, 1 + pose, vertices)
        self.by_vertex = np.ascontiguousarray(self.modes[:, 1:].transpose(2, 0, 1))
        x, y, z = self.modes
        self.reach = np.flatnonzero(z[0] + 3 * np.linalg.norm(z[1:], axis=0) > np.percentile(z[0], 75))
        self.probes = self.sample(self.reach, PROBE_SPACING)  # of the vertices that can reach the palate
        # Of a tongue that is symmetric in every pose, under a symmetric palate, one half will do.
        uneven = np.abs(self.roof.height(x[0], y[0]) - self.roof.height(-x[0], y[0]))[self.probes]
        self.symmetric = bool(np.abs(x.mean(axis=1)).max() < 0.01 and np.percentile(uneven, 90) < 0.05)
        self.half = (x[0] >= -0.01) | (not self.symmetric)
        # A change of pose costs its mean square in mm, so a contact dents the tongue and hardly shifts it.
        movement = np.einsum("pvx,qvx->pq", modes[1:], modes[1:]) / len(mouth.base)
        self.stiffness = movement + 0.3 * np.eye(len(movement))

    def sample(self, vertices: Ints, spacing: float) -> Ints:
        """Those of the vertices that lie so many mm apart. The midline comes first: it makes closures."""
        vertices = vertices[np.argsort(np.abs(self.modes[0, 0, vertices]), kind="stable")]
        cells = np.round(self.modes[:, 0, vertices].T / spacing).astype(np.int64) @ [2**40, 2**20, 1]
        return vertices[np.unique(cells, return_index=True)[1]]

    def gaps(self, pose: Floats, vertices: Ints | list[int]) -> tuple[Floats, Floats]:
        """(..., vertices) mm below the palate, and (3, ..., vertices) the direction away from it."""
        x, y, z = posed(self.modes.take(vertices, axis=2), pose)
        planes = self.roof.above(x, y)
        return planes[0] * x + planes[1] * y + planes[2] * z + planes[3], planes[:3]

    def balance(self, vertices: Ints, away: Floats, push: Floats, firmness: Floats, moved: Floats) -> Floats:
        """Newton's step for springs that push (frames, vertices) away from the palate.

        They work against the tongue's stiffness, which draws back the change of pose `moved` so far.
        """
        frame, column = np.divmod(np.flatnonzero(firmness > 0), firmness.shape[1])
        slopes = np.einsum("xn,nxp->np", away[:, frame, column], self.by_vertex[vertices[column]])
        # Each frame's springs fill the first rows of one matrix, so that all frames multiply at once.
        row = np.arange(len(frame)) - np.searchsorted(frame, frame)
        rows = np.zeros((2, len(moved), row.max(initial=0) + 1, moved.shape[1] + 1), np.float32)
        rows[0, frame, row, :-1] = slopes
        rows[1, frame, row] = np.column_stack([slopes * firmness[frame, column, None], push[frame, column]])
        sums = (rows[0].mT @ rows[1])[:, :-1]
        force = sums[..., -1] - moved @ self.stiffness
        return np.linalg.solve(sums[..., :-1] + self.stiffness, force[..., None])[..., 0]


contact = lru_cache(maxsize=8)(Contact)


def posed(modes: Floats, pose: Floats) -> Floats:
    """(3, ..., vertices) from (3, 1 + pose weights, vertices) and (..., pose weights)."""
    weights = np.concatenate([np.ones((*np.shape(pose)[:-1], 1)), pose], axis=-1, dtype=np.float32)
    return (weights.reshape(-1, modes.shape[1]) @ modes).reshape(3, *weights.shape[:-1], modes.shape[2])


def clearance(mouth: Mouth, pose: Floats, vertices: Ints | list[int] | None = None) -> Floats:
    """(frames, vertices) mm below the palate, at right angles to it, for (frames, pose weights).

    Negative through it. Beside the palate the values soon grow large.
    """
    return contact(mouth).gaps(pose, np.arange(len(mouth.base)) if vertices is None else vertices)[0]


def keep_below_palate(mouth: Mouth, pose: Floats, *, step: int = 1) -> Floats:
    """The nearest poses (frames, pose weights) that press no more than about half a mm into the palate.

    For smooth movement a `step` saves time: the dent is worked out that many frames apart and interpolated,
    and a frame between is settled only if it still goes too deep.
    """
    touch, pose = contact(mouth), np.array(pose)
    probes = touch.probes[touch.half[touch.probes]]
    for frames in chunks(pose, step):
        keys = np.unique(np.append(frames[::step], frames[-1]))
        gaps = touch.gaps(pose[keys], probes)[0]
        through, dents = gaps.min(axis=1, initial=0) < -SINK, np.zeros_like(pose[keys])
        if through.any():
            start = pose[keys[through]]
            dents[through] = _settle(touch, start, probes[gaps[through].min(axis=0) < 0.5]) - start
        pose[frames] += np.column_stack([np.interp(frames, keys, weight) for weight in dents.T])
        # A deep dent moves so much of the tongue that vertices further off may come to touch.
        near = probes[gaps.min(axis=0) < max(0.5, -gaps.min(initial=0))]
        for _ in range(5):
            gaps = touch.gaps(pose[frames], near)[0]
            through = gaps.min(axis=1, initial=0) < -DEEPEST
            if not through.any():
                break
            frames = frames[through]
            pose[frames] = _settle(touch, pose[frames], near[gaps[through].min(axis=0) < 0.5])
    return pose


def _settle(touch: Contact, start: Floats, vertices: Ints) -> Floats:
    """The palate hardens step by step, so that the first guess at a contact never overshoots."""
    pose = start.copy()
    for hardness in np.float32(1 + touch.symmetric) * np.array(HARDNESS, np.float32):
        gaps, away = touch.gaps(pose, vertices)
        depth = np.maximum(-gaps - SINK, 0)
        pose += touch.balance(vertices, away, hardness * depth**2, 2 * hardness * depth, pose - start)
    return pose


def chunks(pose: Floats, step: int = 1) -> list[Ints]:
    """The frames that have a pose, CHUNK steps at a time. A short rest joins the last chunk."""
    known = np.flatnonzero(np.isfinite(pose).all(axis=1))
    size = step * CHUNK
    return np.split(known, range(size, len(known) - size // 2, size)) if len(known) else []


def _rasterise(vertices: Floats, faces: Ints) -> Floats:
    """The lowest z over each whole x and y; infinite where no face is."""
    corners = vertices[faces]
    first = np.ceil(corners[..., :2].min(axis=1) - 1e-6).astype(int)
    size = np.floor(corners[..., :2].max(axis=1) + 1e-6).astype(int) - first + 1
    counts = size.prod(axis=1)
    face = np.repeat(np.arange(len(faces)), counts)
    within = np.arange(len(face)) - (counts.cumsum() - counts)[face]
    cells = first[face] + np.column_stack(np.divmod(within, size[face, 1]))
    x, y = corners[face, :, 0] - cells[:, :1], corners[face, :, 1] - cells[:, 1:]
    areas = x[:, [1, 2, 0]] * y[:, [2, 0, 1]] - x[:, [2, 0, 1]] * y[:, [1, 2, 0]]
    with np.errstate(divide="ignore", invalid="ignore"):  # upright faces cover nothing
        shares = areas / areas.sum(axis=1, keepdims=True)
    hit = (shares >= -1e-6).all(axis=1) & np.isfinite(shares).all(axis=1)
    heights = np.full(np.ceil(vertices[:, :2].max(axis=0)).astype(int) + MARGIN + 1, np.inf)
    np.minimum.at(heights, tuple(cells[hit].T), (shares[hit] * corners[face[hit], :, 2]).sum(axis=1))
    return heights


def _lowest_neighbour(heights: Floats) -> Floats:
    return np.minimum.reduce([np.roll(heights, step, axis) for step in (1, -1) for axis in (0, 1)])


def _slope(heights: Floats, axis: int) -> Floats:
    """The mean of the steps to either side that are known; 0 where neither is."""
    steps = np.stack([heights - np.roll(heights, 1, axis), np.roll(heights, -1, axis) - heights])
    return np.nansum(steps, axis=0) / np.maximum(np.isfinite(steps).sum(axis=0), 1) / CELL
