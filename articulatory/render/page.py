"""The viewer as one HTML file that needs no network. Its scripts and styles are in web/."""

import json
import re
import zlib
from base64 import b64encode
from functools import cache
from html import escape
from importlib.resources import files
from itertools import takewhile
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.timing import FRAME_RATE
from articulatory.render import readings, solid
from articulatory.render.lighting import COLOURS, matcap
from articulatory.render.scene import Scene, nearest_points
from articulatory.render.section import Layer, Section
from articulatory.render.wav import encode_wav
from articulatory.shape.contact import CELL, Roof
from articulatory.tract.animation import Clip
from articulatory.tract.constrictions import TOUCH
from articulatory.tract.measures import AIRFLOWS, measure

# The modules of web/, each after those that it imports.
VIEWER_SCRIPTS = (
    "clip", "canvas", "player", "timeline", "transcript", "section", "readings", "roof", "shaders", "solid",
    "controls", "verdicts", "tonguesynth", "avatar", "viewer", "element",
)  # fmt: skip
PAGE_SCRIPTS = ("chart", "listening", "studio", "main")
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
    section = Section(scene)
    measured = np.nan_to_num(scene.measured, nan=MISSING).reshape(len(scene.weights), -1)
    return {
        "text": clip.text,
        "note": readings.footnote(clip),
        "warning": clip.warning,
        "terms": clip.tongue.shape().notice,
        "duration": clip.duration,
        "frames": len(scene.weights),
        "frameRate": FRAME_RATE,
        "sampleRate": rate,
        "wav": b64encode(encode_wav(audio, rate)).decode(),
        "phones": _phones(clip),
        "symbols": [] if clip.timeline.ipa else [vars(phone) for phone in clip.phones],  # a file's own
        "words": [vars(word) for word in clip.words if word.label],
        "colours": COLOURS,
        "sliders": scene.sliders,
        "slidersKeepContact": bool(clip.tongue.shape().traits),  # only our generated models are built to
        "weights": _pack(scene.weights.T, 0.002),
        "measured": _pack(measured.T, 0.02),
        "missing": MISSING,
        "readings": _readings(clip),
        "solid": _solid(scene, section),
        "roof": _roof(scene),
        "section": _section(scene, section),
        "verdicts": [verdict._asdict() for verdict in clip.verdicts],
        "verdictWords": [word.label for word in (clip.compared or clip).words] if clip.verdicts else [],
        "compared": clip.compared and _compared(clip.compared),
        "avatar": clip.head and _avatar(clip),
    }


def _avatar(clip: Clip) -> dict[str, Any]:
    from articulatory.render.avatar.dressing import shared_mouth
    from articulatory.render.avatar.lipsync import movement
    from articulatory.render.glb import TO_GLTF

    frame = np.linalg.inv(clip.head.survey.to_world)
    frame[:3] = TO_GLTF.T @ frame[:3]
    glb = b64encode(shared_mouth(clip).encode()).decode()
    return {"glb": glb, "frame": frame.T.ravel().tolist(), **movement(clip)}


def _phones(clip: Clip) -> list[dict[str, Any]]:
    """Each with the `time` of its constriction. A clip without phones has its closures instead."""
    return [
        {
            "label": made.label,
            "start": made.start,
            "end": made.end,
            "time": made.frame / FRAME_RATE,
            "caption": made.caption,
            "point": None if made.point is None else np.round(made.point, 1).tolist(),
        }
        for made in measure(clip.tongue).articulations
    ]


def _compared(clip: Clip) -> dict[str, Any]:
    scene = Scene(clip, sliders=SLIDERS)
    return {
        "note": clip.note,
        "frames": len(scene.weights),
        "frameRate": FRAME_RATE,
        "phones": _phones(clip),
        "weights": _pack(scene.weights.T, 0.002),
        "lines": [_flat(scene, line) for line in Section(scene).articulators],
    }


