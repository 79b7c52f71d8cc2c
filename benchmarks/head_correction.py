"""Head correction on the real NDI Wave recording, whose sensors 4, 9 and 10 sit on the head."""

import argparse
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from articulatory import read_ema
from articulatory.core.arrays import Floats
from articulatory.core.timing import FRAME_RATE
from articulatory.ema.head import coil_indices, find_head_frame
from articulatory.ema.preprocessing import prepare

REFERENCE = ("4", "9", "10")
AT_REST = 0.4  # s before the head starts to swing


def movement(positions: Floats) -> float:
    """mm RMS of (frames, coils, 3) from each coil's mean."""
    return float(np.sqrt(np.nanvar(positions, axis=0).sum(axis=1).mean()))


def rigid_floor(positions: Floats) -> float:
    """The least RMS that any rigid correction can leave: it cannot change the distance between two coils."""
    pairs = list(combinations(positions.swapaxes(0, 1), 2))
    variances = [np.nanvar(np.linalg.norm(one - other, axis=1)) for one, other in pairs]
    return float(np.sqrt(sum(variances))) / positions.shape[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    raw = read_ema(parser.parse_args().data / "ema/ndi-wave/human_test_with_6dref_000.tsv")
    head, at = find_head_frame(raw, REFERENCE), coil_indices(raw, REFERENCE)
    before, after = prepare(raw).positions[:, at], prepare(raw, head=head).positions
    print("reference coils, mm RMS   before    after    least that is possible")
    for name, frames in (
        ("whole recording", slice(None)),
        ("head at rest", slice(round(AT_REST * FRAME_RATE))),
    ):
        figures = movement(before[frames]), movement(after[frames, at]), rigid_floor(before[frames])
        print(f"{name:23}", *(f"{figure:8.2f}" for figure in figures))
    print(f"frames dropped as mistracked: {np.isnan(after[:, at]).any(axis=(1, 2)).mean():.1%}")

    waves = np.sin(2 * np.pi * raw.times[:, None] * [0.4, 0.9, 1.7])
    turns = Rotation.from_rotvec(15 * waves, degrees=True).as_matrix()
    shaken = replace(raw, positions=raw.positions @ turns + 30 * waves[:, None, ::-1])
    added = np.sqrt(np.nanmean(((shaken.positions - raw.positions)[:, at] ** 2).sum(axis=2)))
    left = np.nanmax(np.linalg.norm(prepare(shaken, head=head).positions - after, axis=2))
    print(f"an added movement of {added:.0f} mm RMS leaves at most {left:.1e} mm in any coil")


if __name__ == "__main__":
    main()
