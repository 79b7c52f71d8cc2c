"""What each kind of sound asks of tongue, jaw and lips, and how firmly.

A target has a value and a firmness for each column: a tongue posture's, then those of LIPS. Firmness 1 is a
full vowel's hold on the tongue body. Consonants hold only what they constrict with or brace, in rising
order of resistance to coarticulation: labials, then t d n, then s, l, ʃ and the dorsals.
"""

from dataclasses import dataclass, replace

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.phones import VOWELS
from articulatory.shape.generator.postures import EXTRA_POSTURES, JAW, POINTS, POSTURES, SETTINGS

LIPS = ("aperture", "protrusion", "tuck")  # mm; tuck draws the lower lip under the upper teeth
COLUMNS = (*(f"{point}_{axis}" for point in POINTS for axis in "yz"), *SETTINGS, *LIPS)


@dataclass(frozen=True, eq=False)
class Target:
    values: Floats  # (COLUMNS,)
    firmness: Floats

    def shifted(self, **changes: float) -> "Target":
        return replace(self, values=self.values + columns(**changes))

    def towards(self, other: "Target", share: float) -> "Target":
        return replace(self, values=self.values + share * (other.values - self.values))

    def scaled(self, factor: float | Floats) -> "Target":
        return replace(self, firmness=self.firmness * factor)


def columns(**values: float) -> Floats:
    """(COLUMNS,) zeros but for these. `y` and `z` stand for that axis of every point."""
    row = np.zeros(len(COLUMNS))
    for name, value in values.items():
        row[slice("yz".index(name), JAW, 2) if name in ("y", "z") else COLUMNS.index(name)] += value
    return row


def _tongue(posture: str, *, y: list[float], z: list[float], jaw: float, section: float) -> Target:
    """A posture held this firmly from tip to back (the root goes with the back), with the lips free."""
    points = np.column_stack([[*axis, *[axis[-1] / 2] * 3] for axis in (y, z)])
    firmness = np.r_[points.ravel(), jaw, section, section / 4, section, 0, 0, 0]
    return Target(np.r_[(POSTURES | EXTRA_POSTURES)[posture], 7, 0, 0], firmness)


def with_lips(target: Target, **held: tuple[float, float]) -> Target:
    """The target with these columns at (value, firmness)."""
    values, firmness = target.values.copy(), target.firmness.copy()
    for name, (value, hold) in held.items():
        values[COLUMNS.index(name)], firmness[COLUMNS.index(name)] = value, hold
    return Target(values, firmness)


def vowel(letter: str) -> Target:
    """A vowel's own posture, or that of its neighbours on the chart."""
    height, backness, rounding = VOWELS[letter]
    known = [name for name in POSTURES if name in VOWELS]
    distances = np.linalg.norm(np.array([VOWELS[name][:2] for name in known]) - (height, backness), axis=1)
    weights = (distances + 0.01) ** -4
    posture = POSTURES.get(letter, weights @ [POSTURES[name] for name in known] / weights.sum())
    # Close vowels are braced against the palate and give way least.
    body = 1 + 2.5 * max(height - 0.7, 0) / 0.3 * (1 - 0.5 * backness)
    target = _tongue("ə", y=[0.5, 0.6, body, body, body], z=[2.2, 1, body, body, body], jaw=1.2, section=1)
    aperture = (6.5 + 0.7 * posture[JAW]) * (1 - 0.6 * rounding)
    # The tip lies behind the lower incisors.
    target = replace(target, values=np.r_[posture, 0, 0, 0]).shifted(tip_z=-3, blade_z=-1)
    return with_lips(target, aperture=(aperture, 1.5), protrusion=(4 * rounding, 0.5 + rounding), tuck=(0, 2))


# Lips together or nearly so, the tongue slack, the jaw almost shut.
REST = with_lips(
    _tongue("ə", y=[1] * 5, z=[1] * 5, jaw=1, section=1).shifted(z=1, tip_z=0.5, blade_z=1, jaw=-1.5),
    aperture=(3, 1), protrusion=(0, 1), tuck=(0, 1),
)  # fmt: skip
# The tongue sags and draws back a little while the lips work: the "trough" between two like vowels.
_SLACK = _tongue(
    "ʌ", y=[0.3, 0.3, 0.15, 0.1, 0.1], z=[0.5, 0.5, 0.2, 0.15, 0.1], jaw=1.5, section=0.2
).shifted(z=1.5)
BILABIAL = with_lips(_SLACK.shifted(jaw=-4), aperture=(-3.5, 150), tuck=(0, 10))
LABIODENTAL = with_lips(
    _SLACK.shifted(jaw=-5.2, y=-1).scaled(2), aperture=(2.9, 150), tuck=(4, 100), protrusion=(0, 1)
)

