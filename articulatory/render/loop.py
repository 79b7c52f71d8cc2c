"""The section as an SVG that plays by itself, for reports: no script, and its first frame prints."""

from html import escape

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.timing import FRAME_RATE
from articulatory.render.lighting import COLOURS
from articulatory.render.plots import OBSERVED, PREDICTED
from articulatory.render.scene import Scene
from articulatory.render.section import Section
from articulatory.shape.mouth import moved
from articulatory.tract.animation import Clip

STEP = 6  # frames between key frames
LONGEST = 5  # seconds
SLOWER = 3  # than speech
MOST_POINTS = 90  # of a line that moves
UNIT = 0.1  # mm
MARGIN = 0.15  # seconds around the speech


def section_loop(clip: Clip) -> str:
    """With the `measured` coils as black dots, each tied to the clip's own by a line."""
    scene, spoken = Scene(clip), clip.timeline.spoken()
    section = Section(scene)
    start = max(spoken[0].start - MARGIN, 0) if spoken else 0
    end = min(spoken[-1].end + MARGIN if spoken else np.inf, start + LONGEST, clip.duration)
    frames = np.arange(int(start * FRAME_RATE), int(end * FRAME_RATE), STEP)
    timing = f'dur="{SLOWER * (end - start):.2f}s" repeatCount="indefinite"'

    def shape(tag: str, style: str, points: Floats) -> str:
        """`points` are (frames, points, 3)."""
        flat = np.rint(points[..., 1:] * (1, -1) / UNIT).astype(int).reshape(len(points), -1)
        values = [" ".join(map(str, row)) for row in flat.tolist()]
        moving = f'<animate attributeName="points" {timing} values="{";".join(values)}"/>'
        return f'<{tag} points="{values[0]}" {style}>{moving if len(points) > 1 else ""}</{tag}>'

    parts = []
    for layer in section.layers:
        points = np.einsum("ft,ptx->fpx", scene.weights[frames], layer.line[:, : scene.weights.shape[1]])
        points = points[:1] if np.ptp(points, axis=0).max() < 0.5 else points[:, _telling(points[0])]
        fill, stroke = layer.fill or "none", layer.stroke or "none"
        style = f'fill="{fill}" stroke="{stroke}" stroke-width="{layer.width / UNIT:g}"'
        parts.append(shape("polygon" if layer.fill else "polyline", style, points))
    own, to_model = clip.tongue.coils(), np.linalg.inv(clip.tongue.mouth.placement)
    for coil, track in clip.measured.tracks().items() if clip.measured else ():
        if coil not in own.coils:
            continue
        virtual = moved(own.tracks()[coil][frames], to_model)
        recorded = moved(track[frames.clip(0, len(track) - 1)], to_model)
        lost = np.isnan(recorded.sum(axis=1))
        pair = np.stack([virtual, np.where(lost[:, None], virtual, recorded)], axis=1)
        dot = 'stroke="{}" stroke-width="{}" stroke-linecap="round"'.format
        shown = ";".join(map(str, 1 - lost.astype(int)))
        parts += [
            shape("polyline", dot("white", 36), pair[:, [0, 0]]),
            shape("polyline", dot(PREDICTED, 26), pair[:, [0, 0]]),
            f'<g><animate attributeName="opacity" calcMode="discrete" {timing} values="{shown}"/>',
            shape("polyline", dot(OBSERVED, 5), pair),
            shape("polyline", dot(OBSERVED, 22), pair[:, [1, 1]]) + "</g>",
        ]
    front, bottom, back, top = (round(each / UNIT) for each in section.bounds)
    for phone in (phone for phone in spoken if phone.start < end):
        shares = ";".join(
            f"{min((time - start) / (end - start), 1):.4f}" for time in (phone.start, phone.end)
        )
        parts.append(
            f'<text x="{front + 50}" y="{-bottom - 60}" font-size="150" font-family="sans-serif" opacity="0">'
            f'{escape(phone.label)}<animate attributeName="opacity" calcMode="discrete" {timing} '
            f'values="0;1;0" keyTimes="0;{shares}"/></text>'
        )
    box = f"{front} {-top} {back - front} {top - bottom}"
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" stroke-linejoin="round" '
        f'style="background: {COLOURS["air"]}">{"".join(parts)}</svg>'
    )


def _telling(line: Floats) -> Floats:
    """The indices of at most MOST_POINTS points, which lie closer where the line bends."""
    steps = np.diff(line[:, 1:], axis=0)
    turns = np.abs(np.diff(np.unwrap(np.arctan2(*steps.T)), prepend=0))[1:]
    weight = np.r_[0, np.cumsum(np.linalg.norm(steps, axis=1) + 8 * np.r_[0, turns])]
    return np.unique(np.searchsorted(weight, np.linspace(0, weight[-1], MOST_POINTS)).clip(0, len(line) - 1))
