"""Fitting the pose to the coils, a whole utterance at a time (thesis, section 5.4)."""

from collections.abc import Iterable
from functools import cached_property, lru_cache

import numpy as np
from scipy.linalg import solveh_banded
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from articulatory.core.arrays import Floats, Mask
from articulatory.core.errors import InputError
from articulatory.ema.preprocessing import bridge_gaps
from articulatory.ema.recording import FACE_COILS, LATERAL_COILS, Recording
from articulatory.registration.apex import apex_turns
from articulatory.registration.face import track_face
from articulatory.registration.plausibility import plausibility, pose_precision
from articulatory.registration.walls import Walls
from articulatory.shape.mouth import Mouth
from articulatory.tract.channels import POSE, Channel

BIAS = 0.05  # mm² per squared standard deviation from the mean pose
COHERENCE = 0.2  # mm² per squared standard deviation from the frame before
MARGIN = 0.04  # share by which a fitted pose keeps inside the limits of the plausible
HOLDS = (60.0, 2.0)  # how firmly coils hold a tongue that meets a wall, and if that bends it too far
STEADYING = 1.5  # frames over which dents are smoothed, as a tongue between two walls would tremble
STIFFENINGS = 16
BLOCK = 20_000  # frames checked at a time


def axis_weights(coils: Iterable[str]) -> Floats:
    """(coils, 3) how much x, y and z count. A midline coil is projected midsagittally (section 5.3.7)."""
    return np.array([(0.3, 0.7, 0.7) if coil in LATERAL_COILS else (0, 1, 1) for coil in coils], float)


def coil_slopes(mouth: Mouth) -> Floats:
    """(pose weights, coils, 3) weighted mm for each standard deviation, along the model's axes."""
    return mouth.basis[:, list(mouth.coils.values())] @ mouth.placement[:3, :3] * axis_weights(mouth.coils)


class Tracker:
    """Minimises, over all frames at once, the thesis's energy with the anatomy frozen:

        |weighted coil error|² + BIAS * pose @ precision @ pose + COHERENCE * |pose - previous pose|²

    Its normal equations are banded. Where the result is not plausible, the bias is raised until it is.
    """

    def __init__(self, mouth: Mouth) -> None:
        self.mouth, at = mouth, list(mouth.coils.values())
        self.rest = mouth.base[at]
        self.projections = mouth.placement[:3, :3] * axis_weights(mouth.coils)[:, None]
        self.slopes = coil_slopes(mouth)
        self.precision = pose_precision(mouth)
        self._pulls = np.stack([_bands(slope @ slope.T) for slope in self.slopes.swapaxes(0, 1)])
        limits = plausibility(mouth)
        facing = limits.facing(self._trial_poses())
        self._limits = limits.of_faces(np.unique(facing.argmin(axis=1)))

    def fit(self, positions: Floats, *, coherence: float = COHERENCE) -> Floats:
        """(frames, pose weights) for (frames, coils, 3). Where a coil is NaN, the others carry the tongue."""
        stiffness = np.ones(len(positions))
        pose = self.solve(positions, stiffness, coherence)
        for _ in range(STIFFENINGS):
            wrong = self._implausible(pose, MARGIN)
            if not wrong.any():
                break
            stiffness *= 2 ** gaussian_filter1d(maximum_filter1d(wrong.astype(float), 7), 3)
            pose = self.solve(positions, stiffness, coherence)
        return pose

    def turned(self, pose: Floats, jaw: Floats) -> Floats:
        """The poses with the apex turned up as this speaker's is, as far as the tongue stays plausible."""
        turns = apex_turns(self.mouth, pose, jaw)
        for _ in range(STIFFENINGS * bool(turns.any())):
            if not (wrong := self._implausible(pose + turns, 0.75 * MARGIN)).any():
                break
            turns *= 1 - 0.25 * _near(wrong)
        return pose + turns

    def cleared(self, pose: Floats, jaw: Floats) -> Floats:
        """The poses with the tongue out of teeth, palate and pharynx, as far as it stays plausible."""
        firm, yielding = self._walls
        dents = gaussian_filter1d(firm.cleared(pose, jaw) - pose, STEADYING, axis=0)
        for tried in range(STIFFENINGS):
            if not (wrong := self._implausible(pose + dents, MARGIN / 2)).any():
                break
            near = _near(wrong)
            if tried:
                dents *= 1 - 0.15 * near
            else:
                at = np.flatnonzero(near)
                dents[at] += near[at] * (yielding.cleared(pose[at], jaw[at]) - pose[at] - dents[at])
        return pose + dents

    @cached_property
    def _walls(self) -> list[Walls]:
        return [Walls(self.mouth, self.slopes.reshape(len(self.slopes), -1), hold) for hold in HOLDS]

    def _implausible(self, pose: Floats, margin: float) -> Mask:
        blocks = np.split(pose, range(BLOCK, len(pose), BLOCK))
        return ~np.concatenate([self._limits.holds(block, margin) for block in blocks])

    def solve(self, positions: Floats, stiffness: Floats, coherence: float) -> Floats:
        """The pose of least energy, with the bias in each frame multiplied by `stiffness`."""
        frames, size = len(positions), len(self.precision)
        seen = ~np.isnan(positions).any(axis=2)
        targets = np.nan_to_num(self.targets(positions)).reshape(frames, -1)
        neighbours = np.full(frames, 2.0)
        np.subtract.at(neighbours, [0, -1], 1)
        blocks = np.concatenate([self._pulls, [_bands(BIAS * self.precision)]])
        bands = np.tensordot(np.column_stack([seen, stiffness]), blocks, 1)
        bands[..., 0] += coherence * neighbours[:, None]
        bands[..., size] = -coherence
        pulled = (targets @ self.slopes.reshape(size, -1).T).ravel()
        flat = solveh_banded(bands.reshape(-1, size + 1).T, pulled, True, lower=True, check_finite=False)
        return flat.reshape(frames, size)

    def residual(self, positions: Floats) -> float:
        """The mean weighted distance in mm that is left when these frames are fitted one by one."""
        fitted = np.tensordot(self.fit(positions, coherence=0), self.slopes, 1)
        return float(np.linalg.norm(fitted - self.targets(positions), axis=2).mean())

    def targets(self, positions: Floats) -> Floats:
        """(frames, coils, 3) weighted distances from the mean tongue, which `slopes` must make up."""
        return ((positions - self.rest).swapaxes(0, 1) @ self.projections).swapaxes(0, 1)

    def _trial_poses(self) -> Floats:
        """Extreme poses that coils can ask for. The faces that flip first in them are the ones to watch."""
        slopes = self.slopes.reshape(len(self.precision), -1)
        rng = np.random.default_rng(0)
        moves = rng.normal(size=(slopes.shape[1], 1000))
        poses = np.linalg.solve(slopes @ slopes.T + 10 * BIAS * self.precision, slopes @ moves).T
        return poses / np.linalg.norm(poses, axis=1, keepdims=True) * rng.uniform(2, 8, (len(poses), 1))


