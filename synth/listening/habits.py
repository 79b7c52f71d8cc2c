"""What fluent speakers of English do to a dictionary's phones, and so is no mistake."""

from collections.abc import Sequence
from typing import NamedTuple

from articulatory.core.phones import PAUSE, describe, ipa_letters, is_closure, is_syllabic
from articulatory.core.timeline import Phone, Spoken
from synth.symbols.accents import INVENTORY, nearest

_ANYWHERE = {"ɑ": "ɔ", "ɔ": "ɑ", "ʌ": "ə", "ə": "ʌ", "ɝ": "ɚ", "ɚ": "ɝ ɹ", "ɹ": "ɚ ɝ", "ɒ": "ɔ", "ɜ": "ʌ ə"}
# Vowels merge before ɹ, ŋ and ɡ, and alveolars are drawn back by what follows them.
_BEFORE = {
    "ɹ": {"ɪ": "i", "i": "ɪ", "ɛ": "eɪ æ", "æ": "ɛ", "ɔ": "oʊ", "ʊ": "u ɔ ɝ", "t": "tʃ", "d": "dʒ"},
    "ŋ": {"ɪ": "i", "æ": "eɪ", "ɛ": "eɪ"},
    "ɡ": {"ɛ": "eɪ"},
    "j": {"t": "tʃ", "d": "dʒ", "s": "ʃ", "z": "ʒ"},
    "ʃ": {"s": "ʃ", "z": "ʒ ʃ", "t": "tʃ"},
}
_OTHER_VOICING = {"p": "b", "t": "d", "k": "ɡ", "d": "t", "z": "s", "v": "f", "ð": "θ"}


class Expected(NamedTuple):
    """One phone of the text."""

    phone: Phone
    word: int
    final: bool  # in its word
    accepted: tuple[str, ...]  # the heard phones that count as it, its own first
    optional: bool


def expectations(spoken: Sequence[Spoken]) -> list[list[list[Expected]]]:
    """For each word, each of its pronunciations."""
    pause, words = Phone(PAUSE), []
    for index, (word, ways) in enumerate(spoken):
        opens = index == 0 or spoken[index - 1].word.punctuation
        closes = index + 1 == len(spoken) or word.punctuation
        before = pause if opens else spoken[index - 1].pronunciations[0][-1]
        after = pause if closes else spoken[index + 1].pronunciations[0][0]
        words.append([_expected([before, *way, after], index) for way in ways])
    return words


def _expected(phones: list[Phone], word: int) -> list[Expected]:
    """`phones` are a word's, between those of its neighbours."""
    found = []
    for at in range(1, len(phones) - 1):
        around, first, final = (phones[at - 1], phones[at], phones[at + 1]), at == 1, at == len(phones) - 2
        labels = (nearest(one, INVENTORY["us"]) for one in _accepted(*around, first, final))
        weak = not any(phone.stress for phone in phones[1:-1])
        optional = _optional(*around, first, weak)
        found.append(Expected(phones[at], word, final, tuple(dict.fromkeys(labels)), optional))
    return found


def _accepted(before: Phone, phone: Phone, after: Phone, first: bool, final: bool) -> list[str]:
    label, following = phone.label, describe(after.label)
    others = [*_ANYWHERE.get(label, "").split(), *_BEFORE.get(after.label, {}).get(label, "").split()]
    if is_syllabic(label) and not phone.stress:
        others += ["ə", "ɪ", "ʌ"] + ["ɛ", "ʊ", "i"] * (label in ("ə", "ɪ"))
    if label in ("ɪə", "ɛə", "ʊə"):
        others += ipa_letters(label)
    tapped = label in ("t", "d") and (is_syllabic(before.label) or before.label == "ɹ") and not first
    tapped = tapped and "syllabic" in following and (final or not after.stress)
    unaspirated = before.label == "s" and not first and label in ("p", "t", "k")
    devoiced = final and "voiceless" in following and "voiceless" not in describe(label)
    if (tapped or unaspirated or devoiced) and label in _OTHER_VOICING:
        others.append(_OTHER_VOICING[label])
    if label == "ʃ" and before.label == "t":
        others.append("tʃ")
    if label == "n":
        others += ["ŋ"] * is_closure(after.label, "velar") + ["m"] * is_closure(after.label, "bilabial")
    return [label, *others]


def _optional(before: Phone, phone: Phone, after: Phone, first: bool, weak: bool) -> bool:
    """`weak` is whether the word has no stress."""
    label, following = phone.label, describe(after.label)
    if label == "ə" or (label in ("ɪ", "ʊ") and not phone.stress):
        return True
    if label in ("t", "d") and not first and "consonant" in following and after.label != "ɹ":
        return "consonant" in describe(before.label) or bool(following.keys() & {"stop", "nasal", "dental"})
    doubled = after.label in (label, _OTHER_VOICING.get(label)) and not is_syllabic(label)
    return doubled or (label == "h" and weak and before.label != PAUSE)
