"""Small made-up inputs, under the names by which the manual calls its reader's own files."""

import numpy as np

from articulatory.shape.generator.posing import posed
from articulatory.shape.generator.postures import POSTURES
from articulatory.shape.generator.tongue import resting_tongue
from articulatory.shape.mesh import Mesh, write_mesh
from articulatory.shape.model import built_in_shape
from benchmarks.heads import cartoon_head
from benchmarks.simulated_mri import Head, write_scan
from synth import Synthesizer
from tests.corpora import native


def tongues(phones, size=1.0):
    shapes = posed(resting_tongue(), np.array([POSTURES[phone] for phone in phones]))
    return [Mesh(shape * size, built_in_shape().faces) for shape in shapes]


def meshes(folder):
    for speaker, size in enumerate([(1, 1, 1), (0.9, 1, 1.05), (1.05, 0.9, 1), (1, 1.1, 0.95)]):
        for name, tongue in zip("aius", tongues("æius", size), strict=True):
            write_mesh(folder / f"S{speaker}_{name}.ply", tongue)


def scans(folder):
    folder.mkdir()
    shapes, random = tongues("æi"), np.random.default_rng(0)
    write_scan(folder / "anna_a.nii", Head.around(shapes, random), shapes[0], 2.0, random, mark_palate=True)


def tracings(path, count):
    random, angles = np.random.default_rng(count), np.linspace(0.2, 3.0, 30)
    place, height, size = random.normal([1.5, 5, 30], [0.4, 2, 1.5], (count, 3)).T[..., None]
    radius = size + height * np.exp(-2 * (angles - place) ** 2)
    points = np.stack([radius * np.cos(angles), radius * np.sin(angles)], axis=2)
    np.savetxt(path, points.reshape(count, -1), "%.2f", ",")


def speech(folder):
    voice = Synthesizer("bdl")
    for number, sentence in enumerate(native.SENTENCES[::9]):
        voice.say(sentence).save(native.put(folder / f"{number}.txt", sentence).with_suffix(".wav"))


def one_take(path):
    native.write_hprc(path.parent, native.takes(1))
    next(path.parent.glob("F01/data/*.mat")).rename(path)


def takes(folder):
    native.write_hprc(folder, native.takes(2))
    for path in list(folder.glob("F01/data/*.mat")):
        path.rename(folder / path.name)


STAND_INS = {
    "anna.csv": lambda path: tracings(path, 40),
    "avatar.glb": cartoon_head,
    "ben.csv": lambda path: tracings(path, 3),
    "meshes": meshes,
    "mngu0": lambda folder: native.write_mngu0(folder, native.takes(8, "gb")),
    "my-recordings": speech,
    "recordings": lambda folder: native.write_own(folder, native.takes(8)),
    "scans": scans,
    "session2": lambda folder: native.write_own(folder, native.takes(11)[8:]),
    "take.mat": one_take,
    "takes": takes,
}
