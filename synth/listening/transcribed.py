"""The timeline of a recording whose text or labels are given."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError, naming
from articulatory.core.files import PathLike
from articulatory.core.phones import PAUSE
from articulatory.core.timeline import Phone, Spoken, Timeline, Word
from articulatory.core.timing import FRAME_RATE
from synth.alignment.packed import PackedAligner
from synth.alignment.transcripts import tags, without_tags
from synth.corpora import faults
from synth.labels.reader import read_labels, read_words
from synth.symbols.phonesets import AmbiguousPhoneset
from synth.text.frontend import FrontEnd


class Recorded(NamedTuple):
    samples: Floats
    rate: int
    name: PathLike  # for messages
    aligner: PackedAligner | None = None  # one that was trained on its language


def said(transcript: str) -> str:
    """The transcript without its tags, with a note of them."""
    if skipped := list(dict.fromkeys(tags(transcript))):
        logging.getLogger(__name__).info(f"Not taken as speech: {' '.join(skipped[:10])}")
    return without_tags(transcript)


def from_text(recorded: Recorded, text: str, front_end: FrontEnd, *, force: bool) -> Timeline:
    text = said(text)
    return _aligned(recorded, front_end.transcribe(text), text, force)


def from_labels(
    recorded: Recorded,
    path: PathLike,
    front_end: Callable[[], FrontEnd],
    accent: str,
    phoneset: str,
    tier: str | None,
    *,
    force: bool,
) -> Timeline:
    """A file with words but no phones keeps its words' times, and the phones are found inside them."""
    if words := read_words(path, tier):
        timeline = from_words(recorded, words, front_end(), force)
    else:
        timeline = _read_phones(Path(path), accent, phoneset, tier)
    if timeline.duration < 1 / FRAME_RATE:
        raise InputError(f"{path} has phones but no times. Give the sentence with --text instead.")
    seconds, advice = len(recorded.samples) / recorded.rate, f"Check that it belongs to {recorded.name}."
    if overrun := faults.overrun_fault(timeline, seconds):
        raise InputError(f"{path}: {overrun} {advice}")
    levels = faults.frame_levels(recorded.samples, recorded.rate)
    if not force and (fault := faults.timing_fault(timeline, levels)):
        raise InputError(f"{path}: {fault} {advice} If it does, use --force.")
    return timeline.fitted_to(max(seconds, 1 / FRAME_RATE))


def _read_phones(path: Path, accent: str, phoneset: str, tier: str | None) -> Timeline:
    try:
        return read_labels(path, phoneset=phoneset, accent=accent, tier=tier)
    except AmbiguousPhoneset:
        # The t and i of a short word fit several phone sets. As in a corpus, the file's words decide.
        from synth.corpora.corpus import LabelSettings, load_timeline
        from synth.corpora.pairing import Utterance

        settings = LabelSettings(accent="gb" if accent == "gb" else "us", tier=tier)
        return load_timeline(Utterance(path.stem, labels=path), settings) or Timeline()


def _aligned(recorded: Recorded, spoken: list[Spoken], text: str, force: bool) -> Timeline:
    from synth.alignment.sphinx import align

    if recorded.aligner and (own := recorded.aligner.align(recorded.samples, recorded.rate, spoken, text)):
        return own
    with naming(recorded.name):
        return align(recorded.samples, recorded.rate, spoken, text, check=not force)


def from_words(recorded: Recorded, found: Timeline, front_end: FrontEnd, force: bool) -> Timeline:
    intervals = [
        (word, front_end.transcribe(text))
        for word in sorted(found.words, key=lambda word: word.start)
        if any(map(str.isalnum, text := without_tags(word.label)))
    ]
    text = said(found.text)
    spoken = [one for _, words in intervals for one in words] or front_end.transcribe(text)
    aligned = _aligned(recorded, spoken, text, force)
    return _at_given_times(aligned, intervals) if intervals else aligned


def _at_given_times(aligned: Timeline, intervals: Sequence[tuple[Word, list[Spoken]]]) -> Timeline:
    """Each word's phones stretched to fill it. A phrase's interval may hold silence, so it only limits."""
    phones: list[Phone] = []
    by_word: dict[int | None, list[Phone]] = {}
    first = 0
    for phone in aligned.phones:
        by_word.setdefault(phone.word, []).append(phone)
    for given, words in intervals:
        own = [phone for word in range(first, first + len(words)) for phone in by_word[word]]
        first += len(words)
        span, goal = (own[0].start, own[-1].end), (given.start, given.end)
        if len(words) > 1 and span[0] < given.end and given.start < span[1]:
            goal = max(span[0], given.start), min(span[1], given.end)
        for phone in own:
            start, end = np.interp([phone.start, phone.end], span, goal).tolist()
            if start > (phones[-1].end if phones else 0) + 1e-6:
                phones.append(Phone(PAUSE, end=start))
            phones.append(replace(phone, end=end))
    return replace(aligned, phones=tuple(phones)).timed(np.maximum.accumulate([one.end for one in phones]))
