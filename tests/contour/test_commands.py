import csv

import av
import numpy as np
import pytest

from articulatory.contour.model import LANDMARKS, flat, pellets_at
from articulatory.contour.reconstruction import refined, traced_line
from articulatory.ema.reader import read_ema
from articulatory.tract.constrictions import constrictions, place_names, place_starts
from synth.simulation.movement import simulated_mouth


def write_pellets(path, pellets):
    coils = [f"T{coil + 1}_{axis}" for coil in range(pellets.shape[1]) for axis in "xyz"]
    rows = np.c_[np.arange(len(pellets)) / 200, np.insert(pellets, 0, 0, axis=2).reshape(len(pellets), -1)]
    np.savetxt(path, rows, "%.3f", ",", header=",".join(["time", *coils]), comments="")
    return path, "--units", "mm", "--axes", "left,back,up"


def test_a_constriction_is_the_gap_under_a_trace_that_runs_to_and_fro(speaker):
    trace = np.c_[np.r_[0:70, 70:0:-1], np.r_[np.full(70, 15), np.full(70, 14)]].astype(float)
    contours = speaker(0, 20).points
    found = constrictions(refined(contours), traced_line(trace))
    tops = contours[np.arange(20), contours[..., 1].argmax(axis=1)]
    assert found.degree == pytest.approx(15 - tops[:, 1], abs=0.05)
    assert found.palate[:, 0] == pytest.approx(tops[:, 0], abs=2.5)
    assert place_names(np.array([5, 50, np.nan]), place_starts(simulated_mouth())) == [
        "alveolar",
        "velar",
        "",
    ]


def test_a_trained_model_reconstructs_a_recording_in_every_format(cli, speaker, tmp_path):
    header = ",".join(f"y{point},z{point}" for point in range(1, 25))
    np.savetxt(tmp_path / "c.csv", flat(speaker(0).points), "%.3f", ",", header=header, comments="")
    assert cli("contour", "train", tmp_path / "c.csv", "-o", tmp_path / "m.npz")[0] == 0
    start, end = speaker(1, 2).points
    true = start + np.linspace(0, 1, 60)[:, None, None] * (end - start)
    recording = write_pellets(tmp_path / "r.csv", pellets_at(true, LANDMARKS))
    outputs = [part for suffix in ("csv", "npz", "png", "mp4") for part in ("-o", tmp_path / f"out.{suffix}")]
    assert (
        cli("contour", "reconstruct", *recording, "--model", tmp_path / "m.npz", "--no-adapt", *outputs)[0]
        == 0
    )
    assert np.linalg.norm(np.load(tmp_path / "out.npz")["contours"] - true, axis=2).mean() < 0.4
    last = list(csv.DictReader((tmp_path / "out.csv").read_text().splitlines()))[-1]
    assert [float(last[name]) for name in ("time", "y9", "z9")] == pytest.approx([0.295, *end[8]], abs=0.05)
    assert (tmp_path / "out.png").read_bytes().startswith(b"\x89PNG")
    with av.open(tmp_path / "out.mp4") as video:
        assert sum(1 for _ in video.decode()) == 15

    two = write_pellets(tmp_path / "two.csv", pellets_at(true, LANDMARKS[:2]))
    status, _, message = cli(
        "contour", "reconstruct", *two, "--model", tmp_path / "m.npz", "-o", tmp_path / "x.csv"
    )
    assert status == 1 and "3 are needed" in message


def test_the_recording_is_never_overwritten(cli, speaker, tmp_path):
    recording = write_pellets(tmp_path / "r.csv", pellets_at(speaker(0).points, LANDMARKS))
    before = recording[0].read_bytes()
    assert cli("contour", "reconstruct", *recording, "-o", recording[0])[0] == 1
    assert recording[0].read_bytes() == before


@pytest.mark.parametrize("name", ["F01", "M01"])
def test_real_speech_is_narrow_at_the_front_for_s_and_further_back_for_k(cli, data, tmp_path, name):
    path = data / f"ema/hprc/{name}_B01_S01_R01_N.mat"
    assert cli("contour", "reconstruct", path, "-o", tmp_path / "out.npz")[0] == 0
    found, phones = np.load(tmp_path / "out.npz"), read_ema(path).phones
    s, k, vowel = (
        next(round(100 * (phone.start + phone.end)) for phone in phones if phone.label == label)
        for label in ("S", "K", "ER1")
    )
    y, z = found["contours"].reshape(-1, 2).T
    assert (z - np.interp(y, *found["palate"].T, np.inf, np.inf)).max() < 0.01
    assert found["place_mm"][s] < 14 < found["place_mm"][k]
    assert max(found["degree_mm"][[s, k]]) < min(3, found["degree_mm"][vowel])
