"""The table of aligners, and what each of them is given."""

from typing import NamedTuple

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from synth.streams import Frames


class Sound(NamedTuple):
    samples: Floats
    sample_rate: int
    features: Frames  # the vocoder's streams, for an aligner that learns; else empty


class AlignerKind(NamedTuple):
    """Functions are named as "module:function"."""

    align: str  # (Sound, Sequence[Spoken], text, the file of what it learned or None) -> Timeline
    train: str = ""  # from a corpus's (features, transcript) pairs to an object with `save(path)`
    english_only: bool = False


# `auto` takes the first that knows the corpus's language.
ALIGNERS = {
    "sphinx": AlignerKind("synth.alignment.sphinx:align_recording", english_only=True),
    "trained": AlignerKind(
        "synth.alignment.trained:align_recording", "synth.alignment.trained:train_aligner"
    ),
}


def choose_aligner(name: str, language: str | None) -> str:
    fitting = [each for each, kind in ALIGNERS.items() if not (language and kind.english_only)]
    if name not in ("auto", *fitting):
        cause = (
            f"the {name} aligner knows only English" if name in ALIGNERS else f"there is no aligner {name!r}"
        )
        raise InputError(f"{cause}. Use --set aligner={' or '.join(fitting)}.")
    return fitting[0] if name == "auto" else name
