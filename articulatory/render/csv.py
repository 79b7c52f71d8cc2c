"""Coil positions as a table: time in seconds, then x, y, z of each coil in mm."""

import csv
from pathlib import Path

import numpy as np

from articulatory.tract.animation import Clip

BLOCK = 4096  # rows formatted in one operation, which is several times faster than row by row


def write(clip: Clip, path: Path) -> None:
    coils = clip.tongue.coils()
    header = ["time", *(f"{coil}_{axis}" for coil in coils.coils for axis in "xyz")]
    table = np.column_stack([coils.times, coils.positions.reshape(len(coils.times), -1)])
    row = ",".join(["%.3f"] * len(header)) + "\n"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, lineterminator="\n").writerow(header)
        for start in range(0, len(table), BLOCK):
            block = table[start : start + BLOCK]
            text = row * len(block) % tuple(block.ravel().tolist())
            file.write(text.replace("nan", "NaN"))  # the spelling that R and MATLAB read as a number
