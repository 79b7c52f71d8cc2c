"""What the arrays of a stored shape model or mouth must look like."""

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.files import PathLike

# By name, where * stands for a part, landmark or coil: what the values are, and the array's sizes. A letter
# is a size that must be the same wherever it comes. `n` is the part's own, and `_` is any.
SHAPE_MODEL = {
    "core": ("finite", "a_v3"),
    "faces": ("v", "_3"),
    "sizes": ("counts", "2"),
    "part.*": ("finite", "an3"),
    "faces.*": ("n", "_3"),
    "landmark.*": ("v", ""),
    "traits": ("any", "_"),
}
MOUTH = {
    "base": ("finite", "v3"),
    "basis": ("finite", "_v3"),
    "faces": ("v", "_3"),
    "anatomy": ("finite", "_"),
    "closed_face": ("finite", "33"),
    "placement": ("finite", "44"),
    "part.*": ("finite", "n3"),
    "faces.*": ("n", "_3"),
    "coil.*": ("v", ""),
}


def check_arrays(path: PathLike, arrays: dict[str, Floats], forms: dict[str, tuple[str, str]]) -> None:
    """Raise for an array that does not fit the others. One that is missing is the caller's to name."""
    sizes = {letter: int(letter) for letter in "234"}
    for pattern, (values, letters) in forms.items():
        for name, array in arrays.items():
            kind, dot, part = name.partition(".")
            if pattern != kind + ".*" * bool(dot):
                continue
            keys = [f"n {part}" if letter == "n" else letter for letter in letters]
            fits = array.ndim == len(keys) and all(
                key == "_" or sizes.setdefault(key, size) == size > 0
                for key, size in zip(keys, array.shape, strict=True)
            )
            if fits and values == "finite":
                fits = array.dtype.kind in "fi" and bool(np.isfinite(array).all())
            elif fits and values != "any":  # counts, or the numbers of vertices
                limit = sizes.get(f"n {part}" if values == "n" else values, np.inf)
                fits = array.dtype.kind in "iu" and array.size > 0 and 0 <= array.min() <= array.max() < limit
            if not fits:
                raise InputError(f"{path} is damaged: its array {name} has the wrong size or values.")
