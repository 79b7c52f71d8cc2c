"""The steps of HSMM training. Each is one pass over the examples, and keeps only sums."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from articulatory.core.arrays import Floats, Ints
from synth.models.hmm.clustering import Grower
from synth.models.hmm.forward_backward import boundary_limits, forward_backward
from synth.models.hmm.gaussians import Gaussians, statistics
from synth.models.hmm.parameters import DURATION, DURATION_UNIT, STATES, Parameters, Scaling, with_neighbours
from synth.models.interface import Example
from synth.models.paramgen import with_deltas
from synth.streams import LOG_F0, VOICING


@dataclass(frozen=True, eq=False)
class Occupancy:
    """How one utterance's frames fall to its states."""

    context: Floats
    sums: dict[str, Floats]  # by stream (states, statistics); for DURATION (phones, statistics)
    lengths: Floats  # (phones, STATES) expected frames
    likelihood: float = 0.0


def measure_scalings(examples: Iterable[Example], names: Sequence[str]) -> dict[str, Scaling]:
    moments: dict[str, Floats] = {}
    variances: dict[str, Floats] = {}
    for example in examples:
        for name in names:
            values = example.streams[name]
            dynamic = with_deltas(values).astype(float)
            dynamic = dynamic[np.isfinite(dynamic).all(axis=1)]
            counted = np.full(dynamic.shape[1], len(dynamic))
            moments[name] = moments.get(name, 0) + np.array([counted, dynamic.sum(0), (dynamic**2).sum(0)])
            spoken = values[example.speech & np.isfinite(values).all(axis=1)]
            total = variances.setdefault(name, np.zeros(values.shape[1] + 1))
            if len(spoken):
                total += np.append(spoken.var(axis=0), 1)
    scalings = {}
    for name, (count, values, squares) in moments.items():
        centre = values / count.clip(1)
        spread = np.sqrt((squares / count.clip(1) - centre**2).clip(1e-10))
        variance = variances[name][:-1] / max(variances[name][-1], 1)
        scalings[name] = Scaling(*(part.astype(np.float32) for part in (centre, spread, variance)))
    return scalings


def observe(example: Example, scalings: dict[str, Scaling]) -> Floats:
    """(frames, statistics) of all streams side by side."""
    parts = []
    for name, scaling in scalings.items():
        values = (with_deltas(example.streams[name]) - scaling.centre) / scaling.spread
        has_spaces = name == LOG_F0 and VOICING in example.streams
        parts.append(statistics(values, example.streams[VOICING][:, 0] > 0.5 if has_spaces else True))
    return np.hstack(parts)


def even_occupancy(example: Example, scalings: dict[str, Scaling]) -> Occupancy:
    """Each phone cut into equal states: where training starts."""
    edges = np.rint(np.outer(example.frames, np.linspace(0, 1, STATES + 1))).astype(int)
    lengths = np.diff(edges).ravel()
    observed = observe(example, scalings)
    sums = np.zeros((len(lengths), observed.shape[1]), np.float32)
    sums[lengths > 0] = np.add.reduceat(observed, (np.cumsum(lengths) - lengths)[lengths > 0])
    return _occupancy(example, scalings, sums, np.array([lengths, lengths**2]), 0)


def expected_occupancy(
    example: Example, model: Parameters, reach: int, leaves: dict[str, Ints] | None = None
) -> Occupancy:
    """The expectation over all paths on which no phone boundary moves more than `reach` frames."""
    leaves = leaves or model.leaves(example.context)
    mean, variance = model.state_lengths(leaves)
    likelihood, sums, lengths = forward_backward(
        observe(example, model.scalings),
        np.hstack([model.gaussians[name].coefficients[leaves[name]] for name in model.scalings]),
        mean.ravel(),
        variance.ravel(),
        *boundary_limits(example.frames, STATES, reach),
    )
    return _occupancy(example, model.scalings, sums, lengths, likelihood)


def _occupancy(
    example: Example, scalings: dict[str, Scaling], sums: Floats, lengths: Floats, likelihood: float
) -> Occupancy:
    ends = list(accumulate(2 + 2 * len(scaling.centre) for scaling in scalings.values()))
    by_stream = dict(zip(scalings, np.split(sums, ends[:-1], axis=1), strict=True))
    length, square = lengths.reshape(2, -1, STATES)
    present = np.tile([1, 0], (len(length), 1))
    by_stream[DURATION] = np.hstack([present, length / DURATION_UNIT, square / DURATION_UNIT**2])
    return Occupancy(example.context, by_stream, length, likelihood)


def cluster(
    occupancies: Iterable[Occupancy], scalings: dict[str, Scaling], mdl_factor: float, *, neighbours: bool
) -> Parameters:
    """Tie the states afresh, with or without questions about the neighbouring phones."""
    kept = list(occupancies)
    grower = Grower(np.vstack([with_neighbours(one.context) if neighbours else one.context for one in kept]))
    gaussians = {}
    for name, trees in [*((name, STATES) for name in scalings), (DURATION, 1)]:
        leaves: list[Floats] = []
        for tree in range(trees):
            sums = np.vstack([one.sums[name][tree::trees] for one in kept])
            leaves += list(grower.grow(sums, mdl_factor, first_leaf=len(leaves)))
        gaussians[name] = Gaussians.estimate(np.array(leaves))
    return Parameters(scalings, grower.forest(), gaussians)


def reestimate(examples: Iterable[Example], model: Parameters, reach: int) -> tuple[Parameters, float]:
    """One step of embedded re-estimation. Also returns the log likelihood per frame before the step."""
    totals: dict[str, Floats] = {
        name: np.zeros(part.coefficients.shape) for name, part in model.gaussians.items()
    }
    likelihood, frames = 0.0, 0
    for example in examples:
        leaves = model.leaves(example.context)
        occupancy = expected_occupancy(example, model, reach, leaves)
        for name, total in totals.items():
            # On flat indices, add.at is several times faster than on rows.
            cells = leaves[name][:, None] * total.shape[1] + np.arange(total.shape[1])
            np.add.at(total.ravel(), cells.ravel(), occupancy.sums[name].astype(float).ravel())
        likelihood += occupancy.likelihood
        frames += example.frames.sum()
    gaussians = {name: Gaussians.estimate(total) for name, total in totals.items()}
    return replace(model, gaussians=gaussians), likelihood / frames
