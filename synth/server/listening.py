"""The routes that take a recording. It is held in memory for the one request, and never stored."""

import json
from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from typing import Literal

from fastapi import FastAPI
from fastapi.responses import Response
from pydantic import Base64Bytes, BaseModel, ConfigDict, Field

from articulatory.core.timeline import Interval
from articulatory.core.verdicts import Outcome
from articulatory.render.page import page_data
from articulatory.tract.animation import Clip
from synth.server.messages import SpeechResponse
from synth.synthesizer import Synthesizer

LONGEST = 60  # s
LARGEST_BODY = 16 * 2**20  # bytes; a minute of 48 kHz stereo WAV, in base64
LONGEST_TEXT = 2000  # characters


class AnimateRequest(BaseModel):
    """A recording and, if known, what it should say."""

    model_config = ConfigDict(extra="forbid")

    audio: Base64Bytes = Field(description=f"an audio file in base64, of at most {LONGEST} s")
    text: str | None = Field(None, max_length=LONGEST_TEXT, description="without it, the sound alone is used")
    listen: bool = Field(False, description="compare the sound with the text")
    force: bool = Field(False, description="use a text that does not seem to fit")
    voice: str | None = Field(None, description="whose motion and lexicon to use")
    accent: Literal["us", "gb"] | None = Field(None, description="of the text; the motion's if left out")


class PhoneVerdict(BaseModel):
    phone: str = Field(description="the text's, in IPA")
    start: float
    end: float
    word: int = Field(description="index into `target_words`")
    heard: str = Field(description='"" if nothing was; two phones parted by a space if one was added')
    score: float = Field(description="from 0 to 1: how probably the text's phone was said")
    outcome: Outcome
    difference: str = Field(description="in plain words")


class AnimateResponse(SpeechResponse):
    """Where the sound was listened to, `phones` are those that were heard."""

    verdicts: list[PhoneVerdict]
    target_words: list[Interval]


def add_listening(app: FastAPI, voice_named: Callable[[str | None], Synthesizer]) -> None:
    def animated(request: AnimateRequest) -> Clip:
        from synth.audio.files import read_audio
        from synth.listening.animate import animate

        voice = voice_named(request.voice)
        voice = voice.using(accent=request.accent) if request.accent else voice
        clip = animate(
            *read_audio(BytesIO(request.audio), longest=LONGEST, name="the recording"),
            voice.motion,
            text=request.text,
            listen=request.listen,
            front_end=voice.front_end,
            aligner=voice.aligner(),
            anatomy=voice.anatomy,
            force=request.force,
        )
        return replace(clip, head=voice.head)

    @app.post("/api/animate")
    def animate_recording(request: AnimateRequest) -> AnimateResponse:
        """The animated mouth for a recording and, with `listen`, a verdict on each phone of its text."""
        clip = animated(request)
        return AnimateResponse(
            **dict(SpeechResponse.of(clip)),
            verdicts=[PhoneVerdict(**verdict._asdict()) for verdict in clip.verdicts],
            target_words=[
                Interval(word.label, word.start, word.end) for word in (clip.compared or clip).words
            ],
        )

    @app.post("/studio/listen", include_in_schema=False)
    def view(request: AnimateRequest) -> Response:
        return Response(json.dumps(page_data(animated(request))), media_type="application/json")
