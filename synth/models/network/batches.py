"""Utterances joined end to end into batches. They meet in their pauses, so they need no padding between."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import torch

from articulatory.core.arrays import Floats
from articulatory.core.timing import FRAME_RATE
from synth.models.interface import Example
from synth.models.network.model import network_inputs
from synth.models.paramgen import with_deltas
from synth.streams import Stream

PAUSE_WEIGHT = 0.3  # pauses hold breaths and swallowing, which no context predicts


@dataclass(frozen=True)
class Batch:
    inputs: dict[str, torch.Tensor]
    target: torch.Tensor  # (rows, outputs)
    weight: torch.Tensor  # (rows,), 0 where the target is unknown

    def to(self, device: torch.device) -> "Batch":
        inputs = {name: tensor.to(device) for name, tensor in self.inputs.items()}
        return Batch(inputs, self.target.to(device), self.weight.to(device))

    def scattered(self, size: int) -> Iterator["Batch"]:
        """Its frames in small batches and random order, for a network that sees each frame alone."""
        for rows in torch.randperm(len(self.target)).split(size):
            inputs = self.inputs | {name: self.inputs[name][rows] for name in ("phone", "position")}
            yield Batch(inputs, self.target[rows], self.weight[rows])


def groups(examples: Iterable[Example], frames: int) -> Iterator[list[Example]]:
    """Runs of examples that hold about this many frames."""
    group, size = [], 0
    for example in examples:
        group.append(example)
        size += int(example.frames.sum())
        if size >= frames:
            yield group
            group, size = [], 0
    if group:
        yield group


def stretched(example: Example, share: float, random: np.random.Generator) -> Example:
    """Each phone at a slightly different pace, so that no utterance can be known by its durations."""
    if not share:
        return example
    lengths = example.frames * np.exp(random.normal(0, share, len(example.frames)))
    old, new = (np.rint(np.cumsum([0, *each])).astype(int) for each in (example.frames, lengths))
    source = np.interp(np.arange(new[-1]) + 0.5, new, old).astype(int).clip(0, old[-1] - 1)
    return Example(
        example.context, np.diff(new), {name: each[source] for name, each in example.streams.items()}
    )


def stacked(example: Example, streams: tuple[Stream, ...], *, deltas: bool) -> Floats:
    """(frames, outputs): the streams side by side."""
    values = np.hstack([example.streams[stream.name] for stream in streams])
    return (with_deltas(values) if deltas else values).astype(np.float32)


def trajectory_batch(group: list[Example], streams: tuple[Stream, ...], stride: int, deltas: bool) -> Batch:
    frames = np.concatenate([example.frames for example in group])
    context, phone, position = network_inputs(np.vstack([each.context for each in group]), frames, stride)
    target = np.vstack([stacked(example, streams, deltas=deltas) for example in group])
    weight = np.where(np.concatenate([example.speech for example in group]), 1, PAUSE_WEIGHT)
    weight = (weight * np.isfinite(target).all(axis=1)).astype(np.float32)
    inputs = {
        "context": _padded(context, 64),
        "phone": _padded(phone, 128),
        "position": _padded(position, 128),
    }
    return Batch(inputs, _padded(np.nan_to_num(target), 128 * stride), _padded(weight, 128 * stride))


def duration_batch(group: list[Example]) -> Batch:
    weights = []
    for example in group:
        weight = np.where(example.spoken, 1, PAUSE_WEIGHT).astype(np.float32)
        weight[[0, -1]] *= weight[[0, -1]] == 1  # the silence around a recording is not part of speech
        weights.append(weight)
    seconds = np.concatenate([example.frames for example in group]).astype(np.float32) / FRAME_RATE
    inputs = {"context": _padded(np.vstack([example.context for example in group]), 64)}
    return Batch(inputs, _padded(seconds[:, None], 64), _padded(np.concatenate(weights), 64))


def _padded(array: Floats, multiple: int) -> torch.Tensor:
    """Zero rows up to a multiple. The CPU backend compiles and keeps a kernel for each length it meets."""
    return torch.from_numpy(np.pad(array, [(0, -len(array) % multiple)] + [(0, 0)] * (array.ndim - 1)))
