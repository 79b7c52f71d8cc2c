"""tonguesynth say"""

import argparse
import sys
from pathlib import Path

from articulatory.core.errors import InputError
from articulatory.core.files import read_text
from articulatory.render.wav import write_wav
from synth.cli.options import add_speaking_options, outputs
from synth.synthesizer import Synthesizer

LARGEST_TEXT = 2_000_000  # bytes: about a day and a half of speech, which is all that a .wav file holds


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("text", nargs="?", metavar="TEXT", help="what to say (default: standard input)")
    source.add_argument("-f", "--file", type=Path, help="a text file to read aloud")
    parser.add_argument("--voice", metavar="V", help="a built-in name, a voice folder or a Piper .onnx file")
    parser.add_argument("--rate", type=float, default=1.0, metavar="R", help="0.25 to 4; 0.5 is half as fast")
    add_speaking_options(parser)


def run(options: argparse.Namespace) -> None:
    inputs = [options.file, options.lexicon, options.anatomy and Path(options.anatomy)]
    paths = outputs(options.output, "speech", [".wav", ".html"], inputs)
    text = given_text(options)
    synthesizer = Synthesizer(options.voice, options.motion, lexicon=options.lexicon, anatomy=options.anatomy)
    if len(paths) == 1 and paths[0].suffix.lower() == ".wav":
        sentences = synthesizer.stream(text, options.rate)
        write_wav(paths[0], (sentence.audio for sentence in sentences), synthesizer.voice.sample_rate)
    else:
        speech = synthesizer.say(text, options.rate)
        for path in paths:
            speech.save(path)
    if not options.output:
        print(f"Wrote {paths[0]} and {paths[1]}. Open the page to see the tongue.")


def given_text(options: argparse.Namespace) -> str:
    if options.text is not None:
        return options.text
    if options.file and str(options.file) != "-":
        if options.file.stat().st_size > LARGEST_TEXT:
            raise InputError(
                f"{options.file} is larger than {LARGEST_TEXT // 10**6} MB. Split it into chapters."
            )
        return read_text(options.file)
    if sys.stdin.isatty():
        raise InputError('there is nothing to say. Give a text, as in: tonguesynth say "Hello there."')
    return sys.stdin.read()
