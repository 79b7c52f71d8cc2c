"""Smooth trajectories from per-frame statistics of values and their deltas (Tokuda et al. 2000)."""

import numpy as np

from articulatory.core.arrays import Floats, Mask

# Value, delta and delta-delta, as weights of the frame before, the frame itself and the frame after.
WINDOWS = np.array([[0, 1, 0], [-0.5, 0, 0.5], [1, -2, 1]])
LARGEST_GAIN = 2.0  # one short word never had a whole sentence's variance, and is not forced to


def with_deltas(frames: Floats) -> Floats:
    """(frames, size) to (frames, 3 * size): values, deltas, delta-deltas. The end frames are repeated."""
    before = np.concatenate([frames[:1], frames[:-1]])
    after = np.concatenate([frames[1:], frames[-1:]])
    return np.hstack([frames, (after - before) / 2, before - 2 * frames + after])


def generate_parameters(means: Floats, variances: Floats) -> Floats:
    """The (frames, size) trajectory whose values and deltas are likeliest.

    `means` is (frames, 3 * size), laid out as by `with_deltas`; `variances` is the same or (3 * size,).
    The deltas of the end frames reach outside the utterance and are ignored, as in HTS.
    """
    from scipy.linalg import solveh_banded

    frames, size = len(means), means.shape[1] // len(WINDOWS)
    if frames < 3:
        return means[:, :size].astype(np.float32)
    precision = 1 / np.broadcast_to(variances, means.shape).T.astype(float, order="C")
    precision[size:, [0, -1]] = 0
    weighted = (precision * means.T).reshape(len(WINDOWS), size, frames)
    precision = precision.reshape(weighted.shape)

    # The normal equations, one frame wider at each end so that every tap has a place to land.
    bands, target = np.zeros((3, size, frames + 2)), np.zeros((size, frames + 2))
    for tap in range(3):
        target[:, tap : tap + frames] += np.tensordot(WINDOWS[:, tap], weighted, 1)
        for lag in range(3 - tap):
            products = WINDOWS[:, tap] * WINDOWS[:, tap + lag]
            bands[lag, :, tap : tap + frames] += np.tensordot(products, precision, 1)
    # Laid end to end, the dimensions make one banded system in which none touches the next.
    solved = solveh_banded(bands[..., 1:-1].reshape(3, -1), target[:, 1:-1].ravel(), lower=True)
    return solved.reshape(size, frames).T.astype(np.float32, order="C")


def restore_variance(trajectory: Floats, variance: Floats, speech: Mask) -> Floats:
    """Widen each dimension to `variance` (size,), its global variance in natural utterances.

    Only the frames in `speech` count and change. This is global variance by scaling (Silén et al. 2012).
    """
    if not speech.any():
        return trajectory
    spoken = trajectory[speech]
    gain = np.sqrt(variance / spoken.var(axis=0).clip(1e-12)).clip(1, LARGEST_GAIN)
    widened = trajectory.copy()
    widened[speech] += (gain - 1) * (spoken - spoken.mean(axis=0))
    return widened
