"""CPU time and size of every output format, for a sentence and for ten minutes of speech."""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from articulatory.tract.animation import Clip
from synth.synthesizer import Synthesizer
from synth.text.morphology import SUFFIXES, join

SENTENCE = "Because these deer are gregarious, they go about in groups."


def measure(clip: Clip, path: Path) -> str:
    cpu, wall = time.process_time(), time.perf_counter()
    clip.save(path)
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    return f"{path.suffix:10}{clip.duration:10.1f}{cpu:10.3f}{wall:10.3f}{path.stat().st_size / 1e6:10.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=600, help="of the long clip")
    parser.add_argument("--video-seconds", type=float, default=20, help="of the long clip for .mp4")
    options = parser.parse_args()
    sentence = Synthesizer().say(SENTENCE)
    print(f"{'format':10}{'speech s':>10}{'CPU s':>10}{'wall s':>10}{'MB':>10}")
    with TemporaryDirectory() as folder:
        for suffix in SUFFIXES:
            path = Path(folder, f"speech{suffix}")
            sentence.save(path)  # imports, and numba's compilation on its first run ever
            seconds = options.video_seconds if suffix == ".mp4" else options.seconds
            for clip in (sentence, join([sentence] * round(seconds / sentence.duration), SENTENCE)):
                print(measure(clip, path))


if __name__ == "__main__":
    main()
