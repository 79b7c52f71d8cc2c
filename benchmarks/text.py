"""The text front end: agreement with ARCTIC's phone labels, letter-to-sound accuracy, and speed."""

import argparse
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from articulatory.core.timeline import Phone
from synth.corpora.layouts import find_utterances
from synth.labels.reader import read_labels
from synth.text.frontend import FrontEnd
from synth.text.letter_to_sound import built_in_letter_to_sound, is_held_out
from synth.text.lexicon import built_in_lexicon

COLD_START = """
import time, numpy, articulatory.files, synth.timeline, synth.phones
start = time.process_time()
from synth.text.frontend import FrontEnd
list(FrontEnd().sentences({!r}))
print(time.process_time() - start)
"""


def edits(one: Sequence[str], other: Sequence[str]) -> int:
    row = list(range(len(other) + 1))
    for index, mine in enumerate(one, 1):
        above, row = row, [index]
        for at, theirs in enumerate(other):
            row.append(min(above[at] + (mine != theirs), above[at + 1] + 1, row[-1] + 1))
    return row[-1]


def sounds(phones: Sequence[Phone]) -> list[str]:
    """Without pauses and stress; ɚ and ɝ differ only in stress."""
    return [phone.label.replace("ɚ", "ɝ") for phone in phones if phone.label]


def label_agreement(utterances: list) -> float:
    front_end = FrontEnd()
    errors = total = 0
    for utterance in utterances:
        labelled = sounds(read_labels(utterance.labels).phones)
        said = sounds(
            [phone for sentence in front_end.sentences(utterance.text) for phone in sentence.phones]
        )
        errors, total = errors + edits(said, labelled), total + len(labelled)
    return 1 - errors / total


def letter_to_sound() -> None:
    lexicon, guess = built_in_lexicon("us"), built_in_letter_to_sound()
    rows = []
    for word in filter(is_held_out, filter(str.islower, lexicon.words())):
        entry, said = lexicon.get(word), guess(word)
        errors = min(edits(sounds(said), sounds(way)) for way in entry.pronunciations)
        rows.append((said in entry.pronunciations, errors == 0, errors, len(entry.pronunciations[0])))
    exact, unstressed, errors, phones = np.mean(rows, axis=0)
    print(
        f"letter-to-sound, {len(rows)} held-out words: {exact:.1%} right with stress, "
        f"{unstressed:.1%} without; {errors / phones:.1%} phone errors"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    utterances = find_utterances(parser.parse_args().data / "arctic/slt", "folder")

    text = " ".join(utterance.text for utterance in utterances)
    start = time.process_time()
    words = sum(len(sentence.words) for sentence in FrontEnd().sentences(text))
    print(f"{words} words: {words / (time.process_time() - start):.0f} words per CPU second")
    for sentence in ("Hello there.", "Dr. Lee paid $3.50 for 2 quokkas.", "The snorvish glimbered."):
        command = [sys.executable, "-c", COLD_START.format(sentence)]
        seconds = np.median([float(subprocess.check_output(command)) for _ in range(5)])
        print(f"cold start, {sentence!r}: {1000 * seconds:.0f} ms of CPU time")
    for name, part in (("first 1000", utterances[:1000]), ("the rest", utterances[1000:])):
        print(f"phones that agree with slt's labels, {name}: {label_agreement(part):.1%}")
    letter_to_sound()


if __name__ == "__main__":
    main()
