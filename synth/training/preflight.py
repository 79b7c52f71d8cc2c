"""Settings that would fail late in a run, tried before it starts."""

import json
import logging
from importlib import import_module
from pathlib import Path

from articulatory.core.errors import InputError
from articulatory.core.phones import FEATURES
from articulatory.shape.loading import load_shape
from articulatory.shape.mesh import MESH_SUFFIXES, read_mesh
from articulatory.shape.mouth import Mouth
from synth.corpora.corpus import only
from synth.folders import MODEL, Kind
from synth.models.context import CONTEXT
from synth.models.kinds import DESCRIPTION, find_trainer
from synth.models.settings import NetworkSettings
from synth.training.products import starting_point
from synth.training.settings import MotionSettings, Trained

log = logging.getLogger(__name__)


def check_start(kind: Kind, settings: Trained, out: Path) -> None:
    """The model to adapt must fit the networks that the settings describe, and outlive the run."""
    trainer, start = find_trainer(settings.model), starting_point(kind, settings, small=False)
    if not trainer.adapts and settings.start not in ("auto", "none"):
        log.warning("%s: the model %s adapts no other, so it is trained afresh.", kind, settings.model)
    if start is None:
        return
    if start.resolve() == (out / kind).resolve():
        raise InputError(f"{kind}.start is {start}, which this run would replace. Choose another --out.")
    if (stored := json.loads((start / MODEL / DESCRIPTION).read_bytes())["kind"]) != trainer.kind:
        raise InputError(
            f"{kind}.start: {start} is a model of kind {stored}, so {settings.model} cannot start from it. "
            f"Use --set {kind}.start=none."
        )
    if not trainer.section:
        features = len(CONTEXT if kind == "voice" else FEATURES)
        _try_weights(trainer(only(NetworkSettings, settings)), start / MODEL, features, kind == "voice")


def _try_weights(trainer: object, start: Path, features: int, durations: bool) -> None:
    import torch

    from synth.models.network.layers import Ensemble
    from synth.models.network.model import DURATION, TRAJECTORY
    from synth.models.network.trainer import NetworkTrainer
    from synth.onnx.export import adopt_weights

    if not isinstance(trainer, NetworkTrainer):
        return
    size = sum(stream["size"] for stream in json.loads((start / DESCRIPTION).read_bytes())["streams"])
    mean = torch.zeros(size * (3 if trainer.deltas else 1))
    members = [
        trainer.trajectory_network(features + 2, mean, mean + 1) for _ in range(trainer.settings.members)
    ]
    adopt_weights(Ensemble(members) if len(members) > 1 else members[0], start / TRAJECTORY)
    if durations:
        adopt_weights(trainer.duration_network(features), start / DURATION)


def check_motion(settings: MotionSettings) -> None:
    if settings.inversion:
        import_module("synth.training.inversion")  # says which extra is missing
    shape = load_shape(settings.shape)
    if settings.mouth and Mouth.load(settings.mouth).basis.shape != shape.core[0, 1:].shape:
        raise InputError(
            f"{settings.mouth} was not fitted with the shape model {settings.shape or 'built in'}."
        )
    if settings.palate and settings.palate.suffix.lower() in MESH_SUFFIXES:
        read_mesh(settings.palate)
