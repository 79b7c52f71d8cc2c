"""Calibration against simulated speakers whose shapes the model does not have, and against real ones."""

from dataclasses import replace

import numpy as np
import pytest
import soundfile
from numpy.testing import assert_allclose, assert_array_equal

from articulatory import read_ema
from articulatory.core.timeline import Timeline
from articulatory.ema.est import write_est
from articulatory.registration.calibration import Calibration, calibrate
from articulatory.registration.free_anatomy import compare_anatomy
from articulatory.registration.pressing import pressed
from articulatory.registration.quality import Quality, stop_gaps
from articulatory.registration.register import register
from articulatory.registration.tracking import track
from articulatory.shape.contact import clearance
from articulatory.shape.model import built_in_shape
from articulatory.shape.mouth import moved
from articulatory.tract.measures import measure, outlines
from benchmarks.mouths import SA_SA, palate_errors, surface_errors
from benchmarks.registration import load
from benchmarks.speakers import Speaker, sentences, unlabelled
from synth.corpora.takes import find_takes

SPEAKER = Speaker(3)


@pytest.fixture(scope="module")
def recordings():
    return SPEAKER.corpus(sentences(10))


@pytest.fixture(scope="module")
def calibration(recordings):
    return calibrate(recordings[:7], built_in_shape())


def test_stops_locate_the_palate_so_that_other_stops_close(calibration, recordings):
    assert palate_errors(calibration, SPEAKER)[0].mean() < 1.5
    mouth = calibration.mouth
    summary = Quality.joined(Quality.of(one, mouth, track(one, mouth)[0]) for one in recordings[7:]).summary()
    assert summary["closing_share"] > 0.85
    assert summary["tooth_inside_share"] < 0.01
    assert summary["residual_mm"] < 0.5


def test_the_tongue_s_top_follows_one_that_the_model_does_not_have(calibration, recordings):
    mouth, frames = calibration.mouth, slice(40, None, 60)
    truth, pose = SPEAKER.tongue(sentences(10)[8], frames), track(recordings[8], mouth)[0][frames]
    fitted, still = (surface_errors(mouth.vertices(each), truth)[0] for each in (pose, 0 * pose))
    assert fitted < min(2, 0.7 * still)


def test_tracking_reads_no_labels_and_shows_a_closure_that_fails(calibration, recordings):
    recording, mouth = recordings[8], calibration.mouth
    assert_array_equal(track(recording, mouth)[0], track(unlabelled(recording), mouth)[0])
    lax = replace(recording, positions=recording.positions - np.outer([1, 1, 1, 0, 0, 0], [0, 0, 4]))
    organs, gaps = stop_gaps(lax, mouth, track(lax, mouth)[0])
    assert np.median(gaps[organs > 0]) > 2


@pytest.mark.parametrize("prepare", [lambda recording: recording, unlabelled])
def test_where_tongue_and_lips_never_went_the_anatomy_holds(calibration, prepare, tmp_path):
    registration = register([prepare(SPEAKER.say(SA_SA))])
    registration.calibration.save(tmp_path)
    errors, claimed = palate_errors(Calibration.load(tmp_path), SPEAKER)
    assert errors.mean() < 4
    assert claimed[-10] > 1.5 * palate_errors(calibration, SPEAKER)[1][-10]
    (clip,) = registration
    assert measure(clip.tongue).variables["lip_aperture"][30:270].min() > 1


def test_without_velars_the_vowels_keep_a_high_palate_off_the_tongue():
    speaker = Speaker(8)
    calibration = calibrate(speaker.corpus(sentences(1, velars=False, seed=208)), built_in_shape())
    assert palate_errors(calibration, speaker)[0].mean() < 2.2  # the anatomy alone is over 3 mm off


def test_only_stops_that_closed_are_pressed_for_learning(calibration, recordings):
    recording, mouth = recordings[8], calibration.mouth
    pose = track(recording, mouth, solid=False)[0]
    depth, deeper = (clearance(mouth, each).min(axis=1) for each in (pose, pressed(recording, mouth, pose)))
    assert 1 < (depth - deeper).max() < 3
    lax = replace(recording, positions=recording.positions - [0, 0, 7])
    pose = track(lax, mouth, solid=False)[0]
    assert_array_equal(pressed(lax, mouth, pose), pose)


def test_a_free_anatomy_fits_closer_and_wanders(calibration, recordings):
    shape, mouth = built_in_shape(), calibration.mouth
    free, fixed, _ = compare_anatomy(recordings[:1], shape, mouth, 20)
    assert free[:, -1].mean() < 0.8 * fixed[:, -1].mean()
    assert (np.ptp(fixed[:, :10], axis=0).max(), np.ptp(free[:, :10], axis=0).max() > 0.5) == (0, True)
    coils = moved(shape.vertices(free[9, :10], free[9, 10:-1]), mouth.placement)[list(mouth.coils.values())]
    errors = (coils - recordings[0].positions[9 * 20, :3]) @ mouth.placement[:3, :3]
    assert np.linalg.norm(errors[:, 1:], axis=1).mean() == pytest.approx(free[9, -1], abs=0.01)


def test_every_coil_that_was_read_is_measured(recordings):
    recording = recordings[0]
    positions = np.hstack([recording.positions, recording.positions[:, -1:] + [20, 5, 0]])
    (clip,) = register([replace(recording, coils=(*recording.coils, "corner"), positions=positions)])
    assert clip.measured.coils[-1] == "corner"
    assert_allclose(clip.measured.positions, positions)


@pytest.mark.parametrize("speaker", ["F01", "M01"])
def test_real_tongues_clear_the_teeth_and_grow_no_horns(data, speaker):
    registration = register(load(find_takes([data / "ema/hprc"])[speaker]))
    (clip,) = registration
    assert registration.quality.summary()["tooth_inside_share"] < 0.02
    assert outlines(clip.tongue.mouth).starts["alveolar"] > -1.5  # F01 pushes her jaw 4 mm forward in s
    x, y, z = np.moveaxis(clip.tongue.in_model_frame().mouth.vertices(clip.tongue.pose[40:480:4]), -1, 0)
    for depth in (20, 30, 40):
        heights = np.where(np.abs(y - depth) < 2, z, -99)
        assert (heights.max(axis=1) - np.where(np.abs(x) < 2, heights, -99).max(axis=1)).max() < 5


def test_sound_and_text_give_the_phones(cli, data, tmp_path):
    (labelled,) = load(find_takes([data / "ema/hprc"])["M01"])
    for name, text in {"right": labelled.text, "wrong": "Many other words were said here today."}.items():
        write_est(tmp_path / f"{name}.ema", replace(labelled, timeline=Timeline()))
        soundfile.write(tmp_path / f"{name}.wav", labelled.audio, labelled.sample_rate)
        (tmp_path / f"{name}.txt").write_text(text)
    status, out, _ = cli("register", tmp_path, "-o", tmp_path / "{name}.npz", "-o", tmp_path / "fit.mat")
    right, wrong = (np.load(tmp_path / f"{name}.npz") for name in ("right", "wrong"))
    assert (status, "of the stops close" in out, len(wrong["phones"])) == (0, True, 0)
    own = [phone.start for phone in labelled.phones if phone.label == "k"]
    assert_allclose(right["phone_times"][right["phones"] == "k", 0], own, atol=0.04)
    assert read_ema(tmp_path / "fit_right.mat").text == labelled.text
