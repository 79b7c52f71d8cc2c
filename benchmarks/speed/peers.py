"""Whole commands from a cold start, beside other synthesizers, on all cores and on one."""

import sys
from pathlib import Path

import numpy as np

from benchmarks.measuring import TONGUESYNTH, measure, side_by_side
from benchmarks.peers import FESTIVAL, piper_voice
from benchmarks.speed.inputs import TEXTS, Inputs, length
from synth import hub
from synth.voices.catalogue import KOKORO, KOKORO_FILES
from synth.voices.kinds import locate_voice

ONE_CORE = ["taskset", "-c", "0"]
HEADER = ["system", "sentence, s", "on one core", "long text, x real time", "on one core", "MB"]
KOKORO_ONNX = """
import sys, kokoro_onnx, soundfile
model, voices, wav, text = sys.argv[1:]
soundfile.write(wav, *kokoro_onnx.Kokoro(model, voices).create(text, voice="af_heart"))
"""


def compared(commands: dict, wav: Path, long: str, repeats: int):
    """A command that ends in None takes the text there, and any other on standard input."""

    def jobs(text: str) -> dict:
        return {
            (name, bool(cores)): (
                [*cores, *(text if word is None else word for word in command)],
                "" if command[-1] is None else text,
            )
            for name, command in commands.items()
            for cores in ([], ONE_CORE)
        }

    short, rates, memory = side_by_side(jobs(TEXTS["sentence"]), repeats), {}, {}
    for key, (command, stdin) in jobs(TEXTS[long]).items():
        cost = measure(*command, stdin=stdin)
        rates[key], memory[key] = length(wav) / cost.seconds, cost.megabytes
    for name in commands:
        keys = (name, False), (name, True)
        yield name, *(short[key] for key in keys), *(rates[key] for key in keys), memory[name, False]


def default_voice(inputs: Inputs):
    wav = inputs.folder / "peer.wav"
    ours = [TONGUESYNTH, "say", "-o", wav]
    commands = {
        "tonguesynth, sound alone": [*ours, None],
        "the same from standard input": ours,
        "tonguesynth with the tongue": [*ours, "-o", wav.with_suffix(".npz"), None],
        "Festival, slt HTS": [*FESTIVAL, wav],
        "Piper, ljspeech-medium": [sys.executable, "-m", "piper", "-m", piper_voice("ljspeech"), "-f", wav],
    }
    yield from compared(commands, wav, "chapter", repeats=9)


def kokoro(inputs: Inputs):
    """Both run the same model file."""
    wav, voices = inputs.folder / "peer.wav", inputs.folder / "voices.npz"
    np.savez(voices, af_heart=np.fromfile(locate_voice("af_heart"), "<f4").reshape(-1, 1, 256))
    model = hub.fetch_all(KOKORO, KOKORO_FILES)[0]
    ours = [TONGUESYNTH, "say", "--voice", "af_heart", "-o", wav, "-o", wav.with_suffix(".npz"), None]
    commands = {
        "tonguesynth with the tongue": ours,
        "kokoro-onnx, sound alone": [sys.executable, "-c", KOKORO_ONNX, model, voices, wav, None],
    }
    yield from compared(commands, wav, "paragraph", repeats=3)
