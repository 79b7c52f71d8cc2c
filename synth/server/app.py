"""The routes. They are plain functions, so FastAPI runs each request in a thread of its own."""

import json
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from importlib.metadata import version
from io import BytesIO
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response, StreamingResponse

from articulatory.core.errors import EnvironmentFault, InputError
from articulatory.render.formats import FORMATS, suffixes
from articulatory.render.wav import encode_wav
from articulatory.tract.animation import Clip
from synth.server import MAX_CHARACTERS
from synth.server.avatars import add_avatars
from synth.server.guards import guard
from synth.server.listening import LARGEST_BODY, add_listening
from synth.server.messages import SayRequest, SpeechResponse, StreamedSentence, TongueMesh, VoiceList
from synth.server.studio import add_studio
from synth.synthesizer import Speech, Synthesizer
from synth.voices.catalogue import KOKORO_VOICES, built_in_voices, kokoro_language, voices_at_hand
from synth.voices.languages import parse_language

STREAM_FACTOR = 50  # a stream holds one sentence in memory at a time, so it may be this much longer
SECONDS_PER_CHARACTER = 0.1  # labels may last as long as the longest text does
BYTES_PER_CHARACTER = 12  # at worst: a surrogate pair in JSON escapes


def create_app(
    voices: Mapping[str, Synthesizer],
    *,
    max_characters: int = MAX_CHARACTERS,
    hosts: Sequence[str] = (),
    origins: Sequence[str] = (),
) -> FastAPI:
    """An ASGI application for these voices, the first being the default."""
    # FastAPI's documentation pages load scripts from a CDN; /openapi.json is still served.
    app = FastAPI(title="tonguesynth", version=version("tonguesynth"), docs_url=None, redoc_url=None)
    offer = VoiceList(
        voices=list(voices),
        max_characters=max_characters,
        max_stream_characters=STREAM_FACTOR * max_characters,
    )
    largest_body = max(BYTES_PER_CHARACTER * offer.max_stream_characters + 1024, LARGEST_BODY)
    guard(app, hosts=hosts, origins=origins, largest_body=largest_body)

    served = [suffix for suffix in suffixes() if not FORMATS[suffix].extra]

    def voice_named(name: str | None) -> Synthesizer:
        if name is not None and name not in voices:
            raise HTTPException(404, f"There is no such voice. Choose from: {', '.join(voices)}.")
        return voices[name or offer.voices[0]]

    def chosen(request: SayRequest) -> Synthesizer:
        synthesizer = voice_named(request.voice)
        if request.language and request.voice is None:
            synthesizer = _having(request.language, voices) or synthesizer
        return synthesizer.using(accent=request.accent, language=request.language, r=request.r)

    def speak(request: SayRequest) -> Speech:
        if request.each_line:
            raise HTTPException(422, "each_line works with /api/stream, and with files such as /api/say.wav.")
        if request.text is None:
            return _say_labels(chosen(request), request, SECONDS_PER_CHARACTER * max_characters)
        _check_length(request.text, max_characters)
        return chosen(request).say(request.text, rate=request.rate)

    add_studio(app, offer, speak)
    add_listening(app, voice_named)
    add_avatars(app, voice_named)

    @app.get("/api/voices")
    def list_voices() -> VoiceList:
        """The voices on offer, and the longest texts that are accepted."""
        return offer

    @app.post("/api/say")
    def say(request: SayRequest) -> SpeechResponse:
        """Audio, phone and word times, and the animated mouth in one answer."""
        return SpeechResponse.of(speak(request))

    @app.post("/api/say.{suffix}", response_class=Response)
    def say_as_file(suffix: str, request: SayRequest) -> Response:
        """One file, as `tonguesynth say -o` writes it, such as wav or TextGrid. With each_line, a zip."""
        known = next((known for known in served if known[1:].lower() == suffix.lower()), None)
        if known is None:
            raise HTTPException(
                404, f"There is no such format. Choose from: {', '.join(each[1:] for each in served)}."
            )
        name, media_type = f"speech{known}", FORMATS[known].media_type
        _check_length(request.text or "", max_characters)
        if known == ".wav" and request.text is not None and not request.each_line:  # it needs no tongue
            synthesizer = chosen(request)
            parts, _, noticed = zip(*synthesizer.sounds(request.text, request.rate), strict=True)
            wav = encode_wav(np.concatenate(parts), synthesizer.voice.sample_rate)
            return _download(wav, name, media_type, list(chain(*noticed)))
        if not request.each_line:
            speech = speak(request)
            return _download(_encoded(speech, known), name, media_type, speech.notices)
        content, notices = BytesIO(), list[str]()
        with zipfile.ZipFile(content, "w") as archive:
            for name, speech in chosen(request).say_each_line(request.text or "", request.rate):
                archive.writestr(zipfile.ZipInfo(name + known), _encoded(speech, known))
                notices += speech.notices
        return _download(content.getvalue(), "speech.zip", "application/zip", notices)

    @app.post("/api/stream", responses={200: {"model": StreamedSentence}})
    def stream(request: SayRequest) -> StreamingResponse:
        """One line of JSON for each sentence, sent as soon as it is spoken."""
        _check_length(request.text or "", offer.max_stream_characters)
        clips: Iterator[tuple[str | None, Speech]]
        if request.text is None:
            clips = iter([(None, speak(request))])
        elif request.each_line:
            _check_length(max(request.text.splitlines(), key=len, default=""), max_characters)
            clips = chosen(request).say_each_line(request.text, request.rate)
        else:
            clips = ((None, clip) for clip in chosen(request).stream(request.text, rate=request.rate))
        first = next(clips)  # unspeakable text fails here, while the status can still say so
        return StreamingResponse(_lines(chain([first], clips)), media_type="application/x-ndjson")

    @app.get("/api/mouth")
    def mouth(voice: str | None = None) -> TongueMesh:
        """The tongue mesh that a stream's pose weights move."""
        return TongueMesh.of(voice_named(voice).say("a").tongue.mouth)  # after any change of anatomy

    @app.exception_handler(InputError)
    @app.exception_handler(EnvironmentFault)
    def refuse(request: Request, error: Exception) -> Response:
        return _json({"detail": str(error)}, 422 if isinstance(error, InputError) else 503)

    @app.exception_handler(RequestValidationError)
    def refuse_body(request: Request, error: RequestValidationError) -> Response:
        faults = "; ".join(f"{fault['loc'][-1]}: {fault['msg']}" for fault in error.errors()[:5])
        return _json({"detail": f'{faults}. Send application/json, such as {{"text": "Hello."}}'}, 422)

    return app