# A closure aims beyond the palate, so the tongue arrives at speed and stays.
DENTAL = _tongue("θ", y=[90, 40, 2, 0.8, 0.4], z=[60, 30, 2.5, 1, 0.6], jaw=12, section=3).shifted(
    tip_y=-2.5, blade_y=-1.5, tip_z=-2, blade_z=-1.2, jaw=2.7
)
ALVEOLAR = _tongue("t", y=[5, 4, 0.8, 0.4, 0.3], z=[90, 90, 1.5, 0.4, 0.15], jaw=3, section=8).shifted(
    tip_z=1.2, blade_z=2.4, middle_z=1, front_groove=-0.2, back_groove=1, narrowing=2
)
SIBILANT = _tongue("s", y=[30, 30, 3, 1.2, 0.6], z=[120, 120, 6, 1.8, 0.8], jaw=25, section=60).shifted(
    front_z=1.2, middle_z=1.5, front_groove=0.7, back_groove=1.5
)
POSTALVEOLAR = with_lips(
    _tongue("ʃ", y=[20, 20, 10, 3, 1.5], z=[60, 100, 60, 5, 1.5], jaw=25, section=30).shifted(
        tip_z=-1, blade_z=-0.7, front_z=1.5, front_groove=2.4, narrowing=-5
    ),
    aperture=(8, 2),
    protrusion=(3, 3),
)
POSTALVEOLAR_CLOSURE = POSTALVEOLAR.shifted(
    tip_z=4.5, blade_z=5.2, tip_y=-1, blade_y=-0.5, front_z=0.5, front_groove=-1.8
)
CLEAR_LATERAL = _tongue("l", y=[5, 4, 1, 1, 1], z=[90, 90, 5, 1.5, 0.8], jaw=0.6, section=40).shifted(
    tip_z=1, blade_z=1.5
)
DARK_LATERAL = _tongue("ɫ", y=[3, 3, 2, 2, 2.5], z=[25, 25, 5, 3, 1.5], jaw=0.5, section=30).shifted(
    tip_z=1, blade_z=1.5
)
# The air hisses past the sides, so they stand higher than in l, and the jaw with them.
LATERAL_FRICATIVE = CLEAR_LATERAL.towards(ALVEOLAR, 0.55).scaled(1 + columns(jaw=10, front_z=1, middle_z=2))
# A tap or a trill is the tip's alone: jaw and body stay with the vowels.
TAP = _tongue("l", y=[8, 5, 0.5, 0.2, 0.2], z=[120, 60, 0.6, 0.15, 0.1], jaw=0.2, section=2).shifted(
    tip_y=1.5, blade_y=1.5, tip_z=2, blade_z=1.2, front_groove=5, narrowing=-14
)
RHOTIC = with_lips(
    _tongue("bunched", y=[5, 4, 2.5, 1.5, 1.5], z=[4, 5, 3, 1.5, 1.2], jaw=1, section=3),
    aperture=(6, 1.5),
    protrusion=(2, 1.5),
)
RETROFLEX = _tongue("ʈ", y=[12, 12, 3, 1, 1], z=[80, 60, 3, 1, 0.5], jaw=1.5, section=8).shifted(
    tip_z=1.5, blade_z=1.5
)
ALVEOLOPALATAL = _tongue("ɕ", y=[10, 10, 10, 5, 2], z=[20, 60, 60, 10, 2], jaw=15, section=20).shifted(
    tip_y=1.5, blade_y=1.5, front_z=1
)
PALATAL = _tongue("c", y=[1, 2, 5, 5, 3], z=[0.5, 2, 40, 60, 5], jaw=1, section=8).shifted(front_z=2)
# The place of a velar slides along the palate with its vowels.
VELAR = _tongue("k", y=[0.4, 0.4, 0.5, 0.9, 0.9], z=[0.6, 0.6, 1.5, 60, 40], jaw=0.4, section=6)
VELAR = VELAR.shifted(tip_z=-1.5, blade_z=-1.5, middle_z=2, back_z=1, back_groove=-1)
UVULAR = _tongue("q", y=[0.3, 0.3, 1, 3, 10], z=[0.2, 0.2, 0.5, 3, 40], jaw=0.4, section=3).shifted(
    back_z=1.5
)
