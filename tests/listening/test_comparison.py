"""The search and the verdicts, on made-up phone probabilities."""

from itertools import pairwise

import numpy as np
import pytest

from synth.listening import search
from synth.listening.comparison import compare, heard_phones
from synth.listening.differences import difference
from synth.listening.hearing import PHONES, Hearing
from synth.text.frontend import FrontEnd


def hearing(said, frames=8):
    """`said` is phones parted by spaces, with _ for a pause and a|b|c for one that may be any of those."""
    odds = np.full((len(said.split()), len(PHONES)), 1e-3)
    for row, phone in zip(odds, said.split(), strict=True):
        row[[PHONES.index(each.strip("_")) for each in phone.split("|")]] = 1
    odds = (odds / odds.sum(axis=1, keepdims=True)).repeat(frames, axis=0)
    return Hearing(np.log(odds), None, len(odds) / 100)


def compared(said, text):
    return compare(hearing(said), FrontEnd().transcribe(text), text, "us")


def faults(said, text):
    verdicts = compared(said, text).verdicts
    return [(one.phone, one.heard, one.outcome) for one in verdicts if one.outcome != "match"]


def test_free_phones_have_the_times_of_their_frames():
    timeline = heard_phones(hearing("_ s ɪ ŋ k _"))
    assert [phone.label for phone in timeline.phones] == ["", "s", "ɪ", "ŋ", "k", ""]
    ends = [phone.end for phone in timeline.phones]
    np.testing.assert_allclose(ends, [0.075, 0.155, 0.235, 0.315, 0.395, 0.48])


@pytest.mark.parametrize(
    ("said", "text", "expected"),
    [
        ("_ θ ɪ ŋ k _", "think", []),
        ("_ s ɪ ŋ k _", "think", [("θ", "s", "differs")]),
        ("_ s|f|t ɪ ŋ k _", "think", [("θ", "t", "unsure")]),
        ("_ s|z|ʃ ɪ ŋ k _", "think", [("θ", "s", "differs")]),  # of the three, only s is a common mistake
        ("_ m ɪ ŋ k _", "think", [("θ", "m", "differs")]),
        ("_ θ|m ɪ ŋ k _", "think", []),
        ("_ b ʌ tʃ tʃ i _", "but she", []),
        ("_ t ɑ p _", "stop", [("s", "", "missing")]),
        ("_ s ʊ t ɑ p _", "stop", [("s", "s ʊ", "differs")]),
        ("_ ɛ s t ɑ p _", "stop", [("s", "ɛ s", "differs")]),
        ("_ w ɑ d ɚ _", "water", []),
        ("_ d ɑ p _", "top", [("t", "d", "differs")]),
        ("_ l æ s n aɪ t _", "last night", []),
        ("_ t ɛ m b ɪ ɡ _", "ten big", []),
        ("_ aɪ ð ɚ _", "either", []),
        ("_ i ð ɚ _", "either", []),
    ],
)
def test_mistakes_are_named_and_fluent_habits_are_not(said, text, expected):
    assert faults(said, text) == expected


def test_a_recording_that_stops_early_leaves_every_phone_a_time_and_a_verdict():
    heard, target, verdicts = compared("_ ɡ ʊ d", "Good morning, everybody.")
    assert [word.label for word in target.words] == ["Good", "morning", "everybody"]
    assert [word.label for word in heard.words] == ["Good"]
    assert all(one.start < one.end == following.start for one, following in pairwise(target.phones))
    assert target.duration == heard.duration == pytest.approx(0.32)
    assert [(one.phone, one.start) for one in verdicts] == [(one.label, one.start) for one in target.spoken()]
    assert {one.outcome for one in verdicts if one.word == 1} == {"missing"}


def test_a_long_text_is_followed_window_by_window(monkeypatch):
    monkeypatch.setattr(search, "WINDOW", 150)
    monkeypatch.setattr(search, "WINDOW_WORDS", 8)
    monkeypatch.setattr(search, "WHOLE", 190)
    said = "_ " * 40 + "ɹ ɛ d ʃ i p _ " * 9 + "_ " * 40 + "l ɛ d ʃ i p _ " + "ɹ ɛ d ʃ i p _ " * 5
    verdicts = compared(said, "Red sheep, " * 15).verdicts
    (wrong,) = (one for one in verdicts if one.outcome != "match")
    assert (len(verdicts), wrong.word, wrong.heard) == (90, 18, "l")
    assert wrong.start == pytest.approx(0.08 * (80 + 63), abs=0.01)


@pytest.mark.parametrize(
    ("heard", "target", "words"),
    [
        ("s", "θ", "tip behind the teeth, near the ridge; for θ the tip touches the teeth"),
        ("s", "z", "no voice; for z the voice is on"),
        ("i", "ɪ", "tongue higher and further forward than for ɪ"),
        ("ɛ", "æ", "tongue higher than for æ"),
    ],
)
def test_differences_are_put_in_plain_words(heard, target, words):
    assert difference(heard, target) == words
