"""The whole contour from three of its points, on real ultrasound tracings (Coretta 2018).

Each speaker's last 30 % of recordings are held out. Errors are mean distances in mm between corresponding
points of the 24, the three given ones included.
"""

import argparse
import time
from pathlib import Path

import numpy as np
from scipy.interpolate import CubicSpline

from articulatory.contour.adaptation import (
    adapt_to_contours,
    adapt_to_pellets,
    contour_transform,
    pellet_transform,
)
from articulatory.contour.model import LANDMARKS, ContourModel, pellets_at, train
from articulatory.contour.tracings import POINTS, Contours, read_contours
from articulatory.core.arrays import Floats
from articulatory.core.timing import FRAME_RATE
from articulatory.ema.recording import Recording
from articulatory.registration.calibration import calibrate
from articulatory.registration.tracking import Tracker
from articulatory.shape.mesh import Mesh
from articulatory.shape.midline import along, arc_lengths, midline
from articulatory.shape.model import built_in_shape
from articulatory.shape.mouth import placed

MATRIX, SHIFT = np.array([[1.1, -0.05], [-0.1, 1.2]]), np.array([10, -10])  # the talk's known transform
MISMATCHED = (4.2, 9.2, 14.2)
PLACES = np.arange(1, POINTS + 1)


def split(contours: Contours) -> tuple[Contours, Contours]:
    held_out = contours.recordings > np.quantile(np.unique(contours.recordings), 0.7)
    return contours[~held_out], contours[held_out]


def error(found: Floats, true: Floats) -> float:
    return np.linalg.norm(found - true, axis=2).mean()


def model_error(model: ContourModel, true: Floats, landmarks: tuple[float, ...] = LANDMARKS) -> float:
    return error(model.reconstruct(pellets_at(true, landmarks)), true)


def mesh_cuts(training: Floats, pellets: Floats) -> Floats:
    """The built-in 3D model, calibrated on training pellets, fitted to each frame and cut at its midline.

    Its 24 points lie along the cut, as far apart as the pellets imply.
    """
    training, pellets = (np.insert(points, 0, 0, axis=2) for points in (training, pellets))
    recording = Recording(("T1", "T2", "T3"), np.arange(len(training)) / FRAME_RATE, training, "ultrasound")
    mouth = calibrate([recording], built_in_shape()).mouth
    line = midline(Mesh(placed(mouth, np.linalg.inv(mouth.placement)).base, mouth.faces))
    poses, cuts = Tracker(mouth).fit(pellets, coherence=0), []
    for cut, given in zip(
        line @ mouth.base + np.tensordot(poses, line @ mouth.basis, 1), pellets, strict=True
    ):
        lengths = arc_lengths(cut)
        fine = np.linspace(0, lengths[-1], 500)
        at = fine[np.linalg.norm(along(cut, lengths, fine) - given[:, None], axis=2).argmin(axis=1)]
        cuts.append(along(cut, lengths, np.polyval(np.polyfit(LANDMARKS, at, 1), PLACES)))
    return np.array(cuts)[..., 1:]


def spread(contours: Contours, count: int) -> Contours:
    return contours[np.linspace(0, len(contours.points) - 1, count).astype(int)]


def compare(training: Contours, test: Floats, own: ContourModel, other: ContourModel) -> dict[str, float]:
    pellets, few = pellets_at(test, LANDMARKS), spread(training, 20)
    start = time.process_time()
    adapted = adapt_to_contours(other, few)
    middle = time.process_time()
    blind = adapt_to_pellets(other, pellets_at(training.points, LANDMARKS))
    seconds = {"P2 CPU s": middle - start, "P3 CPU s": time.process_time() - middle}
    return {
        "RBF": model_error(own, test),
        "spline": error(CubicSpline(LANDMARKS, pellets, axis=1)(PLACES), test),
        "3D cut": error(mesh_cuts(pellets_at(training.points, LANDMARKS), pellets), test),
        "P2, 20": model_error(adapted, test),
        "affine 20": model_error(other.seen_through(contour_transform(other, few.points)), test),
        "20 alone": model_error(train(few)[0], test),
        "P2, 3": model_error(adapt_to_contours(other, spread(training, 3)), test),
        "P3": model_error(blind, test),
        **seconds,
    }


def recover(own: ContourModel, adaptation: Floats, test: Floats) -> dict[str, float]:
    """The talk's experiment: the largest error in an entry of the matrix, and the contour error after it."""
    adaptation, test = adaptation @ MATRIX.T + SHIFT, test @ MATRIX.T + SHIFT
    truth = np.linalg.inv(MATRIX) @ np.column_stack([np.eye(2), -SHIFT])
    row = {"unadapted": model_error(own, test), "true map": model_error(own.seen_through(truth), test)}
    for name, landmarks in (("matched", LANDMARKS), ("mismatched", MISMATCHED)):
        pellets = pellets_at(adaptation, landmarks)
        matrix = np.linalg.inv(pellet_transform(own, pellets)[0][:, :2])
        row[name] = model_error(adapt_to_pellets(own, pellets), test, landmarks)
        row[f"A {name[:3]}."] = np.abs(matrix - MATRIX).max()
    return row


def show(title: str, rows: dict[str, dict[str, float]]) -> None:
    names = list(next(iter(rows.values())))
    rows = rows | {"mean": {name: np.mean([row[name] for row in rows.values()]) for name in names}}
    print(f"\n{title}\n{'':5}" + "".join(f"{name:>11}" for name in names))
    for speaker, row in rows.items():
        print(f"{speaker:5}" + "".join(f"{value:11.2f}" for value in row.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--export", choices=("tongue-cart", "vowel-series"), default="tongue-cart")
    options = parser.parse_args()
    paths = sorted(options.data.glob(f"ultrasound/*-{options.export}.tsv"))
    splits = {path.name[:4]: split(read_contours([path])) for path in paths}
    models = [train(training)[0] for training, _ in splits.values()]
    methods, seen, unseen = {}, {}, {}
    for index, (speaker, (training, test)) in enumerate(splits.items()):
        methods[speaker] = compare(training, test.points, models[index], models[index - 1])
        seen[speaker] = recover(models[index], training.points, test.points)
        unseen[speaker] = recover(models[index], test.points, test.points)
    show("Methods; adaptation starts from the speaker before", methods)
    show("A known transform, from the pellets of the training recordings", seen)
    show("A known transform, from the pellets of the held-out recordings", unseen)


if __name__ == "__main__":
    main()
