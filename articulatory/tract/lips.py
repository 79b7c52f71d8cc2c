"""How the lips' opening follows from the channels. Whatever draws lips keeps to this.

On the midline each lip is the mouth's own, moved with its coil. That gives aperture and protrusion.
`rounding` and `spreading` move the corners of the opening.
"""

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.timeline import Timeline
from articulatory.shape.mouth import Mouth
from articulatory.tract.channels import RULES, during

OPENING_SHARE = 0.78  # of the lips' width that parts when they are neither rounded nor spread
WIDENING = {"rounding": -0.58, "spreading": 0.14}  # share of that width for each channel at 1


def neutral_width(mouth: Mouth) -> float:
    """mm between the corners of the opening."""
    across = mouth.parts["upper_lip"].vertices @ mouth.placement[:3, 0]
    return OPENING_SHARE * float(np.ptp(across))


def opening_width(mouth: Mouth, rounding: Floats, spreading: Floats) -> Floats:
    """mm between the corners of the opening, whether the lips are parted or not."""
    return neutral_width(mouth) * (1 + WIDENING["rounding"] * rounding + WIDENING["spreading"] * spreading)


def lip_moves(jaw: Floats, aperture: Floats, protrusion: Floats, tuck: Floats) -> dict[str, Floats]:
    """(frames, 3) how far each lip's coil lies from the closed mouth, in the model's frame. All are mm."""
    upper = 0.3 * (aperture - jaw) + 0.8 * tuck
    back = 0.25 * jaw + 0.08 * aperture - protrusion + 0.75 * tuck
    return {
        "upperlip": np.column_stack([0 * jaw, 0.05 * aperture - 0.7 * protrusion, upper]),
        "lowerlip": np.column_stack([0 * jaw, back, upper - aperture]),
    }


def lips_by_rule(timeline: Timeline, jaw: Floats) -> dict[str, Floats]:
    """`lip_moves` for a speaker who wore no coils on the lips, from the phones and the jaw's opening."""
    rounded, tucked = (RULES[name](timeline, len(jaw)) for name in ("rounding", "tuck"))
    shut = during(
        timeline, len(jaw), lambda kind: "bilabial" in kind and bool(kind.keys() & {"stop", "nasal"})
    )
    aperture = (6.5 + 0.7 * jaw) * (1 - 0.6 * rounded)
    aperture += tucked * (2.9 - aperture)
    return lip_moves(jaw, aperture - shut * (aperture + 1), 4 * rounded, 4 * tucked)
