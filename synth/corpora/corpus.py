"""A corpus's settings, and loading the parts of one utterance."""

from bisect import bisect_right
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError, naming
from articulatory.core.files import visible_files
from articulatory.core.timeline import Phone, Spoken, Timeline, is_pause
from articulatory.core.timing import FRAME_RATE, to_frames
from articulatory.ema.head import HeadFrame
from articulatory.ema.preprocessing import on_its_own_clock
from articulatory.ema.recording import Recording
from articulatory.ema.setup import Setup
from synth.alignment.transcripts import without_tags
from synth.audio.files import read_audio, resample
from synth.corpora.pairing import Utterance, natural_order, series, suffix
from synth.labels.conversion import convert, words_alone
from synth.labels.matching import match_text
from synth.labels.reader import read_symbols
from synth.symbols.phonesets import AmbiguousPhoneset
from synth.text.frontend import FrontEnd

Part = TypeVar("Part")
LONGEST_MATCH = 600  # s; matching labels to text takes memory by the square of their length
TRIES = 5  # damaged files at the start of a session


@dataclass(frozen=True)
class LabelSettings:
    """How to read a corpus's labels and texts."""

    phoneset: str = "auto"
    phones: dict[str, str] = field(default_factory=dict)  # symbol -> IPA
    accent: Literal["us", "gb"] = "us"
    lexicon: Path | None = None
    language: str | None = None  # None is English
    tier: str | int | None = None  # of a TextGrid, by name or number


@dataclass(frozen=True)
class CorpusSettings(Setup, LabelSettings):
    layout: str = "folder"
    speaker: str | None = None
    exclude: list[str] = field(default_factory=list)  # utterance names, with * and ? as wildcards
    longest: float = 60.0  # s; a longer recording is left out


class MatchedLabels(NamedTuple):
    timeline: Timeline | None = None  # None without timed labels
    mismatch: float | None = None  # None without a text to compare them with
    uses: frozenset[tuple[str, str, str]] = frozenset()  # symbol, its phone, the text's phone in its place
    structure_fault: str | None = None  # why the Festival utterance beside the labels cannot be read


def load_audio(utterance: Utterance, sample_rate: int | None = None) -> Floats:
    """(samples,) mono float32."""
    samples, rate = native_audio(utterance)
    return resample(samples, rate, sample_rate or rate)


def native_audio(utterance: Utterance) -> tuple[Floats, int]:
    """(samples,) mono float32 at its own rate, and that rate."""
    if utterance.audio is None:
        raise InputError(f"there is no audio. Add {utterance.name}.wav.")
    samples, rate = read_audio(utterance.audio)
    if utterance.span:
        samples = samples[round(utterance.span[0] * rate) : round(utterance.span[1] * rate)]
    return samples, rate


