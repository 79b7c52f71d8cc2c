"""Praat TextGrids: finding the phones and the words among the tiers."""

import re
from statistics import mean

from articulatory.core.errors import InputError
from articulatory.core.timeline import Phone, Timeline, Word, is_word

Tier = tuple[Phone, ...]

_PHONE_TIER = re.compile(r"phon(?!ation)|segment|\b(ph|seg|mau|ipa)\b|fon(e|o)", re.IGNORECASE)
_WORD_TIER = re.compile(r"word|\b(ort|wrd|w[oö]rter|wort|mots?)\b", re.IGNORECASE)
_TEXT_TIER = re.compile(r"sentence|utt|phrase|transcri|\btext|prompt", re.IGNORECASE)


def parse_textgrid(text: str) -> Timeline:
    tiers = _interval_tiers(text)
    phone_tiers, word_tiers, text_tiers = (
        [(name, tier) for name, tier in tiers if pattern.search(name.replace("_", " "))]
        for pattern in (_PHONE_TIER, _WORD_TIER, _TEXT_TIER)
    )
    if len(phone_tiers) > 1:
        phone_tiers = [one for one in phone_tiers if one[0].lower() in ("phone", "phones")] or phone_tiers
    if not phone_tiers:
        rest = [one for one in tiers if one not in word_tiers + text_tiers and _looks_phonetic(one[1])]
        phone_tiers = [one for one in rest if len(one[1]) == max(len(tier) for _, tier in tiers)]
    if len(phone_tiers) > 1:
        names = " and ".join(repr(name) for name, _ in phone_tiers)
        raise InputError(f"the tiers {names} could each hold the phones. Name the right one 'phones'.")
    words = word_tiers[0][1] if word_tiers else ()
    sentence = " ".join(_speech(text_tiers[0][1] if text_tiers else words))
    phones = phone_tiers[0][1] if phone_tiers else ()
    return Timeline(phones, tuple(Word(one.label, one.start, one.end) for one in words), sentence, ipa=False)


def _interval_tiers(text: str) -> list[tuple[str, Tier]]:
    """The name and intervals of each tier that has a label."""
    from praatio.utilities.errors import PraatioException
    from praatio.utilities.textgrid_io import parseTextgridStr

    # praatio finds the header's fields by line number, and needs the last line to end.
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    try:
        grid = parseTextgridStr("\n".join([*lines[:2], "", *map(_plain_number, lines[2:]), ""]), True)
        tiers = [
            (
                tier["name"],
                tuple(Phone(" ".join(label.split()), float(a), float(b)) for a, b, label in tier["entries"]),
            )
            for tier in grid["tiers"]
            if tier["class"] == "IntervalTier"
        ]
    except (PraatioException, ValueError, IndexError, KeyError) as error:
        raise InputError("it is damaged, or not a TextGrid. Save it from Praat as a text file.") from error
    stated = re.findall(r'"IntervalTier".*\n.*\n.*\n.*\n\D*(\d+)', "\n".join(lines))
    for (name, tier), count in zip(tiers, stated, strict=False):
        if len(tier) < int(count):
            raise InputError(f"it is cut short: the tier {name!r} has {len(tier)} of its {count} intervals.")
    return [(name, tier) for name, tier in tiers if _speech(tier)]


def _plain_number(line: str) -> str:
    """praatio reads neither the exponents that Praat writes for tiny times nor decimal commas."""
    number = re.fullmatch(r"((?:xmin|xmax|number) ?= ?)?(-?\d+(?:,\d+|(?:\.\d+)?e-\d+))", line)
    return f"{number[1] or ''}{float(number[2].replace(',', '.')):.9f}" if number else line


def _speech(tier: Tier) -> list[str]:
    return [interval.label for interval in tier if is_word(interval.label)]


def _looks_phonetic(tier: Tier) -> bool:
    labels = _speech(tier)
    return mean(map(len, labels)) < 2.7 and not all(label.isdigit() for label in labels)
