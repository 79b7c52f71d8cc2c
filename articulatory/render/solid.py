"""The 3D view: a solid tongue inside a mouth that is see-through wherever it would hide the tongue."""

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.render.lighting import MATERIALS
from articulatory.render.scene import Body, Scene
from articulatory.shape.mesh import rim, unit, vertex_normals

# The camera's turn from the front towards the speaker's left, and its elevation, in degrees.
VIEWS = {"Oblique": (52, 16), "Side": (90, 0), "Front": (0, 10), "Top": (90, 88)}
FIELD_OF_VIEW = 24  # degrees
ZOOM = 1.2  # the mouth is flatter than the sphere around it
PALATE = list(MATERIALS).index("palate")  # the one part that is a sheet, seen from both sides
FADE = (-9.0, 1.0)  # mm beyond the midline over which a ghost becomes solid
# mm from the bite at which a part is gone, and at which it is whole.
REACH = {"upper_gum": (17, 8), "lower_gum": (17, 8), "upper_lip": (16, 9), "lower_lip": (10, 6)}
STAIN = (1.3, 0.3)  # mm below the palate over which the tongue takes on the colour of contact


class Solid:
    """The tongue, then all the other parts as one mesh."""

    def __init__(self, scene: Scene) -> None:
        self.tongue = _capped(scene.bodies["tongue"])
        parts = [scene.bodies[name] for name in MATERIALS if name != "tongue"]
        counts = [len(body.modes) for body in parts]
        starts = np.cumsum([0, *counts[:-1]])
        faces = [body.faces + start for body, start in zip(parts, starts, strict=True)]
        self.surroundings = Body(np.concatenate([body.modes for body in parts]), np.concatenate(faces))
        self.materials = np.repeat(np.arange(1, len(MATERIALS)), counts)
        self.opacities = np.array([material.opacity for material in MATERIALS.values()])
        self.shade = _shade(self.tongue)
        self.presence = np.concatenate([_presence(scene, name) for name in MATERIALS if name != "tongue"])
        points = np.concatenate([self.tongue.modes[:, 0], self.surroundings.modes[self.presence > 0.5, 0]])
        self.centre = (points.min(axis=0) + points.max(axis=0)) / 2 + (0, 0, 2)
        self.radius = 1.02 * float(np.linalg.norm(points - self.centre, axis=1).max())  # with room to move


def solidity(points: Floats, towards: Floats) -> Floats:
    """0 on the camera's side of the midline and 1 beyond it; 0 on both sides from the front or above."""
    beyond = -points[:, 0] * np.sign(towards[0])
    return _ramp(beyond, *FADE) * _ramp(np.abs(towards[0]), 0.15, 0.5)


def _presence(scene: Scene, name: str) -> Floats:
    """(vertices,) from 0 to 1. Parts fade out away from the bite, where they would join the head."""
    part, teeth = scene.bodies[name].rest, scene.bodies["upper_teeth"].rest.vertices
    if name not in REACH:
        return np.ones(len(part.vertices))
    presence = _ramp(np.abs(part.vertices[:, 2] - teeth[:, 2].min()), *REACH[name])
    if name.endswith("lip"):  # its inner wall would only cloud the teeth, and its corners the tongue
        across = np.abs(part.vertices[:, 0])
        presence *= _ramp(across / across.max(), 1.25, 0.4)
        outward = unit((part.vertices - teeth.mean(axis=0)) * (1, 1, 0))
        presence *= _ramp((vertex_normals(part.vertices, part.faces) * outward).sum(axis=1), -0.6, -0.2)
    else:  # a gum has no back end
        presence *= _ramp(part.vertices[:, 1].max() - part.vertices[:, 1], 2, 14)
    return presence


def _ramp(values: Floats, start: float, end: float) -> Floats:
    share = ((values - start) / (end - start)).clip(0, 1)
    return share**2 * (3 - 2 * share)


def _capped(tongue: Body) -> Body:
    """The tongue with its open root closed by a fan."""
    opening = rim(tongue.faces)
    if not len(opening):
        return tongue
    sides = tongue.faces[:, [1, 0, 2, 1, 0, 2]].reshape(-1, 2).astype(np.int64)
    sides = sides[np.isin(sides, opening).all(axis=1)]
    sides = sides[~np.isin(sides @ [2**32, 1], sides @ [1, 2**32])]
    fan = np.column_stack([sides, np.full(len(sides), len(tongue.modes))])
    return Body(
        np.concatenate([tongue.modes, [tongue.modes[opening].mean(axis=0)]]), np.vstack([tongue.faces, fan])
    )


def _shade(tongue: Body) -> Floats:
    """(vertices,) brightness: less light reaches the root, and the median furrow helps to read the shape."""
    rest = tongue.modes[:, 0]
    x, _, z = (rest - rest.mean(axis=0)).T
    height = (z - z.min()) / np.ptp(z)
    on_top = vertex_normals(rest, tongue.faces)[:, 2].clip(0)
    return (0.68 + 0.32 * np.sin(np.pi / 2 * (height / 0.8).clip(0, 1))) * (
        1 - 0.09 * on_top * np.exp(-((x / 1.3) ** 2))
    )
