"""Opening and saving a shape model in whichever form the user names."""

from pathlib import Path

from articulatory.core.errors import InputError
from articulatory.core.files import PathLike
from articulatory.shape.model import ShapeModel, built_in_shape

MODEL_SUFFIXES = (".npz", ".yaml", ".yml")


def load_shape(path: PathLike | None) -> ShapeModel:
    """An .npz model, one in the thesis's YAML, the one in a motion folder, or for None the built-in one."""
    if path is None:
        return built_in_shape()
    path = Path(path)
    if path.is_dir():
        if not (path / "shape.npz").exists():
            raise InputError(f"{path} holds no shape.npz. To make a model of meshes, run `shape build`.")
        return ShapeModel.load(path / "shape.npz")
    if model_suffix(path) == ".npz":
        return ShapeModel.load(path)
    from articulatory.shape.yaml_model import read_yaml_model

    return read_yaml_model(path)


def save_shape(model: ShapeModel, path: PathLike) -> None:
    if model_suffix(path) == ".npz":
        model.save(path)
    else:
        from articulatory.shape.yaml_model import write_yaml_model

        write_yaml_model(path, model)


def model_suffix(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in MODEL_SUFFIXES:
        raise InputError(f"{path}: a shape model is an .npz or .yaml file.")
    return suffix
