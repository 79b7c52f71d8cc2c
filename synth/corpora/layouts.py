"""Finding the utterances of a corpus as it unpacks from its distributor."""

import re
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from articulatory.core.errors import InputError
from articulatory.core.files import PathLike, visible_files
from articulatory.core.publishing import read_record
from synth.corpora import usc_timit
from synth.corpora.pairing import (
    AUDIO,
    LABELS,
    PROMPTS,
    TRACKS,
    VIDEO,
    Layout,
    Utterance,
    pair_files,
    suffix,
    with_labelled_text,
)
from synth.corpora.speakers import EVERYONE, choose_speaker, mentions, speaker_folders

# The published corpora. Any other is read as a "folder".
LAYOUTS = {
    "mngu0": Layout(r"mngu0_(s\d+)_\d+[a-z]?", (".ema", ".lab", ".utt", *AUDIO), "mngu0_s1_0001.ema"),
    "mocha": Layout(r"([a-z]+\d+)_\d+", (".ema", ".lab", *AUDIO), "fsew0_001.ema", r"([fm][a-z]{3}\d)_\d{3}"),
    "hprc": Layout(r"([a-z]\d+)_b\d+_s\d+_r\d+_[a-z]", (".mat",), "F01_B01_S01_R01_N.mat"),
    "usc-timit": usc_timit.LAYOUT,
}
# What shows a folder to be the output of training, finished or not.
_RUN = re.compile(r"(?:(.+)/)?stages/[^/]+/[0-9a-f]{20}")
# A Festvox voice folder also holds synthetic prompts, pitch marks and raw takes under the recordings' names.
_FESTVOX_EXTRAS = re.compile(r"prompt-(lab|utt|wav|cep)|pm_lab|wavn|orig|lar|wrd|syl|phr|ehmm")


def find_utterances(
    folder: PathLike, layout: str, *, speaker: str | None = None, tier: str | int | None = None
) -> list[Utterance]:
    """One speaker's utterances in the natural order of their names. Any of their parts may be missing."""
    folder = Path(folder)
    published = LAYOUTS.get(layout)
    if not published and layout != "folder":
        raise InputError(f"There is no corpus layout {layout!r}. Choose {', '.join(LAYOUTS)}, folder.")
    if not folder.is_dir():
        raise InputError(f"{folder}: there is no such folder. A corpus must be unpacked first.")
    files = _corpus_files(folder)
    speaker = None if speaker is None else str(speaker)
    utterances = (
        _published(folder, files, published, speaker) if published else _any_folder(folder, files, speaker)
    )
    if not any(one.audio or one.ema for one in utterances):
        expected = published.example if published else "001.wav with 001.txt"
        packed = any(suffix(path) in (".zip", ".gz", ".tgz", ".bz2", ".tar") for path in files)
        raise InputError(
            f"{folder}: found no recordings in the {layout} layout, such as {expected}. "
            + ("Unpack the archives in it." if packed else "Check the folder and the recipe.")
        )
    if published and published.split:
        lists = [path for path in files if suffix(path) == ".txt"]
        utterances = [one for recording in utterances for one in published.split(recording, lists)]
    return [with_labelled_text(one, tier) for one in utterances]


def layout_of(folder: Path) -> str:
    """The published corpus whose names the folder's files have, or else "folder"."""
    stems = {path.stem for path in visible_files(folder)}
    for name, layout in LAYOUTS.items():
        if any(re.fullmatch(layout.telltale or layout.stem, stem, re.IGNORECASE) for stem in stems):
            return name
    return "folder"


def published_speaker(stem: str) -> str:
    """The speaker in a file's name, if that is a published corpus's."""
    matches = (re.fullmatch(each.telltale or each.stem, stem, re.IGNORECASE) for each in LAYOUTS.values())
    return next((match[1] for match in matches if match), "")


def _corpus_files(folder: Path) -> list[Path]:
    files = visible_files(folder)
    results = {home / name for home in {path.parent for path in files} for name in read_record(home)}
    files = [path for path in files if path not in results]  # a run's alignments are not the corpus's labels
    if any(suffix(path) in AUDIO and suffix(path) not in VIDEO for path in files):
        files = [path for path in files if suffix(path) not in VIDEO]  # then they are of lips, or ultrasound
    marks = (_RUN.match(path.relative_to(folder).as_posix()) for path in files)
    runs = {folder / (mark[1] or "stages") for mark in marks if mark}
    voices = {path.parent.parent for path in files if path.name == "txt.done.data"}
    parents = {path.parent for path in files}
    passed_over = runs | {
        parent for parent in parents if parent.parent in voices and _FESTVOX_EXTRAS.fullmatch(parent.name)
    }
    kept = {parent for parent in parents if passed_over.isdisjoint([parent, *parent.parents])}
    normalised = {
        parent
        for parent in kept
        if "ema_norm" in str(folder.resolve().name / parent.relative_to(folder)).lower()
    }
    tracks = {path.parent for path in files if suffix(path) == ".ema" and path.parent in kept}
    if tracks and tracks <= normalised:
        raise InputError(
            f"{min(tracks)}: mngu0's ema_norm package is z-scored and trimmed, so it holds no positions. "
            "Unpack the ema_basic package instead."
        )
    return [path for path in files if path.parent in kept and path.parent not in normalised]


def _published(folder: Path, files: list[Path], layout: Layout, speaker: str | None) -> list[Utterance]:
    lists = [path for path in files if suffix(path) == ".txt"]
    usable = [path for path in files if suffix(path) in layout.suffixes]
    speakers = defaultdict(list)
    for path in usable:
        if named := re.fullmatch(layout.stem, path.stem, re.IGNORECASE):
            speakers[named[1].lower()].append(path)
    if not speakers:  # the corpus's formats under other names
        return (
            _any_folder(folder, usable + lists, speaker) if any(suffix(p) in TRACKS for p in usable) else []
        )
    chosen = choose_speaker(speakers, speaker, folder)
    return pair_files([path for name in chosen for path in speakers[name]] + lists)


def _any_folder(folder: Path, files: list[Path], speaker: str | None) -> list[Utterance]:
    recordings = [path for path in files if suffix(path) in AUDIO + TRACKS]
    homes = {home.name: home for home in speaker_folders(recordings)} if recordings else {}
    if not homes:
        return pair_files(_mentioning(folder, files, speaker))
    shared = [path for path in files if homes.keys().isdisjoint(path.relative_to(folder).parts)]
    chosen = choose_speaker(homes, speaker, folder)
    utterances = []
    for name in chosen:
        own = [path for path in files if name in path.relative_to(folder).parts]
        # Labels that lie outside a folder which has more than recordings belong to someone else.
        complete = any(suffix(path) in LABELS + PROMPTS for path in own)
        paired = pair_files(own + [path for path in shared if not complete or suffix(path) in PROMPTS])
        prefix = f"{name}_" if len(chosen) > 1 else ""
        utterances += [replace(one, name=prefix + one.name) for one in paired if one.audio or one.ema]
    return utterances


def _mentioning(folder: Path, files: list[Path], speaker: str | None) -> list[Path]:
    """Leave out the recordings and labels whose path does not name the speaker."""
    if not speaker or speaker == EVERYONE or mentions(folder.resolve().name, speaker):
        return files
    names = {path.stem for path in files if mentions(str(path.relative_to(folder)), speaker)}
    if not names:
        raise InputError(f"{folder}: no folder or file in it is named after the speaker {speaker!r}.")
    return [path for path in files if path.stem in names or suffix(path) in PROMPTS]
