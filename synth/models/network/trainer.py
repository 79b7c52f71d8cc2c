"""Training the duration and trajectory networks of one model."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch

from articulatory.core.arrays import Floats
from articulatory.core.files import write_arrays, write_text
from synth.models.interface import CURVES, Example, Task, Trainer
from synth.models.network import layers
from synth.models.network.batches import Batch, duration_batch, groups, stacked, trajectory_batch
from synth.models.network.epochs import Batches, Objective, fit
from synth.models.network.model import DURATION, STATISTICS, TRAJECTORY, NetworkModel
from synth.onnx.export import adopt_weights, export
from synth.streams import LOG_F0, VOICING, Stream

BATCH_FRAMES = 8000
SEEDS = 16  # for each value of the setting, so that no two runs' members share one
FEWEST_STEPS = 25  # in an epoch; a small corpus gets smaller batches
MOST_THREADS = 8  # the batches are too small to keep more busy
SAMPLE = 200  # utterances from which statistics are taken


class NetworkTrainer(Trainer):
    """The default network. A subclass replaces the parts in which another network differs."""

    kind, adapts = "network", True
    deltas = False  # whether it also predicts deltas, from which smooth trajectories are generated
    muon = True  # else Adam

    def duration_network(self, features: int) -> torch.nn.Module:
        return layers.Durations(layers.phone_encoder(features, 128, 4, 0.3), 128, 0)

    def trajectory_network(
        self, features: int, mean: torch.Tensor, deviation: torch.Tensor
    ) -> torch.nn.Module:
        """From the `network_inputs` to (frames, outputs), where the outputs have this mean and deviation."""
        size = {name: getattr(self.settings, name) for name in ("width", "depth", "stride", "dropout")}
        return layers.Convolutional(features, mean, deviation, **size)

    def objective(self, streams: tuple[Stream, ...], batches: Batches, deviation: torch.Tensor) -> Objective:
        return Objective(batches, partial(stream_error, streams), self.settings.stretch)

    def learning_rate(self, adapting: bool) -> float:
        return self.settings.learning_rate * (0.25 if adapting else 1)

    def train(self, task: Task, folder: Path, start: Path | None = None) -> None:
        torch.set_num_threads(min(task.threads, MOST_THREADS))
        settings, chosen = self.settings, np.unique(np.linspace(0, len(task.training) - 1, SAMPLE, dtype=int))
        sample = [task.training[int(at)] for at in chosen]
        features = sample[0].context.shape[1]
        frames = len(task.training) * np.mean([example.frames.sum() for example in sample])
        size = min(BATCH_FRAMES, int(frames / FEWEST_STEPS))
        curves = {}

        def learn(members: list[torch.nn.Module], objective: Objective, name: str) -> None:
            network = layers.Ensemble(members) if len(members) > 1 else members[0]
            if start:
                adopt_weights(network, start / name)
            for number, member in enumerate(members):
                title = f"{Path(name).stem}-{number + 1}"
                curves[title] = fit(
                    member,
                    objective,
                    task.training,
                    task.validation or sample,
                    epochs=settings.epochs,
                    learning_rate=self.learning_rate(bool(start)),
                    weight_decay=settings.weight_decay,
                    muon=self.muon,
                    seed=settings.seed * SEEDS + number,
                    checkpoint=folder / f"{title}.checkpoint",
                    converge=settings.converge,
                )
            export(network, next(objective.batches(sample[:1])).inputs, folder / name)

        def batches(examples: Iterable[Example]) -> Iterator[Batch]:
            for group in groups(examples, size):
                yield trajectory_batch(group, task.streams, settings.stride, self.deltas)

        if task.durations:
            torch.manual_seed(settings.seed)
            objective = Objective(
                lambda examples: map(duration_batch, groups(examples, size)),
                lambda output, target: 100 * (output.sqrt() - target.sqrt()).square()[:, 0],
            )
            learn([self.duration_network(features)], objective, DURATION)

        mean, deviation = moments(
            stacked(one, task.streams, deltas=self.deltas)[one.speech] for one in sample
        )
        centre, spread = torch.from_numpy(mean), torch.from_numpy(deviation)
        torch.manual_seed(settings.seed)
        members = [self.trajectory_network(features + 2, centre, spread) for _ in range(settings.members)]
        learn(members, self.objective(task.streams, batches, spread), TRAJECTORY)

        statistics = {"stride": np.array(settings.stride)} | (
            {"variances": deviation**2} if self.deltas else {}
        )
        write_arrays(folder / STATISTICS, statistics)
        write_arrays(
            folder / STATISTICS, statistics | variance_gain(NetworkModel(folder, task.streams), sample)
        )
        write_text(folder / CURVES, json.dumps(curves))
        for checkpoint in folder.glob("*.checkpoint"):
            checkpoint.unlink()


def stream_error(streams: tuple[Stream, ...], output: torch.Tensor, target: torch.Tensor) -> torch.Tensor:
    """(frames,) weighted Euclidean distances, which is what the scores measure: dB, mm."""
    names, sizes = [stream.name for stream in streams], [stream.size for stream in streams]
    differences = (output - target).split(sizes, 1)
    total = torch.zeros_like(output[:, 0])
    for stream, difference in zip(streams, differences, strict=True):
        error = difference.square().sum(1)
        if stream.name != VOICING:  # whose squared error makes it a probability
            error = (error + 1e-6).sqrt()
        if stream.name == LOG_F0 and VOICING in names:
            error = error * (0.2 + 0.8 * target.split(sizes, 1)[names.index(VOICING)][:, 0])
        total = total + stream.weight * error
    return total


def moments(chunks: Iterable[Floats]) -> tuple[Floats, Floats]:
    """The mean and standard deviation of each column, leaving out NaN."""
    sums = [
        (np.isfinite(each).sum(0), np.nansum(each, 0, float), np.nansum(each**2, 0, float)) for each in chunks
    ]
    count, total, squares = np.sum(sums, axis=0)
    mean = total / np.maximum(count, 1)
    deviation = np.sqrt(np.maximum(squares / np.maximum(count, 1) - mean**2, 1e-8))
    return mean.astype(np.float32), deviation.astype(np.float32)


def variance_gain(model: NetworkModel, sample: Sequence[Example]) -> dict[str, Floats]:
    """How to stretch generated speech towards the variance of natural speech, which a mean lacks.

    The stretch is about the corpus's centre, not each sentence's, so that a single word stays itself.
    """

    def generated(example: Example) -> Example:
        return Example(example.context, example.frames, model.generate(example.context, example.frames))

    centre, natural = moments(stacked(each, model.streams, deltas=False)[each.speech] for each in sample)
    _, smooth = moments(stacked(generated(each), model.streams, deltas=False)[each.speech] for each in sample)
    sharpened = np.concatenate([np.full(stream.size, stream.sharpen) for stream in model.streams])
    return {
        "centre": centre,
        "gain": np.where(sharpened, (natural / smooth).clip(1, 1.5), 1).astype(np.float32),
    }
