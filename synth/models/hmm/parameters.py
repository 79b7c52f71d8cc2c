"""Everything that a set of trained HSMMs consists of, and its form on disk."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from articulatory.core.arrays import Floats, Ints
from synth.models.hmm.gaussians import Gaussians

STATES = 5
DURATION = "state_duration"  # the Gaussians over a phone's five state lengths
DURATION_UNIT = 5  # frames; with the variance floor, no length is surer than half a frame
NEIGHBOURS = 2  # on each side


def with_neighbours(context: Floats) -> Floats:
    """(phones, features) to (phones, 5 * features): each phone, then its neighbours, nearest first."""
    offsets = sorted(range(-NEIGHBOURS, NEIGHBOURS + 1), key=abs)
    rows = (np.arange(len(context))[:, None] + offsets).clip(0, len(context) - 1)
    return context[rows].reshape(len(context), len(offsets) * context.shape[1])


@dataclass(frozen=True, eq=False)
class Forest:
    """Binary trees in one table of nodes, so that one descent serves them all."""

    roots: Ints  # (trees,)
    column: Ints  # (nodes,) which value of `with_neighbours` a node asks about
    threshold: Floats  # (nodes,)
    child: Ints  # (nodes,) where "no" leads; "yes" is the next node. A leaf holds ~(its number).

    def is_sound(self) -> bool:
        """Whether every descent ends in a leaf."""
        nodes = np.arange(len(self.child))
        onward = (self.child < 0) | ((self.child > nodes) & (self.child < len(nodes) - 1))
        return len(self.column) == len(self.threshold) == len(nodes) and bool(onward.all())

    def leaves(self, context: Floats) -> Ints:
        """(phones, trees) the number of the leaf that each phone reaches."""
        values = with_neighbours(context)
        nodes = np.tile(self.roots, len(values))
        moving = np.arange(len(nodes))
        while len(moving := moving[self.child[nodes[moving]] >= 0]):
            at = nodes[moving]
            answers = values[moving // len(self.roots), self.column[at]] > self.threshold[at]
            nodes[moving] = self.child[at] + answers
        return ~self.child[nodes].reshape(len(values), len(self.roots))


@dataclass(frozen=True, eq=False)
class Scaling:
    """How a stream's values and deltas, (3 * size,), vary over the corpus."""

    centre: Floats
    spread: Floats
    global_variance: Floats  # (size,) within the speech of one utterance, on average


@dataclass(frozen=True, eq=False)
class Parameters:
    scalings: dict[str, Scaling]  # by stream; VOICING is part of LOG_F0
    forest: Forest  # STATES trees for each stream in turn, then one for the durations
    gaussians: dict[str, Gaussians]  # by stream, and DURATION

    def leaves(self, context: Floats) -> dict[str, Ints]:
        """Which Gaussians the phones use: one per state for a stream, one per phone for DURATION."""
        leaves = self.forest.leaves(context)
        by_stream = np.split(leaves, range(STATES, leaves.shape[1], STATES), axis=1)
        return {name: part.ravel() for name, part in zip([*self.scalings, DURATION], by_stream, strict=True)}

    def state_lengths(self, leaves: dict[str, Ints]) -> tuple[Floats, Floats]:
        """(phones, STATES) mean and variance, in frames."""
        durations, used = self.gaussians[DURATION], leaves[DURATION]
        unit = np.float64(DURATION_UNIT)
        return durations.mean[used] * unit, durations.variance[used] * unit**2

    def to_arrays(self) -> dict[str, Floats]:
        arrays = {"streams": np.array(list(self.scalings))} | arrays_of(self.forest, "forest")
        for name, part in [*self.scalings.items(), *self.gaussians.items()]:
            arrays |= arrays_of(part, name)
        return arrays

    @classmethod
    def from_arrays(cls, arrays: dict[str, Floats]) -> "Parameters":
        """Raises KeyError or ValueError if the arrays are not those of `to_arrays`."""
        names, forest = arrays["streams"].tolist(), built_from(arrays, "forest", Forest)
        scalings = {name: built_from(arrays, name, Scaling) for name in names}
        gaussians = {name: built_from(arrays, name, Gaussians) for name in [*names, DURATION]}
        if not forest.is_sound() or len(forest.roots) != STATES * len(names) + 1:
            raise ValueError("its decision trees are broken")
        for name, part in gaussians.items():
            sizes = {len(scalings[name].centre), len(scalings[name].spread)} if name in names else {STATES}
            if {part.mean.shape, part.variance.shape} != {(len(part.presence), size) for size in sizes}:
                raise ValueError(f"the arrays of {name} differ in size")
        return cls(scalings, forest, gaussians)


def arrays_of(part: Any, prefix: str) -> dict[str, Floats]:
    """The arrays of a dataclass in 32 bits, named for an .npz file."""
    arrays = {f"{prefix}.{field.name}": getattr(part, field.name) for field in fields(part)}
    return {name: values.astype(f"{values.dtype.kind}4") for name, values in arrays.items()}


def built_from(arrays: dict[str, Floats], prefix: str, kind: Any) -> Any:
    return kind(*(arrays[f"{prefix}.{field.name}"] for field in fields(kind)))
