"""The front door: a voice and a motion model, joined by the timeline."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError, naming
from articulatory.core.files import PathLike
from articulatory.core.parallel import ahead
from articulatory.core.timeline import Timeline
from articulatory.render.formats import save
from articulatory.tract.animation import Clip, join_animations
from synth.symbols.accents import INVENTORY
from synth.text.files import named_lines
from synth.text.frontend import FrontEnd
from synth.text.marks import RATES
from synth.text.script import Script
from synth.voices.delivery import deliver, noting_stand_ins
from synth.voices.kinds import Voice, check_voice, load_voice
from synth.voices.languages import language_of, parse_language, voice_for

if TYPE_CHECKING:
    from synth.alignment.packed import PackedAligner
    from synth.motion import Motion

log = logging.getLogger(__name__)
Result = TypeVar("Result")


class Sound(NamedTuple):
    """A spoken sentence that has no tongue yet."""

    audio: Floats
    timeline: Timeline
    notices: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Speech(Clip):
    """A clip that always has audio."""

    audio: Floats
    notices: tuple[str, ...] = ()  # what was skipped or said otherwise than asked

    def save(self, path: PathLike) -> None:
        """Write the format that the suffix names, such as .wav, .TextGrid, .glb or .html."""
        save(self, path)

    def _repr_html_(self) -> str:
        """In a notebook, speech shows as the viewer."""
        from articulatory.render.page import notebook_html

        return notebook_html(self)


class Synthesizer:
    """Speaks text with a moving tongue. One synthesizer may serve several threads.

    `voice` is a name, a voice folder, a Piper .onnx or a Kokoro .bin file, and `motion` a motion folder.
    `lexicon` is a file of pronunciations. `anatomy` puts the movement on another person's tongue: shape
    weights in standard deviations, or an .npz file from `tonguesynth register`. `accent` ("us" or "gb") and
    `language` (such as "es") are by default the voice's own; with no voice, the language chooses one.
    `r` is "bunched" or "tip-up". `head` is a character's .glb or .vrm file, and `head_fit` corrects it.
    """

    def __init__(
        self,
        voice: PathLike | None = None,
        motion: PathLike | None = None,
        *,
        lexicon: PathLike | None = None,
        anatomy: PathLike | Sequence[float] | Floats | None = None,
        accent: str | None = None,
        language: str | None = None,
        r: str | None = None,
        head: PathLike | None = None,
        head_fit: str | None = None,
    ) -> None:
        if voice is not None:
            check_voice(voice)
        self._voice, self._motion, self.r = voice, motion, r
        self.accent, self.language = _checked(accent, language)
        if motion is not None:  # the user's folder is checked at once
            self.motion = self._load_motion()
        self.lexicon = None if lexicon is None else Path(lexicon)
        self.anatomy, self.head = None, None
        if anatomy is not None:
            from synth.anatomy import read_anatomy

            self.anatomy = read_anatomy(anatomy, self.motion.shape())
        if head is not None:
            from articulatory.render.avatar.head import Head

            self.head = Head(head, head_fit)
        elif head_fit:
            raise InputError("--head-fit corrects a character. Name one with --head.")

    def _load_motion(self) -> "Motion":
        from synth.motion import Motion

        return Motion.load(self._motion)

    motion = cached_property(_load_motion)  # sound alone needs none

    @cached_property
    def voice(self) -> Voice:
        """Opened, and fetched if need be, on first use."""
        if self._voice is not None:
            return load_voice(self._voice)
        own = (self.motion.language or "").partition("espeak:")[2] if self._motion else ""
        return load_voice(voice_for(self.language or own.lower() or "en"))

    def using(
        self,
        *,
        voice: PathLike | None = None,
        accent: str | None = None,
        language: str | None = None,
        r: str | None = None,
    ) -> "Synthesizer":
        """This one with some choices changed. It is quick, because the two share their models."""
        other = copy(self)
        other.motion = self.motion
        if voice is None:
            other.voice = self.voice
        else:
            check_voice(voice)
            other._voice = voice
            vars(other).pop("voice", None)
        accent, language = _checked(accent, language)
        other.accent, other.language, other.r = accent or self.accent, language or self.language, r or self.r
        return other

    def say(self, text: str, rate: float = 1.0) -> Speech:
        """The whole text at once. A `rate` of 0.5 is half as fast."""
        return join_speech(self.stream(text, rate), text)

    def stream(self, text: str, rate: float = 1.0) -> Iterator[Speech]:
        """The text sentence by sentence, each with times from its own start. Memory stays flat."""
        return self._each_sentence(self._with_tongue, text, rate)

    def sounds(self, text: str, rate: float = 1.0) -> Iterator[Sound]:
        """Each sentence without the tongue, which takes almost as long again."""
        return self._each_sentence(Sound, text, rate)

    def _each_sentence(
        self, finish: Callable[[Floats, Timeline, tuple[str, ...]], Result], text: str, rate: float
    ) -> Iterator[Result]:
        _check_rate(rate)
        return ahead(
            lambda script: finish(*deliver(self.voice, script, rate), script.notices),
            self._with_notices(self.scripts(text)),
        )

    def _with_notices(self, scripts: Iterable[Script]) -> Iterator[Script]:
        for script in noting_stand_ins(self.voice, scripts):
            for notice in script.notices:
                log.warning(notice)
            yield script

    def scripts(self, text: str) -> Iterator[Script]:
        """The sentences as phones, not yet spoken. A text that cannot be spoken is refused at the call."""
        return self.voice.sentences(text, self.lexicon, accent=self.accent, language=self._voices_language())

    def say_each_line(self, text: str, rate: float = 1.0) -> Iterator[tuple[str, Speech]]:
        """Each line's name and speech. Every line is checked before the first is spoken."""
        _check_rate(rate)
        lines = named_lines(text)
        for line in lines:
            with naming(f"line {line.number}"):
                self.scripts(line.text)
        return ahead(lambda line: (line.name, self.say(line.text, rate)), iter(lines))

    def say_labels(self, labels: PathLike, rate: float = 1.0, *, phoneset: str = "auto") -> Speech:
        """The phones of a label file, such as an edited TextGrid, at the times that it gives."""
        from synth.voices.stimuli import read_stimulus, scripts_of, speak_scripts

        _check_rate(rate)
        accent = self.accent or self.voice.accent
        given = read_stimulus(labels, phoneset, accent)
        timeline = given.timed([phone.end / rate for phone in given.phones])
        english = (self._voices_language() or self.voice.language or "en") == "en"
        scripts = list(self._with_notices(scripts_of(timeline, accent if english else None)))
        audio = speak_scripts(self.voice, scripts, timeline.duration)
        notices = tuple(notice for script in scripts for notice in script.notices)
        return self._with_tongue(audio, timeline, notices)

    def animate(
        self,
        audio: PathLike,
        *,
        text: str | None = None,
        labels: PathLike | None = None,
        listen: bool = False,
        phoneset: str = "auto",
        tier: str | None = None,
        force: bool = False,
    ) -> Speech:
        """Put the tongue on a recording: by its text, by its timed labels or, with neither, by its sound.

        With `listen`, the sound is compared with the text. A text or labels that do not fit are an error,
        unless `force` is set.
        """
        from synth.audio.files import read_audio
        from synth.listening.animate import animate

        clip = animate(
            *read_audio(audio),
            self.motion,
            name=audio,
            text=text,
            labels=labels,
            listen=listen,
            front_end=self.front_end,
            aligner=self.aligner(),
            anatomy=self.anatomy,
            phoneset=phoneset,
            tier=tier,
            force=force,
        )
        return replace(Speech(**vars(clip)), head=self.head)

    def front_end(self) -> FrontEnd:
        """For the text of a recording: in the chosen accent and language, or else the motion model's."""
        packed = self.aligner()
        language = self._chosen_language() or self.motion.language or (packed.language if packed else None)
        return FrontEnd(self.accent or self.motion.accent, lexicon=self.lexicon, language=language)

    def aligner(self) -> "PackedAligner | None":
        """That of the motion's or the voice's corpus, unless another language was chosen."""
        from synth.alignment.packed import packed_aligner

        packed = packed_aligner(self._motion, self._voice)
        return packed if packed and self._chosen_language() in (None, packed.language) else None

    def _chosen_language(self) -> str | None:
        return self.language and ("en" if self.language == "en" else f"espeak:{self.language}")

    def _voices_language(self) -> str | None:
        return self.language and language_of(self.voice, self.language)

    def _with_tongue(self, audio: Floats, timeline: Timeline, notices: tuple[str, ...]) -> Speech:
        tongue = self.motion.move(timeline, from_rest=True, r=self.r)
        if self.anatomy is not None:
            from articulatory.tract.retarget import retarget

            tongue = retarget(tongue, self.anatomy)
        return Speech(
            tongue,
            audio,
            self.voice.sample_rate,
            self.motion.note,
            warning=" ".join(notices),
            notices=notices,
            head=self.head,
        )


def join_speech(sentences: Iterable[Speech], text: str) -> Speech:
    """The sentences of a stream as one."""
    parts = list(sentences)
    notices = tuple(notice for part in parts for notice in part.notices)
    tongue, audio = (
        join_animations([part.tongue for part in parts], text),
        np.concatenate([part.audio for part in parts]),
    )
    return replace(parts[0], tongue=tongue, audio=audio, warning=" ".join(notices), notices=notices)


def _checked(accent: str | None, language: str | None) -> tuple[str | None, str | None]:
    if accent not in (None, *INVENTORY):
        raise InputError(f"There is no accent {accent!r}. Choose us or gb.")
    language, implied = parse_language(language) if language else (None, None)
    return accent or implied, language


def _check_rate(rate: float) -> None:
    if not RATES[0] <= rate <= RATES[1]:
        raise InputError(f"the rate must lie from {RATES[0]:g} to {RATES[1]:g}, not {rate:g}.")
