"""Label files with one phone to a line: ESPS, MOCHA, and HTK or HTS with or without times."""

import re
from statistics import median

from articulatory.core.errors import InputError
from articulatory.core.timeline import UNNAMED, Phone, Timeline, Word, is_pause
from synth.labels.tiers import Tier, from_tiers

HTK_UNITS = 10_000_000  # to a second

_NUMBER = r"(-?(?:\d+(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d+)?)"
_TIMED = re.compile(rf"{_NUMBER}[\s;,]+{_NUMBER}(?:[\s;,]+(.*))?")
_ARPABET = re.compile(r"\w{0,2}[012]?(?:_[BIES])?|sil|pau|.*[-+].*", re.IGNORECASE)
_STATE = re.compile(r"(.+)\[(\d{1,9})\]")
_CENTRE = re.compile(r"[^-]+-([^+]+)\+")
# HTS: the phone's place in its syllable, then the syllable's stress and its place in the word.
_SYLLABLE = re.compile(r"[@:](\d+)_\d+/A:.*?/B:(\d)-\d-\d+@(\d+)-")


def parse_lab(text: str) -> Timeline:
    lines = [(number, line.strip()) for number, line in enumerate(text.split("\n"), 1) if line.strip(" \t;,")]
    rows = [_TIMED.fullmatch(line) for _, line in lines]
    if not any(rows):
        return _untimed([line for _, line in lines])
    header = next(index for index, row in enumerate(rows) if row)
    for index, (number, line) in enumerate(lines):
        if not rows[index] and (line[0].isdigit() if index < header else not line.startswith("#")):
            raise InputError(f"line {number} should hold two numbers and a phone, but is {line[:40]!r}.")
    firsts, seconds = ([float(row[column].replace(",", ".")) for row in rows if row] for column in (1, 2))
    labels = [_first_field(row[3] or "") for row in rows if row]
    marked = any(line == "#" for _, line in lines[:header])
    # ESPS gives each phone's end and then a colour, where the others give its start and end.
    if marked or (len(seconds) > 2 and len(set(seconds)) == 1 and seconds[0]):
        starts, ends = [0.0, *firsts[:-1]], firsts
    else:
        unit = HTK_UNITS if median(seconds) > 20_000 else 1
        starts, ends = [first / unit for first in firsts], [second / unit for second in seconds]
    intervals = _join_states(list(map(Phone, labels, starts, ends)))
    lengths = [one.end - one.start for one in intervals if not is_pause(one.label)]
    if any(ends) and lengths and not 0.004 < abs(median(lengths)) < 5:
        raise InputError(
            f"its phones would last {median(lengths):g} s each. Times must be in seconds or in 100 ns."
        )
    found = _with_context(intervals)
    tier = Tier("", found.phones)
    if tier.speech and not found.words and tier.looks_written and not all(map(_ARPABET.fullmatch, labels)):
        phrases = [(row[3] or "").strip('"') for row in rows if row]
        return from_tiers([Tier("words", tuple(map(Phone, phrases, starts, ends)))])
    return found


def _first_field(rest: str) -> str:
    """The label, without the scores and other fields that may follow it."""
    label = next(iter(rest.split()), "").strip('"')
    return label if "/" in label else label.partition(";")[0]


def _untimed(lines: list[str]) -> Timeline:
    # Forced aligners also keep a plain transcript in a .lab file.
    if len(lines) == 1 or any(" " in line for line in lines):
        return Timeline(text=" ".join(lines))
    return _with_context(_join_states([Phone(line) for line in lines]))


def _join_states(intervals: list[Phone]) -> list[Phone]:
    joined: list[Phone] = []
    last_state = 0
    for one in intervals:
        state = _STATE.fullmatch(one.label)
        label, number = (state[1], int(state[2])) if state else (one.label, 0)
        goes_on = 0 < last_state < number and joined[-1].label == label
        joined.append(Phone(label, joined.pop().start if goes_on else one.start, one.end))
        last_state = number
    return joined


def _with_context(intervals: list[Phone]) -> Timeline:
    """Take the centre phone of each label, and from full-context labels also stress and word boundaries."""
    phones: list[Phone] = []
    words = 0
    for one in intervals:
        centre, syllable = _CENTRE.match(one.label), _SYLLABLE.search(one.label)
        symbol = centre[1] if centre else one.label
        if syllable:
            words += syllable[1] == syllable[3] == "1" or not words
            phones.append(Phone(symbol, one.start, one.end, int(syllable[2]), words - 1))
        else:
            phones.append(Phone(symbol, one.start, one.end))
    return Timeline(tuple(phones), (Word(UNNAMED),) * words, ipa=False)


def untimed_text(text: str) -> str:
    """A transcript without the times that TIMIT (in samples) and Audacity (between tabs) put on each line."""
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    rows = [re.fullmatch(r"(?:\d+ \d{4,} |[\d.,]+\t[\d.,]+(?:\t|$))(.*)", line) for line in lines]
    return " ".join(row[1] for row in rows if row) if all(rows) else " ".join(lines)
