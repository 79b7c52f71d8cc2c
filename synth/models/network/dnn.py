"""The thesis's DNN (section 6.3.2): each frame alone, from its phone and two on either side."""

from dataclasses import replace

import torch
from torch import Tensor, nn

from synth.models.network.epochs import Batches, Objective
from synth.models.network.layers import Durations, Scaled, neighbours
from synth.models.network.model import POSITION_SIZE
from synth.models.network.trainer import NetworkTrainer
from synth.models.settings import NetworkSettings
from synth.streams import Stream

WIDTH, DEPTH, BATCH = 1024, 3, 512


def feed_forward(features: int) -> nn.Sequential:
    sizes = [features] + [WIDTH] * (DEPTH - 1)
    return nn.Sequential(*(layer for size in sizes for layer in (nn.Linear(size, WIDTH), nn.ReLU())))


class FeedForward(Scaled):
    def __init__(self, features: int, mean: Tensor, deviation: Tensor) -> None:
        super().__init__(mean, deviation)
        self.hidden = feed_forward(5 * features + POSITION_SIZE)
        self.head = nn.Linear(WIDTH, len(mean))

    def forward(self, context: Tensor, phone: Tensor, position: Tensor) -> Tensor:
        inputs = torch.cat([neighbours(context, 2).index_select(0, phone), position], 1)
        return self.unscale(self.head(self.hidden(inputs)))


class DnnTrainer(NetworkTrainer):
    kind, deltas, muon = "dnn", True, False

    def __init__(self, settings: NetworkSettings) -> None:
        super().__init__(replace(settings, members=1, stride=1, weight_decay=0.01, converge=True))

    def duration_network(self, features: int) -> nn.Module:
        return Durations(feed_forward(5 * features), WIDTH, 2)

    def trajectory_network(self, features: int, mean: Tensor, deviation: Tensor) -> nn.Module:
        return FeedForward(features, mean, deviation)

    def objective(self, streams: tuple[Stream, ...], batches: Batches, deviation: Tensor) -> Objective:
        return Objective(
            lambda examples: (part for whole in batches(examples) for part in whole.scattered(BATCH)),
            lambda output, target: ((output - target) / deviation.to(output.device)).square().mean(1),
        )

    def learning_rate(self, adapting: bool) -> float:
        return self.settings.learning_rate / 4
