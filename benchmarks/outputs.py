"""CPU time and size of every output format, for a sentence and for ten minutes of speech."""

import argparse
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from articulatory.render.formats import suffixes
from articulatory.tract.animation import join_animations
from synth.synthesizer import Speech, Synthesizer

SENTENCE = "Because these deer are gregarious, they go about in groups."


def measure(clip: Speech, path: Path) -> str:
    cpu, wall = time.process_time(), time.perf_counter()
    clip.save(path)
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    suffix, size = path.name.removeprefix("speech"), path.stat().st_size / 1e6
    return f"{suffix:14}{clip.duration:10.1f}{cpu:10.3f}{wall:10.3f}{size:10.2f}"


def repeated(sentence: Speech, count: int) -> Speech:
    """A new clip, so that nothing which was measured in the old one is reused."""
    tongue = join_animations([sentence.tongue] * count, SENTENCE)
    return replace(sentence, tongue=tongue, audio=np.tile(sentence.audio, count))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600, help="of the long clip")
    parser.add_argument("--video-seconds", type=float, default=20, help="of the long clip for .mp4")
    parser.add_argument("formats", nargs="*", default=suffixes(), help="such as .html")
    options = parser.parse_args()
    sentence = Synthesizer().say(SENTENCE)
    print(f"{'format':14}{'speech s':>10}{'CPU s':>10}{'wall s':>10}{'MB':>10}")
    with TemporaryDirectory() as folder:
        for suffix in options.formats:
            path = Path(folder, f"speech{suffix}")
            sentence.save(path)  # imports, and numba's compilation on its first run ever
            seconds = options.video_seconds if suffix == ".mp4" else options.seconds
            print(measure(repeated(sentence, 1), path))
            if suffix not in (".png", ".svg"):  # a figure holds a sentence
                print(measure(repeated(sentence, round(seconds / sentence.duration)), path))


if __name__ == "__main__":
    main()
