import shutil
import unicodedata

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from articulatory.core.errors import InputError
from synth.corpora.corpus import CorpusSettings, load_audio, load_coils, load_timeline
from synth.corpora.layouts import find_utterances
from synth.corpora.prompts import read_prompts
from tests.corpora import native
from tests.corpora.native import put, takes

TONE = np.sin(np.arange(8000) / 10) / 2


def names(folder, layout="folder", **options):
    return [one.name for one in find_utterances(folder, layout, **options)]


def speech(timeline):
    return [phone for phone in timeline.phones if phone.label]


@pytest.mark.parametrize(
    ("write", "corpus"),
    [
        (native.write_mngu0, CorpusSettings(layout="mngu0", accent="gb")),
        (native.write_mocha, CorpusSettings(layout="mocha", accent="gb")),
        (native.write_hprc, CorpusSettings(layout="hprc")),
        (native.write_usc_timit, CorpusSettings(layout="usc-timit", audio_offset=0.03)),
    ],
    ids=lambda value: getattr(value, "layout", ""),
)
def test_a_published_layout_gives_back_what_was_recorded(tmp_path, write, corpus):
    recorded = takes(7, corpus.accent)
    write(tmp_path, recorded)
    utterances = find_utterances(tmp_path, corpus.layout)
    assert [one.text for one in utterances] == [take.text for take in recorded]
    for utterance, take in zip(utterances, recorded, strict=True):
        timeline, audio = load_timeline(utterance, corpus), load_audio(utterance, 8000)
        assert [(one.label, one.stress, one.word) for one in speech(timeline)] == [
            (one.label, one.stress, one.word) for one in speech(take.timeline)
        ]
        assert [(word.label.lower(), word.punctuation) for word in timeline.words] == [
            (word.label.lower(), word.punctuation) for word in take.timeline.words
        ]
        assert timeline.frames().sum() == len(audio) // 40
        assert speech(timeline)[-1].start == pytest.approx(speech(take.timeline)[-1].start, abs=0.006)
        frames = np.flatnonzero(timeline.mask(len(take.positions)))
        coils = load_coils(utterance, corpus).select(native.COILS)
        assert np.abs(coils[frames, :, 1:] - take.positions[frames, :, 1:]).mean() < 0.1


def test_several_speakers_need_a_choice_and_are_listed(tmp_path):
    native.write_mocha(tmp_path, takes(2, "gb"), "fsew0")
    native.write_mocha(tmp_path, takes(2, "gb"), "msak0")
    put(tmp_path / "msak0_palate.ema", b"not an utterance")
    with pytest.raises(InputError, match=r"several speakers: fsew0, msak0.*speaker=fsew0"):
        names(tmp_path, "mocha")
    with pytest.raises(InputError, match=r"'maps0'.*fsew0, msak0"):
        names(tmp_path, "mocha", speaker="maps0")
    assert names(tmp_path, "mocha", speaker="MSAK0") == ["msak0_001", "msak0_002"]


def test_arctic_speakers_keep_their_own_labels_and_not_those_of_the_synthetic_prompts(tmp_path):
    for gain, speaker in enumerate(("slt", "bdl"), 1):
        home = tmp_path / f"cmu_us_{speaker}_arctic"
        put(
            home / "etc/txt.done.data",
            f'( arctic_a0001 "{speaker} says \\"one\\"." )\n( arctic_a0002 "Two." )\n',
        )
        for name in ("arctic_a0001", "arctic_a0002"):
            put(home / f"wav/{name}.wav", TONE / gain)
            put(home / f"prompt-wav/{name}.wav", TONE / 5)
            put(home / f"prompt-lab/{name}.lab", "#\n0.1 100 pau\n")
    labels = put(tmp_path / "cmu_us_slt_arctic/lab/arctic_a0001.lab", "#\n0.2 100 pau\n")
    with pytest.raises(InputError, match="cmu_us_bdl_arctic, cmu_us_slt_arctic"):
        names(tmp_path)
    slt, bdl = (find_utterances(tmp_path, "folder", speaker=speaker)[0] for speaker in ("slt", "bdl"))
    assert (slt.text, slt.labels, slt.audio.parent.name) == ('slt says "one".', labels, "wav")
    assert (bdl.text, bdl.labels) == ('bdl says "one".', None)
    assert len(set(names(tmp_path, speaker="all"))) == 4


