"""The parts of the networks, and the default convolutional ones."""

from functools import cache

import torch
from torch import Tensor, nn
from torch.nn import functional

from synth.models.network.model import POSITION_SIZE

KNOTS = 4  # vectors per phone, between which its frames are interpolated


def neighbours(rows: Tensor, reach: int, dilation: int = 1) -> Tensor:
    """Each row beside those up to `reach` steps away. Followed by a Linear, it is a fast convolution."""
    margin = reach * dilation
    padded = functional.pad(rows, (0, 0, margin, margin))
    return torch.cat([padded[at : at - 2 * margin or None] for at in range(0, 2 * margin + 1, dilation)], 1)


@cache
def _masks(share: float, device: torch.device, dtype: torch.dtype) -> Tensor:
    kept = torch.rand(1 << 23, generator=torch.Generator().manual_seed(0)) >= share
    return (kept / (1 - share)).to(device, dtype)


class Dropout(nn.Module):
    """Dropout that slices masks drawn once: on a CPU, drawing fresh ones costs as much as the layer."""

    def __init__(self, share: float) -> None:
        super().__init__()
        self.share = share

    def forward(self, rows: Tensor) -> Tensor:
        if not self.training or not self.share:
            return rows
        masks = _masks(self.share, rows.device, rows.dtype)
        if rows.numel() > len(masks) // 2:
            return functional.dropout(rows, self.share)
        return rows * masks.narrow(0, int(torch.randint(len(masks) // 2, ())), rows.numel()).view_as(rows)


class Block(nn.Module):
    def __init__(self, width: int, dilation: int, dropout: float) -> None:
        super().__init__()
        self.dilation = dilation
        self.norm = nn.LayerNorm(width)
        self.across = nn.Linear(3 * width, width)
        self.dropout = Dropout(dropout)
        self.back = nn.Linear(width, width)

    def forward(self, rows: Tensor) -> Tensor:
        hidden = functional.gelu(self.across(neighbours(self.norm(rows), 1, self.dilation)))
        return rows + self.back(self.dropout(hidden))


def phone_encoder(features: int, width: int, depth: int, dropout: float) -> nn.Sequential:
    blocks = [Block(width, (1, 1, 2, 4)[layer % 4], dropout) for layer in range(depth)]
    embedding = [nn.Linear(features, width), nn.GELU(), nn.Linear(width, width), Dropout(dropout / 2)]
    return nn.Sequential(*embedding, *blocks, nn.LayerNorm(width))


class Scaled(nn.Module):
    """A network that predicts standard scores and returns them in the streams' own units."""

    mean: Tensor
    deviation: Tensor

    def __init__(self, mean: Tensor, deviation: Tensor) -> None:
        super().__init__()
        self.register_buffer("mean", mean)
        self.register_buffer("deviation", deviation)

    def unscale(self, scores: Tensor) -> Tensor:
        return self.mean + self.deviation * scores.float()


class Convolutional(Scaled):
    """A phone encoder, and a decoder that takes one step every `stride` frames."""

    def __init__(
        self,
        features: int,
        mean: Tensor,
        deviation: Tensor,
        *,
        width: int,
        depth: int,
        stride: int,
        dropout: float,
    ) -> None:
        super().__init__(mean, deviation)
        self.width, self.outputs = width, len(mean)
        self.encoder = phone_encoder(features, width, depth, dropout)
        self.knots = nn.Linear(width, KNOTS * width)
        self.position = nn.Linear(POSITION_SIZE, width)
        blocks = [Block(width, (1, 2, 4, 1)[layer % 4], dropout / 2) for layer in range(depth)]
        self.decoder = nn.Sequential(*blocks, nn.LayerNorm(width))
        self.head = nn.Linear(width, stride * len(mean))

    def forward(self, context: Tensor, phone: Tensor, position: Tensor) -> Tensor:
        knots = self.knots(self.encoder(context)).reshape(-1, self.width)
        along = position[:, :1] * (KNOTS - 1)
        first = phone * KNOTS + along[:, 0].long()
        before, after = knots.index_select(0, first), knots.index_select(0, first + 1)
        steps = before + (along - along.floor()).to(knots.dtype) * (after - before) + self.position(position)
        scores = self.head(self.decoder(steps)).reshape(-1, self.outputs).float()
        # Frames of one step come from separate outputs; a 1-2-1 filter removes the zigzag between them.
        padded = torch.cat([scores[:1], scores, scores[-1:]])
        return self.unscale((padded[:-2] + 2 * scores + padded[2:]) / 4)


class Ensemble(nn.Module):
    """The mean of networks that were trained apart. They overfit differently, so it errs less than each."""

    def __init__(self, members: list[nn.Module]) -> None:
        super().__init__()
        self.members = nn.ModuleList(members)

    def forward(self, *inputs: Tensor) -> Tensor:
        return torch.stack([member(*inputs) for member in self.members]).mean(0)


class Durations(nn.Module):
    """Seconds for each phone, from a `body` that reads it with `reach` phones on either side."""

    def __init__(self, body: nn.Module, width: int, reach: int) -> None:
        super().__init__()
        self.body, self.reach = body, reach
        self.head = nn.Linear(width, 1)

    def forward(self, context: Tensor) -> Tensor:
        return 0.08 * torch.exp(0.5 * self.head(self.body(neighbours(context, self.reach))).float())
