"""What the HTTP API takes and returns. Times are in seconds and positions in mm."""

from base64 import b64encode
from collections.abc import Sequence
from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from articulatory.core.arrays import Floats
from articulatory.core.timeline import Interval
from articulatory.core.timing import FRAME_RATE
from articulatory.render.avatar.dressing import encode_clip
from articulatory.render.avatar.lipsync import blendshapes
from articulatory.render.avatar.visemes import visemes
from articulatory.render.wav import encode_wav
from articulatory.shape.mouth import Mouth
from articulatory.tract.animation import Clip
from synth.symbols.accents import INVENTORY
from synth.synthesizer import Speech
from synth.text.marks import RATES


class SayRequest(BaseModel):
    """What to say."""

    model_config = ConfigDict(extra="forbid")

    text: str | None = None
    labels: str | None = Field(None, description="in place of text: the content of a label file")
    phoneset: str = Field("auto", description="of the labels")
    each_line: bool = Field(False, description="say each line alone; for /api/stream and files")
    voice: str | None = Field(None, description="a name from /api/voices; the first one if left out")
    rate: float = Field(1.0, ge=RATES[0], le=RATES[1], description="2 speaks twice as fast")
    accent: Literal["us", "gb"] | None = Field(None, description="the voice's own if left out")
    language: str | None = Field(None, max_length=40, description="a code such as es")
    r: Literal["bunched", "tip-up"] | None = Field(None, description="the tongue's shape for English r")

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if (self.text is None) == (self.labels is None) or (self.each_line and self.text is None):
            raise ValueError("give either text or labels; each_line needs text")
        return self


class VoiceList(BaseModel):
    voices: list[str]
    accents: list[str] = list(INVENTORY)
    max_characters: int
    max_stream_characters: int


class TimedWord(BaseModel):
    label: str
    start: float
    end: float
    span: tuple[int, int] | None = Field(description="where it was typed: code points of the request's text")


class SpokenText(BaseModel):
    text: str
    note: str = Field(description="where the movement comes from")
    duration: float
    sample_rate: int
    audio: str = Field(description="a 16-bit mono WAV file in base64")
    phones: list[Interval] = Field(description='IPA; a pause has the label ""')
    words: list[TimedWord]
    visemes: list[Interval] = Field(description="Oculus's")
    notices: list[str] = Field(description="what was skipped, or said otherwise than asked")


class SpeechResponse(SpokenText):
    glb: str = Field(description="the animated mouth, a binary glTF file in base64")

    @classmethod
    def of(cls, clip: Clip) -> Self:
        return cls(**_spoken(clip, 0), glb=b64encode(encode_clip(clip)).decode())


class StreamedSentence(SpokenText):
    """One line of a stream. Its phones and words are timed from the start of the stream."""

    start: float
    name: str | None = Field(None, description="of the line, with each_line")
    frame_rate: int = FRAME_RATE
    pose: list[list[float]] = Field(description="(frames, pose weights) for the mesh of /api/mouth")
    coils: dict[str, list[list[float]]] = Field(description="(frames, 3) for each coil")
    blendshapes: dict[str, list[float]] = Field(description="(frames,) for ARKit's targets or the head's own")

    @classmethod
    def of(cls, clip: Clip, start: float, name: str | None = None) -> Self:
        positions = {coil: _rounded(track) for coil, track in clip.tongue.coils().tracks().items()}
        weights = {target: _rounded(track) for target, track in blendshapes(clip, clip.tongue.times).items()}
        return cls(
            **_spoken(clip, start),
            blendshapes=weights,
            start=start,
            name=name,
            pose=_rounded(clip.tongue.pose),
            coils=positions,
        )


class TongueMesh(BaseModel):
    """vertices = base + pose @ basis"""

    base: list[list[float]]
    basis: list[list[list[float]]]
    faces: list[list[int]]

    @classmethod
    def of(cls, mouth: Mouth) -> Self:
        return cls(base=_rounded(mouth.base), basis=_rounded(mouth.basis), faces=mouth.faces.tolist())


def _spoken(clip: Clip, start: float) -> dict:
    def shifted(items: Sequence[Interval]) -> list[Interval]:
        return [Interval(at.label, round(start + at.start, 4), round(start + at.end, 4)) for at in items]

    assert clip.audio is not None
    return {
        "text": clip.text.encode(errors="replace").decode(),  # JSON may hold half a surrogate pair
        "note": clip.note,
        "duration": clip.duration,
        "sample_rate": clip.sample_rate,
        "audio": b64encode(encode_wav(clip.audio, clip.sample_rate)).decode(),
        "phones": shifted(clip.phones),
        "visemes": shifted(visemes(clip.timeline)),
        "words": [
            TimedWord(**vars(timed), span=word.span)
            for timed, word in zip(shifted(clip.words), clip.words, strict=True)
        ],
        "notices": list(clip.notices) if isinstance(clip, Speech) else [clip.warning] * bool(clip.warning),
    }


def _rounded(values: Floats) -> list:
    return np.asarray(values, float).round(3).tolist()
