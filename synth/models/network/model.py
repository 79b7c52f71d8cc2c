"""Running exported networks, without torch."""

from functools import cached_property
from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.core.files import read_arrays
from articulatory.core.phones import PAUSE, features
from synth.models.interface import EDGE_SILENCE
from synth.onnx.runtime import OnnxNetwork
from synth.streams import VOICING, Frames, Stream

TRAJECTORY, DURATION, STATISTICS = "trajectory.onnx", "duration.onnx", "statistics.npz"
POSITION_SIZE = 8
_LONGEST = 120  # frames; a longer phone, such as a long silence, is presented as this long


def network_inputs(context: Floats, frames: Ints, stride: int) -> tuple[Floats, Ints, Floats]:
    """Each phone's context and duration; then, every `stride` frames, the current phone and the place in it.

    The shapes are (phones, features + 2), (steps,) and (steps, POSITION_SIZE). Column 0 of the last is the
    share of the phone that has passed.
    """
    ends = np.cumsum(frames)
    middles = np.minimum(np.arange(0, ends[-1], stride) + stride / 2, ends[-1] - 0.5)
    phone = np.searchsorted(ends, middles, side="right")
    remaining = ends[phone] - middles
    passed = frames[phone] - remaining
    decays = [np.exp(-time / scale) for time in (passed, remaining) for scale in (2, 6, 18)]
    length = np.minimum(frames, _LONGEST)
    lengths = np.column_stack([np.log1p(length) - 2.8, np.sqrt(length) / 2 - 2])
    position = np.column_stack([passed / frames[phone], lengths[phone, 0], *decays])
    return np.hstack([context, lengths]).astype(np.float32), phone, position.astype(np.float32)


class NetworkModel:
    """A TrajectoryModel."""

    def __init__(self, folder: Path, streams: tuple[Stream, ...]) -> None:
        self.folder, self.streams = folder, streams
        self.statistics = read_arrays(folder / STATISTICS)
        self.trajectory = OnnxNetwork(folder / TRAJECTORY)

    @cached_property
    def duration(self) -> OnnxNetwork:
        return OnnxNetwork(self.folder / DURATION)

    def durations(self, context: Floats) -> Floats:
        return self.duration(_with_pause(context))[:-1, 0]

    def generate(self, context: Floats, frames: Ints, *, global_variance: bool = False) -> Frames:
        inputs = network_inputs(
            _with_pause(context), np.append(frames, EDGE_SILENCE), int(self.statistics["stride"])
        )
        output = self.trajectory(*inputs)[: frames.sum()]
        if "variances" in self.statistics:
            from synth.models.paramgen import generate_parameters

            output = generate_parameters(output, self.statistics["variances"])
        if global_variance:
            centre = self.statistics["centre"]
            output = centre + (output - centre) * self.statistics["gain"]
        edges = np.cumsum([stream.size for stream in self.streams])[:-1]
        values = dict(zip((stream.name for stream in self.streams), np.split(output, edges, 1), strict=True))
        if VOICING in values:
            values[VOICING] = values[VOICING].clip(0, 1)
        return values


def _with_pause(context: Floats) -> Floats:
    """In training, the next utterance's pause follows each one. A network has never seen a bare end."""
    pause = features(PAUSE)
    return np.vstack([context, np.pad(pause, (0, context.shape[1] - len(pause)))])
