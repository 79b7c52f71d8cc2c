"""No GPU is needed: torch's `meta` device stands for one that lacks operations."""

import pytest
import torch

from articulatory.core.errors import InputError
from synth.models.network import devices


def failing_on_a_gpu(device):
    return torch.ones(3, device=device).cpu()


@pytest.mark.parametrize(
    ("gradient", "expected"),
    [
        (lambda device: torch.ones(3) + 0.001 * (device.type != "cpu"), "meta"),
        (lambda device: torch.ones(3) * (device.type == "cpu"), "cpu"),
        (lambda device: torch.ones(3) / (device.type == "cpu") * 0, "cpu"),
        (failing_on_a_gpu, "cpu"),
    ],
)
def test_a_gpu_is_used_only_if_it_agrees_with_the_cpu(monkeypatch, gradient, expected):
    monkeypatch.delenv(devices.VARIABLE, raising=False)
    monkeypatch.setattr(devices, "_gpu", lambda: torch.device("meta"))
    assert devices.choose_device(gradient).type == expected


def test_a_named_device_is_used_or_refused(monkeypatch):
    monkeypatch.setenv(devices.VARIABLE, "META")
    assert devices.choose_device(failing_on_a_gpu).type == "meta"
    monkeypatch.setenv(devices.VARIABLE, "gpu")
    with pytest.raises(InputError, match="TONGUESYNTH_DEVICE is 'gpu'"):
        devices.choose_device(failing_on_a_gpu)
