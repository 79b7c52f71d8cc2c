"""Speech, learning, and the front door of tonguesynth."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from articulatory.core.errors import EnvironmentFault, InputError
    from synth.synthesizer import Speech, Synthesizer

# Otherwise ONNX Runtime stores a device identifier and reports each session to its maker.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

__all__ = ["EnvironmentFault", "InputError", "Speech", "Synthesizer"]
_HOMES = dict.fromkeys(__all__[:2], "articulatory.core.errors") | dict.fromkeys(
    __all__[2:], "synth.synthesizer"
)


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `--help` and worker processes start quickly.
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
