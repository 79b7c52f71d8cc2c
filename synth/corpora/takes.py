"""The EMA files that a user names, by speaker, each with the sound and labels that lie beside it."""

import logging
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from pathlib import Path

from articulatory.core.errors import InputError
from articulatory.core.files import Lazy, visible_files
from articulatory.core.timeline import Timeline
from articulatory.ema.head import HeadFrame
from articulatory.ema.reader import READERS
from articulatory.ema.recording import Recording
from articulatory.ema.setup import Setup
from synth.audio.files import read_audio
from synth.corpora.corpus import LabelSettings, match_labels
from synth.corpora.layouts import published_speaker
from synth.corpora.pairing import (
    TABLES,
    TRACKS,
    Utterance,
    by_name,
    natural_order,
    put_together,
    suffix,
)
from synth.corpora.prompts import key

log = logging.getLogger(__name__)


def find_takes(paths: Sequence[Path], *, leave_out: Iterable[Path] = ()) -> dict[str, list[Utterance]]:
    """Speakers are told apart by a published corpus's file names, and otherwise by folder."""
    skipped = {path.resolve() for path in leave_out}
    found: dict[Path, Path] = {}
    beneath: list[Path] = []
    for path in paths:
        tracks = [path]
        if path.is_dir():
            files = visible_files(path)
            beneath += files
            # A table beside an articulograph's file of the same name is an export of it.
            native = {file.with_suffix("") for file in files if suffix(file) in TRACKS}
            tables = [file for file in files if suffix(file) in TABLES and file.with_suffix("") not in native]
            tracks = [file for file in files if suffix(file) in READERS.keys() - TABLES] + tables
            if not tracks:
                raise InputError(f"{path} holds no EMA files. These end in {', '.join(READERS)}.")
        found |= {track.absolute(): track for track in tracks if track.resolve() not in skipped}
    if not found:
        raise InputError(
            "There is no recording of speech among these files, only the bite plate or the palate."
        )

    listed, below = cache(lambda folder, pattern="*": by_name(sorted(folder.glob(pattern)))), by_name(beneath)
    repeats = Counter(key(track.stem) for track in found)
    speakers = defaultdict(list)
    for full in sorted(found, key=lambda track: (track.parent, natural_order(track.stem))):
        name, speaker = key(full.stem), published_speaker(full.stem)
        nearby = list(listed(full.parent)[name])
        if repeats[name] == 1:
            nearby += below[name]
        if speaker:  # these corpora come as packages that are unpacked side by side
            nearby += listed(full.parent.parent, "*/*")[name]
        title = full.stem if repeats[name] == 1 else f"{full.parent.name}_{full.name.replace('.', '_')}"
        take = replace(put_together(nearby, found[full]), name=title)
        speakers[speaker or str(found[full].parent.resolve())].append(take)
    short = [Path(speaker).name for speaker in speakers]
    return dict(zip(short, speakers.values(), strict=True)) if len(set(short)) == len(short) else speakers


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
    recording = replace(recording, name=take.name, timeline=Timeline(text=recording.text))
    try:
        if take.audio and take.audio != take.ema:
            audio, rate = read_audio(take.audio)
            recording = replace(recording, audio=audio, sample_rate=rate)
    except InputError as error:
        _warn(f"{error} Going on without this sound.")
    try:
        if timeline := match_labels(take, settings).timeline:
            recording = replace(recording, timeline=replace(timeline, text=timeline.text or recording.text))
    except InputError as error:
        _warn(f"{error} Going on without these labels.")
    return recording


@cache
def _warn(message: str) -> None:
    """Once only, though every recording is read more than once."""
    log.warning("%s", message)
