"""The viewer as one HTML file that needs no network. Its scripts and styles are in web/."""

import json
import re
import zlib
from base64 import b64encode
from functools import cache
from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.timing import FRAME_RATE
from articulatory.render import section, solid
from articulatory.render.lighting import COLOURS, MATERIALS, matcap
from articulatory.render.scene import Scene, nearest_points
from articulatory.render.wav import encode_wav
from articulatory.shape.contact import CELL, Roof
from articulatory.tract.animation import Clip
from articulatory.tract.constrictions import TOUCH

SCRIPTS = (
    "clip",
    "canvas",
    "player",
    "timeline",
    "section",
    "roof",
    "shaders",
    "solid",
    "controls",
    "studio",
    "main",
)
SLIDERS = 5
MATCAP_SIZE = 64
PRECISION = 0.004  # mm: coarser steps would show as a grain in the highlights
MOST_SAMPLES = 150_000_000  # browsers hold no longer a string than their base64 makes
SILENT_RATE = 8000  # Hz: the page keeps time by its sound, so a clip without any gets silence
MISSING = 999.0  # mm: stands for a coil that dropped out


def write(clip: Clip, path: Path) -> None:
    path.write_text(render_page({"clip": page_data(clip)}), "utf-8")


def notebook_html(clip: Clip) -> str:
    """The page inside a frame, which keeps its styles and keys apart from the notebook's."""
    page = escape(render_page({"clip": page_data(clip)}))
    return (
        f'<iframe title="tonguesynth" style="width: 100%; height: 720px; border: 0" srcdoc="{page}"></iframe>'
    )


def render_page(content: dict[str, Any]) -> str:
    """The page for {"clip": page_data(...)}, or for {"studio": what the server offers}."""
    # With "<" escaped, no text can end the script element or open a comment inside it.
    data = json.dumps(content, separators=(",", ":")).replace("<", "\\u003c")
    return Template(_source("page.html")).substitute(_assets(), data=data)


def page_data(clip: Clip) -> dict[str, Any]:
    """Everything that the scripts draw, as plain JSON values."""
    audio, rate = clip.audio, clip.sample_rate
    if audio is None:
        audio, rate = np.zeros(round(clip.duration * SILENT_RATE), np.float32), SILENT_RATE
    if len(audio) > MOST_SAMPLES:
        raise InputError(
            f"A page holds at most {MOST_SAMPLES // rate // 60} minutes, and this lasts "
            f"{clip.duration / 60:.0f}. Write .wav or .mp4, or split the text."
        )
    scene = Scene(clip, sliders=SLIDERS)
    measured = np.nan_to_num(scene.measured, nan=MISSING).reshape(len(scene.weights), -1)
    return {
        "text": clip.text,
        "note": clip.note,
        "duration": clip.duration,
        "frames": len(scene.weights),
        "frameRate": FRAME_RATE,
        "sampleRate": rate,
        "wav": b64encode(encode_wav(audio, rate)).decode(),
        "phones": [{"label": item.label, "start": item.start, "end": item.end} for item in clip.phones],
        "words": [
            {"label": item.label, "start": item.start, "end": item.end} for item in clip.words if item.label
        ],
        "colours": COLOURS,
        "sliders": scene.sliders,
        "weights": _pack(scene.weights.T, 0.002),
        "measured": _pack(measured.T, 0.02),
        "missing": MISSING,
        "solid": _solid(scene),
        "roof": _roof(scene),
        "section": _section(scene),
    }


def _solid(scene: Scene) -> dict[str, Any]:
    view = solid.Solid(scene)
    matcaps = np.stack([matcap(material, MATCAP_SIZE) for material in MATERIALS.values()])
    return {
        "tongue": _shape(scene, view.tongue.modes, PRECISION),
        "tongueFaces": _pack(view.tongue.faces.T, 1),
        "shade": _pack(view.shade, 0.004),
        "surroundings": _shape(scene, view.surroundings.modes, 3 * PRECISION),
        "surroundingFaces": _pack(view.surroundings.faces.T, 1),
        "presence": _pack(view.presence, 0.01),
        "materials": _pack(view.materials, 1),
        "matcaps": _pack(np.moveaxis(matcaps, -1, 0) * 255, 1),
        "matcapSize": MATCAP_SIZE,
        "opacities": view.opacities.tolist(),
        "centre": view.centre.tolist(),
        "radius": view.radius,
        "views": solid.VIEWS,
        "fieldOfView": solid.FIELD_OF_VIEW,
        "zoom": solid.ZOOM,
        "fade": solid.FADE,
        "stain": solid.STAIN,
    }


def _roof(scene: Scene) -> dict[str, Any]:
    """Every second cell of the palate's map, and the vertex with which each follows the sliders."""
    palate = scene.mouth.parts["palate"]
    roof = Roof.of(palate)
    planes = roof.planes[:, ::2, ::2]
    cells = np.indices(planes.shape[1:]).reshape(2, -1).T * 2 * CELL + roof.corner
    return {
        "corner": roof.corner.tolist(),
        "cell": 2 * CELL,
        "size": planes.shape[1:],
        "planes": _pack(planes, 0.0005),
        "anchors": _pack(nearest_points(cells, palate.vertices[:, :2]), 1),
    }


def _section(scene: Scene) -> dict[str, Any]:
    view = section.Section(scene)

    def flat(line: Floats) -> dict[str, Any]:
        return _shape(scene, line[..., 1:], PRECISION)

    return {
        "bounds": view.bounds,
        "touch": TOUCH,
        "layers": [vars(layer) | {"line": flat(layer.line)} for layer in view.layers],
        "contactPairs": [
            {"organ": flat(pair.organ), "target": flat(pair.target), "places": pair.places}
            for pair in view.contact_pairs
        ],
    }


def _shape(scene: Scene, modes: Floats, step: float) -> dict[str, Any]:
    """The terms that visibly move these points."""
    by_term = np.ascontiguousarray(modes.transpose(1, 2, 0))
    used = np.flatnonzero(np.abs(by_term).max(axis=(1, 2)) > 0.04)
    return {
        "terms": [scene.terms[term] for term in used],
        "axes": modes.shape[2],
        "modes": _pack(by_term[used], step),
    }


def _pack(values: Floats, step: float) -> dict[str, Any]:
    """Rounded to `step`, as differences between neighbours, which deflate well."""
    differences = np.diff(np.rint(values.ravel() / step).astype(np.int32), prepend=0).astype("<i4")
    return {"step": step, "packed": b64encode(zlib.compress(differences.tobytes(), 1)).decode()}


@cache
def _assets() -> dict[str, str]:
    # Browsers import no modules from file://, so the modules are joined in the order of their imports.
    script = "\n".join(_source(f"{name}.js") for name in SCRIPTS)
    colours = "".join(f"--{name}: {colour}; " for name, colour in COLOURS.items())
    return {
        "style": f":root {{ {colours}}}\n{_source('page.css')}",
        "licence": _source("vendor/three.LICENSE"),
        "three": _source("vendor/three.min.js"),
        "script": re.sub(r"^import .*\n|^export ", "", script, flags=re.MULTILINE),
    }


def _source(name: str) -> str:
    return files("articulatory.render").joinpath(f"web/{name}").read_text("utf-8")
