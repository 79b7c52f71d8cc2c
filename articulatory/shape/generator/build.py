"""From generated speakers and postures to the built-in multilinear model."""

from dataclasses import replace

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.shape.generator.curves import bell, ramp
from articulatory.shape.generator.organs import organs
from articulatory.shape.generator.posing import posed
from articulatory.shape.generator.postures import POINTS, POSTURES, spread
from articulatory.shape.generator.tongue import landmarks, resting_tongue
from articulatory.shape.hosvd import build_model, mode_weights
from articulatory.shape.model import Part, ShapeModel

POSE_SIZE = 12
# How far the tongue's points keep to a consonant's posture beside a vowel.
CORONAL = spread([1, 1, 0.7, 0.45, 0.4, 0.4, 0.4, 0.4], [0.7, 1, 0.4, 1])
DORSAL = spread([0.4, 0.5, 0.7, 0.9, 0.9, 0.6, 0.4, 0.4], [0.5, 0.5, 0.5, 0.5])
CONTEXTS = {"θtslʃɹ": CORONAL, "k": DORSAL}


def variations(points: Floats) -> dict[str, Floats]:
    """For each trait, how far in mm (..., 3) points move per standard deviation."""
    x, y, z = np.moveaxis(points, -1, 0)
    none = np.zeros_like(x)
    vault = ramp(z, -22, 12)
    traits = {
        "size": (0.05 * x, 0.05 * y, 0.05 * z),
        "length": (none, 0.05 * y, none),
        "width": (0.07 * x, none, none),
        "palate_height": (none, none, 2.2 * vault * ramp(y, -4, 26)),
        "palate_slope": (none, none, 1.5 * vault * (bell(y, 15, 9) * ramp(y, -2, 10) - bell(y, 52, 14))),
        "palate_doming": (none, none, 1.8 * ramp(z, -30, 0) * ramp(y, 0, 24) * (1 - bell(x, 0, 11))),
        "tilt": (none, 0.07 * z * ramp(y, -10, 30), -0.07 * np.maximum(y, 0) * ramp(y, 0, 50)),
        "pharynx_length": (none, none, -4.5 * ramp(z, 5, -55) * ramp(y, 0, 60)),
        "floor_depth": (none, none, -3.5 * ramp(z, -8, -40) * ramp(y, 70, 10)),
        "root_bulk": (
            0.06 * x * ramp(y, 20, 55) * ramp(z, 5, -20),
            2.5 * ramp(y, 30, 70) * ramp(z, 0, -35),
            none,
        ),
    }
    return {name: np.stack(change, axis=-1) for name, change in traits.items()}


def training_postures() -> Floats:
    """(postures, columns): each posture, consonants beside the corner vowels, and two variants of all."""
    postures = list(POSTURES.values())
    for consonants, hold in CONTEXTS.items():
        postures += [
            hold * POSTURES[one] + (1 - hold) * POSTURES[vowel] for one in consonants for vowel in "iɑu"
        ]
    plain = np.array([*postures, *(POSTURES[vowel] for vowel in "əɪɛæʌɑɔ")])  # the commonest count twice
    # No two people make a sound alike: neighbouring points stray together, by about 1.5 mm.
    random = np.random.default_rng(0)
    order = np.arange(len(POINTS))
    together = np.exp(-0.5 * ((order[:, None] - order) / [[[3.5]], [[1.6]]]) ** 2) * [[[2.5]], [[2]]]
    strays = np.dstack(
        [random.multivariate_normal(0 * order, axis, len(plain), method="eigh") for axis in together]
    )
    habits = np.hstack([strays.reshape(len(plain), -1), random.normal(0, [1, 1, 1.2, 3], (len(plain), 4))])
    return np.concatenate([plain, plain + habits, plain - habits])


def build() -> ShapeModel:
    rest = resting_tongue()
    average = posed(rest, training_postures())
    changes = variations(average)
    # Speakers come in opposite pairs, one pair for each trait, which gives the traits unit variance.
    speakers = np.sqrt(len(changes)) * np.concatenate([np.eye(len(changes)), -np.eye(len(changes))])
    shapes = average + np.tensordot(speakers, list(changes.values()), 1)
    model = build_model(shapes, rest.faces, anatomy_size=len(changes), pose_size=POSE_SIZE)
    # Turning the anatomy weights back onto the traits changes no shape, and gives each weight a name.
    turn = speakers.T @ mode_weights(shapes, 0, len(changes))[:, 1:] / len(speakers)
    core = np.concatenate([model.core[:1], np.tensordot(turn, model.core[1:], 1)])
    parts = {
        name: Part(np.stack([mesh.vertices, *variations(mesh.vertices).values()]), mesh.faces)
        for name, mesh in organs().items()
    }
    return replace(model, core=core, parts=parts, landmarks=landmarks(rest.vertices), traits=tuple(changes))
