import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile
import textgrid

from articulatory.core.errors import EnvironmentFault, InputError
from articulatory.core.timeline import Interval
from articulatory.render.formats import writer
from articulatory.render.wav import write_wav
from articulatory.shape.mouth import Mouth
from synth import Synthesizer


def test_wav_holds_the_samples(clip, tmp_path):
    clip.save(tmp_path / "new folder" / "é.WAV")
    samples, rate = soundfile.read(tmp_path / "new folder" / "é.WAV")
    assert rate == clip.sample_rate
    np.testing.assert_allclose(samples, clip.audio, atol=2**-15)


def test_loud_samples_saturate_instead_of_wrapping(tmp_path):
    write_wav(tmp_path / "a.wav", iter([np.array([1.0, 1.5]), np.array([-2.0])]), 8000)
    assert soundfile.read(tmp_path / "a.wav", dtype="int16")[0].tolist() == [32767, 32767, -32768]


def test_a_failed_stream_keeps_the_old_file(tmp_path):
    def chunks():
        yield np.zeros(100)
        raise InputError("no more")

    (tmp_path / "a.wav").write_text("old")
    with pytest.raises(InputError):
        write_wav(tmp_path / "a.wav", chunks(), 8000)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_textgrid_opens_in_another_reader(clip, relabelled, tmp_path):
    words = (Interval('say "car" 🚗', 0.2, 0.6), Interval("instant", 0.6, 0.6), Interval("team", 0.7, 1.2))
    relabelled(words=words).save(tmp_path / "a.TextGrid")
    grid = textgrid.TextGrid.fromFile(tmp_path / "a.TextGrid")
    assert [item.mark for item in grid.getFirst("words")] == ["", 'say "car" 🚗', "", "team", ""]
    phones = [(item.mark, item.minTime, item.maxTime) for item in grid.getFirst("phones")]
    assert phones == [(phone.label, phone.start, phone.end) for phone in clip.phones]


def test_textgrid_without_labels_still_covers_the_clip(recorded, tmp_path):
    recorded.save(tmp_path / "a.textgrid")
    assert textgrid.TextGrid.fromFile(tmp_path / "a.textgrid").maxTime == recorded.duration


def test_csv_is_in_the_frame_of_the_recording(recorded, tmp_path):
    recorded.save(tmp_path / "a.csv")
    table = np.genfromtxt(tmp_path / "a.csv", delimiter=",", names=True)
    assert table.dtype.names[:5] == ("time", "T1_x", "T1_y", "T1_z", "T2_x")
    assert table.dtype.names[-9::3] == ("jaw_x", "upperlip_x", "lowerlip_x")
    assert table["time"][140] == 0.7
    vertex = recorded.tongue.vertices(0.7)[recorded.tongue.mouth.coils["T2"]]
    np.testing.assert_allclose([table[f"T2_{axis}"][140] for axis in "xyz"], vertex, atol=1e-3)
    assert np.isnan(table["T1_x"][-20:]).all()


def test_npz_rebuilds_the_mesh_without_pickle(clip, tmp_path):
    clip.save(tmp_path / "a.NPZ")
    arrays = dict(np.load(tmp_path / "a.NPZ", allow_pickle=False))
    vertices = Mouth.load(tmp_path / "a.NPZ").vertices(arrays["pose"][140])
    np.testing.assert_allclose(vertices, clip.tongue.vertices(arrays["times"][140]), atol=1e-3)
    np.testing.assert_allclose(arrays["coils"][140, 0], vertices[arrays["coil.T1"]], atol=1e-3)
    assert (arrays["phones"][3], arrays["phone_times"][3].tolist()) == ("t", [0.6, 0.8])


def test_npz_says_where_each_channel_comes_from(clip, tmp_path):
    Synthesizer().say("Mama.").save(tmp_path / "a.npz")
    arrays = np.load(tmp_path / "a.npz")
    origins = dict(zip(arrays["channel_names"], arrays["channel_origins"], strict=True))
    assert (origins["pose"], origins["jaw"], origins["velum"]) == ("learned", "learned", "rule")
    assert arrays["channel.velum"][round(arrays["phone_times"][1].mean() * 200)] > 0.9


def test_unusable_names_are_refused_with_the_cause(recorded, tmp_path):
    with pytest.raises(InputError, match=r"a\.mp3.*\.wav \.TextGrid"):
        writer(Path("a.mp3"))
    (tmp_path / "b.wav").mkdir()
    with pytest.raises(InputError, match="is a folder"):
        writer(tmp_path / "b.wav")
    with pytest.raises(InputError, match="no sound"):
        recorded.save(tmp_path / "c.wav")


def test_video_without_its_extra_says_what_to_install(monkeypatch):
    for module in ("articulatory.render.video", "articulatory.render.raster"):
        monkeypatch.delitem(sys.modules, module, raising=False)
    monkeypatch.setitem(sys.modules, "numba", None)
    with pytest.raises(EnvironmentFault, match=r"\[video\]"):
        writer(Path("a.mp4"))


def test_writers_other_than_pictures_import_nothing_slow():
    code = (
        "import sys; from articulatory.render.formats import *\n"
        "[writer(Path('a' + suffix)) for suffix in suffixes() if suffix not in ('.mp4', '.png', '.svg')]\n"
        "print(*{'scipy', 'numba', 'torch', 'matplotlib', 'trimesh'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
