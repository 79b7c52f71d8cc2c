"""Predicted opinion scores, from 1 to 5, by Distill-MOS: python -m benchmarks.opinion --voice NAME

The sentences are the last of an ARCTIC speaker's, which no built-in voice was trained on, so the recordings
can be scored beside the voices. The predictor stands in for a listening test only as long as nothing is
trained or tuned on it. Needs: pip install --no-deps distillmos xls-r-sqa
"""

import argparse
import contextlib
import io
import sys
from functools import cache, partial
from pathlib import Path
from types import ModuleType

import numpy as np
import torch

from benchmarks.peers import spoken_by
from synth.audio.analysis import analyse, pitch_range
from synth.audio.files import read_audio, resample
from synth.audio.vocoder import vocode
from synth.corpora.layouts import find_utterances
from synth.voices.kinds import load_voice

RATE = 16_000


@cache
def _predictor() -> torch.nn.Module:
    # It imports torchaudio only to read files, and that has no build for every torch.
    sys.modules["torchaudio"] = ModuleType("torchaudio")
    from distillmos import ConvTransformerSQAModel

    del sys.modules["torchaudio"]
    with contextlib.redirect_stdout(io.StringIO()):
        return ConvTransformerSQAModel().eval()


def opinion(audio: np.ndarray) -> float:
    """The predicted score of one sentence at RATE."""
    with torch.no_grad():
        return float(_predictor()(torch.tensor(audio, dtype=torch.float32)[None]))


def voice_named(name: str, plain: bool):
    voice = load_voice(name)
    if plain:
        voice.vocode = partial(vocode, sample_rate=voice.sample_rate)
    return voice


def copied(name: str, plain: bool, recordings: list[np.ndarray]) -> list[np.ndarray]:
    """The recordings after analysis and a trained voice's vocoder."""
    voice, f0_range = voice_named(name, plain), pitch_range(recordings, RATE)
    rate = voice.sample_rate
    frames = (analyse(resample(each, RATE, rate), rate, f0_range) for each in recordings)
    return [resample(voice.vocode(each), rate, RATE) for each in frames]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--voice", action="append", help="may repeat; also recordings or festival (default: slt, recordings)"
    )
    parser.add_argument("--corpus", type=Path, default=Path("../shared/data/arctic/slt"))
    parser.add_argument("--count", type=int, default=16, help="sentences")
    parser.add_argument("--plain", action="store_true", help="give trained voices the plain vocoder")
    parser.add_argument("--copy", action="store_true", help="vocode the analysed recordings, not the text")
    options = parser.parse_args()
    utterances = find_utterances(options.corpus, "folder")[-options.count :]
    recordings = [read_audio(each.audio, RATE)[0] for each in utterances]
    for name in options.voice or ["slt", "recordings"]:
        if name == "recordings":
            audio = recordings
        elif options.copy:
            audio = copied(name, options.plain, recordings)
        else:
            voice = None if name == "festival" else voice_named(name, options.plain)
            audio = spoken_by(voice, [each.text for each in utterances], RATE)
        scores = np.array([opinion(each) for each in audio])
        error = scores.std(ddof=1) / np.sqrt(len(scores))
        print(f"{name}: {scores.mean():.2f}, standard error {error:.2f}, {len(scores)} sentences", flush=True)


if __name__ == "__main__":
    main()
