"""Telling which tier of labelled intervals holds the phones, which the words and which the sentence."""

import re
from statistics import mean, median
from typing import NamedTuple

from articulatory.core.errors import InputError
from articulatory.core.timeline import Phone, Timeline, Word, is_word

# The first kind that fits a name counts. MAUS ends every name in MAU, and KAN is not what was said.
_KINDS = {
    "other": r"\b(kan|kas|mas|spk|tro)\b|syll|\btones?\b|comment|\bnotes?\b|gloss|transla",
    "word": r"word|\b(ort|wrd|w[oö]rter|wort|mots?)\b",
    "phone": r"phon(?!ation)|segment|\b(ph|seg|mau|ipa|sampa)\b|fon(e|o)",
    "text": r"sentence|utt|phrase|transcri|\btext|prompt|\btrn\b",
}
LONGEST_PHONE = 0.25  # s, of the median one


class Tier(NamedTuple):
    name: str
    intervals: tuple[Phone, ...]

    @property
    def speech(self) -> list[Phone]:
        return [interval for interval in self.intervals if is_word(interval.label)]

    @property
    def kind(self) -> str:
        name = self.name.replace("_", " ")
        return next((kind for kind, pattern in _KINDS.items() if re.search(pattern, name, re.IGNORECASE)), "")

    @property
    def looks_phonetic(self) -> bool:
        """Short labels on short intervals."""
        labels = [one.label for one in self.speech]
        brief = median(one.end - one.start for one in self.speech) <= LONGEST_PHONE
        return mean(map(len, labels)) < 2.7 and (brief or mean(map(len, labels)) < 2)

    @property
    def looks_written(self) -> bool:
        """Longer labels of letters on longer intervals."""
        spelled = [one for one in self.speech if re.search(r"[^\W\d_]{2}", one.label)]
        slow = median(one.end - one.start for one in self.speech) > 0.15
        return 2 * len(spelled) > len(self.speech) and slow and not self.looks_phonetic


def from_tiers(tiers: list[Tier], choice: str | int | None = None) -> Timeline:
    """`choice` names the tier of the phones, or of the words if phones are not wanted or not there."""
    chosen = None if choice is None else _chosen(tiers, str(choice))
    tiers = [tier for tier in tiers if tier.speech]
    kinds = {kind: [tier for tier in tiers if tier.kind == kind] for kind in (*_KINDS, "")}
    phones: Tier | None
    if chosen and chosen.kind != "phone" and (chosen.kind in ("word", "text") or chosen.looks_written):
        phones, kinds["word"], kinds["text"] = None, [chosen], []
    else:
        phones = chosen or _only(_phone_tiers(tiers, kinds["phone"], kinds[""]), "phones")
    if phones:  # with several speakers, the words whose edges are these phones'
        edges = {round(one.start, 2) for one in phones.speech}
        words = max(
            (tier for tier in kinds["word"] if tier is not phones),
            key=lambda tier: mean(round(one.start, 2) in edges for one in tier.speech),
            default=None,
        )
    else:
        unnamed = [] if kinds["text"] else [tier for tier in kinds[""] if tier.looks_written]
        words = _only(kinds["word"] or unnamed, "words")
    if words:
        written = kinds["text"][0] if len(kinds["text"]) == len(kinds["word"]) == 1 else words
    else:
        written = _only(kinds["text"], "text") or Tier("", ())
    return Timeline(
        phones.intervals if phones else (),
        tuple(Word(one.label, one.start, one.end) for one in (words.intervals if words else ())),
        " ".join(one.label for one in written.speech),
        ipa=False,
    )


def _phone_tiers(tiers: list[Tier], named: list[Tier], unnamed: list[Tier]) -> list[Tier]:
    if named:
        return [tier for tier in named if tier.name.lower() in ("phone", "phones")] or named
    most = max((len(tier.intervals) for tier in tiers), default=0)
    return [
        tier
        for tier in unnamed
        if len(tier.intervals) == most
        and tier.looks_phonetic
        and not all(one.label.isdigit() for one in tier.speech)
    ]


def _only(tiers: list[Tier], content: str) -> Tier | None:
    if len(tiers) > 1:
        names = " and ".join(repr(tier.name) for tier in tiers)
        raise InputError(
            f"the tiers {names} could each hold the {content}. Choose one by name or number with --tier, "
            "or with tier in a recipe."
        )
    return next(iter(tiers), None)


def _chosen(tiers: list[Tier], choice: str) -> Tier:
    found = [tier for tier in tiers if tier.name.strip().casefold() == choice.strip().casefold()]
    if not found and choice.isdecimal() and 0 < int(choice) <= len(tiers):
        found = [tiers[int(choice) - 1]]
    if len(found) != 1 or not found[0].speech:
        listed = ", ".join(f"{number} {tier.name!r}" for number, tier in enumerate(tiers, 1) if tier.speech)
        raise InputError(f"{choice!r} is not one of its tiers of labelled intervals, which are: {listed}.")
    return found[0]
