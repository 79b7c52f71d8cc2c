from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from articulatory import read_ema
from articulatory.core.errors import InputError
from articulatory.ema.head import find_head_frame
from articulatory.ema.preprocessing import prepare
from articulatory.ema.recording import Recording

SKULL = {"nose": (0, 0, 65), "left": (65, 90, 20), "right": (-65, 90, 20)}
PLATE = {"a": (0, -30, -8), "b": (20, 25, -8), "c": (-20, 25, -8)}


def in_the_device(recording, fixed, *, seed):
    """With further fixed coils, on a head that lies askew in the field and keeps moving."""
    still = np.tile(list(fixed.values()), (len(recording.times), 1, 1))
    waves = np.sin(2 * np.pi * recording.times[:, None] * [0.7, 1.1, 2.3] + seed)
    turns = Rotation.from_rotvec([1.2, -2, 0.4]) * Rotation.from_rotvec(10 * waves, degrees=True)
    positions = np.concatenate([recording.positions, still], axis=1) @ turns.as_matrix()
    positions += [50, -20, -250] + 15 * waves[:, None]
    return Recording((*recording.coils, *fixed), recording.times, positions, "raw", upright=False)


def bite_plate(plate=PLATE):
    return in_the_device(Recording((), np.arange(50) / 200, np.empty((50, 0, 3))), SKULL | plate, seed=2)


def centred(positions):
    return positions - positions.mean(axis=(0, 1))


@pytest.mark.parametrize("plate", [PLATE, {"a": (0, -30, -8), "b": (0, 25, -8)}])
def test_head_movement_goes_and_the_bite_plane_is_level(mouthful, plate):
    head = find_head_frame(
        in_the_device(mouthful(), SKULL, seed=0),
        tuple(SKULL),
        bite=bite_plate(plate),
        bite_coils=tuple(plate),
    )
    another = head.correct(in_the_device(mouthful(), SKULL, seed=1))
    assert another.upright
    assert np.ptp(another.select(tuple(SKULL)), axis=0).max() < 1e-6
    assert np.ptp(head.correct(bite_plate(plate)).select(tuple(plate))[..., 2]) < 1e-6
    assert_allclose(centred(another.positions[:, :6]), centred(mouthful().positions), atol=1)


@pytest.mark.parametrize(("coils", "degrees"), [(6, 8), (3, 20)])
def test_without_a_plate_the_coils_give_the_directions(mouthful, coils, degrees):
    speech = mouthful()
    speech = replace(speech, coils=speech.coils[:coils], positions=speech.positions[:, :coils])
    raw = in_the_device(speech, SKULL, seed=0)
    found = centred(find_head_frame(raw, tuple(SKULL)).correct(raw).positions[:, :coils])
    left_over = Rotation.align_vectors(found.reshape(-1, 3), centred(speech.positions).reshape(-1, 3))[0]
    assert np.degrees(left_over.magnitude()) < degrees


def test_a_lost_reference_coil_does_not_jerk_the_tongue(mouthful):
    clean = in_the_device(mouthful(), SKULL, seed=0)
    raw = in_the_device(mouthful(), SKULL, seed=0)
    raw.positions[50:53, -1] += [25, 10, 0]
    raw.positions[120:123, -2] = np.nan
    head = find_head_frame(raw, tuple(SKULL))
    assert_allclose(prepare(raw, head=head).positions, prepare(clean, head=head).positions, atol=0.15)


def test_references_that_cannot_fix_the_head_are_refused(mouthful):
    row = {"a": (0, 0, 60), "b": (0, 20, 61), "c": (0, 40, 60)}
    with pytest.raises(InputError, match="on a line"):
        find_head_frame(in_the_device(mouthful(), row, seed=0), tuple(row))
    with pytest.raises(InputError, match="three reference coils"):
        find_head_frame(in_the_device(mouthful(), SKULL, seed=0), ("nose", "left"))


def test_real_references_are_as_still_as_their_distances_allow(data):
    raw = read_ema(data / "ema/ndi-wave/human_test_with_6dref_000.tsv")
    head = find_head_frame(raw, ("4", "9", "10"))
    corrected = prepare(raw, head=head).positions
    references = corrected[:, [3, 8, 9]]
    assert np.isnan(references).mean() < 0.02
    assert np.sqrt(references[:80].var(axis=0).sum(axis=1)).max() < 0.5  # before the head swings
    sides = np.linalg.norm(references - np.roll(references, 1, axis=1), axis=2)
    assert np.sqrt(np.nanvar(references, axis=0).sum(axis=1).mean()) < np.nanstd(sides, axis=0).mean()
    moving = in_the_device(raw, {"extra": (0, 0, 0)}, seed=0)
    assert_allclose(prepare(moving, head=head).positions[:, :15], corrected, atol=1e-6)
