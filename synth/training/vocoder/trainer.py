"""Fitting the vocoder's network to a speaker's recordings."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from articulatory.core.timing import FRAME_RATE
from synth.audio.trained_vocoder import NETWORK, sources
from synth.models.interface import Example
from synth.models.network.batches import Batch, groups
from synth.models.network.epochs import Objective, fit
from synth.models.network.trainer import MOST_THREADS
from synth.onnx.export import adopt_weights, export
from synth.training.vocoder.loss import waveform_error
from synth.training.vocoder.network import VocoderNetwork, synthesize
from synth.training.vocoder.segments import SEGMENT

BATCH = 6  # segments
MARGIN = 4  # frames at either end of a segment, which lack their neighbours' sound
SHIFTS = 12  # places in the cycle that are tried for the pulse
LEARNING_RATE, WEIGHT_DECAY = 0.003, 0.05


def fit_vocoder(
    folder: Path,
    training: list[Example],
    validation: list[Example],
    *,
    epochs: int,
    start: Path | None,
    threads: int,
) -> None:
    """Write NETWORK into `folder`, from `segments`, adapting the network in the file `start` if given."""
    torch.set_num_threads(min(threads, MOST_THREADS))
    torch.manual_seed(0)
    sample = training[:: len(training) // 200 + 1]
    inputs = torch.from_numpy(np.vstack([example.streams["inputs"] for example in sample]))
    network, checkpoint = VocoderNetwork(inputs), folder / "vocoder.checkpoint"
    if start:
        adopt_weights(network, start)
    objective_error = partial(error, training[0].streams["audio"].shape[1])
    shift = _face_the_recordings(network, objective_error, sample)
    fit(
        network,
        Objective(partial(batches, shift), objective_error),
        training,
        validation or sample,
        epochs=epochs,
        learning_rate=LEARNING_RATE,
        weight_decay=WEIGHT_DECAY,
        muon=True,
        seed=0,
        checkpoint=checkpoint,
    )
    export(network, {"inputs": inputs[:SEGMENT]}, folder / NETWORK)
    checkpoint.unlink()


@torch.no_grad()
def _face_the_recordings(
    network: VocoderNetwork, error: Callable[[Tensor, Tensor], Tensor], sample: list[Example]
) -> float:
    """Give the pulses the recordings' polarity, and return the share of a cycle that best places them.

    Both depend on the microphone, and the gradient does not lead out of a wrong one.
    """
    voiced = sorted(sample, key=lambda example: -example.streams["inputs"][:, -1].sum())[:BATCH]
    placed = {shift: next(batches(shift, voiced)) for shift in np.arange(SHIFTS) / SHIFTS}
    errors: dict[tuple[float, bool], float] = {}
    for inverted in (False, True):
        curves = network(*placed[0].inputs.values())
        errors |= {(shift, inverted): float(error(curves, each.target)[0]) for shift, each in placed.items()}
        network.invert()
    shift, inverted = min(errors, key=errors.__getitem__)
    if inverted:
        network.invert()
    return shift


def batches(shift: float, examples: Iterable[Example]) -> Iterator[Batch]:
    """Each frame's target is its inputs, then its audio, then the cycles before, at and after it."""
    for group in groups(examples, BATCH * SEGMENT):
        rows = []
        for example in group:
            cycles = example.streams["cycles"] - np.floor(example.streams["cycles"][0]) + shift
            around = np.lib.stride_tricks.sliding_window_view(cycles, 3)
            rows.append(
                np.hstack([example.streams["inputs"], example.streams["audio"], around], dtype=np.float32)
            )
        inputs = np.vstack([example.streams["inputs"] for example in group])
        yield Batch(
            {"inputs": torch.from_numpy(inputs)}, torch.from_numpy(np.vstack(rows)), torch.ones(len(inputs))
        )


def error(hop: int, curves: Tensor, target: Tensor) -> Tensor:
    """(frames,) the batch's error, for each of its frames."""
    inputs, audio, around = target.tensor_split([-hop - 3, -3], 1)
    random = np.random.default_rng(int(torch.randint(1 << 31, ())))
    segments = around.view(-1, SEGMENT, 3).cpu().double().numpy()
    cycles = np.hstack([segments[:, :, 0], segments[:, -1, 1:]])
    noises = random.standard_normal((2, len(cycles), 2, (SEGMENT + 1) * hop), np.float32)
    drawn = np.array([[sources(each, hop, draw[at]) for at, each in enumerate(cycles)] for draw in noises])
    excitation = torch.from_numpy(drawn).to(curves.device).movedim(2, 0)
    draws = synthesize(inputs, curves, excitation[0, 0], excitation[1:], hop)
    inner = slice(MARGIN * hop, -MARGIN * hop)
    recorded = audio.reshape(len(cycles), -1)
    return waveform_error(draws[..., inner], recorded[:, inner], hop * FRAME_RATE).expand(len(curves))
