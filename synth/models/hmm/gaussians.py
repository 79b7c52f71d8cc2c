"""Multi-space diagonal Gaussians (Tokuda et al. 2002), handled through their sufficient statistics.

A row of statistics is [present, absent, values..., squares...], summed over frames. A frame is present
(voiced), absent (unvoiced) or, with all its statistics 0, unknown. In an ordinary stream none is absent.
A frame's log likelihood is then its statistics times a Gaussian's `coefficients`.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from articulatory.core.arrays import Floats, Mask

VARIANCE_FLOOR = 0.01  # values are scaled to a variance of about 1
RAREST = 1e-3  # neither space is ever ruled out


def statistics(values: Floats, present: Mask | bool = True) -> Floats:
    """(frames, size) values to (frames, 2 + 2 * size). A frame that holds a NaN is unknown."""
    known = np.isfinite(values.sum(axis=1))
    values = np.where((known & present)[:, None], values, 0)
    spaces = np.column_stack([known & present, known & np.logical_not(present)])
    return np.concatenate([spaces, values, values**2], axis=1, dtype=np.float32)


def frames_in(sums: Floats) -> Floats:
    return sums[..., 0] + sums[..., 1]


def split_moments(sums: Floats) -> tuple[Floats, Floats]:
    """The sums of the values and of their squares."""
    middle = sums.shape[-1] // 2 + 1
    return sums[..., 2:middle], sums[..., middle:]


@dataclass(frozen=True, eq=False)
class Gaussians:
    presence: Floats  # (gaussians,) probability of a present frame
    mean: Floats  # (gaussians, size)
    variance: Floats

    @classmethod
    def estimate(cls, sums: Floats) -> "Gaussians":
        """The likeliest Gaussian for each row of statistics; a standard one where there are no frames."""
        values, squares = split_moments(sums)
        count = sums[:, :1].clip(1e-9)
        mean = values / count
        variance = np.where(count > 1e-9, squares / count - mean**2, 1).clip(VARIANCE_FLOOR)
        return cls((sums[:, 0] / frames_in(sums).clip(1e-9)).clip(RAREST, 1 - RAREST), mean, variance)

    @cached_property
    def coefficients(self) -> Floats:
        """(gaussians, 2 + 2 * size)."""
        slope = self.mean / self.variance
        constant = np.log(self.presence) - (np.log(2 * np.pi * self.variance) + self.mean * slope).sum(1) / 2
        parts = [constant, np.log(1 - self.presence), slope, -0.5 / self.variance]
        return np.column_stack(parts).astype(np.float32)


def best_likelihood(sums: Floats) -> Floats:
    """(rows,) log likelihood of each row of statistics under the Gaussian estimated from it."""
    found = Gaussians.estimate(sums)
    values, squares = split_moments(sums)
    scatter = ((squares - values * found.mean) / found.variance).sum(axis=1)
    present = np.log(found.presence) - np.log(2 * np.pi * found.variance).sum(axis=1) / 2
    return sums[:, 0] * present + sums[:, 1] * np.log(1 - found.presence) - scatter / 2
