"""The figures of a training report."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from articulatory.core.timing import FRAME_RATE
from articulatory.render.plots import OBSERVED, PREDICTED
from synth.audio.cepstrum import minimum_phase
from synth.audio.vocoder import ENERGY, SPECTRUM
from synth.streams import LOG_F0, VOICING, Frames

STILL_FALLING = 0.02  # of the validation loss, over the last fifth of the epochs


def learning_curves(curves: dict[str, dict]) -> tuple[Figure, str]:
    """The losses of a model's networks after each epoch, and a caption that says what they show."""
    figure = Figure(figsize=(3.6, 1.9), layout="constrained")
    panel = figure.subplots()
    for number, curve in enumerate(curves.values()):
        epochs, best = np.arange(1, len(curve["validation"]) + 1), int(np.argmin(curve["validation"]))
        for part, colour in (("training", OBSERVED), ("validation", PREDICTED)):
            panel.plot(epochs, curve[part], color=colour, linewidth=1.2, label=None if number else part)
        panel.plot(best + 1, curve["validation"][best], "o", color=PREDICTED, markersize=4)
    panel.set_xlabel("epoch", fontsize=9, labelpad=1)
    panel.set_ylabel("loss", fontsize=9)
    panel.xaxis.set_major_locator(MaxNLocator(6, integer=True, min_n_ticks=1))
    panel.tick_params(labelsize=8)
    panel.spines[["top", "right"]].set_visible(False)
    panel.legend(frameon=False, fontsize=9)
    return figure, progress(list(curves.values()))


def progress(curves: list[dict]) -> str:
    """Of the first of a model's networks."""
    curve, among = curves[0], f" in the first of {len(curves)} networks" * (len(curves) > 1)
    losses, best = curve["validation"], int(np.argmin(curve["validation"]))
    kept = f"Epoch {best + 1} of {len(losses)} was kept{among}"
    if curve.get("converged"):
        return f"{kept}; training converged."
    earlier = losses[max(len(losses) - 1 - -(-len(losses) // 5), 0)]
    if (
        "converged" in curve
        or len(losses) == 1
        or (losses[best] < (1 - STILL_FALLING) * earlier and best == len(losses) - 1)
    ):
        return f"{kept}. The loss was still falling, so more may help."
    return (
        f"{kept}; later ones overfit."
        if losses[-1] > (1 + STILL_FALLING) * losses[best]
        else f"{kept}; the loss had levelled off."
    )


def spectrograms(natural: Frames, generated: Frames, sample_rate: int) -> Figure:
    figure = Figure(figsize=(9, 5.5), layout="constrained")
    *panels, pitch = figure.subplots(3, sharex=True)
    for panel, frames, title in zip(panels, (natural, generated), ("corpus", "generated"), strict=True):
        amplitude, _ = minimum_phase(np.hstack([frames[ENERGY], frames[SPECTRUM]]), 257)
        level = 20 * np.log10(amplitude.T)
        seconds = len(frames[ENERGY]) / FRAME_RATE
        extent = (0, seconds, 0, sample_rate / 2000)
        panel.imshow(level, "magma", origin="lower", aspect="auto", extent=extent, vmin=-70, vmax=15)
        panel.set_ylabel(f"{title}, kHz")
        f0 = np.where(frames[VOICING] > 0.5, np.exp(frames[LOG_F0]), np.nan)
        pitch.plot(np.arange(len(f0)) / FRAME_RATE, f0, label=title)
    pitch.set(xlabel="s", ylabel="F0, Hz")
    pitch.legend(frameon=False)
    return figure
