"""IPA strings to phones with stress, and back."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import lru_cache

from articulatory.core.phones import VOWELS, describe, ipa_letters, is_syllabic
from articulatory.core.timeline import Phone, Pronunciation
from synth.symbols.accents import IN_ACCENT, INVENTORY, LEXICAL_SETS, nearest

ALLOPHONES = {"ɫ": "l", "l̩": "ə l", "m̩": "ə m", "n̩": "ə n", "ʍ": "w", "ɾ": "t", "ʔ": "t"}

# Other transcribers' habits.
_ANY_ACCENT = {
    "r": "ɹ", "ɻ": "ɹ", "ʁ": "ɹ", "ʀ": "ɹ", "x": "k", "χ": "k", "c": "k", "ɟ": "ɡ", "ç": "h", "ɬ": "l",
    "ɲ": "n j", "ʎ": "l j", "y": "u", "a": "æ", "aː": "ɑ", "ɐ": "ə", "ᵻ": "ɪ", "ɨ": "ɪ", "ʉ": "u", "e": "ɛ",
    "eː": "eɪ", "oː": "ɔ", "ai": "aɪ", "ʌɪ": "aɪ", "ɑɪ": "aɪ", "au": "aʊ", "ei": "eɪ", "ɔi": "ɔɪ",
    "oɪ": "ɔɪ", "oi": "ɔɪ", "ŋ̩": "ə ŋ",
}  # fmt: skip
# The Montreal Forced Aligner's diphthongs, which stand between spaces.
_ANY_ACCENT |= {"aj": "aɪ", "ej": "eɪ", "ɔj": "ɔɪ", "aw": "aʊ"}
_COUNTERPARTS = {
    accent: _ANY_ACCENT
    | IN_ACCENT[accent]
    | dict.fromkeys(("ou", "o", "ow", "əw"), LEXICAL_SETS["GOAT"][accent])
    | {"ɹ̩": LEXICAL_SETS["lettER"][accent]}
    | own
    for accent, own in (("us", {}), ("gb", {"eə": "ɛə", "ɛː": "ɛə", "əː": "ɜ"}))
}
_ENGLISH_LETTERS = frozenset("".join([*INVENTORY["us"], *INVENTORY["gb"], *ALLOPHONES, "rɐᵻ"]))
_STRESS = {"ˈ": 1, "ˌ": 2}
_RESPELLING = str.maketrans(
    {"'": "ˈ", "’": "ˈ", ":": "ː", "g": "ɡ", "ʧ": "t͡ʃ", "ʤ": "d͡ʒ", "ʦ": "t͡s", "ʣ": "d͡z", "ᵊ": "ə", "ε": "ɛ"}
    | {"ǝ": "ə", "\u035c": "\u0361", "\u200d": "\u0361", "ˑ": "", "(": "", ")": ""}
    | dict.fromkeys("./[]-_‿|‖·", " ")
)
_MARKS = "[\u0300-\u0360ːʰʲʷˠˤ˞ʼⁿˡ˥-˩]*"
_PAIRS = "tʃ|dʒ|[aɑʌe]ɪ|[ɔo]ɪ|[aoə]ʊ"
_ENGLISH_PAIRS = f"{_PAIRS}|[aeɔ]i|[ao]u|(?<![^ ])(?:[aeɔ]j|[aoə]w)(?![^ ])"
_JOINED = {None: _PAIRS, "us": _ENGLISH_PAIRS, "gb": f"{_ENGLISH_PAIRS}|[ɪɛeʊ]ə(?!ʊ)"}


def split_ipa(
    text: str,
    accent: str | None = None,
    *,
    allophones: bool = False,
    keep: Callable[[str], bool] | None = None,
) -> Pronunciation:
    """The phones of an IPA string; a stress mark goes to the next nucleus.

    Tied letters, tʃ, dʒ and the common diphthongs are one phone unless a space or dot parts them. With an
    accent ("us" or "gb") the phones are folded to its INVENTORY, plus ALLOPHONES if those are asked for, and
    those that `keep` accepts.
    """
    phones: list[Phone] = []
    stress = 0
    for symbol in _symbols(text, accent):
        if symbol in _STRESS:
            stress = _STRESS[symbol]
            continue
        short = symbol.replace("ː", "") if accent else symbol
        for label in [short] if not accent or (keep and keep(short)) else _fold(symbol, accent, allophones):
            if is_syllabic(label):
                phones.append(Phone("ʌ" if accent and stress and symbol == "ɐ" else label, stress=stress))
                stress = 0
            else:
                phones.append(Phone(label))
    return _colour_by_r(phones) if accent == "us" else tuple(phones)


def is_foreign(phone: str) -> bool:
    """Whether it has a letter that no transcription of English uses, such as x or y."""
    return not _ENGLISH_LETTERS.issuperset(ipa_letters(phone))


def is_english_spelling(symbol: str) -> bool:
    """Whether it is only some dictionary's way to write an English phone, such as r for ɹ."""
    return symbol in ("r", "ɹ̩", "e", "a", "o", "ɐ", "ᵻ", "eə") or (
        len(symbol) == 2 and symbol in _COUNTERPARTS["us"] and symbol[1] in "iuɪjw"
    )


