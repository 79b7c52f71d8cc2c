"""Every articulator is a named channel. Those that no coil or model gives are made from the phones."""

from collections.abc import Callable, Iterable
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.phones import PAUSE, describe
from articulatory.core.timeline import Timeline
from articulatory.core.timing import FRAME_RATE

Origin: TypeAlias = Literal["measured", "inferred", "learned", "rule"]
Features: TypeAlias = dict[str, float]
Goal: TypeAlias = tuple[float, float, float]  # a value, and the seconds from which and until which it is held
POSE = "pose"  # of the tongue, in standard deviations; a coil's channel holds its x, y and z in mm
VELUM_LEAD = 0.12  # seconds before a nasal at which the velum starts to fall, if no obstruent needs it shut
VELUM_LAG = 0.08
LIP_LEAD = 0.2  # seconds before a rounded vowel at which the lips may start to round
PAUSE_MARGIN = 0.15  # seconds of a pause in which an articulator is still, or already, busy with speech


class Channel(NamedTuple):
    values: Floats  # (frames, size)
    origin: Origin  # a coil's own; from other coils; predicted by a trained model; or made from the phones


def through(goals: Iterable[Goal], frames: int, *, smoothing: float = 0.04) -> Floats:
    """(frames,) that hold each goal in turn and move evenly between them; 0 without any."""
    rows = np.array(list(goals)).reshape(-1, 3)
    if not len(rows) or not frames:
        return np.zeros(frames)
    window = np.hanning(2 * round(smoothing * FRAME_RATE / 2) + 3)[1:-1]
    times = np.arange(-(len(window) // 2), frames + len(window) // 2) / FRAME_RATE
    path = np.interp(times, np.maximum.accumulate(rows[:, 1:].ravel()), rows[:, 0].repeat(2))
    return np.convolve(path, window / window.sum(), "valid")


def during(timeline: Timeline, frames: int, value: Callable[[Features], float]) -> Floats:
    """(frames,) with each phone's value over its middle half."""
    goals = (
        (value(describe(each.label)), each.start + edge, each.end - edge)
        for each in timeline.phones
        for edge in [min((each.end - each.start) / 4, 0.04)]
    )
    return through(goals, frames, smoothing=0.025)


def velum(timeline: Timeline, frames: int) -> Floats:
    """From 0, closed, to 1. Only obstruents need it shut, so a vowel before a nasal is nasalised."""
    kinds = [describe(phone.label) for phone in timeline.phones]
    nasal = [False, *("nasal" in kind for kind in kinds), False]
    goals = []
    for index, (phone, kind) in enumerate(zip(timeline.phones, kinds, strict=True)):
        before, own, after = nasal[index : index + 3]
        length = phone.end - phone.start
        if own:
            goals.append((1.0, phone.start + 0.1 * length, phone.end - 0.25 * length))
            continue
        tight = kind.keys() & {"stop", "fricative"} and "glottal" not in kind
        lag, lead = (0.15 * length, 0.25 * length) if tight else (VELUM_LAG, VELUM_LEAD)
        shrink = min(1, length / max(lag * before + lead * after, 1e-6))
        # Between two nasals a short vowel leaves no time to close.
        left_open = (1 - shrink) * (before and after)
        goals.append((left_open, phone.start + before * lag * shrink, phone.end - after * lead * shrink))
    return through(goals, frames)


def voicing(timeline: Timeline, frames: int) -> Floats:
    """1 in a voiced phone, else 0. It is the phone's class, whatever the sound does."""
    voiced = timeline.mask(frames) & ~timeline.mask(frames, "voiceless")
    return voiced.astype(float)


def rounding(timeline: Timeline, frames: int) -> Floats:
    """From 0 to 1, as in [u]: the corners of the lips draw together."""
    return _lip_shape(timeline, frames).clip(0, 1)


def spreading(timeline: Timeline, frames: int) -> Floats:
    """From 0 to 1, as in [i]: the corners draw apart."""
    return (-_lip_shape(timeline, frames)).clip(0, 1)


def tuck(timeline: Timeline, frames: int) -> Floats:
    """From 0 to 1, as in [f]: the lower lip rolls in under the upper teeth."""
    return during(timeline, frames, lambda kind: kind.get("labiodental", 0))


def _lip_shape(timeline: Timeline, frames: int) -> Floats:
    """From -1, spread, to 1. Most consonants ask for none, so rounding starts in those before the vowel."""
    goals: list[Goal] = []
    for phone in timeline.phones:
        kind, length = describe(phone.label), phone.end - phone.start
        if phone.label == PAUSE:
            start = phone.start + PAUSE_MARGIN * (phone is not timeline.phones[0])
            end = phone.end - PAUSE_MARGIN * (phone is not timeline.phones[-1])
            own = [(0.0, start, end)] * (end >= start)
        elif "diphthong" in kind:
            first, last = phone.start + 0.3 * length, phone.start + 0.85 * length
            final = _vowel_lips(kind, "final_")
            own = [(0.8 * _vowel_lips(kind), phone.start + 0.15 * length, first), (final, last, last)]
        elif "vowel" in kind:
            weak = 0.45 if "reduced" in kind else 0.25
            shape = 0.3 if "rhotic" in kind else _vowel_lips(kind)
            own = [(shape, phone.start + (weak - 0.1) * length, phone.end - weak * length)]
        elif (held := _consonant_lips(kind)) is not None:
            own = [(held, phone.start + 0.1 * length, phone.end - 0.4 * length)]
        else:
            own = []
        if own and goals and own[0][1] - goals[-1][2] > 1.3 * LIP_LEAD:
            goals.append((goals[-1][0] / 2, own[0][1] - LIP_LEAD, own[0][1] - LIP_LEAD))
        goals += own
    return through(goals, frames, smoothing=0.05)


def _vowel_lips(kind: Features, part: str = "") -> float:
    """Close vowels are the most rounded, and close front ones the most spread."""
    height, backness, rounded = (kind.get(part + name, 0) for name in ("height", "backness", "rounding"))
    if rounded:
        return rounded * (0.55 + 0.45 * height)
    return -(0.35 + 0.65 * height) * max(1 - 2 * backness, 0)


def _consonant_lips(kind: Features) -> float | None:
    if "rounding" in kind:
        return 1.0
    if "postalveolar" in kind and kind.keys() & {"sibilant", "approximant"} and "lateral" not in kind:
        return 0.45  # English ʃ and ɹ
    return 0.0 if "labiodental" in kind else None


# How each channel is made, as (frames,) or (frames, size), where no coil or model gives it.
RULES: dict[str, Callable[[Timeline, int], Floats]] = {
    "velum": velum,
    "rounding": rounding,
    "spreading": spreading,
    "tuck": tuck,
    "voicing": voicing,
}
