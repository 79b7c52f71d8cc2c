from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from articulatory import read_ema
from articulatory.core.errors import InputError
from articulatory.ema.preprocessing import prepare
from articulatory.registration.calibration import Calibration, calibrate
from articulatory.registration.quality import Quality
from articulatory.registration.register import register
from articulatory.registration.tracking import track
from articulatory.shape.collection import read_collection
from articulatory.shape.contact import Roof, keep_below_palate
from articulatory.shape.mesh import Mesh, write_mesh
from articulatory.shape.model import built_in_shape
from articulatory.shape.mouth import moved

# Not the model's mean, which a fit that ignored the coils would also give.
OTHER = (1.5, -1, 1, 2, 1.5, -1.5, 1, 1, -1, 1)


def surface_error(mouth, recording, truth, matrix=None):
    true = moved(truth.mouth.vertices(truth.pose[::20]), np.eye(4) if matrix is None else matrix)
    return np.linalg.norm(mouth.vertices(track(recording, mouth)[0][::20]) - true, axis=2).mean()


def palate_heights(mouth):
    return Roof.of(mouth.parts["palate"]).height(np.zeros(4), np.array([10.0, 20, 30, 40]))


@pytest.fixture(scope="module")
def calibrated(spoken):
    return calibrate([spoken(seed)[1] for seed in range(4)], built_in_shape())


@pytest.mark.parametrize(
    ("coils", "limit"),
    [
        ("T1 T3", 2),
        ("T1 T2 T3 jaw upperlip lowerlip", 1.6),
        ("T1 T2 TL lowerlip", 2),
        ("T1 T2 T3 TL TR jaw", 1.5),
    ],
)
def test_the_model_s_own_tongue_is_found_wherever_the_origin_lies(spoken, coils, limit):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = Rotation.from_euler("z", 6, degrees=True).as_matrix(), [40, -200, 75]
    pairs = [spoken(seed, coils) for seed in range(3)]
    recordings = [replace(each, positions=moved(each.positions, matrix)) for _, each in pairs]
    mouth = calibrate(recordings, built_in_shape()).mouth
    assert surface_error(mouth, recordings[0], pairs[0][0], matrix) < limit


def test_a_coil_glued_off_the_midline_gets_a_vertex_there(spoken):
    recordings = [spoken(seed)[1] for seed in range(2)]
    for recording in recordings:
        recording.positions[:, 1, 0] += 3
    mouth = calibrate(recordings, built_in_shape()).mouth
    fitted = mouth.coil_positions(track(recordings[0], mouth)[0])
    assert np.abs(fitted - recordings[0].positions[:, :3])[..., 0].mean(axis=0).max() < 0.9


def test_the_estimated_palate_is_near_the_true_one_and_leaves_room(spoken, calibrated):
    truth, recording = spoken(0)
    mouth = calibrated.mouth
    ridge, *vault, velum = np.abs(palate_heights(mouth) - palate_heights(truth.mouth))
    assert max(ridge, velum) < 1.5
    assert max(vault) < 4  # which these syllables never touch
    pose = track(recording, mouth)[0]
    pushed = mouth.coil_positions(keep_below_palate(mouth, pose)) - mouth.coil_positions(pose)
    assert np.linalg.norm(pushed, axis=2).mean() < 0.05


def test_the_closed_face_is_found_where_this_speaker_has_it(spoken):
    recordings, offsets = [spoken(seed)[1] for seed in range(4)], [[0, 0, -5], [0, -5, 3], [0, -5, -3]]
    for recording in recordings:
        recording.positions[:, 3:] += offsets
    found, usual = calibrate(recordings, built_in_shape()).mouth.closed, spoken(0)[0].mouth.closed
    assert_allclose([found[coil] - usual[coil] for coil in usual], offsets, atol=2)


