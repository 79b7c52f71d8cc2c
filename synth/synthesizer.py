"""The front door: a voice and a motion model, joined by the timeline."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError, naming
from articulatory.core.files import PathLike
from articulatory.core.timeline import OVERRUN, Timeline
from articulatory.core.timing import FRAME_RATE
from articulatory.render.formats import save
from articulatory.tract.animation import Clip, join_animations
from synth.anatomy import read_anatomy
from synth.motion import Motion
from synth.parallel import ahead
from synth.text.frontend import FrontEnd
from synth.voices.kinds import Voice, load_voice, locate_voice

RATES = (0.25, 4.0)


@dataclass(frozen=True, eq=False)
class Speech(Clip):
    """A clip that always has audio."""

    audio: Floats

    def save(self, path: PathLike) -> None:
        """Write the format that the suffix names, such as .wav, .TextGrid, .glb or .html."""
        save(self, path)

    def _repr_html_(self) -> str:
        """In a notebook, speech shows as the viewer."""
        from articulatory.render.page import notebook_html

        return notebook_html(self)


class Synthesizer:
    """Speaks text with a moving tongue. One synthesizer may serve several threads.

    `voice` is a built-in name, a voice folder or a Piper .onnx file, and `motion` a motion folder.
    `lexicon` is a file of pronunciations. `anatomy` puts the movement on another person's tongue: shape
    weights in standard deviations, or an .npz file from `tonguesynth register`.
    """

    def __init__(
        self,
        voice: PathLike | None = None,
        motion: PathLike | None = None,
        *,
        lexicon: PathLike | None = None,
        anatomy: PathLike | Sequence[float] | Floats | None = None,
    ) -> None:
        self._voice_path = locate_voice(voice)
        self.motion = Motion.load(motion)
        self.lexicon = None if lexicon is None else Path(lexicon)
        self.anatomy = None if anatomy is None else read_anatomy(anatomy, self.motion.shape())

    @cached_property
    def voice(self) -> Voice:
        return load_voice(self._voice_path)

    def say(self, text: str, rate: float = 1.0) -> Speech:
        """The whole text at once. A `rate` of 0.5 is half as fast."""
        parts = list(self.stream(text, rate))
        tongue = join_animations([part.tongue for part in parts], text)
        return replace(parts[0], tongue=tongue, audio=np.concatenate([part.audio for part in parts]))

    def stream(self, text: str, rate: float = 1.0) -> Iterator[Speech]:
        """The text sentence by sentence, each with times from its own start. Memory stays flat."""
        if not RATES[0] <= rate <= RATES[1]:
            raise InputError(f"the rate must lie from {RATES[0]:g} to {RATES[1]:g}, not {rate:g}.")
        voice = self.voice

        def speak(sentence: Timeline) -> Speech:
            audio, timeline = voice.speak(sentence, rate=rate)
            return self._with_tongue(audio, voice.sample_rate, timeline, from_rest=True)

        return ahead(speak, voice.sentences(text, self.lexicon))

    def animate(
        self,
        audio: PathLike,
        *,
        text: str | None = None,
        labels: PathLike | None = None,
        phoneset: str = "auto",
        force: bool = False,
    ) -> Speech:
        """Put the tongue on a recording, given what it says or its timed phone labels.

        A text that does not fit the recording is an error, unless `force` is set.
        """
        from synth.audio.files import read_audio
        from synth.labels.reader import read_labels

        if text is not None and labels is None:
            from synth.alignment.sphinx import align

            spoken = FrontEnd(self.motion.accent, lexicon=self.lexicon).transcribe(text)
            samples, sample_rate = read_audio(audio)
            with naming(audio):
                timeline = align(samples, sample_rate, spoken, text, check=not force)
        elif labels is not None and text is None:
            timeline = read_labels(labels, phoneset=phoneset, accent=self.motion.accent)
            samples, sample_rate = read_audio(audio)
            timeline = _fitted(timeline, len(samples) / sample_rate, labels, audio)
        else:
            raise InputError("give either the text of the recording or its labels.")
        return self._with_tongue(samples, sample_rate, timeline, from_rest=False)

    def _with_tongue(self, audio: Floats, sample_rate: int, timeline: Timeline, *, from_rest: bool) -> Speech:
        tongue = self.motion.move(timeline, from_rest=from_rest)
        if self.anatomy is not None:
            from articulatory.tract.retarget import retarget

            tongue = retarget(tongue, self.anatomy)
        return Speech(tongue, audio, sample_rate, self.motion.note)


def _fitted(timeline: Timeline, seconds: float, labels: PathLike, audio: PathLike) -> Timeline:
    """The labels with their last pause fitted to the recording."""
    if timeline.duration < 1 / FRAME_RATE:
        raise InputError(f"{labels} has phones but no times. Give the sentence with --text instead.")
    timeline = timeline.fitted_to(max(seconds, 1 / FRAME_RATE))
    if timeline.duration > seconds + OVERRUN:
        raise InputError(
            f"{labels}: the labels end at {timeline.duration:.2f} s but the audio at {seconds:.2f} s. "
            f"Check that they belong to {Path(audio).name}."
        )
    return timeline
