"""How each phone is made: its label says which articulator to look at, and the tract says where it is."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from articulatory.core.phones import PAUSE, VOWELS, describe, ipa_letters
from articulatory.core.timeline import Interval, Timeline
from articulatory.core.timing import FRAME_RATE, to_frames
from articulatory.tract.constrictions import TOUCH, Constrictions, place_of

TIP, BODY, ROOT, LIPS, TEETH = "tongue tip", "tongue body", "tongue root", "lower lip", "lip and teeth"
GLOTTIS = "glottis"
CLOSED = 0.4  # mm up to which no air passes
# The widest gap in mm that a manner can have. Any wider one up to the last is only a "narrowing".
WIDEST = {
    "affricate": 3, "tap": 2.5, "trill": 2.5, "stop": TOUCH, "nasal": TOUCH, "fricative": 4, "lateral": 2,
    "approximant": 9,
}  # fmt: skip
# The first of these places that a phone has gives its articulator.
ARTICULATORS = {
    "glottal": GLOTTIS, "pharyngeal": ROOT, "dental": TIP, "alveolar": TIP, "postalveolar": TIP,
    "labiodental": LIPS, "palatal": BODY, "velar": BODY, "uvular": BODY, "bilabial": LIPS,
}  # fmt: skip
CENTRING = 2.0  # mm by which a constriction at a phone's edge must be tighter than that in its middle
SHORTEST = 4  # frames of a closure that no label names


@dataclass(frozen=True)
class Articulation(Interval):
    """A phone at its constriction."""

    frame: int = 0
    articulator: str = ""  # a consonant's own; for a vowel, the part of the tongue that is nearest a wall
    place: str = ""  # empty for a vowel, and for a consonant that the tract does not make
    degree: float = np.nan  # mm
    location: float = np.nan  # mm behind the upper incisors
    point: tuple[float, float] | None = None  # y and z of the middle of the gap, where there is a place
    airflow: str = "none"
    voiced: bool = False
    caption: str = ""

    @property
    def time(self) -> float:
        return self.frame / FRAME_RATE


def articulations(
    timeline: Timeline, found: dict[str, Constrictions], airflow: NDArray[np.str_], starts: dict[str, float]
) -> list[Articulation]:
    def measured(sound: Interval, articulator: str, frame: int) -> Articulation:
        own = found[articulator]
        if articulator == LIPS and found[TEETH].degree[frame] < (own.degree[frame] - CLOSED) / 2:
            own, place = found[TEETH], "labiodental"
        else:
            fixed = {LIPS: "bilabial", ROOT: "pharyngeal"}.get(articulator)
            place = fixed or place_of(
                own.palate[frame, 0], own.ends[frame, :, 0], starts, describe(sound.label)
            )
        y, z = ((own.tongue[frame] + own.palate[frame]) / 2).tolist()
        values = float(own.degree[frame]), float(own.palate[frame, 0]), (y, z), str(airflow[frame])
        return Articulation(sound.label, sound.start, sound.end, frame, articulator, place, *values)

    if not (timeline.ipa and timeline.phones):
        closures = [
            measured(Interval("", start / FRAME_RATE, end / FRAME_RATE), name, (start + end) // 2)
            for name in (LIPS, TIP, BODY)
            for start, end in _runs(found[name].degree <= CLOSED)
        ]
        closures.sort(key=lambda each: each.start)
        return [replace(each, caption=f"{each.place} closure") for each in closures]

    result = []
    for phone in timeline.phones:
        kind = describe(phone.label)
        start, end = to_frames([phone.start, phone.end]).tolist()
        articulator, voiced = _articulator(phone.label), "voiceless" not in kind
        middle = start + int((0.35 if kind.keys() & {"diphthong", "affricate"} else 0.5) * (end - start))
        bare = Articulation(phone.label, phone.start, phone.end, max(min(middle, len(airflow) - 1), 0))
        if phone.label == PAUSE or not 0 <= middle < len(airflow):
            result.append(bare)
        elif articulator == GLOTTIS:  # which nothing measures
            caption = _consonant(phone.label, "glottal", 0)
            own = {"articulator": GLOTTIS, "place": "glottal", "airflow": str(airflow[middle])}
            result.append(replace(bare, voiced=voiced, caption=caption, **own))  # type: ignore[arg-type]
        elif not articulator:
            each = measured(phone, min(BODY, ROOT, key=lambda name: found[name].degree[middle]), middle)
            result.append(replace(each, place="", point=None, voiced=voiced, caption=_vowel(phone.label)))
        else:
            frames = np.arange(start, min(max(end, start + 1), len(airflow)))
            gaps = found[TEETH if "labiodental" in kind else articulator].degree[frames]
            cost = np.nan_to_num(gaps, nan=np.inf) + CENTRING * 2 * np.abs(frames - middle) / len(frames)
            each = measured(phone, articulator, int(frames[cost.argmin()]))
            if not each.degree <= WIDEST["approximant"]:
                result.append(replace(each, place="", point=None, voiced=voiced))
                continue
            place = _full_place(each.place, kind)
            caption = _consonant(phone.label, place, each.degree)
            result.append(replace(each, place=place, voiced=voiced, caption=caption))
    return result


def _runs(mask: NDArray[np.bool_]) -> list[list[int]]:
    edges = np.flatnonzero(np.diff(mask, prepend=False, append=False)).reshape(-1, 2)
    return edges[np.ptp(edges, axis=1) >= SHORTEST].tolist()


@lru_cache(maxsize=1024)
def _articulator(label: str) -> str:
    if "consonant" not in describe(label):
        return ""
    kind = describe(ipa_letters(label)[-1])  # a secondary articulation, as in pʲ, does not count
    if {"palatal", "sibilant"} <= kind.keys():
        return TIP
    return next(articulator for place, articulator in ARTICULATORS.items() if place in kind)


def _full_place(place: str, kind: dict[str, float]) -> str:
    if {"bilabial", "rounding"} <= kind.keys() and place in ("palatal", "velar"):
        return f"labial-{place}"
    if place in ("postalveolar", "palatal") and "retroflex" in kind:
        return "retroflex"
    return "alveolo-palatal" if place == "postalveolar" and {"palatal", "sibilant"} <= kind.keys() else place


def _consonant(label: str, place: str, degree: float) -> str:
    kind = describe(label)
    manner = next(manner for manner in WIDEST if manner in kind)
    if degree > WIDEST[manner]:
        manner = "narrowing"
    elif "lateral" in kind and manner != "lateral":
        manner = f"lateral {manner}"
    return f"{'voiceless' if 'voiceless' in kind else 'voiced'} {place} {manner}"


@lru_cache(maxsize=1024)
def _vowel(label: str) -> str:
    """As the IPA's chart names it."""
    qualities = []
    for height, backness, rounded in (VOWELS[each] for each in ipa_letters(label) if each in VOWELS):
        heights = {1: "close", 0.75: "near-close", 0.62: "close-mid", 0.5: "mid", 0.33: "open-mid"}
        heights |= {0.14: "near-open", 0: "open"}
        name = heights[min(heights, key=lambda level: abs(level - height))]
        depth = "front" if backness < 0.5 else "back"
        qualities.append(f"{name} {'central' if 0.3 < backness <= 0.5 and height else depth}")
        qualities[-1] += " rounded" * bool(rounded)
    kind = describe(label)
    marks = "r-coloured " * ("rhotic" in kind) + "nasalised " * ("nasal" in kind)
    return f"{marks}{' to '.join(qualities)} {'diphthong' if 'diphthong' in kind else 'vowel'}"
