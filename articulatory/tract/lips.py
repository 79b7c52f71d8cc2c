"""How the lips' opening follows from the channels. Whatever draws lips keeps to this.

On the midline each lip is the mouth's own, moved with its coil. That gives aperture and protrusion.
`rounding` and `spreading` move the corners of the opening.
"""

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.shape.mouth import Mouth

OPENING_SHARE = 0.78  # of the lips' width that parts when they are neither rounded nor spread
WIDENING = {"rounding": -0.58, "spreading": 0.14}  # share of that width for each channel at 1


def neutral_width(mouth: Mouth) -> float:
    """mm between the corners of the opening."""
    across = mouth.parts["upper_lip"].vertices @ mouth.placement[:3, 0]
    return OPENING_SHARE * float(np.ptp(across))


def opening_width(mouth: Mouth, rounding: Floats, spreading: Floats) -> Floats:
    """mm between the corners of the opening, whether the lips are parted or not."""
    return neutral_width(mouth) * (1 + WIDENING["rounding"] * rounding + WIDENING["spreading"] * spreading)
