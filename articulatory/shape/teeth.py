"""A row of teeth as a solid that is quick to ask: a convex section at each mm along the dental arch."""

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.shape.mesh import Mesh

# The planes that bound a section, as degrees from facing the tongue towards facing the other jaw. None
# faces the cheek or the roots, so a tongue that has gone through the row is drawn back, not pushed on.
FACINGS = np.radians([-20, 0, 18, 36, 54, 72, 90, 112, 135])
WINDOW = 1  # mm of the arch on either side that a section covers, which bridges the gaps between teeth
RUN_OUT = 0.7  # mm that the solid draws back for each mm beyond the last tooth
MARGIN = 12  # mm of that
ENAMEL = 0.1  # mm added all round: teeth give less than the palate does
NEAR = 1.5  # mm from the row, beyond which a gap is only a lower bound
_ORDER = np.arange(len(FACINGS), dtype=np.uint8)[:, None]


class Teeth:
    """`bite` is 1 for the lower row, whose edges point up, and -1 for the upper."""

    def __init__(self, row: Mesh, bite: int) -> None:
        x, y, z = row.vertices.T
        # The arch is a half circle in front, and straight behind that.
        self.radius = float(np.ptp(x)) * 0.4
        self.centre = float(x.mean()), float(y.min()) + self.radius
        self.normals = np.array([-np.cos(FACINGS), bite * np.sin(FACINGS)], np.float32)  # outward and up
        along, outward = self._unrolled(x, y)
        self.first = float(along.min()) - MARGIN
        sections = np.rint(along - self.first).astype(int)
        planes = np.full((sections.max() + MARGIN, len(FACINGS)), -np.inf)
        np.maximum.at(planes, sections, np.column_stack([outward, z]) @ self.normals)
        apart = np.abs(np.arange(len(planes))[:, None] - np.arange(len(planes)))
        planes = (planes - RUN_OUT * (apart - WINDOW).clip(0)[..., None]).max(axis=1)
        self.planes = np.ascontiguousarray(planes.T + ENAMEL, np.float32)  # (facings, sections)
        self.steps = np.diff(self.planes)
        self.inner = -self.planes[list(FACINGS).index(0)]

    def _unrolled(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        """mm along the arch from the midline, and outward from its axis."""
        x, y = x - self.centre[0], self.centre[1] - y
        ahead = np.maximum(y, 0)
        along = self.radius * np.arctan2(x, ahead) + np.copysign(ahead - y, x)
        return along, np.sqrt(x * x + ahead * ahead)

    def gaps(self, x: Floats, y: Floats, z: Floats) -> tuple[Floats, Floats]:
        """(...) mm from the teeth, negative inside them, and (3, ...) the direction away where it is NEAR."""
        along, outward = self._unrolled(x, y)
        position = (along - self.first).clip(0, len(self.inner) - 1.001)
        section = position.astype(np.intp)
        gaps, away = self.inner.take(section) - outward, np.zeros((3, x.size), np.float32)
        near = np.flatnonzero(gaps < NEAR)
        x, y, z, section, position, outward = (
            each.take(near) for each in (x, y, z, section, position, outward)
        )
        outside = self.normals.T @ np.stack([outward, z]) - self.planes.take(section, axis=1)
        outside -= (position - np.floor(position)) * self.steps.take(section, axis=1)
        furthest = outside.max(axis=0)
        gaps.put(near, furthest)
        # This is argmax, which is several times slower along a short axis.
        facing = ((outside == furthest) * _ORDER).max(axis=0)
        out, up = self.normals.take(facing, axis=1)
        out /= np.maximum(outward, 1e-3)
        away[0][near], away[1][near] = out * (x - self.centre[0]), out * np.minimum(y - self.centre[1], 0)
        away[2][near] = up
        return gaps, away.reshape(3, *gaps.shape)
