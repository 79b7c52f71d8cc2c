from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from articulatory.core.timeline import Interval, Phone, Spoken, Timeline, Word
from synth.corpora.layouts import find_utterances
from synth.labels.conversion import convert
from synth.labels.matching import match_text
from synth.labels.reader import read_labels
from synth.symbols.ipa import read_phones
from synth.text.frontend import FrontEnd


def timed(symbols, words=()):
    phones = tuple(Phone(one, at / 10, (at + 1) / 10) for at, one in enumerate(symbols.split()))
    return convert(Timeline(phones, words))


def word(label, *ways, mark=""):
    return Spoken(Word(label, punctuation=mark), tuple(map(read_phones, ways)))


def spelled(timeline):
    return [
        (
            one.label + one.punctuation,
            "".join(phone.label for phone in timeline.phones if phone.word == index),
        )
        for index, one in enumerate(timeline.words)
    ]


def test_labels_get_words_stress_and_punctuation_from_the_closest_variant():
    text = [word("read", "ɹ ˈi d", "ɹ ˈɛ d", mark=","), word("butter", "b ˈʌ t ɚ", mark="?")]
    timeline, mismatch, _ = match_text(timed("pau r eh d b ah dx er pau"), text)
    assert spelled(timeline) == [("read,", "ɹɛd"), ("butter?", "bʌɾɚ")]
    assert [phone.stress for phone in timeline.phones] == [0, 0, 1, 0, 0, 1, 0, 0, 0]
    assert (timeline.words[1].start, timeline.words[1].end, mismatch) == (0.4, 0.8, 0)


def test_a_pause_decides_which_word_gets_a_shared_or_an_extra_phone():
    text = [word("bus", "b ˈʌ s"), word("sign", "s ˈaɪ n")]
    assert spelled(match_text(timed("b ah pau s ay n"), text)[0]) == [("bus", "bʌ"), ("sign", "saɪn")]
    assert spelled(match_text(timed("b ah s pau ay n"), text)[0]) == [("bus", "bʌs"), ("sign", "aɪn")]
    assert spelled(match_text(timed("b ah s pau m s ay n"), text)[0]) == [("bus", "bʌs"), ("sign", "msaɪn")]


def test_a_word_that_was_not_said_is_dropped_and_leaves_its_punctuation():
    timeline, mismatch, _ = match_text(
        timed("pau s iy"), [word("see", "s ˈi"), word("Tom", "t ˈɑ m", mark=".")]
    )
    assert (spelled(timeline), mismatch) == ([("see.", "si")], 3 / 5)


def test_the_corpus_keeps_its_own_words_and_stress():
    labels = timed("AY1 S K R IY2 M", [Interval("ICE", 0, 0.2), Interval("CREAM", 0.2, 0.6)])
    timeline, *_ = match_text(labels, [word("icecream", "aɪ s k ɹ ˈi m", mark="!")])
    assert spelled(timeline) == [("ICE", "aɪs"), ("CREAM!", "kɹim")]
    assert [phone.stress for phone in timeline.phones] == [1, 0, 0, 0, 2, 0]


PHONES = st.lists(st.sampled_from(["s", "m", "i", "ɑ", "k"]), min_size=1, max_size=4)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(PHONES, min_size=1, max_size=5), st.lists(PHONES, min_size=1, max_size=5))
def test_any_labels_keep_their_phones_and_get_words_in_order(said, written):
    phones = tuple(Phone(label) for group in said for label in [*group, ""])
    labels = Timeline(phones).timed(range(1, len(phones) + 1))
    timeline, mismatch, _ = match_text(labels, [word("w", " ".join(group)) for group in written])
    assert [replace(phone, word=None) for phone in timeline.phones] == list(labels.phones)
    places = [phone.word for phone in timeline.phones if phone.label]
    assert places == sorted(places) and set(places) == set(range(len(timeline.words)))
    assert 0 <= mismatch <= 1
    assert match_text(labels, [word("w", " ".join(group)) for group in said])[1] == 0


def test_word_boundaries_agree_with_festivals_own(data):
    def starts(timeline):
        return {round(one.start, 3) for one in timeline.words}

    agreed = total = 0
    for one in find_utterances(data / "arctic/slt", "folder")[-66:]:
        matched, *_ = match_text(read_labels(one.labels), FrontEnd().transcribe(one.text))
        reference = starts(read_labels(data / "arctic/slt-hts-labels" / one.labels.name))
        agreed, total = agreed + len(reference & starts(matched)), total + len(reference)
    assert agreed / total > 0.98
