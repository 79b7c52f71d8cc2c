"""The likeliest phones in a recording: any at all, or a text's with some replaced, dropped or added."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.phones import PAUSE
from articulatory.core.timeline import Spoken
from synth.listening.habits import Expected, expectations
from synth.listening.hearing import PHONE_RATE, PHONES
from synth.listening.mistakes import replacement_costs

SHORTEST = 3  # frames of a phone
# Costs, in the units of the frames' log probabilities.
FREE_PHONE = 4.0
DROPPED, SLURRED = 12.0, 2.0  # a phone left out; one that fluent speakers leave out too
CUT_OFF = 3.0  # a phone after the recording's end
ADDED = 20.0
PAUSE_BETWEEN, PAUSE_WITHIN = 4.0, 20.0  # words, and a word
MOST_DROPPED = 6  # phones in a row
# A long text is searched so many frames and words at a time.
WINDOW, WINDOW_WORDS = 6 * PHONE_RATE, 36
WHOLE, WHOLE_WORDS = 15 * PHONE_RATE, 70  # the same for the rest, and for all of a short one


class Segment(NamedTuple):
    heard: str
    start: int  # frames; equal to `stop` for a phone that was dropped
    stop: int
    expected: Expected | None  # None for a pause, and for a phone that the text lacks


@dataclass
class Arc:
    source: int
    goal: int
    costs: Floats  # (PHONES,) of hearing each on it
    expected: Expected | None = None


def recognise(frames: Floats) -> list[Segment]:
    """With no knowledge of any language's words."""
    return _best_path(frames, [Arc(0, 0, np.full(len(PHONES), FREE_PHONE))], open_end=True)


def follow(frames: Floats, spoken: Sequence[Spoken]) -> list[Segment]:
    """Every word has segments for all the phones of one of its pronunciations."""
    words, path = expectations(spoken), []
    frame = word = 0
    while True:
        last = len(frames) - frame <= WHOLE
        arcs = _arcs(words[word : word + (WHOLE_WORDS if last else WINDOW_WORDS)])
        found = _best_path(frames[frame : None if last else frame + WINDOW], arcs, open_end=not last)
        if not last:
            found = _settled(found)
        path += [one._replace(start=one.start + frame, stop=one.stop + frame) for one in found]
        frame = path[-1].stop
        word = next((one.expected.word + 1 for one in reversed(found) if one.expected), word)
        if last:
            rest = (phone for ways in words[word:] for phone in ways[0])
            return _without_doubles(path) + [Segment(PAUSE, frame, frame, phone) for phone in rest]


def _without_doubles(path: list[Segment]) -> list[Segment]:
    """A phone that is heard as its neighbour in the word was left out: "top" for "stop" has one t."""
    for at in range(len(path) - 1):
        one, other = path[at : at + 2]
        if one.expected and other.expected and not one.expected.final and one.heard == other.heard != PAUSE:
            if one.heard not in one.expected.accepted and other.heard in other.expected.accepted:
                path[at : at + 2] = one._replace(heard=PAUSE, stop=one.start), other._replace(start=one.start)
            elif one.heard in one.expected.accepted and other.heard not in other.expected.accepted:
                path[at : at + 2] = (
                    one._replace(stop=other.stop),
                    other._replace(heard=PAUSE, start=other.stop),
                )
    return path


def _settled(path: list[Segment]) -> list[Segment]:
    """Up to the last place between words in the window's first two thirds, which the rest cannot change."""
    limit, cut, inside = 2 * WINDOW // 3, 0, False
    for index, one in enumerate(path):
        inside = not one.expected.final if one.expected else inside
        if not inside and one.stop > 0 and (one.start < limit or not cut):
            cut = index + 1
    *kept, end = path[: cut or len(path)]
    return [*kept, end if end.expected else end._replace(stop=min(end.stop, max(limit, end.start + 1)))]


