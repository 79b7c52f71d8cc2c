"""Speaking a whole script with any voice: its stretches of speech, its lone sounds and the pauses between."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.timeline import Timeline, join_timelines
from synth.symbols.accents import in_accent
from synth.text.script import Script
from synth.voices import prosody
from synth.voices.edges import FIRST_PAUSE, LAST_PAUSE, with_pauses
from synth.voices.kinds import Voice

AROUND_SOUND = 0.3  # seconds between a lone sound and the words beside it
SHORTEST_EDGE = 0.02  # seconds


def deliver(voice: Voice, script: Script, rate: float) -> tuple[Floats, Timeline]:
    cues, count = script.cues, len(script.cues)
    if cues[0].before is None and not any(cue.held or cue.after is not None for cue in cues):
        return _stretch(voice, script, rate)
    cuts = [
        at for at in range(1, count) if cues[at].held or cues[at - 1].held or cues[at - 1].after is not None
    ]
    before, parts = FIRST_PAUSE if cues[0].before is None else cues[0].before, []
    for start, stop in pairwise([0, *cuts, count]):
        part = replace(script, rising=script.rising and stop == count)
        audio, timeline = _stretch(voice, part.with_words(script.words[start:stop], cues[start:stop]), rate)
        if (pause := cues[stop - 1].after) is None:
            pause = (LAST_PAUSE if stop == count else AROUND_SOUND) / rate
        after = pause if stop == count else pause / 2
        parts.append(
            with_pauses(audio, voice.sample_rate, timeline, *np.maximum([before, after], SHORTEST_EDGE))
        )
        last = parts[-1][1].phones[-1]
        before = pause - (last.end - last.start)
    timeline = replace(join_timelines(timeline for _, timeline in parts), text=script.text)
    return np.concatenate([audio for audio, _ in parts]), timeline


def _stretch(voice: Voice, script: Script, rate: float) -> tuple[Floats, Timeline]:
    if seconds := script.cues[0].held:
        from synth.voices.held import say_alone

        return say_alone(voice, script, seconds / rate / script.cues[0].rate)
    audio, timeline = voice.speak(script, rate=rate)
    return prosody.loudness(audio, voice.sample_rate, timeline, script), timeline


def noting_stand_ins(voice: Voice, scripts: Iterable[Script]) -> Iterator[Script]:
    """Add a notice where a phone that the voice lacks first appears."""
    seen: set[str] = set()
    for script in scripts:
        new = [
            label for label in dict.fromkeys(phone.label for phone in script.spoken()) if label not in seen
        ]
        seen.update(new)
        heard = {label: "".join(voice.sounded_as(label)) for label in new}
        lacking = [
            f"/{other}/ for /{label}/"
            for label, other in heard.items()
            if other.strip("ː") not in (label.strip("ː"), in_accent(label, voice.accent))
        ]
        if lacking:
            notice = f"This voice lacks a sound, and says {', '.join(lacking)}. The tongue moves as asked."
            script = replace(script, notices=(*script.notices, notice))
        yield script
