"""IPA phones as phonological features, so that a phone never seen in training lands near its neighbours."""

import unicodedata
from functools import lru_cache

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError

PAUSE = ""  # the label of silence

# (height: 0 open .. 1 close, backness: 0 front .. 1 back, rounding)
VOWELS = {
    "i": (1, 0, 0), "y": (1, 0.1, 1), "ɨ": (1, 0.5, 0), "ʉ": (1, 0.5, 1), "ɯ": (1, 0.9, 0), "u": (1, 0.9, 1),
    "ɪ": (0.75, 0.2, 0), "ʏ": (0.75, 0.2, 1), "ᵻ": (0.7, 0.35, 0), "ʊ": (0.75, 0.75, 0.7),
    "e": (0.65, 0.05, 0), "ø": (0.65, 0.15, 1), "ɘ": (0.65, 0.5, 0), "ɵ": (0.65, 0.5, 1),
    "ɤ": (0.65, 0.9, 0), "o": (0.6, 0.9, 1), "ə": (0.5, 0.5, 0), "ɚ": (0.45, 0.5, 0),
    "ɛ": (0.35, 0.1, 0), "œ": (0.35, 0.2, 1), "ɜ": (0.45, 0.5, 0), "ɝ": (0.45, 0.5, 0), "ɞ": (0.35, 0.5, 1),
    "ʌ": (0.25, 0.65, 0), "ɔ": (0.3, 1, 0.8), "æ": (0.1, 0.1, 0), "ɐ": (0.2, 0.5, 0),
    "a": (0, 0.4, 0), "ɶ": (0, 0.2, 1), "ɑ": (0, 0.9, 0), "ɒ": (0.05, 0.95, 0.5),
}  # fmt: skip
# place -> (position from the lips back, letters)
PLACES = {
    "bilabial": (0, "pbmɸβʙwʍɥ"), "labiodental": (0.1, "fvɱʋ"), "dental": (0.2, "θð"),
    "alveolar": (0.3, "tdnszlɫrɾɬɮɺ"), "postalveolar": (0.45, "ʃʒɹʈɖɳʂʐɻɭɽ"), "palatal": (0.6, "cɟɲçʝjʎɕʑɥ"),
    "velar": (0.75, "kɡŋxɣɰʟwʍɫ"), "uvular": (0.85, "qɢɴχʁʀħʕ"), "glottal": (1, "hɦʔ"),
}  # fmt: skip
MANNERS = {
    "stop": "pbtdʈɖcɟkɡqɢʔ", "nasal": "mɱnɳɲŋɴ", "fricative": "ɸβfvθðszʃʒʂʐɕʑçʝxɣχʁħʕhɦɬɮʍ",
    "sibilant": "szʃʒʂʐɕʑ", "approximant": "ʋɹɻrʀjɰwʍɥlɫɭʎʟ", "lateral": "lɫɭʎʟɬɮɺ", "tap": "ɾɽɺ",
    "trill": "rʀʙ", "rhotic": "ɹɻɾɽrɚɝʈɖɳʂʐɭ", "reduced": "əᵻ", "voiceless": "ptʈckqʔɸfθsʃʂɕçxχħhɬʍ",
}  # fmt: skip
# Semivowels share the tongue and lips of a vowel.
GLIDES = {"j": "i", "w": "u", "ʍ": "u", "ɥ": "y", "ɰ": "ɯ"}
DIACRITICS = {
    "ː": "long", "\u0303": "nasal", "\u0329": "syllabic", "\u030d": "syllabic", "˞": "rhotic",
    "ʲ": "palatal", "ˠ": "velar", "ʷ": "rounding", "ʰ": "aspirated", "\u0325": "voiceless",
    "\u030a": "voiceless", "\u032a": "dental",
}  # fmt: skip
# Distinctions that `describe` makes and a model's FEATURES do not.
FINER = {"retroflex": "ʈɖɳʂʐɻɭɽ", "pharyngeal": "ħʕ"}
QUALITY = ("height", "backness", "rounding")
FEATURES = (
    "pause", "vowel", "consonant", "syllabic", "diphthong", "affricate", "long", "aspirated", "position",
    *PLACES, *MANNERS, *QUALITY, *(f"final_{name}" for name in QUALITY),
)  # fmt: skip
CONSONANTS = frozenset("".join(letters for _, letters in PLACES.values()))


