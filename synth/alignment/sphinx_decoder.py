"""pocketsphinx's English model, driven with IPA pronunciations in place of its dictionary."""

from collections.abc import Sequence
from functools import cache
from itertools import accumulate

import numpy as np
from pocketsphinx import Decoder

from articulatory.core.arrays import Floats, Ints
from articulatory.core.timeline import Pronunciation
from synth.symbols.accents import nearest

SAMPLE_RATE = 16_000
LOG_BASE = 1.0001  # of pocketsphinx's scores

# What the model hears in each phone. Where it has no one unit, two share the phone.
UNITS = {
    "p": "P", "t": "T", "k": "K", "b": "B", "d": "D", "ɡ": "G", "m": "M", "n": "N", "ŋ": "NG", "f": "F",
    "v": "V", "θ": "TH", "ð": "DH", "s": "S", "z": "Z", "ʃ": "SH", "ʒ": "ZH", "tʃ": "CH", "dʒ": "JH",
    "h": "HH", "l": "L", "ɹ": "R", "j": "Y", "w": "W", "i": "IY", "ɪ": "IH", "eɪ": "EY", "ɛ": "EH", "æ": "AE",
    "ɑ": "AA", "ɔ": "AO", "ʊ": "UH", "u": "UW", "ʌ": "AH", "ə": "AH", "aɪ": "AY", "aʊ": "AW", "ɔɪ": "OY",
    "oʊ": "OW", "ɝ": "ER", "ɚ": "ER", "ɪə": "IH AH", "ɛə": "EH",
    "ʊə": "UH AH", "ɫ": "L", "l̩": "AH L", "m̩": "AH M", "n̩": "AH N", "ʍ": "W", "ɾ": "D", "ʔ": "T",
    "e": "EY", "o": "OW", "a": "AA", "r": "R", "x": "HH", "ts": "T S", "dz": "D Z", "pf": "P F",
}  # fmt: skip
# Wide, so that a path is nearly always found and its score decides whether it fits.
BEAM = 1e-150


@cache
def units(phone: str) -> list[str]:
    return UNITS[nearest(phone, list(UNITS))].split()


class ForcedAlignment:
    """(frames, hop) 16-bit audio against words, each with its variants and an optional pause around it.

    With `scored`, costs are reckoned from the best of all the model's states, so that different searches can
    be compared. That takes three times as long.
    """

    def __init__(self, pcm: Ints, words: Sequence[Sequence[Pronunciation]], *, scored: bool) -> None:
        self._pcm = pcm
        # A decoder starts in under 10 ms. With one each, searches share no state, within or between threads.
        self._decoder = Decoder(
            lm=None,
            dict=None,
            loglevel="FATAL",
            frate=SAMPLE_RATE // pcm.shape[1],
            compallsen=scored,
            topn=2,
            bestpath=False,
            silprob=0.1,
            **dict.fromkeys(("beam", "pbeam", "wbeam"), BEAM),
        )
        # Of variants that the model cannot tell apart, the first stands.
        self._variants = [{_name(phones): phones for phones in reversed(word)} for word in words]
        self._names = {name for variants in self._variants for name in variants}
        for name in sorted(self._names):
            self._decoder.add_word(name, name.replace("_", " "), update=False)

    def words(self) -> list[tuple[int, int]]:
        """The first pass: the frames at which words start and stop; too few if no path reaches the end."""
        arcs = [(at, at + 1, 1.0, name) for at, variants in enumerate(self._variants) for name in variants]
        self._decoder.add_fsg("text", self._decoder.create_fsg("text", 0, len(self._variants), arcs))
        self._decoder.activate_search("text")
        self._listen()
        unfinished = self._spans()[: len(self._variants) - 1]
        self._decoder.end_utt()
        return self._spans() or unfinished

    def _spans(self) -> list[tuple[int, int]]:
        found = self._decoder.seg() or ()
        return [(word.start_frame, word.end_frame + 1) for word in found if word.word in self._names]

    def phones(self) -> list[tuple[Pronunciation, list[int]]]:
        """The second pass: each word's variant, and the frames at which its phones start and it stops."""
        self._decoder.set_alignment()
        self._listen()
        self._decoder.end_utt()
        path = []
        heard = (word for word in self._decoder.get_alignment().words() if word.name in self._names)
        for word, variants in zip(heard, self._variants, strict=True):
            phones, edges = variants[word.name], [*(unit.start for unit in word), word.start + word.duration]
            firsts = accumulate((len(units(phone.label)) for phone in phones), initial=0)
            path.append((phones, [edges[first] for first in firsts]))
        return path

    def gop_loss(self) -> Floats:
        """The third pass: (frames,) how much worse the words score than the best sequence of any phones."""
        forced = [(state.score, state.duration) for state in self._decoder.get_alignment().states()]
        self._decoder.add_allphone_file("free")
        self._decoder.activate_search("free")
        self._listen()
        self._decoder.end_utt()
        free = [
            (np.log(phone.ascore) / np.log(LOG_BASE), phone.end_frame + 1 - phone.start_frame)
            for phone in self._decoder.seg()
        ]
        return self._per_frame(free) - self._per_frame(forced)

    def _per_frame(self, segments: list[tuple[float, int]]) -> Floats:
        scores, lengths = np.array(segments).T
        spread = np.repeat(scores / lengths.clip(1), lengths.astype(int))
        return np.pad(spread, (0, len(self._pcm) - len(spread)), "edge")

    def _listen(self) -> None:
        self._decoder.start_utt()
        self._decoder.process_raw(self._pcm.tobytes(), full_utt=True)


def _name(phones: Pronunciation) -> str:
    return "_".join(unit for phone in phones for unit in units(phone.label))
