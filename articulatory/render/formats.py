"""The table of output formats. A file's suffix picks the writer, which is imported only when it is used."""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Literal, NamedTuple, TypeAlias

from articulatory.core.errors import InputError, naming, needing_extras
from articulatory.core.files import PathLike, replacing

Result: TypeAlias = Literal["clip", "contours"]


class Format(NamedTuple):
    """A writer is named as "module:function", and takes the result and the path."""

    media_type: str
    clip: str = ""  # writes a Clip
    contours: str = ""  # writes a Reconstruction
    extra: str = ""  # that the writers need. The server offers only formats that need none
    download: bool = False  # whether the studio has a button for it
    named: bool = False  # whether the writer also takes the file's name, which a draft lacks


_CLIP, _CONTOURS = "articulatory.render.{}:write".format, "articulatory.contour.outputs:write_{}".format
FORMATS = {
    ".wav": Format("audio/wav", _CLIP("wav"), download=True),
    ".TextGrid": Format("text/plain", _CLIP("textgrid"), download=True),
    ".csv": Format("text/csv", _CLIP("csv"), _CONTOURS("table")),
    ".tract.csv": Format("text/csv", "articulatory.render.csv:write_tract", download=True),
    ".phones.csv": Format("text/csv", "articulatory.render.csv:write_phones", download=True),
    ".npz": Format("application/zip", _CLIP("npz"), _CONTOURS("npz")),
    ".mat": Format("application/x-matlab-data", "articulatory.render.coils:write_mview", named=True),
    ".ema": Format("application/octet-stream", "articulatory.render.coils:write_ema"),
    ".glb": Format("model/gltf-binary", _CLIP("avatar.dressing"), download=True),
    ".mouth.glb": Format("model/gltf-binary", "articulatory.render.avatar.dressing:write_mouth"),
    ".json": Format("application/json", _CLIP("avatar.lipsync"), download=True),
    ".rhubarb.json": Format("application/json", _CLIP("avatar.visemes") + "_rhubarb", named=True),
    ".html": Format("text/html", _CLIP("page"), download=True),
    ".mp4": Format("video/mp4", _CLIP("video"), _CONTOURS("video"), extra="video"),
    ".png": Format("image/png", _CLIP("figure"), _CONTOURS("plot"), download=True),
    ".svg": Format("image/svg+xml", _CLIP("figure"), _CONTOURS("plot"), download=True),
    ".pdf": Format("application/pdf", contours=_CONTOURS("plot")),
}


def suffixes(result: Result = "clip") -> list[str]:
    return [suffix for suffix, each in FORMATS.items() if getattr(each, result)]


def format_suffix(path: Path, result: Result = "clip") -> str:
    """The longest suffix in the table that ends the name; "" if none does."""
    fitting = [suffix for suffix in suffixes(result) if path.name.lower().endswith(suffix.lower())]
    return max(fitting, key=len, default="")


def writer(path: Path, result: Result = "clip") -> Callable[[Any, Path], None]:
    """By the longest suffix that fits. Call it early, so that no work is spent on an unwritable file."""
    if not (suffix := format_suffix(path, result)):
        known = " ".join(suffixes(result))
        raise InputError(f"{path}: the name must end in one of {known}, which picks the format.")
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file to write.")
    chosen = FORMATS[suffix]
    with needing_extras(chosen.extra):
        write = resolve_name(getattr(chosen, result))
    return partial(write, name=path.stem) if chosen.named else write


def save(content: object, path: PathLike, result: Result = "clip") -> None:
    write = writer(Path(path), result)
    if getattr(content, "head", None) and Path(path).suffix.lower() in (".mp4", ".png", ".svg"):
        logging.getLogger(__name__).warning(f"{path} shows the average face. Your head is in .glb and .html.")
    with naming(path), replacing(path) as draft:
        write(content, draft)
