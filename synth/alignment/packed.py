"""The aligner that a run packs with its models, for new recordings in the corpus's language."""

import json
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from articulatory.core.arrays import Floats
from articulatory.core.errors import EnvironmentFault, InputError, needing_extras
from articulatory.core.files import PathLike
from articulatory.core.timeline import Spoken, Timeline
from articulatory.core.timing import FRAME_RATE
from synth.audio.files import resample
from synth.folders import KINDS, manifest_path, opening

ALIGNER, SETTINGS = "aligner/aligner.npz", "aligner/aligner.json"  # in a voice or motion folder

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PackedAligner:
    path: Path
    language: str | None  # as FrontEnd names it
    sample_rate: int  # at which its corpus was analysed

    def align(self, samples: Floats, rate: int, spoken: Sequence[Spoken], text: str) -> Timeline | None:
        """None if it cannot, as for a voice unlike the one speaker's that it knows."""
        try:
            with needing_extras("train"):
                from synth.alignment.phone_models import check_size
                from synth.alignment.trained import Aligner
                from synth.audio.analysis import analyse, pitch_range

            # Before the analysis, which would take minutes and gigabytes.
            check_size(len(samples) * FRAME_RATE // rate, sum(len(ways[0]) for _, ways in spoken))
            samples = resample(samples, rate, self.sample_rate)
            frames = analyse(samples, self.sample_rate, pitch_range([samples], self.sample_rate))
            return Aligner.load(self.path).align(frames, spoken, text)
        except (InputError, EnvironmentFault) as error:
            log.warning("The corpus's aligner gave up, so the general one is used: %s", error)
            return None


def packed_aligner(*models: PathLike | None) -> PackedAligner | None:
    """Of the first of these voices or motions that is a folder and has one."""
    for folder in (Path(model) for model in models if model is not None):
        for kind in KINDS:
            if (folder / ALIGNER).is_file() and manifest_path(folder, kind).is_file():
                with opening(folder, kind):
                    return PackedAligner(folder / ALIGNER, **json.loads((folder / SETTINGS).read_bytes()))
    return None
