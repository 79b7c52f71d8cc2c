"""`animate --text` beside `animate --labels`: mean r with the real coils of the HPRC recordings.

Both are scored over the frames that the recording's own labels call speech.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.likeness import correlations, tracks
from synth import Synthesizer
from synth.corpora.corpus import CorpusSettings, load_coils, load_timeline
from synth.corpora.layouts import find_utterances
from synth.corpora.speakers import EVERYONE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--motion", type=Path, help="default: the built-in one")
    options = parser.parse_args()
    synthesizer, settings = Synthesizer(motion=options.motion), CorpusSettings(layout="hprc")
    for one in find_utterances(options.data / "ema/hprc", "hprc", speaker=EVERYONE):
        real, timeline = tracks(load_coils(one, settings)), load_timeline(one, settings)
        text, labels = (
            np.mean(
                correlations(real, tracks(synthesizer.animate(one.audio, **given).tongue.coils()), timeline)
            )
            for given in ({"text": timeline.text}, {"labels": one.labels})
        )
        print(
            f"{one.name}: r {text:.3f} from text, {labels:.3f} from labels, difference {text - labels:+.3f}"
        )


if __name__ == "__main__":
    main()
