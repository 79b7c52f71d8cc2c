"""Where the tongue touches the hard palate, as an electropalatograph with 62 electrodes would show it."""

import numpy as np

from articulatory.core.arrays import Floats, Ints, Mask
from articulatory.shape.contact import chunks, contact
from articulatory.shape.mouth import Mouth
from articulatory.tract.constrictions import place_starts

ELECTRODES = np.ones((8, 8), bool)
ELECTRODES[0, [0, -1]] = False
# Where each row starts, as a share of the way from the gum to the start of the uvular place. The front
# four lie twice as close, and the last is at the end of the hard palate.
ROWS = np.array([-0.02, 0.06, 0.125, 0.19, 0.27, 0.39, 0.52, 0.65, 0.8])
# mm of the plate that bears the electrodes. Beside the teeth it fills the hollow of the gum.
MIDDLE, EDGE = 0.6, 2.8
OUTERMOST = 0.9  # of the way from the midline to the teeth
EVERY = 2  # frames; the instrument takes 100 pictures a second


def palatogram(mouth: Mouth, pose: Floats) -> Mask:
    """(frames, 8, 8) for a mouth in the model's frame. Row 0 is behind the teeth."""
    touch, starts = contact(mouth), place_starts(mouth)
    rows = starts["alveolar"] + ROWS * (starts["uvular"] - starts["alveolar"])
    teeth = mouth.parts["upper_teeth"].vertices
    middle = teeth[:, 0].mean()
    # A row spans the palate between the teeth.
    beside = np.abs(teeth[:, 1] - (rows[:-1, None] + 2 * rows[1:, None]) / 3) < 2
    reach = np.abs(teeth[:, 0] - middle)
    half_widths = OUTERMOST * np.where(beside, reach, np.median(reach)).min(axis=1).clip(9)
    half_widths = np.maximum.accumulate(half_widths)
    sampled = pose[::EVERY]
    touched = np.zeros((len(sampled), 8, 8), bool)
    for frames in chunks(sampled):
        vertices = _near(mouth, sampled[frames[::3]], rows[-1])
        gaps = touch.gaps(sampled[frames], vertices)[0]
        frame, column = np.nonzero(gaps < EDGE)
        at = vertices[column]
        x, y = touch.modes[:2, 0, at] + np.einsum(
            "nxp,np->xn", touch.by_vertex[at, :2], sampled[frames][frame]
        )
        row = np.searchsorted(rows, y) - 1
        across = ((x - middle) / half_widths[row.clip(0, 7)]).clip(-0.99, 0.99)
        on = (row >= 0) & (row < 8) & (gaps[frame, column] < MIDDLE + (EDGE - MIDDLE) * across**2)
        touched[frames[frame[on]], row[on], (4 + 4 * across[on]).astype(int)] = True
    return (touched & ELECTRODES).repeat(EVERY, axis=0)[: len(pose)]


def _near(mouth: Mouth, pose: Floats, end: float) -> Ints:
    """The vertices that come near the plate, which ends at this y, in any of these poses."""
    touch = contact(mouth)
    y = touch.modes[1].take(touch.reach, axis=1)
    vertices = touch.reach[(y[0] + pose @ y[1:]).min(axis=0) < end + 1]
    return vertices[touch.gaps(pose, vertices)[0].min(axis=0) < EDGE + 1]
