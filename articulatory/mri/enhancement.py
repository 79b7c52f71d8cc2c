"""Removing noise and vignetting from a cropped scan (thesis, section 2.5)."""

from itertools import product

import numpy as np
from numpy.polynomial.legendre import leggrid3d, legvander3d
from scipy import ndimage
from skimage.filters import threshold_otsu

from articulatory.core.arrays import Floats

TIME_STEP = 0.15  # the explicit scheme is stable below 1/6
STEPS_PER_TENSOR = 4
CONTRAST = 0.03  # of the tissue's brightness per voxel: a weaker edge is smoothed away
BIAS_DEGREE = 3


def surface_normals(
    values: Floats, presmoothing: float = 1.0, integration: float = 1.0
) -> tuple[Floats, Floats]:
    """The structure tensor's main direction (3, ...), of either sign, and its eigenvalue (...)."""
    gradient = np.array(np.gradient(ndimage.gaussian_filter(values, presmoothing, truncate=3)))
    tensor = np.empty((3, *gradient.shape), np.float32)
    for row, column in zip(*np.triu_indices(3), strict=True):
        tensor[row, column] = tensor[column, row] = ndimage.gaussian_filter(
            gradient[row] * gradient[column], integration, truncate=2.5
        )
    # Power iteration from the strongest row: at a surface one eigenvalue far exceeds the others.
    strongest = np.einsum("ii...->i...", tensor).argmax(axis=0)
    direction = np.take_along_axis(tensor, strongest[None, None], axis=0)[0]
    for _ in range(3):
        direction /= np.sqrt((direction**2).sum(axis=0)) + 1e-20
        direction = np.einsum("ij...,j...->i...", tensor, direction)
    strength = np.sqrt((direction**2).sum(axis=0))
    return direction / (strength + 1e-20), strength


def diffuse(values: Floats, time: float) -> Floats:
    """Surface-enhancing diffusion: full smoothing along surfaces, Perona and Malik's across them."""
    scale = np.percentile(values, 90) or 1
    values = (values / scale).astype(np.float32)
    steps = int(np.ceil(time / TIME_STEP))
    for step in range(steps):
        if step % STEPS_PER_TENSOR == 0:
            normal, strength = surface_normals(values)
            # The diffusion tensor is I - barrier barrier'.
            barrier = normal * np.sqrt(strength / (strength + CONTRAST**2))
        parts = barrier * np.gradient(values)
        across = parts.sum(axis=0)
        change = np.zeros_like(values)
        for axis in range(3):
            before, after = ((slice(None),) * axis + (part,) for part in (slice(-1), slice(1, None)))
            own, mixed = barrier[axis] ** 2, barrier[axis] * (across - parts[axis])
            flux = (1 - (own[before] + own[after]) / 2) * (values[after] - values[before])
            flux -= (mixed[before] + mixed[after]) / 2
            change[before] += flux
            change[after] -= flux
        values += time / steps * change
    return values * np.float32(scale)


def brightness(values: Floats) -> Floats:
    """How bright tissue would be at each voxel: a smooth field that the receiver coils' placing causes."""
    x, y, z = (np.linspace(-1, 1, size) for size in values.shape)
    samples = values[::3, ::3, ::3].ravel()
    grid = np.reshape(np.meshgrid(x[::3], y[::3], z[::3], indexing="ij"), (3, -1))
    used = np.array([sum(powers) <= BIAS_DEGREE for powers in product(range(BIAS_DEGREE + 1), repeat=3)])
    terms = legvander3d(grid[0], grid[1], grid[2], [BIAS_DEGREE] * 3)[:, used]
    tissue = samples > max(threshold_otsu(samples), 0)
    weights = np.zeros(len(used))
    for _ in range(6):
        chosen = terms[tissue]
        ridge = np.diag(np.r_[1e-9, np.full(used.sum() - 1, 1e-3 * len(chosen) + 1)])
        weights[used] = np.linalg.solve(chosen.T @ chosen + ridge, chosen.T @ np.log(samples[tissue]))
        tissue = samples > 0.7 * np.exp(terms @ weights[used])
    return np.exp(leggrid3d(x, y, z, weights.reshape([BIAS_DEGREE + 1] * 3))).astype(np.float32)
