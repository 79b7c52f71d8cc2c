"""Which processor trains a network, and in which precision."""

import logging
import os
from collections.abc import Callable
from functools import cache

import torch

from articulatory.core.errors import InputError

VARIABLE = "TONGUESYNTH_DEVICE"
TOLERANCE = 0.1  # of a gradient's length; a GPU's own rounding makes far less

_warn_once = cache(logging.getLogger(__name__).warning)


def choose_device(gradient: Callable[[torch.device], torch.Tensor]) -> torch.device:
    """The one that the user names, else a GPU on which `gradient` comes out as on the CPU, else the CPU.

    torch offers GPUs that its build has no code for, and Apple's lack some operations.
    """
    cpu = torch.device("cpu")
    if named := os.environ.get(VARIABLE):
        try:
            return torch.zeros(1, device=named.lower()).device
        except (RuntimeError, AssertionError, ImportError) as error:
            raise InputError(f"{VARIABLE} is {named!r}, which torch cannot use here. Try cpu.") from error
    if not (gpu := _gpu()):
        return cpu
    expected = gradient(cpu)
    try:
        if (gradient(gpu) - expected).norm() <= TOLERANCE * expected.norm():
            return gpu
        cause = "its results differ from the CPU's"
    except (RuntimeError, TypeError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
    _warn_once(f"The GPU ({gpu.type}) cannot train this network, so the CPU does: {cause}.")
    return cpu


def _gpu() -> torch.device | None:
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps") if torch.backends.mps.is_available() else None


def has_bfloat16(device: torch.device) -> bool:
    """In hardware. Emulated, it is slower than 32 bits."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    capabilities: dict = getattr(torch.cpu, "get_capabilities", dict)()  # which an older torch does not tell
    return device.type == "cpu" and bool(capabilities.get("avx512_bf16"))
