"""Giving labels the words, stress and punctuation of their text, by weighted edit distance."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from articulatory.core.arrays import Ints, Mask
from articulatory.core.phones import PAUSE, distance, is_syllabic
from articulatory.core.timeline import UNNAMED, Phone, Spoken, Timeline, Word
from synth.labels.conversion import assemble

# Costs are whole numbers, so that the way back through the table is exact.
GAP = 16  # a phone that only one side has
NEAR = 12  # the dearest substitution that still counts as agreement
PAUSE_IN_WORD = 8  # for each side of a pause that is not the edge of a word
_WEAK = frozenset(["ə", "ɚ", "ɪ", "ᵻ"])
# Each group holds phones that dictionaries, labellers and accents put in one another's place.
_ALIKE = [
    set(group.split())
    for group in (
        "ɾ t", "ɾ d", "ʔ t", "l̩ l ɫ", "n̩ n", "m̩ m", "ə l̩ n̩ m̩", "ŋ̍ ŋ", "ʍ w", "x k", "ɹ ɚ",
        "ə ɚ ɝ ɜ", "ə ʌ", "ə ɪ", "ɒ ɑ ɔ ɔ̃", "ɪə ɪ", "ɪə i", "ɛə ɛ", "ʊə ʊ", "ʊə ɔ",
    )
]  # fmt: skip

Link = tuple[int, Phone | None]  # a label's word in the text, and the phone it stands for, if any


class Match(NamedTuple):
    timeline: Timeline
    mismatch: float  # share of phones that disagree
    pairs: list[tuple[Phone, str]]  # each label that stands for a phone of the text, and that phone


def match_text(timeline: Timeline, spoken: Sequence[Spoken]) -> Match:
    """Words and stress that the timeline already has are kept."""
    if not spoken or all(phone.label == PAUSE for phone in timeline.phones):
        return Match(timeline, 1.0, [])
    phones = list(timeline.phones)
    heard = [index for index, phone in enumerate(phones) if phone.label != PAUSE]
    labels = [phones[index].label for index in heard]
    links, mismatch = _match(labels, np.diff(heard, prepend=heard[:1]) > 1, spoken)
    has_stress = any(phone.stress for phone in phones)
    has_words = all(phones[index].word is not None for index in heard)
    has_schwa = "ə" in labels
    for index, (word, expected) in zip(heard, links, strict=True):
        phone = phones[index]
        label, stress = phone.label, phone.stress
        if expected and not has_stress and is_syllabic(label):
            stress = expected.stress
        # Many phone sets have one symbol where the front end has a strong and a weak vowel.
        if expected and not stress and (label == "ɝ" or (label == "ʌ" and not has_schwa)):
            label = label if expected.label == label else {"ɝ": "ɚ", "ʌ": "ə"}[label]
        phones[index] = Phone(label, phone.start, phone.end, stress, phone.word if has_words else word)
    words = list(timeline.words) if has_words else [one.word for one in spoken]
    places = [(phones[index].word or 0, word) for index, (word, _) in zip(heard, links, strict=True)]
    pairs = [(timeline.phones[index], one.label) for index, (_, one) in zip(heard, links, strict=True) if one]
    return Match(assemble(phones, _punctuated(words, places, spoken), timeline.text), mismatch, pairs)


def interchangeable(one: str, other: str) -> bool:
    """Whether transcribers write either phone for one sound."""
    return one == other or any({one, other} <= group for group in _ALIKE)


def _punctuated(words: list[Word], places: list[tuple[int, int]], spoken: Sequence[Spoken]) -> list[Word]:
    """`places` holds each phone's place in `words` and in `spoken`."""
    owner: dict[int, int] = {}
    names: dict[int, str] = {}
    for (own, written), _ in reversed(Counter(places).most_common()):
        owner[written], names[own] = own, spoken[written].word.label
    # A written word may be several of the corpus's, and its punctuation follows the last of them.
    for own, written in places:
        if names[own] == spoken[written].word.label:
            owner[written] = max(owner[written], own)
    marks, last = {}, places[0][0]
    for written, one in enumerate(spoken):
        last = owner.get(written, last)
        if one.word.punctuation:
            marks[last] = one.word.punctuation
    return [
        replace(
            word,
            label=names.get(own, word.label) if word.label == UNNAMED else word.label,
            punctuation=marks.get(own, ""),
        )
        for own, word in enumerate(words)
    ]


def _match(labels: list[str], after_pause: Mask, spoken: Sequence[Spoken]) -> tuple[list[Link], float]:
    """The cheapest way to read the labels as one pronunciation of each word."""
    ramp = GAP * np.arange(len(labels) + 1, dtype=np.int32)
    not_first = (PAUSE_IN_WORD * after_pause).astype(np.int32)
    not_last = np.roll(not_first, -1)
    symbols, which = np.unique(labels, return_inverse=True)
    expected = {phone.label for one in spoken for phones in one.pronunciations for phone in phones}
    costs = {
        one: np.array([_cost(one, str(symbol)) for symbol in symbols], np.int32)[which] for one in expected
    }

    def step(phones: tuple[Phone, ...], place: int) -> Ints:
        cost = costs[phones[place].label]
        cost = cost + not_first if place else cost
        return cost + not_last if place + 1 < len(phones) else cost

    def table(entry: Ints, phones: tuple[Phone, ...]) -> list[Ints]:
        """Row k, column j: the cost of reading j labels as the text up to this word's phone k."""
        rows = [entry]
        for place in range(len(phones)):
            row = rows[-1] + GAP
            np.minimum(row[1:], rows[-1][:-1] + step(phones, place), out=row[1:])
            rows.append(np.minimum.accumulate(row - ramp) + ramp)  # labels that the text lacks
        return rows

    tables, entry = [], ramp
    for one in spoken:
        tables.append([table(entry, phones) for phones in one.pronunciations])
        entry = np.minimum.reduce([rows[-1] for rows in tables[-1]])

    links: list[Link] = [(0, None)] * len(labels)
    column, errors, omitted = len(labels), 0, 0
    for word in reversed(range(len(spoken))):
        variant = min(range(len(tables[word])), key=lambda variant: tables[word][variant][-1][column])
        phones, rows = spoken[word].pronunciations[variant], tables[word][variant]
        place = len(phones)
        while place:
            here = rows[place][column]
            if column and here == rows[place - 1][column - 1] + step(phones, place - 1)[column - 1]:
                place, column = place - 1, column - 1
                links[column] = word, phones[place]
                errors += _cost(phones[place].label, labels[column]) > NEAR
            elif here == rows[place - 1][column] + GAP:
                place, omitted = place - 1, omitted + 1
            else:
                column, errors = column - 1, errors + 1
                links[column] = word, None
    # An extra phone after a pause opens the next word instead of closing the last one.
    opening = False
    for index, (_, phone) in enumerate(links):
        opening = phone is None and (opening or after_pause[index])
        if opening:
            links[index] = next((link[0] for link in links[index:] if link[1]), links[index][0]), None
    return links, (errors + column + omitted) / (len(labels) + omitted)


@lru_cache(maxsize=16384)
def _cost(expected: str, label: str) -> int:
    if expected == label:
        return 0
    vowels = is_syllabic(expected) + is_syllabic(label)
    cost = round(10 * min(distance(expected, label), 2.2)) + 8 * (vowels == 1)
    reduced = vowels == 2 and (expected in _WEAK or label in _WEAK)
    return min(cost, NEAR) if reduced or interchangeable(expected, label) else cost
