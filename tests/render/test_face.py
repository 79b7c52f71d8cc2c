"""The generated face, judged from its pictures and against a scanned head."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import KDTree

from articulatory.render.face import average_face
from articulatory.render.head import Head
from articulatory.render.raster import Camera, Model, Pose
from articulatory.render.scene import Scene, at
from articulatory.render.solid import Solid
from articulatory.tract.measures import measure
from articulatory.tract.retarget import retarget
from synth import Synthesizer

ANATOMIES = {"average": [], "small": [-2, -1, -2], "large": [2, 1, 2, 2]}


@pytest.fixture(scope="module")
def speech():
    return Synthesizer().say("Ma, see, woo, a fee, oh.")


@pytest.fixture(scope="module", params=ANATOMIES)
def speaker(request, speech):
    weights = ANATOMIES[request.param]
    anatomy = np.pad(weights, (0, len(speech.tongue.mouth.anatomy) - len(weights))).astype(float)
    return replace(speech, tongue=retarget(speech.tongue, anatomy))


def frame_of(clip, label):
    return next(made.frame for made in measure(clip.tongue).articulations if made.label == label)


class Front:
    """Pictures of the lips in which the skin and lips are black and all behind them is bright."""

    def __init__(self, clip):
        self.scene = scene = Scene(clip)
        solid = Solid(scene, Head(scene))
        names = np.repeat(list(solid.surfaces), [len(each.body.modes) for each in solid.surfaces.values()])
        solid.paint[:] = ((names != "face") | (solid.paint[:, 4] > 0.99))[:, None] * [1, 1, 1, 0, 0]
        self.model = Model(scene, solid)
        view = solid.views["Front"]._replace(elevation=0, size=(70, 70), centre=(0, -5, -11))
        self.camera = Camera(self.model, view, 350, 350)

    def opening(self, frame):
        """mm across and up."""
        pixels = self.camera.draw(Pose(self.model, self.scene.weights[frame]))
        bright = (pixels[80:-80, 15:-15] >> 8 & 255) > 50
        return bright.any(axis=0).sum() / 5, bright[:, 160].sum() / 5


def test_the_opening_that_is_drawn_is_the_one_that_is_measured(speaker):
    front, variables = Front(speaker), measure(speaker.tongue).variables
    for label in ("ɑ", "i", "u", "oʊ"):
        frame = frame_of(speaker, label)
        width, height = front.opening(frame)
        assert height == pytest.approx(variables["lip_aperture"][frame], abs=0.7), label
        assert width == pytest.approx(variables["lip_width"][frame], abs=2.5), label
    assert front.opening(frame_of(speaker, "u"))[0] < 0.7 * front.opening(frame_of(speaker, "i"))[0]


def test_closed_lips_hide_every_tooth_and_f_shows_the_incisors(speaker):
    front = Front(speaker)
    assert front.opening(frame_of(speaker, "m")) == (0, 0)
    assert 1.5 < front.opening(frame_of(speaker, "f"))[1] < 6


def test_the_lips_roll_in_for_f(speech):
    scene, face = Scene(speech), average_face()
    lip = scene.bodies["face"].modes[face.profiles[1][face.lip[face.profiles[1]] == -1]]
    weights = scene.weights[frame_of(speech, "f")]
    plain = weights.copy()
    plain[scene.columns["tuck"]] = 0
    assert at(lip, weights)[0, 2] > at(lip, plain)[0, 2] + 0.8  # the border of the vermilion


def test_the_skin_lies_near_a_scanned_head_s(data, clip):
    """Their proportions were taken from it, so this guards against slips and is no independent test."""
    folder = data / "heads" / "ict-facekit"
    scan = 10 * np.load(folder / "head.npz")["vertices"][:, [0, 2, 1]] * (1, -1, 1)
    scene = Scene(clip)
    incisors, own = scan[18067:18219], scene.cut("upper_teeth")[:, 0]
    scan -= (incisors[incisors[:, 2].argmin()] - own[own[:, 2].argmin()]) * (0, 1, 1)
    face = average_face()
    skin = scene.bodies["face"].modes[(face.inside == 0) & (face.vertices[:, 2] > -55), 0]
    assert np.percentile(KDTree(scan[:11248]).query(skin)[0], 90) < 5
    marks = json.loads((folder / "landmarks.json").read_text())
    corners = scan[np.array(marks if isinstance(marks, list) else next(iter(marks.values())))[[48, 54]]]
    lips = scene.bodies["face"].modes[face.lip != 0, 0]
    assert np.ptp(lips[:, 0]) == pytest.approx(np.ptp(corners[:, 0]), abs=4)
