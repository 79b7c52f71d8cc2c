"""How the lower teeth, and all else on the jaw, follow the jaw's coil."""

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.shape.mouth import Mouth

HINGE = np.array([0.0, 85.0, 35.0])  # mm from the lower incisors to the axis through the jaw joints


def jaw_modes(points: Floats, mouth: Mouth) -> Floats:
    """(points, 3, 3) how far each point moves for a mm of the coil in x, y and z, in the model's frame.

    As much of the coil's movement as possible is a small rotation about the hinge.
    """
    rotation = np.cross([1, 0, 0], -HINGE) / (HINGE @ HINGE)
    return np.eye(3) + rotation[:, None] * np.cross([1, 0, 0], points - mouth.closed["jaw"])[:, None]
