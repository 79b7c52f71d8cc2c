"""The velum's opening from a coil on the soft palate, as MOCHA-TIMIT has."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.ema.recording import VELUM, Recording

LEAST_TRAVEL = 0.5  # mm; a coil that moves less has come off, or sits on the hard palate
RAISED, LOWERED = 25, 97  # percentiles along its path. In most of speech the velum is shut


class VelumScale(NamedTuple):
    """Where the coil lies with the velum shut, and with it open."""

    raised: list[float]
    lowered: list[float]

    @classmethod
    def of(cls, recordings: Iterable[Recording]) -> "VelumScale | None":
        """From the coil's main line of movement in speech. None if there is no coil that moves."""
        tracks = [np.empty((0, 3))]
        for each in recordings:
            if VELUM in each.coils:
                speech = each.timeline.mask(len(each.times))
                tracks.append(each.select((VELUM,))[speech if speech.any() else ~speech, 0][::4])
        points = np.concatenate(tracks) * [0, 1, 1]
        points = points[np.isfinite(points).all(axis=1)]
        if len(points) < 2:
            return None
        direction = np.linalg.eigh(np.cov(points.T))[1][:, -1]
        direction *= np.sign(direction @ [0, -0.5, -1])  # it opens down and forward
        centre = points.mean(axis=0)
        reach = np.percentile((points - centre) @ direction, [RAISED, LOWERED])
        return cls(*(centre + reach[:, None] * direction).tolist()) if np.ptp(reach) >= LEAST_TRAVEL else None

    def opening(self, recording: Recording) -> Floats:
        """(frames, 1) from 0 to 1; NaN where the coil dropped out or is absent."""
        if VELUM not in recording.coils:
            return np.full((len(recording.times), 1), np.nan)
        travel = np.subtract(self.lowered, self.raised)
        return ((recording.select((VELUM,)) - self.raised) @ travel / (travel @ travel)).clip(0, 1)
