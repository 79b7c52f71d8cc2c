"""What a page of the user's own needs: the two ES modules, and the mouth that all clips share."""

from collections.abc import Callable

from fastapi import FastAPI
from fastapi.responses import Response

from articulatory.render.formats import FORMATS
from articulatory.render.page import avatar_script, viewer_script
from synth.synthesizer import Synthesizer


def add_avatars(app: FastAPI, voice_named: Callable[[str | None], Synthesizer]) -> None:
    @app.get("/tonguesynth.js", include_in_schema=False)
    def avatar_module() -> Response:
        return Response(avatar_script(), media_type="text/javascript")

    @app.get("/tongue-viewer.js", include_in_schema=False)
    def viewer_module() -> Response:
        return Response(viewer_script(), media_type="text/javascript")

    @app.get("/api/mouth.glb", response_class=Response)
    def mouth_as_gltf(voice: str | None = None) -> Response:
        """The tongue that a stream's pose weights move, inside the server's head if it has one."""
        from articulatory.render.avatar.dressing import shared_mouth

        content = shared_mouth(voice_named(voice).say("a")).encode()
        return Response(content, media_type=FORMATS[".glb"].media_type)
