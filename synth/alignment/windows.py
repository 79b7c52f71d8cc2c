"""Following a text through a recording of any length, a window at a time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.core.errors import InputError
from articulatory.core.phones import PAUSE
from articulatory.core.timeline import Phone, Spoken
from synth.alignment.acoustic_model import STATES
from synth.alignment.mismatch import LIMIT, Piece, mismatch, worst_stretch
from synth.alignment.triphones import Fit, best_fit, units

WINDOW = 1600  # frames; the time for each of them grows with their number
# How far a search that has lost its place looks for it, in the frames that the words need at the least.
BACK, AHEAD = 3 * WINDOW, 5 * WINDOW
USUAL_SHARE, SPARE = 0.55, 4  # of the most words that a window can hold; more are tried if so few are left
HELD = 12  # pieces that may yet turn out to hold no words
CLEAR, EVIDENCE = 3.2, 500.0  # goodness of pronunciation of words that surely fit: a frame, and in all
SYLLABLES, UNLIKE_A_PAUSE = 50, -2.5  # over so many frames, clear speech fits a pause worse than this
UNSAID_COST = 15.0  # nats for a phone that was jumped over


class Spectra(NamedTuple):
    bands: Floats  # (frames, BANDS) log-mel
    times: Floats  # (frames,) seconds, which may leave gaps
    step: float  # seconds


def follow(spectra: Spectra, spoken: Sequence[Spoken]) -> Iterator[Piece]:
    """Each window starts where the one before was still sure.

    Music, or a passage that the text or the speaker left out, makes the search lose its place. It then looks
    at the words all around, and goes on from there only if they fit clearly, as noisy speech never does.
    """
    search, frames = _Search(spectra, spoken), len(spectra.times)
    if search.needed[-1] > frames:
        raise InputError(mismatch("does", spectra.times, [word for word, _ in spoken]))
    held: list[Piece] = []
    frame = word = 0
    while frame < frames:
        stop = frames if frames - frame <= WINDOW * 1.25 else frame + WINDOW
        piece = search.onward(slice(frame, stop), word)
        poor, unsure = worst_stretch(piece)[0] > LIMIT, bool(held) and not _clear(held[-1])
        if poor or (unsure and _clear(piece)):
            # The words may have begun in the piece before.
            earlier = held[-1:] if unsure else []
            window = slice(frame - sum(len(each.times) for each in earlier), stop)
            pause_gop = np.concatenate([each.pause_gop for each in (*earlier, piece)])
            found = search.around(window, _span(held, word).start, word, pause_gop)
            # A sentence is not helped by leaving some of it out.
            if _clear(found) and (frames > WINDOW * 1.25 or len(_span([found], 0)) == len(spoken)):
                if earlier:
                    word = _span([held.pop()], word).start
                piece, frame = found, window.start
        elif _clear(piece):
            yield from held
            held = []
        said = _span([piece], word)
        frame += len(piece.times)
        piece = _with_unsaid(piece, spoken, range(word, said.start), 0)
        piece = _with_unsaid(piece, spoken, range(said.stop, len(spoken) if frame == frames else 0), -1)
        held, word = [*(_before(said.start, each) for each in held), piece], said.stop
        if len(held) > HELD:
            yield held.pop(0)
    yield from held


class _Search:
    def __init__(self, spectra: Spectra, spoken: Sequence[Spoken]) -> None:
        self.spectra, self.words = spectra, [ways for _, ways in spoken]
        lengths = (min(sum(len(units(phone.label)) for phone in way) for way in ways) for ways in self.words)
        self.needed = np.cumsum([0, *lengths]) * STATES  # frames before each word, at the least

    def onward(self, window: slice, word: int) -> Piece:
        bands, last = self.spectra.bands[window], window.stop == len(self.spectra.times)
        for share in (1,) if last else (USUAL_SHARE, 1):
            stop = np.searchsorted(self.needed, self.needed[word] + share * len(bands), "right")
            words = self.words[word:stop]
            found = best_fit(bands, words, open_end=not last or stop <= len(self.words))
            reached = max(phone.word or 0 for phone in found.phones[: found.nodes[-1] + 1])
            if stop > len(self.words) or reached < len(words) - SPARE:
                break
        return self._piece(found, word, window)

    def around(self, window: slice, earliest: int, word: int, pause_gop: Floats) -> Piece:
        """From any word near this one. `pause_gop` tells speech from music in the window's first frames."""
        first, stop = np.searchsorted(self.needed, self.needed[word] + np.array([-BACK, AHEAD])).tolist()
        first, bands = max(first, earliest), self.spectra.bands[window]
        speech = np.flatnonzero(
            np.convolve(pause_gop, np.ones(SYLLABLES) / SYLLABLES, "same") < UNLIKE_A_PAUSE
        )
        speech = speech if len(speech) > SYLLABLES else np.arange(len(bands))
        found = best_fit(bands, self.words[first:stop], open_end=True, near=word - first, speech=speech)
        return self._piece(found, first, window)

    def _piece(self, found: Fit, first: int, window: slice) -> Piece:
        """What is settled of a fit to the words from `first` on."""
        times, step = self.spectra.times[window], self.spectra.step
        words = np.array([-1 if one.word is None else first + one.word for one in found.phones])[found.nodes]
        size = len(words) if window.stop == len(self.spectra.times) else _settled(words)
        nodes, starts, counts = np.unique(found.nodes[:size], return_index=True, return_counts=True)
        phones = []
        for node, start, count in zip(nodes.tolist(), starts.tolist(), counts.tolist(), strict=True):
            if (phone := found.phones[node]).label != PAUSE:
                span = times[start : start + count]
                if span[-1] - span[0] > count * step:  # no phone reaches across a pause that was cut out
                    span = max(np.split(span, np.flatnonzero(np.diff(span) > 1.5 * step) + 1), key=len)
                phones.append(Phone(phone.label, span[0], span[-1] + step, phone.stress, int(words[start])))
        piece = Piece(phones, times[:size], found.gop[:size], found.pause_gop[:size], words[:size])
        # A word that fills the whole window is none.
        return _before(0, piece) if window.start + size == window.stop < len(self.spectra.times) else piece


