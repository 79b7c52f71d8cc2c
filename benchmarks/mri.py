"""Extraction from simulated scans of real tongue meshes, with the built-in tongue as template.

The settings were chosen on speakers 02 to 05. The error is the mean distance between the whole surfaces,
taken both ways, so it includes what no scan shows and any difference in where the meshes end.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

from articulatory.mri.extraction import as_collection, bootstrap, extract
from articulatory.mri.observation import Settings
from articulatory.mri.segmentation import METHODS
from articulatory.mri.study import find_samples
from articulatory.mri.templates import tongue_template
from articulatory.shape.collection import read_collection
from articulatory.shape.mesh import Mesh, vertex_normals
from articulatory.shape.mouth import moved
from benchmarks.simulated_mri import Head, write_scan
from benchmarks.surfaces import distance_to_surface

PHONES = ("a", "i", "ɛ", "o", "u", "s", "ʃ")  # the palate is marked on the first


def surface_error(one: Mesh, other: Mesh) -> float:
    return np.mean([distance_to_surface(a.vertices[::3], b).mean() for a, b in ((one, other), (other, one))])


def top_error(found: Mesh, true: Mesh) -> float:
    """From the true surface that faces up, palate contact included."""
    return distance_to_surface(
        true.vertices[vertex_normals(true.vertices, true.faces)[:, 2] > 0.5], found
    ).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--speakers", type=int, nargs="+", default=range(6, 12))
    parser.add_argument("--voxels", type=float, nargs="+", default=(1.2, 1.6))
    parser.add_argument("--segmentation", choices=METHODS, default=Settings().segmentation)
    options = parser.parse_args()
    real, settings = (
        read_collection(options.data / "tongue-meshes"),
        Settings(options.segmentation, bootstrap=0),
    )
    for spacing in options.voxels:
        truth, motions = {}, {}
        with tempfile.TemporaryDirectory() as folder:
            for speaker in options.speakers:
                random = np.random.default_rng([speaker, round(10 * spacing)])
                tongues = [Mesh(shape, real.faces) for shape in real.shapes[speaker - 1]]
                head = Head.around(tongues, random)
                for phone in PHONES:
                    tongue, path = tongues[real.phones.index(phone)], Path(folder, f"{speaker}_{phone}.nii")
                    motions[path] = write_scan(path, head, tongue, spacing, random, mark_palate=phone == "a")
                    truth[path] = Mesh(moved(tongue.vertices, motions[path]), real.faces)
            start = time.process_time()
            rounds = [extract(find_samples(Path(folder)), tongue_template(), settings)]
        model = as_collection(rounds[0]).model()
        rounds.append([bootstrap(result, model, settings) for result in rounds[0]])
        seconds = (time.process_time() - start) / len(truth)
        print(f"{spacing} mm voxels, {len(truth)} scans, {seconds:.1f} s CPU each")
        for count, results in enumerate(rounds):
            errors = np.array([surface_error(result.tongue, truth[result.sample.path]) for result in results])
            print(
                f"  {count} rounds: mean {errors.mean():.2f} mm = {errors.mean() / spacing:.2f} voxel, "
                f"worst speaker {errors.reshape(-1, len(PHONES)).mean(axis=1).max() / spacing:.2f} voxel, "
                f"worst scan {errors.max() / spacing:.2f} voxel"
            )
        top = np.mean([top_error(result.tongue, truth[result.sample.path]) for result in rounds[-1]])
        print(f"  upper surface alone: {top:.2f} mm")
        centres = np.array(
            [moved(np.array([0, 35, -15]), one.to_model @ motions[one.sample.path]) for one in rounds[0]]
        )
        centres = centres.reshape(-1, len(PHONES), 3)
        left = np.linalg.norm(centres - centres.mean(axis=1, keepdims=True), axis=2).mean()
        print(f"  head motion left at the tongue's centre: {left:.2f} mm", flush=True)


if __name__ == "__main__":
    main()
