"""Opening and saving a shape model in whichever form the user names."""

from dataclasses import replace
from pathlib import Path

from articulatory.core.errors import InputError
from articulatory.core.files import PathLike
from articulatory.shape.mesh import Mesh
from articulatory.shape.model import ShapeModel, built_in_shape

MODEL_SUFFIXES = (".npz", ".yaml", ".yml", ".json")
THESIS_AXES = "back,down,right"  # of its templates, and so of models made from them


def load_shape(path: PathLike | None) -> ShapeModel:
    """An .npz model, one in the thesis's YAML or JSON, a motion folder's, or for None the built-in one."""
    if path is None:
        return built_in_shape()
    path = Path(path)
    if path.is_dir():
        if not (path / "shape.npz").exists():
            raise InputError(f"{path} holds no shape.npz. To make a model of meshes, run `shape build`.")
        return ShapeModel.load(path / "shape.npz")
    if model_suffix(path) == ".npz":
        return _upright(ShapeModel.load(path), path)
    from articulatory.shape.yaml_model import read_yaml_model

    return _upright(read_yaml_model(path), path)


def _upright(model: ShapeModel, path: Path) -> ShapeModel:
    """The model in mm and our axes, to which it is turned if it is in the thesis's."""
    from articulatory.ema.axes import axes_matrix
    from articulatory.shape.collection import check_size, frame_fault

    check_size(model.core[0, 0], path)
    if not (fault := frame_fault(Mesh(model.core[0, 0], model.faces))):
        return model
    turn = axes_matrix(THESIS_AXES).astype(model.core.dtype)
    if frame_fault(Mesh(model.core[0, 0] @ turn, model.faces)):
        raise InputError(
            f"{path}: {fault}. A model must have x left, y back and z up, or the thesis's x back and y down."
        )
    parts = {name: replace(part, modes=part.modes @ turn) for name, part in model.parts.items()}
    return replace(model, core=model.core @ turn, parts=parts)


def save_shape(model: ShapeModel, path: PathLike) -> None:
    if model_suffix(path) == ".npz":
        model.save(path)
    else:
        from articulatory.shape.yaml_model import write_yaml_model

        write_yaml_model(path, model)


def model_suffix(path: PathLike) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in MODEL_SUFFIXES:
        raise InputError(f"{path}: a shape model is an .npz, .yaml or .json file.")
    return suffix
