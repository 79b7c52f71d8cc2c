"""How well a few coils give the whole tongue of a speaker who is not in the model (thesis, section 7.2).

Each of speakers 02 to 11 is left out in turn. The coils are vertices of their 13 real meshes: y and z on the
midline, x too at the sides. The fit is that of `register` with its defaults, given the vertices.
"""

import argparse
from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.registration.fitting import ANYWHERE, FACE_SPREAD
from articulatory.registration.likelihood import Anchor
from articulatory.registration.regions import Region, coil_regions
from articulatory.registration.speaker import fit_speaker
from articulatory.registration.tracking import Tracker
from articulatory.shape.collection import read_collection
from articulatory.shape.hosvd import build_model
from articulatory.shape.model import ShapeModel
from articulatory.shape.mouth import moved

MIDLINE = {"T1": 2544, "T2": 2069, "T3": 1250}
FURTHER = {"T4": 0.0, "TL": 15.0, "TR": -15.0}  # mm to the left; each goes to its usual place
LAYOUTS = ("T1 T3", "T1 T2 T3", "T1 T2 T3 T4", "T1 T2 T3 TL TR")


def vertex_error(shape: ShapeModel, meshes: Floats, coils: dict[str, int], spread: float) -> float:
    positions = meshes[:, list(coils.values())]
    positions[:, [coil not in ("TL", "TR") for coil in coils], 0] = 0
    regions = {coil: Region(np.array([at]), np.zeros(1), np.zeros(1)) for coil, at in coils.items()}
    tongue, to_model = fit_speaker(
        shape, positions, regions, Anchor(np.zeros(3), np.zeros(3), np.full(3, spread))
    )
    pose = Tracker(tongue).fit(moved(positions, to_model), coherence=0)
    return np.linalg.norm(moved(tongue.vertices(pose), np.linalg.inv(to_model)) - meshes, axis=2).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    real = read_collection(parser.parse_args().data / "tongue-meshes")
    print(
        f"{'mean vertex error, mm':22}{'mean shape':>16}",
        *(f"{name:>16}" for name in (*LAYOUTS, "3, origin unknown")),
    )
    rows = []
    for speaker in range(1, len(real.speakers)):
        shape, meshes = build_model(np.delete(real.shapes, speaker, 0), real.faces), real.shapes[speaker]
        at = MIDLINE | {coil: region.vertices[0] for coil, region in coil_regions(shape, FURTHER).items()}
        row = [
            vertex_error(shape, meshes, {coil: at[coil] for coil in each.split()}, FACE_SPREAD)
            for each in LAYOUTS
        ]
        baseline = np.linalg.norm(shape.core[0, 0] - meshes, axis=2).mean()
        rows.append([baseline, *row, vertex_error(shape, meshes, MIDLINE, ANYWHERE)])
        print(f"{real.speakers[speaker]:21}", *(f"{error:16.2f}" for error in rows[-1]), flush=True)
    print(f"{'all':21}", *(f"{error:16.2f}" for error in np.mean(rows, axis=0)))


if __name__ == "__main__":
    main()
