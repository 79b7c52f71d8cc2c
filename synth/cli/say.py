"""tonguesynth say"""

import argparse
from collections.abc import Iterator
from pathlib import Path

from articulatory.core.errors import InputError
from articulatory.render.wav import write_wav
from articulatory.tract.postures import R_POSTURES
from synth.cli.options import (
    NAME,
    add_speaking_options,
    free_names,
    name_patterns,
    named_files,
    outputs,
    speaking_inputs,
)
from synth.cli.texts import given_text
from synth.synthesizer import Speech, Synthesizer, join_speech
from synth.text.files import named_lines

DEFAULTS = [".wav", ".html"]
LONG_TEXT = 5000  # characters; a shorter one needs no estimate of its length
QUICKEST_PHONE = 0.06  # seconds; no voice's average is shorter


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source, add = parser.add_mutually_exclusive_group(), parser.add_argument
    source.add_argument("text", nargs="?", metavar="TEXT", help="what to say (default: standard input)")
    source.add_argument("-f", "--file", type=Path, help="a text file to read aloud")
    source.add_argument(
        "--labels", type=Path, metavar="FILE", help="phones and times to say, as in a TextGrid"
    )
    add("--phoneset", default="auto", help="of the labels (default: told by their symbols)")
    add("--each-line", action="store_true", help=f"a set of files for each line; {NAME} in -o is its name")
    add("--voice", metavar="V", help="a name from `voices`, a voice folder, a Piper .onnx or a Kokoro .bin")
    add("--accent", type=str.lower, choices=("us", "gb"), help="of the phones (default: the voice's)")
    add("--language", metavar="L", help="a code such as es or de; with no --voice, it chooses one")
    add("--rate", type=float, default=1.0, metavar="R", help="0.25 to 4; 0.5 is half as fast")
    add("--r", choices=R_POSTURES, help="the tongue's shape for English r")
    add_speaking_options(parser)


def run(options: argparse.Namespace) -> None:
    if options.each_line:
        return say_each_line(options)
    paths = outputs(options.output, "speech", _defaults(options), speaking_inputs(options))
    text = "" if options.labels else given_text(options)
    synthesizer = _synthesizer(options)
    if options.labels:
        _save(synthesizer.say_labels(options.labels, options.rate, phoneset=options.phoneset), paths)
    elif len(paths) == 1 and paths[0].suffix.lower() == ".wav":
        sounds = synthesizer.sounds(text, options.rate)
        write_wav(paths[0], (sound.audio for sound in sounds), synthesizer.voice.sample_rate)
    else:
        page = next((path for path in paths if path.suffix.lower() == ".html"), None)
        sentences = (
            _for_page(synthesizer, text, options.rate, page)
            if page
            else synthesizer.stream(text, options.rate)
        )
        _save(join_speech(sentences, text), paths)
    if not options.output:
        print(f"Wrote {_listed(paths)}. Open the page to see the tongue.")


def say_each_line(options: argparse.Namespace) -> None:
    if options.labels:
        raise InputError("--each-line takes a text, not --labels.")
    text = given_text(options)
    names = [line.name for line in named_lines(text)]
    patterns = name_patterns(options.output, several=len(names) > 1)
    if not patterns:
        patterns = free_names("speech", [f"_{NAME}{suffix}" for suffix in _defaults(options)], names)
    outputs(
        [path for name in names for path in named_files(patterns, name)],
        "speech",
        DEFAULTS,
        speaking_inputs(options),
    )
    for name, speech in _synthesizer(options).say_each_line(text, options.rate):
        _save(speech, named_files(patterns, name))
    if not options.output:
        print(f"Wrote {_listed(patterns)} for {len(names)} line{'s' * (len(names) > 1)}.")


def _synthesizer(options: argparse.Namespace) -> Synthesizer:
    chosen = {name: getattr(options, name) for name in ("lexicon", "anatomy", "accent", "language", "r")}
    return Synthesizer(options.voice, options.motion, head=options.head, head_fit=options.head_fit, **chosen)


def _defaults(options: argparse.Namespace) -> list[str]:
    return DEFAULTS + [".glb"] * bool(options.head)


def _listed(paths: list[Path]) -> str:
    return f"{', '.join(map(str, paths[:-1]))} and {paths[-1]}"


def _save(speech: Speech, paths: list[Path]) -> None:
    for path in paths:
        speech.save(path)


def _for_page(synthesizer: Synthesizer, text: str, rate: float, page: Path) -> Iterator[Speech]:
    """A text that is too long for a page is refused before any of it is spoken, or as soon as that shows."""
    from articulatory.render.page import MOST_SAMPLES

    sentences, longest = synthesizer.stream(text, rate), MOST_SAMPLES / synthesizer.voice.sample_rate

    def check(seconds: float) -> None:
        if seconds > longest:
            raise InputError(
                f"{page}: a page holds at most {longest // 60:.0f} minutes, and this text is longer. "
                "Write only a .wav (-o speech.wav), or split the text."
            )

    phones = 0
    for script in synthesizer.scripts(text) if len(text) > LONG_TEXT else ():
        phones += len(script.phones)
        check(phones * QUICKEST_PHONE / rate)
    seconds = said = 0.0
    for sentence in sentences:
        seconds, said = seconds + sentence.duration, said + len(sentence.phones)
        # After a few minutes the voice's pace is known to within a tenth.
        check(max(seconds, 0.9 * phones * seconds / said if said > LONG_TEXT / 2 else 0))
        yield sentence
