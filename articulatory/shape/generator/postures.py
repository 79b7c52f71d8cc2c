"""Tongue postures for the places of articulation, after the descriptions of articulatory phonetics.

A posture is a vector: (y, z) mm of each of the POINTS on the average speaker's midline, then the SETTINGS.
"""

import numpy as np

from articulatory.core.arrays import Floats

POINTS = ("tip", "blade", "front", "middle", "back", "upper_root", "lower_root", "root")
SETTINGS = (
    "jaw",  # mm of opening at the incisors
    "front_groove",  # mm that the sides of blade and front stand above their resting height
    "back_groove",  # the same from the back to the root
    "narrowing",  # per cent, of blade and front
)
JAW = 2 * len(POINTS)  # the column of the first setting
JAW_PATH = np.array([0.3, -1])  # (y, z) per mm of opening: the jaw swings down and back

# Closures aim beyond the palate, which then flattens the tongue.
_TABLE = """
ə  2 -12      10 -5.6    22 -1.5    36 0.5     50 -3      61 -14     65 -28     64 -43     5    0    1    0
i  1.2 -10.8  8 -3.3     17.6 5.9   30 10.5    44.4 6.8   54.6 -6    57.6 -23.5 57 -41.5   3    0    3.5  0
ɪ  2 -11.2    9.3 -3.9   20 2.6     33 5.6     47 2       57.5 -10   61 -26     62 -42.5   4.5  0    2.5  0
e  2 -12.3    8.8 -4.8   19 2.8     32 6.8     46 3       56 -9.5    59.5 -26   60.5 -42.5 6    0    3.5  0
ɛ  2.5 -14    10 -7.2    21.3 -1.6  34.6 1     48.6 -2    59.5 -13   64 -28     64 -43     8    0    2.5  0
æ  3 -16.5    10.4 -9.9  21.6 -4.6  35 -2.3    49 -5      60.5 -15   66.5 -29   66 -44     11   0    2.5  0
a  4 -18.5    12 -12.5   24 -8      38 -5.5    52 -7.5    64 -17     69.5 -30   67.5 -44   12   0.5  1.5  0
ɑ  7 -16.5    15.5 -11.3 28 -8      42 -5.5    55.5 -7    67 -16     72 -30     69 -44     11   1    0    0
ʌ  5 -13.8    13.3 -8.3  25.5 -5    39.5 -2.6  53.3 -5    64.5 -15   68.5 -29   66.5 -43.5 7.5  0.5  0.5  0
ɔ  10 -15.5   18.5 -10.6 31 -7.2    44.5 -3.2  58 -3.8    68.5 -14   71.5 -29   68 -44     9    1    -0.5 3
o  10 -13.7   18.5 -8.6  30.5 -3.6  44 1.5     57.5 -0.5  67 -12     68.5 -28   65 -43.5   6.5  0.5  0    3
ʊ  7 -12.3    15 -6.2    26.8 -0.6  40.5 3.4   54 0.6     64 -11     66 -27     63.5 -43   4.5  0    1    0
u  8 -11      15.6 -4    26.4 3.2   39.6 8.4   53.4 5.6   63.4 -7    64 -24.5   60 -41.5   3    -0.5 2.5  0
ʉ  3 -10      10.4 -2.8  21 4.4     34.6 8.8   48.4 5.4   59 -7.5    61 -24.5   59 -41.5   3    0    3.5  0
θ  -4.5 -8.2  4 -3.2     16.8 -1.2  31 -0.8    45.8 -3.5  58 -14     63.5 -28   63.5 -43   6    1    2    -3
t  0.6 -2.2   9.1 3      21.4 3.3   35.3 2.2   48.8 -2.2  59 -13     63 -27.5   62.5 -42.5 3    4.5  4.5  -8
s  -0.3 -5    8 0.3      20.8 0.6   35 0.3     49 -3.2    59.5 -14   63.5 -28   63 -42.5   1.5  6    4.5  -6
l  1.2 -1.2   10.3 2.2   23 -1.7    37.5 -2    51.5 -4.5  62.5 -14.5 66.5 -28   65 -43     6    -4   0    16
ɫ  2 -1       11.3 1     24.8 -5    40.5 -4.4  55.5 -3.6  67 -13     70.5 -28   67 -43.5   6    -3.5 -0.5 18
ʃ  5 -4.2     11.6 2.8   23 7.4     37 7       50 1.6     58.5 -11   61 -26.5   61 -42.5   1.5  3.5  3    -2
ɹ  12 -5.8    18.2 1.9   29.4 6.6   42 2.4     53.5 -5.5  65 -15.5   71 -29     68 -43.5   3.5  3    5    -2
ʈ  12.5 6.5   21.6 5.5   31 -0.5    43 -2      55 -5.5    65 -15.5   68.5 -29   66 -43     4.5  2    1    5
ɕ  0.5 -6.6   7.4 0.2    18 8       32 10      45.6 4.8   54.5 -8.5  57.5 -25   58.5 -42   2    2    4    0
c  1 -9       7.2 -0.8   17 9.5     30.6 15    45 9.5     55.5 -4.5  58 -23     57 -41     3    0    4    0
k  6.5 -12.5  13.8 -5.2  23.8 4.6   36.6 12    51 11      62 -3      64 -22.5   60 -41     4.5  -1   1    0
q  10 -14     18 -8.2    30 -2.5    43.5 4.6   57.6 8     67.5 -4.5  69 -24     66 -41.5   6    0    -1   2
ħ  5 -18      13 -11.5   25 -6.5    39 -5.5    54 -8      67.5 -17   74 -30.5   72 -44     11   0    2    0
"""
# These had no part in making the shape model.
_EXTRA = """
bunched 12 -5.4    18.2 3.6  29.4 7.2  42 2.4    53.5 -5.5  65 -15.5  71 -29  68 -43.5  3.5  3  5  -2
ɻ       13.5 4.5   22 2.5    31 -3.5   43.5 -4   56 -6.5  66 -16  70.5 -29  67 -43    5    2  1  5
"""


def _read(table: str) -> dict[str, Floats]:
    return {name: np.array(values, float) for name, *values in map(str.split, table.strip().splitlines())}


POSTURES, EXTRA_POSTURES = _read(_TABLE), _read(_EXTRA)


def spread(points: Floats | list[float], settings: Floats | list[float]) -> Floats:
    """A value for each column of a posture, from one for each point and one for each setting."""
    return np.concatenate([np.repeat(points, 2), settings])
