"""The frames that hold speech. Silences hold swallowing, which says nothing about a speaking tongue."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import maximum_filter1d, uniform_filter1d

from articulatory.core.arrays import Floats, Mask
from articulatory.core.timing import FRAME_RATE
from articulatory.ema.preprocessing import bridge_gaps
from articulatory.ema.recording import TONGUE_COILS, Recording
from articulatory.registration.consonants import Token
from articulatory.shape.mouth import moved

SLOWEST = 15.0  # mm/s of the tongue, averaged over a syllable


@dataclass(frozen=True, eq=False)
class SpeechFrames:
    """Speech frames from many recordings of one speaker."""

    coils: tuple[str, ...]
    positions: Floats  # (frames, coils, 3) mm, NaN where missing, in the order in which they were spoken
    seconds: float  # of speech that they were taken from
    tokens: list[Token]
    phones: frozenset[str]  # that were said; none without labels

    def moved(self, matrix: Floats) -> "SpeechFrames":
        tokens = [token._replace(positions=moved(token.positions, matrix)) for token in self.tokens]
        return replace(self, positions=moved(self.positions, matrix), tokens=tokens)

    def having(self, *coils: str) -> list[Token]:
        """The tokens that have all these coils, with no others."""
        at = [self.coils.index(coil) for coil in coils]
        cut = (token._replace(positions=token.positions[:, at]) for token in self.tokens)
        return [token for token in cut if np.isfinite(token.positions).all()]

    def complete(self, *coils: str) -> Floats:
        """(frames, len(coils), 3) the frames that have all these coils; there may be none."""
        if not set(coils) <= set(self.coils):
            return np.empty((0, len(coils), 3))
        positions = self.positions[:, [self.coils.index(coil) for coil in coils]]
        return positions[~np.isnan(positions).any(axis=(1, 2))]

    def mean(self, coil: str) -> Floats:
        return self.complete(coil).mean(axis=(0, 1))


def speech_frames(recording: Recording) -> Mask:
    """(frames,) true in speech: by the phones or words, else by the sound, else by the tongue's movement."""
    frames = len(recording.times)
    if recording.phones:
        return recording.timeline.mask(frames)
    if recording.words:
        mask = np.zeros(frames, bool)
        for word in recording.words:
            mask[slice(*np.searchsorted(recording.times, (word.start, word.end)))] = True
        if mask.any():
            return mask
    if recording.audio is not None and recording.audio.any():
        edges = (np.arange(frames + 1) * recording.sample_rate // FRAME_RATE).clip(0, len(recording.audio))
        power = uniform_filter1d(np.diff(np.r_[0, np.cumsum(recording.audio**2, dtype=float)][edges]), 5)
        floor, peak = np.percentile(power, [5, 99])
        if (loud := power > max(peak / 300, min(4 * floor, peak / 10))).any():
            return maximum_filter1d(loud, FRAME_RATE // 10)  # closures are silent
    tongue = bridge_gaps(recording.select(tuple(coil for coil in recording.coils if coil in TONGUE_COILS)))
    steps = np.linalg.norm(np.diff(tongue, axis=0, prepend=tongue[:1]), axis=2).max(axis=1, initial=0)
    moving = uniform_filter1d(steps, FRAME_RATE // 5) * FRAME_RATE > SLOWEST
    return moving if moving.any() else np.ones(frames, bool)
