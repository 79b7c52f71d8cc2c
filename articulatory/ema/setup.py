"""How a lab made its recordings, and loading them accordingly."""

import logging
from dataclasses import dataclass, field
from pathlib import Path

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.ema.axes import DEVICE
from articulatory.ema.head import HeadFrame, coil_indices, find_head_frame
from articulatory.ema.preprocessing import CUTOFF, prepare
from articulatory.ema.reader import read_ema
from articulatory.ema.recording import Recording

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Setup:
    """The options of `read_ema`, `find_head_frame` and `prepare` for one session."""

    # Role -> name or sensor number, or the same as "T1=TT,jaw=5".
    coils: dict[str, str | int] | str | None = field(default_factory=dict, hash=False)
    units: str | None = None
    axes: str | None = None
    reference: tuple[str | int, ...] = ()  # coils fixed to the head
    bite_plane: Path | None = None  # a recording of the bite plate
    bite_coils: tuple[str | int, ...] = ()
    audio_offset: float = 0.0  # s added to the EMA's times: positive where EMA leads
    cutoff: float = CUTOFF

    def read(self, path: Path, *, roles: bool = True) -> Recording:
        """Data that needs head correction is in the device's axes, unless they are stated.

        On a bite plate or in a palate trace the coils are not where their `roles` say.
        """
        axes = self.axes or (DEVICE if self.reference else None)
        return read_ema(path, coils=self.coils, units=self.units, axes=axes, roles=roles)

    def head_frame(self, first: Path) -> HeadFrame | None:
        """The session's frame, from one of its recordings; None if they are in the head's frame already."""
        if bool(self.bite_plane) != bool(self.bite_coils):
            raise InputError("A bite plane takes both its recording and the names of the plate's coils.")
        recording = self.read(first)
        if recording.upright and not (self.reference or self.bite_plane):
            return None
        if not (recording.upright or self.reference):
            log.warning("%s: no reference coils are named, so any movement of the head stays in.", first)
        bite = self.read(self.bite_plane, roles=False) if self.bite_plane else None
        return find_head_frame(recording, self.reference, bite=bite, bite_coils=self.bite_coils)

    def trace(self, path: Path, coil: str, head: HeadFrame | None) -> Floats:
        """(frames, 3) where one coil went, as when it is drawn along the palate."""
        recording = self.read(path, roles=False)
        return (head.correct(recording) if head else recording).positions[
            :, coil_indices(recording, [coil])[0]
        ]

    def prepare(self, recording: Recording, head: HeadFrame | None) -> Recording:
        return prepare(recording, audio_offset=self.audio_offset, cutoff=self.cutoff, head=head)
