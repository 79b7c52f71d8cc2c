"""From labelled intervals in any phone set to a timeline."""

import math
import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import replace

from articulatory.core.errors import InputError
from articulatory.core.phones import PAUSE, is_syllabic
from articulatory.core.timeline import Phone, Timeline, Word, is_pause, is_word, merge_pauses
from synth.symbols.phonesets import spell

LONGEST = 3600  # s
SLACK = 0.025  # s; a gap or overlap this short is rounding, and a longer gap is a pause


def convert(
    labels: Timeline,
    *,
    phoneset: str = "auto",
    accent: str | None = "us",
    mapping: Mapping[str, str] | None = None,
    span: tuple[float, float] | None = None,
    english: bool | None = None,
) -> Timeline:
    """IPA phones without gaps from time 0, or from the start of `span`. Errors name no file."""
    intervals: Sequence[Phone] = labels.phones
    words = labels.words
    timed = any(interval.start or interval.end for interval in intervals)
    if timed:
        intervals = _gapless(intervals, span)
    spelled = spell((interval.label for interval in intervals), phoneset, accent, mapping, english)
    linked = any(interval.word is not None for interval in intervals)
    origin = span[0] if span and timed else 0
    starts = [word.start for word in words]
    phones = []
    for interval in intervals:
        word = interval.word if linked else _word_at((interval.start + interval.end) / 2, words, starts)
        parts = spelled[interval.label]
        for count, part in enumerate(parts, 1):
            end = interval.end - (interval.end - interval.start) * (1 - count / len(parts))
            stress = part.stress or interval.stress * is_syllabic(part.label)
            phones.append(Phone(part.label, 0, end - origin, stress, None if part.label == PAUSE else word))
    if all(phone.label == PAUSE for phone in phones):
        raise InputError("there are no phones in the labels.")
    return assemble(merge_pauses(phones), [Word(word.label) for word in words], labels.text)


def words_alone(labels: Timeline, span: tuple[float, float] | None = None) -> Timeline:
    """The words without the pauses between them, from the start of `span`. No phones are made up."""
    origin = span[0] if span else 0
    intervals = _gapless([Phone(word.label, word.start, word.end) for word in labels.words], span)
    words = (Word(one.label, one.start - origin, one.end - origin) for one in intervals if is_word(one.label))
    return Timeline((), tuple(words), labels.text)


def assemble(phones: Sequence[Phone], words: Sequence[Word], text: str) -> Timeline:
    """A timeline from phones' ends, keeping only the words that have a phone."""
    used = sorted({phone.word for phone in phones if phone.word is not None})
    place: dict[int | None, int] = {old: new for new, old in enumerate(used)}
    renumbered = tuple(Phone(one.label, 0, 0, one.stress, place.get(one.word)) for one in phones)
    return Timeline(renumbered, tuple(words[old] for old in used), text).timed([one.end for one in phones])


def _gapless(intervals: Sequence[Phone], span: tuple[float, float] | None) -> list[Phone]:
    """The intervals inside the span, in order, with pauses in the gaps."""
    for one in intervals:
        if not -SLACK <= one.start <= one.end <= LONGEST:
            raise InputError(
                f"the label {one.label[:20]!r} runs from {one.start:g} to {one.end:g} s. "
                f"Times must rise, and lie between 0 and {LONGEST} s."
            )
    reached, stop = span or (0, math.inf)
    inside = [one for one in intervals if one.start < one.end and reached < one.end and one.start < stop]
    filled: list[Phone] = []
    for one in sorted(inside, key=lambda one: one.start):
        if filled and one.start < reached - SLACK and not is_pause(filled[-1].label):
            raise InputError(
                f"the labels {filled[-1].label[:20]!r} and {one.label[:20]!r} overlap at {one.start:.3f} s."
            )
        if one.start > reached + SLACK:
            filled.append(Phone(PAUSE, reached, one.start))
        elif filled:
            filled[-1] = replace(filled[-1], end=one.start)
        reached = min(one.end, stop)
        filled.append(one if one.end == reached else replace(one, end=reached))
    if span and reached < stop:
        filled.append(Phone(PAUSE, reached, stop))
    return _join_closures(filled)


def _join_closures(intervals: list[Phone]) -> list[Phone]:
    """TIMIT and Festival's aligner label the closure of a stop (tcl, t_cl) apart from its release."""
    joined: list[Phone] = []
    closed = ""
    for one in intervals:
        if closed and one.label in (closed, {"t": "ch", "d": "jh"}.get(closed)):
            one = replace(one, start=joined.pop().start)
        closure = re.fullmatch(r"([ptkbdg]|tS|dZ)_?cl", one.label)
        closed = closure[1] if closure else ""
        joined.append(replace(one, label=closed) if closed else one)
    return joined


def _word_at(time: float, words: Sequence[Word], starts: list[float]) -> int | None:
    index = bisect_right(starts, time) - 1
    return index if index >= 0 and time < words[index].end and is_word(words[index].label) else None
