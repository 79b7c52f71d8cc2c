"""Colours, and the studio light that the page and the video share.

The lights move with the camera, so a surface's brightness depends only on the way it faces. That is worked
out once, as the picture of a lit white ball (a matcap), and both renderers look it up there.
"""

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
    "skin": "#f3dcc8",  # any soft tissue that is cut through
    "muscle": "#edbcae",
    "bone": "#fbf3e2",
    "bone_edge": "#cdb69a",
    "cartilage": "#dfe6e4",
    "tooth": "#ffffff",
    "tongue": "#e58a8d",
    "fibre": "#d4737a",
    "complexion": "#e6b99c",
    "flush": "#e6a08e",
    "vermilion": "#c97a74",
    "nostril": "#4d2622",
    "mucosa": "#bf8083",
    "gum": "#eba39e",
    "enamel": "#fffcf2",
    "contact": "#19c3d6",
    "contact_ink": "#087c8c",
    "breath": "#2f7fc1",
    "voice": "#d9730d",
    "other": "#5b3fc4",  # the second of two tongues
    "coil": "#ffc933",
}
# Direction (right, up, towards the viewer), strength in linear RGB, and how far light wraps past the edge.
LIGHTS = (
    ((-0.35, 0.55, 0.76), (0.74, 0.75, 0.75), 0.3),  # key
    ((0.5, -0.5, 0.7), (0.24, 0.24, 0.25), 0.5),  # fill
    ((0.7, 0.5, -0.5), (0.2, 0.24, 0.32), 0.1),  # rim
    ((0.0, -0.95, 0.3), (0.14, 0.12, 0.11), 0.2),  # from below, for the roof of the mouth
)
AMBIENT = (0.22, 0.175, 0.15)  # warm, as light that has passed through flesh is


def rgb(colour: str) -> Floats:
    """(3,) from 0 to 1 for "#rrggbb"."""
    return np.frombuffer(bytes.fromhex(colour[1:]), np.uint8) / 255


def matcap(size: int) -> Floats:
    """(up, right, 4) from 0 to 1: the factor of an sRGB colour, and the highlight of a wet surface."""
    steps = (np.arange(size) + 0.5) / size * 2 - 1
    right, up = np.meshgrid(steps, steps)
    normals = unit(np.dstack([right, up, np.sqrt((1 - right**2 - up**2).clip(0))]))
    light, highlight = np.array(AMBIENT), np.zeros((size, size))
    for direction, strength, wrap in LIGHTS:
        towards = unit(np.array(direction))
        facing = (normals @ towards)[..., None]
        halfway = (normals @ unit(np.add(towards, (0, 0, 1)))).clip(0)
        light = light + np.array(strength) * ((facing + wrap) / (1 + wrap)).clip(0) ** 1.4
        highlight += strength[1] * (0.1 * halfway**12 + 0.26 * halfway**70)
    light = light * (1 - 0.35 * (1 - normals[..., 2:]) ** 3)  # an outline, as an illustrator would draw it
    return np.dstack([light.clip(0, 1) ** (1 / 2.2), highlight])
