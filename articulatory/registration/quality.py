"""How near a registration comes to the coils, and whether its shapes are plausible."""

from collections.abc import Iterable
from dataclasses import dataclass, fields

import numpy as np

from articulatory.core.arrays import Floats, Mask
from articulatory.ema.recording import LATERAL_COILS, Recording
from articulatory.registration.plausibility import VOLUME_RANGE, plausibility
from articulatory.registration.speech import speech_frames
from articulatory.registration.tracking import tongue_positions
from articulatory.shape.model import PRIOR_BOX
from articulatory.shape.mouth import Mouth

BLOCK = 1000  # frames whose faces are checked at a time


def residuals(recording: Recording, mouth: Mouth, pose: Floats) -> Floats:
    """(frames, coils) mm from each coil to its vertex: midsagittally, or in 3D for a lateral coil."""
    errors = (mouth.coil_positions(pose) - tongue_positions(recording, mouth)) @ mouth.placement[:3, :3]
    errors[..., 0] *= [coil in LATERAL_COILS for coil in mouth.coils]
    return np.linalg.norm(errors, axis=2)


@dataclass(frozen=True, eq=False)
class Quality:
    """Figures for each speech frame that was looked at."""

    residuals: Floats  # (frames, coils) mm
    pose: Floats  # (frames, pose weights)
    volume: Floats  # (frames,) share of the speaker's mean tongue
    flipped: Mask  # (frames,) true if any face points against the mean tongue's

    @classmethod
    def of(cls, recording: Recording, mouth: Mouth, pose: Floats, *, step: int = 1) -> "Quality":
        """Look at every `step`th speech frame. Checking every face costs about 20 µs a frame."""
        distances = residuals(recording, mouth, pose)
        frames = np.flatnonzero(speech_frames(recording) & ~np.isnan(distances).any(axis=1))[::step]
        limits, blocks = plausibility(mouth), np.split(pose[frames], range(BLOCK, len(frames), BLOCK))
        return cls(
            distances[frames],
            pose[frames],
            np.concatenate([limits.volume(block) for block in blocks]),
            np.concatenate([limits.facing(block).min(axis=1) <= 0 for block in blocks]),
        )

    @classmethod
    def joined(cls, parts: Iterable["Quality"]) -> "Quality":
        parts = list(parts)
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    @property
    def plausible(self) -> Mask:
        inside = (self.volume >= VOLUME_RANGE[0]) & (self.volume <= VOLUME_RANGE[1])
        return inside & ~self.flipped & (np.abs(self.pose).max(axis=1) <= PRIOR_BOX)

    def summary(self) -> dict[str, float]:
        """Plain numbers for a report or a JSON file; none if there was no speech."""
        if not len(self.pose):
            return {}
        return {
            "residual_mm": float(self.residuals.mean()),
            "residual_p99_mm": float(np.percentile(self.residuals.mean(axis=1), 99)),
            "plausible_share": float(self.plausible.mean()),
            "largest_weight_sd": float(np.abs(self.pose).max()),
            "least_volume": float(self.volume.min()),
            "greatest_volume": float(self.volume.max()),
            "flipped_share": float(self.flipped.mean()),
        }
