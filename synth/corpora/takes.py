"""The EMA files that a user names, by speaker, each with the sound and labels that lie beside it."""

import logging
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from articulatory.core.errors import InputError
from articulatory.core.files import Lazy, is_result, visible_files
from articulatory.core.timeline import Timeline
from articulatory.ema.est import NORMALIZED, is_normalized
from articulatory.ema.head import HeadFrame
from articulatory.ema.preprocessing import on_its_own_clock
from articulatory.ema.reader import READERS
from articulatory.ema.recording import Recording
from articulatory.ema.setup import Setup
from synth.audio.files import read_audio
from synth.corpora.corpus import LabelSettings, load_words, match_labels, shares_clock
from synth.corpora.layouts import published_speaker
from synth.corpora.pairing import (
    PROMPTS,
    TABLES,
    TRACKS,
    Utterance,
    by_name,
    natural_order,
    pair_files,
    put_together,
    suffix,
)
from synth.corpora.prompts import key
from synth.labels.reader import read_symbols

log = logging.getLogger(__name__)

LONGEST_LEAD = 60  # s of sound before the EMA that are kept
# Folders named for a kind of file. Other folders side by side may be other speakers'.
_KIND = re.compile(
    r"((raw)?pos|ema|tsv|csv|mat|txy|wave?|flac|audio|sound|lab|label|textgrid|annotation|trans|utt)s?"
    r"([ _-]?(files|data))?",
    re.IGNORECASE,
)


def find_takes(paths: Sequence[Path], *, leave_out: Iterable[Path] = ()) -> dict[str, list[Utterance]]:
    """Speakers are told apart by a published corpus's file names, and otherwise by folder."""
    skipped = {path.resolve() for path in leave_out}
    found: dict[Path, Path] = {}
    beneath: list[Path] = []
    for path in paths:
        files = visible_files(path) if path.is_dir() else []
        beneath += files
        tracks = _tracks(path, files) if path.is_dir() else [path]
        found |= {track.absolute(): track for track in tracks if track.resolve() not in skipped}
    if not found:
        raise InputError(
            "There is no recording of speech among these files, only the bite plate or the palate."
        )

    listed, below = cache(_listed), by_name(beneath)
    repeats = Counter(key(track.stem) for track in found)
    speakers, unlabelled = defaultdict(list), set()
    for full in sorted(found, key=lambda track: (track.parent, natural_order(track.stem))):
        name, speaker = key(full.stem), published_speaker(full.stem)
        nearby = list(listed(full.parent)[name])
        if repeats[name] == 1:
            nearby += below[name]
        if speaker:  # these corpora come as packages that are unpacked side by side
            nearby += listed(full.parent.parent, "*/*")[name]
        elif _KIND.fullmatch(full.parent.name):  # as the Carstens software keeps wav/ beside pos/
            nearby += [
                one for one in listed(full.parent.parent, "*/*")[name] if _KIND.fullmatch(one.parent.name)
            ]
        nearby = [one for one in nearby if suffix(one) != ".mp4"]  # a video of that name is `register`'s own
        title = full.stem if repeats[name] == 1 else f"{full.parent.name}_{full.name.replace('.', '_')}"
        take = replace(put_together(nearby, found[full]), name=title)
        if take.audio and take.labels in (None, take.ema):
            unlabelled |= {take.audio, *(one for one in nearby if suffix(one) == ".txt" and one != full)}
        speakers[speaker or str(found[full].parent.resolve())].append(take)
    if unlabelled:
        lists = [one for one in beneath if suffix(one) in PROMPTS and one.absolute() not in found]
        texts = _texts(unlabelled, [one for one in lists if one.resolve() not in skipped])
        for takes in speakers.values():
            takes[:] = [replace(take, text=texts.get(take.audio, "")) for take in takes]
    short = [Path(speaker).name for speaker in speakers]
    return dict(zip(short, speakers.values(), strict=True)) if len(set(short)) == len(short) else speakers


def _texts(files: set[Path], lists: list[Path]) -> dict[Path | None, str]:
    """What each of these sound files says, by a .txt of its name or by a list of prompts."""
    return {
        one.audio: one.text for one in pair_files(sorted({*files, *lists})) if one.audio and not one.fault
    }


