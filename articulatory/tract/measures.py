"""The tract of an animation, measured once. Captions, tables and tests all read this.

Everything is in the model's frame: y is mm behind the gum of the upper incisors, and z mm above it.
"""

from functools import cached_property, lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from articulatory.core.arrays import Floats, Ints, Mask
from articulatory.core.phones import describe
from articulatory.core.timing import to_frames
from articulatory.shape.mesh import Mesh
from articulatory.shape.midline import along, arc_lengths, midline
from articulatory.shape.mouth import Mouth
from articulatory.tract import palatogram
from articulatory.tract.animation import Animation
from articulatory.tract.articulations import (
    BODY,
    CLOSED,
    LIPS,
    ROOT,
    TEETH,
    TIP,
    WIDEST,
    Articulation,
    articulations,
)
from articulatory.tract.constrictions import BLOCK, TOUCH, Constrictions, Wall, place_starts, spaced_line
from articulatory.tract.lips import opening_width
from articulatory.tract.palatogram import ELECTRODES

__all__ = ["AIRFLOWS", "ELECTRODES", "Articulation", "Tract", "measure"]

AIRFLOWS = ("oral", "nasal", "lateral", "blocked", "none")
# Each part of the tongue, as shares of the way along its midline from the tip to the root.
REGIONS = {TIP: (-0.08, 0.23), BODY: (0.3, 0.8), ROOT: (0.72, 1)}
SPACING = 0.8  # mm between the points of the tongue's midline


class Outlines:
    """A mouth's midsagittal lines, prepared for measuring."""

    def __init__(self, mouth: Mouth) -> None:
        self.mouth = mouth = mouth.in_model_frame()
        self.starts = place_starts(mouth)
        weights = midline(Mesh(mouth.base, mouth.faces))
        line = weights @ np.concatenate([[mouth.base], mouth.basis])[..., 1:]
        lengths = arc_lengths(line[0])
        lengths -= lengths[line[0, :, 0].argmin()]
        self.tongue = {}  # (2, 1 + pose weights, points) y and z
        for name, (first, last) in REGIONS.items():
            at = np.arange(first * lengths[-1], last * lengths[-1], SPACING)
            self.tongue[name] = np.array([along(axis, lengths, at).T for axis in line.T], np.float32)
        tooth, palate, pharynx = (self._cut(name) for name in ("upper_teeth", "palate", "pharynx"))
        # A closed outline starts at its lowest point, which is the incisor's edge.
        tooth = _clockwise(tooth)
        tooth = np.roll(tooth, -tooth[:, 1].argmin(), axis=0)[::-1]
        self.edge = tooth[[-2, -1, 0]]
        inner = np.concatenate([self.edge[:2], tooth[: tooth[:, 0].argmax() + 1]])
        self.roof = Wall(spaced_line(np.concatenate([inner, palate[palate[:, 0] > inner[-1, 0] + 0.5]])))
        self.pharynx = Wall(spaced_line(pharynx[np.argsort(-pharynx[:, 1])]))
        lip = _clockwise(self._cut("lower_lip"))
        self.lower_lip = Wall(spaced_line(np.roll(lip, -lip[:, 1].argmin(), axis=0)[::-1]))
        self.seam = lip[lip[:, 1].argmax()]  # where the closed lips meet

    def _cut(self, name: str) -> Floats:
        part = self.mouth.parts[name]
        return midline(part) @ part.vertices[:, 1:]


def _clockwise(loop: Floats) -> Floats:
    y, z = loop.T
    return loop if y @ np.roll(z, -1) < z @ np.roll(y, -1) else loop[::-1]


outlines = lru_cache(maxsize=8)(Outlines)


