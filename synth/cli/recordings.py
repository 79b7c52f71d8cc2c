"""The options that say how EMA was recorded."""

import argparse
import re
from pathlib import Path

from articulatory.ema.preprocessing import CUTOFF
from synth.cli.options import between
from synth.corpora.pairing import Utterance


def add_setup_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the recordings").add_argument
    add(
        "--coils",
        metavar="T1=NAME,...",
        help="roles T1-T4 TL TR jaw upperlip lowerlip velum, by name or number",
    )
    add("--units", help="mm, cm, m, 0.01mm or um (default: the format's)")
    add("--axes", help="where the file's x, y and z point, as in forward,left,up (default: the format's)")
    add("--reference", type=names, default=(), metavar="A,B,C", help="coils on the head, to correct for it")
    add("--bite-plane", type=Path, metavar="FILE", help="a recording of a bite plate")
    add("--bite-coils", type=names, default=(), metavar="A,B,C", help="the coils on that plate")
    add(
        "--audio-offset", type=between(-1e10, 1e10), default=0.0, metavar="S", help="added to the EMA's times"
    )
    add(
        "--cutoff", type=between(0.0, 100.0), default=CUTOFF, metavar="HZ", help="of the low-pass filter (20)"
    )


def take_files(take: Utterance) -> list[Path]:
    """The recording, and the sound and labels that were found for it."""
    return [value for value in vars(take).values() if isinstance(value, Path)]


def names(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in re.split("[,;]", text) if name.strip())
