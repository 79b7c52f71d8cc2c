"""The table of models. A stored model names its kind, so opening one runs no code of its author's."""

import json
from dataclasses import asdict
from pathlib import Path
from pkgutil import resolve_name
from runpy import run_path
from typing import NamedTuple

from articulatory.core.errors import InputError
from articulatory.core.files import write_text
from synth.models.interface import Trainer, TrajectoryModel
from synth.streams import Stream

DESCRIPTION = "model.json"


class ModelKind(NamedTuple):
    title: str
    trainer: str  # a Trainer, as "module:Class"
    model: str  # a TrajectoryModel, made from its folder and its streams


_NETWORK = "synth.models.network.model:NetworkModel"
MODELS = {
    "hmm": ModelKind("HMM", "synth.models.hmm.training:HmmTrainer", "synth.models.hmm.model:Hmm"),
    "dnn": ModelKind("thesis DNN", "synth.models.network.dnn:DnnTrainer", _NETWORK),
    "network": ModelKind("default network", "synth.models.network.trainer:NetworkTrainer", _NETWORK),
}


def find_trainer(name: str) -> type[Trainer]:
    """By its name in MODELS, or a user's own as "package.module:Class" or "file.py:Class"."""
    if name in MODELS:
        return resolve_name(MODELS[name].trainer)
    source, _, title = name.rpartition(":")
    try:
        found = run_path(source)[title] if source.endswith(".py") else source and resolve_name(name)
    except (ImportError, OSError, SyntaxError, AttributeError, KeyError, ValueError) as error:
        raise InputError(f"the model {name!r} cannot be loaded ({error!r}).") from error
    if not (isinstance(found, type) and issubclass(found, Trainer) and getattr(found, "kind", "") in MODELS):
        known = ", ".join(map(repr, MODELS))
        raise InputError(f"there is no model {name!r}. Choose {known}, or a Trainer as 'file.py:Class'.")
    return found


def describe_model(folder: Path, kind: str, streams: tuple[Stream, ...]) -> None:
    write_text(folder / DESCRIPTION, json.dumps({"kind": kind, "streams": list(map(asdict, streams))}))


def load_model(folder: Path) -> TrajectoryModel:
    description = json.loads((folder / DESCRIPTION).read_bytes())
    streams = tuple(Stream(**stream) for stream in description["streams"])
    return resolve_name(MODELS[description["kind"]].model)(folder, streams)
