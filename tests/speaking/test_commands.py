import os
import subprocess
import sys

import numpy as np
import pytest
import soundfile
import textgrid


def read_csv(path):
    return np.genfromtxt(path, delimiter=",", names=True)


def test_say_writes_outputs_that_agree(cli, tmp_path):
    paths = [tmp_path / f"é a.{suffix}" for suffix in ("wav", "TextGrid", "csv", "npz", "glb")]
    status, _, error = cli("say", "Dr. Lee paid $3.50 for 2 quokkas.", *(f"-o{path}" for path in paths))
    assert (status, error) == (0, "")
    seconds, grid, table = (
        soundfile.info(paths[0]).duration,
        textgrid.TextGrid.fromFile(paths[1]),
        read_csv(paths[2]),
    )
    words = " ".join(word.mark.lower() for word in grid.getFirst("words") if word.mark)
    assert words.startswith("doctor lee paid three dollars")
    assert grid.maxTime == pytest.approx(seconds, abs=0.005)
    assert table["time"][-1] == pytest.approx(seconds, abs=0.0051)
    assert table.dtype.names[:10] == ("time", *(f"T{coil}_{axis}" for coil in "123" for axis in "xyz"))


def test_a_streamed_wav_is_the_same_as_one_written_whole(cli, tmp_path):
    (tmp_path / "text.txt").write_text("One café.\r\n\r\nTwo of them.", encoding="utf-16")
    cli("say", "-f", tmp_path / "text.txt", "-o", tmp_path / "streamed.wav")
    cli("say", "One café.\n\nTwo of them.", "-o", tmp_path / "whole.wav", "-o", tmp_path / "whole.csv")
    assert (tmp_path / "streamed.wav").read_bytes() == (tmp_path / "whole.wav").read_bytes()


def test_default_outputs_never_replace_a_file(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "speech.wav").write_text("mine")
    _, output, _ = cli("say", "Hello.")
    assert "speech-2.html" in output
    assert (tmp_path / "speech.wav").read_text() == "mine"
    assert soundfile.info(tmp_path / "speech-2.wav").duration > 0.5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["..."], "nothing to say"),
        (["漢字"], "speaks English"),
        (["Hi", "--voice", "nobody"], "slt"),
        (["Hi", "--motion", "nowhere"], "nowhere"),
        (["-f", "absent.txt"], "absent.txt"),
        (["Hi", "-o", "a.docx"], ".glb"),
    ],
)
def test_bad_input_names_its_cause_and_leaves_the_old_output(cli, tmp_path, arguments, cause):
    (tmp_path / "a.wav").write_text("old")
    status, _, error = cli("say", *arguments, "-o", tmp_path / "a.wav")
    assert status == 1
    assert cause in error
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_speaking_imports_nothing_heavy(tmp_path):
    program = (
        "import sys; from synth.cli.main import main;"
        "main(['say', 'Hello, 3 zorblings.', '-o', 'a.wav', '-o', 'a.glb', '-o', 'a.html']);"
        "print(sorted({'torch', 'scipy', 'numba', 'pyworld', 'matplotlib'} & sys.modules.keys()))"
    )
    result = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert (result.stdout, result.stderr) == ("[]\n", "")


def test_speaking_starts_no_telemetry(tmp_path):
    """ONNX Runtime's telemetry begins by writing an identifier into the user's cache."""
    environment = {
        name: value for name, value in os.environ.items() if name not in ("ORT_DISABLE_TELEMETRY", "CI")
    }
    environment |= {"HOME": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path)}
    subprocess.run(
        [sys.executable, "-m", "synth", "say", "Hi.", "-o", tmp_path / "a.wav"], env=environment, check=True
    )
    assert [path.name for path in tmp_path.iterdir()] == ["a.wav"]


def test_voices_lists_each_with_its_accent_and_licence(cli):
    rows = {line.split()[0]: line for line in cli("voices")[1].splitlines() if line}
    assert list(rows)[1:3] == ["slt", "bdl"]
    assert "en-gb" in rows["bm_george"] and "Apache" in rows["bm_george"]


class TestAnimate:
    TEXT = "Sixty gold coins lay in the dark."

    @pytest.fixture
    def said(self, cli, tmp_path, monkeypatch):
        monkeypatch.chdir(tmp_path)
        cli("say", self.TEXT, "-o", "said.wav", "-o", "said.TextGrid", "-o", "said.csv")
        return read_csv("said.csv")

    @pytest.mark.parametrize(
        ("source", "least"), [(["--labels", "said.TextGrid"], 0.99), (["--text", TEXT], 0.85)]
    )
    def test_it_recovers_the_movement_of_synthetic_speech(self, cli, said, source, least):
        assert cli("animate", "said.wav", *source, "-o", "found.csv")[0] == 0
        found = read_csv("found.csv")
        assert len(found) == len(said)
        assert np.corrcoef(found["T1_z"], said["T1_z"])[0, 1] > least

    @pytest.mark.usefixtures("said")
    def test_another_sentence_is_refused(self, cli):
        status, _, error = cli(
            "animate", "said.wav", "--text", "We may never follow you home.", "-o", "a.csv"
        )
        assert status == 1
        assert "said.wav" in error

    @pytest.mark.usefixtures("said")
    def test_labels_longer_than_the_audio_are_refused(self, cli):
        cli("say", "Six.", "-o", "short.wav")
        status, _, error = cli("animate", "short.wav", "--labels", "said.TextGrid", "-o", "a.csv")
        assert status == 1
        assert "labels end at" in error

    @pytest.mark.usefixtures("said")
    def test_its_input_is_never_its_output(self, cli):
        status, _, error = cli("animate", "said.wav", "--labels", "said.TextGrid", "-o", "said.wav")
        assert status == 1
        assert "is an input" in error
