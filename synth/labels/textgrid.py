"""Praat TextGrids, long or short."""

import re
from typing import Any

from articulatory.core.errors import InputError
from articulatory.core.timeline import Phone
from synth.labels.tiers import Tier

# praatio takes `item [` or `xmin =` in a label for the file's own, so these marks pass it in disguise.
_MARKS, _DISGUISES = "[=", "\ufdd0\ufdd1"


def parse_textgrid(text: str) -> list[Tier]:
    """Every tier, so that they keep Praat's numbers. One of points has no intervals."""
    from praatio.utilities.errors import PraatioException
    from praatio.utilities.textgrid_io import parseTextgridStr

    # praatio finds the header's fields by line number, and needs the last line to end.
    lines = [_disguised(line.strip()) for line in text.split("\n") if line.strip()]
    try:
        grid = parseTextgridStr("\n".join([*lines[:2], "", *map(_plain_number, lines[2:]), ""]), True)
        tiers = [Tier(_plain(tier["name"]), _intervals(tier)) for tier in grid["tiers"]]
        counted = [
            one for one, tier in zip(tiers, grid["tiers"], strict=True) if tier["class"] == "IntervalTier"
        ]
    except (PraatioException, ValueError, IndexError, KeyError) as error:
        raise InputError("it is damaged, or not a TextGrid. Save it from Praat as a text file.") from error
    stated = re.findall(r'(?<!")"IntervalTier".*\n.*\n.*\n.*\n\D*(\d{1,9})', "\n".join(lines))
    for (name, tier), count in zip(counted, stated, strict=False):
        if len(tier) < int(count):
            raise InputError(f"it is cut short: the tier {name!r} has {len(tier)} of its {count} intervals.")
    size = re.search(r"<exists>\s+(?:size ?= ?)?(\d{1,9})", text)
    if size and len(tiers) < int(size[1]):
        raise InputError(f"it is cut short: it has {len(tiers)} of its {size[1]} tiers.")
    return tiers


def _intervals(tier: dict[str, Any]) -> tuple[Phone, ...]:
    entries = tier["entries"] if tier["class"] == "IntervalTier" else []
    return tuple(
        Phone(_plain(" ".join(label.split())), float(start), float(end)) for start, end, label in entries
    )


def _disguised(line: str) -> str:
    field, quote, label = line.partition('"')
    return field + quote + label.translate(str.maketrans(_MARKS, _DISGUISES)) if label else line


def _plain(label: str) -> str:
    return label.translate(str.maketrans(_DISGUISES, _MARKS))


def _plain_number(line: str) -> str:
    """praatio reads neither the exponents that Praat writes for tiny times nor decimal commas."""
    number = re.fullmatch(r"((?:xmin|xmax|number) ?= ?)?(-?\d+(?:,\d+|(?:\.\d+)?e-\d+))", line)
    return f"{number[1] or ''}{float(number[2].replace(',', '.')):.9f}" if number else line
