"""The outlines of the head in the midsagittal plane: cuts of the meshes, and the anatomy between them.

Each added point is placed in mm (backward, up) from a point of a cut, so it follows movement and anatomy.
"""

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.render.face import average_face
from articulatory.render.lines import beside, evenly, free_edge, furthest, over
from articulatory.render.scene import Scene

CUT = ("tongue", "palate", "nasal_floor", "pharynx", "upper_teeth", "lower_teeth", "upper_gum", "lower_gum")
NASAL_ROOF = [(-15, 29), (-5, 39), (18, 44), (44, 41), (62, 34)]  # (y, z) in the built-in mouth
FAR = 300  # mm, well out of view


class Head:
    """Outlines as control points."""

    def __init__(self, scene: Scene) -> None:
        self.cut = cut = {name: scene.cut(name) for name in CUT}
        self.wall = cut["pharynx"][np.argsort(-cut["pharynx"][:, 0, 2])]
        face = average_face()
        upper, self.lower_face = (scene.bodies["face"].modes[line] for line in face.profiles)
        # The nostril parts the nose from the upper lip.
        heights = face.vertices[face.profiles[0], 2]
        self.nose, self.upper_face = upper[heights > 19.5], upper[heights < 14.2]
        self.upper_lip, self.lower_lip = (
            scene.bodies["face"].modes[line[(face.lip[line] != 0) & (face.inside[line] < 0.95)]]
            for line in face.profiles
        )
        self.nasal_spine = cut["nasal_floor"][0]
        self.cavity = scene.fitted(np.array([(0, *point) for point in NASAL_ROOF], float))
        self.chin = furthest(cut["lower_gum"], 0, -1)
        self.spine = beside(self.chin, (7.5, 7))[0]  # the mental spine, where the tongue grows from the jaw
        # Hyoid and larynx hang from the tongue's root, but are held back by the neck.
        self.root, self.neck = cut["tongue"][-1], self.wall[-1]
        held = beside(self.neck, (self.root - self.neck)[0, 1:])[0]
        self.hyoid = beside(0.45 * self.root + 0.55 * held, (-11, -9))[0]
        self.glottis = beside(self.neck, (-20.5, -16), (-6.5, -15))  # the two ends of the vocal folds

    def nasal_roof(self) -> Floats:
        """From the nostril back to the top of the pharynx."""
        front = beside(self.nose[-1], (2.5, -0.6), (4.5, 1.5))
        return np.concatenate([front, self.cavity, self.wall[:1]])

    def skull(self) -> Floats:
        """Over the nose, along the nasal cavity, and down the pharynx to the back of the larynx."""
        larynx = [(0.8, -7), (0, -12), (-1, -6), (-3, -2.5), (-6.5, -3.5), (-7, -9), (-6, -16), (-3, -28)]
        return np.concatenate(
            [
                beside(self.nose[0], (FAR, FAR), (8, FAR), (6, 40), (9, 16)),
                self.nose,
                self.nasal_roof()[:-1],
                evenly(self.wall, 5),
                beside(self.neck, *larynx, (0, -50), (20, -FAR), (FAR, -FAR)),
            ]
        )

    def nasal_floor(self) -> Floats:
        """From the nostril back over the velum to the tip of the uvula."""
        sill = beside(self.upper_face[0], (0, 2.2), (4, 3.4))
        return np.concatenate([sill, evenly(self.cut["nasal_floor"], 3.5)[1:]])

    def roof(self) -> Floats:
        """Upper lip, gum, hard palate and velum, then forward along the floor of the nose."""
        margin = furthest(self.cut["upper_gum"], -1, -1)
        fold = beside(margin, (0.2, 8.5), (0.6, 6), (0, 2), (0.3, -0.4), (3, -0.4))
        palate = evenly(self.cut["palate"], 2.5)
        return np.concatenate([self.upper_face[:-2], fold, palate[:-1], self.nasal_floor()[::-1]])

    def vermilions(self) -> list[Floats]:
        """The red of each lip, as a crescent just inside its outline."""
        crescents = []
        for lip in (self.upper_lip[1:], self.lower_lip[1:]):
            inward = beside((lip[0] + lip[-1]) / 2, (1, 0)) - lip
            crescents.append(np.concatenate([lip + 0.045 * inward, (lip + 0.3 * inward)[-2:0:-1]]))
        return crescents

    def velum(self) -> Floats:
        """Its muscle, inside the outline."""
        below, above = (self.cut[name] for name in ("palate", "nasal_floor"))
        start = above[0, 0, 1] + 0.62 * np.ptp(above[:, 0, 1])
        if (below[:, 0, 1] > start).sum() < 2:  # a scan of the hard palate alone
            below = above
        below, above = (evenly(line[line[:, 0, 1] > start], count=9)[:-1] for line in (below, above))
        return np.concatenate([0.8 * below + 0.2 * above, (0.2 * below + 0.8 * above)[::-1]])

    def epiglottis(self) -> Floats:
        """From the vallecula over its tip, and down to the front end of the vocal folds."""
        tip = evenly(self.cut["tongue"][::-1], 8)[1]
        return np.concatenate(
            [
                beside(self.root, (0.8, -3)),
                beside(tip, (1, -5), (1.1, -0.5), (2.2, 2), (3.6, 0)),
                beside(self.root, (3.6, -4)),
                (beside(self.root, (1, -12)) + beside(self.glottis[0], (6, 14))) / 2,
                beside(self.glottis[0], (3, 6), (0, 1)),
            ]
        )

    def jaw(self) -> Floats:
        """Neck, chin, lower lip, gum and floor of the mouth, then the epiglottis and the larynx."""
        gum, tongue = self.cut["lower_gum"], self.cut["tongue"]
        outer, inner = furthest(gum, -1, 1), furthest(gum, 0.6, 1)
        return np.concatenate(
            [
                beside(self.lower_face[0], (24, -FAR), (5, -20)),
                self.lower_face[:-2],
                beside(outer, (-0.8, -10.5), (-0.3, -8), (-0.4, -2), (0, 0.4)),
                beside(inner, (0, 0.4), (2.2, -4)),
                (beside(inner, (5, -12)) + beside(tongue[0], (-4, -1))) / 2,
                beside(tongue[0], (-1, -1.5), (0.2, 0), (0.3, 1), (6, 1)),
                beside(self.root, (-6, 1), (-0.3, 1), (-0.2, -0.5)),
                self.epiglottis(),
                beside(self.glottis[0], (0, -2), (2.5, -10), (6, -34), (26, -FAR)),
            ]
        )

    def tongue_base(self) -> Floats:
        """From the end of the root over the hyoid to the jaw, and up to the floor of the mouth."""
        belly = beside((self.spine + self.hyoid) / 2, (0, -1.5))
        root, front = beside(self.root, (-1.5, -4)), beside(self.spine, (5, -3), (0, 0))
        floor = beside(self.cut["tongue"][0], (-0.3, -2))
        return np.concatenate([root, beside(self.hyoid, (3, 2.5), (-4, 2)), belly, front, floor])

    def geniohyoid(self) -> Floats:
        middle = beside((self.spine + self.hyoid) / 2, (0, 0), (0, -7.5))
        jaw, hyoid = beside(self.spine, (-1, -5), (-1, -1)), beside(self.hyoid, (0, 2), (0, -2.5))
        return np.concatenate([jaw, middle[:1], hyoid, middle[1:]])

    def fibres(self) -> list[Floats]:
        """The fan of the genioglossus, which makes the stretching of the tongue visible."""
        tongue = self.cut["tongue"]
        surface = evenly(tongue[tongue[:, 0, 1].argmin() :], 1)
        ends = surface[(np.linspace(0.1, 0.95, 9) * len(surface)).astype(int)]
        hub = 0.62 * self.spine + 0.38 * surface[len(surface) * 3 // 4]
        shares = np.array([(0.7, 0.26, 0.04), (0, 0.75, 0.25), (0, 0.11, 0.89)])
        return [np.tensordot(shares, [self.spine, hub, end], 1) for end in ends]

    def bones(self) -> list[Floats]:
        """Upper jaw with hard palate, lower jaw, hyoid, and the vertebrae of the neck."""
        floor, gum = self.cut["nasal_floor"], self.cut["lower_gum"]
        stations = floor[0, 0, 1] + np.ptp(floor[:, 0, 1]) * np.linspace(0.06, 0.6, 9)
        below, above = over(self.cut["palate"], stations), over(floor, stations)
        inset = (above - below) * 1.6 / np.maximum((above - below)[:, :1, 2:], 5)
        front = beside(self.nasal_spine, (-1, -1), (-7.5, -1.6), (-2.5, -5), (-3.8, -14), (1, -15))
        maxilla = np.concatenate([front, below + inset, (above - 0.7 * inset)[::-1]])
        crest = beside(furthest(gum, -1, 1), (5.5, -3), (1, -3), (1.2, -12))
        body = beside(self.chin, (-5.5, 11), (-6.5, 1), (0, -3), (7, 2), (7.5, 11), (5, 19))
        hyoid = beside(self.hyoid, (-2, 3), (2.5, 3.5), (2.5, -3.5), (-3, -3.5))
        box = np.array([(0, 4), (0, 6), (3, 6), (12, 6), (15, 6), (15, 4), (14, 0)])
        box = np.concatenate([box, box[-2::-1] * (1, -1), [(1, 0)]])
        levels = evenly(self.wall, count=6)[1:]
        levels = np.concatenate([levels, beside(self.neck, (1.5, -16.5), (4, -33))])
        return [
            maxilla,
            np.concatenate([crest, body]),
            hyoid,
            *(beside(at, *np.add(box, (5.5, 0))) for at in levels),
        ]

    def cartilages(self) -> list[Floats]:
        """Thyroid and cricoid."""
        thyroid = beside(self.glottis[0], (-6, 9), (-3, 8), (-1.5, -6), (-4, -7))
        return [thyroid, beside(self.glottis[1], (2, -1), (5.5, -1), (8.5, -15), (4.5, -15))]

    def vocal_fold(self) -> Floats:
        front, back = self.glottis
        return np.concatenate([beside(front, (-3, -1.5), (-3, 1.5)), beside(back, (4, 2), (4, -2.5))])

    def tooth(self, name: str, up: int) -> Floats:
        """The crown as the mesh has it, on a root that points `up` (1) or down (-1)."""
        crown = evenly(free_edge(self.cut[name], -up, 0.7), 1)
        neck = (crown[0] + crown[-1]) / 2
        axis = neck - furthest(crown, 0, -up)
        sides = [0.4 * neck + 0.6 * end + 0.7 * axis for end in (crown[-1], crown[0])]
        return np.concatenate([crown, [sides[0], neck + 1.35 * axis, sides[1]]])

    def airways(self) -> dict[str, Floats]:
        """The ways of the breath from the windpipe: through the mouth, round the tongue, through the nose."""
        glottis = self.glottis.mean(axis=0)
        wall = evenly(self.wall[::-1], 12)
        uvula = furthest(self.cut["nasal_floor"], 0, -1)
        throat = np.concatenate(
            [beside(glottis, (1, 4), (3.5, 12)), *(beside(at, (-1.8, 0)) for at in wall[1:3])]
        )
        palate = evenly(self.cut["palate"][::-1], 7)[1:-1]
        slope = np.gradient(palate[:, 0, 1:], axis=0) @ [[0, 1], [-1, 0]]
        palate[:, 0, 1:] += slope / np.hypot(*slope.T)[:, None] * np.linspace(2.6, 0.9, len(palate))[:, None]
        incisor = furthest(self.cut["upper_teeth"], 0, -1)
        lips = (furthest(self.upper_lip, 0, -1) + furthest(self.lower_lip, 0, 1)) / 2
        out = np.concatenate([beside(incisor, (0, -1)), beside(lips, (0, 0), (-10, 0), (-17, 0))])
        # The stream keeps to the middle as the jaw opens.
        jaw = furthest(self.cut["lower_teeth"], 0, 1)
        opening = 0.3 * jaw * (np.arange(len(jaw)) > 0)[:, None]
        palate += np.linspace(0.2, 1, len(palate))[:, None, None] * opening
        out[0] += opening
        back = np.concatenate([throat, beside(uvula, (1, -5), (-4, -2))])
        side = np.concatenate([palate[:-4], beside(incisor, (22, 6), (10, 0))])
        cavity = beside(
            self.nasal_spine, (62, 10), (44, 13), (18, 14), (-4, 11), (-13, 4), (-17, -1), (-22, -7)
        )
        behind = np.concatenate([beside(at, (-2.8, 0)) for at in wall[3:-1]])
        return {
            "oral": np.concatenate([back, palate, beside(incisor + opening, (5.5, 5.5)), out]),
            "lateral": np.concatenate([back, side, out]),
            "nasal": np.concatenate([throat, behind, cavity]),
        }
