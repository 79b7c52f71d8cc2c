"""Finding samples in which the articulograph lost a coil and still gave numbers."""

import numpy as np
from scipy.ndimage import median_filter

from articulatory.core.arrays import Floats, Mask

JUMP = 3.0  # mm in one sample, beyond the movement around it: at 100 Hz, 30 m/s², which no tongue reaches
NOISY = 4  # times the upper quartile of the second differences, which a jump must exceed too
FASTEST = 1000.0  # mm/s
REACH = 45.0  # mm from a coil's median position
LONGEST_EDGE = 1.0  # s: a jump with no way back is put down to the start or end, if that is so near
FROZEN = 0.1  # s without the least change, which no tongue keeps up in one place while it moves in another
MOST_JUMPS = 100  # among which the way back is sought


def jumped(track: Floats, rate: float) -> Mask:
    """(frames,) true in the spikes of a (frames, 3) track, and from each lasting jump until the jump back."""
    wrong = np.zeros(len(track), bool)
    seen = np.flatnonzero(~np.isnan(track[:, 0]))
    limit = JUMP * max(1, 100 / rate)
    if len(seen) < 5 or np.abs(np.diff(track[seen], axis=0)).max() < limit / 2:
        return wrong
    limit = max(limit, NOISY * np.percentile(np.linalg.norm(np.diff(track[seen], 2, axis=0), axis=1), 75))
    calm = median_filter(track[seen], size=(5, 1), mode="nearest")
    wrong[seen] = np.linalg.norm(track[seen] - calm, axis=1) > limit

    spans = np.diff(seen)[:, None]
    speeds = np.diff(calm, axis=0) / spans
    excess = speeds - median_filter(speeds, size=(3, 1), mode="mirror").clip(-FASTEST / rate, FASTEST / rate)
    jumps = np.flatnonzero(np.linalg.norm(excess, axis=1) > limit)
    while len(jumps):
        start, ahead = seen[jumps[0]] + 1, jumps[:MOST_JUMPS]
        offsets = np.linalg.norm(np.cumsum(excess[ahead] * spans[ahead], axis=0), axis=1)
        if back := (offsets < np.maximum.accumulate(offsets) / 2).argmax():
            wrong[start : seen[jumps[back] + 1]] = True
        elif min(start, len(track) - start) < LONGEST_EDGE * rate:
            wrong[slice(start) if 2 * start < len(track) else slice(start, None)] = True
        jumps = jumps[back + 1 :]
    return wrong


def out_of_reach(track: Floats) -> Mask:
    """(frames,) true where a coil of a head-corrected track is further away than flesh can go."""
    seen = track[~np.isnan(track[:, 0])]
    if not len(seen) or np.ptp(seen, axis=0).max() < REACH / 2:
        return np.zeros(len(track), bool)
    return np.linalg.norm(track - np.median(seen, axis=0), axis=1) > REACH


def frozen(tongue: Floats, rate: float) -> Mask:
    """(frames, coils) true where one of a tongue's (frames, coils, 3) coils repeats its last position."""
    wrong = np.zeros(tongue.shape[:2], bool)
    for coil, still in enumerate((np.diff(tongue, axis=0) == 0).all(axis=2).T):
        runs = np.flatnonzero(np.diff(still, prepend=False, append=False)).reshape(-1, 2) + 1
        for start, stop in runs[np.ptp(runs, axis=1) >= FROZEN * rate]:
            wrong[start:stop, coil] = (np.ptp(tongue[start:stop], axis=0) > JUMP).any()
    return wrong
