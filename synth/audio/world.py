"""pyworld's compiled module, without the package around it.

That package imports pkg_resources only to tell its version, and setuptools no longer has pkg_resources.
"""

from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import Any


def _load() -> Any:
    package = find_spec("pyworld")
    compiled = package and PathFinder.find_spec("pyworld.pyworld", package.submodule_search_locations)
    if not (compiled and compiled.loader):
        raise ModuleNotFoundError("No module named 'pyworld'", name="pyworld")
    compiled.loader.exec_module(module := module_from_spec(compiled))
    return module


pyworld = _load()
