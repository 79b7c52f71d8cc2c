"""What the .glb, the page and the video all draw, in the shape model's frame.

Everything that moves is linear in one row of weights per frame: a leading 1, then the animation's
channels, each face coil as its distance from where it lies in the closed mouth. So points are kept
as modes, (points, terms, 3) mm, of which term 0 is the point at rest, and a frame is one matrix product.
"""

from dataclasses import dataclass

import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.ema.recording import LIP_COILS
from articulatory.shape.mesh import Mesh
from articulatory.shape.model import ShapeModel
from articulatory.shape.mouth import CARRIERS, moved
from articulatory.shape.surroundings import build_mouth
from articulatory.tract.animation import Clip

HINGE = np.array([0.0, 85.0, 35.0])  # mm from the lower incisors to the axis through the jaw joints


@dataclass(frozen=True, eq=False)
class Body:
    modes: Floats
    faces: Ints

    @property
    def rest(self) -> Mesh:
        return Mesh(self.modes[:, 0], self.faces)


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
        for name in CARRIERS.keys() & mouth.parts.keys():
            self._carry(name)
        if self.sliders:
            self._follow_anatomy(shape)

        self.measured = np.empty((frames, 0, 3))  # NaN where a coil dropped out
        if clip.measured is not None:
            rows = clip.measured.positions[:frames]
            rows = np.pad(rows, ((0, frames - len(rows)), (0, 0), (0, 0)), constant_values=np.nan)
            self.measured = moved(rows, np.linalg.inv(clip.tongue.mouth.placement))

    def _still(self, mesh: Mesh) -> Body:
        modes = np.zeros((len(mesh.vertices), len(self.terms), 3), np.float32)
        modes[:, 0] = mesh.vertices
        return Body(modes, mesh.faces)

    def _carry(self, name: str) -> None:
        """Make a part follow its face coil."""
        modes, coil = self.bodies[name].modes, CARRIERS[name]
        rest, own = modes[:, 0], modes[:, self.columns[coil]]
        own[:] = np.eye(3)
        if coil == "jaw":
            # As much of the coil's movement as possible is a small rotation about the hinge.
            rotation = np.cross([1, 0, 0], -HINGE) / (HINGE @ HINGE)
            own += rotation[:, None] * np.cross([1, 0, 0], rest - self.mouth.closed[coil])[:, None]
        else:
            # The lips meet at the corners of the mouth, where each follows both coils equally.
            across = np.abs(rest[:, 0] - rest[:, 0].mean())
            corner = ((across / across[rest[:, 1].argmax()]).clip(max=1) ** 3)[:, None, None] * np.eye(3)
            own -= corner
            for lip in LIP_COILS:
                modes[:, self.columns[lip]] += corner / 2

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
    """For each point, the index of the nearest_points of the others."""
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
