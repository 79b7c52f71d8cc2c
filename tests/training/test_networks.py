from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest
import torch

from articulatory.core.phones import features
from synth.models.interface import Example, Task
from synth.models.kinds import find_trainer
from synth.models.network import epochs, layers
from synth.models.network.model import NetworkModel, network_inputs
from synth.models.network.muon import orthogonalised
from synth.models.settings import NetworkSettings
from synth.onnx.export import adopt_weights, export
from synth.onnx.runtime import OnnxNetwork
from synth.streams import Stream

STREAMS = (Stream("level", 1),)
LEVELS = {"": 0.0, "a": 10.0, "s": -10.0, "m": 4.0}
FRAMES = {"": 10, "a": 24, "s": 16, "m": 12}


def train(task, folder, settings, model="network"):
    find_trainer(model)(settings).train(task, folder)


def example(seed, dropout=False):
    phones = ["", *np.random.default_rng(seed).choice(["a", "s", "m"], 12), ""]
    frames = np.array([FRAMES[phone] for phone in phones])
    level = np.repeat([LEVELS[phone] for phone in phones], frames)[:, None].astype(np.float32)
    if dropout:
        level[30:60] = np.nan
    return Example(np.stack([features(phone) for phone in phones]), frames, {"level": level})


@pytest.fixture
def task(monkeypatch):
    monkeypatch.setattr("synth.models.network.dnn.WIDTH", 32)
    return Task(STREAMS, [example(seed, seed < 3) for seed in range(20)], [example(50)], durations=True)


@pytest.mark.parametrize("model", ["network", "dnn"])
def test_a_network_learns_levels_and_durations_despite_dropouts(task, tmp_path, model):
    train(
        task,
        tmp_path,
        NetworkSettings(epochs=12, width=16, depth=1, dropout=0, learning_rate=0.03, weight_decay=0),
        model,
    )
    network, unseen = NetworkModel(tmp_path, STREAMS), example(99)
    error = network.generate(unseen.context, unseen.frames)["level"] - unseen.streams["level"]
    assert np.abs(error).mean() < 0.2 * unseen.streams["level"].std()
    assert np.allclose(network.durations(unseen.context)[1:-1] * 200, unseen.frames[1:-1], rtol=0.15)


def test_training_that_was_interrupted_ends_with_the_same_network(task, tmp_path, monkeypatch):
    settings = NetworkSettings(epochs=3, width=16, depth=1)
    for name in ("whole", "resumed"):
        (tmp_path / name).mkdir()
    train(task, tmp_path / "whole", settings)
    save, saves = torch.save, []

    def save_until_the_fifth(*arguments):
        saves.append(None)
        if len(saves) == 5:
            raise KeyboardInterrupt
        save(*arguments)

    monkeypatch.setattr(epochs.torch, "save", save_until_the_fifth)
    with pytest.raises(KeyboardInterrupt):
        train(task, tmp_path / "resumed", settings)
    train(task, tmp_path / "resumed", settings)
    assert len(saves) == 10  # three epochs for each of three networks, and the one that was lost
    assert (tmp_path / "resumed/trajectory.onnx").read_bytes() == (
        tmp_path / "whole/trajectory.onnx"
    ).read_bytes()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs the device that is always full")
def test_a_full_disk_during_training_is_reported_as_one(task, tmp_path, monkeypatch):
    monkeypatch.setattr(epochs, "replacing", lambda path: nullcontext(Path("/dev/full")))
    with pytest.raises(OSError, match="No space left"):
        train(task, tmp_path, NetworkSettings(epochs=1, width=16, depth=1))


def test_an_exported_network_computes_what_torch_does_at_any_length(tmp_path):
    def build():
        return layers.Convolutional(
            7, torch.zeros(3), torch.ones(3), width=16, depth=4, stride=2, dropout=0.1
        ).eval()

    def inputs(frames):
        return network_inputs(np.random.default_rng(0).random((len(frames), 5)), np.array(frames), 2)

    network, adopted = build(), build()
    for parameter in network.parameters():
        parameter.data += 0.05 * torch.randn_like(parameter)
    names = ["context", "phone", "position"]
    export(
        network,
        dict(zip(names, map(torch.from_numpy, inputs([9, 30, 11])), strict=True)),
        tmp_path / "a.onnx",
    )
    adopt_weights(adopted, tmp_path / "a.onnx")
    for frames in ([1], [4, 0, 7, 300, 2]):
        for twin in (network, adopted):
            expected = twin(*map(torch.from_numpy, inputs(frames))).detach().numpy()
            assert np.allclose(OnnxNetwork(tmp_path / "a.onnx")(*inputs(frames)), expected, atol=5e-3)


def test_an_orthogonalised_update_points_where_the_svd_does():
    matrix = torch.randn(40, 12, generator=torch.Generator().manual_seed(0))
    left, _, right = torch.linalg.svd(matrix, full_matrices=False)
    assert torch.linalg.matrix_norm(orthogonalised(matrix) - left @ right, 2) < 0.35
