"""The forward-backward algorithm for a left-to-right chain of states with explicit durations.

Boundary k is the frame at which state k begins and state k - 1 ends. It is looked for only from
`earliest[k]` to `latest[k]`, so the work grows with the utterance's length and not with its square.
"""

import numpy as np
from numba import njit

from articulatory.core.arrays import Floats, Ints

SKIP = -30.0  # log weight of a state without frames, which a phone of under five frames cannot do without
NEGLIGIBLE = 25.0  # nats below the best path


def boundary_limits(frames: Ints, states: int, reach: int) -> tuple[Ints, Ints]:
    """Earliest and latest boundaries, if those of phones `frames` long may move by `reach` frames."""
    ends = np.cumsum(frames)
    earliest = np.append(np.repeat(ends - frames - reach, states), ends[-1])
    latest = np.append(0, np.repeat(ends + reach, states))
    return earliest.clip(0), latest.clip(None, ends[-1])


@njit(cache=True, nogil=True)
def forward_backward(
    observed: Floats, coefficients: Floats, mean: Floats, variance: Floats, earliest: Ints, latest: Ints
) -> tuple[float, Floats, Floats]:
    """The log likelihood, each state's expected statistics, and (2, states) its expected length and square.

    `observed` is (frames, statistics) and `coefficients` (states, statistics); see `gaussians`.
    `mean` and `variance` are those of each state's length in frames.
    """
    states, width = len(coefficients), (latest[1:] - earliest[:-1]).max() + 1
    # Row k of each table starts at frame earliest[k].
    emitted, lasting = np.empty((states, width)), np.empty((states, width))
    forward, terms = np.zeros((states + 1, width)), np.empty(width)
    for state in range(states):
        first = earliest[state]
        _running_likelihood(observed[first : latest[state + 1]], coefficients[state], emitted[state])
        constant = np.log(2 * np.pi * variance[state])
        for length in range(latest[state + 1] - first + 1):
            lasting[state, length] = -(constant + (length - mean[state]) ** 2 / variance[state]) / 2
        lasting[state, 0] += SKIP
        for end in range(earliest[state + 1] - first, latest[state + 1] - first + 1):
            starts, best, total = min(end, latest[state] - first) + 1, -np.inf, 0.0
            for start in range(starts):
                terms[start] = forward[state, start] - emitted[state, start] + lasting[state, end - start]
                best = max(best, terms[start])
            for start in range(starts):
                if terms[start] > best - NEGLIGIBLE:
                    total += np.exp(terms[start] - best)
            forward[state + 1, end + first - earliest[state + 1]] = emitted[state, end] + best + np.log(total)

    # Going back, the probability of each boundary is shared out among the boundaries that led to it.
    sums, lengths = np.zeros(coefficients.shape, np.float32), np.zeros((2, states))
    posterior = np.zeros((states + 1, width))
    posterior[states, 0] = 1
    for state in range(states - 1, -1, -1):
        first, shift = earliest[state], earliest[state + 1] - earliest[state]
        change = np.zeros(latest[state + 1] - first + 1)  # in the probability of being in this state
        for end in range(shift, len(change)):
            if posterior[state + 1, end - shift] < np.exp(-NEGLIGIBLE):
                continue
            rest = emitted[state, end] - forward[state + 1, end - shift]
            for start in range(min(end, latest[state] - first) + 1):
                share = forward[state, start] - emitted[state, start] + lasting[state, end - start] + rest
                if share > -NEGLIGIBLE:
                    share = np.exp(share) * posterior[state + 1, end - shift]
                    posterior[state, start] += share
                    change[start] += share
                    change[end] -= share
                    lengths[0, state] += share * (end - start)
                    lengths[1, state] += share * (end - start) ** 2
        _add_weighted(observed[first : latest[state + 1]], np.cumsum(change), sums[state])
    return forward[states, 0], sums, lengths


@njit(cache=True, fastmath=True)
def _running_likelihood(observed: Floats, coefficients: Floats, running: Floats) -> None:
    running[0] = 0
    for frame in range(len(observed)):
        total = np.float32(0)
        for index in range(len(coefficients)):
            total += observed[frame, index] * coefficients[index]
        running[frame + 1] = running[frame] + total


@njit(cache=True, fastmath=True)
def _add_weighted(observed: Floats, weights: Floats, sums: Floats) -> None:
    for frame in range(len(observed)):
        weight = np.float32(weights[frame])
        if weight > 1e-6:
            for index in range(len(sums)):
                sums[index] += weight * observed[frame, index]
