"""Each accent's phones, and the phone to use for one that an accent or a model lacks."""

from collections.abc import Sequence

from articulatory.core.phones import describe, distance, ipa_letters

_SHARED = "p t k b d ɡ m n ŋ f v θ ð s z ʃ ʒ tʃ dʒ h l ɹ j w i ɪ eɪ ɛ æ ɑ ɔ ʊ u ʌ ə aɪ aʊ ɔɪ"
INVENTORY = {"us": tuple(f"{_SHARED} oʊ ɝ ɚ".split()), "gb": tuple(f"{_SHARED} əʊ ɒ ɜ ɪə ɛə ʊə".split())}
# The vowels that the accents write differently, by Wells's lexical sets.
LEXICAL_SETS = {
    "GOAT": {"us": "oʊ", "gb": "əʊ"},
    "NURSE": {"us": "ɝ", "gb": "ɜ"},
    "lettER": {"us": "ɚ", "gb": "ə"},
    "LOT": {"us": "ɑ", "gb": "ɒ"},
}
# For each accent, its own vowel in place of those that only the other has.
IN_ACCENT = {
    accent: {
        other: vowels[accent] for vowels in LEXICAL_SETS.values() for other in {*vowels.values()} - {*own}
    }
    for accent, own in INVENTORY.items()
}
_SAME_BUT_FOR_STRESS = {"ɝ": "ɚ", "ɚ": "ɝ"}
_HEARD_AS = {"ɜ": "ə", "r": "ɹ", "ʀ": "ɹ", "ʁ": "ɹ", "ɬ": "l", "ɮ": "l"}  # the British ɜ must gain no r


def in_accent(phone: str, accent: str | None) -> str:
    return IN_ACCENT.get(accent or "", {}).get(phone, phone)


def _counterparts(phone: str) -> list[str]:
    return [phone, _SAME_BUT_FOR_STRESS.get(phone, phone), *(in_accent(phone, each) for each in INVENTORY)]


def nearest(phone: str, inventory: Sequence[str]) -> str:
    """The phone itself if the inventory has it, else its counterpart or the most similar one there."""
    for candidate in _counterparts(phone):
        if candidate in inventory:
            return candidate
    return min(inventory, key=lambda known: distance(phone, known))


def stand_ins(phone: str, inventory: Sequence[str]) -> list[str]:
    """The nearest known phone, or the two halves of a diphthong or affricate that has no counterpart."""
    unknown = set(_counterparts(phone)).isdisjoint(inventory)
    changing = describe(phone).keys() & {"diphthong", "affricate"}
    return [nearest(part, inventory) for part in (ipa_letters(phone) if unknown and changing else [phone])]


def sounded_as(phone: str, inventory: Sequence[str]) -> list[str]:
    """As `stand_ins`, for a voice, where what counts is the likeness that a listener hears."""
    if phone not in inventory and _HEARD_AS.get(phone) in inventory:
        return [_HEARD_AS[phone]]
    if phone not in inventory and describe(phone).keys() >= {"consonant", "syllabic"}:
        return [nearest(part, inventory) for part in ("ə", *ipa_letters(phone))]
    return stand_ins(phone, inventory)
