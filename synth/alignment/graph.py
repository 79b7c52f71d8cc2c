"""Every way to say a transcript, and the Viterbi search for the way that it was said."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numba import njit

from articulatory.core.arrays import Floats, Ints
from articulatory.core.phones import PAUSE
from articulatory.core.timeline import Phone

# Log weights. Frames 5 ms apart are far from independent, so these are large.
PAUSE_COST = 60.0  # without it, the closure of a stop would pass for a pause
VARIANT_COST = 10.0
START = -1


@dataclass(frozen=True, eq=False)
class PronunciationGraph:
    """Phones, each with those that may come just before it."""

    phones: tuple[Phone, ...]
    before: Ints  # (phones + 1, ways) padded by repetition; START begins a path; the last row ends one
    cost: Floats  # (phones,) of entering each

    @classmethod
    def of(cls, words: Sequence[Sequence[Sequence[Phone]]]) -> "PronunciationGraph":
        """Any one pronunciation of each word, with optional pauses between words and at both ends."""
        phones, before, cost, last = [Phone(PAUSE)], [[START]], [0.0], [START, 0]
        for index, pronunciations in enumerate(words):
            ends = []
            for rank, pronunciation in enumerate(pronunciations):
                for place, phone in enumerate(pronunciation):
                    before.append([len(phones) - 1] if place else last)
                    cost.append(VARIANT_COST if rank and not place else 0)
                    phones.append(replace(phone, word=index))
                ends.append(len(phones) - 1)
            last = [*ends, len(phones)]
            phones.append(Phone(PAUSE))
            before.append(ends)
            cost.append(PAUSE_COST if index < len(words) - 1 else 0)
        before.append(last)
        ways = max(map(len, before))
        return cls(tuple(phones), np.array([(row * ways)[:ways] for row in before]), np.array(cost))


@njit(cache=True, nogil=True)
def viterbi(likelihoods: Floats, units: Ints, before: Ints, cost: Floats) -> tuple[Ints, Ints]:
    """The phone of a graph and its state in each frame; both empty if the frames are too few for any path.

    `likelihoods` is (frames, units, states), and `units` (phones,) says which models each phone.
    """
    frames, phones, states = len(likelihoods), len(units), likelihoods.shape[2]
    score = np.full((phones, states), -np.inf)
    came_by = np.zeros((frames, phones, states), np.uint8)  # 0: stayed; else 1 + which way in
    for frame in range(frames):
        # Backwards, so that the scores read are still those of the frame before.
        for phone in range(phones - 1, -1, -1):
            for state in range(states - 1, 0, -1):
                if score[phone, state - 1] > score[phone, state]:
                    score[phone, state], came_by[frame, phone, state] = score[phone, state - 1], 1
            for way in range(before.shape[1]):
                source = before[phone, way]
                entry = score[source, -1] if source != START else -np.inf if frame else 0.0
                if entry - cost[phone] > score[phone, 0]:
                    score[phone, 0], came_by[frame, phone, 0] = entry - cost[phone], 1 + way
            for state in range(states):
                score[phone, state] += likelihoods[frame, units[phone], state]

    return _trace_back(score[:, -1], came_by, before)


@njit(cache=True)
def _trace_back(score: Floats, came_by: Ints, before: Ints) -> tuple[Ints, Ints]:
    last_state = came_by.shape[2] - 1
    phone, state = before[-1, score[before[-1]].argmax()], last_state
    path = np.empty((2, len(came_by) if score[phone] > -np.inf else 0), np.int64)
    for frame in range(path.shape[1] - 1, -1, -1):
        path[0, frame], path[1, frame] = phone, state
        way = came_by[frame, phone, state]
        if way > 0 and state > 0:
            state -= 1
        elif way > 0:
            phone, state = before[phone, way - 1], last_state
    return path[0], path[1]
