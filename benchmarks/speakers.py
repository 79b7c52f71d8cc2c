"""Simulated speakers whose mouths are known, and are not among the shapes of any fitting model.

Their tongues are bent by the generator directly, so no pose basis limits them, and each has habits and
unsteadiness of its own. Then all of space is warped at random, which keeps every contact.
"""

from dataclasses import replace
from functools import cache

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from articulatory.core.phones import PAUSE, describe
from articulatory.core.timing import FRAME_RATE
from articulatory.ema.recording import FACE_COILS, Recording
from articulatory.shape.generator.curves import ramp
from articulatory.shape.generator.organs import palate_height
from articulatory.shape.generator.posing import bent
from articulatory.shape.generator.postures import JAW, JAW_PATH
from articulatory.shape.generator.tongue import resting_tongue
from articulatory.shape.mesh import Mesh
from articulatory.shape.midline import arc_lengths, surface_line
from articulatory.tract.lips import lip_moves
from synth.simulation.babble import babble
from synth.simulation.movement import articulate, simulated_mouth
from synth.simulation.targets import LIPS, columns

BUMPS, BUMP_WIDTH, BUMP_HEIGHT = 14, 13.0, 1.6  # of the warp, in mm
HABIT, UNSTEADINESS = 0.8, 0.6  # mm at each point of the tongue: always, and from moment to moment
SENSOR_NOISE = 0.1  # mm
LABEL_ERROR = 0.012  # s
PALATE = np.arange(3.0, 52)  # mm behind the incisors before the warp: the ridge to where a back k closes
COILS = {"T1": (7, 14), "T2": (22, 32), "T3": (40, 55)}  # mm from the tip
# From the simulator's t, d, n and l, which close with the blade, to ones that close with the apex alone.
APICAL = columns(tip_y=1, tip_z=2.2, blade_y=1.4, blade_z=-6.5, front_z=-2, jaw=1.5)
_path = cache(articulate)


@cache
def sentences(count, *, velars=True, seed=1):
    """Invented English sentences, of two seconds or more. Without `velars`, t and n take their place."""

    def fronted(label):
        kind = describe(label) if label != PAUSE else {}
        dorsal = "consonant" in kind and kind.keys() & {"palatal", "velar", "uvular"}
        return ("n" if "nasal" in kind else "t") if dorsal and not velars else label

    found = (timeline for _, timeline in babble(4 * count + 20, seed=seed))
    return [each.relabelled(fronted) for each in found if 25 <= len(each.spoken()) <= 50][:count]


class Speaker:
    def __init__(self, seed, apical=False):
        self.seed, self.apical, random = seed, apical, np.random.default_rng([7, seed])
        self.scale = 1 + random.normal(0, 0.04) + random.normal(0, 0.04, 3)
        self.vault = random.normal(0, 2.5)
        self.centres = random.uniform([0, -40], [70, 15], (BUMPS, 2))
        self.bumps = random.normal(0, BUMP_HEIGHT, (BUMPS, 2))
        self.rotation = Rotation.from_euler("xz", random.normal(0, [4, 3]), degrees=True).as_matrix()
        self.origin = random.normal(0, 20, 3)
        rest = resting_tongue()
        line = surface_line(Mesh(rest.vertices, rest.faces), np.linspace(0, 1, 400)) @ rest.vertices
        self.spots = line[np.searchsorted(arc_lengths(line), [random.uniform(*at) for at in COILS.values()])]
        self.habits = random.normal(0, HABIT, JAW)
        glued = random.normal(0, [0, 1.5, 2.5], (3, 3)) + np.outer([2, 3, -1], [0, 0, 1])
        self.face = np.array([simulated_mouth().closed[coil] for coil in FACE_COILS]) + glued

    def warped(self, points):
        """(..., 3) points of the average mouth, in this speaker's recordings."""
        near = np.exp(-0.5 * ((points[..., None, 1:] - self.centres) ** 2).sum(axis=-1) / BUMP_WIDTH**2)
        points = points + np.insert(near @ self.bumps, 0, 0, axis=-1)
        points[..., 2] += self.vault * ramp(points[..., 1], 2, 30) * ramp(points[..., 2], -15, 12)
        return points * self.scale @ self.rotation.T + self.origin

    @property
    def palate(self):
        """(points, 3) its midline."""
        return self.warped(np.column_stack([0 * PALATE, PALATE, palate_height(0 * PALATE, PALATE)]))

    def path(self, timeline):
        path = _path(timeline)
        if not self.apical:
            return path
        closed = sum(timeline.mask(len(path), "alveolar", manner) for manner in ("stop", "nasal", "lateral"))
        return path + np.outer((1.15 * gaussian_filter1d(1.0 * (closed > 0), 4)).clip(0, 1), APICAL)

    def tongue(self, timeline, frames=slice(None), points=None):
        """(frames, points, 3) flesh points, by default every vertex of the built-in mesh."""
        path = self.path(timeline)[:, : -len(LIPS)].copy()
        noise = np.random.default_rng([self.seed, len(path)]).normal(size=(len(path), JAW))
        noise = gaussian_filter1d(noise, 10, axis=0, mode="wrap")
        path[:, :JAW] += self.habits + UNSTEADINESS * noise / noise.std()
        found = bent(resting_tongue().vertices if points is None else points, path[frames])
        x, y, z = np.moveaxis(found, -1, 0)
        found[..., 2] = np.where(y < 62, np.minimum(z, palate_height(x, y)), z)
        return self.warped(found)

    def say(self, timeline, name=""):
        """A recording with three coils on the tongue and three on the face, and labels a little off."""
        path = self.path(timeline)
        jaw, (aperture, protrusion, tuck) = path[:, JAW].clip(0), path[:, -len(LIPS) :].T
        moves = {"jaw": np.outer(jaw, [0, *JAW_PATH])} | lip_moves(jaw, aperture.clip(-1.2), protrusion, tuck)
        face = self.warped(self.face + np.stack([moves[coil] for coil in FACE_COILS], axis=1))
        random = np.random.default_rng([self.seed, len(path), 1])
        positions = random.normal(np.hstack([self.tongue(timeline, points=self.spots), face]), SENSOR_NOISE)
        ends = np.sort(random.normal([phone.end for phone in timeline.phones[:-1]], LABEL_ERROR))
        labels = timeline.timed([*ends.clip(0, timeline.duration), timeline.duration])
        times = np.arange(len(path)) / FRAME_RATE
        return Recording((*COILS, *FACE_COILS), times, positions, name, timeline=labels)

    def corpus(self, timelines):
        return [self.say(each, f"take{at:03}") for at, each in enumerate(timelines)]


def unlabelled(recording):
    return replace(recording, timeline=type(recording.timeline)())
