"""tonguesynth animate"""

import argparse
import logging
from pathlib import Path

from synth.cli.options import add_speaking_options, outputs, speaking_inputs
from synth.cli.texts import given_text
from synth.synthesizer import Synthesizer


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("audio", type=Path, metavar="AUDIO", help="a recording of speech")
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--text", help="what the recording says; without it, the sound alone is used")
    source.add_argument("-f", "--file", type=Path, help="a text file that holds what it says")
    source.add_argument(
        "--labels", type=Path, metavar="FILE", help="its timed phones or words: TextGrid, HTK or ESPS"
    )
    parser.add_argument("--listen", action="store_true", help="compare what was said with the text")
    parser.add_argument(
        "--phoneset", default="auto", help="of the labels: arpabet, combilex, mocha, sampa, ipa"
    )
    parser.add_argument("--tier", help="of a TextGrid: its name, or its number from 1")
    parser.add_argument(
        "--accent", type=str.lower, choices=("us", "gb"), help="of the text (default: the motion's)"
    )
    parser.add_argument("--language", metavar="L", help="of the text, such as es or de; needs eSpeak NG")
    parser.add_argument("--voice", metavar="V", help="a trained voice, for its language and its aligner")
    parser.add_argument("--force", action="store_true", help="use a text or labels that do not seem to fit")
    add_speaking_options(parser)


def run(options: argparse.Namespace) -> None:
    paths = outputs(options.output, options.audio.stem, [".html"], [options.audio, *speaking_inputs(options)])
    text = given_text(options) if options.text is not None or options.file else None
    if options.listen and text is None and options.labels is None:
        logging.getLogger(__name__).warning("There is no --text to compare with, so no phone is judged.")
    chosen = ("voice", "motion", "lexicon", "anatomy", "accent", "language", "head", "head_fit")
    synthesizer = Synthesizer(**{name: getattr(options, name) for name in chosen})
    speech = synthesizer.animate(
        options.audio,
        text=text,
        labels=options.labels,
        listen=options.listen,
        phoneset=options.phoneset,
        tier=options.tier,
        force=options.force,
    )
    for path in paths:
        speech.save(path)
    for verdict in speech.verdicts:
        if speech.compared and verdict.outcome != "match":
            word, heard = speech.compared.words[verdict.word].label, verdict.heard
            like = f" heard as {heard}" if verdict.outcome == "differs" else ""
            phone = "" if verdict.outcome == "missing" else f"{verdict.phone}{like}: "
            print(f"{verdict.start:6.2f} s  {word}: {phone}{verdict.difference}")
    if speech.verdicts:
        matched = sum(verdict.outcome == "match" for verdict in speech.verdicts)
        print(f"{matched} of {len(speech.verdicts)} phones match the text.")
    if not options.output:
        print(f"Wrote {paths[0]}. Open it to see the tongue.")
