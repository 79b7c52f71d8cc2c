"""Timelines of what was heard and, given a text, a verdict on each of its phones."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.phones import PAUSE
from articulatory.core.timeline import Phone, Spoken, Timeline, Word, merge_pauses
from articulatory.core.verdicts import Outcome, Verdict
from synth.labels.conversion import assemble
from synth.listening.differences import difference
from synth.listening.habits import Expected
from synth.listening.hearing import PHONE_RATE, PHONES, Hearing
from synth.listening.mistakes import prior_odds
from synth.listening.search import Segment, follow, recognise
from synth.symbols.accents import INVENTORY, in_accent

# A phone matches from the first score up. It differs below the second, if another has the third or more.
MATCHES, DIFFERS, NAMED = 0.5, 0.2, 0.45
TRACE = 0.2  # the probability in any frame nearby, below which a phone that was skipped is missing
LEAST_ADDED = 6  # frames of a sound that is reported as added
WEAK = "the evidence is too weak for a verdict"


class Comparison(NamedTuple):
    heard: Timeline
    target: Timeline
    verdicts: tuple[Verdict, ...]  # one for each of the target's phones that is not a pause


def heard_phones(hearing: Hearing, accent: str | None = None) -> Timeline:
    phones = [Phone(in_accent(one.heard, accent), end=_time(one.stop)) for one in recognise(hearing.phones)]
    return _timeline(phones, (), "", hearing.duration)


def compare(hearing: Hearing, spoken: Sequence[Spoken], text: str, accent: str | None = None) -> Comparison:
    path, odds = follow(hearing.phones, spoken), np.exp(hearing.phones)
    heard: list[Phone] = []
    target: list[Phone] = []
    verdicts: list[Verdict] = []
    sounded = {one.expected.word for one in path if one.expected and one.stop > one.start}
    for group in _with_additions(path):
        own = next((one for one in group if one.expected), group[0])
        label, end = in_accent(own.heard, accent), _time(group[-1].stop)
        if own.expected:
            optional = own.expected.optional and own.expected.word in sounded
            verdict = _verdict(own, own.expected._replace(optional=optional), odds, accent)
            label = verdict.heard
            verdicts.append(_with_added(verdict, group, odds, accent))
            target.append(replace(own.expected.phone, end=end, word=own.expected.word))
        else:
            target.append(Phone(PAUSE, end=end))
        for one in (one for one in group if one.stop > one.start):
            phone = replace(target[-1], label=label) if one is own else Phone(in_accent(one.heard, accent))
            heard.append(replace(phone, end=_time(one.stop), word=target[-1].word))
    words = [one.word for one in spoken]
    found, asked = (_timeline(phones, words, text, hearing.duration) for phones in (heard, target))
    timed = zip(verdicts, asked.spoken(), strict=True)
    return Comparison(found, asked, tuple(one._replace(start=at.start, end=at.end) for one, at in timed))


def _with_additions(path: list[Segment]) -> list[list[Segment]]:
    """A sound that the text lacks goes with the text's phone before it or, after a pause, with the next."""
    groups: list[list[Segment]] = []
    for one in path:
        last = groups[-1][-1] if groups else Segment(PAUSE, 0, 0, None)
        follows = last.expected and not one.expected and one.heard != PAUSE
        leads = one.expected and last.heard != PAUSE and not any(each.expected for each in groups[-1])
        if follows or leads:
            groups[-1].append(one)
        else:
            groups.append([one])
    return groups


def _evidence(segment: Segment, odds: Floats) -> Floats:
    """(PHONES,) their probabilities over the segment, of which the middle counts most."""
    weights = np.hanning(segment.stop - segment.start + 2)[1:-1]
    return weights @ odds[segment.start : segment.stop] / weights.sum()


def _verdict(segment: Segment, expected: Expected, odds: Floats, accent: str | None) -> Verdict:
    label, accepted = expected.phone.label, np.isin(PHONES, expected.accepted)

    def verdict(heard: str, score: float, outcome: Outcome, words: str = "") -> Verdict:
        return Verdict(label, 0, 0, expected.word, heard, round(min(float(score), 1), 3), outcome, words)

    if segment.start == segment.stop:
        trace = odds[max(segment.start - 4, 0) : segment.start + 4, accepted].sum(axis=1).max(initial=0)
        if expected.optional:
            return verdict(PAUSE, 1, "match", "left out, as fluent speakers do")
        if trace < TRACE:
            return verdict(PAUSE, trace, "missing", f"{label} was not heard")
        return verdict(PAUSE, min(trace, MATCHES), "unsure", WEAK)
    evidence = _evidence(segment, odds) * prior_odds(expected.accepted)
    evidence /= evidence.sum()
    score = evidence[accepted].sum()
    rivals = np.where(accepted | (np.array(PHONES) == PAUSE), 0, evidence)
    rival = PHONES[rivals.argmax()]
    likeliest = label if score >= evidence[rivals.argmax()] else in_accent(rival, accent)
    if not any(label in known for known in INVENTORY.values()):
        return verdict(likeliest, score, "unsure", "only the sounds of English can be judged")
    if score >= MATCHES:
        return verdict(label, score, "match")
    if score < DIFFERS and rivals.max() >= NAMED * rivals.sum():
        return verdict(in_accent(rival, accent), score, "differs", difference(rival, label))
    return verdict(likeliest, score, "unsure", WEAK)


def _with_added(verdict: Verdict, group: list[Segment], odds: Floats, accent: str | None) -> Verdict:
    """Glides and breaths come and go between sounds, so they are not reported."""

    def clear(one: Segment) -> bool:
        passing = one.heard in ("j", "w", "h") or one.stop - one.start < LEAST_ADDED
        return not (one.expected or passing) and _evidence(one, odds)[PHONES.index(one.heard)] >= NAMED

    added = [in_accent(one.heard, accent) for one in group if clear(one)]
    if not added:
        return verdict
    reported = (one for one in group if one.expected or clear(one))
    heard = (verdict.heard if one.expected else in_accent(one.heard, accent) for one in reported)
    words = [verdict.difference] * (verdict.outcome in ("differs", "missing"))
    return verdict._replace(
        heard=" ".join(filter(None, heard)),
        outcome="differs",
        difference="; ".join([*words, f"{' and '.join(added)} added beside {verdict.phone}"]),
    )


def _time(frame: int) -> float:
    """Of the boundary before this frame."""
    return max(frame - 0.5, 0) / PHONE_RATE


def _timeline(phones: list[Phone], words: Sequence[Word], text: str, duration: float) -> Timeline:
    """It covers the recording, and a phone that was dropped takes a frame from its neighbours."""
    timeline = assemble(merge_pauses(phones), words, text)
    least = min(1 / PHONE_RATE, duration / len(timeline.phones)) * np.arange(1, len(timeline.phones) + 1)
    slack = np.array([phone.end for phone in timeline.phones[:-1]] + [duration]) - least
    return timeline.timed(np.maximum.accumulate(slack.clip(0, slack[-1])) + least)