def _readings(clip: Clip) -> dict[str, Any]:
    read = readings.Readings(clip.tongue)
    return {
        "airflow": _pack(read.airflow, 1),
        "airflows": [{"name": name, "caption": readings.BREATH[name]} for name in AIRFLOWS],
        "stops": _pack(read.stops, 0.5),
        "nowhere": readings.NOWHERE,
        "voiced": _pack(read.voiced, 1),
        "palatogram": _pack(np.packbits(read.touched, axis=1).T, 1),
        "electrodes": readings.electrode_positions().round(2).tolist(),
        "palate": readings.palate_outline().round(2).ravel().tolist(),
        "dropouts": [{"start": start, "end": end} for start, end in (read.dropouts / FRAME_RATE).tolist()],
        "dropout": readings.DROPOUT,
        "marked": readings.MARKED,
        "stride": readings.STRIDE,
        "drift": readings.DRIFT,
    }


def _solid(scene: Scene, section: Section) -> dict[str, Any]:
    model = solid.Solid(scene, section.head)
    surfaces, skin = model.surfaces.values(), model.surfaces["face"]
    return {
        "surfaces": {
            name: _shape(scene, surface.body.modes, PRECISION * (1 if name == "tongue" else 2))
            for name, surface in model.surfaces.items()
        },
        "faces": _pack(model.body.faces.T, 1),
        "skin": sum(len(each.body.faces) for each in takewhile(lambda each: each is not skin, surfaces)),
        "looks": {look: _pack(shown, 1) for look, shown in model.shown.items()},
        "paint": _pack(model.paint.T, 0.004),
        "matcap": _pack(np.moveaxis(matcap(MATCAP_SIZE), -1, 0) * 255, 1),
        "matcapSize": MATCAP_SIZE,
        "views": {name: view._asdict() for name, view in model.views.items()},
        "block": scene.block.tolist(),
        "lips": model.lips,
        "distance": solid.DISTANCE,
        "dusk": [*solid.DUSK, solid.DARKEST],
        "shadow": solid.SHADOW,
        "rounding": scene.columns["rounding"].start,
        "warmth": solid.WARMTH,
        "stain": solid.STAIN,
        "unlit": solid.UNLIT,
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


def _section(scene: Scene, section: Section) -> dict[str, Any]:
    def layer(layer: Layer) -> dict[str, Any]:
        return vars(layer) | {"line": _flat(scene, layer.line)}

    return {
        "bounds": section.bounds,
        "touch": TOUCH,
        "layers": [layer(each) for each in section.layers],
        "fold": layer(section.fold),
        "voice": _flat(scene, section.voice),
        "airways": {name: _flat(scene, line) for name, line in section.airways.items()},
        "contactPairs": [[_flat(scene, line) for line in pair] for pair in section.contact_pairs],
    }


def _flat(scene: Scene, line: Floats) -> dict[str, Any]:
    return _shape(scene, line[..., 1:], PRECISION)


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
def viewer_script() -> str:
    """An ES module that defines <tongue-viewer>, with its markup, its styles and three.js."""
    markup = f"<style>{_style(':host', 'viewer')}</style>{_source('viewer.html')}"
    return "\n".join(
        [
            f"/* three.js\n{_source('vendor/three.LICENSE')}*/",
            _source("vendor/three.min.js"),
            f"const MARKUP = {json.dumps(markup)};",
            _joined(VIEWER_SCRIPTS),
        ]
    )


def avatar_script() -> str:
    """An ES module that plays the stream on a three.js avatar."""
    return _source("tonguesynth.js")


@cache
def _assets() -> dict[str, str]:
    return {
        "style": _style(":root", "page"),
        "script": f"{viewer_script()}\n{_joined(PAGE_SCRIPTS)}",
    }


def _style(root: str, own: str) -> str:
    colours = " ".join(f"--{name}: {colour};" for name, colour in COLOURS.items())
    return f"{root} {{ {colours} }}\n" + "".join(
        _source(f"{name}.css") for name in ("controls", own, "verdicts")
    )


def _joined(modules: tuple[str, ...]) -> str:
    """Browsers import no modules from file://, so the modules become one."""
    script = "\n".join(_source(f"{name}.js") for name in modules)
    return re.sub(r"^import .*\n|^export ", "", script, flags=re.MULTILINE)


def _source(name: str) -> str:
    return files("articulatory.render").joinpath(f"web/{name}").read_text("utf-8")