def _tracks(folder: Path, files: list[Path]) -> list[Path]:
    """The EMA files among a folder's, without those that are another form of the same recordings."""
    # A table beside an articulograph's file of the same name is an export of it.
    native = {file.with_suffix("") for file in files if suffix(file) in TRACKS}
    tables = [file for file in files if suffix(file) in TABLES and file.with_suffix("") not in native]
    tracks = [file for file in files if suffix(file) in READERS.keys() - TABLES] + tables
    if not tracks:
        raise InputError(f"{folder} holds no EMA files. These end in {', '.join(READERS)}.")
    if all(map(is_normalized, tracks)):
        raise InputError(f"{tracks[0]}: {NORMALIZED}.")
    # The Carstens software keeps each recording before head correction in rawpos/, and after it in pos/.
    raw = {file.parent.with_name("rawpos") / file.name for file in native if file.parent.name == "pos"}
    return [file for file in tracks if not is_normalized(file) and file.parent / file.stem not in raw]


def _listed(folder: Path, pattern: str = "*") -> dict[str, list[Path]]:
    return by_name(path for path in sorted(folder.glob(pattern)) if not is_result(path))


def load_takes(
    takes: list[Utterance], setup: Setup, labels: LabelSettings
) -> tuple[Sequence[Recording], HeadFrame | None]:
    """One speaker's prepared recordings, each read when it is asked for, and their head frame."""
    head = setup.head_frame(Path(takes[0].ema or ""))

    @lru_cache(maxsize=2)
    def load(take: Utterance) -> Recording:
        return _with_sound_and_labels(setup.prepare(setup.read(Path(take.ema or "")), head), take, labels)

    return Lazy(load, takes), head


def _with_sound_and_labels(recording: Recording, take: Utterance, settings: LabelSettings) -> Recording:
    """The recording with its audio and its phones in IPA. What is unusable is left out with a warning."""
    recording = replace(recording, name=take.name, timeline=Timeline(text=take.text or recording.text))
    if take.fault:
        _warn(f"{take.fault} Going on with the first.")
    try:
        if take.audio and take.audio != take.ema:
            audio, rate = read_audio(take.audio)
            recording = replace(recording, audio=audio, sample_rate=rate)
    except InputError as error:
        _warn(f"{error} Going on without this sound.")
    recording = _in_step_with_sound(recording)
    try:
        if recording.origin and take.labels:
            found = read_symbols(take.labels, settings.tier)
            if shares_clock(recording, max((one.end for one in (*found.phones, *found.words)), default=0)):
                take = replace(take, span=(recording.origin, recording.origin + recording.times[-1]))
        matched = match_labels(replace(take, text=""), settings)
        if matched.structure_fault:
            _warn(matched.structure_fault)
        timeline = matched.timeline or load_words(take, settings)
        if (
            take.labels
            and take.labels != take.ema
            and not (timeline.phones or timeline.words or timeline.text)
        ):
            raise InputError(f"{take.labels}: it holds no timed phones or words. Choose a tier with --tier.")
        recording = replace(recording, timeline=replace(timeline, text=timeline.text or recording.text))
    except InputError as error:
        _warn(f"{error} Going on without these labels.")
    return recording


def _in_step_with_sound(recording: Recording) -> Recording:
    """EMA that has its session's times may come with the session's sound, or with its own cut of that."""
    if recording.audio is not None and shares_clock(recording, len(recording.audio) / recording.sample_rate):
        if recording.origin <= LONGEST_LEAD:
            return on_its_own_clock(recording)
        start, stop = (
            round((recording.origin + at) * recording.sample_rate) for at in recording.times[[0, -1]]
        )
        recording = replace(recording, audio=recording.audio[start:stop].copy())
    if recording.origin:
        _warn(f"{recording.name}: its times start at {recording.origin:.10g} s, which is 0 s in the results.")
    return recording


@cache
def _warn(message: str) -> None:
    """Once only, though every recording is read more than once."""
    log.warning("%s", message)
