"""A voice that a recipe has trained."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.core.phones import PAUSE
from articulatory.core.timeline import Timeline
from articulatory.core.timing import FRAME_RATE, to_frames
from synth.audio.kinds import load_vocoder
from synth.folders import MODEL, opening
from synth.models.context import full_context
from synth.models.kinds import load_model
from synth.streams import LOG_F0, VOICING, Frames
from synth.symbols.accents import nearest, sounded_as
from synth.text.frontend import FrontEnd
from synth.text.script import Script, as_script
from synth.voices import prosody
from synth.voices.edges import FIRST_PAUSE, LAST_PAUSE

LEXICON = "lexicon.txt"
INNER_PAUSE = (0.12, 0.4)
SHORTEST_PHONE = 0.015


class TrainedVoice:
    """A voice folder from a recipe."""

    def __init__(self, folder: Path) -> None:
        with opening(folder, "voice") as manifest:
            self.title = str(manifest["title"])
            self.sample_rate = int(manifest["sample_rate"])
            self.accent, self.language = manifest["accent"], manifest["language"]
            code = (self.language or "en").removeprefix("espeak:").lower().partition("-")[0]
            self.languages = {code: self.language or "en"}
            self.inventory = tuple(manifest["phones"])
            self.model = load_model(folder / MODEL)
            self.vocode = load_vocoder(folder, manifest)
        self.lexicons = [path for path in [folder / LEXICON] if path.exists()]

    def sentences(
        self,
        text: str,
        lexicon: Path | None = None,
        *,
        accent: str | None = None,
        language: str | None = None,
    ) -> Iterator[Script]:
        lexicons = self.lexicons + ([lexicon] if lexicon else [])
        return FrontEnd(
            accent or self.accent, lexicon=lexicons, language=language or self.language
        ).sentences(text)

    def sounded_as(self, phone: str) -> list[str]:
        return sounded_as(phone, self.inventory)

    def context(self, sentence: Timeline) -> Floats:
        return full_context(sentence.relabelled(lambda label: nearest(label, self.inventory)))

    def speak(self, sentence: Timeline, *, rate: float = 1.0) -> tuple[Floats, Timeline]:
        script, context = as_script(sentence), self.context(sentence)
        seconds = self.model.durations(context).astype(float)
        pauses = [phone.label == PAUSE for phone in script.phones]
        seconds[pauses] = seconds[pauses].clip(*INNER_PAUSE)
        seconds[0], seconds[-1] = FIRST_PAUSE * rate, LAST_PAUSE
        seconds = prosody.durations(script.timed(np.cumsum(seconds)), script)
        ends = to_frames(np.cumsum(seconds if script.exact else np.maximum(seconds / rate, SHORTEST_PHONE)))
        timeline = script.timed(ends / FRAME_RATE)
        frames = self._generate(timeline, context, np.diff(ends, prepend=0))
        if prosody.changes_pitch(script):
            f0, voiced = np.exp(frames[LOG_F0][:, 0]), frames[VOICING][:, 0] > 0.5
            times = np.arange(len(f0)) / FRAME_RATE
            f0 = prosody.intonation(f0, voiced, times, timeline, script)
            frames[LOG_F0][:, 0] = np.log(np.interp(times, times[voiced], f0[voiced]) if voiced.any() else f0)
        return self.vocode(frames), timeline

    def _generate(self, timeline: Timeline, context: Floats, lengths: Ints) -> Frames:
        """A phone that the voice lacks may be said as two, which share its frames."""
        lacking = {
            label: self.sounded_as(label)
            for label in {one.label for one in timeline.phones} - {*self.inventory}
        }
        if lacking:
            phones, shares = [], []
            for phone, length in zip(timeline.phones, lengths, strict=True):
                parts = lacking.get(phone.label, [phone.label])
                phones += [
                    replace(phone, label=part, stress=0 if at else phone.stress)
                    for at, part in enumerate(parts)
                ]
                shares += [(length + at) // len(parts) for at in reversed(range(len(parts)))]
            context, lengths = full_context(replace(timeline, phones=tuple(phones))), np.array(shares)
        return self.model.generate(context, lengths, global_variance=True)