def ipa_letters(phone: str) -> list[str]:
    marks = unicodedata.normalize("NFD", phone).replace("c\u0327", "ç").replace("g", "ɡ")
    return [mark for mark in marks if unicodedata.category(mark) not in ("Mn", "Lm", "Sk")]


@lru_cache(maxsize=4096)
def describe(phone: str) -> dict[str, float]:
    """The features of a phone that are not 0. Diacritics without a feature are passed over."""
    if phone == PAUSE:
        return {"pause": 1}
    letters = ipa_letters(phone)
    if not letters or not all(letter in VOWELS or letter in CONSONANTS for letter in letters):
        raise InputError(f"{phone!r} is not an IPA phone.")
    found = {name: 1.0 for name, members in MANNERS.items() if any(mark in members for mark in letters)}
    found |= {name: 1.0 for name, members in FINER.items() if letters[-1] in members}
    if vowels := [letter for letter in letters if letter in VOWELS]:
        found |= {"vowel": 1, "syllabic": 1, "diphthong": len(vowels) > 1}
        if len(vowels) > 1:
            found.pop("reduced", None)
    else:
        release = letters[-1]
        places = {name: at for name, (at, members) in PLACES.items() if release in members}
        found |= dict.fromkeys(places, 1.0) | {"consonant": 1, "position": min(places.values())}
        found["affricate"] = "stop" in found and "fricative" in found
        vowels = [GLIDES[release]] if release in GLIDES else []
    if vowels:
        found |= zip(QUALITY, VOWELS[vowels[0]], strict=True)
        found |= zip((f"final_{name}" for name in QUALITY), VOWELS[vowels[-1]], strict=True)
    found |= {DIACRITICS[mark]: 1 for mark in unicodedata.normalize("NFD", phone) if mark in DIACRITICS}
    return {name: float(value) for name, value in found.items() if value}


@lru_cache(maxsize=4096)
def features(phone: str) -> Floats:
    """(FEATURES,) values from 0 to 1."""
    found = describe(phone)
    return np.array([found.get(name, 0) for name in FEATURES], np.float32)


def is_syllabic(phone: str) -> bool:
    return "syllabic" in describe(phone)


def is_closure(phone: str, place: str) -> bool:
    """Whether it is a stop or a nasal made at this place."""
    found = describe(phone).keys()
    return place in found and bool(found & {"stop", "nasal"})


def phone_class(label: str) -> str:
    """Pause, coronal, dorsal or other (thesis, figure 6.8). An affricate goes by its closure."""
    first = ipa_letters(label)[:1]
    if not CONSONANTS.intersection(first):
        return "other" if label else "pause"
    found = describe(first[0]).keys()
    if "approximant" in found and "lateral" not in found:
        return "other"
    return (
        "coronal"
        if found & {"dental", "alveolar", "postalveolar"}
        else "dorsal"
        if "velar" in found
        else "other"
    )


# Vowel quality is graded, so its steps count for more; the finer marks count for less than a place.
_IMPORTANCE = {"pause": 5, "long": 0.3, "aspirated": 0.3, "diphthong": 0.7, "reduced": 0.8, "rhotic": 0.7}
_IMPORTANCE |= {"position": 3, "voiceless": 0.8, "trill": 0.5, "height": 2, "backness": 1.5}
_IMPORTANCE |= {"final_height": 2, "final_backness": 1.5, "rounding": 0.7, "final_rounding": 0.7}
_SCALE = np.array([_IMPORTANCE.get(name, 1) for name in FEATURES])


def distance(one: str, other: str) -> float:
    """How unlike two phones are: 0 for the same, about 1 for a near miss, 2 to 4 for unrelated ones."""
    return float(np.linalg.norm((features(one) - features(other)) * _SCALE))