def _check_length(text: str, limit: int) -> None:
    if len(text) > limit:
        raise HTTPException(413, f"The text has {len(text)} characters, and the limit here is {limit}.")


def _having(language: str, voices: Mapping[str, Synthesizer]) -> Synthesizer | None:
    """The first voice whose own language this is. Kokoro's are told by name, so that none is fetched."""
    family = parse_language(language)[0].partition("-")[0]

    def is_native(name: str) -> bool:
        if name in KOKORO_VOICES:
            return kokoro_language(name).partition("-")[0] == family
        voice = voices[name].voice
        return voice.languages.get(family) == (voice.language or "en")

    return next((voices[name] for name in voices if is_native(name)), None)


def _say_labels(synthesizer: Synthesizer, request: SayRequest, longest: float) -> Speech:
    from synth.voices.stimuli import read_stimulus

    with TemporaryDirectory() as folder:
        (path := Path(folder, "labels")).write_text(request.labels or "", "utf-8", errors="replace")
        try:
            if (seconds := read_stimulus(path, request.phoneset, "us").duration) > longest:
                raise HTTPException(413, f"The labels last {seconds:g} s, and the limit here is {longest:g}.")
            return synthesizer.say_labels(path, request.rate, phoneset=request.phoneset)
        except InputError as error:
            raise InputError(str(error).replace(str(path), path.name)) from error


def _encoded(speech: Speech, suffix: str) -> bytes:
    with TemporaryDirectory() as folder:
        speech.save(path := Path(folder, f"speech{suffix}"))
        return path.read_bytes()


def _download(content: bytes, name: str, media_type: str, notices: Sequence[str]) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    if notices:
        headers["X-Notices"] = json.dumps([notice[:300] for notice in notices[:3]])
    return Response(content, media_type=media_type, headers=headers)


def _lines(clips: Iterator[tuple[str | None, Clip]]) -> Iterator[str]:
    start = 0.0
    try:
        for name, clip in clips:
            yield StreamedSentence.of(clip, start, name).model_dump_json() + "\n"
            start = round(start + clip.duration, 4)
    except (InputError, EnvironmentFault) as error:
        yield json.dumps({"detail": str(error)}) + "\n"


def _json(content: object, status: int = 200) -> Response:
    """Escaped to ASCII, so that it can quote any text that a request held, even half a surrogate pair."""
    return Response(json.dumps(content), status, media_type="application/json")


def load_voices(
    given: Sequence[str],
    motion: Path | None,
    lexicon: Path | None,
    head: Path | None = None,
    head_fit: str | None = None,
) -> dict[str, Synthesizer]:
    """The `given` voices, each VOICE or NAME=VOICE, then the built-in ones and those fetched earlier."""
    sources: dict[str, str] = {}
    for entry in given:
        name, _, source = entry.partition("=")
        if not source or Path(entry).exists():
            name, source = _name(Path(entry)), entry
        if sources.setdefault(name, source) != source:
            raise InputError(f"two voices are called {name!r}. Name one of them: --voice other={source}")
    sources |= {name: name for name in built_in_voices() if name not in sources}
    shared = Synthesizer(None, motion, lexicon=lexicon, head=head, head_fit=head_fit)
    voices = {name: shared.using(voice=source) for name, source in sources.items()}
    for voice in voices.values():
        voice.say("a")  # a damaged voice or lexicon fails now, and the first request is as fast as the rest
    return voices | {name: shared.using(voice=name) for name in voices_at_hand() if name not in voices}


def _name(path: Path) -> str:
    """A recipe always calls its folder "voice", so that one takes the name of its run."""
    return (
        path.absolute().parent.name
        if path.name == "voice"
        else path.name.removesuffix(".onnx").removesuffix(".bin")
    )
