import numpy as np
import pytest

from articulatory.core.phones import CONSONANTS, VOWELS
from articulatory.core.timeline import Phone, Timeline
from articulatory.core.timing import FRAME_RATE
from synth.corpora.corpus import CorpusSettings, load_coils, load_timeline
from synth.corpora.layouts import find_utterances
from synth.simulation.babble import babble
from synth.simulation.corpus import write_corpus
from synth.simulation.movement import simulate
from synth.symbols.accents import INVENTORY

Y, Z = 1, 2


def timed(script):
    """A timeline from "label:milliseconds ...", with _ for a pause."""
    labels, lengths = zip(*(item.split(":") for item in script.split()), strict=True)
    phones = tuple(Phone(label.strip("_")) for label in labels)
    return Timeline(phones).timed(np.cumsum(np.array(lengths, float)) / 1000)


def at(script, coil, milliseconds):
    return simulate(timed(script)).coils().select((coil,))[milliseconds * FRAME_RATE // 1000, 0]


def test_a_short_vowel_falls_short_of_its_target():
    long, short = (at(f"s:100 ɑ:{length} s:100", "T2", 100 + length // 2) for length in (250, 50))
    assert short[Z] > long[Z] + 1.5


def test_the_tongue_moves_to_the_next_vowel_behind_closed_lips():
    before_i, before_a = (at(f"ə:100 b:100 {vowel}:150", "T2", 175) for vowel in "iɑ")
    assert before_i[Z] > before_a[Z] + 4


def test_lips_round_ahead_of_a_rounded_vowel():
    before_u, before_i = (at(f"i:100 s:100 t:70 {vowel}:150", "upperlip", 230) for vowel in "ui")
    assert before_u[Y] < before_i[Y] - 1


def test_a_velar_is_further_forward_beside_front_vowels():
    front, back = (at(f"{vowel}:150 k:90 {vowel}:150", "T3", 180) for vowel in "iɔ")
    assert front[Y] < back[Y] - 3


def test_a_velar_slides_forward_during_its_closure():
    start, end = (at("ɑ:150 ɡ:100 ɑ:150", "T3", time) for time in (150, 210))
    assert end[Y] < start[Y] - 1


def test_l_is_darker_after_a_vowel_than_before_one():
    onset, coda = at("i:150 l:100 i:150", "T4", 190), at("i:150 l:100 _:150", "T4", 190)
    assert coda[Y] > onset[Y] + 1


def test_the_tongue_is_in_place_when_speech_starts_and_rests_in_a_long_pause():
    script = "_:600 i:200 _:1200"
    rest, onset, middle, after = (at(script, "T2", time) for time in (50, 600, 700, 1900))
    assert np.linalg.norm(onset - middle) < 0.2 * np.linalg.norm(rest - middle)
    np.testing.assert_allclose(after, rest, atol=0.3)


def test_every_ipa_letter_moves_at_a_human_speed():
    script = " ".join(f"{letter}:90 ə:90" for letter in sorted({*VOWELS, *CONSONANTS}))
    positions = simulate(timed(script)).coils().positions
    assert 150 < np.linalg.norm(np.diff(positions, axis=0), axis=2).max() * FRAME_RATE < 600  # mm/s


@pytest.mark.parametrize("accent", ["us", "gb"])
def test_babble_covers_the_accent(accent):
    assert set(INVENTORY[accent]) <= {phone.label for _, one in babble(60) for phone in one.phones}


def test_the_corpus_reads_back_as_it_was_simulated(tmp_path):
    sentences = dict(babble(2))
    write_corpus(tmp_path, sentences.items())
    settings, found = CorpusSettings(phoneset="ipa"), find_utterances(tmp_path, "folder")
    assert [utterance.name for utterance in found] == list(sentences)
    for utterance in found:
        timeline = sentences[utterance.name]
        read = load_timeline(utterance, settings)
        assert "".join(each.label for each in read.phones) == "".join(each.label for each in timeline.phones)
        coils = simulate(timeline).coils()
        assert np.abs(load_coils(utterance, settings).select(coils.coils) - coils.positions).mean() < 0.15
