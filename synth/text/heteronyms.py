"""Choosing between the readings of a spelling (record, live, read) by its neighbours."""

from articulatory.core.timeline import Pronunciation
from synth.symbols.ipa import split_ipa, with_stress
from synth.text.british import to_british
from synth.text.lexicon import Entry
from synth.text.rules.rule import words
from synth.text.senses import reading_by_sense

DETERMINERS = words("a an the my your his her its our their no every each any some another these those whose")
PREPOSITIONS = words("of in on at for from by with without into about under over against between through")
BEFORE_VERB = words(
    "to will would can could may might must shall should do does did i you we they he she who please let's "
    "cannot don't doesn't didn't won't wouldn't can't couldn't shouldn't mustn't people"
)
OBJECTS = words("me you him her it us them this yourself myself everything something anything")
BE = words(
    "am is are was were be been being i'm it's he's she's that's we're they're you're isn't wasn't aren't"
)
HAVE = words("have has had having haven't hasn't hadn't i've you've we've they've")
BEFORE_ADJECTIVE = BE | words(
    "very too so quite how as more most pretty seem seems seemed feel feels felt stay stayed get got came "
    "come go went"
)
ADVERBS = words(
    "not never always also just often still ever already only all really usually even now then both"
)
PAST = words("yesterday ago last was were had once said")
# With no better cue, these and their -s forms are verbs.
MOSTLY_VERBS = words(
    "affect associate combine consist construct convert digest discard implement incorporate initiate insert "
    "invite isolate permit produce recall refuse reject transform"
)
CLOSED = DETERMINERS | PREPOSITIONS | BEFORE_VERB | OBJECTS | BE | HAVE | words("and or but that as if than")


def choose_reading(
    entry: Entry, left: list[str], word: str, right: list[str], accent: str
) -> Pronunciation | None:
    """`left` and `right` are the lower-case words of the phrase on each side. None for an ordinary word."""
    previous = next((other for other in reversed(left) if other not in ADVERBS), "")
    following = right[0] if right else ""
    if wanted := reading_by_sense(word, left, right) or _special(word, left, previous, following, right):
        american = with_stress(split_ipa(wanted, "us"))
        return to_british(american, word) if accent == "gb" else american
    if not entry.roles:
        return None
    usual, roles = entry.pronunciations[0], entry.roles
    role = _role(word, previous, following)
    if role == "modifier":  # "a close call", but "the use case"
        is_adjective = "adjective" in roles or "verb" in roles or word in ("invalid", "upset", "compact")
        role = "adjective" if is_adjective else "noun"
    reading = roles.get(role, usual)
    if role == "verb" and word.endswith("ate") and not reading[-2].stress:  # CMUdict lacks some of these
        return reading[:-2] + split_ipa("ˌeɪt")
    return reading


def _role(word: str, previous: str, following: str) -> str:
    nominal = "modifier" if following and following not in CLOSED else "noun"
    if previous in DETERMINERS or previous in PREPOSITIONS:
        return nominal
    if previous in BEFORE_VERB or previous.endswith(("'ll", "'d")) or word in ("learned", "lunged", "moped"):
        return "verb"
    if previous in BEFORE_ADJECTIVE:
        return "adjective"
    if (
        following in DETERMINERS
        or following in OBJECTS
        or (previous in ("it", "that", "which") and word[-1] == "s")
    ):
        return "verb"
    if word in ("live", "lives"):
        return (
            "verb"
            if following in PREPOSITIONS or following in ("here", "there", "alone", "near")
            else "adjective"
        )
    if word == "close":
        return (
            "adjective"
            if following in ("to", "by", "enough", "together") or nominal == "modifier"
            else "verb"
        )
    if word.removesuffix("s") in MOSTLY_VERBS:
        return "verb"
    if (word == "uses" or (word == "use" and previous in ("", "and", "or"))) and nominal == "modifier":
        return "verb"
    is_plural = previous.endswith("s") and not previous.endswith(("'s", "ss", "us", "is"))
    return (
        "verb" if is_plural and previous not in CLOSED and word[-1] != "s" and following != "of" else nominal
    )


def _special(word: str, left: list[str], previous: str, following: str, right: list[str]) -> str | None:
    if word in ("read", "reread", "misread", "proofread"):
        if (
            BEFORE_VERB.intersection(left[-3:]) - words("i you we they he she who people")
            and previous not in BE | HAVE
        ):
            return "ɹid"
        done = (
            previous in BE
            or not HAVE.isdisjoint(left[-3:])
            or previous in ("he", "she", "it", "well", "widely")
        )
        return (
            "ɹɛd"
            if done or (previous and previous not in DETERMINERS and not PAST.isdisjoint(left + right))
            else "ɹid"
        )
    if word == "used":  # "used to swim", but "is used to cut"
        passive = previous in BE and not any(
            other.endswith("ing") or other in OBJECTS | DETERMINERS for other in right[1:2]
        )
        return "just" if following == "to" and not passive else "juzd"
    if word in ("résumé", "resumé") or (word == "resume" and previous in DETERMINERS):
        return "ɹˈɛzəmˌeɪ"
    return None
