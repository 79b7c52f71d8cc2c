"""How near the speaker-independent aligner comes to slt's supplied labels, from the text alone.

Settings are chosen with --development, on every 25th of the first 1000 utterances. The test is the last 66.
With --recipe the timelines are those that `train voice` makes, refined on the first 300.
"""

import argparse
import tempfile
import time
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np

from articulatory.core.errors import InputError
from articulatory.core.timeline import Timeline
from synth.alignment.sphinx import align
from synth.corpora.corpus import CorpusSettings, native_audio, transcribe
from synth.corpora.layouts import find_utterances
from synth.labels.reader import read_labels
from synth.training.dataset import read_timeline
from synth.training.recipe import load_recipe
from synth.training.run import prepared


def boundary_errors(found: Timeline, reference: Timeline) -> np.ndarray:
    """Seconds by which each boundary of the reference is missed.

    NaN where the two have different numbers of phones around it, so that it has no counterpart.
    """
    labels = [[phone.label for phone in timeline.phones] for timeline in (reference, found)]
    partner = {}
    for _, start, stop, other_start, other_stop in SequenceMatcher(None, *labels, False).get_opcodes():
        if stop - start == other_stop - other_start:
            partner.update(zip(range(start, stop), range(other_start, other_stop), strict=True))
    errors = np.full(len(reference.phones) - 1, np.nan)
    for own, other in partner.items():
        if partner.get(own + 1) == other + 1:
            errors[own] = found.phones[other].end - reference.phones[own].end
    return errors


def report(errors: list[np.ndarray]) -> None:
    every = np.concatenate(errors)
    paired = abs(every[~np.isnan(every)])
    print(f"{len(paired)} of {len(every)} boundaries have a counterpart")
    for limit in (10, 25, 50):
        hits = (paired <= limit / 1000).sum()
        print(f"within {limit} ms: {hits / len(paired):.1%} of those, {hits / len(every):.1%} of all")
    print(f"median error {1000 * np.nanmedian(every):+.1f} ms")


def recipe_errors(corpus: Path) -> list[np.ndarray]:
    recipe = load_recipe("voice", ["align.labels=false", "split.training=300", "split.validation=0"])
    with tempfile.TemporaryDirectory() as out, prepared(recipe, corpus, Path(out)) as pipeline:
        return [
            boundary_errors(
                read_timeline(pipeline.timelines[name]), read_labels(pipeline.utterances[name].labels)
            )
            for name in pipeline.parts.test
            if name in pipeline.timelines
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--development", action="store_true")
    parser.add_argument("--recipe", action="store_true")
    options = parser.parse_args()
    if options.recipe:
        return report(recipe_errors(options.data / "arctic/slt"))
    corpus = find_utterances(options.data / "arctic/slt", "folder")
    errors, seconds, spent = [], 0.0, 0.0
    for utterance in corpus[:1000:25] if options.development else corpus[-66:]:
        spoken, start = transcribe(utterance.text, CorpusSettings()), time.process_time()
        try:
            timeline = align(*native_audio(utterance), spoken)
        except InputError as error:
            print(f"{utterance.name}, counted all the same: {error}")
            timeline = align(*native_audio(utterance), spoken, check=False)
        seconds, spent = seconds + timeline.duration, spent + time.process_time() - start
        errors.append(boundary_errors(timeline, read_labels(utterance.labels)))
    report(errors)
    print(f"{seconds / spent:.0f}x real time in CPU time")


if __name__ == "__main__":
    main()
