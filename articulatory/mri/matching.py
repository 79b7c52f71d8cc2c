"""Template matching: a mesh is aligned with a point cloud, then bent to it (thesis, section 2.7.5)."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy.sparse import coo_array, csr_array, diags_array
from scipy.sparse.linalg import splu

from articulatory.core.arrays import Floats, Ints
from articulatory.mri.alignment import align_with_scale, procrustes
from articulatory.mri.cloud import Cloud, Search
from articulatory.shape.mesh import Mesh, edges, rim, vertex_normals
from articulatory.shape.model import ShapeModel
from articulatory.shape.surface_fit import Pulls, SurfaceFit, fit_surfaces

UPRIGHT = 40.0  # mm
COARSE_VERTICES = 1000  # at about so many, alignment and model fitting look for partners
LANDMARK_WEIGHT = 2.0  # against one of those vertices
MODEL_BOX = 3.0  # standard deviations
MODEL_PRIOR = 2.0
MODEL_RADII = (8.0, 5.0, 3.0)  # mm
STEPS = 12
RADII = (5.0, 3.0)  # mm, at the first step and the last
STIFFNESS = (100.0, 2.0)
TENSION = 0.1  # of the stiffness: lets a displacement die away where the scan shows nothing
LANDMARK_PULL = (10.0, 1.0)
OUTWARD = 0.7  # of the search radius: a partner so far above the mesh pulls a quarter as hard
BURIED_OUTWARD = 1.0  # the same in mm, where the tongue is buried
BURIED_RADIUS = 4.0  # mm: in a wider search buried vertices stay out, lest they find the jaw first
JAW_REACH = 0.75  # the share of the tongue's length, and of its height, that the lower jaw flanks


@dataclass(frozen=True, eq=False)
class MatchTarget:
    """What a scan says about one articulator."""

    cloud: Cloud
    vertices: Ints  # the template's landmark vertices
    landmarks: Floats  # (landmarks, 3) where the user put them
    buried: Floats  # (template's vertices,) 1 where other tissue usually lies against it, 0 where air does
    weight: float = 1.0  # of the landmarks

    @cached_property
    def search(self) -> Search:
        return Search(self.cloud)

    def partners(self, mesh: Mesh, radius: float, every: int = 1) -> tuple[Ints, Cloud, Floats]:
        """Vertices, their partners, and from 0 to 1 how far each partner is trusted.

        A mesh that sticks out into air is surely wrong. One that lies inside tissue may be right, where the
        next surface out is that of the gum or the jaw.
        """
        vertices, partners = self.search.partners(mesh, radius, every)
        gap = gaps(mesh.vertices[vertices], partners)
        scale = np.where(
            gap > 0, np.interp(self.buried[vertices], [0, 1], [OUTWARD * radius, BURIED_OUTWARD]), radius
        )
        trust = 1 / (1 + (gap / scale) ** 2) ** 2
        return vertices, partners, trust * (1 - self.buried[vertices] if radius > BURIED_RADIUS else 1)

    def landmark_pulls(self, _: Mesh) -> Pulls:
        return Pulls.onto(self.vertices, self.landmarks, self.weight * LANDMARK_WEIGHT)

    def pulls(self, mesh: Mesh, radius: float = RADII[0]) -> Pulls:
        vertices, partners, trust = self.partners(mesh, radius, max(1, len(mesh.vertices) // COARSE_VERTICES))
        return Pulls(
            vertices, partners.points, partners.normals * np.sqrt(trust)[:, None]
        ) + self.landmark_pulls(mesh)


def gaps(points: Floats, partners: Cloud) -> Floats:
    """mm from each point out to its partner's tangent plane."""
    return ((partners.points - points) * partners.normals).sum(axis=1)


