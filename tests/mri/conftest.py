import numpy as np
import pytest

from articulatory.shape.generator.posing import posed
from articulatory.shape.generator.postures import POSTURES
from articulatory.shape.generator.tongue import resting_tongue
from articulatory.shape.mesh import Mesh
from articulatory.shape.model import built_in_shape
from articulatory.shape.mouth import moved
from benchmarks.simulated_mri import Head, write_scan


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """Simulated scans of a tongue that is not quite the template's: the folder, and each phone's truth."""
    folder, random = tmp_path_factory.mktemp("scans"), np.random.default_rng(0)
    shapes = posed(resting_tongue(), np.array([POSTURES[phone] for phone in "æiu"])) * [0.92, 1.05, 1]
    shapes[..., 2] += 1.5 * np.sin(shapes[..., 0] / 9)
    tongues = [Mesh(shape, built_in_shape().faces) for shape in shapes]
    head, truth = Head.around(tongues, random), {}
    for phone, tongue in zip("aiu", tongues, strict=True):
        motion = write_scan(folder / f"Zoë_{phone}.nii", head, tongue, 1.6, random, mark_palate=phone == "a")
        truth[phone] = Mesh(moved(tongue.vertices, motion), tongue.faces), motion
    return folder, truth
