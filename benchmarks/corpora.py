"""How fast labels are matched and a corpus is checked, and what the check finds when parts are swapped."""

import argparse
import time
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from synth.corpora.check import check_corpus, check_utterance
from synth.corpora.corpus import CorpusSettings, transcribe
from synth.corpora.layouts import find_utterances
from synth.labels.matching import match_text
from synth.labels.reader import read_labels


def timed(what, work):
    started = time.process_time()
    result = work()
    print(f"{what}: {time.process_time() - started:.2f} s of CPU")
    return result


def word_starts(timeline):
    return {round(word.start, 3) for word in timeline.words}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--mngu0", type=Path, metavar="DIR", help="also check this corpus, with its EMA")
    options = parser.parse_args()
    corpus, arctic = CorpusSettings(), options.data / "arctic"

    def check(utterances):
        return [check_utterance(one, corpus) for one in utterances]

    slt = timed("finding slt's utterances", lambda: find_utterances(arctic / "slt", "folder"))
    labels = timed(f"reading {len(slt)} label files", lambda: [read_labels(one.labels) for one in slt])
    spoken = timed("pronouncing their texts", lambda: [transcribe(one.text, corpus) for one in slt])
    matched = timed(
        "matching them", lambda: [match_text(*pair)[0] for pair in zip(labels, spoken, strict=True)]
    )
    festival = [word_starts(read_labels(arctic / "slt-hts-labels" / one.labels.name)) for one in slt]
    agreed = sum(len(starts & word_starts(own)) for starts, own in zip(festival, matched, strict=True))
    print(f"word starts that are Festival's: {agreed / sum(map(len, festival)):.1%}")
    verdicts = timed("checking slt", lambda: check_corpus(check(slt), corpus))
    print("left out:", [one.name for one in verdicts if one.voice_fault])
    for part in ("text", "audio"):
        swapped = check(replace(one, **{part: getattr(other, part)}) for one, other in pairwise(slt[-132:]))
        named = sum(bool(one.voice_fault) for one in swapped)
        print(f"given the next utterance's {part}: {named} of {len(swapped)} named")
    if options.mngu0:
        verdicts = timed("checking the EMA corpus", lambda: check(find_utterances(options.mngu0, "mngu0")))
        print("left out:", [one.name for one in verdicts if one.voice_fault or one.motion_fault])


if __name__ == "__main__":
    main()
