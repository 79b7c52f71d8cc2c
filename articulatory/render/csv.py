"""Tables: coil positions and tract variables with a row for each frame, and one with a row for each phone."""

import csv
import io
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.timeline import Interval
from articulatory.core.timing import to_frames
from articulatory.tract.animation import Clip

BLOCK = 4096  # rows formatted in one operation, which is several times faster than row by row


def write(clip: Clip, path: Path) -> None:
    """Time in seconds, then x, y, z of each coil in mm."""
    coils = clip.tongue.coils()
    header = ["time", *(f"{coil}_{axis}" for coil in coils.coils for axis in "xyz")]
    table = np.column_stack([coils.times, coils.positions.reshape(len(coils.times), -1)])
    _write_rows(path, header, _numbers(table))


def write_tract(clip: Clip, path: Path) -> None:
    from articulatory.tract.measures import measure

    variables, times = measure(clip.tongue).variables, clip.tongue.times
    columns = (
        _numbers(times[:, None]),
        *(_labels(intervals, len(times)) for intervals in (clip.phones, clip.words)),
        _numbers(np.column_stack(list(variables.values())).round(3) + 0.0),  # which leaves no -0
    )
    _write_rows(path, ["time", "phone", "word", *variables], map(",".join, zip(*columns, strict=True)))


def write_phones(clip: Clip, path: Path) -> None:
    from articulatory.tract.landmarks import Gesture, gestures
    from articulatory.tract.measures import measure

    verdicts = clip.verdicts if clip.compared else ()
    if verdicts and clip.compared:
        clip = clip.compared
    made = measure(clip.tongue).articulations
    phones = clip.phones if clip.timeline.ipa and clip.phones else [None] * len(made)
    header = ["phone", "word", "start", "end", "stress", "time", "articulator", "place", "degree", "location"]
    header += ["airflow", "voiced", "caption", *Gesture._fields]
    rows = [
        [
            _text(each.label),
            _text(clip.words[phone.word].label) if phone and phone.word is not None else "",
            f"{each.start:.3f},{each.end:.3f}",
            str(phone.stress) if phone else "",
            f"{each.time:.3f},{each.articulator},{each.place}",
            f"{each.degree:.3f},{each.location:.3f}".replace("nan", "NaN"),
            each.airflow,
            str(int(each.voiced)) if phone else "",
            each.caption,
            gesture.signal,
            *(f"{value:.4f}".replace("nan", "NaN") for value in gesture[1:]),
        ]
        for phone, each, gesture in zip(phones, made, gestures(clip), strict=True)
        if phone is None or phone.label
    ]
    if verdicts:
        header += ["heard", "score", "outcome", "difference"]
        for row, each in zip(rows, verdicts, strict=True):
            row += [_text(each.heard), f"{each.score:.2f}", each.outcome, _text(each.difference)]
    _write_rows(path, header, map(",".join, rows))


def _write_rows(path: Path, header: list[str], rows: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(",".join(map(_text, header)) + "\n")
        file.writelines(f"{row}\n" for row in rows)


def _numbers(table: Floats) -> Iterable[str]:
    row = ",".join(["%.3f"] * table.shape[1]) + "\n"
    for start in range(0, len(table), BLOCK):
        block = table[start : start + BLOCK]
        text = row * len(block) % tuple(block.ravel().tolist())
        yield from text.replace("nan", "NaN").splitlines()  # the spelling that R and MATLAB read as a number


def _labels(intervals: Sequence[Interval], frames: int) -> list[str]:
    cells = np.full(frames, "", object)
    for each in intervals:
        cells[slice(*to_frames([each.start, each.end]).clip(0))] = _text(each.label)
    return cells.tolist()


def _text(label: str) -> str:
    """A cell that no spreadsheet takes for a formula."""
    if label.lstrip().startswith(("=", "+", "-", "@")):
        label = f"'{label}"
    cell = io.StringIO()
    csv.writer(cell).writerow([label, ""])
    return cell.getvalue().removesuffix(",\r\n")