class Tract:
    """Each measure is worked out when it is first asked for. A dropout's frames are NaN."""

    def __init__(self, animation: Animation) -> None:
        self._outlines = outlines(animation.mouth)
        self._animation = animation.in_model_frame()
        self._moves = {coil: self._animation[coil] - at for coil, at in self._animation.mouth.closed.items()}

    @cached_property
    def constrictions(self) -> dict[str, Constrictions]:
        """Of TIP and BODY with palate or upper teeth, ROOT with the pharynx, LIPS, and lip with TEETH."""
        lines, pose = self._outlines, self._animation.pose.astype(np.float32)
        blocks = np.array_split(np.insert(pose, 0, 1, axis=1), 1 + len(pose) // BLOCK)
        found = {
            name: Constrictions.joined(
                (lines.pharynx if name == ROOT else lines.roof).constrictions(*(block @ modes))
                for block in blocks
            )
            for name, modes in lines.tongue.items()
        }
        upper, lower = (self._moves[lip][:, 1:] for lip in ("upperlip", "lowerlip"))
        bite = lines.lower_lip.constrictions(*np.moveaxis(lines.edge - lower[:, None], -1, 0))
        for name, degree, lip, other in (
            (LIPS, (upper - lower)[:, 1].clip(0), lines.seam + lower, lines.seam + upper),
            (TEETH, bite.degree, bite.palate + lower, bite.tongue + lower),
        ):
            found[name] = Constrictions(degree, lip, other, np.stack([other, other], axis=1))
        return found

    @cached_property
    def variables(self) -> dict[str, Floats]:
        """(frames,) tract variables: mm, but for `velum` and `voicing`, which go from 0 to 1."""
        animation, found = self._animation, self.constrictions
        aperture = found[LIPS].degree
        width = opening_width(animation.mouth, animation["rounding"][:, 0], animation["spreading"][:, 0])
        return {
            "jaw_opening": -self._moves["jaw"][:, 2],
            "lip_aperture": aperture,
            "lip_protrusion": -(self._moves["upperlip"] + self._moves["lowerlip"])[:, 1] / 2,
            "lip_width": width * np.sign(aperture),
            "tip_degree": found[TIP].degree,
            "tip_location": found[TIP].palate[:, 0],
            "body_degree": found[BODY].degree,
            "body_location": found[BODY].palate[:, 0],
            "velum": animation["velum"][:, 0].clip(0, 1),
            "voicing": animation["voicing"][:, 0],
        }

    @cached_property
    def airflow(self) -> Ints:
        """(frames,) indices into AIRFLOWS."""
        found, timeline, frames = self.constrictions, self._animation.timeline, len(self._animation.pose)
        classes = ("stop", "nasal", "lateral", "labiodental", "glottal", "pause")
        kinds = np.zeros((len(classes), frames), bool)
        kinds[-1] = bool(timeline.phones)
        edges = to_frames([(phone.start, phone.end) for phone in timeline.spoken()]).clip(0).tolist()
        for phone, (start, end) in zip(timeline.spoken(), edges, strict=True):
            kinds[:, start:end] = [[timeline.ipa and name in describe(phone.label)] for name in classes]
        stop, nasal, lateral, labiodental, glottal, pause = kinds
        # A gap of under a mm is a channel, unless the phone is one that closes.
        closed = np.select([lateral, stop | nasal], [WIDEST["lateral"], TOUCH], CLOSED)
        lips, teeth, tip, body = (found[name].degree <= closed for name in (LIPS, TEETH, TIP, BODY))
        lips = (lips & ~lateral) | (teeth & labiodental & nasal)
        # Air passes beside a tongue that touches the teeth, as in θ.
        on_teeth = found[TIP].palate[:, 0] < self._outlines.starts["alveolar"]
        tongue = body | (tip & (stop | nasal | ~on_teeth))
        cases = {
            "none": np.isnan(found[TIP].degree) | pause,
            "nasal": (lips | tongue) & (self.variables["velum"] > 0.5),
            "lateral": (tip | body) & lateral,
            "blocked": lips | tongue | (glottal & stop),
        }
        return np.select(list(cases.values()), [AIRFLOWS.index(name) for name in cases])

    @cached_property
    def palatogram(self) -> Mask:
        """(frames, 8, 8) the ELECTRODES that the tongue touches, from front to back."""
        return palatogram.palatogram(self._outlines.mouth, self._animation.pose)

    @cached_property
    def articulations(self) -> list[Articulation]:
        """One for each phone, pauses too. Without IPA phones, one for each closure."""
        airflow = np.array(AIRFLOWS)[self.airflow]
        return articulations(self._animation.timeline, self.constrictions, airflow, self._outlines.starts)


_measured: WeakKeyDictionary[Animation, Tract] = WeakKeyDictionary()


def measure(animation: Animation) -> Tract:
    if animation not in _measured:
        _measured[animation] = Tract(animation)
    return _measured[animation]
