from dataclasses import replace

import numpy as np
import pytest
import soundfile
import textgrid
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from articulatory import read_ema
from articulatory.ema.est import write_est
from articulatory.ema.preprocessing import prepare
from articulatory.shape.mouth import Mouth


@pytest.fixture
def folder(spoken, tmp_path):
    for seed in range(2):
        recording = spoken(seed)[1]
        stem = tmp_path / "my data" / recording.name
        write_est(stem.with_suffix(".ema"), recording)
        soundfile.write(stem.with_suffix(".wav"), np.full(80 * len(recording.times), 0.25), 16000)
        rows = [f"{one.start:.3f} {one.end:.3f} {one.label or 'sil'}\n" for one in recording.phones]
        stem.with_suffix(".lab").write_text("".join(rows), "utf-8")
    return tmp_path / "my data"


def test_one_file_gives_every_output_with_its_sound_and_labels(cli, spoken, folder, tmp_path):
    recording = spoken(0)[1]
    outputs = [f"-o{tmp_path}/a.{suffix}" for suffix in ("csv", "npz", "wav", "TextGrid", "glb", "html")]
    status, out, _ = cli("register", folder / "take000.ema", *outputs)
    assert (status, "mean residual 0." in out) == (0, True)
    assert_allclose(read_ema(tmp_path / "a.csv").positions, recording.positions, atol=0.8)
    assert soundfile.read(tmp_path / "a.wav")[0].mean() == pytest.approx(0.25, abs=1e-3)
    marks = [one.mark for one in textgrid.TextGrid.fromFile(tmp_path / "a.TextGrid").getFirst("phones")]
    assert marks == [one.label for one in recording.phones]
    assert list(Mouth.load(tmp_path / "a.npz").coils) == ["T1", "T2", "T3"]
    assert_allclose(np.load(tmp_path / "a.npz")["measured"], prepare(recording).positions, atol=0.01)


def test_a_folder_gives_a_file_each_and_a_report_that_names_the_unusable(cli, folder, tmp_path):
    (folder / "broken.ema").write_bytes((folder / "take000.ema").read_bytes()[:900])
    (folder / "._take000.ema").write_bytes(b"litter")
    status, *_ = cli(
        "register", folder, "-o", tmp_path / "out/{name}.csv", "--report", tmp_path / "r.html", "--plots", 1
    )
    assert status == 0
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["take000.csv", "take001.csv"]
    report = (tmp_path / "r.html").read_text("utf-8")
    assert "broken.ema: it is truncated" in report
    assert report.count("data:image/png") == 6
    assert "Instances" in report


def test_each_recording_s_name_goes_before_the_whole_suffix(cli, folder, tmp_path):
    assert cli("register", folder, "-o", tmp_path / "fit.v2.tract.csv")[0] == 0
    for name in ("take000", "take001"):
        assert "lip_aperture" in (tmp_path / f"fit.v2_{name}.tract.csv").read_text("utf-8")


def test_no_input_is_overwritten(cli, folder):
    before = (folder / "take000.wav").read_bytes()
    status, _, error = cli("register", folder, "-o", folder / "{name}.wav")
    assert (status, "is an input" in error) == (1, True)
    assert (folder / "take000.wav").read_bytes() == before


def test_raw_carstens_files_need_no_script(cli, spoken, tmp_path):
    truth, recording = spoken(0)
    skull, plate = [(0, 0, 65), (65, 90, 20), (-65, 90, 20)], [(0, -30, -8), (20, 25, -8), (-20, 25, -8)]
    palate = truth.mouth.parts["palate"].vertices
    stroke = palate[(palate[:, 0] == 0) & (palate[:, 1] < 50)]

    def write(name, coils):
        values = np.zeros((len(coils), 12, 7))
        values[:, : coils.shape[1], :3], values[:, 9:, :3] = coils, skull
        nods = Rotation.from_rotvec([2, 1, 0] + 0.1 * np.sin(np.arange(len(coils))[:, None] / [30, 40, 50]))
        values[..., :3] = values[..., :3] @ nods.as_matrix()
        values.astype("<f4").tofile(tmp_path / name)
        return tmp_path / name

    write("0001.pos", recording.positions)
    options = ["--coils", "T1=1,T2=2,T3=3,jaw=4,upperlip=5,lowerlip=6", "-o", tmp_path / "fit.npz"]
    options += ["--bite-plane", write("bite.pos", np.tile(plate, (50, 1, 1))), "--bite-coils", "1,2,3"]
    options += ["--palate", write("palate.pos", stroke[:, None]), "--palate-coil", "1"]
    assert "cannot be a human mouth" in cli("register", tmp_path, *options)[2]
    assert cli("register", tmp_path, *options, "--reference", "10,11,12")[0] == 0
    fitted = np.load(tmp_path / "fit.npz")["coils"]
    assert_allclose(
        fitted - fitted.mean(axis=(0, 1)),
        recording.positions - recording.positions.mean(axis=(0, 1)),
        atol=0.8,
    )


def test_two_real_speakers_in_one_folder_get_a_mouth_each(cli, data, tmp_path):
    status, out, _ = cli("register", data / "ema/hprc", "-o", tmp_path / "fit.npz")
    assert (status, [line[:4] for line in out.splitlines()]) == (0, ["F01:", "M01:"])
    female, male = (np.load(path) for path in sorted(tmp_path.glob("fit_*.npz")))
    assert not np.allclose(female["anatomy"], male["anatomy"])
    assert female["phones"][1:4].tolist() == ["ð", "ə", "b"]


@pytest.mark.parametrize(("shift", "mouths"), [(4, 1), (12, 2)])
def test_sessions_in_one_folder_get_a_mouth_each_if_far_apart(cli, spoken, tmp_path, shift, mouths):
    for at in range(4):
        recording = spoken(at // 2)[1]
        positions = recording.positions + np.array([0, 0, shift * (at % 2)])
        write_est(tmp_path / f"take{at}.ema", replace(recording, positions=positions))
    status, out, _ = cli("register", tmp_path, "-o", tmp_path / "fit/{name}.npz")
    heights = [Mouth.load(tmp_path / f"fit/take{at}.npz").placement[2, 3] for at in range(4)]
    assert (status, out.count("mean residual")) == (0, mouths)
    assert_allclose(np.diff(heights), np.array([1, -1, 1]) * shift * (mouths - 1), atol=0.1)


def test_results_among_the_recordings_are_not_taken_for_recordings(cli, folder):
    command = ("register", folder, "-o", folder / "fit/{name}.csv", "-o", folder / "fit/{name}.TextGrid")
    first = cli(*command)
    results = {path: path.read_bytes() for path in (folder / "fit").glob("take*")}
    assert (cli(*command), first[0], len(results)) == (first, 0, 4)
    assert {path: path.read_bytes() for path in (folder / "fit").glob("take*")} == results
    assert cli("register", folder, "-o", folder.parent / "else.npz")[1] == first[1]
    assert cli("register", folder / "fit", "-o", folder.parent / "again.npz")[0] == 0
    (folder / "fit/take000.TextGrid").write_text("corrected")
    assert cli(*command)[0] == 1
    assert (folder / "fit/take000.TextGrid").read_text() == "corrected"
