"""The schematic head around the midsagittal cuts of the meshes.

Each point is placed in mm (backward, up) from a point of a cut, so it follows movement and anatomy.
"""

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.render.lines import beside, evenly, free_edge, furthest, over

LIP_SHARE = 0.5  # of a lip's height that is drawn as the mesh has it; the rest blends into the face


class Head:
    """Outlines as control points, from the cut of each of the mouth's parts and of the tongue."""

    def __init__(self, cut: dict[str, Floats]) -> None:
        self.cut = cut
        self.wall = cut["pharynx"][np.argsort(-cut["pharynx"][:, 0, 2])]
        self.upper_lip = evenly(free_edge(cut["upper_lip"], -1, LIP_SHARE), 1.5)
        self.lower_lip = evenly(free_edge(cut["lower_lip"], 1, LIP_SHARE), 1.5)
        self.nose = cut["nasal_floor"][0]
        self.chin = furthest(cut["lower_gum"], 0, -1)
        self.spine = beside(self.chin, (7.5, 7))[0]  # the mental spine, where the tongue grows from the jaw
        # The larynx hangs from the tongue's root, but is held back by the neck.
        root, anchor = cut["tongue"][-1], self.wall[-1]
        self.throat = (root + beside(anchor, (root - anchor)[0, 1:])[0]) / 2

    def skull(self) -> Floats:
        """From the nostril over nose and head, then up the pharynx wall and along the nasal cavity."""
        face = [(-20, -1.6), (-26, -1.5), (-33, 2.5), (-34, 10), (-25, 22), (-12, 42), (-14, 55), (-15, 80)]
        back = [(200, 300), (300, 0), (300, -200), (12, -200), (7, -50), (2.5, -16)]
        cavity = [(65, 15), (48, 20), (22, 22), (0, 20), (-14, 13), (-20.5, 5), (-18, 0.5)]
        wall = evenly(self.wall[::-1], 5)
        return np.concatenate(
            [beside(self.nose, *face, (10, 130)), beside(wall[0], *back), wall, beside(self.nose, *cavity)]
        )

    def roof(self, velum: int) -> Floats:
        """Upper lip, gum, hard palate and velum, then forward along the floor of the nose."""
        palate, floor = self.cut["palate"].copy(), evenly(self.cut["nasal_floor"][::-1], 2)
        for line, drop in ((palate, (0, -2.5, -2)), (floor, (0, -6.5, -4.5))):
            share = (line[:, 0, 1] - floor[-1, 0, 1]) / np.ptp(floor[:, 0, 1])
            line[:, velum] = (((share - 0.6) / 0.4).clip(0, 1) ** 1.5)[:, None] * drop
        floor[:8, velum] += np.linspace(1, 0, 8)[:, None] * (palate[-1, velum] - floor[0, velum])
        margin = furthest(self.cut["upper_gum"], -1, -1)
        philtrum = beside(self.nose, (-6, 0), (-12.5, -0.3), (-14.5, -3.5), (-14.6, -8))
        fold = beside(margin, (-0.6, 7.5), (0.4, 9), (0.6, 6), (0, 2), (0.3, -0.4), (3, -0.4))
        return np.concatenate([philtrum, self.upper_lip, fold, palate, floor])

    def jaw(self) -> Floats:
        """Neck, chin, lower lip, gum and floor of the mouth, then the epiglottis and the larynx."""
        gum, tongue, lip = self.cut["lower_gum"], self.cut["tongue"], self.lower_lip
        outer, inner = furthest(gum, -1, 1), furthest(gum, 0.6, 1)
        return np.concatenate(
            [
                beside(self.throat, (-12, -200), (-18, -70), (-21, -38), (-27, -23)),
                beside(self.chin, (18, -11), (1, -9.5), (-12, -6.5), (-17.5, 2), (-15.5, 11)),
                (beside(self.chin, (-12, 18)) + beside(lip[0], (3, -3.5))) / 2,
                lip,
                beside(outer, (-1.6, -9), (-0.8, -11.5), (-0.3, -8), (-0.4, -2), (0, 0.4)),
                beside(inner, (0, 0.4), (2.2, -4)),
                (beside(inner, (5, -12)) + beside(tongue[0], (-4, -1))) / 2,
                beside(tongue[0], (-1, -1.5), (0.2, 0), (0.3, 1), (6, 1)),
                beside(tongue[-1], (-6, 1), (-0.3, 1), (-0.2, -0.5), (0.8, -2.5)),
                beside(evenly(tongue[::-1], 8)[1], (1.8, -7), (2.4, -1), (3.8, 2.5), (5.2, 0)),
                beside(tongue[-1], (4.5, -4)),
                beside(self.throat, (1, -14), (-4, -26), (0, -60), (4, -200)),
            ]
        )

    def muscle(self) -> Floats:
        """The tongue, closed below between the hyoid and the jaw."""
        tongue = self.cut["tongue"]
        belly = beside((self.spine + self.throat) / 2, (-2, -6))
        root, front = beside(tongue[-1], (-2, -5), (-13, -7)), beside(self.spine, (5, -3), (0, 0))
        return np.concatenate([tongue, root, belly, front, beside(tongue[0], (-0.3, -2))])

    def fibres(self) -> list[Floats]:
        """The fan of the genioglossus, which makes the stretching of the tongue visible."""
        tongue = self.cut["tongue"]
        surface = evenly(tongue[tongue[:, 0, 1].argmin() :], 1)
        ends = surface[(np.linspace(0.1, 0.95, 9) * len(surface)).astype(int)]
        hub = 0.62 * self.spine + 0.38 * surface[len(surface) * 3 // 4]
        shares = np.array([(0.7, 0.26, 0.04), (0, 0.75, 0.25), (0, 0.11, 0.89)])
        return [np.tensordot(shares, [self.spine, hub, end], 1) for end in ends]

    def bones(self) -> list[Floats]:
        """Upper jaw with hard palate, lower jaw, and hyoid."""
        floor, gum = self.cut["nasal_floor"], self.cut["lower_gum"]
        stations = floor[0, 0, 1] + np.ptp(floor[:, 0, 1]) * np.linspace(0.06, 0.6, 9)
        below, above = over(self.cut["palate"], stations), over(floor, stations)
        inset = (above - below) * 1.6 / np.maximum((above - below)[:, :1, 2:], 5)
        front = beside(self.nose, (-1, -1), (-7.5, -1.6), (-2.5, -5), (-3.8, -14), (1, -15))
        maxilla = np.concatenate([front, below + inset, (above - 0.7 * inset)[::-1]])
        crest = beside(furthest(gum, -1, 1), (5.5, -3), (1, -3), (1.2, -12))
        body = beside(self.chin, (-7, 11), (-8, 2), (0, -1.5), (7, 3), (7.5, 11), (5, 19))
        hyoid = beside(self.throat, (-12, -10), (-8, -10.5), (-8, -15), (-12.5, -15.5))
        return [maxilla, np.concatenate([crest, body]), hyoid]

    def tooth(self, name: str, up: int) -> Floats:
        """The crown as the mesh has it, on a root that points `up` (1) or down (-1)."""
        crown = evenly(free_edge(self.cut[name], -up, 0.7), 1)
        neck = (crown[0] + crown[-1]) / 2
        axis = neck - furthest(crown, 0, -up)
        sides = [0.4 * neck + 0.6 * end + 0.7 * axis for end in (crown[-1], crown[0])]
        return np.concatenate([crown, [sides[0], neck + 1.35 * axis, sides[1]]])
