"""The 3D view without a GPU. Vertices are shaded as in web/shaders.js, and blended across each face."""

from math import ceil

import numba
import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.render.lighting import COLOURS, matcap, rgb
from articulatory.render.scene import Scene
from articulatory.render.solid import DARKEST, DISTANCE, DUSK, SHADOW, STAIN, UNLIT, WARMTH, Solid, View
from articulatory.shape.contact import clearance

MATCAP_SIZE = 256  # fine enough to be looked up without interpolation
OVERSAMPLING = 2
LEEWAY = 25.0  # mm: more than any face is long, or moves towards the middle of a picture


class Model:
    """The solid in one frame's pose, which any number of cameras may then draw."""

    def __init__(self, scene: Scene, solid: Solid) -> None:
        self.scene, self.solid = scene, solid
        modes = solid.body.modes[:, : scene.weights.shape[1]]
        self.modes = np.ascontiguousarray(modes.swapaxes(0, 1)).reshape(modes.shape[1], -1)
        self.faces = solid.body.faces.astype(np.int32)
        self.matcap = matcap(MATCAP_SIZE).astype(np.float32)
        self.pose(scene.weights[0])

    def pose(self, weights: Floats) -> None:
        mouth = self.scene.mouth
        self.points = (weights.astype(np.float32) @ self.modes).reshape(-1, 3)
        self.let_in = 1 - SHADOW * float(weights[self.scene.columns["rounding"].start]) ** 2
        self.normals = _normals(self.points, self.faces)
        gaps = clearance(mouth, weights[1 : 1 + len(mouth.basis)])
        self.stain = np.zeros(len(self.points), np.float32)
        self.stain[: len(gaps)] = np.interp(gaps, STAIN[::-1], (0.85, 0))


