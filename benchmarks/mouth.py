"""Whether the mouth shows each sound: contact in the middle of the phone, captions, lips and solid teeth.

Contacts and depths are measured on the meshes, without the product's own measuring or contact code.
"""

import argparse
from collections import Counter, defaultdict
from functools import lru_cache
from pathlib import Path

import numpy as np
from scipy.spatial import KDTree

from articulatory.core.files import read_text
from articulatory.core.phones import describe
from articulatory.core.timing import to_frames
from articulatory.shape.jaw import jaw_modes
from articulatory.shape.mesh import Mesh, face_normals, unit
from articulatory.shape.midline import section
from articulatory.tract.constrictions import place_names, place_starts
from articulatory.tract.measures import AIRFLOWS, measure
from synth import Synthesizer

TEXTBOOK = {
    "bilabial": "p b m", "labiodental": "f v", "dental": "θ ð", "alveolar": "t d n s z l",
    "postalveolar": "ʃ ʒ tʃ dʒ ɹ", "palatal": "j", "velar": "k ɡ ŋ", "labial-velar": "w",
}  # fmt: skip
PLACE_OF = {phone: place for place, phones in TEXTBOOK.items() for phone in phones.split()}
GROUPS = ("t d n", "k ɡ ŋ", "l", "θ ð", "p b m", "f v")
CHECKS = ("captions", "captions by the centre alone", "vowels without a place", "vowels with an open airway")
# Each place on the palate, as shares of the way from the gum to the uvula.
STRETCHES = {"alveolar": (0, 0.16), "velar": (0.5, 0.9)}
SHARES = np.linspace(0, 1, 9)[:, None]


def outline(mesh):
    """(points, 2) on the midsagittal cut, about 0.2 mm apart."""
    ends = section(mesh, 0, 1e-3)[..., 1:]
    return (ends[:, :1] + SHARES * (ends[:, 1:] - ends[:, :1])).reshape(-1, 2)


def gap(points, solid):
    """mm between points and a solid's cut; 0 if any is inside it."""
    ends = section(solid, 0, 1e-3)[..., 1:]
    (y0, z0), (y1, z1), (y, z) = ends[:, 0].T, ends[:, 1].T, points.T[..., None]
    with np.errstate(all="ignore"):
        crossed = ((y0 > y) != (y1 > y)) & (z < z0 + (y - y0) * (z1 - z0) / (y1 - y0))
    return 0.0 if (crossed.sum(axis=1) % 2).any() else KDTree(outline(solid)).query(points)[0].min()


def gap_at_place(animation, frame, place):
    mouth = animation.mouth
    tongue = Mesh(mouth.vertices(animation.pose[frame]), mouth.faces)
    upper, lower = (
        Mesh(
            mouth.parts[part].vertices + animation[coil][frame] - mouth.closed[coil], mouth.parts[part].faces
        )
        for part, coil in (("upper_lip", "upperlip"), ("lower_lip", "lowerlip"))
    )
    if place in ("bilabial", "labiodental"):
        return gap(outline(lower), upper if place == "bilabial" else mouth.parts["upper_teeth"])
    if place == "dental":
        return gap(outline(tongue), mouth.parts["upper_teeth"])
    palate = outline(mouth.parts["palate"])
    first, last = np.multiply(STRETCHES[place], palate[:, 0].max())
    return gap(palate[(palate[:, 0] >= first) & (palate[:, 0] <= last)], tongue)


class Surface:
    """A closed mesh, as points on its faces about 0.4 mm apart."""

    def __init__(self, mesh):
        weights = np.array([(a, b, 4 - a - b) for a in range(5) for b in range(5 - a)]) * 0.225 + 0.1 / 3
        self.points = (weights @ mesh.vertices[mesh.faces]).reshape(-1, 3)
        self.normals = unit(face_normals(mesh.vertices, mesh.faces)).repeat(len(weights), axis=0)
        self.tree = KDTree(self.points)

    def depth(self, points):
        """mm inside, of the deepest point. A tongue that is over 4 mm inside also has shallower points."""
        points = points[((points > self.tree.mins) & (points < self.tree.maxes)).all(axis=1)]
        found, index = self.tree.query(points, distance_upper_bound=4)
        points, index, found = (each[np.isfinite(found)] for each in (points, index, found))
        inward = ((self.points[index] - points) * self.normals[index]).sum(axis=1)
        return inward[inward > found / 2].max(initial=0)


