"""tonguesynth voices"""

import argparse

from synth.folders import opening
from synth.voices.catalogue import DEFAULT_VOICE, built_in_voices


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "--voice also takes a folder from `tonguesynth train`, or a Piper .onnx file."


def run(options: argparse.Namespace) -> None:
    for name, folder in built_in_voices().items():
        with opening(folder, "voice") as voice:
            default = " (default)" if name == DEFAULT_VOICE else ""
            print(f"{name}  {voice['title']}, {voice['sample_rate'] / 1000:g} kHz{default}")