def _symbols(text: str, accent: str | None) -> Iterator[str]:
    text = unicodedata.normalize("NFD", text).translate(_RESPELLING).replace("c\u0327", "ç")
    if accent:
        text = text.replace("\u0361", "").replace("ə˞", "ɚ").replace("ɜ˞", "ɝ")
    for symbol in re.findall(f"[ˈˌ]|(?:{_JOINED[accent]}|\\S){_MARKS}(?:\u0361\\S{_MARKS})*", text):
        parts = [part for part in symbol.split("\u0361") if part]
        # eSpeak ties some vowels to a consonant, as in ə͡l.
        yield from parts if len({part[0] in VOWELS for part in parts}) != 1 else ["".join(parts)]


@lru_cache(maxsize=1024)
def _fold(symbol: str, accent: str, allophones: bool) -> list[str]:
    describe(symbol)
    short = symbol.replace("ː", "")
    bare = re.sub(_MARKS, "", symbol)
    for form in (symbol, short, bare):
        if form in INVENTORY[accent] or (allophones and form in ALLOPHONES):
            return [form]
        if counterpart := _COUNTERPARTS[accent].get(form) or ALLOPHONES.get(form):
            return counterpart.split()
    return [nearest(bare, INVENTORY[accent])]


def _colour_by_r(phones: list[Phone]) -> Pronunciation:
    """Write ɜɹ, əɹ and ɚɹ as the one r-coloured vowel of CMUdict, unless the r opens a stressed syllable."""
    merged: list[Phone] = []
    for phone, following in zip(phones, [*phones[1:], None], strict=False):
        last = merged[-1] if merged else Phone("")
        opens_stress = following is not None and following.stress > 0
        if phone.label == "ɹ" and (last.label in ("ɝ", "ɚ") or (last.label == "ə" and not opens_stress)):
            merged[-1] = Phone("ɝ" if last.stress or last.label == "ɝ" else "ɚ", stress=last.stress)
        else:
            merged.append(phone)
    return tuple(merged)


def with_stress(phones: Pronunciation) -> Pronunciation:
    """Give a word that has no primary stress one: on its first secondary, else on its first full vowel."""
    full = [
        at for at, phone in enumerate(phones) if is_syllabic(phone.label) and phone.label not in ("ə", "ɚ")
    ]
    if not full or any(phone.stress == 1 for phone in phones):
        return phones
    at = max(full, key=lambda at: phones[at].stress)
    return (*phones[:at], Phone(phones[at].label, stress=1), *phones[at + 1 :])


def demoted(phones: Pronunciation) -> Pronunciation:
    """With the primary stress made secondary, as in the weaker half of a compound."""
    return tuple(Phone(phone.label, stress=2) if phone.stress == 1 else phone for phone in phones)


def write_phones(phones: Pronunciation) -> str:
    """Phones parted by spaces, each nucleus after its stress mark: "h ə l ˈoʊ"."""
    return " ".join(("", "ˈ", "ˌ")[phone.stress] + phone.label for phone in phones)


def read_phones(written: str) -> Pronunciation:
    """The inverse of `write_phones`."""
    return tuple(map(_read_phone, written.split()))


@lru_cache(maxsize=1024)
def _read_phone(symbol: str) -> Phone:
    return Phone(symbol.lstrip("ˈˌ"), stress=_STRESS.get(symbol[0], 0))
