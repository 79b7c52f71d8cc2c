"""The 3D model: a head that is whole, cut away along the midline as in an anatomy atlas, or left out."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias, get_args

import numpy as np

from articulatory.core.arrays import Floats, Mask
from articulatory.render import throat
from articulatory.render.face import average_face
from articulatory.render.head import Head
from articulatory.render.lighting import COLOURS, rgb
from articulatory.render.scene import Scene
from articulatory.render.sheets import Body, bell, joined, ramp
from articulatory.shape.mesh import vertex_normals

Look: TypeAlias = Literal["cut", "face", "jaw", "tongue"]
LOOKS: tuple[Look, ...] = get_args(Look)


class View(NamedTuple):
    look: Look
    turn: float  # degrees from the front towards the speaker's left
    elevation: float
    centre: tuple[float, float, float]  # in the built-in mouth
    size: tuple[float, float]  # mm across and up that must be in view


VIEWS = {
    "Cut-away": View("cut", 79, 8, (0, 26, -19), (128, 128)),
    "Face": View("face", 42, 2, (0, 4, -13), (104, 104)),
    "Front": View("face", 0, 3, (0, -12, -14), (76, 84)),
    "Top": View("jaw", 90, 80, (0, 30, -10), (92, 78)),
}
DISTANCE = 420.0  # mm from the camera
STAIN = (1.3, 0.3)  # mm below the palate over which the tongue takes on the colour of contact
# In a whole face, light falls to DARKEST over these mm behind the lips' line of closure.
DUSK, DARKEST = (9.0, 60.0), 0.14
WARMTH = (0.85, 1.0, 1.1)  # powers of the light for red, green and blue: shadows in flesh are red
SHADOW = 0.72  # the share of light that fully rounded lips keep out
UNLIT = "#96595a"  # the back of any surface


@dataclass(frozen=True, eq=False)
class Surface:
    body: Body
    colours: Floats  # (3,) or (vertices, 3) sRGB
    gloss: Floats | float
    inside: Floats | float = 1.0  # whether it lies in the shadow of a whole face
    halved: bool = True  # in the cut-away
    looks: tuple[Look, ...] = ("cut", "face")


class Solid:
    """Each surface, and all of them as one mesh that starts with the tongue."""

    def __init__(self, scene: Scene, head: Head) -> None:
        bodies, face = scene.bodies, average_face()
        tongue = throat.rooted(bodies["tongue"], head.tongue_base())
        gum, enamel, mucosa = (rgb(COLOURS[name]) for name in ("gum", "enamel", "mucosa"))
        self.surfaces = surfaces = {
            "tongue": Surface(tongue, _tongue_colours(tongue, head), 0.8, 0.9, False, LOOKS),
            "palate": Surface(bodies["palate"], 0.92 * gum, 0.6),
            "upper_gum": Surface(bodies["upper_gum"], gum, 0.6),
            "lower_gum": Surface(bodies["lower_gum"], gum, 0.6, looks=("cut", "face", "jaw")),
            "upper_teeth": Surface(bodies["upper_teeth"], enamel, 1),
            "lower_teeth": Surface(bodies["lower_teeth"], 0.95 * enamel, 1, looks=("cut", "face", "jaw")),
            "face": Surface(bodies["face"], face.colours, face.gloss, face.inside),
            "velum": Surface(throat.velum(head, bodies["palate"]), gum, 0.6),
            "pharynx": Surface(throat.pharynx(head, scene.block[0, 2]), mucosa, 0.5),
            "epiglottis": Surface(throat.epiglottis(head), gum, 0.6, looks=("cut", "jaw", "tongue")),
            "nasal_cavity": Surface(throat.nasal_cavity(head), mucosa, 0.5, looks=("cut",)),
        }
        self.body = joined([surface.body for surface in surfaces.values()])
        counts = [len(surface.body.modes) for surface in surfaces.values()]
        self.paint = np.concatenate([_paint(each) for each in surfaces.values()])  # RGB, gloss, inside
        x = self.body.modes[:, 0, 0] - scene.middle
        halved = np.repeat([surface.halved for surface in surfaces.values()], counts)
        self.shown: dict[Look, Mask] = {}  # which faces
        for look in LOOKS:
            shown = np.repeat([look in surface.looks for surface in surfaces.values()], counts)
            kept = shown[self.body.faces[:, 0]]
            if look == "cut":
                kept &= ~halved[self.body.faces[:, 0]] | (x[self.body.faces].sum(axis=1) < 0)
            self.shown[look] = kept
        self.lips = float(scene.fitted(np.array([0.0, -13, 0]))[0, 1])
        self.views = {
            name: view._replace(centre=tuple(scene.fitted(np.array(view.centre, float))[0].tolist()))
            for name, view in VIEWS.items()
        }


def _paint(surface: Surface) -> Floats:
    paint = np.empty((len(surface.body.modes), 5), np.float32)
    paint[:, :3], paint[:, 3], paint[:, 4] = surface.colours, surface.gloss, surface.inside
    return paint


def _tongue_colours(tongue: Body, head: Head) -> Floats:
    """A paler back with its median furrow, and below it the fan of the muscle, which shows stretching."""
    rest = tongue.modes[:, 0]
    x, y, z = (rest - head.spine[0]).T
    radius, angle = np.hypot(y, z), np.arctan2(z, y)
    back = ramp(
        (vertex_normals(rest, tongue.faces)[:, 1:] * np.c_[y, z]).sum(axis=1) / (radius + 1), 0.3, 0.75
    )
    fibres = np.sin(34 * angle) * ramp(radius, 14, 30) * (1 - back)
    shade = 0.98 + 0.08 * back + 0.022 * fibres - 0.1 * back * bell(x, 0, 1)
    return (rgb(COLOURS["tongue"]) * shade[:, None] ** (0.6, 1.5, 1.3)).clip(0, 1)
