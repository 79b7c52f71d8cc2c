"""Finding a head's lips, teeth and tongue from what moves when its mouth opens.

The results are in our frame and at our size, with the origin on the edge of the head's upper incisors.
Arrays of shapes are (1 + controls, ..., 3): the rest position, then each control's change.
"""

from contextlib import suppress

import numpy as np

from articulatory.core.arrays import Floats, Ints, Mask
from articulatory.core.errors import InputError
from articulatory.render.avatar.rig import Rig
from articulatory.shape.mesh import Mesh
from articulatory.shape.midline import crossings

MOUTH_WIDTH = 45.0  # mm over which an adult's lips part, which sets the scale
TONGUE_DEPTH, TONGUE_TOP = 28.0, 12.0  # mm behind and above the incisors' edge at which a tongue is sought
LIP_DEPTH = 14.0  # mm behind the lips' front that count as lip
LIP_HEIGHT = 9.0
NO_TEETH = np.array([0.0, 5.0, 0.0])  # where incisors would be, from the seam of the lips
SLICES, HEIGHTS = 80, 400
CLEFT = 0.5  # how far behind both lips a point is seen between them, in the unit of `_axes`


def survey(shapes: Floats, faces: Ints, controls: tuple[str, ...], opener: str) -> "Survey":
    for up in (1, 2, 0):  # glTF asks for y, but not every exporter keeps to that
        with suppress(ValueError, IndexError, ArithmeticError):
            return Survey(shapes, faces, controls, opener, up)
    raise InputError(
        f"its lips cannot be found: {opener} does not part them. "
        "Name the morph target that opens the mouth: --head-fit jawOpen=NAME"
    )


