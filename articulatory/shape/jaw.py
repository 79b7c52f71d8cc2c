"""How the lower teeth, and all else on the jaw, follow the jaw's coil."""

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.shape.mouth import Mouth

HINGE = np.array([0.0, 85.0, 35.0])  # mm from the lower incisors to the axis through the jaw joints
# Radians about that axis for each mm of the coil. As much of its movement as possible is such a rotation.
ROTATION = np.cross([1, 0, 0], -HINGE) / (HINGE @ HINGE)


def jaw_modes(points: Floats, mouth: Mouth) -> Floats:
    """(points, 3, 3) how far each point moves for a mm of the coil in x, y and z, in the model's frame."""
    return np.eye(3) + ROTATION[:, None] * np.cross([1, 0, 0], points - mouth.closed["jaw"])[:, None]


def before_opening(points: Floats, coil: Floats, mouth: Mouth) -> tuple[Floats, ...]:
    """Where (3, frames, points) would lie if they shut with the jaw, whose coil is at (frames, 3)."""
    closed, (x, y, z) = mouth.closed["jaw"].tolist(), points
    shift = (coil - closed).astype(np.float32)
    angle = (shift @ ROTATION.astype(np.float32))[:, None]
    y, z = y - coil[:, 1:2], z - coil[:, 2:]
    return x - shift[:, :1], closed[1] + y + angle * z, closed[2] + z - angle * y
