"""Gesture landmarks, and coils for other programs."""

import csv
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.io import loadmat

from articulatory import read_ema
from articulatory.render.formats import save
from articulatory.tract.animation import Clip
from articulatory.tract.landmarks import find_gesture, gestures, speed

TIMES = np.arange(200) / 200
# 10 mm up from 0.3 to 0.45 s and down from 0.55 to 0.75 s, each as half a cosine.
HEIGHT = 5 * (1 - np.cos(np.pi * np.interp(TIMES, [0.3, 0.45, 0.55, 0.75], [0, 1, 1, 0])))


def test_landmarks_lie_where_the_speed_crosses_a_fifth_of_its_peak():
    found, share = find_gesture(speed(HEIGHT[:, None]), 10 - HEIGHT, 0.42, 0.58), np.arcsin(0.2) / np.pi
    closing, opening = (np.array([share, 0.5, 1 - share]) * length for length in (0.15, 0.2))
    assert_allclose([found.onset, found.closing_peak, found.target], 0.3 + closing, atol=0.001)
    assert_allclose([found.release, found.opening_peak, found.offset], 0.55 + opening, atol=0.001)
    assert_allclose([found.closing_speed, found.opening_speed], 5 * np.pi / np.array([0.15, 0.2]), rtol=0.01)
    assert found.closing_path == pytest.approx(10 * np.cos(np.pi * share), abs=0.05)


def test_what_the_movement_does_not_show_is_not_a_number():
    speeds = speed(HEIGHT[:, None])
    assert np.isnan(find_gesture(0 * speeds, 0 * HEIGHT, 0.42, 0.58)[1:]).all()
    assert np.isnan(find_gesture(speeds, HEIGHT, 0.46, 0.54)[1:]).all()  # it opens the tract
    speeds[115:130] = np.nan
    cut = find_gesture(speeds, 10 - HEIGHT, 0.42, 0.58)
    assert np.isnan([cut.opening_peak, cut.offset, cut.opening_speed]).all()
    assert cut.closing_peak == pytest.approx(0.375)


def test_each_consonant_has_its_own_articulator_s_gesture(spoken, tmp_path):
    save(Clip(spoken(1)[0]), tmp_path / "a.phones.csv")
    rows = list(csv.DictReader((tmp_path / "a.phones.csv").open(encoding="utf-8")))
    signals = dict.fromkeys("tns", "T1") | dict.fromkeys("pm", "lip aperture") | dict.fromkeys("ɑiu", "")
    assert all(row["signal"] == signals.get(row["phone"], row["signal"]) for row in rows)
    stops = [row for row in rows if row["phone"] in "tnkɡpm" and row["onset"] != "NaN"]
    assert len(stops) > 1
    for row in stops:
        times = [float(row[name]) for name in ("onset", "closing_peak", "target", "max_constriction")]
        assert times == sorted(times)
        assert times[0] < float(row["start"]) < times[-1] < float(row["end"])


def test_measured_coils_go_before_fitted_ones(spoken):
    truth, recording = spoken(1)
    larger = Clip(truth, measured=replace(recording, positions=2 * recording.positions))
    model, measured = (
        np.array([each.closing_speed for each in gestures(one)]) for one in (Clip(truth), larger)
    )
    assert np.nanmedian(measured / model) == pytest.approx(2)


@pytest.mark.parametrize("name", ["take.ema", "take.mat", "1 größe.mat"])
@pytest.mark.parametrize("audio", [None, np.linspace(-0.5, 0.5, 800)])
def test_coils_read_back(spoken, tmp_path, name, audio):
    truth = spoken(0)[0]
    save(Clip(truth, audio, 16_000), tmp_path / name)
    found = read_ema(tmp_path / name)
    assert found.coils == truth.coils().coils
    assert_allclose(found.positions, truth.coils().positions, atol=1e-3)


def test_a_mat_file_is_laid_out_as_haskins_own(spoken, data, tmp_path):
    save(Clip(spoken(0)[0], np.zeros(800), 16_000), tmp_path / "take.mat")
    ours = loadmat(tmp_path / "take.mat")["take"]
    theirs = loadmat(data / "ema/hprc/F01_B01_S01_R01_N.mat")["F01_B01_S01_R01_N"]
    assert set(ours.dtype.names) <= set(theirs.dtype.names)
    for each in (ours, theirs):
        audio, names = each[0, 0], {entry["NAME"][0]: entry["SIGNAL"].mean(axis=0) for entry in each[0]}
        assert (audio["NAME"][0], audio["SIGNAL"].shape[1]) == ("AUDIO", 1)
        assert (audio["PHONES"].shape[0], audio["PHONES"][0, 1]["OFFS"].shape) == (1, (1, 2))
        assert (names["UL"] > names["JAW"])[[0, 2]].all()  # x is forward and z up
