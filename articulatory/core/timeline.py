"""The timeline that joins text, voice and tongue: words, IPA phones, stress and times."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple, TypeAlias

import numpy as np

from articulatory.core.arrays import Floats, Ints, Mask
from articulatory.core.phones import PAUSE, describe
from articulatory.core.timing import FRAME_RATE, to_frames

UNNAMED = "?"  # a word whose boundaries a file gives, but not its spelling
OVERRUN = 0.05  # s by which the last phone may outlast a recording
# Silences and noises, as the corpora and aligners in this field spell them.
_MARK = re.compile(r"|#|h#|_|-|\.\.\.|pau|[s!]?sil|spn?|brth|epi|<[^<>]+>|\{\w+\}", re.IGNORECASE)
_SPELLED_OUT = ("silence", "pause", "breath", "noise")


@dataclass(frozen=True)
class Interval:
    """A phone or a word, from `start` to `end` in seconds."""

    label: str
    start: float = 0.0
    end: float = 0.0


@dataclass(frozen=True)
class Phone(Interval):
    """One IPA phone; a diphthong or an affricate counts as one. A pause has the label ""."""

    stress: int = 0  # of a syllable's nucleus: 0 none, 1 primary, 2 secondary
    word: int | None = None  # index into the timeline's words


@dataclass(frozen=True)
class Word(Interval):
    """One spoken word: "$3" is the two words "three" and "dollars"."""

    punctuation: str = ""  # what follows it: "", ",", ".", "?" or "!"
    span: tuple[int, int] | None = None  # text[start:stop] of the text as typed, if there was one


Pronunciation: TypeAlias = tuple[Phone, ...]


class Spoken(NamedTuple):
    """A word with the ways to say it, the likeliest in its context first."""

    word: Word
    pronunciations: tuple[Pronunciation, ...]


@dataclass(frozen=True)
class Timeline:
    """Phones that follow one another without gaps from time 0. Before a voice times them, all times are 0.

    Only a file's reader gives one that is not `ipa`: it has the file's own symbols, and may have gaps.
    """

    phones: tuple[Phone, ...] = ()
    words: tuple[Word, ...] = ()
    text: str = ""
    ipa: bool = True

    @property
    def duration(self) -> float:
        return self.phones[-1].end if self.phones else 0.0

    def frames(self) -> Ints:
        """(phones,) frames in each phone. A very short one may have none."""
        return np.diff(to_frames([phone.end for phone in self.phones]), prepend=0)

    def spoken(self) -> list[Phone]:
        """The phones that are not pauses."""
        return [phone for phone in self.phones if (phone.label if self.ipa else not is_pause(phone.label))]

    def mask(self, frames: int, *features: str) -> Mask:
        """(frames,) true inside every phone that is not a pause and has all of these features."""
        mask = np.zeros(frames, bool)
        for phone in self.spoken():
            if all(self.ipa and feature in describe(phone.label) for feature in features):
                mask[slice(*to_frames([phone.start, phone.end]).clip(0))] = True
        return mask

    def relabelled(self, rename: Callable[[str], str]) -> "Timeline":
        names = {label: rename(label) for label in {phone.label for phone in self.phones}}
        phones = (
            Phone(names[each.label], each.start, each.end, each.stress, each.word) for each in self.phones
        )
        return Timeline(tuple(phones), self.words, self.text)

    def timed(self, ends: Floats | list[float]) -> "Timeline":
        """The same phones ending at these times, with the words moved to match."""
        edges = [0.0, *map(float, ends)]
        phones = tuple(
            Phone(phone.label, start, end, phone.stress, phone.word)
            for phone, start, end in zip(self.phones, edges[:-1], edges[1:], strict=True)
        )
        starts = {phone.word: phone.start for phone in reversed(phones)}
        stops = {phone.word: phone.end for phone in phones}
        words = tuple(
            Word(word.label, starts[index], stops[index], word.punctuation, word.span)
            for index, word in enumerate(self.words)
        )
        return Timeline(phones, words, self.text)

    def fitted_to(self, seconds: float) -> "Timeline":
        """Lengthen or shorten the last pause to end at `seconds`. Labels that outrun it stay as they are."""
        spoken = [index for index, phone in enumerate(self.phones) if phone.label != PAUSE]
        if not spoken or self.phones[spoken[-1]].end > seconds + OVERRUN:
            return self
        phones = self.phones[: spoken[-1] + 1]
        if seconds - phones[-1].end >= 1 / FRAME_RATE:
            phones += (Phone(PAUSE),)
        return replace(self, phones=phones).timed([*(min(one.end, seconds) for one in phones[:-1]), seconds])


class Labelled:
    """Short ways to the labels of whatever holds a timeline."""

    timeline: Timeline
    phones = property(lambda self: self.timeline.phones)
    words = property(lambda self: self.timeline.words)
    text = property(lambda self: self.timeline.text)


def join_timelines(timelines: Iterable[Timeline]) -> Timeline:
    """One after the other. Offsets are counted in frames, so nothing drifts however long the text."""
    phones: list[Phone] = []
    words: list[Word] = []
    frames = 0

    def shifted(item: Interval) -> tuple[str, float, float]:
        start, end = ((round(time * FRAME_RATE, 6) + frames) / FRAME_RATE for time in (item.start, item.end))
        return item.label, start, end

    for part in timelines:
        phones += [
            Phone(*shifted(phone), phone.stress, None if phone.word is None else phone.word + len(words))
            for phone in part.phones
        ]
        words += [Word(*shifted(word), word.punctuation, word.span) for word in part.words]
        frames += int(to_frames(part.duration))
    return Timeline(merge_pauses(phones), tuple(words))


def merge_pauses(phones: Iterable[Phone]) -> tuple[Phone, ...]:
    """Make one pause of each run of pauses."""
    merged: list[Phone] = []
    for is_pause, group in groupby(phones, lambda phone: phone.label == PAUSE):
        run = list(group)
        merged += [replace(run[0], end=run[-1].end)] if is_pause else run
    return tuple(merged)


def is_word(label: str) -> bool:
    return not _MARK.fullmatch(label)


def is_pause(symbol: str) -> bool:
    """For a phone label; among words, "breath" is a word."""
    return not is_word(symbol) or symbol.lower() in _SPELLED_OUT
