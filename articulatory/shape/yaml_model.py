"""Shape models as the thesis's own tools store them: shape = Origin + sum of s[i] p[j] CoreTensor[i, j].

Their weights are rows of an orthonormal matrix, so over n samples they have a mean m, which the file
holds, and the covariance I / n - m m'. Ours are a leading 1 followed by uncorrelated standard deviations.
"""

import base64
import json
from pathlib import Path
from typing import Any

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.files import PathLike, read_text, write_text
from articulatory.shape.database import dump_yaml, read_yaml
from articulatory.shape.mesh import checked_mesh, facing_outward
from articulatory.shape.model import Part, ShapeModel

MODES = ("Speaker", "Phoneme")
ROUNDING = 1e-5  # of a weight's variance: the mean weights may be printed to only six digits


def read_yaml_model(path: PathLike) -> ShapeModel:
    try:
        return parse_model(json.loads(read_text(path)) if is_json(path) else read_yaml(path), path)
    except InputError:
        raise
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
        cause = f"it has no {error}" if isinstance(error, KeyError) else str(error)[:200]
        raise InputError(f"{path} is damaged, or not a shape model: {cause}.") from error


def is_json(path: PathLike) -> bool:
    return Path(path).suffix.lower() == ".json"


def parse_model(content: Any, path: PathLike) -> ShapeModel:
    sizes = {name: int(size) for name, size in content["Dimensions"].items()}
    if min(sizes.values()) < 1:
        raise ValueError("a dimension is below 1")
    counts = [sizes[f"Original{mode}Mode"] for mode in MODES]
    origin = numbers(content["ShapeSpace"]["Origin"]).reshape(sizes["VertexMode"]).reshape(-1, 3)
    mesh = checked_mesh(origin, np.array(content["ShapeSpace"]["Faces"], np.int64), path)
    core = numbers(content["CoreTensor"]).reshape(*(sizes[f"Truncated{mode}Mode"] for mode in MODES), -1)
    maps = []
    for axis, mode in enumerate(MODES):
        mean = numbers(content["MeanWeights"][f"{mode}Mode"]).reshape(core.shape[axis])
        if not len(mean) <= counts[axis] <= 10_000 or len(mean) > 1000:
            raise ValueError(f"{len(mean)} {mode.lower()} weights cannot come from {counts[axis]} samples")
        maps.append(standardising(mean, counts[axis]))
    core = np.einsum("ai,bj,ijv->abv", *maps, core, optimize=True).reshape(*map(len, maps), *origin.shape)
    core[0, 0] += origin
    # What follows are additions of ours, which the thesis's tools pass over.
    landmarks = {name: int(vertex) for name, vertex in content.get("Landmarks", {}).items()}
    if not all(0 <= vertex < len(origin) for vertex in landmarks.values()):
        raise ValueError("a landmark is not one of its vertices")
    parts = {}
    for name, part in content.get("Parts", {}).items():
        modes = np.tensordot(maps[0], numbers(part["Modes"]).reshape(maps[0].shape[1], -1, 3), 1)
        parts[name] = Part(modes, checked_mesh(modes[0], np.array(part["Faces"], np.int64), path).faces)
    traits = tuple(map(str, content.get("Traits", [])))
    terms = str(content.get("Terms") or "")
    return ShapeModel(core, facing_outward(mesh).faces, counts[0], counts[1], parts, landmarks, traits, terms)


def numbers(field: str | list[str]) -> Floats:
    values = (
        np.frombuffer(base64.b64decode(field), "<f8") if isinstance(field, str) else np.array(field, float)
    )
    if not np.isfinite(values).all():
        raise ValueError("some values are not numbers")
    return values


def standardising(mean: Floats, count: int) -> Floats:
    """The matrix that takes [1, *standard deviations] to the file's weights, keeping their order."""
    covariance = np.eye(len(mean)) - count * np.outer(mean, mean)
    if count * mean @ mean > 1.01:
        raise ValueError("its mean weights are too large for its number of samples")
    # The weight closest to constant is dropped if it follows from the others, as in an untruncated model.
    constant = np.abs(mean).argmax()
    order = [*np.delete(np.arange(len(mean)), constant), constant]
    rows = []
    for weight in order:  # a Cholesky factorisation that tolerates a zero pivot
        if covariance[weight, weight] > ROUNDING:
            rows.append(covariance[weight] / np.sqrt(covariance[weight, weight]))
            covariance = covariance - np.outer(rows[-1], rows[-1])
    return np.vstack([mean, *(row / np.sqrt(count) for row in rows)])


def write_yaml_model(path: PathLike, model: ShapeModel) -> None:
    counts = (model.speakers, model.poses)
    core = model.core.astype("<f8") * np.sqrt(model.speakers * model.poses)
    core[0, 0] = 0
    content = {
        "Dimensions": {
            **{f"Original{mode}Mode": count for mode, count in zip(MODES, counts, strict=True)},
            **{f"Truncated{mode}Mode": size for mode, size in zip(MODES, core.shape, strict=False)},
            "VertexMode": core[0, 0].size,
        },
        "MeanWeights": {
            f"{mode}Mode": [count**-0.5] + [0.0] * (size - 1)
            for mode, count, size in zip(MODES, counts, core.shape, strict=False)
        },
        "ShapeSpace": {"Origin": model.core[0, 0].ravel().tolist(), "Faces": model.faces.tolist()},
        "Landmarks": model.landmarks,
        "Traits": list(model.traits),
        "Terms": model.terms,
        "Parts": {
            name: {
                "Modes": (part.modes.astype("<f8") * np.sqrt(model.speakers)).astype("<f8").tobytes(),
                "Faces": part.faces.tolist(),
            }
            for name, part in model.parts.items()
        },
    }
    if is_json(path):
        content["CoreTensor"] = core.tobytes()
        write_text(path, json.dumps(content, default=lambda values: np.frombuffer(values, "<f8").tolist()))
        return
    # On one quoted line, as yaml-cpp writes it.
    tensor = f'CoreTensor: !!binary "{base64.b64encode(core.tobytes()).decode()}"\n'
    write_text(path, dump_yaml(content) + tensor)