def _arcs(words: Sequence[list[list[Expected]]]) -> list[Arc]:
    """Nodes lie between phones, and the last has the highest number. Each has a loop for what is added."""

    def loop(node: int, pause: float) -> Arc:
        return Arc(node, node, np.where(np.array(PHONES) == PAUSE, pause, ADDED))

    arcs, start = [loop(0, 0)], 0
    for ways in words:
        node, end = start, start + 1 + sum(len(way) - 1 for way in ways)
        for way in ways:
            inner = range(node + 1, node + len(way))
            node += len(inner)
            arcs += [loop(each, PAUSE_WITHIN) for each in inner]
            for source, goal, phone in zip([start, *inner], [*inner, end], way, strict=True):
                arcs.append(Arc(source, goal, replacement_costs(phone.accepted), phone))
        arcs.append(loop(end, 0 if ways is words[-1] else PAUSE_BETWEEN))
        start = end
    return arcs


def _best_path(frames: Floats, arcs: list[Arc], *, open_end: bool) -> list[Segment]:
    """Viterbi search in which an arc lasts while one phone is heard, or is skipped at a cost."""
    sources, costs = np.array([arc.source for arc in arcs]), np.array([arc.costs for arc in arcs], np.float32)
    skips = np.array(
        [np.inf if not a.expected else SLURRED if a.expected.optional else DROPPED for a in arcs]
    )
    cuts, incoming = np.where(np.isfinite(skips), skips.clip(max=CUT_OFF), skips), _incoming(arcs)
    nodes, every = np.arange(len(incoming)), np.arange(len(arcs))
    sums = np.vstack([np.zeros(len(PHONES)), np.cumsum(frames, axis=0, dtype=float)])
    # For each time and node: the best score, and the arc, phone and start that gave it. A skip has phone -1.
    scores = np.full((len(frames) + 1, len(nodes)), -np.inf)
    came = np.zeros((len(frames) + 1, 3, len(nodes)), np.int32)
    inside, since = np.full(costs.shape, -np.inf), np.zeros(costs.shape, np.int32)
    scores[0, 0] = 0
    for time in range(len(frames) + 1):
        if time >= SHORTEST:
            start = time - SHORTEST
            entering = scores[start, sources, None] - costs + (sums[time] - sums[start])
            inside += frames[time - 1]
            since[entering > inside] = start
            np.maximum(inside, entering, out=inside)
            phones = inside.argmax(axis=1)
            leaving = inside[every, phones]
            best = incoming[nodes, leaving[incoming].argmax(axis=1)]
            scores[time], came[time] = leaving[best], (best, phones[best], since[best, phones[best]])
        # A recording may stop before its text does.
        at_end = time == len(frames) and not open_end
        for _ in range(len(nodes) if at_end else min(MOST_DROPPED, len(nodes) - 1)):
            skipping = scores[time, sources] - (cuts if at_end else skips)
            best = incoming[nodes, skipping[incoming].argmax(axis=1)]
            if not (better := skipping[best] > scores[time]).any():
                break
            scores[time, better] = skipping[best[better]]
            came[time, 0, better], came[time, 1, better], came[time, 2, better] = best[better], -1, time

    path, time, node = [], len(frames), int(scores[-1].argmax()) if open_end else len(nodes) - 1
    while time or node:
        arc, phone, start = came[time, :, node].tolist()
        path.append(Segment(PHONES[max(phone, 0)], start, time, arcs[arc].expected))
        time, node = start, arcs[arc].source
    return path[::-1]


def _incoming(arcs: list[Arc]) -> Floats:
    """(nodes, most) the arcs that end at each node, its first repeated to fill the row."""
    rows: dict[int, list[int]] = {}
    for index, arc in enumerate(arcs):
        rows.setdefault(arc.goal, []).append(index)
    most = max(map(len, rows.values()))
    return np.array([(rows[node] + rows[node][:1] * most)[:most] for node in range(len(rows))])
