"""Whether a pose is one that a tongue can take."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from scipy.spatial import KDTree

from articulatory.core.arrays import Floats, Ints, Mask
from articulatory.shape.mesh import rim
from articulatory.shape.model import PRIOR_BOX
from articulatory.shape.mouth import Mouth

VOLUME_RANGE = (0.75, 1.3)  # of the speaker's mean tongue
GROOVE_SPREAD = 0.5  # mm, root mean square, that cost the same as one standard deviation of a weight
VOLUME_SPREAD = 0.07  # the change of volume that costs as much as one standard deviation of a weight


@dataclass(frozen=True, eq=False)
class Plausibility:
    """Volume is cubic in the pose and each face's normal quadratic, so checking them takes no mesh."""

    volumes: Floats  # (pairs of modes, modes)
    facings: Floats  # (pairs of modes, faces)

    def volume(self, pose: Floats) -> Floats:
        """(frames,) as a share of the mean tongue's."""
        modes, pairs = _products(pose)
        return (pairs @ self.volumes * modes).sum(axis=1)

    def facing(self, pose: Floats) -> Floats:
        """(frames, faces) each normal along the mean tongue's: 1 if unchanged, negative if flipped."""
        return _products(pose)[1] @ self.facings

    def holds(self, pose: Floats, margin: float = 0.0) -> Mask:
        """(frames,) true where weights, volume and faces are within their limits by this share."""
        volume = self.volume(pose)
        return (
            (np.abs(pose).max(axis=1, initial=0) <= PRIOR_BOX * (1 - margin))
            & (volume >= VOLUME_RANGE[0] * (1 + margin))
            & (volume <= VOLUME_RANGE[1] * (1 - margin))
            & (self.facing(pose).min(axis=1) > margin)
        )

    def of_faces(self, faces: Ints) -> "Plausibility":
        return replace(self, facings=self.facings[:, faces])


@lru_cache(maxsize=4)
def plausibility(mouth: Mouth) -> Plausibility:
    corners, sides = _corners(np.concatenate([[mouth.base], mouth.basis]), mouth.faces)
    first, second = np.triu_indices(len(corners))
    normals = np.cross(sides[0][first], sides[1][second]) + np.cross(sides[0][second], sides[1][first])
    normals[first == second] /= 2
    volumes = normals.reshape(len(first), -1) @ corners.reshape(len(corners), -1).T
    areas = (normals[0] ** 2).sum(axis=1)
    facings = np.einsum("pfx,fx->pf", normals, normals[0])[:, areas > 0] / areas[areas > 0]
    return Plausibility(volumes / volumes[0, 0], facings)


def pose_precision(mouth: Mouth) -> Floats:
    """(pose weights, pose weights) the model's own prior, a steady volume, and sides that follow."""
    level = mouth.in_model_frame()
    base, basis = level.base, level.basis
    corners, (left, right) = _corners(np.concatenate([[base], basis]), mouth.faces)
    normals = np.cross(left[0], right[0])
    turns = np.cross(left[1:], right[0]) + np.cross(left[0], right[1:])
    growth = (corners[1:] * normals + corners[0] * turns).sum(axis=(1, 2)) / (corners[0] * normals).sum()
    return np.eye(len(basis)) + np.outer(growth, growth) / VOLUME_SPREAD**2 + _grooving(base, basis)


def _grooving(base: Floats, basis: Floats) -> Floats:
    """The cost of the upper surface's sides moving otherwise than the midline beside them.

    Without it, coils on the midline are met by deepening the groove, and the sides stand up like horns.
    """
    aside = np.abs(base[:, 0] - base[:, 0].mean())
    upper = base[:, 2] > np.percentile(base[:, 2], 60)
    middle = np.flatnonzero(upper & (aside <= max(np.percentile(aside[upper], 5), 1.5)))
    sides = np.flatnonzero(upper & (aside > 0.3 * aside.max()))
    beside = middle[KDTree(base[middle, 1:2]).query(base[sides, 1:2])[1]]
    rises = basis[:, sides, 2] - basis[:, beside, 2]
    return rises @ rises.T / max(len(sides), 1) / GROOVE_SPREAD**2


def _corners(modes: Floats, faces: Ints) -> tuple[Floats, tuple[Floats, Floats]]:
    """For each mode and face, a corner as seen from the middle of the opening, and the sides from it."""
    opening = rim(faces)
    modes = (modes - (modes[:, opening] if len(opening) else modes).mean(axis=1, keepdims=True)).astype("f4")
    a, b, c = (modes[:, corner] for corner in faces.T)
    return a, (b - a, c - a)


def _products(pose: Floats) -> tuple[Floats, Floats]:
    modes = np.column_stack([np.ones(len(pose)), pose]).astype(np.float32)
    first, second = np.triu_indices(modes.shape[1])
    return modes, modes[:, first] * modes[:, second]
