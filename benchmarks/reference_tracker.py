"""The thesis's tracker (section 5.4): one bounded L-BFGS-B run per frame, on the coil vertices alone."""

import numpy as np
from scipy.optimize import Bounds, minimize

from articulatory.registration.plausibility import pose_precision
from articulatory.registration.tracking import BIAS, COHERENCE, axis_weights


class Reference:
    def __init__(self, mouth):
        self.at = list(mouth.coils.values())
        self.mouth, self.weights = mouth, axis_weights(mouth.coils)
        self.basis = (mouth.basis[:, self.at] @ mouth.placement[:3, :3] * self.weights).reshape(
            len(mouth.basis), -1
        )
        self.precision = pose_precision(mouth)

    def targets(self, positions):
        moves = (positions - self.mouth.base[self.at]) @ self.mouth.placement[:3, :3]
        return (moves * self.weights).reshape(len(positions), -1)

    def frame_energy(self, pose, target, previous):
        """The energy and its gradient. The first frame has no coherence term."""
        error, bias = pose @ self.basis - target, self.precision @ pose
        step = 0 * pose if previous is None else pose - previous
        energy = error @ error + BIAS * pose @ bias + COHERENCE * step @ step
        return energy, 2 * (self.basis @ error + BIAS * bias + COHERENCE * step)

    def energy(self, positions, pose):
        frames = zip(pose, self.targets(positions), [None, *pose[:-1]], strict=True)
        return sum(self.frame_energy(*frame)[0] for frame in frames)

    def track(self, positions):
        poses, previous = [], None
        for target in self.targets(positions):
            start = np.zeros(len(self.basis)) if previous is None else previous
            fit = minimize(
                self.frame_energy, start, (target, previous), "L-BFGS-B", True, bounds=Bounds(-5, 5)
            )
            poses.append(previous := fit.x)
        return np.array(poses)


def free_anatomy(shape, mouth, positions):
    """The first pass: (frames, anatomy and pose weights), both free in every frame."""
    weights = axis_weights(mouth.coils)
    core = (shape.core[:, :, list(mouth.coils.values())] * weights).reshape(*shape.core.shape[:2], -1)
    targets = (positions - mouth.placement[:3, 3]) @ mouth.placement[:3, :3] * weights

    def energy(both, target, previous):
        anatomy, pose = np.append(1, both[: shape.anatomy_size]), np.append(1, both[shape.anatomy_size :])
        by_pose, by_anatomy = (anatomy @ core.reshape(len(core), -1)).reshape(len(pose), -1), pose @ core
        error, step = pose @ by_pose - target, both - previous
        slope = np.concatenate([by_anatomy[1:] @ error, by_pose[1:] @ error]) + BIAS * both + COHERENCE * step
        return error @ error + BIAS * both @ both + COHERENCE * step @ step, 2 * slope

    found = [np.zeros(shape.anatomy_size + shape.pose_size)]
    for target in targets.reshape(len(targets), -1):
        found.append(
            minimize(energy, found[-1], (target, found[-1]), "L-BFGS-B", True, bounds=Bounds(-5, 5)).x
        )
    return np.array(found[1:])
