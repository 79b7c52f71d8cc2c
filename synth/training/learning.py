"""The stage that trains a trajectory model, of whichever kind and on whichever streams."""

import json
from inspect import getfile
from pathlib import Path

from synth.corpora.corpus import only
from synth.folders import Kind
from synth.models.interface import CURVES, Task
from synth.models.kinds import describe_model, find_trainer
from synth.models.settings import NetworkSettings
from synth.streams import Stream
from synth.training.dataset import Dataset
from synth.training.settings import Recipe
from synth.training.workspace import Workspace


def learn(
    workspace: Workspace,
    recipe: Recipe,
    kind: Kind,
    streams: tuple[Stream, ...],
    datasets: list[Dataset],
    *,
    model: str,
    durations: bool,
    start: Path | None = None,
) -> Path:
    """The folder of the model, trained on the first dataset and validated on the second."""
    trainer = find_trainer(model)
    # Only the model's own settings, so that a change to another does not train it again.
    own = (
        getattr(recipe, trainer.section) if trainer.section else only(NetworkSettings, getattr(recipe, kind))
    )
    source = model.rpartition(":")[0]
    code = source and Path(source if source.endswith(".py") else getfile(trainer))

    def train(folder: Path) -> None:
        task = Task(streams, datasets[0].examples(), datasets[1].examples(), durations, workspace.jobs)
        trainer(own).train(task, folder, start)
        describe_model(folder, trainer.kind, streams)

    name = model.rpartition(":")[2]
    return workspace.once(
        f"{kind}-model", train, key=(name, code, own, streams, datasets[:2], durations, start)
    )


def read_curves(model: Path) -> dict[str, dict]:
    """The learning curve of each network that predicts its streams; none for an HMM."""
    curves = json.loads((model / CURVES).read_bytes()) if (model / CURVES).exists() else {}
    return {name: curve for name, curve in curves.items() if "duration" not in name}
