"""Putting the tongue on a recording."""

from collections.abc import Callable
from dataclasses import replace

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError, needing_extras
from articulatory.core.files import PathLike
from articulatory.tract.animation import Animation, Clip
from synth.alignment.packed import PackedAligner
from synth.listening.transcribed import Recorded, from_labels, from_text
from synth.motion import Motion
from synth.text.frontend import FrontEnd

FOLLOWS = "The movement follows the {}, not the sound: it would not show a sound that was said differently."


def animate(
    samples: Floats,
    sample_rate: int,
    motion: Motion,
    *,
    name: PathLike = "the recording",
    text: str | None = None,
    labels: PathLike | None = None,
    listen: bool = False,
    front_end: Callable[[], FrontEnd] | None = None,
    aligner: PackedAligner | None = None,
    anatomy: Floats | None = None,
    phoneset: str = "auto",
    tier: str | None = None,
    force: bool = False,
) -> Clip:
    """The movement follows the text or the labels. With neither, or with `listen`, it follows the sound."""
    if labels is not None and (text is not None or listen):
        raise InputError("labels go with neither a text nor --listen. Give one of them.")
    recorded, given = Recorded(samples, sample_rate, name, aligner), "text" if labels is None else "labels"
    front_end = front_end or (lambda: FrontEnd(motion.accent))
    if labels is None and (text is None or listen):
        with needing_extras("listen"):
            from synth.listening.from_sound import from_sound

        clip = from_sound(recorded, motion, text, front_end, force=force)
    else:
        if labels is None:
            timeline = from_text(recorded, text or "", front_end(), force=force)
        else:
            timeline = from_labels(recorded, labels, front_end, motion.accent, phoneset, tier, force=force)
        clip = Clip(motion.move(timeline), samples, sample_rate, FOLLOWS.format(given))
    compared = clip.compared and replace(clip.compared, tongue=_on(anatomy, clip.compared.tongue))
    forced = force and (labels is not None or text is not None)
    return replace(
        clip,
        tongue=_on(anatomy, clip.tongue),
        note=f"{clip.note} {motion.note}".strip(),
        warning=f"It was not checked that the recording fits the {given}." if forced else clip.warning,
        compared=compared,
    )


def _on(anatomy: Floats | None, tongue: Animation) -> Animation:
    if anatomy is None:
        return tongue
    from articulatory.tract.retarget import retarget

    return retarget(tongue, anatomy)
