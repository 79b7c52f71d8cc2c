"""How near a registration comes to the coils, and whether its shapes and its mouth are plausible."""

from collections.abc import Iterable
from dataclasses import dataclass, fields

import numpy as np

from articulatory.core.arrays import Floats, Ints, Mask
from articulatory.core.timeline import Timeline
from articulatory.ema.recording import LATERAL_COILS, LIP_COILS, Recording
from articulatory.registration.consonants import consonants
from articulatory.registration.face import track_face
from articulatory.registration.plausibility import VOLUME_RANGE, plausibility
from articulatory.registration.speech import speech_frames
from articulatory.registration.tracking import tongue_positions
from articulatory.registration.walls import tooth_depth
from articulatory.shape.model import PRIOR_BOX, built_in_shape
from articulatory.shape.mouth import Mouth
from articulatory.tract.animation import Animation
from articulatory.tract.articulations import BODY, LIPS, TIP
from articulatory.tract.channels import POSE, Channel
from articulatory.tract.measures import Tract

BLOCK = 1000  # frames whose faces are checked at a time
CLOSES = 1.0  # mm of gap within which a stop counts as closed, and of a tooth in the tongue that is allowed
ORGANS = (LIPS, TIP, BODY)


def residuals(recording: Recording, mouth: Mouth, pose: Floats) -> Floats:
    """(frames, coils) mm from each coil to its vertex: midsagittally, or in 3D for a lateral coil."""
    errors = mouth.coil_positions(pose) - tongue_positions(recording, mouth)
    return distances(errors @ mouth.placement[:3, :3], mouth)


def distances(errors: Floats, mouth: Mouth) -> Floats:
    """The same from (frames, coils, 3) in the model's frame."""
    return np.linalg.norm(errors * [(coil in LATERAL_COILS, 1, 1) for coil in mouth.coils], axis=2)


def stop_gaps(recording: Recording, mouth: Mouth, pose: Floats) -> tuple[Ints, Floats]:
    """For each stop, nasal and affricate that was tracked: which of ORGANS makes it, and its least gap in mm.

    Lips count only where both had coils, as otherwise they are moved by rule.
    """
    lips = set(LIP_COILS) <= set(recording.coils)
    stops = [each for each in consonants(recording) if each.closes and (lips or each.organ != LIPS)]
    if not stops:
        return np.empty(0, int), np.empty(0)
    spans = [np.arange(*each.frames.indices(len(pose))) for each in stops]
    frames, starts = np.concatenate(spans), np.cumsum([0, *map(len, spans[:-1])])
    channels = {POSE: Channel(pose, "inferred")} | track_face(recording, mouth, pose, partial=False)
    cut = {name: each._replace(values=each.values[frames]) for name, each in channels.items()}
    found = Tract(Animation(mouth, cut, built_in_shape, Timeline())).constrictions
    organs = np.array([ORGANS.index(each.organ) for each in stops])
    least = np.minimum.reduceat([found[organ].degree for organ in ORGANS], starts, axis=1)
    gaps = least[organs, np.arange(len(stops))]
    return organs[~np.isnan(gaps)], gaps[~np.isnan(gaps)]


@dataclass(frozen=True, eq=False)
class Quality:
    """Figures for each speech frame that was looked at, and for each stop."""

    residuals: Floats  # (frames, coils) mm
    pose: Floats  # (frames, pose weights)
    volume: Floats  # (frames,) share of the speaker's mean tongue
    flipped: Mask  # (frames,) true if any face points against the mean tongue's
    teeth: Floats  # (frames,) mm of the deepest tooth inside the tongue; NaN where the jaw's coil is lost
    organs: Ints  # (stops,) indices into ORGANS
    gaps: Floats  # (stops,) mm

    @classmethod
    def of(cls, recording: Recording, mouth: Mouth, pose: Floats, *, step: int = 1) -> "Quality":
        """Look at every `step`th speech frame."""
        errors = residuals(recording, mouth, pose)
        frames = np.flatnonzero(speech_frames(recording) & ~np.isnan(errors).any(axis=1))[::step]
        limits, blocks = plausibility(mouth), np.split(frames, range(BLOCK, len(frames), BLOCK))
        jaw = track_face(recording, mouth, pose, partial=True)["jaw"].values
        return cls(
            errors[frames],
            pose[frames],
            np.concatenate([limits.volume(pose[block]) for block in blocks]),
            np.concatenate([limits.facing(pose[block]).min(axis=1) <= 0 for block in blocks]),
            np.concatenate([tooth_depth(mouth, pose[block], jaw[block]) for block in blocks]),
            *stop_gaps(recording, mouth, pose),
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
            "tooth_inside_share": float((self.teeth > CLOSES).mean()),
        } | ({"closing_share": float((self.gaps <= CLOSES).mean())} if len(self.gaps) else {})
