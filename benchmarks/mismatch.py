"""False rejects and false accepts of the speaker-independent aligner's transcript check.

Each recording is tried with its own text, with another sentence of the same length, and with three words
replaced, dropped or added. The limits are set with --development, on ARCTIC's first 500 prompts; the test has
the next 93, and two more kinds of speech. The altered recordings need sox.
"""

import argparse
import subprocess
from pathlib import Path

import numpy as np

from articulatory.core.errors import InputError
from benchmarks.peers import espeak, piper_voice
from synth.alignment.mismatch import LIMIT, worst_stretch
from synth.alignment.sphinx import fit
from synth.corpora.corpus import native_audio
from synth.corpora.layouts import find_utterances
from synth.text.frontend import FrontEnd
from synth.voices.piper import PiperVoice


def altered(samples, rate, effect):
    raw = f"-t f32 -r {rate} -c 1 -"
    command = f"sox -R -V0 {raw} {raw} gain -6 {effect}".split()
    output = subprocess.run(command, input=samples.tobytes(), capture_output=True, check=True).stdout
    return np.frombuffer(output, np.float32), rate


def noisy(samples, rate, snr):
    """With pink noise, `snr` dB below the whole recording's level."""
    white = np.fft.rfft(np.random.default_rng(len(samples)).standard_normal(len(samples)))
    noise = np.fft.irfft(white / np.sqrt(np.fft.rfftfreq(len(samples), 1 / rate) + 100), len(samples))
    return samples + noise / noise.std() * samples.std() * 10 ** (-snr / 20), rate


def conditions(arctic: Path, development: bool):
    """Name -> function from a prompt's index to samples and their rate; and the prompts."""
    slt, bdl = (find_utterances(arctic / name, "folder") for name in ("slt", "bdl"))
    prompts = [utterance.text for utterance in bdl]

    def either(index):
        return native_audio((slt, bdl)[index % 2][index])

    def piper(name):
        voice = PiperVoice(piper_voice(name))
        return lambda index: (
            np.concatenate([voice.speak(sentence)[0] for sentence in voice.sentences(prompts[index])]),
            voice.sample_rate,
        )

    makers = {
        "slt": lambda index: native_audio(slt[index]),
        "bdl": lambda index: native_audio(bdl[index]),
        "noise at 10 dB": lambda index: noisy(*either(index), 10),
        "4 kHz bandwidth": lambda index: altered(*either(index), "rate 8000"),
        "reverberation": lambda index: noisy(*altered(*either(index), "reverb 50"), 25),
        "1.5 times as fast": lambda index: altered(*either(index), "tempo -s 1.5"),
        "slt, 3 semitones up": lambda index: altered(*native_audio(slt[index]), "pitch 300"),
        "eSpeak NG": lambda index: espeak(prompts[index], ("en-us", "en-gb")[index % 2]),
        "Piper ljspeech": piper("ljspeech"),
    }
    return makers if development else makers | {"Piper cori": piper("cori")}, prompts


def transcripts(text: str, prompts: list[str], rng, kind: int) -> list[str]:
    """The text, a wrong one and a partly wrong one."""
    others = [prompts[index] for index in rng.choice(len(prompts), 20) if prompts[index] != text]
    other = min(others, key=lambda prompt: abs(len(prompt) - len(text)))
    words = text.split()
    at, foreign = rng.integers(len(words) - 2), other.split()[-3:]
    rest = (foreign + words[at + 3 :], words[at + 3 :], foreign + words[at:])[kind % 3]
    return [text, other, " ".join(words[:at] + rest)]


def shortfall(samples, rate, text: str) -> float:
    try:
        return max(worst_stretch(piece)[0] for piece in fit(samples, rate, FrontEnd().transcribe(text)))
    except InputError:
        return np.inf


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--development", action="store_true")
    parser.add_argument("--count", type=int, default=10, help="recordings in each condition")
    options, rng = parser.parse_args(), np.random.default_rng(0)
    makers, prompts = conditions(options.data / "arctic", options.development)
    pool = [i for i in (range(500) if options.development else range(500, 593)) if prompts[i].count(" ") > 5]
    recordings = {
        name: [(*make(index), prompts[index]) for index in rng.choice(pool, options.count, replace=False)]
        for name, make in makers.items()
    }
    if not options.development:
        for speaker in ("F01", "M01"):
            (one,) = find_utterances(options.data / "ema/hprc", "hprc", speaker=speaker)
            text = "The birch canoe slid on the smooth planks."
            recordings.setdefault("HPRC", []).append((*native_audio(one), text))
    print(
        f"{'':22}tried  right rejected  wrong accepted  partly wrong accepted  highest shortfall when right"
    )
    totals = np.zeros(4, int)
    for name, found in recordings.items():
        scores = np.array(
            [
                [shortfall(samples, rate, version) for version in transcripts(text, prompts, rng, kind)]
                for kind, (samples, rate, text) in enumerate(found)
            ]
        )
        accepted = (scores <= LIMIT).sum(axis=0)
        row = [len(found), len(found) - accepted[0], *accepted[1:]]
        print(f"{name:22}{row[0]:5}{row[1]:16}{row[2]:16}{row[3]:23}  {scores[:, 0].max():.0f}")
        totals += row
    print(f"{'all':22}{totals[0]:5}{totals[1]:16}{totals[2]:16}{totals[3]:23}")


if __name__ == "__main__":
    main()
