"""The consonants that say where a speaker's palate and lips are. Only calibration and reports read labels."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from articulatory.core.arrays import Floats
from articulatory.core.phones import PAUSE, describe
from articulatory.core.timing import FRAME_RATE, to_frames
from articulatory.ema.recording import Recording
from articulatory.tract.articulations import BODY, LIPS, TEETH, TIP

SLACK = round(0.01 * FRAME_RATE)  # frames by which a label may miss its closure
ORGANS = {
    "dental": TIP, "alveolar": TIP, "postalveolar": TIP, "palatal": BODY, "velar": BODY,
    "bilabial": LIPS, "labiodental": TEETH,
}  # fmt: skip


class Consonant(NamedTuple):
    """One token of a stop, nasal, affricate or fricative."""

    label: str
    organ: str
    closes: bool
    frames: slice  # all of a closure, and the middle of a fricative


class Token(NamedTuple):
    """A consonant's coils."""

    organ: str
    closes: bool
    positions: Floats  # (frames, coils, 3)


def consonants(recording: Recording) -> Iterator[Consonant]:
    for phone in recording.phones if recording.timeline.ipa else ():
        if kind := _kind(phone.label):
            start, end = to_frames([phone.start, phone.end]).tolist()
            margin = SLACK if kind[1] else -((end - start) // 3)
            start, end = max(start - margin, 0), min(end + margin, len(recording.times))
            if start < end:
                yield Consonant(phone.label, *kind, slice(start, end))


@cache
def _kind(label: str) -> tuple[str, bool] | None:
    kind = describe(label) if label != PAUSE else {}
    organ = next((organ for place, organ in ORGANS.items() if place in kind), None)
    closes = bool(kind.keys() & {"stop", "nasal", "affricate"})
    if organ is None or "consonant" not in kind or (closes and organ == TEETH):
        return None
    # θ and ð are made at the teeth, and x is too wide to say where the palate is.
    narrow = "sibilant" in kind or ("fricative" in kind and organ == TEETH)
    return (organ, closes) if closes or narrow else None
