"""A clip as a few kB of JSON, for a mouth that all clips share."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.timeline import Interval
from articulatory.render.avatar.rig import resampled, solve, standard_names, standard_rig
from articulatory.render.avatar.visemes import visemes
from articulatory.tract.animation import Clip

KEY_RATE = 60  # frames a second


def key_times(clip: Clip) -> Floats:
    return np.arange(int(clip.duration * KEY_RATE) + 1) / KEY_RATE


def blendshapes(clip: Clip, times: Floats) -> dict[str, Floats]:
    """(times,) for each of ARKit's names or, with a head, for each target's own name."""
    rig = clip.head.rig if clip.head else standard_rig()
    tracks: dict[str, Floats] = {}
    for control, track in zip(rig.controls, solve(rig, clip.tongue, times).T, strict=True):
        gains = clip.head.gains[control] if clip.head else dict.fromkeys(standard_names(control), 1)
        tracks |= {name: (tracks.get(name, 0) + gain * track).clip(0, 1) for name, gain in gains.items()}
    return tracks


def movement(clip: Clip) -> dict[str, Any]:
    times = key_times(clip)
    return {
        "frame_rate": KEY_RATE,
        "blendshapes": {name: _short(track, 3) for name, track in blendshapes(clip, times).items()},
        "pose": _short(resampled(clip.tongue.pose, clip.tongue, times), 2),
    }


def write(clip: Clip, path: Path) -> None:
    def timed(item: Interval) -> dict[str, Any]:
        return {"label": item.label, "start": round(item.start, 3), "end": round(item.end, 3)}

    content = {
        "text": clip.text,
        "note": clip.note,
        "duration": clip.duration,
        "words": [timed(word) | {"span": word.span} for word in clip.words],
        "phones": [timed(phone) for phone in clip.phones],
        "visemes": [timed(shape) for shape in visemes(clip.timeline)],
        **movement(clip),
    }
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    path.write_text(text, "utf-8", errors="replace")


def _short(values: Floats, decimals: int) -> list:
    """JSON writes the integer 0 shorter than 0.0 or -0.0."""
    rounded = values.round(decimals)
    return np.where(rounded == 0, 0, rounded.astype(object)).tolist()
