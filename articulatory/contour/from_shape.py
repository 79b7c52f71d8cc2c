"""A contour model that needs no ultrasound: it learns from the midlines of a 3D shape model."""

from collections.abc import Sequence

import numpy as np

from articulatory.contour.model import ContourModel, train
from articulatory.contour.tracings import POINTS, Contours
from articulatory.core.arrays import Floats
from articulatory.shape.mesh import Mesh
from articulatory.shape.midline import arc_lengths, surface_line
from articulatory.shape.model import ShapeModel

SAMPLES = 1000
ANATOMY_SPREAD = 0.5  # standard deviations: the affine adaptation takes care of most differences
TIP_TO_PELLET = 8.0  # mm: a first pellet is glued about this far behind the tip


def midline_core(shape: ShapeModel) -> Floats:
    """The core tensor (1 + anatomy, 1 + pose, POINTS, 2) of flesh points from tip to root."""
    line = surface_line(Mesh(shape.core[0, 0], shape.faces), np.linspace(0, 1, POINTS))
    return line @ shape.core[..., 1:]


def landmarks_for(shape: ShapeModel, pellets: Floats) -> Floats:
    """Places on the shape's midline that lie as far apart as these (frames, pellets, 2)."""
    step = arc_lengths(midline_core(shape)[0, 0])[-1] / (POINTS - 1)
    spacing = np.nanmedian(np.linalg.norm(np.diff(pellets, axis=1), axis=2), axis=0)
    places = (TIP_TO_PELLET + np.r_[0, spacing.cumsum()]) / step
    return 1 + places * min(1, (POINTS - 2) / places[-1])


def model_from_shape(shape: ShapeModel, landmarks: Sequence[float] | Floats) -> ContourModel:
    random = np.random.default_rng(0)
    anatomy, pose = (
        np.column_stack([np.ones(SAMPLES), spread * random.standard_normal((SAMPLES, size))])
        for size, spread in ((shape.anatomy_size, ANATOMY_SPREAD), (shape.pose_size, 1))
    )
    contours = np.einsum("na,np,apvx->nvx", anatomy, pose, midline_core(shape), optimize=True)
    return train(Contours(contours, np.arange(SAMPLES)), list(landmarks))[0]
