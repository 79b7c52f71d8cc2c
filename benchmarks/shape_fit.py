"""How closely a shape model fits real MRI-derived tongues that it was not built from.

Each speaker gets one rigid placement and one anatomy, each mesh a pose; nothing is scaled, and weights stay
within 3 standard deviations. Speaker01 is left out because six of his meshes were imputed.
"""

import argparse
from pathlib import Path

import numpy as np

from articulatory.shape.collection import read_collection
from articulatory.shape.loading import load_shape
from articulatory.shape.mesh import Mesh
from benchmarks.surfaces import distance_to_surface, fit_meshes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--shape", help="default: the built-in model")
    options = parser.parse_args()
    model, real = load_shape(options.shape), read_collection(options.data / "tongue-meshes")
    print("mean distance, mm   real to model   model to real   both")
    rows = []
    for speaker, shapes in zip(real.speakers[1:], real.shapes[1:], strict=True):
        targets = [Mesh(shape, real.faces) for shape in shapes]
        fitted = fit_meshes(model, targets, box=3).meshes(model)
        distances = [
            [distance_to_surface(one.vertices[::3], other).mean() for one, other in (pair, pair[::-1])]
            for pair in zip(targets, fitted, strict=True)
        ]
        rows.append(np.mean(distances, axis=0))
        print(f"{speaker:20}{rows[-1][0]:13.2f}{rows[-1][1]:16.2f}{rows[-1].mean():7.2f}", flush=True)
    mean = np.mean(rows, axis=0)
    print(f"{'all':20}{mean[0]:13.2f}{mean[1]:16.2f}{mean.mean():7.2f}")


if __name__ == "__main__":
    main()