def load_timeline(utterance: Utterance, settings: LabelSettings) -> Timeline | None:
    """The labels with their text attached, as long as the audio. None if there are no timed labels."""
    timeline = match_labels(utterance, settings).timeline
    if timeline and utterance.audio:
        # Labels and EMA can train motion even if the audio is lost, which the check has named.
        with suppress(InputError, OSError):
            samples, rate = native_audio(utterance)
            return timeline.fitted_to(len(samples) * FRAME_RATE // rate / FRAME_RATE)
    return timeline


def match_labels(utterance: Utterance, settings: LabelSettings) -> MatchedLabels:
    """The timed labels, compared with the text if there is one."""
    found, structure_fault = _symbols(utterance, settings.tier)
    if not any(phone.end for phone in found.phones):
        return MatchedLabels()
    # The Montreal Forced Aligner's mark for a word that it could not pronounce: align the text afresh.
    if utterance.text and utterance.audio and any(phone.label == "spn" for phone in found.phones):
        return MatchedLabels()
    text = utterance.text or without_tags(found.text)

    def read(phoneset: str) -> MatchedLabels:
        with naming(utterance.labels or ""):
            timeline = convert(
                replace(found, text=text),
                phoneset=phoneset,
                accent=None if settings.language else settings.accent,
                mapping=settings.phones,
                span=utterance.span,
                english=bool(text),  # without a text to agree with, IPA stays as it is written
            )
        spoken = _pronounced(text, settings) if timeline.duration <= LONGEST_MATCH else []
        if not spoken:
            return MatchedLabels(timeline, structure_fault=structure_fault)
        match = match_text(timeline, spoken)
        return MatchedLabels(
            match.timeline, match.mismatch, _uses(found, utterance, match.pairs), structure_fault
        )

    try:
        return read(settings.phoneset)
    except AmbiguousPhoneset as error:
        if not _pronounced(text, settings):
            raise
        return min(map(read, error.candidates), key=lambda reading: reading.mismatch or 0)


def load_words(utterance: Utterance, settings: LabelSettings) -> Timeline:
    """The timed words of labels whose phones are absent or not used."""
    if utterance.labels is None:
        return Timeline()
    found = read_symbols(utterance.labels, settings.tier)
    with naming(utterance.labels):
        return words_alone(found, utterance.span)


def shares_clock(recording: Recording, seconds: float) -> bool:
    """Whether sound or labels that end at `seconds` have the session's times, as the EMA has."""
    return recording.origin > 0 and seconds > recording.times[-1] + recording.origin / 2


def load_coils(utterance: Utterance, setup: Setup) -> Recording:
    """Cleaned coils at the frame rate, from the start of the audio."""
    if utterance.ema is None:
        raise InputError(f"there is no EMA file named {utterance.name}.")
    raw = setup.read(utterance.ema)
    corrected = raw.upright and not (setup.reference or setup.bite_plane or setup.bite_coils)
    recording = setup.prepare(raw, None if corrected else session_frame(only(Setup, setup), utterance.ema))
    if recording.origin and shares_clock(recording, _length(utterance)):
        recording = on_its_own_clock(recording)
    positions = recording.positions[slice(*to_frames(utterance.span)) if utterance.span else slice(None)]
    return Recording(recording.coils, np.arange(len(positions)) / FRAME_RATE, positions, utterance.name)


def _length(utterance: Utterance) -> float:
    """Seconds of the audio, or without any of the labels."""
    if utterance.audio:
        samples, rate = read_audio(utterance.audio)
        return len(samples) / rate
    return read_symbols(utterance.labels).duration if utterance.labels else 0


def only(part: type[Part], settings: Any) -> Part:
    """Only the settings of one of their base classes, so that a stage depends on no others."""
    return part(**{name: getattr(settings, name) for name in vars(part())})


def transcribe(text: str, settings: LabelSettings) -> list[Spoken]:
    """The words of a text with their pronunciations, in the corpus's language and accent."""
    return _front_end(settings.accent, settings.lexicon, settings.language).transcribe(text)


@lru_cache(maxsize=2)
def _front_end(accent: str, lexicon: Path | None, language: str | None) -> FrontEnd:
    return FrontEnd(accent, lexicon=lexicon, language=language)


def _pronounced(text: str, settings: LabelSettings) -> list[Spoken]:
    """Nothing for a text that cannot be pronounced: its labels still serve motion. The check names it."""
    with suppress(InputError):
        return transcribe(text, settings) if text else []
    return []


def _symbols(utterance: Utterance, tier: str | int | None) -> tuple[Timeline, str | None]:
    """The labels, with the words and stress of a Festival utterance of the same phones, or its fault."""
    found = read_symbols(utterance.labels, tier) if utterance.labels else Timeline()
    if found.words or not utterance.structure or utterance.structure == utterance.labels:
        return found, None
    try:
        tree = read_symbols(utterance.structure)
    except InputError as error:
        return found, f"{error} Restore it, or remove it to take words and stress from the text."
    timed, linked = found.spoken(), tree.spoken()
    if not linked or [one.label for one in timed] != [one.label for one in linked]:
        return found, None
    phones = [replace(link, start=one.start, end=one.end) for one, link in zip(timed, linked, strict=True)]
    return replace(tree, phones=(*phones, *(one for one in found.phones if is_pause(one.label)))), None


def _uses(
    found: Timeline, utterance: Utterance, pairs: list[tuple[Phone, str]]
) -> frozenset[tuple[str, str, str]]:
    raw = sorted(found.phones, key=lambda one: one.start)
    starts = [one.start - (utterance.span[0] if utterance.span else 0) for one in raw]
    return frozenset(
        (raw[bisect_right(starts, (phone.start + phone.end) / 2) - 1].label, phone.label, meant)
        for phone, meant in pairs
    )


def forget_files() -> None:
    """Drop what was read from users' files, which may have changed since."""
    _frame.cache_clear()
    _front_end.cache_clear()


def session_frame(setup: Setup, track: Path) -> HeadFrame | None:
    return _frame(setup, track.parent, suffix(track), track.parent.stat().st_mtime_ns)


@lru_cache(maxsize=8)
def _frame(setup: Setup, folder: Path, kind: str, changed: int) -> HeadFrame | None:
    """From the first readable file of the longest series, which a bite plate or a palate trace is not in."""
    tracks = [path for path in visible_files(folder) if path.parent == folder and suffix(path) == kind]
    lengths = Counter(series(path.stem) for path in tracks)
    tracks.sort(
        key=lambda path: (path == setup.bite_plane, -lengths[series(path.stem)], natural_order(path.stem))
    )
    for path in tracks[:TRIES]:
        with suppress(InputError):
            return setup.head_frame(path)
    return setup.head_frame(tracks[0])  # raises the first file's cause
