"""tonguesynth download"""

import argparse
import os
import shlex
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", type=str.lower, metavar="CORPUS", help="mocha or usc-timit")
    parser.add_argument("out", type=Path, metavar="DIR", help="where it goes")
    parser.add_argument(
        "--speaker",
        metavar="S",
        help="mocha: fsew0 (default), msak0, maps0; usc-timit: f1 (default), f5, m1, m3",
    )
    parser.add_argument("--mirror", metavar="URL", help="another address that has the corpus's files")


def run(options: argparse.Namespace) -> None:
    from synth.corpora.download import download

    speaker = download(options.name, options.out, options.speaker, mirror=options.mirror)
    corpus = f'"{options.out}"' if os.name == "nt" else shlex.quote(str(options.out))
    print(f"Done. Next: tonguesynth train {options.name} --corpus {corpus} --set speaker={speaker}")
