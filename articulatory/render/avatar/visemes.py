"""Phones as the mouth shapes that other tools know: Oculus's visemes and Rhubarb's cues."""

import json
from itertools import groupby
from pathlib import Path

import numpy as np

from articulatory.core.errors import InputError
from articulatory.core.phones import describe
from articulatory.core.timeline import Interval, Timeline
from articulatory.core.timing import FRAME_RATE
from articulatory.tract.animation import Clip
from articulatory.tract.measures import measure

VISEMES = ("sil", "PP", "FF", "TH", "DD", "kk", "CH", "SS", "nn", "RR", "aa", "E", "I", "O", "U")
# The first row whose features a consonant has gives its viseme. Any other has kk.
CONSONANTS = (
    ("pause", "sil"), ("bilabial", "PP"), ("labiodental", "FF"), ("dental fricative", "TH"),
    ("postalveolar sibilant", "CH"), ("palatal sibilant", "CH"), ("sibilant", "SS"), ("lateral", "nn"),
    ("alveolar nasal", "nn"), ("alveolar tap", "DD"), ("stop rhotic", "DD"), ("rhotic", "RR"),
    ("alveolar", "DD"),
)  # fmt: skip
SHORTEST_CUE = 0.04  # s; a drawing that stays for less than a film frame only flickers


def visemes(timeline: Timeline) -> list[Interval]:
    """Without gaps. A diphthong has two, and h takes the shape of what follows it."""
    shapes: list[Interval] = []
    for phone in reversed(timeline.phones if timeline.ipa else ()):
        kind = describe(phone.label)
        if kind.keys() & {"vowel", "height"}:  # glides have a height too
            turn = phone.start + 0.6 * (phone.end - phone.start)
            shapes.append(Interval(_vowel(kind, "final_"), turn, phone.end))
            shapes.append(Interval(_vowel(kind, ""), phone.start, turn))
            continue
        label = next((name for wanted, name in CONSONANTS if kind.keys() >= set(wanted.split())), "kk")
        shapes.append(
            Interval(shapes[-1].label if "glottal" in kind and shapes else label, phone.start, phone.end)
        )
    runs = (list(run) for _, run in groupby(reversed(shapes), lambda shape: shape.label))
    return [Interval(run[0].label, run[0].start, run[-1].end) for run in runs]


def _vowel(kind: dict[str, float], part: str) -> str:
    height, backness, rounding = (kind.get(part + name, 0) for name in ("height", "backness", "rounding"))
    if "rhotic" in kind:
        return "RR"
    if rounding:
        return "U" if height > 0.7 else "O"
    return "I" if height > 0.68 else "aa" if height < 0.3 or backness > 0.6 else "E"


def mouth_cues(clip: Clip) -> list[Interval]:
    """Rhubarb's shapes, in hundredths of a second. The phones give A, G, H and X, and the lips the rest."""
    tongue = clip.tongue
    gap, rounding = np.nan_to_num(measure(tongue).variables["lip_aperture"]), tongue["rounding"][:, 0]
    shapes = np.select([rounding > 0.75, rounding > 0.4, gap > 13, gap > 9], list("FEDC"), "B")
    edges = [(shape.label, shape.start, shape.end) for shape in visemes(clip.timeline)]
    if not edges:
        raise InputError("Rhubarb's cues are made from phones, and this has none. Give a text or labels.")
    lateral = clip.timeline.mask(len(gap), "lateral", "alveolar")
    cues: list[Interval] = []
    for label, start, end in edges:
        frames = slice(min(int(start * FRAME_RATE), len(gap) - 1), int(end * FRAME_RATE) + 1)
        own = {"sil": "X", "PP": "A", "FF": "G"}.get(label)
        if own is None and lateral[frames].mean() > 0.5 and end - start > 1.5 * SHORTEST_CUE:
            own = "H"
        shape = own or str(shapes[frames][len(shapes[frames]) // 2])
        if cues and (shape == cues[-1].label or (end - start < SHORTEST_CUE and shape not in "AG")):
            shape, start = cues[-1].label, cues.pop().start
        cues.append(Interval(shape, round(start, 2), round(end, 2)))
    return cues


def write_rhubarb(clip: Clip, path: Path, name: str) -> None:
    cues = [{"start": cue.start, "end": cue.end, "value": cue.label} for cue in mouth_cues(clip)]
    metadata = {"soundFile": f"{name[: -len('.rhubarb')]}.wav", "duration": cues[-1]["end"]}
    path.write_text(json.dumps({"metadata": metadata, "mouthCues": cues}, indent=1), "utf-8")
