"""Colours, materials, and the studio light that the page and the video share.

The lights move with the camera, so a surface's colour depends only on the way it faces. That is worked out
once for each material, as the picture of a lit ball (a matcap), and both renderers look it up there.
"""

from dataclasses import dataclass

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.shape.mesh import unit

COLOURS = {
    "ink": "#3a2d2b",
    "faint": "#6f655f",
    "accent": "#b8394b",
    "paper": "#f6f2ec",
    "glow": "#51627a",  # behind the 3D view, fading to "shadow"
    "shadow": "#212937",
    "air": "#ffffff",
    "skin": "#f3dcc8",
    "bone": "#fbf3e2",
    "bone_edge": "#cdb69a",
    "tooth": "#ffffff",
    "tongue": "#e58a8d",
    "fibre": "#d4737a",
    "contact": "#19c3d6",
    "contact_ink": "#087c8c",
    "coil": "#ffc933",
}
# Direction (right, up, towards the viewer), strength in linear RGB, and how far light wraps past the edge.
LIGHTS = (
    ((-0.45, 0.75, 0.5), (0.85, 0.83, 0.8), 0.2),  # key
    ((0.75, -0.1, 0.6), (0.17, 0.19, 0.22), 0.5),  # fill
    ((0.6, 0.6, -0.55), (0.3, 0.35, 0.45), 0.1),  # rim
)


@dataclass(frozen=True)
class Material:
    colour: str  # sRGB
    roughness: float
    opacity: float = 1.0  # of the far side of the mouth; what stands in front of the tongue fades to `ghost`
    ghost: float = 1.0
    ambient: float = 0.5  # what is see-through stays light, or it would dull the tongue behind it
    glow: str = "#000000"  # light that has passed through flesh, seen at the edge of a shadow


_TOOTH = Material("#fffdf6", 0.3, 1.0, 0.07, glow="#403020")
_GUM = Material("#eba7a2", 0.5, 0.22, 0.0, glow="#501818")
_LIP = Material("#ee9490", 0.42, 0.85, 0.45, glow="#601018")
MATERIALS = {
    "tongue": Material("#e68286", 0.4, ambient=0.13, glow="#8a1420"),
    "palate": Material("#f7bdb5", 0.55, 0.38, 0.09, glow="#501818"),
    "upper_gum": _GUM,
    "lower_gum": _GUM,
    "upper_teeth": _TOOTH,
    "lower_teeth": _TOOTH,
    "upper_lip": _LIP,
    "lower_lip": _LIP,
}


def rgb(colour: str) -> Floats:
    """(3,) from 0 to 1 for "#rrggbb"."""
    return np.frombuffer(bytes.fromhex(colour[1:]), np.uint8) / 255


def linear_rgb(colour: str) -> Floats:
    return rgb(colour) ** 2.2


def matcap(material: Material, size: int) -> Floats:
    """(up, right, 4) sRGB from 0 to 1, and the ghost's opacity, which grows towards the silhouette."""
    steps = (np.arange(size) + 0.5) / size * 2 - 1
    right, up = np.meshgrid(steps, steps)
    normals = unit(np.dstack([right, up, np.sqrt((1 - right**2 - up**2).clip(0))]))
    grazing = 1 - normals[..., 2:]
    colour = linear_rgb(material.colour)
    light = material.ambient * colour
    for direction, strength, wrap in LIGHTS:
        towards = unit(np.array(direction))
        facing = (normals @ towards)[..., None]
        halfway = (normals @ unit(np.add(towards, (0, 0, 1)))).clip(0)[..., None]
        diffuse = colour * ((facing + wrap) / (1 + wrap)).clip(0) ** 1.3
        scattered = 0.35 * linear_rgb(material.glow) * np.exp(-((facing / 0.5) ** 2))
        gloss = 0.08 * halfway**12 + 0.24 * halfway ** (2 / material.roughness**4)
        light = light + np.array(strength) * ((1.12 - material.ambient) * diffuse + scattered + gloss)
    light = light * (1 - 0.4 * grazing**3)  # an outline, as an illustrator would draw it
    opacity = material.ghost + (1 - material.ghost) * 0.75 * grazing**3
    return np.dstack([light.clip(0, 1) ** (1 / 2.2), opacity])
