"""Where on any tongue model a coil may be glued (thesis, section 5.5.2)."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from articulatory.core.arrays import Floats, Ints
from articulatory.ema.recording import LATERAL_COILS
from articulatory.shape.mesh import Mesh
from articulatory.shape.midline import arc_lengths, surface_line
from articulatory.shape.model import ShapeModel

# Usual mm from the tip along the midline, and their standard deviation between labs.
PLACES = {"T1": (10, 2), "T2": (28, 7), "T3": (45, 8), "T4": (58, 8), "TL": (25, 10), "TR": (25, 10)}
SIDEWAYS = 1.0  # mm: standard deviation of a vertex from its coil's distance to the midline
WIDEST = 0.8  # share of the tongue's half width beyond which no coil sticks


@dataclass(frozen=True, eq=False)
class Region:
    vertices: Ints
    costs: Floats  # squared standard deviations from the likeliest place
    depths: Floats  # mm from the tip


def coil_regions(shape: ShapeModel, offsets: dict[str, float]) -> dict[str, Region]:
    """The candidates for each coil, given its mean distance in mm to the left of the midline."""
    tongue = shape.core[0, 0]
    line = surface_line(Mesh(tongue, shape.faces), np.linspace(0, 1, 200)) @ tongue
    drops, nearest = KDTree(line[:, 1:]).query(tongue[:, 1:])
    depths = arc_lengths(line)[nearest]
    sideways = tongue[:, 0] - line[nearest, 0]
    upper = drops < 2 + 0.5 * np.abs(sideways)

    regions = {}
    for coil, offset in offsets.items():
        depth, spread = PLACES[coil]
        if coil in shape.landmarks:
            depth = depths[shape.landmarks[coil]]
        reach = WIDEST * np.abs(sideways[np.abs(depths - depth) < spread]).max(initial=0)
        reach = reach if coil in LATERAL_COILS else min(reach, 4)
        costs = ((depths - depth) / spread) ** 2 + (
            (sideways - np.clip(offset, -reach, reach)) / SIDEWAYS
        ) ** 2
        costs[~upper] += 100
        vertices = np.argsort(costs, kind="stable")[:120]
        vertices = vertices[costs[vertices] < costs[vertices[0]] + 12]
        regions[coil] = Region(vertices, costs[vertices], depths[vertices])
    return regions
