"""The vocoder's network, and its synthesis in torch, through which the gradient passes."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from synth.audio.cepstrum import ORDER
from synth.audio.trained_vocoder import CURVES, LEAD, filters
from synth.audio.vocoder import SPAN
from synth.models.network.layers import Block

WIDTH, DILATIONS = 128, (1, 2, 4, 1)


class VocoderNetwork(nn.Module):
    """From `network_inputs` to the CURVES. Untrained, it is close to the plain vocoder."""

    mean: Tensor
    deviation: Tensor
    voiced: Tensor
    unvoiced: Tensor

    def __init__(self, inputs: Tensor) -> None:
        """`inputs` is a sample of what it will be given."""
        super().__init__()
        deviation = inputs.std(0).clamp(min=0.05)
        # Halfway to standard scores, since the small high coefficients are mostly the analysis's noise.
        spectrum = deviation[1 : ORDER + 1]
        spectrum.mul_(spectrum.max() / 2).sqrt_()
        self.register_buffer("mean", inputs.mean(0))
        self.register_buffer("deviation", deviation)
        # Each curve's value at the lowest frequency and at the highest.
        for name, ends in {
            "voiced": [(0, 0), (0, 0), (-3.5, -0.7), (-3.5, -0.7)],
            "unvoiced": [(-3, -3), (0, 0), (0, 0), (-4.5, -1.7)],
        }.items():
            curves = [torch.linspace(*pair, size) for pair, size in zip(ends, CURVES.values(), strict=True)]
            self.register_buffer(name, torch.cat(curves))
        blocks = [Block(WIDTH, dilation, 0) for dilation in DILATIONS]
        self.body = nn.Sequential(nn.Linear(len(deviation), WIDTH), *blocks, nn.LayerNorm(WIDTH))
        self.head = nn.Linear(WIDTH, len(self.voiced))
        for parameter in self.head.parameters():
            parameter.data /= 20

    def forward(self, inputs: Tensor) -> Tensor:
        learnt = self.head(self.body((inputs - self.mean) / self.deviation)).float()
        return learnt + self.unvoiced + inputs[:, -1:] * (self.voiced - self.unvoiced)

    def invert(self) -> None:
        """Turn the pulses upside down."""
        phase = self.head.bias.data.split([*CURVES.values()])[1]
        phase -= torch.pi if phase.mean() > 0 else -torch.pi


def synthesize(inputs: Tensor, curves: Tensor, pulses: Tensor, noises: Tensor, hop: int) -> Tensor:
    """(draws, segments, frames * hop), as TrainedVocoder makes it.

    `inputs` and `curves` have a row for each frame of each segment. The `sources` are (segments, samples)
    pulses and (2, draws, segments, samples) noises.
    """
    with torch.device(curves.device):
        gains, pulse_phase, noise_phase = filters(inputs, curves, hop, torch)
        window = torch.hann_window(2 * hop)

    def spectra(source: Tensor) -> Tensor:
        pieces = (source.unfold(-1, 2 * hop, hop) * window).flatten(-3, -2)
        return torch.fft.rfft(functional.pad(pieces, (LEAD * hop, (SPAN - 2 - LEAD) * hop)))

    noise, aspiration = spectra(noises) * torch.complex(noise_phase.cos(), noise_phase.sin())
    periodic = spectra(pulses) * torch.complex(gains[0] * pulse_phase.cos(), gains[0] * pulse_phase.sin())
    filtered = periodic + noise * gains[1] + aspiration * gains[2]
    responses = torch.fft.irfft(filtered).unflatten(-2, (len(pulses), -1)).unflatten(-1, (SPAN, hop))
    count = responses.shape[-3]
    audio = sum(
        functional.pad(response, (0, 0, lag, SPAN - 1 - lag))
        for lag, response in enumerate(responses.unbind(-2))
    )
    return torch.as_tensor(audio)[..., LEAD + 1 : LEAD + 1 + count, :].flatten(-2)
