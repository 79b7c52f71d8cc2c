import io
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


def test_a_text_files_name_is_not_spoken_in_place_of_its_text(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.txt").write_text("Hello.")
    status, _, error = cli("say", "words.txt")
    assert status and "write -f words.txt" in error and not (tmp_path / "speech.wav").exists()


def test_the_other_accents_spelling_of_a_vowel_is_no_lack(cli, tmp_path):
    assert cli("say", "[tomato](/təˈmɑːtəʊ/)", "-o", tmp_path / "a.wav") == (0, "", "")


def test_a_default_name_with_braces_replaces_no_file_either(tmp_path, monkeypatch):
    from synth.cli.options import outputs

    monkeypatch.chdir(tmp_path)
    (tmp_path / "{name}.html").touch()
    assert [path.name for path in outputs([], "{name}", [".html"], [])] == ["{name}-2.html"]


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


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_standard_input_is_decoded_as_files_are(cli, tmp_path, monkeypatch, encoding):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO("I don’t.\r\n".encode(encoding)), "cp1252"))
    assert cli("say", "-o", tmp_path / "a.TextGrid")[0] == 0
    assert '"don\'t"' in (tmp_path / "a.TextGrid").read_text("utf-8")


@pytest.mark.parametrize(
    ("content", "kind"),
    [(rb"{\rtf1\ansi Tea}", "RTF"), (b"PK\x03\x04..word/document.xml", ".docx"), (b"%PDF-1.7", "PDF")],
)
def test_a_document_is_named_by_its_format(cli, tmp_path, content, kind):
    (tmp_path / "note.txt").write_bytes(content)
    status, _, error = cli("say", "-f", tmp_path / "note.txt", "-o", tmp_path / "a.wav")
    assert status == 1 and kind in error


def test_a_text_too_long_for_a_page_is_refused_before_any_speech(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("synth.synthesizer.deliver", None)
    status, _, error = cli(
        "say", "The quick brown fox jumps over the lazy old dog. " * 5000, "-o", tmp_path / "a.html"
    )
    assert status == 1 and "a page holds at most" in error


def test_each_line_gets_its_own_files_or_none_does(cli, tmp_path):
    outputs = "-o", tmp_path / "{name}.wav", "-o", tmp_path / "s.tract.csv"
    status, _, error = cli("say", "Tea.\n...\n", "--each-line", *outputs)
    assert status == 1 and "line 2" in error and not list(tmp_path.iterdir())
    assert cli("say", "Tea.\n\ncat\tThe cat.", "--each-line", *outputs)[0] == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "001.wav",
        "cat.wav",
        "s_001.tract.csv",
        "s_cat.tract.csv",
    ]
