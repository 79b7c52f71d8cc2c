"""Every way to say a transcript, and the Viterbi search for the way that it was said."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.core.phones import PAUSE
from articulatory.core.timeline import Phone

# Log weights. Frames 5 ms apart are far from independent, so these are large.
PAUSE_COST = 60.0  # without it, the closure of a stop would pass for a pause
VARIANT_COST = 10.0
START = -1


@dataclass(frozen=True, eq=False)
class PronunciationGraph:
    """Phones, each after all those that may come just before it."""

    phones: Sequence[Phone]
    before: Sequence[Sequence[int]]  # START begins a path; one more row, the last, ends one
    cost: Floats  # (phones,) of entering each

    @classmethod
    def of(
        cls,
        words: Sequence[Sequence[Sequence[Phone]]],
        pause_cost: float = PAUSE_COST,
        variant_cost: float = VARIANT_COST,
    ) -> "PronunciationGraph":
        """Any one pronunciation of each word, with optional pauses between words and at both ends."""
        phones, before, cost, last = [Phone(PAUSE)], [[START]], [0.0], [START, 0]
        for index, pronunciations in enumerate(words):
            ends = []
            for rank, pronunciation in enumerate(pronunciations):
                for place, phone in enumerate(pronunciation):
                    before.append([len(phones) - 1] if place else last)
                    cost.append(variant_cost if rank and not place else 0)
                    phones.append(replace(phone, word=index))
                ends.append(len(phones) - 1)
            last = [*ends, len(phones)]
            phones.append(Phone(PAUSE))
            before.append(ends)
            cost.append(pause_cost if index < len(words) - 1 else 0)
        return cls(phones, [*before, last], np.array(cost))


def viterbi(
    likelihoods: Floats, rows: Ints, graph: PronunciationGraph, *, open_end: bool = False
) -> tuple[Ints, Ints]:
    """The phone of a graph and its state in each frame; both empty if the frames are too few for any path.

    `likelihoods` is (models, frames), and `rows` (phones, states) says which models each state. With
    `open_end` the path may stop after any phone.

    The graph has no cycles, so the search takes a state at a time, and all frames at once. With `totals` as
    the running sum of a state's likelihoods, a stay from frame s until t adds totals[t] - totals[s]. The best
    stay until t therefore starts where `gains`, the score on entry less the total, is highest before t.
    """
    frames, (phones, states) = likelihoods.shape[1], rows.shape
    totals = np.zeros((len(likelihoods), frames + 1))
    np.cumsum(likelihoods, axis=1, dtype=float, out=totals[:, 1:])
    record = np.empty((phones, states, frames), bool)  # whether the gain is the highest so far
    leaving = np.full((phones + 1, frames + 1), -np.inf)  # the best score of a phone that ends at each time
    leaving[START, 0] = 0
    for phone, (models, cost) in enumerate(zip(rows.tolist(), graph.cost.tolist(), strict=True)):
        score = leaving[graph.before[phone][0]]
        for source in graph.before[phone][1:]:
            score = np.maximum(score, leaving[source])
        score = score - cost if cost else score
        for state, model in enumerate(models):
            gains = score[:-1] - totals[model, :-1]
            best, score = np.fmax.accumulate(gains), leaving[phone]
            np.equal(gains, best, out=record[phone, state])
            np.add(best, totals[model, 1:], out=score[1:])

    ways = range(phones) if open_end else graph.before[-1]
    path = np.empty((2, frames if leaving[ways, -1].max() > -np.inf else 0), int)
    time = path.shape[1]
    while time:
        phone = max(ways, key=leaving[:, time].__getitem__)
        for state in reversed(range(states)):
            stop, time = time, time - 1 - int(record[phone, state, time - 1 :: -1].argmax())
            path[0, time:stop], path[1, time:stop] = phone, state
        ways = graph.before[phone]
    return path[0], path[1]
