"""The 3D view without a GPU. Vertices are shaded as in web/shaders.js, and blended across each face."""

from math import ceil

import numba
import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.render import solid
from articulatory.render.lighting import COLOURS, MATERIALS, matcap, rgb
from articulatory.render.scene import Scene, at
from articulatory.shape.contact import clearance
from articulatory.shape.mesh import vertex_normals

MATCAP_SIZE = 256  # fine enough to be looked up without interpolation
OVERSAMPLING = 2


class SolidPainter:
    """Draws the scene from the first of solid.VIEWS."""

    def __init__(self, scene: Scene, width: int, height: int) -> None:
        self.mouth = scene.mouth
        self.view = view = solid.Solid(scene)
        self.matcaps = np.stack(
            [matcap(material, MATCAP_SIZE) for material in MATERIALS.values()], dtype="f4"
        )
        turn, elevation = np.radians(next(iter(solid.VIEWS.values())))
        right = np.array([np.cos(turn), np.sin(turn), 0])
        towards = np.array([right[1] * np.cos(elevation), -right[0] * np.cos(elevation), np.sin(elevation)])
        self.axes = np.column_stack([right, np.cross(towards, right), towards])
        self.distance = view.radius / np.tan(np.radians(solid.FIELD_OF_VIEW / 2))
        self.pixels_per_mm = min(width, solid.ZOOM * height) / 2 / view.radius
        self.middle = np.array([width, height]) / 2

        rest, faces = view.surroundings.modes[:, 0], view.surroundings.faces
        faces = np.vstack([faces, faces[view.materials[faces[:, 0]] == solid.PALATE, ::-1]])
        self.far_to_near = faces[np.argsort((rest @ towards)[faces].sum(axis=1))]
        self.solidity = solid.solidity(rest, towards)
        down, across = np.ogrid[-1 : 1 : OVERSAMPLING * height * 1j, -1 : 1 : OVERSAMPLING * width * 1j]
        dimming = np.hypot(down, across) / np.sqrt(2)
        ends = zip(255 * rgb(COLOURS["glow"]), 255 * rgb(COLOURS["shadow"]), strict=True)
        channels = [(glow + dimming * (shadow - glow)).astype(np.int32) for glow, shadow in ends]
        self.backdrop = channels[0] | channels[1] << 8 | channels[2] << 16

    def project(self, points: Floats) -> Floats:
        """(points, 3): pixels right and down, and mm from the camera."""
        seen = (points - self.view.centre) @ self.axes
        depth = self.distance - seen[:, 2:]
        scale = self.pixels_per_mm * self.distance / depth
        return np.hstack([self.middle + seen[:, :2] * (1, -1) * scale, depth])

    def paint(self, weights: Floats, out: Ints) -> None:
        """Fill uint8 (height, width, 3 or more)."""
        tongue, surroundings = at(self.view.tongue.modes, weights), at(self.view.surroundings.modes, weights)
        picture = self.backdrop.copy()
        depths = np.full(picture.shape, np.inf, np.float32)
        for points, faces, colours, is_opaque in (
            (tongue, self.view.tongue.faces, self._tongue_colours(tongue, weights), True),
            (surroundings, self.far_to_near, self._surrounding_colours(surroundings), False),
        ):
            screen = self.project(points) * (OVERSAMPLING, OVERSAMPLING, 1)
            vertices = np.hstack([screen, 255 * colours + 0.5], dtype=np.float32)
            _rasterise(picture, depths, vertices, faces.astype(np.int64), is_opaque)
        _shrink(picture, out)

    def _tongue_colours(self, points: Floats, weights: Floats) -> Floats:
        lit = self._lit(vertex_normals(points, self.view.tongue.faces) @ self.axes, 0)
        gaps = clearance(self.mouth, weights[1 : 1 + len(self.mouth.basis)])
        stain = np.zeros((len(points), 1))
        stain[: len(gaps), 0] = np.interp(gaps, solid.STAIN[::-1], (0.85, 0))
        flesh, contact = lit[:, :3] * self.view.shade[:, None], rgb(COLOURS["contact"]) * lit[:, :1]
        lit[:, :3] = flesh + stain * (contact - flesh)
        return lit

    def _surrounding_colours(self, points: Floats) -> Floats:
        view = self.view
        normals = vertex_normals(points, view.surroundings.faces) @ self.axes
        normals[(view.materials == solid.PALATE) & (normals[:, 2] < 0)] *= -1
        lit = self._lit(normals, view.materials)
        lit[:, 3] = view.presence * (lit[:, 3] + self.solidity * (view.opacities[view.materials] - lit[:, 3]))
        return lit

    def _lit(self, normals: Floats, materials: Ints | int) -> Floats:
        columns, rows = ((normals[:, :2].T * 0.49 + 0.5) * MATCAP_SIZE).astype(int)
        return self.matcaps[materials, rows, columns]


