"""Named groups of values for each frame. Acoustics, coils and pose are all streams."""

from dataclasses import dataclass
from typing import TypeAlias

from articulatory.core.arrays import Floats

Frames: TypeAlias = dict[str, Floats]  # stream name -> (frames, stream size) at FRAME_RATE

# Two streams go together: VOICING is 1 or 0, and LOG_F0 is interpolated wherever it is 0.
LOG_F0 = "log_f0"
VOICING = "voicing"


@dataclass(frozen=True)
class Stream:
    """A named group of values per frame, in units where Euclidean distance is the error that matters."""

    name: str
    size: int
    weight: float = 1.0  # of that distance in a network's loss
    sharpen: bool = False  # whether global variance applies
