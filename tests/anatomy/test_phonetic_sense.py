"""The built-in motion, as `say` delivers it."""

from itertools import pairwise

import numpy as np
import pytest

from benchmarks.phonetic_sense import CRITERIA, outcomes, survey
from synth import Synthesizer

TEXT = """Nine dogs ran past the big kitchen garden. She sells lemons and peaches in a long shop.
Maybe Tom can bring a good book to class. Lucy pulled the blue ball along a smooth wall.
My young cousin keeps bees, cats and ducks. Please wash the black pots, Meg."""
OTHER_SPEAKER = [1.5, -1, 1, -2, 1.5, -1.5, 1, 1, -1, 1]
WAYS = {"plain": (None, 1), "fast": (None, 2), "slow": (None, 0.5), "retargeted": (OTHER_SPEAKER, 1)}


@pytest.fixture(scope="module", params=WAYS)
def spoken(request):
    anatomy, rate = WAYS[request.param]
    return survey(Synthesizer(anatomy=anatomy).stream(TEXT, rate))


@pytest.mark.parametrize("criterion", CRITERIA)
def test_nine_in_ten_consonants_are_made_as_they_must_be(spoken, criterion):
    found = outcomes(spoken[0], criterion)
    assert len(found) >= 8
    assert np.mean(found) >= 0.9


def test_other_sounds_do_not_pass_for_closures(spoken):
    tokens, _ = spoken
    assert np.median([token["velum"] for label in "szl" for token in tokens[label]]) > 3
    assert np.median([token["ridge"] for label in "kɡ" for token in tokens[label]]) > 2
    assert np.median([token["sides"] for label in "sz" for token in tokens[label]]) < 3
    assert np.median([token["lips"] for label in "tdn" for token in tokens[label]]) > 3


def test_the_tongue_stays_within_a_millimetre_of_the_palate(spoken):
    assert -1 <= spoken[1] < 0.5


@pytest.mark.parametrize("anatomy", [None, OTHER_SPEAKER])
def test_vowels_fall_in_chart_order(anatomy):
    tokens, _ = survey(
        Synthesizer(anatomy=anatomy).stream("Heed, hid, head, had, hod, hawed, hood, who'd, hut.")
    )

    def rising(measure, vowels):
        values = [tokens[vowel][0][measure] for vowel in vowels]
        return all(lower < higher for lower, higher in pairwise(values))

    assert rising("height", "æɛɪi")
    assert rising("height", "ɑɔʊu")
    assert rising("backness", "iɪʊ")
    assert rising("backness", "ɛʌɔ")
    assert rising("backness", "iu")
    assert rising("backness", "æɑ")
