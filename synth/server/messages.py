"""What the HTTP API takes and returns. Times are in seconds and positions in mm."""

from base64 import b64encode
from collections.abc import Sequence
from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from articulatory.core.arrays import Floats
from articulatory.core.timeline import Interval
from articulatory.core.timing import FRAME_RATE
from articulatory.render.glb import encode_glb
from articulatory.render.wav import encode_wav
from articulatory.shape.mouth import Mouth
from articulatory.tract.animation import Clip
from synth.synthesizer import RATES


class SayRequest(BaseModel):
    """What to say."""

    model_config = ConfigDict(extra="forbid")

    text: str
    voice: str | None = Field(None, description="a name from /api/voices; the first one if left out")
    rate: float = Field(1.0, ge=RATES[0], le=RATES[1], description="2 speaks twice as fast")


class VoiceList(BaseModel):
    voices: list[str]
    max_characters: int
    max_stream_characters: int


class SpokenText(BaseModel):
    text: str
    note: str = Field(description="where the movement comes from")
    duration: float
    sample_rate: int
    audio: str = Field(description="a 16-bit mono WAV file in base64")
    phones: list[Interval] = Field(description='IPA; a pause has the label ""')
    words: list[Interval]


class SpeechResponse(SpokenText):
    glb: str = Field(description="the animated mouth, a binary glTF file in base64")

    @classmethod
    def of(cls, clip: Clip) -> Self:
        return cls(**_spoken(clip, 0), glb=b64encode(encode_glb(clip)).decode())


class StreamedSentence(SpokenText):
    """One line of a stream. Its phones and words are timed from the start of the stream."""

    start: float
    frame_rate: int = FRAME_RATE
    pose: list[list[float]] = Field(description="(frames, pose weights) for the mesh of /api/mouth")
    coils: dict[str, list[list[float]]] = Field(description="(frames, 3) for each coil")

    @classmethod
    def of(cls, clip: Clip, start: float) -> Self:
        positions = {coil: _rounded(track) for coil, track in clip.tongue.coils().tracks().items()}
        return cls(**_spoken(clip, start), start=start, pose=_rounded(clip.tongue.pose), coils=positions)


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
        "text": clip.text,
        "note": clip.note,
        "duration": clip.duration,
        "sample_rate": clip.sample_rate,
        "audio": b64encode(encode_wav(clip.audio, clip.sample_rate)).decode(),
        "phones": shifted(clip.phones),
        "words": shifted(clip.words),
    }


def _rounded(values: Floats) -> list:
    return np.asarray(values, float).round(3).tolist()
