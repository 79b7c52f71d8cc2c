"""What a model has to beat: the speaker's mean, each phone's mean, and another model moved into place."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.phones import PAUSE
from articulatory.core.timeline import Timeline
from articulatory.core.timing import FRAME_RATE
from synth.evaluation.scoring import System
from synth.models.interface import Example
from synth.streams import Frames

References: TypeAlias = Iterable[tuple[Timeline, Example]]
# For a phone (None: all speech) and a stream, (2, stream size): the sum and the number of its values.
Sums: TypeAlias = dict[tuple[str | None, str], Floats]
_SECONDS = "seconds"  # counted like a stream, with one value for each phone


class Means:
    """Of some references. With `leave_out`, the scored ones are among them, and none predicts itself."""

    def __init__(self, references: References, *, leave_out: bool = False) -> None:
        self.leave_out = leave_out
        self.sums: Sums = {}
        for reference in references:
            for key, sums in _sums(*reference).items():
                self.sums[key] = self.sums.get(key, 0) + sums

    def system(self, *, by_phone: bool, durations: bool = False) -> System:
        """A phone that the references lack gets the mean of all speech."""

        def predict(timeline: Timeline, example: Example) -> tuple[Frames, Floats | None]:
            own = _sums(timeline, example) if self.leave_out else {}

            def mean(label: str | None, stream: str, size: int) -> Floats:
                total, count = self.sums.get((label, stream), np.zeros((2, size))) - own.get(
                    (label, stream), 0
                )
                if count.all():
                    return total / count
                return np.full(size, np.nan) if label is None else mean(None, stream, size)

            labels = [phone.label if by_phone else None for phone in timeline.phones]
            sizes = {name: values.shape[1] for name, values in example.streams.items()} | {_SECONDS: 1}
            rows = {name: np.array([mean(label, name, sizes[name]) for label in labels]) for name in sizes}
            seconds = rows.pop(_SECONDS)[:, 0]
            streams = {name: values.repeat(example.frames, axis=0) for name, values in rows.items()}
            return streams, seconds if durations else None

        return predict


def centred(system: System, references: References, *, leave_out: bool = False) -> System:
    """With each coil moved by its mean error on the references, as another speaker's coils must be."""

    def errors(timeline: Timeline, example: Example, predicted: Frames) -> Example:
        found = {
            name: values - predicted[name][: len(values)]
            for name, values in example.streams.items()
            if name in predicted
        }
        return replace(example, streams=found)

    pairs = ((timeline, errors(timeline, each, system(timeline, each)[0])) for timeline, each in references)
    offset = Means(pairs, leave_out=leave_out).system(by_phone=False)

    def predict(timeline: Timeline, example: Example) -> tuple[Frames, None]:
        predicted = system(timeline, example)[0]
        shifts = offset(timeline, errors(timeline, example, predicted))[0]
        return {name: predicted[name][: len(shift)] + shift for name, shift in shifts.items()}, None

    return predict


def _sums(timeline: Timeline, example: Example) -> Sums:
    sums: Sums = defaultdict(lambda: np.zeros((2, 1)))
    ends = np.cumsum(example.frames)
    for phone, frames, end in zip(timeline.phones, example.frames, ends, strict=True):
        parts = {name: values[end - frames : end] for name, values in example.streams.items()}
        for name, values in (parts | {_SECONDS: np.array([[frames / FRAME_RATE]])}).items():
            found = np.stack([np.nansum(values, axis=0, dtype=float), np.isfinite(values).sum(axis=0)])
            for label in (PAUSE,) if phone.label == PAUSE else (phone.label, None):
                sums[label, name] = sums[label, name] + found
    return sums
