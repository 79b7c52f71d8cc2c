"""Telling tissue from air, bone and teeth (thesis, section 2.6). Tissue has a brightness of about 1."""

from collections.abc import Callable

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import breadth_first_order, maximum_flow
from skimage.filters import threshold_otsu
from skimage.segmentation import morphological_chan_vese

from articulatory.core.arrays import Floats, Mask

BRIGHTEST = 1.3  # fat is far brighter than muscle, and must not become a class of its own
SEED_MARGIN = 0.2  # voxels this far from Otsu's threshold stand in for a user's annotations
EDGE_CONTRAST = 0.15
CAPACITY = 100  # max-flow takes whole numbers


def otsu(values: Floats) -> Mask:
    return values > threshold_otsu(values)


def unweighted_otsu(values: Floats) -> Mask:
    """The threshold with the least sum of the two variances, whatever the classes' sizes (equation 2.22)."""
    counts, bounds = np.histogram(values, 256)
    moments = np.cumsum(counts * ((bounds[:-1] + bounds[1:]) / 2) ** np.arange(3)[:, None], axis=1)
    classes = np.stack([moments[:, :-1], moments[:, -1:] - moments[:, :-1]], axis=1)
    size = classes[0]
    first, second = classes[1:] / np.maximum(size, 1)
    # A class of a few extreme voxels has next to no variance, and would win.
    cost = np.where(size.min(axis=0) > 0.02 * values.size, (second - first**2).sum(axis=0), np.inf)
    return values >= bounds[1 + cost.argmin()]


def chan_vese(values: Floats) -> Mask:
    """The morphological form, since scikit-image's level sets are for two dimensions only."""
    return morphological_chan_vese(values, 2, init_level_set=otsu(values), smoothing=1).astype(bool)


def graph_cut(values: Floats) -> Mask:
    """The cut between clearly bright and clearly dark voxels that parts the least similar neighbours."""
    level = threshold_otsu(values)
    unsure = np.abs(values - level) < SEED_MARGIN
    source, sink = unsure.sum(), unsure.sum() + 1
    nodes = np.where(values > level, source, sink)
    nodes[unsure] = np.arange(source)
    links = []
    for axis in range(3):
        node, value = np.moveaxis(nodes, axis, 0), np.moveaxis(values, axis, 0)
        free = np.minimum(node[:-1], node[1:]) < source
        similarity = np.exp(-np.abs(value[:-1][free] - value[1:][free]) / EDGE_CONTRAST)
        links.append([node[:-1][free], node[1:][free], np.ceil(CAPACITY * similarity)])
    one, other, capacity = np.hstack(links).astype(np.int32)
    graph = coo_array((capacity, (one, other)), (sink + 1, sink + 1)).tocsr()
    graph = graph + graph.T
    spare = (graph - maximum_flow(graph, source, sink).flow) > 0
    tissue = np.zeros(sink + 1, bool)
    tissue[breadth_first_order(spare, source, return_predecessors=False)] = True
    return tissue[nodes]


METHODS: dict[str, Callable[[Floats], Mask]] = {
    "otsu": otsu,
    "unweighted-otsu": unweighted_otsu,
    "chan-vese": chan_vese,
    "graph-cut": graph_cut,
}


def segment(values: Floats, method: str) -> Mask:
    return METHODS[method](values.clip(0, BRIGHTEST))
