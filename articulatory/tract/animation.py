"""A moving tongue, with the articulators around it and the phones that they say."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.timeline import Labelled, Timeline, join_timelines
from articulatory.core.timing import FRAME_RATE
from articulatory.core.verdicts import Verdict
from articulatory.ema.recording import Recording
from articulatory.shape.model import ShapeModel
from articulatory.shape.mouth import Mouth, moved, placed
from articulatory.tract.channels import POSE, RULES, Channel


@dataclass(frozen=True, eq=False)
class Animation:
    """Channels at FRAME_RATE, from time 0 of the audio."""

    mouth: Mouth
    given: dict[str, Channel]  # POSE, the face coils, and any other that a coil or a model gives
    shape: Callable[[], ShapeModel]  # the model behind the mouth, which few outputs need to load
    timeline: Timeline
    _by_rule: dict[str, Channel] = field(default_factory=dict, init=False, repr=False)  # made when asked for

    @property
    def channels(self) -> dict[str, Channel]:
        """Those that are given, then the others by rule."""
        return {name: self._channel(name) for name in (*self.given, *RULES)}

    def __getitem__(self, channel: str) -> Floats:
        return self._channel(channel).values

    def _channel(self, name: str) -> Channel:
        if name in self.given:
            return self.given[name]
        frames, timeline = len(self.pose), self.timeline if self.timeline.ipa else Timeline()
        if name not in self._by_rule or len(self._by_rule[name].values) != frames:
            self._by_rule[name] = Channel(RULES[name](timeline, frames).reshape(frames, -1), "rule")
        return self._by_rule[name]

    @property
    def pose(self) -> Floats:
        return self[POSE]

    @property
    def times(self) -> Floats:
        return np.arange(len(self.pose)) / FRAME_RATE

    @property
    def faces(self) -> Floats:
        return self.mouth.faces

    def vertices(self, time: float) -> Floats:
        """(vertices, 3) mm at a time in seconds. The first and last pose hold outside the animation."""
        position = min(max(time * FRAME_RATE, 0), len(self.pose) - 1)
        before, share = int(position), position % 1
        after = min(before + 1, len(self.pose) - 1)
        return self.mouth.vertices((1 - share) * self.pose[before] + share * self.pose[after])

    def coils(self) -> Recording:
        """The virtual coils on the mesh, then jaw and lips."""
        face = np.stack([self[coil] for coil in self.mouth.closed], axis=1)
        positions = np.concatenate([self.mouth.coil_positions(self.pose), face], axis=1)
        return Recording((*self.mouth.coils, *self.mouth.closed), self.times, positions)

    def changed(self, mouth: Mouth, values: dict[str, Floats]) -> "Animation":
        """In this mouth, and with other values in some of the given channels."""
        changes = {name: self.given[name]._replace(values=each) for name, each in values.items()}
        other = replace(self, mouth=mouth, given=self.given | changes)
        object.__setattr__(other, "_by_rule", self._by_rule)  # the phones are the same
        return other

    def placed(self, matrix: Floats) -> "Animation":
        """The same movement after a (4, 4) rigid move."""
        face = {coil: moved(self[coil], matrix) for coil in self.mouth.closed}
        return self.changed(placed(self.mouth, matrix), face)

    def in_model_frame(self) -> "Animation":
        return self.placed(np.linalg.inv(self.mouth.placement))


@dataclass(frozen=True, eq=False)
class Clip(Labelled):
    """A finished result: movement with its sound, ready to be written in any format."""

    tongue: Animation
    audio: Floats | None = None  # (samples,) in -1..1
    sample_rate: int = 0
    note: str = ""  # where the movement comes from; shown with the picture
    measured: Recording | None = None  # real coils to draw on the tongue, one row per frame
    warning: str = ""  # shown above the picture, such as that the text was forced
    compared: "Clip | None" = None  # a second tongue on the same clock; its note is the legend
    verdicts: tuple[Verdict, ...] = ()  # on each spoken phone of `compared`, which is then the text's clip
    head: Any = None  # the user's character, a render.avatar.head.Head, for .glb, .json and the page

    @property
    def timeline(self) -> Timeline:  # type: ignore[override]
        return self.tongue.timeline

    @property
    def duration(self) -> float:
        return len(self.tongue.pose) / FRAME_RATE


def join_animations(parts: Sequence[Animation], text: str) -> Animation:
    """One after the other, in one mouth."""
    timeline = replace(join_timelines(part.timeline for part in parts), text=text)
    values = {name: np.concatenate([part[name] for part in parts]) for name in parts[0].given}
    return replace(parts[0].changed(parts[0].mouth, values), timeline=timeline)
