from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from articulatory.core.errors import InputError
from synth.corpora.check import check_corpus, check_utterance
from synth.corpora.corpus import CorpusSettings, load_timeline
from synth.corpora.layouts import find_utterances
from synth.corpora.pairing import Utterance
from tests.corpora import native
from tests.corpora.native import put, takes, with_dropout

MNGU0 = CorpusSettings(layout="mngu0", accent="gb")
MOCHA = CorpusSettings(layout="mocha", accent="gb")


def check(folder, corpus):
    utterances = find_utterances(folder, corpus.layout, speaker=corpus.speaker)
    return check_corpus([check_utterance(one, corpus) for one in utterances], corpus)


def edit(path, old, new):
    assert old in path.read_text()
    put(path, path.read_text().replace(old, new, 1))


def shorten(take, seconds):
    ends = np.minimum([phone.end for phone in take.timeline.phones], seconds)
    return replace(take, timeline=take.timeline.timed(ends))


def rewrite_ema(utterance, take):
    native.write_mngu0(other := utterance.ema.parents[1] / ".other", [take])
    next(other.rglob("*.ema")).replace(utterance.ema)


# What is done to the files, and what the verdicts for voice and motion must then say.
FAULTS = {
    "clean": (lambda one, take: None, None, None),
    "no audio": (lambda one, take: one.audio.unlink(), "no audio", None),
    "not audio": (lambda one, take: put(one.audio, b"<html>"), "cannot be read as audio", None),
    "silent": (lambda one, take: put(one.audio, take.audio * 0 + 0.1), "silent", None),
    "clipped": (lambda one, take: put(one.audio, (take.audio * 9).clip(-1, 1) / 2), "clipped", None),
    "short audio": (lambda one, take: put(one.audio, take.audio[:16000]), "but the audio at 1.00 s", None),
    "more speech": (lambda one, take: put(one.audio, np.tile(take.audio, 3)), "have none", "have none"),
    "no speech": (
        lambda one, take: put(one.audio, np.pad(take.audio[20000:], (20000, 0))),
        "vowels",
        "vowels",
    ),
    "too long": (
        lambda one, take: put(one.audio, np.pad(take.audio, (0, 10**6))),
        "limit is 60",
        "limit is 60",
    ),
    "no ema": (lambda one, take: one.ema.unlink(), None, "no EMA"),
    "cut ema": (lambda one, take: put(one.ema, one.ema.read_bytes()[:3000]), None, "truncated"),
    "short ema": (lambda one, take: rewrite_ema(one, shorten(take, 1)), None, "but the EMA at 1.0"),
    "brief dropout": (lambda one, take: rewrite_ema(one, with_dropout(take, "T2", 0.1)), None, None),
    "dropouts": (lambda one, take: rewrite_ema(one, with_dropout(take, "T2", 0.6)), None, "most of all T2"),
    "dead coil": (lambda one, take: rewrite_ema(one, with_dropout(take, "T3", 1)), None, "lacks T3"),
    "unknown symbol": (lambda one, take: edit(one.labels, "\tb\n", "\tX9\n"), "no 'X9'", "no 'X9'"),
    "bad line": (lambda one, take: edit(one.labels, " 26 \tb", " b"), "line 8", "line 8"),
    "other text": (
        lambda one, take: edit(one.structure, take.text, "We sell lemons in May."),
        "disagree",
        "disagree",
    ),
    "no text": (lambda one, take: one.structure.unlink(), "no text", None),
    "no labels": (lambda one, take: one.labels.unlink(), None, None),
    "only ema": (lambda one, take: [one.labels.unlink(), one.audio.unlink()], "no audio", "no timed labels"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named_and_costs_only_what_needs_that_part(tmp_path, fault):
    spoil, *causes = FAULTS[fault]
    native.write_mngu0(tmp_path, takes(3, "gb"))
    spoil(find_utterances(tmp_path, "mngu0")[0], takes(1, "gb")[0])
    spoilt, *others = check(tmp_path, MNGU0)
    for found, cause in zip((spoilt.voice_fault, spoilt.motion_fault), causes, strict=True):
        assert cause in found if cause else found is None
    assert spoilt.labelled == (fault not in ("no labels", "only ema", "unknown symbol", "bad line"))
    assert [(one.voice_fault, one.motion_fault) for one in others] == [(None, None)] * 2


def test_the_wrong_phone_set_stops_the_run_and_names_the_right_one(tmp_path):
    native.write_mocha(tmp_path, takes(4, "gb"))
    with pytest.raises(InputError, match="set phoneset=mocha"):
        check(tmp_path, replace(MOCHA, phoneset="arpabet"))


def test_symbols_that_mean_other_vowels_are_found_and_the_offered_mapping_cures_them(tmp_path):
    native.write_mocha(tmp_path, takes(24, "gb"), symbols=native.MOCHA | {"ʊ": "uh", "ʌ": "u"})
    with pytest.raises(InputError, match=r"""--set 'phones={ "u" = "ʌ", "uh" = "ʊ" }'"""):
        check(tmp_path, MOCHA)
    assert not any(one.voice_fault for one in check(tmp_path, replace(MOCHA, phones={"u": "ʌ", "uh": "ʊ"})))


def test_a_prompt_list_that_is_off_by_one_stops_the_run(tmp_path):
    native.write_mocha(tmp_path, takes(3, "gb"))
    put(
        tmp_path / "mocha-timit.txt",
        "001. We sell lemons.\n002. Rain is due on Sunday.\n003. Is it snowing?\n",
    )
    with pytest.raises(InputError, match="disagree with the texts throughout"):
        check(tmp_path, MOCHA)


def test_american_labels_under_a_british_recipe_are_pointed_out(tmp_path, caplog):
    native.write_mngu0(tmp_path, takes(8, "us"))
    verdicts = [check_utterance(one, MNGU0) for one in find_utterances(tmp_path, "mngu0")]
    check_corpus(verdicts * 8, replace(MNGU0, accent="us"))
    assert not caplog.text
    check_corpus(verdicts * 8, MNGU0)
    assert "--set accent=us" in caplog.text


def test_unnamed_coils_stop_the_run_with_the_setting_to_use(tmp_path):
    native.write_own(tmp_path, takes(2))
    with pytest.raises(InputError, match=r"None of the 2 .*coils = \{ T1"):
        check(tmp_path, CorpusSettings(units="cm", axes="forward,left,up", phones={"sh": "ʃ"}))


def test_excluded_utterances_are_named(tmp_path):
    native.write_mocha(tmp_path, takes(3, "gb"))
    verdicts = check(tmp_path, replace(MOCHA, exclude=["*_002"]))
    assert [one.motion_fault for one in verdicts] == [None, "the recipe excludes it.", None]


def test_the_text_settles_a_phone_set_that_short_labels_leave_open(tmp_path):
    labels = put(tmp_path / "a.lab", "0 0.1 sil\n0.1 0.2 n\n0.2 0.4 ow\n")
    vowels = [
        load_timeline(Utterance("a", text, labels=labels), CorpusSettings()).phones[2]
        for text in ("no", "now")
    ]
    assert [vowel.label for vowel in vowels] == ["oʊ", "aʊ"]


@pytest.mark.parametrize(("seconds", "last"), [(0.8, ""), (0.45, ""), (0.38, "oʊ")])
def test_the_timeline_ends_with_the_audio(tmp_path, seconds, last):
    labels = put(tmp_path / "a.lab", "0 0.1 pau\n0.1 0.2 n\n0.2 0.4 ow\n0.4 0.6 pau\n")
    audio = put(tmp_path / "a.wav", np.zeros(round(seconds * 16000) + 7))
    timeline = load_timeline(Utterance("a", "No.", audio, labels), CorpusSettings())
    assert (timeline.duration, timeline.phones[-1].label) == (seconds, last)
    assert timeline.words[0].end == min(seconds, 0.4)


def test_a_festival_utterance_gives_its_words_and_stress_to_the_lab_file(data):
    slt = data / "arctic/slt"
    structure = data / "labels/festival/cmu_us_arctic_slt_a0002.utt"
    utterance = Utterance("a", "", None, slt / "lab/arctic_a0002.lab", structure=structure)
    timeline = load_timeline(utterance, CorpusSettings())
    assert [word.label + word.punctuation for word in timeline.words] == timeline.text.split()
    assert timeline.phones[4].label == "æ" and timeline.phones[4].stress == 1  # Festival stresses "at"


def test_real_recordings_pass_and_those_of_another_sentence_do_not(data):
    corpus = CorpusSettings()
    utterances = find_utterances(data / "arctic/slt", "folder")[-66:]
    assert not any(check_utterance(one, corpus).voice_fault for one in utterances)
    for part, least in (("text", 65), ("audio", 55)):
        swapped = [replace(one, **{part: getattr(other, part)}) for one, other in pairwise(utterances)]
        assert sum(bool(check_utterance(one, corpus).voice_fault) for one in swapped) >= least
    hprc = check(data / "ema/hprc", CorpusSettings(layout="hprc", speaker="all"))
    assert [(one.voice_fault, one.motion_fault) for one in hprc] == [(None, None)] * 2
