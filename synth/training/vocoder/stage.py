"""The stage that trains a voice's vocoder."""

from pathlib import Path

import numpy as np

from articulatory.core.files import read_arrays
from articulatory.core.timing import FRAME_RATE
from synth.audio.trained_vocoder import NETWORK
from synth.corpora.corpus import load_audio
from synth.corpora.pairing import Utterance
from synth.folders import opening
from synth.training.pipeline import Pipeline

LONGEST = 40 * 60, 2 * 60  # seconds to train and to validate on, which are held in memory
EPOCHS_APART = 3  # of the voice's model, for each one of the vocoder


def train_vocoder(pipeline: Pipeline, start: Path | None) -> dict[str, Path]:
    """The files that the trained vocoder adds to a voice folder. `start` is the voice being adapted."""
    settings, workspace, features = pipeline.recipe.voice, pipeline.workspace, pipeline.features
    adapted = None
    if start:
        with opening(start, "voice") as manifest:
            if manifest.get("vocoder") == "trained" and manifest["sample_rate"] == settings.sample_rate:
                adapted = start / NETWORK
    # Only the audio, so that an edited label or text does not train it again.
    parts = [
        [
            (Utterance(each.name, audio=each.audio, span=each.span), features[each.name])
            for each in map(pipeline.utterances.__getitem__, part)
            if each.name in features
        ]
        for part in (pipeline.parts.training, pipeline.parts.validation)
    ]

    def train(folder: Path, parts: list[list], rate: int, epochs: int, start: Path | None) -> None:
        from synth.training.vocoder.segments import segments
        from synth.training.vocoder.trainer import fit_vocoder

        sets = []
        for part, longest in zip(parts, LONGEST, strict=True):
            shuffled = (part[at] for at in np.random.default_rng(0).permutation(len(part)))
            recordings = ((load_audio(each, rate), read_arrays(path)) for each, path in shuffled)
            sets.append(segments(recordings, rate // FRAME_RATE, longest) if part else [])
        fit_vocoder(folder, *sets, epochs=epochs, start=start, threads=workspace.jobs)

    epochs = -(-settings.epochs // EPOCHS_APART)
    return {NETWORK: workspace.once("vocoder", train, parts, settings.sample_rate, epochs, adapted) / NETWORK}