def _span(pieces: Sequence[Piece], otherwise: int) -> range:
    """Their words."""
    words = [phone.word or 0 for piece in pieces for phone in piece.phones]
    return range(words[0], words[-1] + 1) if words else range(otherwise, otherwise)


def _settled(words: Ints) -> int:
    """How many frames, up to a pause or else to the start of a word, the window's end cannot have changed."""
    early = words[: len(words) * 7 // 8]
    in_pause = np.flatnonzero(np.convolve(early < 0, np.ones(2 * STATES), "same") == 2 * STATES)
    for cuts in (in_pause[in_pause > len(early) * 3 // 4], np.flatnonzero(np.diff(early)) + 1):
        if len(cuts):
            return int(cuts[-1])
    return len(words)


def _clear(piece: Piece) -> bool:
    gop = piece.gop[piece.words >= 0]
    return bool(gop.sum() > max(EVIDENCE, CLEAR * len(gop)))


def _before(word: int, piece: Piece) -> Piece:
    """With a pause in place of this word and those after it."""
    later = piece.words >= word
    if not later.any():
        return piece
    return piece._replace(
        phones=[phone for phone in piece.phones if (phone.word or 0) < word],
        gop=np.where(later, piece.pause_gop, piece.gop),
        words=np.where(later, -1, piece.words),
    )


def _with_unsaid(piece: Piece, spoken: Sequence[Spoken], unsaid: range, frame: int) -> Piece:
    """With words that take no time, at its first frame or its last."""
    time = piece.times[frame] if frame == 0 or not piece.phones else piece.phones[-1].end
    phones = [
        replace(phone, start=time, end=time, word=word)
        for word in unsaid
        for phone in spoken[word].pronunciations[0]
    ]
    piece.gop[np.searchsorted(piece.times[:-1], time)] -= UNSAID_COST * len(phones)
    return piece._replace(phones=piece.phones + phones if frame else phones + piece.phones)
