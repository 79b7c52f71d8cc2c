"""Time every feature through the command line, Python and HTTP, and beside other synthesizers.

Run it on an idle machine. The peers need the Debian packages festival and festvox-us-slt-hts.
"""

import argparse
import compileall
import tempfile
from functools import partial
from pathlib import Path

import articulatory
import synth
from benchmarks.measuring import table
from benchmarks.speed import commands, page, peers, warm
from benchmarks.speed.inputs import Inputs

PARTS = {
    "peers": (peers.default_voice, peers.HEADER),
    "kokoro": (peers.kokoro, peers.HEADER),
    "say": (commands.say, commands.HEADER),
    "animate": (commands.animate, commands.HEADER),
    "python": (warm.python, warm.HEADER),
    "http": (warm.http, warm.HEADER),
    "page": (page.page, page.HEADER),
    "others": (commands.others, commands.OTHER_HEADER),
    "corpora": (commands.corpora, commands.OTHER_HEADER),
}
ON_REQUEST = {"large-corpus": (partial(commands.corpora, sizes=[11320]), commands.OTHER_HEADER)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS | ON_REQUEST)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    options = parser.parse_args()
    for package in (articulatory, synth):  # as pip does when it installs a wheel
        compileall.compile_dir(package.__path__[0], quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        inputs = Inputs(Path(folder), options.shared)
        for name in options.only or PARTS:
            rows, header = (PARTS | ON_REQUEST)[name]
            table(name, header, rows(inputs))


if __name__ == "__main__":
    main()
