"""Speakers who close t, d, n and l ahead of the first coil, which then stays as low as in s."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from articulatory.registration.calibration import Calibration, calibrate
from articulatory.registration.quality import ORGANS, stop_gaps
from articulatory.registration.tracking import track
from articulatory.shape.model import built_in_shape
from articulatory.tract.articulations import TIP
from benchmarks.speakers import Speaker, sentences, unlabelled


@pytest.fixture(scope="module")
def recordings():
    return Speaker(6, apical=True).corpus(sentences(7))


@pytest.fixture(scope="module")
def calibration(recordings):
    return calibrate(recordings[:4], built_in_shape())


def closing(recordings, mouth):
    found = [stop_gaps(each, mouth, track(each, mouth)[0]) for each in recordings]
    organs, gaps = map(np.concatenate, zip(*found, strict=True))
    return (gaps[organs == ORGANS.index(TIP)] <= 1).mean()


def test_the_apex_closes_stops_that_calibration_never_saw(recordings, calibration):
    assert closing(recordings[4:], calibration.mouth) > 0.8
    assert closing(recordings[4:], replace(calibration.mouth, apex={})) < 0.6


def test_an_apical_closure_that_fails_stays_open(recordings, calibration):
    lax = [replace(each, positions=each.positions - np.outer(np.eye(6)[0], [0, 0, 3])) for each in recordings]
    assert closing(lax[4:], calibration.mouth) < 0.1


def test_the_apex_turns_without_labels_and_leaves_the_coils_in_place(recordings, calibration, tmp_path):
    calibration.save(tmp_path)
    recording, mouth = recordings[5], Calibration.load(tmp_path).mouth
    pose, plain = (track(recording, each, solid=False)[0] for each in (mouth, replace(mouth, apex={})))
    assert_array_equal(track(unlabelled(recording), mouth, solid=False)[0], pose)
    assert_allclose(mouth.coil_positions(pose)[..., 1:], mouth.coil_positions(plain)[..., 1:], atol=0.01)
    moves = np.linalg.norm(mouth.vertices(pose[::10]) - mouth.vertices(plain[::10]), axis=2).max(axis=0)
    assert moves.max() > 2
    assert moves[mouth.in_model_frame().base[:, 1] > 25].max() < 0.01
