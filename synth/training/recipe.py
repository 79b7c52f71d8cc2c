"""Reading a recipe: a TOML file, the recipe it is based on, and changes from the command line."""

import dataclasses
import difflib
import json
import os
import tomllib
from collections.abc import Iterator, Sequence
from os.path import exists, expanduser, isfile
from pathlib import Path
from typing import Any, TypeAlias

from pydantic import TypeAdapter, ValidationError

from articulatory.core.errors import InputError
from articulatory.core.files import PathLike, read_text
from synth.alignment.kinds import choose_aligner
from synth.models.kinds import MODELS, find_trainer
from synth.training.settings import Recipe

Change: TypeAlias = tuple[str, Any, Path]  # a dotted key, its value, and the folder that paths start from

_PACKAGE = Path(__file__).parents[1]
# Inside the package in a wheel, beside it in a checkout.
RECIPES = _PACKAGE / "recipes" if (_PACKAGE / "recipes").is_dir() else _PACKAGE.parent / "recipes"
_DEFAULTS = dataclasses.asdict(Recipe())
_KEYS = [f"{section}.{name}" for section, settings in _DEFAULTS.items() for name in settings]
_PATHS = {
    "corpus.lexicon",
    "corpus.bite_plane",
    "motion.shape",
    "motion.palate",
    "motion.mouth",
    "simulation.sentences",
    "split.test_list",
    "split.validation_list",
    "split.training_list",
}
_MARKS = {"start": "/", "model": ".py:"}  # that make a path of what is otherwise a name


def built_in_recipes() -> dict[str, Path]:
    return {path.parent.name: path for path in sorted(RECIPES.glob("*/recipe.toml"))}


def load_recipe(source: PathLike | None, changes: Sequence[str] = ()) -> Recipe:
    """`source` is a built-in name, a TOML file or a run's recipe.json, and each change is `key=value`.

    A key without its section, such as `model`, is set in every section that has it.
    """
    values = dataclasses.asdict(Recipe())
    for key, value, folder in [
        *(_read(str(source), Path(), ()) if source is not None else ()),
        *map(_parse, changes),
    ]:
        _apply(values, key, value, folder)
    try:
        recipe = TypeAdapter(Recipe).validate_python(values)
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ").replace("Input should", "should").rstrip(".")
        given = "" if first["type"] == "value_error" else f", not {first['input']!r}"
        raise InputError(f"the setting {'.'.join(map(str, first['loc'][:2]))}: {cause}{given}.") from error
    choose_aligner(recipe.align.aligner, recipe.corpus.language)
    for model in {recipe.voice.model, recipe.motion.model} - MODELS.keys():
        find_trainer(model)
    return recipe


def _read(source: str, folder: Path, parents: tuple[Path, ...]) -> Iterator[Change]:
    if not isfile(path := built_in_recipes().get(source, folder / source)):  # noqa: PTH113
        raise InputError(
            f"there is no recipe {source!r}. Give a TOML file or one of: {', '.join(built_in_recipes())}."
        )
    if (path := path.resolve()) in parents:
        raise InputError(f"{path} is its own base.")
    try:
        table = (json if path.suffix == ".json" else tomllib).loads(read_text(path))
    except (ValueError, RecursionError) as error:
        if path.suffix == ".json":
            raise InputError(f"{path} is not valid JSON: {error}.") from error
        raise InputError(
            f"{path} is not valid TOML: {error}. Text needs straight quotes, and paths need /."
        ) from error
    if not isinstance(table, dict):
        raise InputError(f"{path} is not a recipe.")
    if "base" in table:
        yield from _read(str(table.pop("base")), path.parent, (*parents, path))
    for key, value in table.items():
        if key in _DEFAULTS and isinstance(value, dict):
            yield from ((f"{key}.{name}", setting, path.parent) for name, setting in value.items())
        else:
            yield key, value, path.parent


def _parse(change: str) -> Change:
    key, equals, text = (part.strip() for part in change.partition("="))
    if not equals:
        raise InputError(f"--set takes key=value, not {change!r}.")
    # Anything else stays text: validation turns it into the number or flag that its setting is.
    if text.startswith(("{", "[", '"')):
        try:
            return key, tomllib.loads(f"value = {text}")["value"], Path()
        except (ValueError, RecursionError) as error:
            raise InputError(f"--set {key}: {text} is not a TOML value.") from error
    return key, text, Path()


def _apply(values: dict[str, dict[str, Any]], key: str, value: Any, folder: Path) -> None:
    matches = [known for known in _KEYS if key in (known, known.partition(".")[2])]
    for known in matches:
        section, name = known.split(".")
        is_path = isinstance(value, str) and (
            known in _PATHS or (name in _MARKS and _MARKS[name] in value.replace(os.sep, "/"))
        )
        values[section][name] = str(folder.absolute() / expanduser(value)) if is_path else value  # noqa: PTH111
        if known in _PATHS and value is not None and not exists(str(values[section][name])):  # noqa: PTH110
            raise InputError(f"the setting {known}: {values[section][name]} does not exist.")
    if matches:
        return
    table, _, entry = key.removeprefix("corpus.").partition(".")
    if isinstance(values["corpus"].get(table), dict):  # one entry of a table, as in phones.ax=ə
        values["corpus"][table] = values["corpus"][table] | {entry: value}
        return
    close = difflib.get_close_matches(key, _KEYS + [known.partition(".")[2] for known in _KEYS], 1)
    hint = f"Did you mean {close[0]}?" if close else "docs/reference/settings.md lists them."
    raise InputError(f"there is no setting {key!r}. {hint}")
