"""How likely it is, before listening, that one phone is said for another."""

from functools import cache

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.phones import PAUSE, distance, is_syllabic
from synth.listening.hearing import PHONES

# What children and learners of English often say: the text's phone, then the one in its place.
COMMON = {
    "stopping": "θ>t ð>d s>t z>d f>p v>b tʃ>t dʒ>d",
    "fronting": "k>t ɡ>d ŋ>n ʃ>s ʒ>z θ>f ð>v",
    "backing": "t>k d>ɡ n>ŋ s>ʃ f>h",
    "lisping, and its reverse": "s>θ z>ð θ>s ð>z",
    "gliding": "ɹ>w l>w l>j v>w dʒ>j",
    "affricates": "tʃ>ʃ dʒ>ʒ dʒ>z ʃ>tʃ ʒ>dʒ z>dʒ j>dʒ",
    "voicing": "p>b b>p t>d d>t k>ɡ ɡ>k s>z z>s v>f θ>ð ð>θ dʒ>tʃ ʒ>ʃ",
    "contrasts that other languages lack": "ɹ>l l>ɹ l>n n>l w>v b>v p>f",
    "tense and lax vowels": "ɪ>i i>ɪ ʊ>u u>ʊ ɛ>eɪ eɪ>ɛ ɔ>oʊ oʊ>ɔ",
    "neighbouring vowels": "æ>ɛ ɛ>æ ɛ>ɪ æ>ɑ æ>ʌ ʌ>æ ʌ>ɑ ɑ>ʌ ɑ>oʊ",
}
_PAIRS = {tuple(pair.split(">")) for pairs in COMMON.values() for pair in pairs.split()}
# Costs, in the units of the frames' log probabilities.
REPLACED, UNCOMMON, PER_DISTANCE, UNLIKE = 2.0, 2.4, 1.5, 3.0
LEAST_ODDS = 0.05  # so that clear evidence outweighs any expectation


def is_common(phone: str, said: str) -> bool:
    return (phone, said) in _PAIRS


@cache
def replacement_costs(accepted: tuple[str, ...]) -> Floats:
    """(PHONES,) of hearing each in the place of a phone, which is the first of those `accepted` for it."""

    def cost(said: str) -> float:
        if is_common(accepted[0], said):
            return REPLACED
        unlike = is_syllabic(said) != is_syllabic(accepted[0])
        return REPLACED + UNCOMMON + PER_DISTANCE * distance(accepted[0], said) + UNLIKE * unlike

    return np.array([0 if one in accepted else np.inf if one == PAUSE else cost(one) for one in PHONES])


def prior_odds(accepted: tuple[str, ...]) -> Floats:
    """(PHONES,) A common mistake is expected as much as the right phone, and any other less."""
    return np.exp((REPLACED - replacement_costs(accepted)) / 2).clip(LEAST_ODDS, 1)
