"""Speaking and moving with trained HSMMs. Needs neither torch nor numba."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.core.errors import InputError
from articulatory.core.files import read_arrays
from articulatory.core.timing import FRAME_RATE
from synth.models.hmm.parameters import STATES, Parameters
from synth.models.interface import Example
from synth.models.paramgen import generate_parameters, restore_variance
from synth.streams import LOG_F0, VOICING, Frames, Stream

FILE = "hmm.npz"


class Hmm:
    """A TrajectoryModel."""

    def __init__(self, folder: Path, streams: Sequence[Stream]) -> None:
        self.streams = {stream.name: stream for stream in streams}
        arrays = read_arrays(folder / FILE)
        try:
            self.parameters = Parameters.from_arrays(arrays)
        except (KeyError, ValueError) as error:
            raise InputError(f"{folder / FILE}: damaged, or not an HMM ({error}).") from error
        if missing := self.streams.keys() - {VOICING, *self.parameters.scalings}:
            raise InputError(f"{folder / FILE}: the HMM has no {', '.join(sorted(missing))}.")

    def durations(self, context: Floats) -> Floats:
        mean, _ = self.parameters.state_lengths(self.parameters.leaves(context))
        return mean.sum(axis=1) / FRAME_RATE

    def generate(self, context: Floats, frames: Ints, *, global_variance: bool = False) -> Frames:
        leaves = self.parameters.leaves(context)
        lengths = share_frames(frames, *self.parameters.state_lengths(leaves)).ravel()
        generated = {}
        for name, scaling in self.parameters.scalings.items():
            gaussians, used = self.parameters.gaussians[name], np.repeat(leaves[name], lengths)
            presence = gaussians.presence[used, None]
            # A state has a say in the pitch as far as it is voiced, so the contour bridges unvoiced ones.
            trajectory = generate_parameters(
                gaussians.mean[used] * scaling.spread + scaling.centre,
                gaussians.variance[used] * scaling.spread**2 / presence,
            )
            if global_variance and self.streams[name].sharpen:
                speech = Example(context, frames, {}).speech
                trajectory = restore_variance(trajectory, scaling.global_variance, speech)
            generated[name] = trajectory
            if name == LOG_F0:
                generated[VOICING] = presence.astype(np.float32)
        return {name: generated[name] for name in self.streams}


def share_frames(frames: Ints, mean: Floats, variance: Floats) -> Ints:
    """(phones, STATES) the likeliest state lengths that add up to each phone's `frames`.

    States stretch in proportion to their variance (Yoshimura et al. 1998), but keep one frame each;
    in a phone too short for that they keep an equal share.
    """
    total = frames[:, None]
    least = np.minimum(total / STATES, 1)
    free = np.ones(mean.shape, bool)
    for _ in range(STATES):
        spare = total - np.where(free, mean, least).sum(axis=1, keepdims=True)
        stretch = spare / (variance * free).sum(axis=1, keepdims=True).clip(1e-9)
        lengths = np.where(free, mean + stretch * variance, least)
        free &= lengths > least
    return np.diff(np.floor(np.cumsum(lengths, axis=1) + 0.5).astype(int), prepend=0)
