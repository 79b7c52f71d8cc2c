"""How far synthesized waveforms lie from recorded ones, in magnitude and in the shape of the pulse."""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

WINDOWS = (2, 8, 32, 64)  # ms; the shortest sees inside a period, the longest between the harmonics
PHASE_WINDOW = 32
LONGEST_LAG = 0.5  # ms
PRE_EMPHASIS = 0.85
# At 1 the distance is least for the recordings' own amount of noise, and errors of the filter count as noise.
REPULSION = 0.8
MAGNITUDE_WEIGHT = 5


def waveform_error(draws: Tensor, recorded: Tensor, sample_rate: int) -> Tensor:
    """One figure for (2, segments, samples) draws, which differ in their noise, and (segments, samples).

    The magnitudes' part is a spectral energy distance: it rewards the draws for differing, without which
    a buzz would lie nearer to a recorded noise than another noise does.
    """
    draws, recorded = (audio[..., 1:] - PRE_EMPHASIS * audio[..., :-1] for audio in (draws, recorded))
    total = torch.zeros((), device=draws.device)
    for window in WINDOWS:
        ours, theirs = (_Spectrogram.apply(each, window * sample_rate // 1000) for each in (draws, recorded))
        drawn, target = _Loudness.apply(ours), _Loudness.apply(theirs)
        distance = 2 * (drawn - target).abs().mean() - REPULSION * (drawn[0] - drawn[1]).abs().mean()
        total = total + MAGNITUDE_WEIGHT * distance
        if window == PHASE_WINDOW:
            total = total + _phase_error(ours[0] / drawn[0] ** 4, theirs / target**4, target**3)
    return total


def _phase_error(ours: Tensor, theirs: Tensor, weight: Tensor) -> Tensor:
    """1 less the correlation of unit spectra, each frame at its best lag: no pulse is exactly on time."""
    kilohertz = torch.arange(ours.shape[-1], device=ours.device) / PHASE_WINDOW
    angles = 2 * torch.pi * kilohertz[:, None] * torch.linspace(-LONGEST_LAG, LONGEST_LAG, 33).to(kilohertz)
    delays = torch.stack([angles.cos(), angles.sin()], 1).flatten(0, 1)
    correlations = torch.view_as_real(ours * (theirs.conj() * weight)).flatten(-2) @ delays
    return 1 - correlations.amax(-1).sum() / weight.sum()


class _Spectrogram(torch.autograd.Function):
    """Half-overlapping transforms. Its gradient is one real inverse transform, which torch's own is not."""

    @staticmethod
    def forward(saved: Any, audio: Tensor, size: int) -> Tensor:
        saved.window, saved.length = torch.hann_window(size).to(audio) / size**0.5, audio.shape[-1]
        return torch.fft.rfft(audio.unfold(-1, size, size // 2) * saved.window)

    @staticmethod
    def backward(saved: Any, gradient: Tensor) -> tuple[Tensor, None]:
        gradient = gradient.clone()
        gradient[..., 1:-1] /= 2
        first, second = (torch.fft.irfft(gradient, norm="forward") * saved.window).chunk(2, -1)
        audio = (functional.pad(first, (0, 0, 0, 1)) + functional.pad(second, (0, 0, 1, 0))).flatten(-2)
        return functional.pad(audio, (0, saved.length - audio.shape[-1])), None


class _Loudness(torch.autograd.Function):
    """The fourth root of the magnitude, without torch's slow complex `abs` and `pow`."""

    @staticmethod
    def forward(saved: Any, spectra: Tensor) -> Tensor:
        power = spectra.real.square() + spectra.imag.square() + 1e-10
        loudness = power.sqrt().sqrt().sqrt()
        saved.save_for_backward(spectra, loudness / power)
        return loudness

    @staticmethod
    def backward(saved: Any, gradient: Tensor) -> Tensor:
        spectra, slope = saved.saved_tensors
        return spectra * (gradient * slope / 4)
