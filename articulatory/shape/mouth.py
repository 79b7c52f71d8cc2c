"""One speaker's mouth: a shape model with its anatomy frozen, placed where their coils were recorded."""

from dataclasses import dataclass, field, replace

import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.core.errors import InputError
from articulatory.core.files import PathLike, read_arrays, write_arrays
from articulatory.ema.recording import FACE_COILS
from articulatory.shape.mesh import Mesh
from articulatory.shape.model import named
from articulatory.shape.stored import MOUTH, check_arrays

PARTS = (
    "palate", "upper_teeth", "lower_teeth", "upper_lip", "lower_lip",
    "upper_gum", "lower_gum", "nasal_floor", "pharynx",
)  # fmt: skip
# The face coil that carries each moving part.
CARRIERS = {"lower_teeth": "jaw", "lower_gum": "jaw", "upper_lip": "upperlip", "lower_lip": "lowerlip"}


@dataclass(frozen=True, eq=False)
class Mouth:
    """vertices = base + pose @ basis. All geometry is in mm, in the frame of the recordings."""

    base: Floats  # (vertices, 3)
    basis: Floats  # (pose weights, vertices, 3) per standard deviation
    faces: Ints
    anatomy: Floats  # the shape model's weights for this speaker
    parts: dict[str, Mesh]  # PARTS, with teeth together and lips just closed
    coils: dict[str, int]  # the vertex of each tongue coil, tip first
    closed: dict[str, Floats]  # (3,) where each face coil lies when the parts are as stored
    placement: Floats  # (4, 4) rigid move from the shape model's frame to this one
    apex: dict[str, Floats] = field(default_factory=dict)  # how tracking turns it up, if that was calibrated

    def vertices(self, pose: Floats) -> Floats:
        """(..., vertices, 3) for (..., pose weights)."""
        return self.base + np.tensordot(pose, self.basis, 1)

    def coil_positions(self, pose: Floats) -> Floats:
        """(..., tongue coils, 3) for (..., pose weights)."""
        at = list(self.coils.values())
        return self.base[at] + np.tensordot(pose, self.basis[:, at], 1)

    def in_model_frame(self) -> "Mouth":
        """With the bite plane level and the origin behind the upper incisors."""
        return placed(self, np.linalg.inv(self.placement))

    def arrays(self) -> dict[str, Floats]:
        arrays = {
            "base": self.base.astype(np.float32),
            "basis": self.basis.astype(np.float32),
            "faces": self.faces.astype(np.int32),
            "anatomy": self.anatomy,
            "closed_face": np.array([self.closed[coil] for coil in FACE_COILS]),
            "placement": self.placement,
        }
        for name, part in self.parts.items():
            arrays[f"part.{name}"] = part.vertices.astype(np.float32)
            arrays[f"faces.{name}"] = part.faces.astype(np.int32)
        arrays |= {f"apex.{name}": values for name, values in self.apex.items()}
        return arrays | {f"coil.{name}": np.array(vertex) for name, vertex in self.coils.items()}

    def save(self, path: PathLike) -> None:
        write_arrays(path, self.arrays())

    @classmethod
    def load(cls, path: PathLike) -> "Mouth":
        """Read a saved mouth, or the one inside an .npz output."""
        arrays = read_arrays(path)
        check_arrays(path, arrays, MOUTH)
        try:
            return cls(
                arrays["base"],
                arrays["basis"],
                arrays["faces"],
                arrays["anatomy"],
                {name: Mesh(at, arrays[f"faces.{name}"]) for name, at in named(arrays, "part").items()},
                {name: int(vertex) for name, vertex in named(arrays, "coil").items()},
                dict(zip(FACE_COILS, arrays["closed_face"], strict=False)),
                arrays["placement"],
                named(arrays, "apex"),
            )
        except KeyError as error:
            raise InputError(f"{path} holds no fitted mouth: it has no {error}.") from error


def moved(points: Floats, matrix: Floats) -> Floats:
    """(..., 3) points after a (4, 4) move."""
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def placed(mouth: Mouth, matrix: Floats) -> Mouth:
    """The mouth after a further (4, 4) rigid move."""
    return replace(
        mouth,
        base=moved(mouth.base, matrix),
        basis=mouth.basis @ matrix[:3, :3].T,
        parts={name: Mesh(moved(part.vertices, matrix), part.faces) for name, part in mouth.parts.items()},
        closed={coil: moved(at, matrix) for coil, at in mouth.closed.items()},
        placement=matrix @ mouth.placement,
    )
