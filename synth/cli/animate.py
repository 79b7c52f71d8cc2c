"""tonguesynth animate"""

import argparse
from pathlib import Path

from synth.cli.options import add_speaking_options, outputs
from synth.synthesizer import Synthesizer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("audio", type=Path, metavar="AUDIO", help="a recording of speech")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--text", help="what the recording says, in English")
    source.add_argument(
        "--labels", type=Path, metavar="FILE", help="its timed phones or words: TextGrid, HTK or ESPS"
    )
    parser.add_argument("--phoneset", default="auto", help="of the labels: arpabet, combilex, mocha or ipa")
    parser.add_argument("--force", action="store_true", help="use a text or labels that do not seem to fit")
    add_speaking_options(parser)


def run(options: argparse.Namespace) -> None:
    inputs = [options.audio, options.labels, options.lexicon, options.anatomy and Path(options.anatomy)]
    paths = outputs(options.output, options.audio.stem, [".html"], inputs)
    synthesizer = Synthesizer(motion=options.motion, lexicon=options.lexicon, anatomy=options.anatomy)
    speech = synthesizer.animate(
        options.audio,
        text=options.text,
        labels=options.labels,
        phoneset=options.phoneset,
        force=options.force,
    )
    for path in paths:
        speech.save(path)
    if not options.output:
        print(f"Wrote {paths[0]}. Open it to see the tongue.")
