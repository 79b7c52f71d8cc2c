"""The head that names phones from the encoder's features."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import trange

from articulatory.core.arrays import Ints
from articulatory.core.files import read_arrays
from articulatory.core.phones import PAUSE
from articulatory.core.timeline import Timeline
from synth.listening.encoder import FEATURES
from synth.listening.hearing import PHONE_RATE, PHONES
from synth.models.network.devices import has_bfloat16
from synth.models.network.layers import Block, Dropout
from synth.onnx.export import export
from synth.symbols.accents import nearest
from synth.training.dataset import read_timeline

WIDTH, DEPTH, DROPOUT = 192, 2, 0.2
STRETCH, STRETCHES = 48, 24  # steps in a row, and so many rows in a batch
LEARNING_RATE, MIXUP = 0.002, 0.5
# How much of the phones' frequencies is taken out again, so that a common s does not outvote a rare θ.
EVENNESS = 0.6


class PhoneHead(nn.Module):
    """(steps, features) to (steps, 2 * PHONES): the log probabilities of two frames."""

    offset: Tensor

    def __init__(self, sample: Tensor) -> None:
        super().__init__()
        self.mean, self.scale = (nn.Buffer(each) for each in (sample.mean(0), 1 / sample.std(0)))
        self.register_buffer("offset", torch.zeros(len(PHONES)))
        blocks = [Block(WIDTH, 1, DROPOUT) for _ in range(DEPTH)]
        self.body = nn.Sequential(Dropout(DROPOUT), nn.Linear(len(self.mean), WIDTH), *blocks)
        self.head = nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, 2 * len(PHONES)))

    def forward(self, features: Tensor) -> Tensor:
        scores = self.head(self.body((features - self.mean) * self.scale)).float().reshape(-1, len(PHONES))
        return functional.log_softmax(scores + self.offset, 1).reshape(-1, 2 * len(PHONES))


def frame_labels(timeline: Timeline, frames: int) -> Ints:
    labels = [PAUSE if one.label == PAUSE else nearest(one.label, PHONES[1:]) for one in timeline.phones]
    at = np.searchsorted([phone.end for phone in timeline.phones[:-1]], np.arange(frames) / PHONE_RATE)
    return np.array([PHONES.index(label) for label in labels])[at]


def _gathered(timelines: Sequence[Path]) -> tuple[Tensor, Tensor]:
    """(steps, FEATURES) and (steps, 2). The features take gigabytes, so they are never held twice."""
    rows, labels = bytearray(), []
    for one in timelines:
        part = read_arrays(one.with_suffix(".npz"))["features"]
        rows += part.tobytes()
        labels.append(frame_labels(read_timeline(one), 2 * len(part)))
    features = torch.frombuffer(rows, dtype=torch.float16)
    return features.reshape(-1, FEATURES), torch.from_numpy(np.concatenate(labels)).reshape(-1, 2)


def train_phone_head(timelines: Sequence[Path], path: Path, epochs: int) -> None:
    """Each timeline has its features beside it."""
    torch.manual_seed(0)
    features, labels = _gathered(timelines)
    network = PhoneHead(features[:: len(features) // 20_000 + 1].float())
    updates = epochs * len(features) // (STRETCH * STRETCHES)
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, LEARNING_RATE, updates, pct_start=0.1)
    for _ in trange(updates, disable=None):
        rows = (torch.randint(len(features) - STRETCH, (STRETCHES, 1)) + torch.arange(STRETCH)).ravel()
        # Mixup: blending each stretch with another leaves the head less sure of what is unclear.
        share = (MIXUP * torch.rand(STRETCHES, 1)).repeat_interleave(STRETCH, 0)
        inputs, goals = (
            features[rows].float(),
            functional.one_hot(labels[rows], len(PHONES)).flatten(1).float(),
        )
        inputs, goals = (torch.lerp(each, each.roll(STRETCH, 0), share) for each in (inputs, goals))
        with torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16(features.device)):
            predicted = network(inputs).reshape(-1, len(PHONES))
        functional.cross_entropy(predicted, goals.view_as(predicted), label_smoothing=0.02).backward()
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    counts = torch.bincount(labels.ravel(), minlength=len(PHONES)) + 1.0
    counts[PHONES.index(PAUSE)] = counts[1:].max()
    network.offset -= EVENNESS * counts.log()
    path.parent.mkdir(parents=True, exist_ok=True)
    export(network, {"features": features[:50].float()}, path)
