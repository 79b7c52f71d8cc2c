"""A voice that a recipe has trained."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.phones import PAUSE
from articulatory.core.timeline import Timeline
from articulatory.core.timing import FRAME_RATE, to_frames
from synth.audio.vocoder import vocode
from synth.folders import MODEL, opening
from synth.models.context import full_context
from synth.models.kinds import load_model
from synth.symbols.accents import nearest
from synth.text.frontend import FrontEnd
from synth.voices.kinds import FIRST_PAUSE, LAST_PAUSE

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
            self.inventory = tuple(manifest["phones"])
            self.model = load_model(folder / MODEL)
        self.lexicons = [path for path in [folder / LEXICON] if path.exists()]

    def sentences(self, text: str, lexicon: Path | None) -> Iterator[Timeline]:
        lexicons = self.lexicons + ([lexicon] if lexicon else [])
        return FrontEnd(self.accent, lexicon=lexicons, language=self.language).sentences(text)

    def context(self, sentence: Timeline) -> Floats:
        return full_context(sentence.relabelled(lambda label: nearest(label, self.inventory)))

    def speak(self, sentence: Timeline, *, rate: float = 1.0) -> tuple[Floats, Timeline]:
        context = self.context(sentence)
        seconds = self.model.durations(context).astype(float)
        pauses = [phone.label == PAUSE for phone in sentence.phones]
        seconds[pauses] = seconds[pauses].clip(*INNER_PAUSE)
        seconds[0], seconds[-1] = FIRST_PAUSE * rate, LAST_PAUSE
        ends = to_frames(np.cumsum(np.maximum(seconds / rate, SHORTEST_PHONE)))
        frames = self.model.generate(context, np.diff(ends, prepend=0), global_variance=True)
        return vocode(frames, self.sample_rate), sentence.timed(ends / FRAME_RATE)
