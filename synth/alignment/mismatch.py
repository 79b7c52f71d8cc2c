"""The test for wrong transcripts. A forced aligner fits any text to any sound, but not equally well."""

import logging
from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.core.errors import InputError
from articulatory.core.timeline import Phone, Word

# In nats. `benchmarks.mismatch` shows their effect.
LIMIT = 140.0  # of the shortfall in goodness of pronunciation, summed over any stretch
# Added per e-fold of words past a sentence's. In a long reading a slip of a word or two is only warned of.
ALLOWANCE = 70.0
SLACK = 4.0  # a frame; in clear speech, less than its better stretches have by this much is a shortfall too
PAUSE_PAR = 2.0  # a frame; a pause takes the best of several states, and would hide a few words
LONG_PAUSE_PAR = -2.5  # music fits silence badly, and speech worse still
STRETCH, LONG_PAUSE, SENTENCE = 40, 200, 1000  # frames


class Piece(NamedTuple):
    """The best fit, however bad, of some of the words to a part of the recording."""

    phones: list[Phone]  # without pauses
    times: Floats  # (frames,) seconds
    gop: Floats  # (frames,) goodness of pronunciation
    pause_gop: Floats  # (frames,) what a pause would have
    words: Ints  # (frames,) which is being said, or -1 in a pause


def worst_stretch(piece: Piece) -> tuple[float, slice]:
    """The highest sum of the frames' shortfalls, and where it lies."""
    in_pause = piece.words < 0
    speech, usual = piece.gop[~in_pause], 0.0
    in_noise = 0.0, slice(0, 1)
    if len(speech) and speech.sum() < piece.pause_gop[~in_pause].sum():
        # Noise fits every phone alike, so no stretch stands out.
        first, last = np.flatnonzero(~in_pause)[[0, -1]].tolist()
        in_noise = LIMIT + len(speech), slice(first, last + 1)
    if len(speech) >= STRETCH:
        usual = np.quantile(np.convolve(speech, np.ones(STRETCH) / STRETCH, "valid"), 0.75)
    runs = np.diff(np.flatnonzero(np.diff(in_pause)) + 1, prepend=0, append=len(piece.gop))
    lengths = runs.copy()
    if len(piece.gop) > SENTENCE:
        lengths[[0, -1]] += LONG_PAUSE  # they may go on in the pieces around
    par = max(usual - SLACK, 0) + PAUSE_PAR * in_pause
    par[in_pause & (lengths.repeat(runs) > LONG_PAUSE)] = LONG_PAUSE_PAR
    totals = np.cumsum(np.append(0, par - piece.gop))
    stop = int((totals - np.minimum.accumulate(totals))[1:].argmax()) + 1
    start = int(totals[:stop].argmin())
    return max((float(totals[stop] - totals[start]), slice(start, stop)), in_noise, key=itemgetter(0))


def check_piece(piece: Piece, words: Sequence[Word]) -> None:
    """Raises InputError if it does not fit, and warns if it would not in a text of one sentence."""
    shortfall, frames = worst_stretch(piece)
    if shortfall > LIMIT:
        times = piece.times[frames]
        near = {phone.word for phone in piece.phones if times[0] - 0.3 < phone.start < times[-1] + 0.3}
        said = [word for index, word in enumerate(words) if index in near]
        if shortfall > LIMIT + ALLOWANCE * np.log(max(len(words) / 15, 1)):
            raise InputError(mismatch("does", times, said))
        logging.getLogger(__name__).warning(mismatch("may", times, said))


def mismatch(verb: str, times: Floats, words: Sequence[Word]) -> str:
    labels = [word.label for word in words]
    quoted = " ".join(labels if len(labels) <= 16 else [*labels[:8], "...", *labels[-8:]])
    start, end = f"{times[0]:.1f}", f"{times[-1]:.1f}"
    place = f"at {start}" if start == end else f"from {start} to {end}"
    return (
        f"The text {verb} not match the recording {place} s, where it has "
        f"{repr(quoted) if quoted else 'no words'}. Check that it is exactly what is said, in English."
    )
