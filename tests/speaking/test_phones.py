import pytest

from articulatory.core.errors import InputError
from articulatory.core.phones import describe, features
from synth.symbols.accents import nearest, stand_ins

CONSONANTS = "p t k b d ɡ m n ŋ f v θ ð s z ʃ ʒ tʃ dʒ h l ɹ j w"
AMERICAN = f"{CONSONANTS} i ɪ eɪ ɛ æ ɑ ɔ oʊ ʊ u ʌ ə ɝ aɪ aʊ ɔɪ".split()
BRITISH = f"{CONSONANTS} i ɪ eɪ ɛ æ ɑ ɒ ɔ əʊ ʊ u ʌ ə ɜ aɪ aʊ ɔɪ ɪə ɛə ʊə".split()


def test_no_two_english_phonemes_have_the_same_features():
    phones = {*AMERICAN, *BRITISH, ""}
    assert len({features(phone).tobytes() for phone in phones}) == len(phones)


@pytest.mark.parametrize(
    ("phone", "inventory", "expected"),
    [
        ("oʊ", BRITISH, "əʊ"),
        ("ɝ", BRITISH, "ɜ"),
        ("əʊ", AMERICAN, "oʊ"),
        ("ɜ", AMERICAN, "ɝ"),
        ("ɚ", AMERICAN, "ɝ"),
        ("ɒ", AMERICAN, "ɑ"),
        ("n̩", AMERICAN, "n"),
        ("ɫ", AMERICAN, "l"),
        ("x", AMERICAN, "k"),
        ("iː", AMERICAN, "i"),
    ],
)
def test_an_unseen_phone_lands_on_its_neighbour(phone, inventory, expected):
    assert nearest(phone, inventory) == expected


def test_an_affricate_has_the_place_of_its_release():
    assert {"affricate", "postalveolar", "voiceless"} <= describe("t͡ʃ").keys()
    assert "alveolar" not in describe("tʃ")


def test_a_symbol_that_is_not_ipa_is_refused():
    with pytest.raises(InputError, match="AH0"):
        describe("AH0")


def test_an_unseen_diphthong_or_affricate_is_made_of_its_halves():
    assert [stand_ins(phone, AMERICAN) for phone in ("ɪə", "t͡s", "əʊ", "tʃ")] == [
        ["ɪ", "ə"],
        ["t", "s"],
        ["oʊ"],
        ["tʃ"],
    ]
