"""How closely a motion model follows real speakers, given only their phone times.

Pearson's r for y and z of T1 to T3 over speech frames, with no search over lag. Beside it stands the same
figure between the speakers, each warped phone by phone onto the other's times.
"""

import argparse
from difflib import SequenceMatcher
from itertools import permutations
from pathlib import Path

import numpy as np

from articulatory.core.timing import FRAME_RATE
from synth.corpora.corpus import CorpusSettings, load_coils, load_timeline
from synth.corpora.layouts import find_utterances
from synth.corpora.speakers import EVERYONE
from synth.motion import Motion
from synth.simulation.movement import simulate

COILS = ("T1", "T2", "T3")


def tracks(recording):
    return recording.select(COILS)[..., 1:].reshape(len(recording.times), -1)


def correlations(real, predicted, timeline):
    frames = min(len(real), len(predicted))
    used = timeline.mask(frames) & np.isfinite(real[:frames] + predicted[:frames]).all(axis=1)
    return [
        np.corrcoef(*pair)[0, 1]
        for pair in zip(real[:frames][used].T, predicted[:frames][used].T, strict=True)
    ]


def warped(values, source, target):
    """The source speaker's tracks at the target's times."""
    labels = ([phone.label for phone in timeline.phones] for timeline in (target, source))
    pairs = [
        (target.phones[ours + step], source.phones[theirs + step])
        for ours, theirs, count in SequenceMatcher(None, *labels, autojunk=False).get_matching_blocks()
        for step in range(count)
    ]
    edges = np.array([[(one.start, one.end) for one in pair] for pair in pairs]).transpose(1, 0, 2)
    at = np.interp(np.arange(target.frames().sum()) / FRAME_RATE, *edges.reshape(2, -1)) * FRAME_RATE
    return np.column_stack([np.interp(at, np.arange(len(values)), track) for track in values.T])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--motion", type=Path, help="default: the built-in one")
    parser.add_argument("--simulation", action="store_true", help="the simulation that it learned from")
    options = parser.parse_args()
    move = simulate if options.simulation else Motion.load(options.motion).move
    settings = CorpusSettings(layout="hprc", accent="us")
    speakers = {
        one.name: (tracks(load_coils(one, settings)), load_timeline(one, settings))
        for one in find_utterances(options.data / "ema/hprc", "hprc", speaker=EVERYONE)
    }
    rows = {
        "model": {
            name: correlations(real, tracks(move(timeline).coils()), timeline)
            for name, (real, timeline) in speakers.items()
        },
        "other speaker": {
            name: correlations(real, warped(*other, timeline), timeline)
            for (name, (real, timeline)), (_, other) in permutations(speakers.items(), 2)
            if other[1].text == timeline.text
        },
    }
    print(f"{'':36}" + "".join(f"{coil}_{axis}".rjust(7) for coil in COILS for axis in "yz") + "   mean")
    for source, found in rows.items():
        for name, row in [*found.items(), ("all", np.mean(list(found.values()), axis=0))]:
            print(f"{source:15}{name:21}" + "".join(f"{r:7.3f}" for r in [*row, np.mean(row)]))


if __name__ == "__main__":
    main()
