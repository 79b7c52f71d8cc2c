"""A British pronunciation from an American one, for the names and new words that only CMUdict covers."""

import re

from articulatory.core.phones import is_syllabic
from articulatory.core.timeline import Phone, Pronunciation
from synth.symbols.accents import in_accent

_BEFORE_R = {"ɪ": "ɪə", "i": "ɪə", "ɛ": "ɛə", "eɪ": "ɛə", "æ": "ɑ", "ʊ": "ʊə", "u": "ʊə", "oʊ": "ɔ"}


def to_british(american: Pronunciation, spelling: str) -> Pronunciation:
    """Drop r after vowels, and part LOT from PALM and THOUGHT by the spelling (Wells's lexical sets)."""
    labels = [phone.label for phone in american] + ["", ""]
    syllables = sum(map(is_syllabic, labels))
    groups = re.findall("[aeiouy]+", spelling)
    british: list[Phone] = []
    nucleus = 0
    for index, phone in enumerate(american):
        label, following = phone.label, labels[index + 1]
        if not is_syllabic(label):
            if label != "ɹ" or is_syllabic(following):
                british.append(phone)
            continue
        letters = groups[nucleus] if len(groups) >= syllables else "o" if "o" in spelling else "a"
        nucleus += 1
        silent_r = following == "ɹ" and not is_syllabic(labels[index + 2])
        after_w = index > 0 and labels[index - 1] == "w"
        if silent_r:
            label = _BEFORE_R.get(label, label)
        elif label == "ɑ" and ("o" in letters or after_w):
            label = "ɒ"
        elif label == "ɑ" and letters == "au":
            label = "ɔ"
        elif label == "ɔ" and letters == "o" and following != "ɹ":
            label = "ɒ"
        elif label == "ɛ" and following == "ɹ" and letters == "a":
            label = "æ" if "arr" in spelling else "ɛə"
        elif label == "ɪ" and following == "ɹ" and letters[0] == "e":
            label = "ɪə"
        elif label == "ə" and letters in ("i", "y") and following != "l":
            label = "ɪ"
        elif (
            label == "u"
            and index > 0
            and labels[index - 1] in ("t", "d", "n")
            and letters in ("u", "e", "eu")
        ):
            british.append(Phone("j"))
        british.append(Phone(in_accent(label, "gb"), stress=phone.stress))
        if label in ("ɝ", "ɚ") and is_syllabic(following):
            british.append(Phone("ɹ"))
        elif silent_r and label in ("aɪ", "aʊ"):
            british.append(Phone("ə"))
    return tuple(british)