def _near(frames: Mask) -> Floats:
    """(frames, 1) 1 at these frames, falling smoothly to 0 around them."""
    return gaussian_filter1d(maximum_filter1d(frames.astype(float), 9), 2)[:, None]


def _bands(block: Floats) -> Floats:
    """(size, size + 1) a symmetric block in LAPACK's lower banded form, transposed."""
    return np.stack([np.pad(block[at:, at], (0, at + 1)) for at in range(len(block))])


tracker = lru_cache(maxsize=4)(Tracker)


def tongue_positions(recording: Recording, mouth: Mouth) -> Floats:
    """(frames, the mouth's coils, 3)."""
    if absent := [coil for coil in mouth.coils if coil not in recording.coils]:
        raise InputError(
            f"{recording.name} has no coil {', '.join(absent)}, which the other recordings have."
        )
    return recording.select(tuple(mouth.coils))


def track_channels(
    recording: Recording, mouth: Mouth, *, partial: bool = False, solid: bool = True
) -> dict[str, Channel]:
    """The pose and the face coils for a prepared recording. No label has a say in the pose.

    The pose is NaN where any tongue coil has a long dropout or, if `partial`, only where all have.
    If the mouth is `solid`, the tongue between the coils gives way to it. Else the pose is the thesis's.
    """
    positions = tongue_positions(recording, mouth)
    pose = tracker(mouth).fit(positions)
    missing = np.isnan(positions).any(axis=2)
    lost = np.all(missing, axis=1) if partial else np.any(missing, axis=1)
    face = track_face(recording, mouth, np.where(lost[:, None], np.nan, pose), partial=partial)
    jaw = mouth.closed["jaw"] + bridge_gaps(face["jaw"].values - mouth.closed["jaw"])
    pose = tracker(mouth).turned(pose, jaw)
    if solid and not lost.all():
        pose = tracker(mouth).cleared(pose, jaw)
    pose[lost] = np.nan
    return {POSE: Channel(pose, "inferred")} | face


def track(
    recording: Recording, mouth: Mouth, *, partial: bool = False, solid: bool = True
) -> tuple[Floats, Floats]:
    """The same as arrays: (frames, pose weights), and (frames, 3, 3) for jaw, upper lip and lower lip."""
    channels = track_channels(recording, mouth, partial=partial, solid=solid)
    return channels[POSE].values, np.stack([channels[coil].values for coil in FACE_COILS], axis=1)
