"""Files that could be read wrongly without anyone noticing."""

import shutil

import numpy as np
import pytest

from articulatory.ema.setup import Setup
from synth.corpora.check import check_utterance
from synth.corpora.corpus import CorpusSettings, LabelSettings, load_coils
from synth.corpora.layouts import find_utterances
from synth.corpora.takes import find_takes, load_takes
from tests.corpora import native
from tests.corpora.native import put, takes

TONE = np.sin(np.arange(8000) / 10) / 2
WORDS = ("tea", "key", "see")


def word_corpus(folder, header, row):
    for number in range(len(WORDS)):
        put(folder / f"wavs/a{number}.wav", TONE)
    put(folder / "metadata.csv", header + "".join(row.format(f"a{n}", w) + "\n" for n, w in enumerate(WORDS)))
    return find_utterances(folder, "folder")


@pytest.mark.parametrize(
    ("header", "row", "text"),
    [
        ("audio_file|text|speaker_name\n", "wavs/{}.wav|{}|anna", "{}"),
        ("speaker;Word;file\n", "Anna Maria Smith;{1};{0}", "{}"),
        ("id|text|normalized_text\n", "{0}|2 {1}|two {1}", "two {}"),
        ("id,sentence,text\n", "{},7,{}", "{}"),
        ("", "{}|{}", "{}"),
        ("", "{0}|{1}|{1}", "{}"),
        ("", "{}\t3.2\t{}", "{}"),
        ("", "{},{},3.2", "{}"),
        ("", "{}, Say {} now., 3.2", "Say {} now."),
        ("", '"{}"|"Say {} now."', "Say {} now."),
        ("", "{}|Anna Smith|Now say {} again.", "Now say {} again."),
        ("", "{},Well, say {} 1,000 times.,anna", "Well, say {} 1,000 times."),
    ],
)
def test_the_column_of_the_text_is_found_where_that_is_clear(tmp_path, header, row, text):
    assert [one.text for one in word_corpus(tmp_path, header, row)] == [text.format(word) for word in WORDS]


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "{}|{}|anna"),
        ("", "{},{},anna"),
        ("", "{}, {}, anna"),
        ("", "{};anna;{}"),
        ("", "{}|{}|S IY1 T"),
        ("", "{0}|Say {1} once more.|Sag noch einmal {1}."),
        ("", "{}|anna"),
        ("", "{}, Say {} now, anna"),
        ("file,condition\n", "{},{}"),
        ("file,prompt,transcript\n", "{0},{1},not {1}"),
    ],
)
def test_an_unclear_column_is_asked_about(tmp_path, header, row):
    for utterance in word_corpus(tmp_path, header, row):
        assert not utterance.text
        assert "metadata.csv" in check_utterance(utterance, CorpusSettings()).voice_fault


def test_a_second_list_does_not_win_by_its_longer_words(tmp_path):
    put(tmp_path / "speakers.txt", "a0 annabelle\na1 christopher\na2 maximilian\n")
    assert all("several texts" in one.fault for one in word_corpus(tmp_path, "", "{}|{}"))
    assert [one.text for one in word_corpus(tmp_path, "id|text\n", "{}|{}")] == list(WORDS)


@pytest.mark.parametrize("content", ["0 46797 She had it.\n", "0.1\t0.3\tShe\n0.3\t0.9\thad it.\n"])
def test_times_in_a_transcript_are_not_its_words(tmp_path, content):
    put(tmp_path / "a.wav", TONE)
    put(tmp_path / "a.txt", content)
    assert find_utterances(tmp_path, "folder")[0].text == "She had it."


def test_a_damaged_festival_utterance_is_named_and_its_labels_still_train_motion(tmp_path):
    native.write_mngu0(tmp_path, takes(1, "gb"))
    path = next(tmp_path.rglob("*.utt"))
    put(path, path.read_text()[:-30])
    verdict = check_utterance(find_utterances(tmp_path, "mngu0")[0], CorpusSettings(accent="gb"))
    assert "0001.utt: it is cut short" in verdict.voice_fault and not verdict.motion_fault


@pytest.mark.parametrize("rows", [3, 14])
def test_both_parts_of_a_usc_timit_sentence_that_runs_into_the_next_file_are_left_out(tmp_path, rows):
    native.write_usc_timit(tmp_path, takes(10))
    first, second = sorted(tmp_path.rglob("*.trans"))
    put(first, "".join(first.read_text().splitlines(True)[: -rows - 3]))
    put(second, "".join(second.read_text().splitlines(True)[rows + 3 :]))
    faults = [bool(one.fault) for one in find_utterances(tmp_path, "usc-timit")]
    assert faults == [False] * 4 + [True] * 2 + [False] * 4


