"""Other synthesizers, for the benchmarks. Needs the Debian packages espeak-ng and festvox-us-slt-hts."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download

from synth.audio.files import read_audio, resample
from synth.voices.kinds import Voice

FESTIVAL = ["text2wave", "-eval", "(voice_cmu_us_slt_arctic_hts)", "-o"]
PIPER_VOICES = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "cori": "en/en_GB/cori/high/en_GB-cori-high.onnx",
}


def piper_voice(name: str) -> Path:
    """The path of a Piper voice, downloaded if need be."""
    hf_hub_download("rhasspy/piper-voices", f"{PIPER_VOICES[name]}.json")
    return Path(hf_hub_download("rhasspy/piper-voices", PIPER_VOICES[name]))


def festival(text: str):
    """Samples and their rate, from the slt HTS voice."""
    return _run(FESTIVAL, text)


def espeak(text: str, voice: str = "en-us"):
    return _run(["espeak-ng", "-v", voice, "--stdin", "-w"], text)


def _run(command: list[str], text: str):
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*command, f"{folder}/speech.wav"], input=text, text=True, check=True)
        return read_audio(f"{folder}/speech.wav")


def spoken_by(voice: Voice | None, texts: list[str], rate: int) -> list[np.ndarray]:
    """Each text at this sample rate, from one of our voices or, for None, from Festival."""
    if voice is None:
        return [resample(*festival(text), rate) for text in texts]
    spoken = (
        [voice.speak(sentence, rate=1)[0] for sentence in voice.sentences(text, None)] for text in texts
    )
    return [resample(np.concatenate(parts), voice.sample_rate, rate) for parts in spoken]
