"""tonguesynth voices"""

import argparse

from articulatory.core.errors import EnvironmentFault
from synth.voices.catalogue import DEFAULT_VOICE, own_voices, piper_voices


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", metavar="L", help="only the voices of this one, such as de or en-gb")
    parser.epilog = (
        "--voice also takes a folder from `tonguesynth train`, a Piper .onnx or a Kokoro .bin file."
    )


def run(options: argparse.Namespace) -> None:
    voices, missing = own_voices(), ""
    try:
        voices += piper_voices()
    except EnvironmentFault as error:
        missing = f"Piper's voices are not listed: {error}"
    wanted = f"{options.language or ''}-".lower().replace("_", "-").lstrip("-")
    rows = [("name", "kind", "accent", "here", "licence")] + [
        (name + " (default)" * (name == DEFAULT_VOICE), kind, language, "yes" if fetched else "no", licence)
        for name, kind, language, licence, fetched in voices
        if f"{language}-".startswith(wanted)
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    print(f"\nA voice that is not here is fetched on first use.\n{missing}".rstrip())
