"""Acoustic-to-articulatory inversion: a ridge regression from the encoder's features to the coils.

It is linear on purpose. The features lie nearly linearly with real movement, which a
stronger head would trade for the habits of the movement that it was shown. The motion model adds those,
from the phones that were heard, and the two are mixed.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.files import read_arrays, refuse_newer, write_arrays
from articulatory.core.timeline import Phone, Timeline
from articulatory.core.timing import FRAME_RATE
from articulatory.ema.recording import FACE_COILS
from articulatory.tract.animation import Animation
from articulatory.tract.channels import POSE
from synth.listening.encoder import FEATURES, STEP_RATE
from synth.motion import FACE, Motion, pose_metric
from synth.streams import Frames

FORMAT_VERSION = 1  # it stands for the encoder and its layers too
WEIGHTS = "inversion.npz"
STRIDE = FRAME_RATE // STEP_RATE
SMOOTHING = 0.016  # s; the standard deviation of a Gaussian
LOOSENESS = 0.5  # mm by which a pose may miss a coil's position, for each standard deviation that it moves


@dataclass(frozen=True, eq=False)
class Inversion:
    coils: tuple[str, ...]
    weights: Floats  # (features + 1, 3 * coils) to mm from the coils' positions in a held ə
    share: float = 1.0  # of the mix

    def __call__(self, features: Floats) -> Floats:
        return features @ self.weights[:-1] + self.weights[-1]

    def save(self, folder: Path) -> None:
        fields = {"format": FORMAT_VERSION, **vars(self), "weights": self.weights.astype(np.float32)}
        write_arrays(folder / WEIGHTS, {name: np.asarray(value) for name, value in fields.items()})

    @classmethod
    def load(cls, folder: Path) -> "Inversion":
        stored = read_arrays(folder / WEIGHTS)
        refuse_newer(folder, stored["format"], FORMAT_VERSION)
        if len(stored["weights"]) != FEATURES + 1:
            raise InputError(f"{folder} was fitted to another encoder's features. Train it again.")
        return cls(tuple(stored["coils"].tolist()), stored["weights"], float(stored["share"]))

    def move(self, motion: Motion, heard: Timeline, steps: Floats) -> Animation:
        return motion.animation(self.mixed_in(motion.streams(heard), steps, motion), heard, "inferred")

    def mixed_in(self, streams: Frames, steps: Floats, motion: Motion) -> Frames:
        """The motion's streams, drawn towards this inversion's `steps` by the least change of pose."""
        own, origin, mouth = coil_tracks(motion, streams), neutral(motion), motion.mouth
        tracks = np.hsplit(_at_frame_rate(steps, len(streams[POSE])), len(self.coils))
        moves = {
            coil: self.share * (origin[coil] + track - own[coil])
            for coil, track in zip(self.coils, tracks, strict=True)
            if coil in own
        }
        coils = [coil for coil in moves if coil in mouth.coils]
        basis = mouth.basis[:, [mouth.coils[coil] for coil in coils]].reshape(len(mouth.basis), -1)
        prior = basis.T @ basis + LOOSENESS**2 * np.eye(basis.shape[1])
        pose = np.hstack([moves[coil] for coil in coils]) @ np.linalg.solve(prior, basis.T)
        face = np.hstack([moves.get(coil, 0 * own[coil]) for coil in FACE_COILS])
        return streams | {POSE: streams[POSE] + pose @ pose_metric(mouth), FACE: streams[FACE] + face}


def _at_frame_rate(steps: Floats, frames: int) -> Floats:
    times, reach = np.arange(frames) / STRIDE, round(3 * SMOOTHING * FRAME_RATE)
    window = np.exp(-0.5 * np.square(np.arange(-reach, reach + 1) / (SMOOTHING * FRAME_RATE)))
    tracks = (np.pad(np.interp(times, np.arange(len(steps)), each), reach, "edge") for each in steps.T)
    return np.column_stack([np.convolve(each, window / window.sum(), "valid") for each in tracks])


def coil_tracks(motion: Motion, streams: Frames) -> Frames:
    """(frames, 3) for each coil, before any contact."""
    tongue = motion.mouth.coil_positions(np.linalg.solve(pose_metric(motion.mouth), streams[POSE].T).T)
    tracks = [*tongue.swapaxes(0, 1), *np.hsplit(streams[FACE], len(FACE_COILS))]
    return dict(zip([*motion.mouth.coils, *FACE_COILS], tracks, strict=True))


@lru_cache(maxsize=8)
def neutral(motion: Motion) -> dict[str, Floats]:
    """Each coil's position in the middle of a held ə."""
    tracks = coil_tracks(motion, motion.streams(Timeline((Phone("ə", 0, 0.3),))))
    return {coil: track[len(track) // 2] for coil, track in tracks.items()}


def fit_inversions(
    examples: Iterable[tuple[Floats, Frames]], coils: tuple[str, ...], motion: Motion, ridges: Iterable[float]
) -> list[Inversion]:
    """One for each ridge, from utterances' features and coil tracks. One utterance is in memory at a time.

    A ridge is the variance of a noise on each feature, as a share of the feature's own.
    """
    products = np.zeros(())
    for features, tracks in examples:
        moves = np.hstack([tracks[coil][::STRIDE][: len(features)] - neutral(motion)[coil] for coil in coils])
        rows = np.column_stack([features[: len(moves)], np.ones(len(moves)), moves]).astype(np.float32)
        rows = rows[np.isfinite(moves).all(axis=1)]
        products = products + rows.T @ rows
    size = len(products) - 3 * len(coils)
    inputs, goals = np.hsplit(products[:size] / products[size - 1, size - 1], [size])
    variances = np.diag(inputs) - np.square(inputs[-1])
    return [Inversion(coils, np.linalg.solve(inputs + np.diag(each * variances), goals)) for each in ridges]
