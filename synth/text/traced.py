"""Text that remembers, through every change, where each of its characters was typed."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from articulatory.core.arrays import Ints


@dataclass(frozen=True, eq=False)
class Traced:
    text: str
    origins: Ints  # (characters, 2) where each starts and stops in the typed text

    @classmethod
    def typed(cls, text: str) -> "Traced":
        return cls(text, np.arange(len(text), dtype=np.int32)[:, None] + np.array([0, 1], np.int32))

    @classmethod
    def joined(cls, parts: Iterable["Traced"]) -> "Traced":
        parts = list(parts)
        return cls("".join(part.text for part in parts), np.concatenate([part.origins for part in parts]))

    def __getitem__(self, part: slice) -> "Traced":
        return Traced(self.text[part], self.origins[part])

    def span(self, start: int, stop: int) -> tuple[int, int]:
        """Where these characters were typed."""
        return int(self.origins[start, 0]), int(self.origins[stop - 1, 1])

    def sub(
        self, pattern: str | re.Pattern[str], new: str | Callable[[re.Match[str]], str], origin: int | str = 0
    ) -> "Traced":
        """As re.sub, for matches that are not empty. The new text is traced to the group `origin`."""
        parts, done = [], 0
        for found in re.finditer(pattern, self.text):
            text = new if isinstance(new, str) else new(found)
            if text == found[0]:
                continue
            start, stop = found.span(origin if found[origin] else 0)
            same = len(text) == stop - start
            origins = self.origins[start:stop] if same else np.tile(self.span(start, stop), (len(text), 1))
            parts += [self[done : found.start()], Traced(text, origins)]
            done = found.end()
        return Traced.joined([*parts, self[done:]]) if parts else self
