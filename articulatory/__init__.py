"""Tongue geometry and movement, in mm and seconds, with x lateral, y backward and z up."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from articulatory.ema.reader import read_ema
    from articulatory.registration.register import register

__all__ = ["read_ema", "register"]
_HOMES = {"read_ema": "articulatory.ema.reader", "register": "articulatory.registration.register"}


def __getattr__(name: str) -> Any:
    """Imported on first use, so that speaking does not wait for them."""
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return resolve_name(f"{_HOMES[name]}:{name}")
