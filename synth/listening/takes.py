"""Phones for EMA recordings that have sound and a text, but no timed phones."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from articulatory.core.errors import InputError
from articulatory.core.files import Lazy
from articulatory.core.timeline import Timeline
from articulatory.ema.recording import Recording
from synth.listening.transcribed import Recorded, from_text, from_words
from synth.text.frontend import FrontEnd

log = logging.getLogger(__name__)

TRIES = 5  # recordings, after which speech that has never fitted its text is taken for another language


def aligned(recordings: Sequence[Recording], accent: str) -> Sequence[Recording]:
    """Each is aligned once, when it is first read. Timed words keep their times."""
    found: dict[int, Timeline | None] = {}
    front_end = cache(lambda: FrontEnd(accent))

    def align(recording: Recording, sound: Recorded) -> Timeline | None:
        if len(found) >= TRIES and not any(found.values()):
            return None
        try:
            if recording.words:
                timeline = from_words(sound, recording.timeline, front_end(), force=False)
            else:
                timeline = from_text(sound, recording.text, front_end(), force=False)
        except InputError as error:
            log.warning("%s Going on without phones for %s.", error, recording.name)
            if len(found) + 1 == TRIES and not any(found.values()):
                log.warning("None of the first %d texts fits its sound, so no more are aligned.", TRIES)
            return None
        return timeline.fitted_to(len(sound.samples) / sound.rate)

    def load(at: int) -> Recording:
        recording = recordings[at]
        if recording.phones or recording.audio is None or not (recording.text or recording.words):
            return recording
        if at not in found:
            found[at] = align(recording, Recorded(recording.audio, recording.sample_rate, recording.name))
        return replace(recording, timeline=found[at] or recording.timeline)

    return Lazy(load, range(len(recordings)))