def test_another_speaker_s_palate_is_nearer_than_the_average_one(spoken):
    truths, recordings = zip(*(spoken(seed, anatomy=OTHER) for seed in range(4)), strict=True)
    mouths = calibrate(recordings, built_in_shape()).mouth, spoken(0)[0].mouth
    found, average = (np.abs(palate_heights(each) - palate_heights(truths[0].mouth)) for each in mouths)
    assert found.mean() < 0.7 * average.mean()


def test_swallowing_in_a_pause_changes_nothing(spoken, calibrated):
    recordings = [spoken(seed)[1] for seed in range(4)]
    for recording in recordings:
        recording.positions[:30, :3] += [0, 5, 12]
    mouth = calibrate(recordings, built_in_shape()).mouth
    assert_allclose(mouth.anatomy, calibrated.mouth.anatomy)
    assert_allclose(palate_heights(mouth), palate_heights(calibrated.mouth))


def test_a_trace_or_a_mesh_gives_the_palate(spoken, calibrated, tmp_path):
    recordings = [spoken(seed)[1] for seed in range(4)]
    true = spoken(0)[0].mouth.parts["palate"]
    domed = true.vertices + np.exp(-(((true.vertices[:, 1:2] - 30) / 9) ** 2)) * [0, 0, 5]
    line = domed[(domed[:, 0] == 0) & (domed[:, 1] < 50)]
    np.savetxt(tmp_path / "trace.csv", line[:, 1:], delimiter=";", header="y;z", comments="")
    write_mesh(tmp_path / "palate.ply", Mesh(domed, true.faces))
    for name in ("trace.csv", "palate.ply"):
        mouth = calibrate(recordings, built_in_shape(), palate=tmp_path / name).mouth
        assert palate_heights(mouth)[2] > palate_heights(calibrated.mouth)[2] + 2.5
    with pytest.raises(InputError, match="does not lie just above the tongue"):
        calibrate(recordings, built_in_shape(), palate=line / 10 + [0, 0, 60])


def test_missing_face_coils_get_a_stand_by_and_a_note(spoken):
    truth, recording = spoken(0, "T1 T2 T3")
    calibration = calibrate([recording], built_in_shape())
    face = track(recording, calibration.mouth)[1]
    assert np.corrcoef(face[:, 0, 2], truth["jaw"][:, 2])[0, 1] > 0.4
    aperture = face[:, 1, 2] - face[:, 2, 2]
    middles = [(phone.label, aperture[round(100 * (phone.start + phone.end))]) for phone in recording.phones]
    shut, vowels = (
        [gap for label, gap in middles if label in kind] for kind in ({"p", "m"}, {"ɑ", "ɛ", "i"})
    )
    assert max(shut) < min(vowels) - 3
    assert "jaw, upperlip, lowerlip" in " ".join(calibration.notes)


def test_reglued_coils_are_found_stored_and_undone_on_request(spoken, tmp_path):
    rng = np.random.default_rng(0)
    clean = [replace(spoken(seed % 12)[1], name=f"take{seed:03}") for seed in rng.permutation(90)]
    clean = [
        replace(each, name=f"take{at:03}", positions=each.positions + rng.normal(0, 0.3, (6, 3)))
        for at, each in enumerate(clean)
    ]
    mouth = spoken(0)[0].mouth
    assert not calibrate(clean, built_in_shape(), mouth=mouth).regluings

    glued = [replace(each, positions=each.positions.copy()) for each in clean]
    for recording in glued[20:45]:
        recording.positions[:, 1] += [0, 3, -1.5]
    calibrate(glued, built_in_shape(), mouth=mouth, correct_regluing=True).save(tmp_path)
    calibration = Calibration.load(tmp_path)
    assert [(found.coil, found.first, found.last) for found in calibration.regluings] == [
        ("T2", "take020", "take044")
    ]
    for at in (19, 20, 44, 45):
        assert_allclose(calibration.compensate(glued[at]).positions, clean[at].positions, atol=0.4)


def blocks(spoken, shifts):
    """The same ten utterances, once for each shift of the coils."""
    takes = [(spoken(seed)[1], shift) for shift in shifts for seed in range(10)]
    return [
        replace(each, name=f"take{at:03}", positions=each.positions + shift)
        for at, (each, shift) in enumerate(takes)
    ]


