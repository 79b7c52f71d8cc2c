"""Choosing one speaker's files from a corpus of several."""

import os
import re
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from articulatory.core.errors import InputError
from synth.corpora.pairing import AUDIO, all_same, suffix
from synth.corpora.prompts import key

EVERYONE = "all"  # the choice that takes every speaker as one


def choose_speaker(speakers: Collection[str], choice: str | None, folder: Path) -> list[str]:
    """The speaker whom the choice names, in full or as "slt" names "cmu_us_slt_arctic"."""
    listed = ", ".join(sorted(speakers))
    if choice == EVERYONE or (not choice and len(speakers) == 1):
        return sorted(speakers)
    if not choice:
        raise InputError(
            f"{folder} holds several speakers: {listed}. Choose one with --set speaker={min(speakers)}, "
            f"or --set speaker={EVERYONE} if they are all the same person."
        )
    exact = [name for name in speakers if name.casefold() == choice.casefold()]
    matching = exact or [name for name in speakers if mentions(name, choice)]
    if len(matching) != 1:
        raise InputError(f"{folder} has no one speaker {choice!r}. It holds {listed}.")
    return matching


def mentions(name: str, speaker: str) -> bool:
    return bool(re.search(rf"(?<![^\W_]){re.escape(speaker)}(?![^\W_])", name, re.IGNORECASE))


def speaker_folders(recordings: list[Path]) -> list[Path]:
    """The folders that seem to hold one speaker each; none if there is no sign of several speakers.

    The signs are different recordings of one name (ARCTIC), or names that repeat their folder's (VCTK).
    """
    namesakes = defaultdict(list)
    for path in recordings:
        namesakes[key(path.stem), suffix(path) in AUDIO].append(path)
    clashes = [
        paths
        for paths in namesakes.values()
        if len({path.parent for path in paths}) > 1 and not all_same(paths)
    ]
    clashing = [path for paths in clashes for path in paths]
    # One stray file of the same name is not a speaker.
    several = clashing if len(clashes) > 1 or len(clashing) == len(recordings) else recordings
    common = Path(os.path.commonpath([path.parent for path in several]))
    if any(path.parent == common for path in several):
        return []
    homes = {path: common / path.relative_to(common).parts[0] for path in several}
    if several is clashing or all(mentions(path.stem, home.name) for path, home in homes.items()):
        return sorted(set(homes.values()))
    return []
