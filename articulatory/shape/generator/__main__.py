"""Rebuild the built-in anatomy: python -m articulatory.shape.generator"""

import numpy as np

from articulatory.core.files import read_arrays
from articulatory.shape.generator.build import build
from articulatory.shape.model import BUILT_IN

build().save(BUILT_IN)
# Whole multiples of 1/1024 mm pack to less than half the size.
rounded = {
    name: np.round(array * 1024) / 1024 if array.dtype.kind == "f" else array
    for name, array in read_arrays(BUILT_IN).items()
}
np.savez_compressed(BUILT_IN, allow_pickle=False, **rounded)
