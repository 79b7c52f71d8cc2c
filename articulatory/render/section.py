"""The midsagittal section as phonetics textbooks draw it, facing left."""

from dataclasses import dataclass

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.render.head import Head
from articulatory.render.lighting import COLOURS
from articulatory.render.lines import beside, evenly, free_edge, furthest, smooth, thinned
from articulatory.render.scene import Scene


@dataclass(frozen=True, eq=False)
class Layer:
    """A line of modes, painted over the layers before it. A filled one is closed."""

    line: Floats
    fill: str | None
    stroke: str | None
    width: float  # mm


class Section:
    def __init__(self, scene: Scene) -> None:
        self.head = head = Head(scene)
        tongue = head.cut["tongue"]
        self.fold = _layer(
            head.vocal_fold(), "muscle", "fibre", 0.3
        )  # it lies beside the midline, in the air
        self.layers = [
            _layer(head.jaw(), "skin"),
            _layer(head.geniohyoid(), "muscle", None),
            _layer(np.concatenate([tongue, head.tongue_base()]), "tongue", None),
            *(_layer(fibre, None, "fibre", 0.3) for fibre in head.fibres()),
            _layer(tongue, None, width=0.55),
            _layer(head.skull(), "skin"),
            _layer(head.roof(), "skin"),
            _layer(head.velum(), "muscle", None),
            *(_layer(line, "vermilion", None) for line in head.vermilions()),
            *(_layer(bone, "bone", "bone_edge", 0.3) for bone in head.bones()),
            *(_layer(cartilage, "cartilage", "bone_edge", 0.3) for cartilage in head.cartilages()),
            _layer(head.tooth("upper_teeth", 1), "tooth", width=0.35),
            _layer(head.tooth("lower_teeth", -1), "tooth", width=0.35),
        ]
        # What is drawn of a second speaker's mouth over the first.
        self.articulators = [
            smooth(line)
            for line in (
                tongue,
                head.upper_face[:-4],
                head.lower_face[np.argmax(head.lower_face[:, 0, 1] < head.chin[0, 1]) : -4],
                head.nasal_floor()[-10:],
                evenly(free_edge(head.cut["lower_teeth"], 1, 0.7), 1),
            )
        ]
        self.contact_pairs = _contact_pairs(head)
        self.airways = {name: evenly(smooth(line)) for name, line in head.airways().items()}
        front, back = head.glottis
        self.voice = np.linspace(beside(front, (1.5, 0))[0], beside(back, (-1, 0))[0], 41)
        self.voice[:, 0, 2] += 1.3 * np.sin(np.linspace(0, 8 * np.pi, 41))
        nose, wall = furthest(head.nose, -1, 0)[0], furthest(head.wall, 1, 0)[0]
        # Front, bottom, back and top of what must be in view.
        self.bounds = np.array([nose[1] - 8, front[0, 2] - 9, wall[1] + 10, nose[2] + 21]).tolist()


def _layer(controls: Floats, fill: str | None, stroke: str | None = "ink", width: float = 0.45) -> Layer:
    line = thinned(smooth(controls, closed=bool(fill)))
    return Layer(line, fill and COLOURS[fill], stroke and COLOURS[stroke], width)


def _contact_pairs(head: Head) -> list[tuple[Floats, Floats]]:
    """The tongue against incisor and palate, and the lower lip against upper lip and incisor."""
    cut = head.cut
    incisor, palate = free_edge(cut["upper_teeth"], -1, 0.6), cut["palate"]
    edge, gum = int(incisor[:, 0, 2].argmin()), furthest(cut["upper_teeth"], 1, 0)[0, 1]
    roof = evenly(np.concatenate([incisor[edge:], palate[palate[:, 0, 1] > gum]]))
    lip, lower = evenly(head.upper_lip[-4:]), evenly(head.lower_lip[:-1])
    sunk = lower.copy()  # lips that are pressed together overlap
    sunk[:, 0, 2] -= 1.4
    return [
        (evenly(cut["tongue"]), roof),
        (np.concatenate([lower, sunk]), np.concatenate([lip, incisor[edge : edge + 2]])),
    ]