def test_folders_that_name_their_recordings_are_speakers(tmp_path):
    for speaker in ("p225", "p226"):
        put(tmp_path / f"wav48/{speaker}/{speaker}_001.wav", TONE)
        put(tmp_path / f"txt/{speaker}/{speaker}_001.txt", f"I am {speaker}.")
    with pytest.raises(InputError, match="p225, p226"):
        names(tmp_path)
    assert [one.text for one in find_utterances(tmp_path, "folder", speaker="p226")] == ["I am p226."]


def test_files_pair_across_case_and_accent_forms_in_natural_order(tmp_path):
    for name in ("Été 10", "Été 2", "Été 1"):
        put(tmp_path / f"my audio/{unicodedata.normalize('NFD', name)}.WAV", TONE)
        put(tmp_path / f"{name.upper()}.TXT", f"\ufeffThis is\r\n{name}.\r\n")
    put(tmp_path / "my audio/._Été 1.WAV", b"resource fork")
    assert [one.text for one in find_utterances(tmp_path, "folder")] == [
        f"This is Été {n}." for n in (1, 2, 10)
    ]


def test_a_copy_is_harmless_but_another_file_of_the_same_name_is_a_fault(tmp_path):
    native.write_mngu0(tmp_path, takes(3, "gb"))
    shutil.copytree(tmp_path / "mngu0_s1_lab_1.1.1", tmp_path / "backup")
    put(tmp_path / "backup/mngu0_s1_0002.lab", "#\n1.0 26 #\n")
    first, second, _ = find_utterances(tmp_path, "mngu0")
    assert first.fault is None
    assert "backup" in second.fault and "differ" in second.fault


def test_the_normalised_mngu0_package_is_refused_or_passed_over(tmp_path):
    native.write_mngu0(tmp_path, takes(1, "gb"))
    put(tmp_path / "mngu0_s1_ema_norm_1.0.1/mngu0_s1_0001.ema", b"z-scores")
    (only,) = find_utterances(tmp_path, "mngu0")
    assert "basic" in str(only.ema) and only.fault is None
    shutil.rmtree(only.ema.parent)
    with pytest.raises(InputError, match="ema_norm package is z-scored"):
        names(tmp_path, "mngu0")


def test_an_mngu0_name_may_end_in_a_letter_and_lack_its_partners(tmp_path):
    native.write_mngu0(tmp_path, takes(2, "gb"))
    put(tmp_path / "mngu0_s1_0001a.wav", TONE)
    utterances = find_utterances(tmp_path, "mngu0")
    assert [(one.name[9:], bool(one.ema)) for one in utterances] == [
        ("0001", True),
        ("0001a", False),
        ("0002", True),
    ]


def test_a_run_inside_the_corpus_is_not_data(tmp_path):
    native.write_ljspeech(tmp_path, [("One.", TONE), ("Two.", TONE)])
    put(tmp_path / "run/stages/align/0123456789abcdef0123.TextGrid", "")
    put(tmp_path / "run/samples/LJ001-0001.wav", TONE)
    utterances = find_utterances(tmp_path, "folder")
    assert [(one.text, one.fault) for one in utterances] == [('"One.', None), ('"Two.', None)]


def test_usc_timit_leaves_out_the_scrap_of_a_neighbouring_sentence(tmp_path):
    native.write_usc_timit(tmp_path, takes(5))
    trans = next(tmp_path.rglob("*.trans"))
    put(trans, trans.read_text() + "20.00,20.10,dh,the,The next one.,6\n")
    assert [one.text for one in find_utterances(tmp_path, "usc-timit")] == [take.text for take in takes(5)]


def test_usc_timit_does_not_time_ema_with_the_transcriptions_of_mri(tmp_path):
    native.write_usc_timit(tmp_path, takes(5), "m3", session="mri")
    (whole,) = find_utterances(tmp_path, "usc-timit")
    assert whole.text == " ".join(take.text for take in takes(5))
    assert load_timeline(whole, CorpusSettings(layout="usc-timit")) is None


