"""The studio: the page at "/", and the routes that only it uses."""

import json
from collections.abc import Callable

from fastapi import FastAPI
from fastapi.responses import HTMLResponse, Response

from articulatory.render.formats import FORMATS, suffixes
from articulatory.render.page import page_data, render_page
from synth.server.messages import SayRequest, VoiceList
from synth.synthesizer import Speech


def add_studio(app: FastAPI, offer: VoiceList, speak: Callable[[SayRequest], Speech]) -> None:
    downloads = [suffix for suffix in suffixes() if FORMATS[suffix].download and not FORMATS[suffix].extra]

    @app.get("/", include_in_schema=False)
    def studio() -> HTMLResponse:
        page = render_page({"studio": offer.model_dump() | {"downloads": downloads}})
        return HTMLResponse(page, headers={"Content-Security-Policy": "frame-ancestors 'self'"})

    @app.post("/studio/view", include_in_schema=False)
    def view(request: SayRequest) -> Response:
        return Response(json.dumps(page_data(speak(request))), media_type="application/json")