surface = lru_cache(maxsize=2)(Surface)


def tooth_depths(animation, every=1):
    """(frames,) mm by which any vertex of the tongue lies inside a tooth."""
    mouth = animation.mouth
    upper, lower = (surface(mouth.parts[name]) for name in ("upper_teeth", "lower_teeth"))
    modes = jaw_modes(np.vstack([np.zeros(3), np.eye(3)]), mouth)
    depths = []
    for frame in range(0, len(animation.pose), every):
        tongue = mouth.vertices(animation.pose[frame])
        origin, *axes = (animation["jaw"][frame] - mouth.closed["jaw"]) @ modes
        shut = (tongue - origin) @ np.linalg.inv(np.eye(3) + axes - origin)
        depths.append(max(upper.depth(tongue), lower.depth(shut)))
    return np.array(depths)


def exception(before, phone, after):
    """Why a token need not reach its textbook place, if there is a reason."""
    if phone.label in ("t", "d", "n"):
        following = describe(after.label)
        if "dental" in following or ("postalveolar" in following and "vowel" not in following):
            return "assimilations"
        weak = "vowel" in following and not after.stress
        if phone.label != "n" and weak and ("vowel" in describe(before.label) or before.label == "ɹ"):
            return "flaps"
    return ""


def survey(animations, every=5):
    """Lists of outcomes by name. The teeth are looked at in one frame of so many."""
    found = defaultdict(list)
    for each in animations:
        animation = each if np.allclose(each.mouth.placement, np.eye(4)) else each.in_model_frame()
        tract = measure(each)
        phones, starts = animation.timeline.phones, place_starts(animation.mouth)
        found["teeth"] += tooth_depths(animation, every).tolist() if every else []
        for before, phone, after, made in zip(
            phones, phones[1:], phones[2:], tract.articulations[1:], strict=False
        ):
            middle, kind = int(to_frames([phone.start, phone.end]).sum()) // 2, describe(phone.label)
            found[f"width {phone.label}"].append(tract.variables["lip_width"][middle])
            if "vowel" in kind:
                found["vowels without a place"].append(not made.place)
                found["vowels with an open airway"].append(AIRFLOWS[tract.airflow[middle]] == "oral")
            if not (place := PLACE_OF.get(phone.label)):
                continue
            found["captions"].append(made.place == place)
            # A long constriction is named for the phone's own place if it reaches into that. This is not.
            (centre,) = place_names([made.location], starts) if "tongue" in made.articulator else [made.place]
            found["captions by the centre alone"].append(centre == place.removeprefix("labial-"))
            found["other captions"] += [f"{phone.label} {made.place}"] * (made.place != place)
            group = next((each for each in GROUPS if phone.label in each.split()), None)
            if group and (phone.label != "l" or "vowel" in describe(after.label)):
                # Lips must meet. The outlines' points are 0.2 mm apart.
                reached = gap_at_place(animation, middle, place) <= (0.2 if "labi" in place else 1)
                found[exception(before, phone, after) or group].append(reached)
    return found


def report(found):
    for name in (*GROUPS, "flaps", "assimilations", *CHECKS):
        print(f"{name:30}{np.mean(found[name]):7.1%} of {len(found[name])}")
    print(f"{'other captions':30}", dict(Counter(found["other captions"]).most_common()))
    for phone in "uw":
        ratio = np.mean(found[f"width {phone}"]) / np.mean(found["width i"])
        print(f"{f'lip width, {phone} to i':30}{ratio:7.2f}")
    depths = found["teeth"]
    print(f"{'deepest in a tooth':30}{max(depths, default=np.nan):7.2f} mm in {len(depths)} frames")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--text", type=Path, default=Path(__file__).with_name("sentences") / "test.txt")
    parser.add_argument("--voice", action="append", help="may repeat; default: slt and bdl")
    parser.add_argument("--motion")
    parser.add_argument("--anatomy")
    parser.add_argument("--rate", type=float, default=1)
    parser.add_argument("--every", type=int, default=1, help="look at the teeth in one frame of so many")
    options = parser.parse_args()
    for voice in options.voice or ["slt", "bdl"]:
        synthesizer = Synthesizer(voice, options.motion, anatomy=options.anatomy)
        print(voice)
        spoken = synthesizer.stream(read_text(options.text), options.rate)
        report(survey((each.tongue for each in spoken), options.every))


if __name__ == "__main__":
    main()