def test_a_transcript_may_lie_in_a_lab_file_or_a_word_tier(tmp_path):
    put(tmp_path / "a.lab", "Hello there.\n")
    put(
        tmp_path / "b.TextGrid",
        native.textgrid({"words": [(0, 0.1, "sp"), (0.1, 0.3, "deep"), (0.3, 0.5, "breath")]}),
    )
    for name in "ab":
        put(tmp_path / f"{name}.flac", TONE)
    utterances = find_utterances(tmp_path, "folder")
    assert [one.text for one in utterances] == ["Hello there.", "deep breath"]
    assert [load_timeline(one, CorpusSettings()) for one in utterances] == [None, None]


def test_a_folder_without_recordings_says_what_was_expected(tmp_path):
    put(tmp_path / "fsew0_v1.1.tar.gz", b"")
    with pytest.raises(InputError, match=r"fsew0_001\.ema.*Unpack"):
        names(tmp_path, "mocha")
    with pytest.raises(InputError, match="no such folder"):
        names(tmp_path / "elsewhere")


@pytest.mark.parametrize(
    "listing",
    [
        '( a1 "Well, he said \\"no\\"." )',
        '(a1 "Well, he said "no".")',
        'a1|Well, he said "no".|',
        'wavs/a1.wav|Well, he said "no".|speaker0',
        'Prompts of day 2\r\n\r\nA1\tWell, he said "no".\t3.2\r\n',
        'a1,Well, he said "no".',
        'file;text\na1.wav;"Well, he said ""no""."',
        'file,speaker,text,seconds\n"a1",ann,"Well, he said ""no"".",3.2',
        'Day 2\nsentence,path\n"Well, he\nsaid ""no"".",a1.wav',
        'id,text\na0,"Stray quote\na1,Well, he said "no".',
        'a1 Well, he said "no".',
    ],
)
def test_prompt_lists_as_people_write_them(tmp_path, listing):
    put(tmp_path / "a1.wav", TONE)
    put(tmp_path / "prompts.txt", listing)
    put(tmp_path / "durations.tsv", "a1\t3.2\n")
    assert find_utterances(tmp_path, "folder")[0].text == 'Well, he said "no".'


def test_a_file_or_a_prompt_that_has_lost_its_partners_is_named(tmp_path, caplog):
    native.write_own(tmp_path / "own", takes(3))
    (tmp_path / "own/labels/take2.TextGrid").unlink()
    put(tmp_path / "own/take4.txt", "Only a text.")
    put(tmp_path / "own/ema/sensors.csv", "1,tip")
    assert names(tmp_path / "own") == ["take1", "take2", "take3", "take4"]
    native.write_ljspeech(tmp_path / "lj", [("Text.", TONE)] * 3)
    (tmp_path / "lj/wavs/LJ001-0002.wav").unlink()
    assert names(tmp_path / "lj") == ["LJ001-0001", "LJ001-0003"]
    assert "no recording for 1 of its prompts: lj001-0002" in caplog.text


def test_two_texts_for_one_recording_are_a_fault(tmp_path):
    put(tmp_path / "a1.wav", TONE)
    put(tmp_path / "metadata.csv", "a1|One.\na1|Another.\n")
    assert "several texts" in find_utterances(tmp_path, "folder")[0].fault


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text('ab ,;"()\\.?é', min_size=1).map(str.strip).filter(bool))
def test_any_sentence_survives_a_festival_or_ljspeech_list(tmp_path_factory, text):
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    path = put(tmp_path_factory.getbasetemp() / "list.txt", f'( one "{escaped}" )\ntwo|{text}|{text}\n')
    assert read_prompts(path, str.isalpha).texts == [("one", text), ("two", text)]


def test_real_corpora_are_found_whole(data):
    slt, bdl = (find_utterances(data / "arctic", "folder", speaker=speaker) for speaker in ("slt", "bdl"))
    assert len(slt) == 1132 and all(one.text and one.labels and not one.fault for one in slt)
    assert len(bdl) == 593 and all(one.text and not one.labels for one in bdl)
    (real,) = find_utterances(data / "ema/hprc", "hprc", speaker="M01")
    assert real.text == "The birch canoe slid on the smooth planks."
