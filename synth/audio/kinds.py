"""The vocoders that a voice's manifest can name."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from synth.audio.trained_vocoder import NETWORK, TrainedVocoder
from synth.audio.vocoder import vocode
from synth.streams import Frames

Vocoder: TypeAlias = Callable[[Frames], Floats]


def load_vocoder(folder: Path, manifest: dict[str, Any]) -> Vocoder:
    """The vocoder of a voice folder. A manifest that names none has the plain one."""
    name, sample_rate = manifest.get("vocoder", "plain"), int(manifest["sample_rate"])
    if name == "plain":
        return partial(vocode, sample_rate=sample_rate)
    if name == "trained":
        return TrainedVocoder(folder / NETWORK, sample_rate)
    raise InputError(f"{folder} has the vocoder {name!r}, from a newer tonguesynth. Upgrade to open it.")
