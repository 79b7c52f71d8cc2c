"""Putting the tongue on a recording."""

from pathlib import Path

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.files import PathLike
from articulatory.tract.animation import Animation, Clip
from synth.listening.transcribed import from_labels, from_text
from synth.motion import Motion
from synth.text.frontend import FrontEnd

FOLLOWS = "The movement follows the {}, and would not show a sound that was said differently."


def animate(
    samples: Floats,
    sample_rate: int,
    motion: Motion,
    *,
    name: PathLike = "the recording",
    text: str | None = None,
    labels: PathLike | None = None,
    listen: bool = False,
    lexicon: Path | None = None,
    anatomy: Floats | None = None,
    phoneset: str = "auto",
    force: bool = False,
) -> Clip:
    """The movement follows the text or the labels. With neither, or with `listen`, it follows the sound."""
    if labels is not None and (text is not None or listen):
        raise InputError("labels go with neither a text nor --listen. Give one of them.")
    if listen or (text is None and labels is None):
        raise InputError("give either the text of the recording or its labels.")
    front_end = FrontEnd(motion.accent, lexicon=lexicon)
    if labels is not None:
        timeline = from_labels(samples, sample_rate, labels, front_end, phoneset, motion.accent, force=force)
    else:
        timeline = from_text(samples, sample_rate, text or "", front_end, name, force=force)
    note = f"{FOLLOWS.format('text' if labels is None else 'labels')} {motion.note}"
    return Clip(_on(anatomy, motion.move(timeline)), samples, sample_rate, note.strip())


def _on(anatomy: Floats | None, tongue: Animation) -> Animation:
    if anatomy is None:
        return tongue
    from articulatory.tract.retarget import retarget

    return retarget(tongue, anatomy)
