"""What a model is told about each phone."""

from itertools import groupby

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.phones import FEATURES, PAUSE, features, is_syllabic
from articulatory.core.timeline import Timeline
from synth.symbols.function_words import CLASS_OF, WORD_CLASSES

PUNCTUATION = {",": "comma", ".": "full_stop", "!": "full_stop", "?": "question"}
PROSODY = (
    "primary_stress", "secondary_stress", "before_stress", "after_stress", "word_start", "word_end",
    "syllables_before_in_word", "syllables_after_in_word", *WORD_CLASSES, "comma", "full_stop", "question",
    "syllables_before_in_phrase", "syllables_after_in_phrase", "words_before_in_phrase",
    "words_after_in_phrase", "syllables_before", "syllables_after", "yes_no_question",
)  # fmt: skip
CONTEXT = FEATURES + PROSODY  # column names; all values lie from 0 to 1
_COLUMN = {name: index for index, name in enumerate(PROSODY)}


def segmental_context(timeline: Timeline) -> Floats:
    """(phones, FEATURES). Motion uses only this, so bare phone labels drive it as well as text does."""
    return np.stack([features(phone.label) for phone in timeline.phones])


def full_context(timeline: Timeline) -> Floats:
    """(phones, CONTEXT): each phone with its stress and its place in word, phrase and sentence."""
    phones, words = timeline.phones, timeline.words
    table = np.zeros((len(phones), len(PROSODY)), np.float32)
    column = {name: table[:, index] for name, index in _COLUMN.items()}
    nucleus = np.array([is_syllabic(phone.label) for phone in phones])
    stress = np.array([phone.stress for phone in phones])
    column["primary_stress"][:] = stress == 1
    column["secondary_stress"][:] = stress == 2

    def count(marks: Floats, span: slice, name: str, scale: float) -> None:
        # Counts saturate, so a sentence longer than any in training looks like a long one.
        so_far = np.cumsum(marks[span])
        column[name.format("before")][span] = 1 - np.exp(-(so_far - marks[span]) / scale)
        column[name.format("after")][span] = 1 - np.exp(-(so_far[-1] - so_far) / scale)

    for index, span in _runs([phone.word for phone in phones]):
        if index is None:
            continue
        column["word_start"][span.start] = column["word_end"][span.stop - 1] = 1
        column["before_stress"][span][:-1] = stress[span][1:] > 0
        column["after_stress"][span][1:] = stress[span][:-1] > 0
        count(nucleus, span, "syllables_{}_in_word", 2)
        for name in (CLASS_OF.get(words[index].label.lower()), PUNCTUATION.get(words[index].punctuation)):
            if name:
                column[name][span] = 1
    for is_pause, span in _runs([phone.label == PAUSE for phone in phones]):
        if not is_pause:
            count(nucleus, span, "syllables_{}_in_phrase", 5)
            count(column["word_start"], span, "words_{}_in_phrase", 3)
    count(nucleus, slice(None), "syllables_{}", 8)
    if words and words[-1].punctuation == "?":
        column["yes_no_question"][:] = CLASS_OF.get(words[0].label.lower()) != "question_word"
    return np.hstack([segmental_context(timeline), table])


def _runs(values: list) -> list[tuple[int | None, slice]]:
    """Each run of equal values, and where it lies."""
    runs, start = [], 0
    for value, group in groupby(values):
        stop = start + len(list(group))
        runs.append((value, slice(start, stop)))
        start = stop
    return runs
