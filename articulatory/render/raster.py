"""The 3D view without a GPU. Vertices are shaded as in web/shaders.js, and blended across each face.

A picture is kept as square tiles. Every sample of a tile goes through the same arithmetic with no branch,
which the compiler turns into vector instructions. A pixel is a uint32 whose bytes are red, green, blue and
a fourth. Indices are unsigned, since a check for negative ones would prevent those instructions.
"""

import numba
import numpy as np
from numpy import float32, int32, uint32, uint64

from articulatory.core.arrays import Floats, Ints
from articulatory.render.lighting import COLOURS, matcap, rgb
from articulatory.render.scene import Scene
from articulatory.render.solid import DARKEST, DISTANCE, DUSK, SHADOW, STAIN, UNLIT, WARMTH, Solid, View
from articulatory.shape.contact import clearance

MATCAP_SIZE = 256  # fine enough to be looked up without interpolation
LEEWAY = 25.0  # mm: more than any face is long, or moves towards the middle of a picture
SLAB = 8.0  # mm of depth, within which faces keep their order and so their neighbours in memory
TILE = 4  # pixels across and down
PATTERN = np.array([(3, 1), (7, 3), (1, 5), (5, 7)]) / 8  # where a pixel is sampled, as GPUs do it
PIXELS, SAMPLES = TILE**2, TILE**2 * len(PATTERN)  # of a tile
RIGHT = (PATTERN[:, :1] + np.arange(PIXELS) % TILE).astype(float32).ravel()  # of each sample in its tile
DOWN = (PATTERN[:, 1:] + np.arange(PIXELS) // TILE).astype(float32).ravel()
GRID = 32  # steps in a pixel on which vertices lie, so that edges are tested exactly and leave no crack
OPAQUE = uint32(0xFF000000)
DEPTH_STEPS, FAR = 2**12, 2**30  # in a mm; the depth of the backdrop


class Model:
    """The solid, which any number of cameras may draw in any pose. Points are columns: (3, vertices)."""

    def __init__(self, scene: Scene, solid: Solid) -> None:
        self.scene, self.solid = scene, solid
        modes = solid.body.modes[:, : scene.weights.shape[1]]
        self.modes = np.ascontiguousarray(modes.transpose(1, 2, 0)).reshape(modes.shape[1], -1)
        self.faces = solid.body.faces.astype(uint32, "C")
        self.paint = np.ascontiguousarray(solid.paint.T)
        self.matcap = matcap(MATCAP_SIZE).reshape(-1, 4).astype(float32)


class Pose:
    def __init__(self, model: Model, weights: Floats) -> None:
        scene = model.scene
        self.points = (weights.astype(float32) @ model.modes).reshape(3, -1)
        self.let_in = 1 - SHADOW * float(weights[scene.columns["rounding"].start]) ** 2
        self.normals = np.zeros_like(self.points)
        _sum_normals(self.points, model.faces, self.normals)
        self.normals /= np.sqrt(np.square(self.normals).sum(axis=0) + float32(1e-20))
        gaps = clearance(scene.mouth, weights[1 : 1 + len(scene.mouth.basis)])
        self.stain = np.interp(gaps, STAIN[::-1], (0.85, 0)).astype(float32)  # of the tongue's vertices


class Camera:
    def __init__(self, model: Model, view: View, width: int, height: int) -> None:
        self.model, self.view = model, view
        turn, elevation = np.radians([view.turn, view.elevation])
        right = np.array([np.cos(turn), np.sin(turn), 0])
        towards = np.array([right[1] * np.cos(elevation), -right[0] * np.cos(elevation), np.sin(elevation)])
        self.axes = np.array([right, np.cross(towards, right), towards], float32)
        self.pixels_per_mm = min(width / view.size[0], height / view.size[1])
        self.width, self.height = width, height
        # What is drawn first hides much of the rest, and faces far outside the picture never come into it.
        faces, middle = model.faces[model.solid.shown[view.look]], np.array([[width], [height]]) / 2
        seen = self.project(model.modes[0].reshape(3, -1))[:, faces[:, 0]]
        is_near = (np.abs(seen[:2] - middle) < middle + LEEWAY * self.pixels_per_mm).all(axis=0)
        self.faces = faces[is_near][np.argsort(seen[2, is_near] // SLAB, kind="stable")]

        down, across = np.ogrid[-1 : 1 : height * 1j, -1 : 1 : width * 1j]
        dimming, glow, shadow = np.hypot(down, across) / np.sqrt(2), COLOURS["glow"], COLOURS["shadow"]
        self.backdrop = _tiled(packed(rgb(glow) + dimming[..., None] * (rgb(shadow) - rgb(glow))))

    def project(self, points: Floats) -> Floats:
        """(3, points): pixels right and down, and mm from the camera."""
        seen = self.axes @ (points - np.array(self.view.centre, float32)[:, None])
        seen[2] = DISTANCE - seen[2]
        scale = self.pixels_per_mm * DISTANCE / seen[2]
        seen[0], seen[1] = self.width / 2 + seen[0] * scale, self.height / 2 - seen[1] * scale
        return seen

    def draw(self, pose: Pose) -> Ints:
        """uint32 (height, width). The fourth byte is how much of a pixel lies on the near side of the cut."""
        model, is_whole = self.model, self.view.look == "face"
        colour, gloss, inside = model.paint[:3], model.paint[3], model.paint[4]
        x = pose.points[0] - float32(model.scene.middle)
        if is_whole:
            behind = pose.points[1] - model.solid.lips + 0.7 * np.abs(x)
            dusk = ((behind - DUSK[0]) / (DUSK[1] - DUSK[0])).clip(0, 1)
            light = 1 - inside * (1 - pose.let_in * (1 - (1 - DARKEST) * dusk * (2 - dusk)))
        else:
            light = 1 - inside * (self.view.look == "cut") * (-x / 120).clip(0, 0.3)
            tongue = (colour := colour.copy())[:, : len(pose.stain)]
            tongue += pose.stain * (rgb(COLOURS["contact"]).astype(float32)[:, None] - tongue)
        column, row = ((self.axes[:2] @ pose.normals * 0.49 + 0.5) * MATCAP_SIZE).astype(int32)
        ball = model.matcap.take(row * MATCAP_SIZE + column, axis=0).T
        lit = (colour * ball[:3] + gloss * ball[3]) * np.exp(
            np.log(light) * np.array(WARMTH, float32)[:, None]
        )
        vertices = np.vstack([self.project(pose.points), 254 * np.minimum(lit, 1) + 0.5, x])
        unlit = int(packed(rgb(UNLIT) * (0.2 if is_whole else 1)))
        return rasterise(vertices, self.faces, unlit, self.backdrop)[: self.height, : self.width]


def rasterise(vertices: Floats, faces: Ints, unlit: int, backdrop: Ints) -> Ints:
    """The rows of float32 `vertices` are x, y, depth, red, green, blue and the distance from the cut."""
    rows, columns = backdrop.shape[:2]
    tiles, pixels = np.empty(rows * columns * 2 * SAMPLES, int32), np.empty_like(backdrop)
    tiles.reshape(-1, 2, SAMPLES)[:, 0] = FAR  # each tile's depths come before its colours
    vertices[:2] = np.rint(vertices[:2] * GRID) / GRID
    _draw_faces(tiles, np.full((rows, columns), FAR, int32), vertices, faces, unlit)
    _average(tiles, backdrop.ravel(), pixels.ravel())
    return pixels.view(f"V{4 * TILE}").swapaxes(1, 2).copy().view(uint32).reshape(rows * TILE, -1)


def packed(colours: Floats) -> Ints:
    """Pixels for (..., 3) from 0 to 1."""
    return np.rint(255 * colours).astype(uint32) @ np.array([1, 1 << 8, 1 << 16], uint32)


def _tiled(picture: Ints) -> Ints:
    """(rows, columns, PIXELS)"""
    picture = np.pad(picture, [(0, -length % TILE) for length in picture.shape])
    rows = len(picture) // TILE
    return picture.reshape(rows, TILE, -1, TILE).swapaxes(1, 2).reshape(rows, -1, PIXELS).copy()


compiled = numba.njit(cache=True, nogil=True, fastmath=True, error_model="numpy")


@compiled
def _sum_normals(points: Floats, faces: Ints, normals: Floats) -> None:
    """As shape.mesh.vertex_normals, twenty times as fast."""
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        for k in range(3):
            i, j = (k + 1) % 3, (k + 2) % 3
            part = (points[i, b] - points[i, a]) * (points[j, c] - points[j, a])
            part -= (points[j, b] - points[j, a]) * (points[i, c] - points[i, a])
            normals[k, a] += part
            normals[k, b] += part
            normals[k, c] += part


@compiled
def _draw_faces(tiles: Ints, furthest: Ints, vertices: Floats, faces: Ints, unlit: int) -> None:
    """`furthest` is the greatest depth in each tile, behind which nothing can show."""
    rows, columns = furthest.shape
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        ax, ay, bx, by = vertices[0, a], vertices[1, a], vertices[0, b], vertices[1, b]
        cx, cy = vertices[0, c], vertices[1, c]
        left, right = max(int(min(ax, bx, cx)) // TILE, 0), min(int(max(ax, bx, cx)) // TILE + 1, columns)
        top, bottom = max(int(min(ay, by, cy)) // TILE, 0), min(int(max(ay, by, cy)) // TILE + 1, rows)
        area = (bx - ax) * (cy - ay) - (cx - ax) * (by - ay)
        if area == 0 or left >= right or top >= bottom:
            continue
        # A sample's shares of b and of c, times the face's size, are linear in its distance from a.
        sign, size = float32(1 if area > 0 else -1), abs(area)
        b_across, b_down = sign * (cy - ay), sign * (ax - cx)
        c_across, c_down = sign * (ay - by), sign * (bx - ax)
        depth, red, green = vertices[2, a], vertices[3, a], vertices[4, a]
        blue, side, scale = vertices[5, a], vertices[6, a], float32(1) / size
        b_depth, c_depth = (vertices[2, b] - depth) * scale, (vertices[2, c] - depth) * scale
        b_red, c_red = (vertices[3, b] - red) * scale, (vertices[3, c] - red) * scale
        b_green, c_green = (vertices[4, b] - green) * scale, (vertices[4, c] - green) * scale
        b_blue, c_blue = (vertices[5, b] - blue) * scale, (vertices[5, c] - blue) * scale
        b_side, c_side = (vertices[6, b] - side) * scale, (vertices[6, c] - side) * scale
        nearest = int32(min(depth, vertices[2, b], vertices[2, c]) * DEPTH_STEPS)
        for row in range(top, bottom):
            for column in range(left, right):
                if nearest > furthest[row, column]:
                    continue
                deepest = int32(0)
                x, y = float32(column * TILE) - ax, float32(row * TILE) - ay
                first = uint64((row * columns + column) * 2 * SAMPLES)
                for at in range(uint64(SAMPLES)):
                    u = (x + RIGHT[at]) * b_across + (y + DOWN[at]) * b_down
                    v = (x + RIGHT[at]) * c_across + (y + DOWN[at]) * c_down
                    far = int32((depth + u * b_depth + v * c_depth) * float32(DEPTH_STEPS))
                    colour = (
                        int32(red + u * b_red + v * c_red)
                        | int32(green + u * b_green + v * c_green) << 8
                        | int32(blue + u * b_blue + v * c_blue) << 16
                    )
                    is_near = side + u * b_side + v * c_side > float32(0.3)
                    colour = int32(unlit if area > 0 else colour) | int32(is_near) << 24
                    old_far, old_colour = tiles[first + at], tiles[first + at + uint64(SAMPLES)]
                    wins = (u >= 0) & (v >= 0) & (u + v <= size) & (far < old_far)
                    tiles[first + at] = far if wins else old_far
                    tiles[first + at + uint64(SAMPLES)] = int32(colour) if wins else old_colour
                    deepest = max(deepest, far if wins else old_far)
                furthest[row, column] = deepest


@compiled
def _average(tiles: Ints, backdrop: Ints, pixels: Ints) -> None:
    for tile in range(uint64(len(pixels) // PIXELS)):
        for pixel in range(uint64(PIXELS)):
            here = tile * uint64(PIXELS) + pixel
            behind = int32(backdrop[here])
            even, odd = uint32(0x20002), uint32(0x2)  # every other byte is summed at once, and rounded
            for sample in range(uint64(len(PATTERN))):
                at = tile * uint64(2 * SAMPLES) + sample * uint64(PIXELS) + pixel
                drawn = tiles[at + uint64(SAMPLES)]
                colour = drawn if tiles[at] < FAR else behind
                even, odd = uint32(even + (colour & 0xFF00FF)), uint32(odd + (colour >> 8 & 0xFF00FF))
            pixels[here] = even >> 2 & 0xFF00FF | (odd << 6 & 0xFF00) | (odd >> 16) * 255 >> 2 << 24


@compiled
def overlay(out: Ints, picture: Ints) -> None:
    """Blend uint32 pixels over `out` by their fourth byte."""
    for y in range(out.shape[0]):
        for x in range(out.shape[1]):
            over, under = np.int64(picture[y, x]), np.int64(out[y, x])
            cover = (over >> 24) + (over >> 31)  # of 256
            if cover:
                even = (over & 0xFF00FF) * cover + (under & 0xFF00FF) * (256 - cover)
                odd = (over & 0xFF00) * cover + (under & 0xFF00) * (256 - cover)
                out[y, x] = (even & 0xFF00FF00 | odd & 0xFF0000) >> 8 | OPAQUE
