"""The sounds that say where a speaker's palate and lips are. Only calibration and reports read labels."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from articulatory.core.arrays import Floats
from articulatory.core.phones import PAUSE, describe
from articulatory.core.timing import FRAME_RATE, to_frames
from articulatory.ema.recording import Recording
from articulatory.tract.articulations import BODY, LIPS, TEETH, TIP

SLACK = round(0.01 * FRAME_RATE)  # frames by which a label may miss its closure
PRESSING = 0.8  # mm by which one closure may be tighter than the next
INDEPENDENT = 12  # tokens of one kind that any number count as, since they share the fit's errors
APEX = "apex"  # the organ of l, taps, trills and θ, which touch with it and let air pass
VOWEL = "vowel"
ORGANS = {
    "dental": TIP, "alveolar": TIP, "postalveolar": TIP, "palatal": BODY, "velar": BODY,
    "bilabial": LIPS, "labiodental": TEETH,
}  # fmt: skip


class Sound(NamedTuple):
    """One token."""

    label: str
    organ: str
    closes: bool
    frames: slice  # all of a closure, and the middle of a fricative


class Token(NamedTuple):
    """Its coils."""

    organ: str
    closes: bool
    positions: Floats  # (frames, coils, 3)
    label: str = ""


def consonants(recording: Recording) -> Iterator[Sound]:
    for phone in recording.phones if recording.timeline.ipa else ():
        if kind := _kind(phone.label):
            start, end = to_frames([phone.start, phone.end]).tolist()
            margin = SLACK if kind[1] or kind[0] == APEX else -((end - start) // 3)
            start, end = max(start - margin, 0), min(end + margin, len(recording.times))
            if start < end:
                yield Sound(phone.label, *kind, slice(start, end))


def vowels(recording: Recording) -> Iterator[Sound]:
    """The middle frame of each, where the tongue leaves the air its way."""
    for phone in recording.phones if recording.timeline.ipa else ():
        middle = int(to_frames((phone.start + phone.end) / 2))
        if phone.label != PAUSE and VOWEL in describe(phone.label) and 0 <= middle < len(recording.times):
            yield Sound(phone.label, VOWEL, False, slice(middle, middle + 1))


def token_weights(tokens: Sequence[Token]) -> list[float]:
    counts = Counter((each.organ, each.closes) for each in tokens)
    return [min(1.0, INDEPENDENT / counts[each.organ, each.closes]) for each in tokens]


@cache
def _kind(label: str) -> tuple[str, bool] | None:
    kind = describe(label) if label != PAUSE else {}
    organ = next((organ for place, organ in ORGANS.items() if place in kind), None)
    closes = bool(kind.keys() & {"stop", "nasal", "affricate"})
    if organ is None or "consonant" not in kind or (closes and organ == TEETH):
        return None
    if organ == TIP and not closes and "sibilant" not in kind:
        return (APEX, False) if kind.keys() & {"lateral", "tap", "trill", "dental"} else None
    # x is too wide to say where the palate is.
    narrow = "sibilant" in kind or ("fricative" in kind and organ == TEETH)
    return (organ, closes) if closes or narrow else None
