"""The anatomy that a user names: weights, or the result of a registration."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.files import PathLike
from articulatory.shape.model import PRIOR_BOX, ShapeModel
from articulatory.shape.mouth import Mouth
from synth.motion import MOUTH


def read_anatomy(source: PathLike | Sequence[float] | Floats, shape: ShapeModel) -> Floats:
    """Weights for `shape` from numbers, "1.5,-1", "size=1.5", an .npz result or a motion folder.

    Weights that are left out are 0.
    """
    if isinstance(source, str | os.PathLike) and os.path.exists(path := Path(source)):  # noqa: PTH110
        mouth = Mouth.load(path / MOUTH if path.is_dir() else path)
        if len(mouth.anatomy) != shape.anatomy_size or not np.array_equal(mouth.faces, shape.faces):
            raise InputError(
                f"{path} was fitted with another shape model than this motion's. "
                "Register again with --shape set to the motion folder."
            )
        return mouth.anatomy
    try:
        weights = np.array(_typed(source, shape.traits) if isinstance(source, str) else source, float)
    except (ValueError, TypeError):
        named = (
            f" The weights are also named, as in size=1: {', '.join(shape.traits)}." if shape.traits else ""
        )
        raise InputError(
            f"the anatomy {str(source)!r} is neither a file nor weights such as 1.5,-1.{named}"
        ) from None
    if weights.ndim != 1 or len(weights) > shape.anatomy_size or not (abs(weights) <= PRIOR_BOX).all():
        raise InputError(
            f"the anatomy takes up to {shape.anatomy_size} weights from -{PRIOR_BOX:g} to {PRIOR_BOX:g} "
            f"standard deviations, not {source}."
        )
    return np.pad(weights, (0, shape.anatomy_size - len(weights)))


def _typed(text: str, traits: tuple[str, ...]) -> list[str]:
    if "=" not in text:
        return text.replace(",", " ").split()
    weights = ["0"] * len(traits)
    for name, value in (item.split("=") for item in text.split(",")):
        weights[traits.index(name.strip())] = value
    return weights
