"""What `--head` writes, measured on the head's own mesh: python -m benchmarks.avatars HEADS

HEADS holds ict-facekit/ and ready-player-me/.
"""

import sys
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from articulatory.render.avatar.dressing import encode_clip
from articulatory.render.avatar.head import ADDED, Head
from articulatory.render.avatar.lipsync import KEY_RATE, blendshapes, key_times
from articulatory.render.gltf import Gltf
from articulatory.shape.mesh import Mesh
from articulatory.shape.midline import section
from articulatory.tract.measures import measure
from benchmarks import heads
from synth import Synthesizer

TOUCH = 1.0  # mm between lip and tooth
SHUT = 0.2  # mm between lips
# The nodes of skin and teeth, and the height and depth in mm of the upper incisors' lowest vertices.
READY_PLAYER_ME = ("Wolf3D_Head", "Wolf3D_Teeth", (1563.8, 137.2))
SCANNED = ("part0", "part2", (-35.3, 106.3))


class Played:
    """The speech in a .glb whose bones are at rest, in mm from the incisors' edge: y up, z forward."""

    def __init__(self, content, skin, teeth, edge):
        self.gltf, self.edge, self.skin, self.teeth = Gltf.decode(content), (0, *edge), skin, teeth
        tree, worlds, self.meshes = self.gltf.tree, dict(self.gltf.nodes()), {}
        speech = tree["animations"][0]
        tracks = {each["target"]["node"]: speech["samplers"][each["sampler"]] for each in speech["channels"]}
        for index, node in enumerate(tree["nodes"]):
            if node.get("name") not in (skin, teeth, ADDED):
                continue
            primitive = tree["meshes"][node["mesh"]]["primitives"][0]
            shapes = [
                self.gltf.read(each["POSITION"]) for each in (primitive["attributes"], *primitive["targets"])
            ]
            shapes = 1000 * np.array(shapes) @ worlds[index][:3, :3].T
            shapes[0] += 1000 * worlds[index][:3, 3] - self.edge
            faces = self.gltf.read(primitive["indices"]).astype(int).reshape(-1, 3)
            weights = self.gltf.read(tracks[index]["output"]).reshape(-1, len(shapes) - 1)
            self.meshes[node["name"]] = [
                shapes,
                faces,
                weights,
                tree["meshes"][node["mesh"]]["extras"]["targetNames"],
            ]

    def mesh(self, name, frame, within=120):
        shapes, faces, weights, _ = self.meshes[name]
        used = np.flatnonzero(weights[frame])
        near = faces[np.linalg.norm(shapes[0], axis=1)[faces].min(axis=1) < within]
        return Mesh(shapes[0] + np.tensordot(weights[frame, used], shapes[1 + used], 1), near)

    def lips(self, frame, across=(0.1,)):
        """For each x, the gap between the lips, their section, and the height of the upper one's edge."""
        skin = self.mesh(self.skin, frame, 45)
        for x in across:
            cut = section(skin, 0, x)
            cut = cut[cut[..., 2].max(axis=1) > -5 - x * x / 50]  # not the lining behind the teeth
            low, high = np.sort(cut[..., 1], axis=1)[cut[..., 1].min(axis=1).argsort()].T
            gaps = (low[1:] - np.maximum.accumulate(high)[:-1]) * (np.abs(low[1:]) < 14)
            yield gaps.max(initial=0), cut, low[1 + gaps.argmax()] if len(gaps) else 0

    def gap(self, frame):
        return next(self.lips(frame))[0]

    def width(self, frame):
        return 2.0 * sum(gap > SHUT for gap, *_ in self.lips(frame, np.arange(0.5, 35)))

    def bite(self, frame):
        """mm from the incisors' edge to the lower lip; 0 if it is sunk in it."""
        _, cut, _ = next(self.lips(frame))
        points = (cut[:, :1] + np.linspace(0, 1, 12)[:, None] * np.diff(cut, axis=1)).reshape(-1, 3)[:, 1:]
        return np.linalg.norm(points[points[:, 0] < 1.5], axis=1).min()

    def seen(self, frame, direction, covers=(), by_mouth=True):
        """How many of the tongue's vertices a viewer in this direction sees, also or not `by_mouth`."""
        points = self.mesh(ADDED, frame).vertices[::7]
        if not by_mouth:
            gap, _, top = next(self.lips(frame))
            x, y, z = (points + np.arange(80.0)[:, None, None] * direction).T
            points = points[~((np.abs(x) < 25) & (y < top + 1) & (y > top - gap - 1) & (z > -20)).any(axis=1)]
        axes = np.linalg.svd([direction])[2][::-1]
        axes[2] = direction
        meshes = (self.mesh(name, frame) for name in (self.skin, *covers))
        corners = np.concatenate([mesh.vertices[mesh.faces] for mesh in meshes]) @ axes.T
        points, hidden = points @ axes.T, 0
        low, high = corners.min(axis=1).T.copy(), corners.max(axis=1).T.copy()
        for point in points:
            x, y, z = point
            near = (
                corners[(low[0] <= x) & (x <= high[0]) & (low[1] <= y) & (y <= high[1]) & (high[2] > z)]
                - point
            )
            after, before = np.roll(near, -1, axis=1), np.roll(near, 1, axis=1)
            shares = after[..., 0] * before[..., 1] - after[..., 1] * before[..., 0]
            shares = shares * np.sign(shares.sum(axis=1, keepdims=True))
            hidden += ((shares >= 0).all(axis=1) & ((shares * near[..., 2]).sum(axis=1) > 0)).any()
        return len(points) - hidden