class Camera:
    def __init__(self, model: Model, view: View, width: int, height: int) -> None:
        self.model, self.view = model, view
        turn, elevation = np.radians([view.turn, view.elevation])
        right = np.array([np.cos(turn), np.sin(turn), 0])
        towards = np.array([right[1] * np.cos(elevation), -right[0] * np.cos(elevation), np.sin(elevation)])
        self.axes = np.column_stack([right, np.cross(towards, right), towards]).astype(np.float32)
        self.pixels_per_mm = min(width / view.size[0], height / view.size[1])
        self.middle = np.array([width, height]) / 2
        # What is drawn first hides much of the rest, and faces far outside the picture never come into it.
        faces = model.faces[model.solid.shown[view.look]]
        seen = self.project(model.solid.body.modes[:, 0])[faces[:, 0]]
        is_near = (np.abs(seen[:, :2] - self.middle) < self.middle + LEEWAY * self.pixels_per_mm).all(axis=1)
        self.used, corners = np.unique(faces[is_near][np.argsort(seen[is_near, 2])], return_inverse=True)
        self.faces, self.paint = corners.reshape(-1, 3).astype(np.int32), model.solid.paint[self.used]

        down, across = np.ogrid[-1 : 1 : OVERSAMPLING * height * 1j, -1 : 1 : OVERSAMPLING * width * 1j]
        dimming = np.hypot(down, across) / np.sqrt(2)
        ends = zip(255 * rgb(COLOURS["glow"]), 255 * rgb(COLOURS["shadow"]), strict=True)
        channels = [(glow + dimming * (shadow - glow)).astype(np.int32) for glow, shadow in ends]
        self.backdrop = channels[0] | channels[1] << 8 | channels[2] << 16
        self.picture = np.empty((height, width, 4), np.uint8)

    def project(self, points: Floats) -> Floats:
        """(points, 3): pixels right and down, and mm from the camera."""
        seen = (points - np.array(self.view.centre, np.float32)) @ self.axes
        seen[:, 2] = DISTANCE - seen[:, 2]
        scale = self.pixels_per_mm * DISTANCE / seen[:, 2]
        seen[:, 0], seen[:, 1] = self.middle[0] + seen[:, 0] * scale, self.middle[1] - seen[:, 1] * scale
        return seen

    def draw(self) -> Ints:
        """uint8 (height, width, 4). The last is how much of a pixel lies on the near side of the cut."""
        model, used, is_whole = self.model, self.used, self.view.look == "face"
        points = model.points[used]
        vertices = np.empty((len(used), 7), np.float32)
        vertices[:, :3] = self.project(points) * np.array([OVERSAMPLING, OVERSAMPLING, 1], np.float32)
        vertices[:, 6] = x = points[:, 0] - np.float32(model.scene.middle)
        if is_whole:
            dusk = ((points[:, 1] - model.solid.lips + 0.7 * np.abs(x) - DUSK[0]) / (DUSK[1] - DUSK[0])).clip(
                0, 1
            )
            light = 1 - self.paint[:, 4] * (1 - model.let_in * (1 - (1 - DARKEST) * dusk * (2 - dusk)))
        else:
            light = 1 - self.paint[:, 4] * (self.view.look == "cut") * (-x / 120).clip(0, 0.3)
        stain, contact = model.stain[used] * (not is_whole), rgb(COLOURS["contact"])
        _shade(
            vertices,
            model.normals[used] @ self.axes,
            self.paint,
            light[:, None] ** np.array(WARMTH, np.float32),
            stain,
            contact,
            model.matcap,
        )
        picture = self.backdrop.copy()
        unlit = int(255 * rgb(UNLIT) * (0.2 if is_whole else 1) // 1 @ [1, 1 << 8, 1 << 16])
        _rasterise(picture, np.full(picture.shape, np.inf, np.float32), vertices, self.faces, unlit)
        _shrink(picture, self.picture)
        return self.picture


@numba.njit(cache=True, fastmath=True)
def _normals(points: Floats, faces: Ints) -> Floats:
    """As shape.mesh.vertex_normals, twenty times as fast."""
    normals = np.zeros_like(points)
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        for k, i, j in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
            part = (points[b, i] - points[a, i]) * (points[c, j] - points[a, j])
            part -= (points[b, j] - points[a, j]) * (points[c, i] - points[a, i])
            normals[a, k] += part
            normals[b, k] += part
            normals[c, k] += part
    for at in range(len(normals)):
        scale = 1 / np.sqrt(normals[at, 0] ** 2 + normals[at, 1] ** 2 + normals[at, 2] ** 2 + 1e-20)
        for k in range(3):
            normals[at, k] *= scale
    return normals


@numba.njit(cache=True, fastmath=True)
def _shade(
    vertices: Floats,
    normals: Floats,
    paint: Floats,
    light: Floats,
    stain: Floats,
    contact: Floats,
    ball: Floats,
) -> None:
    for at in range(len(vertices)):
        row, column = (
            int((normals[at, 1] * 0.49 + 0.5) * len(ball)),
            int((normals[at, 0] * 0.49 + 0.5) * len(ball)),
        )
        for k in range(3):
            colour = paint[at, k] + stain[at] * (contact[k] - paint[at, k])
            lit = colour * ball[row, column, k] + paint[at, 3] * ball[row, column, 3]
            vertices[at, 3 + k] = 254 * min(lit * light[at, k], 1) + 0.5


@numba.njit(cache=True, fastmath=True, error_model="numpy")
def _rasterise(picture: Ints, depths: Floats, vertices: Floats, faces: Ints, unlit: int) -> None:
    """Paint packed RGB, with a fourth byte of 1 on the near side. A vertex is x, y, depth, RGB and side."""
    height, width = depths.shape
    across, down = np.empty(7, np.float32), np.empty(7, np.float32)
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        ax, ay, bx, by = vertices[a, 0], vertices[a, 1], vertices[b, 0], vertices[b, 1]
        cx, cy = vertices[c, 0], vertices[c, 1]
        area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
        is_beside = (
            max(ax, bx, cx) < 0 or min(ax, bx, cx) > width or max(ay, by, cy) < 0 or min(ay, by, cy) > height
        )
        if abs(area) < 1e-3 or is_beside:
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
            depth, side = vertices[a, 2] + rise * down[2], vertices[a, 6] + rise * down[6]
            red, green = vertices[a, 3] + rise * down[3], vertices[a, 4] + rise * down[4]
            blue = vertices[a, 5] + rise * down[5]
            # Unsigned indices spare a check for negative ones at every pixel.
            row, run = np.uint32(y), np.float32(first - ax)
            for x in range(np.uint32(first), np.uint32(last)):
                if depth + run * across[2] < depths[row, x]:
                    depths[row, x] = depth + run * across[2]
                    colour = int(red + run * across[3]) | int(green + run * across[4]) << 8
                    colour = unlit if area > 0 else colour | int(blue + run * across[5]) << 16
                    picture[row, x] = colour | int(side + run * across[6] > 0.3) << 24
                run += np.float32(1)


@numba.njit
def _slant(start: tuple[float, float], end: tuple[float, float]) -> float:
    """x per y along an edge between (y, x) points."""
    return (end[1] - start[1]) / max(end[0] - start[0], 1e-6)


@numba.njit(cache=True)
def _shrink(picture: Ints, out: Ints) -> None:
    for y in range(out.shape[0]):
        for x in range(out.shape[1]):
            # Every other byte is summed at once.
            even = odd = 0x20002
            for i in range(OVERSAMPLING):
                for j in range(OVERSAMPLING):
                    even += picture[OVERSAMPLING * y + i, OVERSAMPLING * x + j] & 0xFF00FF
                    odd += picture[OVERSAMPLING * y + i, OVERSAMPLING * x + j] >> 8 & 0xFF00FF
            out[y, x, 0], out[y, x, 2] = (even & 0xFFFF) // OVERSAMPLING**2, (even >> 16) // OVERSAMPLING**2
            out[y, x, 1], out[y, x, 3] = (
                (odd & 0xFFFF) // OVERSAMPLING**2,
                ((odd >> 16) - 2) * 255 // OVERSAMPLING**2,
            )


@numba.njit(cache=True)
def overlay(out: Ints, picture: Ints) -> None:
    """Blend uint8 (height, width, 4) over `out` by its fourth byte."""
    for y in range(out.shape[0]):
        for x in range(out.shape[1]):
            cover = int(picture[y, x, 3])
            for k in range(3 if cover else 0):
                out[y, x, k] = (picture[y, x, k] * cover + out[y, x, k] * (255 - cover)) // 255
