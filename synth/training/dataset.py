"""The files that stages leave for each utterance, read as training examples."""

import json
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from articulatory.core.files import Lazy, read_arrays, write_arrays
from articulatory.core.phones import FEATURES
from articulatory.core.timeline import Phone, Timeline, Word
from synth.models.context import full_context
from synth.models.interface import EDGE_SILENCE, Example

_PAUSE = FEATURES.index("pause")


def write_timeline(path: Path, timeline: Timeline) -> None:
    parts = [
        [vars(phone) for phone in timeline.phones],
        [vars(word) for word in timeline.words],
        timeline.text,
    ]
    text = np.frombuffer(json.dumps(parts, default=lambda number: number.item()).encode(), np.uint8)
    write_arrays(path, {"timeline": text, "context": full_context(timeline), "frames": timeline.frames()})


def read_timeline(path: Path) -> Timeline:
    phones, words, text = json.loads(read_arrays(path)["timeline"].tobytes())
    words = (Word(**word | {"span": word["span"] and tuple(word["span"])}) for word in words)
    return Timeline(tuple(Phone(**phone) for phone in phones), tuple(words), text)


@dataclass(frozen=True)
class Dataset:
    """For each utterance, its timeline file and then the files that hold its streams."""

    files: tuple[tuple[Path, ...], ...]
    streams: tuple[str, ...]
    prosody: bool  # whether the context has words and stress, or only the phones
    trimmed: bool = True  # whether the silence at either end is cut to EDGE_SILENCE
    names: tuple[str, ...] = ()  # of the utterances

    def without(self, names: Collection[str]) -> "Dataset":
        gone = set(names)
        kept = {name: files for name, files in zip(self.names, self.files, strict=True) if name not in gone}
        return replace(self, files=tuple(kept.values()), names=tuple(kept))

    def examples(self) -> Sequence[Example]:
        return Lazy(self.example, self.files)

    def references(self) -> Iterator[tuple[Timeline, Example]]:
        """What a system is scored against."""
        return ((read_timeline(files[0]), self.example(files)) for files in self.files)

    def example(self, files: tuple[Path, ...]) -> Example:
        arrays = {name: values for path in files for name, values in read_arrays(path).items()}
        context = arrays["context"] if self.prosody else arrays["context"][:, : len(FEATURES)]
        ends = np.cumsum(arrays["frames"])
        start = max(ends[0] - EDGE_SILENCE, 0) if self.trimmed and context[0, _PAUSE] else 0
        if self.trimmed and context[-1, _PAUSE] and len(ends) > 1:
            ends[-1] = min(ends[-1], ends[-2] + EDGE_SILENCE)
        ends = ends.clip(start, min(len(arrays[name]) for name in self.streams))
        streams = {name: arrays[name][start : ends[-1]] for name in self.streams}
        return Example(context, np.diff(ends, prepend=start), streams)
