"""What the hard palate is needed for: contacts that a scan does not show, and a frame for the head."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist

from articulatory.core.arrays import Floats, Mask
from articulatory.mri.alignment import procrustes
from articulatory.mri.cloud import Cloud
from articulatory.mri.matching import MatchTarget, match_template
from articulatory.mri.templates import built_in_palate, palate_template
from articulatory.mri.volume import Volume
from articulatory.shape.contact import Roof
from articulatory.shape.mesh import Mesh, vertex_normals
from articulatory.shape.mouth import moved

DEEPEST = 8.0  # mm below its lowest landmark that the palate may reach
COLUMN = 2.0  # mm
SEEN = 1.5  # mm from a vertex to a surface point
LANDMARK_WEIGHT = 5.0  # nothing but landmarks tells where the hard palate ends
CONTACT_DEPTHS = (0.0, 1.0, 2.0)  # mm below the palate that are all tissue where the tongue touches
ABOVE = 0.5  # mm
BLEND = 1.5  # mm, about the spacing of the template


def match_palate(cloud: Cloud, landmarks: Floats) -> tuple[Mesh, Mask]:
    """The hard palate, and which of its vertices lie on a surface that the scan shows."""
    # Only the lowest surface that faces down can be the palate. The next is the bone's upper side.
    cloud = cloud[(cloud.normals[:, 2] < -0.3) & (cloud.points[:, 2] > landmarks[:, 2].min() - DEEPEST)]
    cloud = cloud[cloud.points[:, 2].argsort()]
    cells = np.floor(cloud.points[:, :2] / COLUMN)
    _, lowest, column = np.unique(cells, axis=0, return_index=True, return_inverse=True)
    cloud = cloud[cloud.points[:, 2] < cloud.points[lowest[column.ravel()], 2] + COLUMN]
    template = palate_template()
    vertices, count = np.array(list(template.landmarks.values())), template.core.shape[2]
    target = MatchTarget(cloud, vertices, landmarks, np.zeros(count), LANDMARK_WEIGHT)
    palate = match_template(template, target)
    return palate, np.isin(np.arange(count), target.search.partners(palate, SEEN)[0])


def with_palate(cloud: Cloud, tissue: Volume, palate: Mesh, seen: Mask) -> Cloud:
    """Drop the points above the palate, and add the palate where the tongue hides it (sections 4.2, 4.3).

    The thesis adds all of it. Only the contact is tongue surface, and the rest could lure the template.
    """
    downward = vertex_normals(palate.vertices, palate.faces)
    touched = seen & np.all(
        [tissue.at(palate.vertices + depth * downward) > 0.5 for depth in CONTACT_DEPTHS], axis=0
    )
    return (
        cloud[cloud.points[:, 2] < Roof.of(palate).height(*cloud.points.T[:2]) + ABOVE]
        + Cloud(palate.vertices, -downward)[touched]
    )


def model_frames(palates: Sequence[Mesh]) -> list[Floats]:
    """For each speaker's palate the (4, 4) move into one frame, with the origin at the incisors (4.4)."""
    template = palate_template()
    mean = template.core[0, 0]
    for _ in range(3):  # generalised Procrustes, started from the template so that the bite plane is level
        frames = [procrustes(palate.vertices, mean) for palate in palates]
        mean = np.mean(
            [moved(palate.vertices, frame) for palate, frame in zip(palates, frames, strict=True)], axis=0
        )
    for palate, frame in zip(palates, frames, strict=True):
        frame[:3, 3] -= moved(palate.vertices[template.landmarks["incisors"]], frame)
    return frames


def whole_palate(hard: Floats) -> Mesh:
    """The built-in palate, velum included, bent to a hard palate's vertices in the model's frame."""
    whole, template = built_in_palate(), palate_template().core[0, 0]
    distances = cdist(whole.vertices, template)
    # Each vertex follows its nearest part of the template, and a wider part the further off it lies.
    weights = np.exp(-((distances / (BLEND + distances.min(axis=1, keepdims=True))) ** 2))
    return Mesh(
        whole.vertices + weights @ (hard - template) / weights.sum(axis=1, keepdims=True), whole.faces
    )