class Survey:
    def __init__(self, shapes: Floats, faces: Ints, controls: tuple[str, ...], opener: str, up: int) -> None:
        """`up` is the world's axis along which the head stands."""
        self.opener, self.faces = 1 + controls.index(opener), faces
        travel = np.linalg.norm(shapes[self.opener], axis=1)
        if not travel[faces].max() > 1e-5 * np.ptp(shapes[0]):
            raise ValueError("nothing moves")
        self.pieces = _pieces(shapes[0], faces)
        corners = shapes[0][faces]
        areas = np.linalg.norm(np.cross(*(corners[:, 1:] - corners[:, :1]).swapaxes(0, 1)), axis=1)
        moved = areas * travel[faces].mean(axis=1)
        is_moved = np.bincount(self.pieces, moved) > 0.02 * moved.sum()
        self.is_skin = self.pieces == (np.bincount(self.pieces, areas) * is_moved).argmax()

        self.shapes, self.to_world = shapes, np.eye(4)
        self._reframe(*self._axes(corners.mean(axis=1), areas * self.is_skin, moved * self.is_skin, up))
        if (found := self._lip_corners()) is None:
            raise ValueError("the skin does not part")
        seam, self.corners = found
        scale = np.ptp(self.corners[0, :, 0]) / MOUTH_WIDTH
        self.corners = self.corners / scale
        self._reframe(scale * np.eye(3), seam)
        edge, self.jaw = self._incisors()
        self._reframe(np.eye(3), edge)
        self.seam = -edge
        self.rig = self._rig(controls)
        gap, _, *lower_lip = self.rig.linear[self.opener, :4]
        if not gap > 0.5 * np.hypot(*lower_lip):
            raise ValueError("the lips move together")
        skin = np.unique(faces[self.is_skin])
        self.nose = skin[np.linalg.norm(self.shapes[0, skin] - (0, -20, 35), axis=1).argsort()[:20]]

    def _reframe(self, axes: Floats, origin: Floats) -> None:
        step = np.eye(4)
        step[:3] = np.column_stack([axes, origin])
        self.to_world, inverse = self.to_world @ step, np.linalg.inv(axes)
        self.shapes = self.shapes @ inverse.T
        self.shapes[0] -= inverse @ origin

    def _axes(self, centres: Floats, areas: Floats, moved: Floats, up: int) -> tuple[Floats, Floats]:
        """By the symmetry of what moves. Its spread to the sides is the unit of length."""
        middle = np.average(centres, axis=0, weights=moved)
        spreads, axes = np.linalg.eigh(np.cov(centres.T, aweights=moved, bias=True))
        near = np.linalg.norm(centres - middle, axis=1) < 5 * np.sqrt(spreads[-1])
        behind = np.average(centres, axis=0, weights=areas * near) - middle
        rise = -areas @ self.shapes[self.opener][self.faces].mean(axis=1)
        side = np.abs(np.cross(rise, behind) @ axes).argmax()
        lateral, nearest = axes[:, side], np.eye(3)[np.abs(axes[:, side]).argmax()]
        if abs(lateral @ nearest) > 0.999:
            lateral = nearest
        if abs(lateral[up]) > 0.8:
            raise ValueError("this axis runs from ear to ear")
        back = np.cross(np.eye(3)[up] * np.copysign(1, rise[up]), lateral)
        back /= np.linalg.norm(back)
        sign = np.copysign(1, back @ behind)
        axes = np.column_stack([sign * lateral, sign * back, np.cross(lateral, back)])
        return axes * np.sqrt(spreads[side]), middle

    def cut(self, chosen: Mask, x: float) -> tuple[Floats, Ints]:
        """The shapes of (segments, 2) points where a sagittal plane cuts these faces, and each one's face."""
        right = self.shapes[0, :, 0][self.faces] > x
        faces = np.flatnonzero(chosen & right.any(axis=1) & ~right.all(axis=1))
        pairs, shares = crossings(Mesh(self.shapes[0], self.faces[faces]), 0, x)
        start, end = self.shapes[:, pairs[..., 0]], self.shapes[:, pairs[..., 1]]
        return start + shares[..., None] * (end - start), faces

    def _profile(self, x: float, heights: Floats) -> Floats:
        """The shapes of the skin's foremost point at each height at which it has one."""
        segments, _ = self.cut(self.is_skin, x)
        start, step = segments[:, :, 0], segments[:, :, 1] - segments[:, :, 0]
        shares = (heights[:, None] - start[0, :, 2]) / (step[0, :, 2] + 1e-12)
        depths = np.where((shares >= 0) & (shares <= 1), start[0, :, 1] + shares * step[0, :, 1], np.inf)
        rows = np.flatnonzero(np.isfinite(depths).any(axis=1))
        front = depths[rows].argmin(axis=1) if len(rows) else rows
        return start[:, front] + shares[rows, front, None] * step[:, front]

    def _seam(self, x: float, heights: Floats) -> tuple[float, Floats]:
        """How far the skin tears as the mouth opens, and the shapes of the lips' edges there, upper first."""
        points = self._profile(x, heights)
        if points.shape[1] < 3:
            return 0.0, np.zeros((len(points), 2, 3))
        # Between parted lips one sees the throat, or nothing.
        y, z = points[0, :, 1:].T
        ahead, higher = (y < y[:, None] - CLEFT) & (np.abs(z - z[:, None]) < 1), z > z[:, None]
        points = points[:, ~((ahead & higher).any(axis=1) & (ahead & ~higher).any(axis=1))]
        tears = -np.diff(points[self.opener, :, 2])
        tears[np.diff(points[0, :, 2]) < -1] = 0
        if not len(tears):
            return 0.0, np.zeros((len(points), 2, 3))
        return tears.max(), points[:, tears.argmax() :][:, :2]

    def _lip_corners(self) -> tuple[Floats, Floats] | None:
        """The middle of the seam, and the shapes of its two ends."""
        tear, lips = self._seam(1e-3, np.linspace(4, -2, HEIGHTS))
        if tear < 0.2 * -self.shapes[self.opener, self.faces[self.is_skin], 2].min() or tear <= 0:
            return None
        ends = []
        for side in (-1, 1):
            end = lips
            for x in side * np.linspace(0, 3, SLICES)[1:]:
                size, edges = self._seam(x, end[0, :, 2].mean() + np.linspace(0.6, -0.6, HEIGHTS // 3))
                if size < 0.12 * tear:
                    break
                end = edges
            ends.append(end.mean(axis=1))
        corners = np.stack(ends, axis=1)
        seam = np.array([corners[0, :, 0].mean(), *lips[0, :, 1:].mean(axis=0)])
        return (seam, corners) if np.ptp(corners[0, :, 0]) > 0 else None

    def _incisors(self) -> tuple[Floats, Floats | None]:
        """The upper ones' edge, and the shapes of the lower ones' if they move."""
        cuts = [self.cut(~self.is_skin, x)[0] for x in (-4, -2, 2, 4)]  # beside the gap between them
        points = np.concatenate(cuts, axis=1).reshape(len(self.shapes), -1, 3)
        points = points[:, (np.abs(points[0, :, 2]) < 12) & (np.abs(points[0, :, 1] - 7) < 11)]
        if not points.size:
            return NO_TEETH, None
        points = points[:, points[0, :, 1] < points[0, :, 1].min() + 7]
        drop = -points[self.opener, :, 2]
        is_lower = (drop > 0.5 * drop.max()) & (drop > 1)
        upper, lower = points[0, ~is_lower], points[:, is_lower]
        edge = upper[upper[:, 2].argmin()] * (0, 1, 1) if len(upper) else NO_TEETH
        if edge[2] < -7:  # both rows are one fixed piece
            edge = edge * (0, 1, 0)
        return edge, lower[:, lower[0, :, 2].argmax()] if lower.size else None

    def _rig(self, controls: tuple[str, ...]) -> Rig:
        segments, _ = self.cut(self.is_skin, 0.01)
        points = np.concatenate([segments[:, :, 0], segments.mean(axis=2), segments[:, :, 1]], axis=1)
        points = points[:, np.abs(points[0, :, 2] - self.seam[2]) < LIP_HEIGHT]
        points = points[:, points[0, :, 1] < min(points[0, :, 1].min() + LIP_DEPTH, self.seam[1] + 5)]
        drop = points[self.opener, :, 2]
        is_lower = drop < (drop.min() + drop.max()) / 2
        upper, lower = points[:, ~is_lower], points[:, is_lower]
        top, bottom = upper[:, upper[0, :, 2].argmin()], lower[:, lower[0, :, 2].argmax()]
        front = upper[:, upper[0, :, 1].argmin()] + lower[:, lower[0, :, 1].argmin()]
        chin = self._profile(0.01, self.seam[2] - np.arange(28.0, 0, -1))[:, 0]
        jaw = chin if self.jaw is None else self.jaw
        width = np.diff(self.corners[..., 0])[:, 0]
        linear = np.column_stack(
            [(top - bottom)[:, 2], -jaw[:, 2], bottom[:, 2], bottom[:, 1], -front[:, 1] / 2, width]
        )
        linear[0, [1, 4, 5]] = 0  # these count from rest
        return Rig(controls, linear, upper[..., 2], lower[..., 2])

    def own_tongue(self) -> Mask:
        """(faces,) of what lies low in the mouth facing up, unless it is the floor of the mouth's lining."""
        segments, faces = self.cut(~self.is_skin, 0.01)
        crossing = np.prod(segments[0, :, :, 1] - TONGUE_DEPTH, axis=1) <= 0
        faces, heights = faces[crossing], segments[0, crossing, :, 2].mean(axis=1)
        corners = self.shapes[0][self.faces]
        x, y, z = corners.mean(axis=1).T
        inside = (np.hypot(x / 22, (y - 40).clip(max=0) / 32) < 1) & (z < TONGUE_TOP)  # the lower dental arch
        tongue = np.zeros(len(self.faces), bool)
        for face, height in zip(faces, heights, strict=True):
            a, b, c = corners[face]
            piece, others = self.pieces == self.pieces[face], heights[self.pieces[faces] == self.pieces[face]]
            is_floor = others.max() > height == others.min()
            if -25 < height < TONGUE_TOP and np.cross(b - a, c - a)[2] > 0 and not is_floor:
                has_gums = (piece & (y < 12) & (np.abs(x) > 15)).any()
                tongue |= piece & inside if has_gums else piece
        return tongue

    def room(self, centre: Floats, directions: Floats, weights: Floats) -> Floats:
        """(directions,) mm from a point in the mouth to the outside of the skin; infinite without any."""
        corners = (self.shapes[0] + np.tensordot(weights, self.shapes[1:], 1) - centre)[
            self.faces[self.is_skin]
        ]
        corners = corners[
            (np.linalg.norm(corners, axis=2).min(axis=1) < 80) & (np.linalg.det(corners) > 1e-6)
        ]
        a, b, c = directions.astype(np.float32) @ np.linalg.inv(corners).T.astype(np.float32)
        nearness = np.where((a >= 0) & (b >= 0) & (c >= 0), a + b + c, np.inf).min(axis=1, initial=np.inf)
        return np.where(np.isfinite(nearness), 1 / nearness, np.inf)


def _pieces(vertices: Floats, faces: Ints) -> Ints:
    """(faces,) the connected piece of each. Vertices that were split along a texture's seam are one."""
    grid = np.rint(vertices / (1e-5 * np.ptp(vertices, axis=0).max()))
    welded = np.unique(grid, axis=0, return_inverse=True)[1].reshape(-1)[faces]
    roots = np.arange(len(vertices))  # as SciPy's connected_components, whose import takes longer than `say`
    while np.ptp(corners := roots[welded], axis=1).any():
        np.minimum.at(roots, corners, corners.min(axis=1, keepdims=True))
        while (roots != roots[roots]).any():
            roots = roots[roots]
    return corners[:, 0]