def buried_share(tongue: Mesh) -> Floats:
    """(vertices,) 1 where a tongue at rest lies low within the lower jaw, 0 on its top and back."""
    _, back, up = vertex_normals(tongue.vertices, tongue.faces).T
    y, z = ((tongue.vertices - tongue.vertices.min(axis=0)) / np.ptp(tongue.vertices, axis=0)).T[1:]
    margins = [0.7 - np.hypot(back.clip(0), up.clip(0)), JAW_REACH - y, JAW_REACH - z]
    return (np.min(margins, axis=0) / 0.2).clip(0, 1)


def match_template(template: ShapeModel, target: MatchTarget, *, stiffness: float = 1.0) -> Mesh:
    """Align by the landmarks, fit the template's weights if it has any, align with scaling, and bend."""
    placement = procrustes(template.core[0, 0, target.vertices], target.landmarks, upright=UPRIGHT)
    fit = SurfaceFit(np.zeros(template.anatomy_size), np.zeros((1, template.pose_size)), placement)
    refit = partial(fit_surfaces, template, box=MODEL_BOX, prior=MODEL_PRIOR)
    if template.core[:, :, 0, 0].size > 1:
        fit = refit([target.landmark_pulls], fit, steps=2, rigid=False)
        for radius in MODEL_RADII:
            fit = refit([partial(target.pulls, radius=radius)], fit, steps=5)
    aligned = align_with_scale(fit.meshes(template)[0], target.pulls)
    return smoothed(bend(aligned, target, stiffness))


def adjacency(pairs: Ints, size: int) -> csr_array:
    links = coo_array((np.ones(len(pairs)), tuple(pairs.T)), (size, size)).tocsr()
    return links + links.T


def bend(template: Mesh, target: MatchTarget, stiffness: float = 1.0) -> Mesh:
    """Minimise data, smoothness and landmark terms, the last two weaker at each step (equation 2.39).

    The thesis gives each vertex a rigid motion. Here it has a displacement whose bending is penalised, so
    that a step is one sparse solve.
    """
    pairs, rest = edges(template.faces)[0], template.vertices
    links = adjacency(pairs, len(rest))
    laplacian = diags_array(links.sum(axis=1)) - links
    # Dividing by the area per vertex makes the energy the same for a finer or coarser mesh.
    area = np.mean(np.sum((rest[pairs[:, 0]] - rest[pairs[:, 1]]) ** 2, axis=1)) / 3
    roughness = laplacian @ laplacian / (6 * area**2) + TENSION * laplacian / area
    mesh = template
    schedule = zip(
        np.linspace(*RADII, STEPS),
        np.geomspace(*STIFFNESS, STEPS),
        np.linspace(*LANDMARK_PULL, STEPS),
        strict=True,
    )
    for radius, rigidity, pull in schedule:
        vertices, partners, trust = target.partners(mesh, radius)
        gap = gaps(mesh.vertices[vertices], partners)
        goals, weights = mesh.vertices.copy(), np.full(len(rest), 1e-6)
        goals[vertices] += gap[:, None] * partners.normals
        weights[vertices] = trust
        goals[target.vertices], weights[target.vertices] = target.landmarks, target.weight * pull / area
        system = (diags_array(weights) + stiffness * rigidity * roughness).tocsc()
        solver = splu(system, "MMD_AT_PLUS_A", 0, options={"SymmetricMode": True})
        mesh = Mesh(rest + solver.solve(weights[:, None] * (goals - rest)), template.faces)
    return mesh


def smoothed(mesh: Mesh) -> Mesh:
    """Each vertex averaged with its neighbours; on the rim only along it, lest it shrink (equation 2.48)."""
    pairs, sharing = edges(mesh.faces)
    on_rim = np.isin(np.arange(len(mesh.vertices)), rim(mesh.faces))[:, None]
    means = []
    for links in (adjacency(chosen, len(on_rim)) for chosen in (pairs[sharing == 1], pairs)):
        means.append((mesh.vertices + links @ mesh.vertices) / (1 + links.sum(axis=1))[:, None])
    return Mesh(np.where(on_rim, *means), mesh.faces)
