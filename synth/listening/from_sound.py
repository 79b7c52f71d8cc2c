"""The tongue that a recording's sound shows, beside that of its text if it has one."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache

from articulatory.core.errors import InputError, naming
from articulatory.core.timeline import Timeline
from articulatory.tract.animation import Clip
from synth.listening.comparison import compare, heard_phones
from synth.listening.hearing import hear
from synth.listening.inversion import Inversion
from synth.listening.transcribed import Recorded, said
from synth.motion import Motion
from synth.text.frontend import FrontEnd

INFERRED = "The tongue is inferred from the sound, not measured."
# The share of a text's phones that may fail to match, and so many more, before it is taken for another text.
MOST_UNMATCHED, LEEWAY = 0.5, 2.5


_inversion = lru_cache(maxsize=8)(Inversion.load)


def from_sound(
    recorded: Recorded, motion: Motion, text: str | None, front_end: Callable[[], FrontEnd], *, force: bool
) -> Clip:
    """A motion model without an inversion moves by the heard phones alone."""
    (samples, rate, name, _), inversion = recorded, _inversion(motion.inversion) if motion.inversion else None

    def inferred(heard: Timeline) -> Clip:
        if inversion:
            return Clip(inversion.move(motion, heard, hearing.coils), samples, rate, INFERRED)
        return Clip(motion.animation(motion.streams(heard), heard, "inferred"), samples, rate, INFERRED)

    spoken = None if text is None else front_end().transcribe(text := said(text))
    with naming(name):
        hearing = hear(samples, rate, inversion)
        heard = heard_phones(hearing, motion.accent)
        if not heard.spoken():
            raise InputError(
                "no speech was heard in it. Check the microphone, and the channel that was saved."
            )
        if spoken is None:
            return inferred(heard)
        heard, target, verdicts = compare(hearing, spoken, text or "", motion.accent)
        unmatched = sum(verdict.outcome != "match" for verdict in verdicts)
        if not force and unmatched > MOST_UNMATCHED * len(verdicts) + LEEWAY:
            raise InputError(
                f"only {len(verdicts) - unmatched} of the text's {len(verdicts)} phones were heard. "
                "Check that it is what the speaker tried to say. If it is, use --force."
            )
    return replace(inferred(heard), compared=Clip(motion.move(target), note="the text"), verdicts=verdicts)
