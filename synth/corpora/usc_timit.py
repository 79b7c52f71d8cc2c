"""USC-TIMIT keeps five sentences in a recording; its transcriptions say where each one lies."""

import re
from dataclasses import replace
from pathlib import Path

from articulatory.core.errors import InputError
from articulatory.core.files import read_text
from articulatory.core.timeline import Interval
from synth.corpora.pairing import AUDIO, Layout, Utterance
from synth.corpora.prompts import read_prompts
from synth.labels.trans import cut_sentences, sentences

MARGIN = 0.25  # s of silence kept around a sentence


def split_sentences(recording: Utterance, lists: list[Path]) -> list[Utterance]:
    """One utterance to a sentence or, without a transcription, the whole recording with its prompts."""
    named = re.search(r"_(\d{3})_(\d{3})$", recording.name)
    numbers = range(int(named[1]), int(named[2]) + 1) if named else range(0)
    if recording.fault or not recording.labels:
        return [recording]
    if recording.labels.suffix.lower() != ".trans":
        wanted = {f"{number:03}" for number in numbers}
        try:
            prompts = dict(one for path in lists for one in read_prompts(path, wanted.__contains__).texts)
        except InputError as error:
            return [replace(recording, text_fault=str(error))]
        return [
            replace(recording, text=" ".join(text for _, text in sorted(prompts.items())) or recording.text)
        ]
    try:
        transcription = read_text(recording.labels)
        found, cut = sentences(transcription), cut_sentences(transcription)
        cut |= _shared_with_neighbours(recording.labels, found)
    except InputError as error:
        return [replace(recording, fault=f"{recording.labels}: {error}")]
    utterances: list[Utterance] = []
    for index, (number, sentence) in enumerate(found):
        # The files are cut from one long recording, so they may hold a scrap of a neighbour's sentence.
        if len(found) > len(numbers) > 0 and number in (numbers.start - 1, numbers.stop):
            continue
        earliest = (found[index - 1][1].end + sentence.start) / 2 if index else 0
        latest = (sentence.end + found[index + 1][1].start) / 2 if index + 1 < len(found) else float("inf")
        span = round(max(sentence.start - MARGIN, earliest), 2), round(min(sentence.end + MARGIN, latest), 2)
        name = f"{recording.name}_{len(utterances) + 1}"
        fault = (
            "its sentence runs over the edge of the file, so only a part is there." if index in cut else None
        )
        utterances.append(replace(recording, name=name, text=sentence.label, span=span, fault=fault))
    return utterances or [recording]


def _shared_with_neighbours(path: Path, found: list[tuple[int | None, Interval]]) -> set[int]:
    """The places of the sentences that the file before or the file after has a part of."""
    files = sorted(other for other in path.parent.iterdir() if other.stem[:-8] == path.stem[:-8])
    files = [other for other in files if other.suffix == path.suffix]
    at, shared = files.index(path), set()
    for others, own, theirs in ((files[:at][-1:], 0, -1), (files[at + 1 : at + 2], len(found) - 1, 0)):
        try:
            listed = sentences(read_text(others[0])) if others and found else []
        except InputError:  # it is named as the fault of its own recording
            continue
        if listed and (listed[theirs][0], listed[theirs][1].label) == (found[own][0], found[own][1].label):
            shared.add(own)
    return shared


# Transcriptions named usctimit_mri_* time the MRI sessions, even where they lie among the EMA.
LAYOUT = Layout(
    r"usctimit_ema_([a-z]\d+)_\d+_\d+",
    (".mat", ".trans", *AUDIO),
    "usctimit_ema_f1_001_005.mat",
    split=split_sentences,
)
