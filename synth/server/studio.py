"""The studio: the page at "/", and the routes that only it uses."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import numpy as np
from fastapi import FastAPI, HTTPException
from fastapi.responses import HTMLResponse, Response
from pydantic import Field

from articulatory.render.comparison import in_step
from articulatory.render.formats import FORMATS, suffixes
from articulatory.render.page import SLIDERS, page_data, render_page
from articulatory.tract.postures import R_POSTURES
from articulatory.tract.retarget import retarget
from synth.server.chart import chart
from synth.server.messages import SayRequest, VoiceList
from synth.synthesizer import Speech

ACCENTS = {"us": "American", "gb": "British"}
LEGEND = 40  # characters of the second text that name it


class StudioRequest(SayRequest):
    """What is on screen."""

    compare: str | None = None  # a second text
    sliders: list[Annotated[float, Field(ge=-2, le=2)]] = Field([], max_length=SLIDERS)


def add_studio(app: FastAPI, offer: VoiceList, speak: Callable[[SayRequest], Speech]) -> None:
    downloads = [suffix for suffix in suffixes() if FORMATS[suffix].download and not FORMATS[suffix].extra]
    choices = {
        "voice": {name: name for name in offer.voices},
        "accent": {"": "own accent"} | {name: ACCENTS.get(name, name) for name in offer.accents},
        "r": {"": "usual r"} | {name: f"{name} r" for name in R_POSTURES},
    }

    def shown(request: StudioRequest) -> Speech:
        speech = _reshaped(speak(request), request.sliders)
        if not request.compare:
            return speech
        other = _reshaped(speak(request.model_copy(update={"text": request.compare})), request.sliders)
        return replace(speech, compared=in_step(other, speech, request.compare[:LEGEND]))

    @app.get("/", include_in_schema=False)
    def studio() -> HTMLResponse:
        page = render_page({"studio": {"choices": choices, "downloads": downloads, "chart": chart()}})
        return HTMLResponse(page, headers={"Content-Security-Policy": "frame-ancestors 'self'"})

    @app.post("/studio/view", include_in_schema=False)
    def view(request: StudioRequest) -> Response:
        return Response(json.dumps(page_data(shown(request))), media_type="application/json")

    @app.post("/studio/speech.{suffix}", include_in_schema=False)
    def download(suffix: str, request: StudioRequest) -> Response:
        if f".{suffix}" not in downloads:
            raise HTTPException(404, f"There is no such format. Choose from: {', '.join(downloads)}.")
        with TemporaryDirectory() as folder:
            shown(request).save(path := Path(folder, f"speech.{suffix}"))
            return Response(path.read_bytes(), media_type=FORMATS[f".{suffix}"].media_type)


def _reshaped(speech: Speech, sliders: list[float]) -> Speech:
    if not any(sliders):
        return speech
    anatomy = speech.tongue.mouth.anatomy
    change = np.pad(sliders, (0, len(anatomy)))[: len(anatomy)]
    return replace(speech, tongue=retarget(speech.tongue, anatomy + change))