def figures(speech, played):
    times = key_times(speech)

    def tokens(*labels):
        spans = ((phone.start, phone.end) for phone in speech.phones if phone.label in labels)
        return [
            np.flatnonzero((times >= start - 0.5 / KEY_RATE) & (times <= end + 0.5 / KEY_RATE))
            for start, end in spans
        ]

    def share(flags):
        return int(sum(flags)), len(flags)

    ours = np.interp(times, speech.tongue.times, measure(speech.tongue).variables["lip_aperture"])
    some = np.arange(0, len(times), 1 + len(times) // 600)
    # The frames in which each pose weight is at its least and at its most, and others at even steps.
    pose = played.meshes[ADDED][2]
    extreme = {*pose.argmin(axis=0), *pose.argmax(axis=0), *some[::20]}
    outside = ((1, 0, 0), (-1, 0, 0), (0, -0.8, 0.6))
    return {
        "lips meet": share([any(played.gap(at) <= SHUT for at in frames) for frames in tokens(*"pbm")]),
        "lip on teeth": share([any(played.bite(at) <= TOUCH for at in frames) for frames in tokens(*"fv")]),
        "u, i width": [
            round(np.mean([played.width(at[len(at) // 2]) for at in tokens(vowel)[:12]])) for vowel in "ui"
        ],
        "gap r": round(float(np.corrcoef(ours[some], [played.gap(at) for at in some])[0, 1]), 4),
        "through skin": share(
            [any(played.seen(at, way, by_mouth=False) for way in outside) for at in extreme]
        ),
        "θ shows": share(
            [played.seen(at[len(at) // 2], (0, 0, 1), covers=[played.teeth]) > 0 for at in tokens("θ")]
        ),
    }


def main(folder, sentences=Path(__file__).parent / "sentences" / "test.txt"):
    speech = Synthesizer().say(Path(sentences).read_text())
    avatar = Path(folder, "ready-player-me", "brunette-t.glb")
    with TemporaryDirectory() as scratch:
        cases = {
            "scanned": (heads.scanned_head(Path(folder, "ict-facekit"), Path(scratch, "a.glb")), SCANNED),
            "Ready Player Me": (avatar, READY_PLAYER_ME),
            "its visemes alone": (
                heads.edited(avatar, Path(scratch, "b.glb"), heads.only_visemes),
                READY_PLAYER_ME,
            ),
            "its five vowels": (
                heads.edited(avatar, Path(scratch, "c.vrm"), heads.five_vowels),
                READY_PLAYER_ME,
            ),
        }
        for name, (path, known) in cases.items():
            played = Played(encode_clip(replace(speech, head=Head(path))), *known)
            print(name, figures(speech, played), flush=True)
            if path == avatar:
                standard = blendshapes(speech, key_times(speech))
                for mesh in (played.meshes[played.skin], played.meshes[played.teeth]):
                    mesh[2] = np.column_stack([standard.get(target, 0 * mesh[2][:, 0]) for target in mesh[3]])
                played.meshes[ADDED][0] *= 1.6
                print("control: a tongue 1.6 times as large", figures(speech, played)["through skin"])
                played.meshes[ADDED][0] /= 1.6
                print("it with the weights of a .json without --head", figures(speech, played), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
