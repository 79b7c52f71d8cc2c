import numpy as np
import pytest
from praatio.textgrid import IntervalTier, Textgrid

from articulatory.core.errors import InputError
from synth import Synthesizer
from synth.alignment.transcripts import without_tags
from synth.audio.files import read_audio
from synth.cli.main import main
from synth.labels.reader import read_labels
from synth.listening.animate import animate

TEXT = "Look at the tip of the tongue, and then at the lips."


@pytest.fixture(scope="module")
def synthesizer():
    return Synthesizer()


@pytest.fixture(scope="module")
def speech(synthesizer):
    return synthesizer.say(TEXT)


def test_the_command_reads_a_text_from_a_file(speech, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    speech.save("said.wav")
    (tmp_path / "said.txt").write_text(TEXT.replace(", ", ",\r\n"), "utf-16")
    assert not main(["animate", "said.wav", "-f", "said.txt", "-o", "found.TextGrid"])
    assert [word.label for word in read_labels("found.TextGrid").words] == [one.label for one in speech.words]


def words_only(path, words, delay=0):
    grid = Textgrid()
    entries = [(round(one.start + delay, 3), round(one.end + delay, 3), one.label) for one in words]
    grid.addTier(IntervalTier("words", entries, 0, entries[-1][1] + 0.2))
    grid.save(str(path), "long_textgrid", True)
    return path


@pytest.mark.parametrize(
    "tagged",
    [
        "[laughs] Look here. Now.",
        "Look <unk> here {NS}. Now.",
        "ANNA: Look here. DR SMITH: Now.",
        "[00:01:02] Speaker 2: Look here (coughs). *sighs* Now. </s>",
    ],
)
def test_tags_are_not_words(tagged):
    assert without_tags(tagged) == "Look here. Now."


@pytest.mark.parametrize(
    "text", ["Note: it is 3 < 4 (or so) at 10:30.", "A [ˈkwɒkə] or [quokka](/ˈkwɒkə/).", "Ask the FBI: now."]
)
def test_words_are_not_tags(text):
    assert without_tags(text) == text


def test_a_tagged_transcript_gives_the_times_of_a_clean_one(synthesizer, speech):
    clean, tagged = (
        animate(speech.audio, speech.sample_rate, synthesizer.motion, text=text)
        for text in (TEXT, f"ANNA: [laughs] {TEXT} <unk>")
    )
    assert tagged.timeline == clean.timeline
    assert "follows the text" in clean.note


def test_a_textgrid_of_words_keeps_their_times_and_gains_phones(synthesizer, speech, tmp_path):
    labels = words_only(tmp_path / "words.TextGrid", speech.words)
    clip = animate(speech.audio, speech.sample_rate, synthesizer.motion, labels=labels)
    np.testing.assert_allclose(
        *([(word.start, word.end) for word in each.words] for each in (clip, speech)), atol=0.001
    )
    assert [phone.label for phone in clip.phones if phone.word == 3] == ["t", "ɪ", "p"]


@pytest.mark.parametrize("kind", ["phones", "words"])
def test_labels_that_are_early_are_refused_unless_forced(synthesizer, speech, tmp_path, kind):
    labels = tmp_path / "early.TextGrid"
    speech.save(labels) if kind == "phones" else words_only(labels, speech.words)
    late = np.pad(speech.audio, (3 * speech.sample_rate, 0))
    with pytest.raises(InputError, match=r"early\.TextGrid.*where the labels have none.*--force"):
        animate(late, speech.sample_rate, synthesizer.motion, labels=labels)
    forced = animate(late, speech.sample_rate, synthesizer.motion, labels=labels, force=True)
    assert forced.duration == pytest.approx(speech.duration + 3, abs=0.01)


def test_another_sentences_labels_are_refused(data, synthesizer):
    samples, rate = read_audio(data / "arctic/slt/wav/arctic_a0001.flac")
    for number in (3, 4, 6):
        labels = data / f"arctic/slt/lab/arctic_a000{number}.lab"
        with pytest.raises(InputError, match=labels.name):
            animate(samples, rate, synthesizer.motion, labels=labels)


@pytest.mark.parametrize("word", ["Tea.", "Two."])
def test_the_textgrid_of_one_short_word_reads_back(synthesizer, tmp_path, word):
    said = synthesizer.say(word)
    said.save(tmp_path / "word.TextGrid")
    clip = animate(said.audio, said.sample_rate, synthesizer.motion, labels=tmp_path / "word.TextGrid")
    assert [phone.label for phone in clip.phones] == [phone.label for phone in said.phones]
