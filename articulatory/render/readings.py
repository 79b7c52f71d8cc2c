"""The tract's measures as the page, the video and the printed figure show them."""

from bisect import bisect_right
from operator import attrgetter

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.tract.animation import Animation, Clip
from articulatory.tract.constrictions import TOUCH
from articulatory.tract.measures import AIRFLOWS, ELECTRODES, Articulation, measure

BREATH = {
    "oral": "air through the mouth",
    "nasal": "air through the nose",
    "lateral": "air round the sides",
    "blocked": "air blocked",
    "none": "",
}
DROPOUT = "not recorded: the movement is filled in"
BY_RULE = {"rounding": "lip shape", "velum": "soft palate", "voicing": "voicing"}
MARKED = 0.05  # s before and after a constriction's peak, in which a ring marks its place
NOWHERE = -99.0  # y
STRIDE, DRIFT = 11, 90  # points of an airway from one arrow to the next, and points a second that they move


class Readings:
    def __init__(self, animation: Animation) -> None:
        tract = measure(animation)
        self.articulations, self.airflow = tract.articulations, tract.airflow
        self.touched = tract.palatogram[:, ELECTRODES]  # (frames, electrodes)
        at = tract.variables
        self.voiced = at["voicing"] > 0.5
        # The y at which the breath is held up: by the closure furthest back, or else by the glottis.
        closed = [at[name] <= TOUCH for name in ("body_degree", "tip_degree", "lip_aperture")]
        stops = np.select(closed, [at["body_location"] + 7, at["tip_location"] + 5, -7], -NOWHERE)
        self.stops = np.where(self.airflow == AIRFLOWS.index("blocked"), stops, NOWHERE)
        edges = np.diff(np.isnan(animation.pose).any(axis=1), prepend=False, append=False)
        self.dropouts = np.flatnonzero(edges).reshape(-1, 2)  # the first frame of each, and the one after it

    def articulation(self, time: float) -> Articulation | None:
        index = bisect_right(self.articulations, time + 1e-6, key=attrgetter("start")) - 1
        return self.articulations[index] if index >= 0 and time < self.articulations[index].end else None


def footnote(clip: Clip) -> str:
    """Where the movement comes from, and which of it no person or model gave."""
    channels = clip.tongue.channels
    names = [name for channel, name in BY_RULE.items() if channels[channel].origin == "rule"]
    source = (
        "Made by rule from the sounds" if clip.phones and clip.timeline.ipa else "Not known, and left still"
    )
    return f"{clip.note} {source}: {', '.join(names)}.".strip() if names else clip.note


def electrode_positions() -> Floats:
    """(electrodes, 2) in the palatogram's square."""
    row, column = np.nonzero(ELECTRODES)
    return np.column_stack([5 + (column - 3.5) * (0.92 + 0.025 * row), 8.7 - 1.08 * row])


def palate_outline() -> Floats:
    across, up = np.cos(np.linspace(0, np.pi, 30)), np.sin(np.linspace(0, np.pi, 30))
    arch = np.column_stack([5 + 4.9 * np.sign(across) * np.abs(across) ** 0.6, 6 + 3.9 * up**0.6])
    return np.vstack([(9.9, 0.2), arch, (0.1, 0.2)])