def test_a_usc_timit_sentence_cut_inside_its_last_word_is_left_out(tmp_path):
    native.write_usc_timit(tmp_path, takes(10))
    first, second = sorted(tmp_path.rglob("*.trans"))
    *kept, last, _ = first.read_text().splitlines(True)
    put(first, "".join(kept))
    put(second, "0.00,0.05," + last.split(",", 2)[2] + second.read_text())
    faults = [bool(one.fault) for one in find_utterances(tmp_path, "usc-timit")]
    assert faults == [False] * 4 + [True] + [False] * 5


def test_videos_are_recordings_only_where_there_are_no_sound_files(tmp_path):
    for name in "ab":
        put(tmp_path / f"video/{name}.mp4", b"film")
    assert [one.audio.name for one in find_utterances(tmp_path, "folder")] == ["a.mp4", "b.mp4"]
    for name in "ab":
        put(tmp_path / f"wav/{name}.wav", TONE)
    assert [one.audio.name for one in find_utterances(tmp_path, "folder")] == ["a.wav", "b.wav"]


def write_coils(path, take, start=0):
    header = "time," + ",".join(f"{coil}_{axis}" for coil in native.COILS for axis in "xyz")
    frames = len(take.positions)
    table = np.column_stack([start + np.arange(frames) / 200, take.positions.reshape(frames, -1)])
    np.savetxt(put(path, b""), table, "%.4f", ",", header=header, comments="")
    return path


def registered(*paths):
    (some,) = find_takes(paths).values()
    return load_takes(some, Setup(), LabelSettings(phoneset="ipa"))[0]


def test_sound_and_words_are_found_in_the_folders_beside_the_coils(tmp_path):
    (take,) = takes(1)
    words = [(word.start, word.end, word.label) for word in take.timeline.words]
    put(tmp_path / "wav/0023.wav", take.audio)
    put(tmp_path / "TextGrids/0023.TextGrid", native.textgrid({"words": words}))
    put(tmp_path / "another speaker/0023.flac", TONE)
    (recording,) = registered(write_coils(tmp_path / "pos/0023.csv", take))
    assert len(recording.audio) == len(take.audio)
    assert [(word.start, word.end, word.label) for word in recording.words] == words
    (other,) = registered(write_coils(tmp_path / "ben/0023.csv", take))
    assert other.audio is None


def test_other_forms_of_the_same_recordings_are_passed_over(tmp_path):
    native.write_mngu0(tmp_path / "mngu0", takes(2, "gb"))
    shutil.copytree(tmp_path / "mngu0/mngu0_s1_ema_basic_1.1.0", tmp_path / "mngu0/mngu0_s1_ema_norm_1.0.1")
    assert [take.name for take in find_takes([tmp_path / "mngu0"])["s1"]] == [
        "mngu0_s1_0001",
        "mngu0_s1_0002",
    ]
    for folder in ("pos", "rawpos"):
        put(tmp_path / "day" / folder / "0001.pos", b"")
    assert list(find_takes([tmp_path / "day"])) == ["pos"]


@pytest.mark.parametrize("start", [3, 70])
@pytest.mark.parametrize("session", [True, False])
def test_coils_with_their_sessions_times_stay_in_step_with_sound_and_labels(tmp_path, start, session):
    (take,) = takes(1)
    lead = start * session
    phones = [(lead + one.start, lead + one.end, one.label) for one in take.timeline.phones]
    put(tmp_path / "a.wav", np.r_[np.zeros(lead * native.RATE), take.audio])
    put(tmp_path / "a.TextGrid", native.textgrid({"phones": phones}))
    (recording,) = registered(write_coils(tmp_path / "a.csv", take, start))
    kept = lead * (start < 60)
    assert len(recording.times) == len(take.positions) + 200 * kept
    assert len(recording.audio) / native.RATE == pytest.approx(recording.times[-1], abs=0.01)
    assert recording.timeline.spoken()[0].start == pytest.approx(take.timeline.spoken()[0].start + kept)
    coils = load_coils(find_utterances(tmp_path, "folder")[0], Setup())
    assert np.abs(coils.positions[200 * lead :] - take.positions).mean() < 0.05
