"""The midsagittal section as phonetics textbooks draw it, facing left, with the places of contact."""

from dataclasses import dataclass

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.render.head import Head
from articulatory.render.lighting import COLOURS
from articulatory.render.lines import evenly, free_edge, furthest, smooth
from articulatory.render.scene import Scene
from articulatory.shape.midline import midline
from articulatory.tract.constrictions import place_names, place_starts


@dataclass(frozen=True, eq=False)
class Layer:
    """A line of modes, painted over the layers before it. A filled one is closed."""

    line: Floats
    fill: str | None
    stroke: str | None
    width: float  # mm


@dataclass(frozen=True, eq=False)
class ContactPair:
    """An organ, and what it can touch, with the name of the place at each point of that."""

    organ: Floats
    target: Floats
    places: list[str]


class Section:
    def __init__(self, scene: Scene) -> None:
        cut = {
            name: np.tensordot(midline(body.rest).astype(np.float32), body.modes, 1)
            for name, body in scene.bodies.items()
        }
        head = Head(cut)
        self.layers = [
            _layer(head.skull(), "skin"),
            _layer(head.jaw(), "skin"),
            _layer(head.muscle(), "tongue", None),
            *(_layer(fibre, None, "fibre", 0.3) for fibre in head.fibres()),
            _layer(cut["tongue"], None, width=0.55),
            _layer(head.roof(scene.columns["velum"].start), "skin"),
            *(_layer(bone, "bone", "bone_edge", 0.3) for bone in head.bones()),
            _layer(head.tooth("upper_teeth", 1), "tooth", width=0.35),
            _layer(head.tooth("lower_teeth", -1), "tooth", width=0.35),
        ]
        self.contact_pairs = _contact_pairs(cut, place_starts(scene.mouth))
        lip, wall = furthest(head.upper_lip, -1, 0)[0], furthest(head.wall, 1, 0)[0]
        # Front, bottom, back and top of what must be in view.
        self.bounds = np.array([lip[1] - 21, head.chin[0, 2] - 24, wall[1] + 11, lip[2] + 40]).tolist()


def _layer(controls: Floats, fill: str | None, stroke: str | None = "ink", width: float = 0.45) -> Layer:
    return Layer(
        smooth(controls, closed=bool(fill)), fill and COLOURS[fill], stroke and COLOURS[stroke], width
    )


def _contact_pairs(cut: dict[str, Floats], starts: dict[str, float]) -> list[ContactPair]:
    """The tongue against incisor and palate, and the lower lip against upper lip and incisor."""
    incisor, palate = free_edge(cut["upper_teeth"], -1, 0.6), cut["palate"]
    edge, gum = int(incisor[:, 0, 2].argmin()), furthest(cut["upper_teeth"], 1, 0)[0, 1]
    roof = evenly(np.concatenate([incisor[edge:], palate[palate[:, 0, 1] > gum]]))
    lip, bite = free_edge(cut["upper_lip"], -1, 0.15), incisor[edge : edge + 2]
    return [
        ContactPair(evenly(cut["tongue"]), roof, place_names(roof[:, 0, 1], starts)),
        ContactPair(
            free_edge(cut["lower_lip"], 1, 0.3),
            np.concatenate([lip, bite]),
            ["bilabial"] * len(lip) + ["labiodental"] * len(bite),
        ),
    ]