@numba.njit(cache=True, fastmath=True, error_model="numpy")
def _rasterise(picture: Ints, depths: Floats, vertices: Floats, faces: Ints, is_opaque: bool) -> None:
    """Blend the faces that look at the camera into packed RGB. A vertex is x, y, depth, then RGBA to 255."""
    height, width = depths.shape
    across, down = np.empty(7, np.float32), np.empty(7, np.float32)
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        ax, ay, bx, by = vertices[a, 0], vertices[a, 1], vertices[b, 0], vertices[b, 1]
        cx, cy = vertices[c, 0], vertices[c, 1]
        area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
        if area > -1e-3 or max(vertices[a, 6], vertices[b, 6], vertices[c, 6]) < 1:
            continue
        for k in range(2, 7):
            to_b, to_c = vertices[b, k] - vertices[a, k], vertices[c, k] - vertices[a, k]
            across[k] = (to_b * (cy - ay) - to_c * (by - ay)) / area
            down[k] = (to_c * (bx - ax) - to_b * (cx - ax)) / area
        top, middle, bottom = (ay, ax), (by, bx), (cy, cx)
        top, middle = (top, middle) if top < middle else (middle, top)
        middle, bottom = (middle, bottom) if middle < bottom else (bottom, middle)
        top, middle = (top, middle) if top < middle else (middle, top)
        long, upper, lower = _slant(top, bottom), _slant(top, middle), _slant(middle, bottom)
        for y in range(max(ceil(top[0]), 0), min(ceil(bottom[0]), height)):
            one = top[1] + (y - top[0]) * long
            other = middle[1] + (y - middle[0]) * (upper if y < middle[0] else lower)
            first, last = max(ceil(min(one, other)), 0), min(max(ceil(max(one, other)), 0), width)
            rise = np.float32(y - ay)
            depth = vertices[a, 2] + rise * down[2]
            red, green = vertices[a, 3] + rise * down[3], vertices[a, 4] + rise * down[4]
            blue, alpha = vertices[a, 5] + rise * down[5], vertices[a, 6] + rise * down[6]
            # Unsigned indices spare a check for negative ones at every pixel.
            row, run = np.uint32(y), np.float32(first - ax)
            for x in range(np.uint32(first), np.uint32(last)):
                if depth + run * across[2] < depths[row, x]:
                    if is_opaque:
                        depths[row, x] = depth + run * across[2]
                    cover, old = int(alpha + run * across[6]), picture[row, x]
                    new = int(red + run * across[3]) | int(blue + run * across[5]) << 16
                    # Red and blue lie far enough apart to be blended in one multiplication.
                    outer = (old & 0xFF00FF) * (256 - cover) + new * cover + 0x800080
                    inner = (old & 0xFF00) * (256 - cover) + (int(green + run * across[4]) << 8) * cover
                    picture[row, x] = outer >> 8 & 0xFF00FF | (inner + 0x8000) >> 8 & 0xFF00
                run += np.float32(1)


@numba.njit
def _slant(start: tuple[float, float], end: tuple[float, float]) -> float:
    """x per y along an edge between (y, x) points."""
    return (end[1] - start[1]) / max(end[0] - start[0], 1e-6)


@numba.njit(cache=True)
def _shrink(picture: Ints, out: Ints) -> None:
    for y in range(out.shape[0]):
        for x in range(out.shape[1]):
            for k in range(3):
                total = OVERSAMPLING**2 // 2
                for i in range(OVERSAMPLING):
                    for j in range(OVERSAMPLING):
                        total += picture[OVERSAMPLING * y + i, OVERSAMPLING * x + j] >> 8 * k & 255
                out[y, x, k] = total // OVERSAMPLING**2
