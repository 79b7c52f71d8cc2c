"""Speed and fidelity of analysis and the vocoder, beside plain WORLD: python -m benchmarks.audio [DATA]"""

import argparse
import time
from pathlib import Path

import numpy as np

from synth.audio.analysis import analyse, pitch_range, pyworld
from synth.audio.cepstrum import ALPHA, ORDER
from synth.audio.files import read_audio
from synth.audio.vocoder import vocode
from synth.voices.kinds import load_voice

RATE = 16_000
SIZE = pyworld.get_cheaptrick_fft_size(RATE)


def plain_analysis(samples):
    """The same streams from pyworld and pysptk, with their defaults."""
    import pysptk

    signal = samples.astype(float)
    f0, times = pyworld.dio(signal, RATE)
    f0 = pyworld.stonemask(signal, f0, times, RATE)
    cepstrum = pysptk.sp2mc(pyworld.cheaptrick(signal, f0, times, RATE), ORDER, ALPHA)
    return {
        "energy": cepstrum[:, :1],
        "spectrum": cepstrum[:, 1:],
        "log_f0": np.log(f0.clip(1))[:, None],
        "voicing": (f0 > 0)[:, None],
        "aperiodicity": pyworld.code_aperiodicity(pyworld.d4c(signal, f0, times, RATE), RATE),
    }


def world_parameters(frames):
    """F0, spectra and aperiodicity, as pyworld.synthesize takes them."""
    import pysptk

    f0 = (np.exp(frames["log_f0"]) * frames["voicing"])[:, 0].astype(float)
    power = pysptk.mc2sp(np.hstack([frames["energy"], frames["spectrum"]], dtype=float), ALPHA, SIZE)
    return f0, power, pyworld.decode_aperiodicity(frames["aperiodicity"].astype(float), RATE, SIZE)


def timed(work, inputs, seconds):
    """The results, and how many times faster than real time they came, in CPU time."""
    work(inputs[0])
    start = time.process_time()
    return [work(one) for one in inputs], seconds / (time.process_time() - start)


def differences(originals, copies):
    """Between the plain analysis of recordings and of their copies, over frames of speech."""
    pairs = []
    for original, copy in zip(originals, copies, strict=True):
        again = plain_analysis(copy)
        loud = np.flatnonzero(original["energy"][:-1, 0] > original["energy"].max() - 4)
        pairs.append({name: np.stack([original[name][loud], again[name][loud]]) for name in original})
    both = {name: np.concatenate([pair[name] for pair in pairs], axis=1) for name in pairs[0]}
    voiced = both["voicing"].all(axis=0)[:, 0]
    gaps = {name: np.subtract(*values, dtype=float) for name, values in both.items()}
    return (
        f"MCD {10 / np.log(10) * np.sqrt(2) * np.linalg.norm(gaps['spectrum'], axis=1).mean():.2f} dB, "
        f"median F0 error {1200 / np.log(2) * np.median(abs(gaps['log_f0'][voiced])):.1f} cents, "
        f"voicing {100 * abs(gaps['voicing']).mean():.1f} %, "
        f"aperiodicity {abs(gaps['aperiodicity'][voiced]).mean():.2f} dB"
    )


def measure(speaker: Path, count: int) -> None:
    recordings = [read_audio(path, RATE)[0] for path in sorted((speaker / "wav").glob("*.flac"))[-count:]]
    seconds = sum(map(len, recordings)) / RATE
    f0_range = pitch_range(recordings, RATE)
    plain, plain_speed = timed(plain_analysis, recordings, seconds)
    ours, speed = timed(lambda samples: analyse(samples, RATE, f0_range), recordings, seconds)
    print(f"{speaker.name}, {seconds:.0f} s")
    print(
        f"  analysis {speed:.0f}x real time, plain WORLD {plain_speed:.1f}x: {speed / plain_speed:.1f} times"
    )
    for name, synthesize, inputs in (
        ("plain analysis, WORLD", lambda one: pyworld.synthesize(*one, RATE), map(world_parameters, plain)),
        ("our analysis, WORLD", lambda one: pyworld.synthesize(*one, RATE), map(world_parameters, ours)),
        ("our analysis, plain vocoder", lambda frames: vocode(frames, RATE), ours),
        ("our analysis, trained vocoder", load_voice(speaker.name).vocode, ours),
    ):
        copies, speed = timed(synthesize, list(inputs), seconds)
        print(f"  {name}: synthesis {speed:.0f}x real time; {differences(plain, copies)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--count", type=int, default=10, help="utterances of each speaker")
    options = parser.parse_args()
    for name in ("slt", "bdl"):
        measure(options.data / "arctic" / name, options.count)
