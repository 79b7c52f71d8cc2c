"""What a run of letters is: a word, several words in camel case, or letters to be said one by one."""

import re
import unicodedata

from synth.text.lexicon import Lexicon
from synth.text.morphology import derive
from synth.text.reading import Token
from synth.text.rules.rule import Match, after, before, word_after, word_before, words

LETTER = re.compile("[A-Za-zÀ-ÖØ-öø-ƿǄ-ɏḀ-ỿ]")
_REST = f"{LETTER.pattern[:-1]}\u0300-\u036f]"  # with accents that have no composed form
WORD = re.compile(
    rf"(?:(?<!\w)'(?=(?:em|tis|twas|til|cause|bout)\b(?!')))?(?=\w){_REST}(?:'?{_REST}){{0,44}}(?:(?<=in)')?"
)
_UNACCENTED = str.maketrans(
    {
        "ß": "ss",
        "æ": "ae",
        "œ": "oe",
        "ø": "o",
        "ð": "th",
        "þ": "th",
        "ł": "l",
        "đ": "d",
        "ı": "i",
        "ħ": "h",
        "ŋ": "ng",
    }
)
# In capitals these are initials, whatever the lexicon says. The everyday ones are words in a headline.
EVERYDAY = words("US IT WHO AM LED SAT ACT")
INITIALISMS = EVERYDAY | words(
    "AA ABS AD AE AG AI BA BO CIS COO DA DOE EM EMU EN ER EST ETA FA GI HM ID KA LA LI MA MI MM MOT NA OD OP "
    "OS OU PA PI SEC SI TA UM UPS VIN ISO SQL SOS UN EU UK USA CEO EPA IRA UAE UFO RIP IOU AKA ASAP CIA FAQ "
    "USC UCLA NYSE"
)
# A capital A after these is a letter; so is one before the second lot.
LABELS = words(
    "plan vitamin type grade class option appendix exhibit section part group model series figure table"
)
AFTER_LETTER = words("is was and or to of in for are has with the through")
_ONSET = "(?:[bcfgkp][lr]|[dt][rw]|[cpstw]h|s[cklmnptw]|s[cpt]r|thr|qu|[^aeiou])?"
_CODA = "(?:[lmnr]?(?:[cpst]h|ck|ff|zz|[^aeiouhjq])?[st]?)"
_SYLLABLES = f"(?:{_ONSET}[aeiouy]{{1,2}}{_CODA}){{1,3}}"


def unaccented(word: str) -> str:
    """Lower case, over a to z and the apostrophe."""
    lower = word.lower()
    return (
        lower
        if lower.isascii()
        else re.sub("[^a-z']", "", unicodedata.normalize("NFKD", lower).translate(_UNACCENTED))
    )


def read_word(match: Match, lexicon: Lexicon) -> list[Token]:
    word = match[0]
    if word.endswith("'") and re.search(
        r"(?<!\w)'\w(?:[^']|\w'\w)*$", before(match) + word[0]
    ):  # a closing quote
        word = word[:-1]
    if word in ("a", "A"):
        return [Token(word, spelt=_is_letter_a(match))]
    if initials := re.fullmatch("([A-Z]{2,})(?:'?s|'S)?", word):
        return [Token(word, spelt=_is_initialism(initials[1], _is_shouted(match), lexicon))]
    if (
        word[1:].islower()
        or word.isupper()
        or not word.isascii()
        or derive(word.lower(), lexicon.get, "us", 0)
    ):
        return [Token(word)]
    if re.match("Ma?c[A-Z]|[A-Z]'[A-Z]", word):
        return [Token(word)]
    parts = re.findall(r"[A-Z]{2,}s(?![a-z])|[A-Z]?[a-z][a-z']*|[A-Z]+(?![a-z])(?:'s)?", word)
    return [
        Token(
            part,
            spelt=len(part) == 1
            or (part[:2].isupper() and _is_initialism(part.rstrip("'s"), False, lexicon)),
        )
        for part in parts
    ]


def is_pronounceable(word: str) -> bool:
    """Whether a short word has the shape of English syllables. Longer ones only need a vowel."""
    return bool(re.fullmatch(_SYLLABLES, word) if len(word) <= 5 else re.search("[aeiouy]", word))


def _is_initialism(letters: str, shouted: bool, lexicon: Lexicon) -> bool:
    if letters in INITIALISMS:
        return not (shouted and letters in EVERYDAY)
    entry = lexicon.get(letters) or lexicon.get(letters.lower())
    if not re.search("[AEIOUY]", letters):
        return True
    if len(letters) <= 3:
        return not (
            entry
            and (entry.common or shouted or lexicon.get(letters) or re.fullmatch("[^AEIOU][AEIOU].", letters))
        )
    return not (entry or is_pronounceable(letters.lower()))


def _is_shouted(match: Match) -> bool:
    """Whether the words around are in capitals too, so that capitals tell nothing."""
    nearby = re.findall("[A-Za-z]{2,}", before(match))[-2:] + re.findall("[A-Za-z]{2,}", after(match))[:2]
    return 2 * sum(word.isupper() for word in nearby) > len(nearby)


def _is_letter_a(match: Match) -> bool:
    previous, following, left = word_before(match), word_after(match), before(match)
    if (
        left[-1:].isdecimal()
        or left[-1:] == "&"
        or not re.match(r" |-[a-z]+-|\.\.\.|[-—*_\"]* ?[a-z]", after(match))
    ):
        return True
    if re.match(r" [-+=<>&×*/] |-", after(match)):
        return left[-1:] != "-"
    if following in AFTER_LETTER:
        return True
    if match[0] == "a" or _is_shouted(match) or left[-1:] != " ":
        return False
    return previous.lower() in LABELS or (
        previous.isalpha() and previous.islower() and not following.istitle()
    )
