"""`animate` from sound, from text and from labels: mean r with the real coils of the HPRC recordings.

All are scored over the frames that the recording's own labels call speech, with no search over lag.
"""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.likeness import correlations, tracks
from synth import Synthesizer
from synth.corpora.corpus import CorpusSettings, load_coils, load_timeline
from synth.corpora.layouts import find_utterances
from synth.corpora.speakers import EVERYONE


def likeness(data: Path, synthesizer: Synthesizer, ways=("sound", "text", "labels")) -> dict[str, dict]:
    settings, found = CorpusSettings(layout="hprc"), {}
    for one in find_utterances(data / "ema/hprc", "hprc", speaker=EVERYONE):
        real, timeline = tracks(load_coils(one, settings)), load_timeline(one, settings)
        given = {"sound": {}, "text": {"text": timeline.text}, "labels": {"labels": one.labels}}
        moved = {way: tracks(synthesizer.animate(one.audio, **given[way]).tongue.coils()) for way in ways}
        found[one.name] = {way: np.mean(correlations(real, each, timeline)) for way, each in moved.items()}
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--motion", type=Path, help="default: the built-in one")
    options = parser.parse_args()
    for name, row in likeness(options.data, Synthesizer(motion=options.motion)).items():
        print(f"{name}: " + ", ".join(f"r {r:.3f} from {way}" for way, r in row.items()))


if __name__ == "__main__":
    main()