@pytest.mark.parametrize("correct", [False, True])
def test_a_block_of_loud_speech_is_measured_as_recorded_and_corrected_only_on_request(spoken, correct):
    lower = np.outer([1, 1, 1, 1, 0, 1], [0, 0, -2.5])
    registration = register(blocks(spoken, [0, lower]), correct_regluing=correct)
    clips = list(registration)
    assert_allclose(
        np.nanmean(clips[13].measured.positions - clips[3].measured.positions, 0), lower, atol=1e-6
    )
    fitted = clips[13].tongue.coils().select(("T2", "jaw")) - clips[3].tongue.coils().select(("T2", "jaw"))
    assert_allclose(fitted[..., 2].mean(axis=0), 0 if correct else -2.5, atol=0.3)
    assert ("Corrected as" if correct else "Left as recorded") in " ".join(registration.calibration.notes)


def test_held_out_recordings_are_reported_but_decide_no_correction(spoken):
    recordings, mouth = blocks(spoken, [0, 0, [0, 0, 4]]), spoken(0)[0].mouth
    calibration = calibrate(
        recordings, built_in_shape(), mouth=mouth, fit_on=range(20), correct_regluing=True
    )
    assert {found.first for found in calibration.regluings} == {"take020"}
    assert_allclose(calibration.compensate(recordings[25]).positions, recordings[25].positions)


@pytest.mark.parametrize("count", [2, 5, 24])
def test_speakers_whose_recordings_alternate_are_named(spoken, count):
    def groups(shift):
        takes = [spoken(at % 12)[1] for at in range(count)]
        takes = [
            replace(each, name=str(at), positions=each.positions + at % 2 * shift)
            for at, each in enumerate(takes)
        ]
        return calibrate(takes, built_in_shape(), mouth=spoken(0)[0].mouth).session.groups

    assert groups(0) == ()
    other = np.array([[1, 4, 2], [0, 6, 3], [-1, 7, 1], [0, 1, -4], [2, -3, 2], [0, -2, -4]])
    assert groups(other) == tuple(tuple(map(str, range(start, count, 2))) for start in (0, 1))


def test_a_slow_drift_is_no_regluing(spoken):
    truth, recording = spoken(0)
    drifting = [
        replace(recording, name=str(at), positions=recording.positions + at / 100) for at in range(300)
    ]
    assert not calibrate(drifting, built_in_shape(), mouth=truth.mouth).regluings


def test_a_model_whose_midline_is_not_at_zero_fits_as_well(spoken):
    shape, shift = built_in_shape(), np.array([7, 0, 0])
    core = shape.core.copy()
    core[0, 0] += shift
    mouths = [
        calibrate([spoken(0)[1]], each).mouth
        for each in (replace(shape, parts={}), replace(shape, core=core, parts={}))
    ]
    assert mouths[1].coils == mouths[0].coils
    assert_allclose(mouths[1].base, mouths[0].base, atol=0.5)


def test_one_tongue_coil_is_too_few(spoken):
    with pytest.raises(InputError, match="at least two tongue coils"):
        calibrate([spoken(0, "T1 jaw")[1]], built_in_shape())


@pytest.fixture(scope="module")
def mri_shape(data):
    return read_collection(data / "tongue-meshes").model()


@pytest.mark.parametrize("speaker", ["F01", "M01"])
def test_real_speakers_register_with_either_model(data, mri_shape, speaker):
    recording = prepare(read_ema(data / f"ema/hprc/{speaker}_B01_S01_R01_N.mat"))
    for shape in (built_in_shape(), mri_shape):
        mouth = calibrate([recording], shape).mouth
        pose = track(recording, mouth)[0]
        errors = (mouth.coil_positions(pose) - recording.select(("T1", "T2", "T3")))[40:480, :, 1:]
        assert np.linalg.norm(errors, axis=2).mean() < 0.5
        assert Quality.of(recording, mouth, pose).plausible.mean() >= 0.99
