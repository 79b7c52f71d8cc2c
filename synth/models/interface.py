"""What every trajectory model takes and gives, and how it is trained."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Protocol

from articulatory.core.arrays import Floats, Ints, Mask
from articulatory.core.phones import FEATURES
from synth.streams import Frames, Stream

EDGE_SILENCE = 60  # frames of the silence around an utterance that a model learns from; mngu0 has seconds
# A trainer may leave this in its folder, for the report: {network: {"training": [...], "validation": [...]}}.
CURVES = "learning.json"


@dataclass(frozen=True, eq=False)
class Example:
    """One training utterance."""

    context: Floats  # (phones, features), from synth.models.context
    frames: Ints  # (phones,) frames in each phone; may be 0
    streams: Frames  # NaN in frames where a stream is unknown, as in a long coil dropout

    @property
    def spoken(self) -> Mask:
        """(phones,) true for all but pauses."""
        return self.context[:, FEATURES.index("pause")] == 0

    @property
    def speech(self) -> Mask:
        """(frames,) true outside pauses."""
        return self.spoken.repeat(self.frames)


@dataclass(frozen=True)
class Task:
    """What to learn. The examples are read from disk on each access, so keep none that is not in use."""

    streams: tuple[Stream, ...]
    training: Sequence[Example]
    validation: Sequence[Example]
    durations: bool  # whether the model must also predict phone durations
    threads: int = 1


class TrajectoryModel(Protocol):
    """Safe to call from several threads at once."""

    def durations(self, context: Floats) -> Floats:
        """(phones,) seconds."""

    def generate(self, context: Floats, frames: Ints, *, global_variance: bool = False) -> Frames:
        """Every stream over `frames.sum()` frames. VOICING comes as a probability."""


class Trainer(ABC):
    """Trains one kind of model. A recipe's `model` names it: by its line in MODELS, or as "file.py:Class"."""

    kind: ClassVar[str]  # the line in MODELS whose code opens what it stores
    section: ClassVar[str] = ""  # of the recipe with its settings, if not `voice` or `motion`
    adapts: ClassVar[bool] = False  # whether it can start from a trained model

    def __init__(self, settings: Any) -> None:
        self.settings = settings

    @abstractmethod
    def train(self, task: Task, folder: Path, start: Path | None = None) -> None:
        """Write the model into `folder`, adapting the one in `start` if given."""
