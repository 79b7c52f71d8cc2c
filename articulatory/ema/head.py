"""From the device's frame to the head's: head correction, bite plane, rotation (thesis, 5.3.3 to 5.3.5)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.ema.axes import centres
from articulatory.ema.recording import MIDLINE_COILS, Recording
from articulatory.ema.roles import INCISOR, find_coil

# Roughly where coils lie in an upright adult's mouth, in mm. It only has to tell the directions apart.
USUAL_PLACES = {
    "T1": (0, 10, -4),
    "T2": (0, 26, 1),
    "T3": (0, 42, 0),
    "T4": (0, 52, -6),
    "TL": (13, 24, -1),
    "TR": (-13, 24, -1),
    "jaw": (0, -3, -21),
    "upperlip": (0, -17, 4),
    "lowerlip": (0, -15, -19),
    INCISOR: (0, -8, 2),
}
SKULL = (0, 55, 30)  # the middle of nasion and mastoids
THINNEST = 10.0  # mm between a reference coil and the line through the others
LOOSE = 2.0  # mm from the rigid fit: a reference coil this far off, and far beyond the usual, is mistracked
STEEPEST = 40  # degrees between a bite plane and the level that the coils suggest


@dataclass(frozen=True, eq=False)
class HeadFrame:
    """A session's frame: positions @ rotation + translation, after head correction."""

    reference: tuple[str, ...]  # no coils, no head correction
    places: Floats  # (reference, 3) where head correction puts them
    rotation: Floats
    translation: Floats

    def correct(self, recording: Recording) -> Recording:
        """Frames with fewer than three reference coils, or with a mistracked one, become NaN."""
        positions = recording.positions
        if self.reference:
            seen = positions[:, coil_indices(recording, self.reference)]
            rotations, translations = _rigid_fits(seen, self.places)
            errors = np.nan_to_num(np.linalg.norm(seen @ rotations + translations - self.places, axis=2)).max(
                axis=1
            )
            positions = positions @ rotations + translations
            positions[errors > max(LOOSE, 4 * np.median(errors))] = np.nan
        return replace(recording, positions=positions @ self.rotation + self.translation, upright=True)


def find_head_frame(
    recording: Recording,
    reference: Sequence[str | int] = (),
    *,
    bite: Recording | None = None,
    bite_coils: Sequence[str | int] = (),
) -> HeadFrame:
    """The frame of a session, from one raw recording of it and perhaps one of a bite plate.

    Coils are given by name or sensor number. A recording in the device's axes is turned so that the midline
    runs backward and the jaw is down; the bite plate's coils then set the level.
    """
    names = tuple((recording.sensors or recording.coils)[at] for at in coil_indices(recording, reference))
    places = _mean_places(recording, names) if names else np.empty((0, 3))
    frame = HeadFrame(names, places, np.eye(3), np.zeros(3))
    if not recording.upright and len(known := _usual_pairs(frame.correct(recording), places)):
        (rotation,), (translation,) = _rigid_fits(known[None, :, 0], known[:, 1])
        frame = replace(frame, rotation=rotation, translation=translation[0])
    if bite is not None:
        level = _levelling(frame.correct(bite), bite_coils)
        frame = replace(frame, rotation=frame.rotation @ level, translation=frame.translation @ level)
    return frame


def coil_indices(recording: Recording, coils: Sequence[str | int]) -> list[int]:
    """Coils by role, by the file's name for them, or by sensor number."""
    sensors = recording.sensors or recording.coils
    roles: dict[str | int, int] = {role: at for at, role in enumerate(recording.coils) if role not in sensors}
    try:
        return [roles[coil] if coil in roles else find_coil(sensors, coil) for coil in coils]
    except InputError as error:
        raise InputError(f"{recording.name}: {error}.") from error


def _mean_places(recording: Recording, reference: tuple[str, ...]) -> Floats:
    """The shape that the reference coils make, where the head is half-way through the recording."""
    seen = recording.positions[:, coil_indices(recording, reference)]
    seen = seen[~np.isnan(seen).any(axis=(1, 2))]
    if len(set(reference)) < 3 or not len(seen):
        raise InputError(
            f"{recording.name}: head correction needs three reference coils that are tracked at once."
        )
    rotations, translations = _rigid_fits(seen, seen[len(seen) // 2])
    places = np.median(seen @ rotations + translations, axis=0)
    if np.linalg.svd(places - places.mean(axis=0))[1][1] < THINNEST:
        raise InputError(f"{recording.name}: the reference coils lie on a line, so they cannot fix the head.")
    return places


def _rigid_fits(points: Floats, target: Floats) -> tuple[Floats, Floats]:
    """Kabsch's (frames, 3, 3) rotations and (frames, 1, 3) translations of the points onto the target."""
    seen = ~np.isnan(points[..., :1])
    points, counts = np.nan_to_num(points), seen.sum(axis=1, keepdims=True)
    middle, goal = ((seen * at).sum(axis=1, keepdims=True) / np.maximum(counts, 1) for at in (points, target))
    left, _, right = np.linalg.svd((seen * (points - middle)).swapaxes(1, 2) @ (target - goal))
    left[..., 2] *= np.linalg.det(left @ right)[:, None]
    rotations = left @ right
    return rotations, np.where(counts >= 3, goal - middle @ rotations, np.nan)


def _usual_pairs(recording: Recording, reference: Floats) -> Floats:
    """(coils, 2, 3) where coils with a role are, and where they usually are. Without roles there are none."""
    at = {coil: centre for coil, centre in centres(recording).items() if coil in USUAL_PLACES}
    if not at.keys() & MIDLINE_COILS:
        return np.empty((0, 2, 3))
    at.pop(INCISOR, None)  # some labs call the coil on the nose "ref"
    pairs = [(centre, USUAL_PLACES[coil]) for coil, centre in at.items()]
    if len(at) < 3 or at.keys() <= set(MIDLINE_COILS):
        if not len(reference):
            raise InputError(
                f"{recording.name}: its coils do not tell which way is up. Name the jaw's or a lip's coil,"
                " or the reference coils, or state the axes."
            )
        pairs.append((reference.mean(axis=0), SKULL))
    return np.array(pairs, float)


def _levelling(bite: Recording, coils: Sequence[str | int]) -> Floats:
    """The least rotation that makes the plate level. Two coils along the midline give its slope alone."""
    at = centres(bite)
    names = [bite.coils[index] for index in coil_indices(bite, coils)]
    if len(set(names)) < 2 or not set(names) <= set(at):
        raise InputError(f"{bite.name}: name two or more coils of the bite plate that are tracked in it.")
    points = np.array([at[name] for name in names])
    _, sizes, directions = np.linalg.svd(points - points.mean(axis=0))
    along = directions[: 1 + (sizes[1] > THINNEST / 2)]
    normal = [0, 0, 1] - along[:, 2] @ along
    if (tilt := np.degrees(np.arccos(np.linalg.norm(normal).clip(max=1)))) > STEEPEST:
        raise InputError(
            f"{bite.name}: its coils {', '.join(names)} slope by {tilt:.0f}° against the mouth,"
            " so they are not on a bite plate."
        )
    return Rotation.align_vectors([[0, 0, 1]], [normal])[0].as_matrix().T
