"""What the .glb, the page and the video all draw, in the shape model's frame.

Everything that moves is linear in one row of weights per frame: a leading 1, then the animation's
channels, each face coil as its distance from where it lies in the closed mouth. So points are kept
as modes, (points, terms, 3) mm, of which term 0 is the point at rest, and a frame is one matrix product.
"""

import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.ema.roles import ROLES
from articulatory.render.face import BACK, BOTTOM, LIP_LINE, OPENING, TOP, average_face
from articulatory.render.sheets import Body, ramp, spline
from articulatory.shape.jaw import jaw_modes
from articulatory.shape.mesh import Mesh
from articulatory.shape.midline import midline
from articulatory.shape.model import ShapeModel
from articulatory.shape.mouth import CARRIERS, moved
from articulatory.shape.surroundings import build_mouth
from articulatory.tract.animation import Clip
from articulatory.tract.lips import WIDENING, neutral_width

# The built-in mouth, around which face and throat are drawn: half the width of the upper teeth; the y of
# the lips and of the pharynx wall; the z of the jaw's lower edge, of the lip line and of the nose's floor.
LANDMARKS = ((0, 34.0), (-19.5, 78.0), (-42.0, LIP_LINE, 17.0))


class Scene:
    """With `sliders`, further terms give the change for each of that many anatomy weights."""

    def __init__(self, clip: Clip, *, sliders: int = 0) -> None:
        animation = clip.tongue.in_model_frame()
        self.mouth = mouth = animation.mouth
        frames, posed = len(animation.pose), 1 + len(mouth.basis)
        tracks = {name: animation[name] - mouth.closed.get(name, 0) for name in animation.channels}
        edges = np.cumsum([1, *(track.shape[1] for track in tracks.values())]).tolist()
        self.columns = dict(zip(tracks, map(slice, edges, edges[1:]), strict=False))  # each channel's terms
        self.weights = _bridged(np.column_stack([np.ones(frames), *tracks.values()]))
        self.terms = [(0, weight) for weight in range(self.weights.shape[1])]  # (slider, weight) multiply

        self.sliders: list[str] = []
        if sliders and len(mouth.anatomy):
            shape = animation.shape()
            names = shape.traits or [f"mode {number + 1}" for number in range(shape.anatomy_size)]
            self.sliders = [name.replace("_", " ") for name in names[:sliders]]
            self.terms += [
                (slider + 1, weight) for slider in range(len(self.sliders)) for weight in range(posed)
            ]

        meshes = {"tongue": Mesh(mouth.base, mouth.faces), **mouth.parts}
        self.bodies = {name: self._still(mesh) for name, mesh in meshes.items()}
        self.bodies["tongue"].modes[:, 1:posed] = mouth.basis.swapaxes(0, 1)
        if self.sliders:
            self._follow_anatomy(shape)
        self._midlines: dict[str, tuple[Floats, Ints]] = {}
        self._landmarks = self._find_landmarks()
        self.middle = float(self._landmarks[0][0, 0])  # the x of the midsagittal plane
        for name, coil in CARRIERS.items():
            self._carry(self.bodies[name].modes, coil, 1.0)
        self._lower_velum()
        self.bodies["face"] = self._face()
        # The lowest and the highest corner of the block that the model is cut to.
        self.block = self.fitted(np.array([(0, -40, BOTTOM), (0, BACK, TOP)]))[:, 0]

        self.measured = np.empty((frames, 0, 3))  # NaN where a coil dropped out
        if clip.measured is not None:
            rows = clip.measured.select(tuple(coil for coil in clip.measured.coils if coil in ROLES))[:frames]
            rows = np.pad(rows, ((0, frames - len(rows)), (0, 0), (0, 0)), constant_values=np.nan)
            self.measured = moved(rows, np.linalg.inv(clip.tongue.mouth.placement))

    def _still(self, mesh: Mesh) -> Body:
        modes = np.zeros((len(mesh.vertices), len(self.terms), 3), np.float32)
        modes[:, 0] = mesh.vertices
        return Body(modes, mesh.faces)

    def cut(self, name: str) -> Floats:
        """A body's midline from front to back."""
        body = self.bodies[name]
        if name not in self._midlines:
            weights = midline(body.rest).astype(np.float32)
            used = np.flatnonzero(weights.any(axis=0))
            self._midlines[name] = weights[:, used], used
        weights, used = self._midlines[name]
        return np.tensordot(weights, body.modes[used], 1)

    def fitted(self, points: Floats) -> Floats:
        """The modes, in this mouth, of (..., 3) points that were drawn around the built-in one."""
        axes = zip(LANDMARKS, np.moveaxis(points, -1, 0), self._landmarks, strict=True)
        return np.stack([spline(own, at).astype(np.float32) @ here for own, at, here in axes], axis=-1)

    def _find_landmarks(self) -> list[Floats]:
        """For each axis, (landmarks, terms)."""

        def extreme(line: Floats, axis: int, sign: int) -> Floats:
            return line[(sign * line[:, 0, axis]).argmax(), :, axis]

        teeth, upper, lower = self.bodies["upper_teeth"].modes, self.cut("upper_lip"), self.cut("lower_lip")
        left, right = extreme(teeth, 0, 1), extreme(teeth, 0, -1)
        lips = (extreme(upper, 1, -1) + extreme(lower, 1, -1)) / 2
        lip_line = (extreme(upper, 2, -1) + extreme(lower, 2, 1)) / 2
        return [
            np.array([(left + right) / 2, left]),
            np.array([lips, extreme(self.cut("pharynx"), 1, 1)]),
            np.array([extreme(self.cut("lower_gum"), 2, -1), lip_line, self.cut("nasal_floor")[0, :, 2]]),
        ]

    def _carry(self, modes: Floats, coil: str, share: Floats | float) -> None:
        """Make points follow a face coil, within the sagittal plane."""
        movement = (jaw_modes(modes[:, 0], self.mouth) if coil == "jaw" else np.eye(3)) * (0, 1, 1)
        modes[:, self.columns[coil]] = np.reshape(share, (-1, 1, 1)) * movement

    def _face(self) -> Body:
        face = average_face()
        modes = self.fitted(face.vertices)
        # The opening is as wide as the tract's measures say, however wide the jaws are.
        width = neutral_width(self.mouth)
        near = face.carried["upperlip"] + face.carried["lowerlip"]
        modes[:, 0, 0] += near * (face.vertices[:, 0] * width / (2 * OPENING) + self.middle - modes[:, 0, 0])
        for coil, share in face.carried.items():
            self._carry(modes, coil, share)
        for name, change in face.shapes.items():
            modes[:, self.columns[name]] = change[:, None] * (
                width * abs(WIDENING[name]) if name in WIDENING else 1
            )
        return Body(modes, face.faces)

    def _lower_velum(self) -> None:
        """It swings down from the end of the hard palate, and its knee, which seals the nose, flattens."""
        floor = self.cut("nasal_floor")[:, 0]
        front, knee = floor[0], floor[floor[:, 1].argmax()]
        for name in ("palate", "nasal_floor"):
            modes = self.bodies[name].modes
            x, y, z = (modes[:, 0] - front).T
            share = ((y / (knee - front)[1] - 0.56) / 0.44).clip(0) ** 1.4 * ramp(np.abs(x), 27, 6)
            upper = ramp(z + 0.9 * (y - (knee - front)[1]) - (knee - front)[2], -22, 0)
            drop = (0, -3.5, -3.0) + upper[:, None] * (0, -3.5, -3.5)
            modes[:, self.columns["velum"].start] = share[:, None] * drop

    def _follow_anatomy(self, shape: ShapeModel) -> None:
        anatomy, coils = self.mouth.anatomy, self.mouth.coils
        own = build_mouth(shape, anatomy, coils=coils)
        tongue, steps = self.bodies["tongue"].modes, np.eye(len(anatomy))
        for slider in range(len(self.sliders)):
            first = self.terms.index((slider + 1, 0))
            tongue[:, first : first + shape.core.shape[1]] = shape.core[slider + 1].swapaxes(0, 1)
            other = build_mouth(shape, anatomy + steps[slider], coils=coils)
            for name, part in self.mouth.parts.items():
                before = own.parts[name].vertices
                change = other.parts[name].vertices - before
                is_own = len(before) == len(part.vertices)  # a palate scan has vertices of its own
                self.bodies[name].modes[:, first] = (
                    change if is_own else change[nearest_points(part.vertices, before)]
                )


def at(modes: Floats, weights: Floats) -> Floats:
    """(points, 3) mm in the frame that has these weights."""
    return weights.astype(modes.dtype) @ modes[:, : len(weights)]


def nearest_points(points: Floats, others: Floats) -> Ints:
    """For each point, the index of the nearest of the others."""
    others = others.astype(np.float32)
    half_squares = (others**2).sum(axis=1) / 2
    blocks = np.array_split(points.astype(np.float32), len(points) // 256 + 1)
    return np.concatenate([(half_squares - block @ others.T).argmin(axis=1) for block in blocks])


def _bridged(weights: Floats) -> Floats:
    """Dropouts are interpolated, and a face coil that was never recorded stays closed."""
    if not np.isnan(weights).any():
        return weights
    from articulatory.ema.preprocessing import bridge_gaps

    return bridge_gaps(weights)
