"""The multilinear speaker x pose model of the tongue (thesis, chapter 3)."""

from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.core.errors import InputError
from articulatory.core.files import PathLike, read_arrays, refuse_newer, write_arrays
from articulatory.shape.mesh import Mesh
from articulatory.shape.stored import SHAPE_MODEL, check_arrays

FORMAT_VERSION = 1
PRIOR_BOX = 5.0  # standard deviations: no weight of a plausible shape lies further out
UNSTATED = "The tongue comes from a shape model that states no terms. Those of its scans apply."
BUILT_IN = Path(__file__).with_name("built_in.npz")


@dataclass(frozen=True, eq=False)
class Part:
    """A rigid neighbour of the tongue, such as the palate, which follows the anatomy."""

    modes: Floats  # (1 + anatomy weights, vertices, 3): the mean, then the change per weight
    faces: Ints

    def mesh(self, anatomy: Floats) -> Mesh:
        return Mesh(self.modes[0] + np.tensordot(anatomy, self.modes[1:], 1), self.faces)


@dataclass(frozen=True, eq=False)
class ShapeModel:
    """vertices = sum over i, j of [1, *anatomy][i] * [1, *pose][j] * core[i, j].

    Weights are in standard deviations from the mean. A plain HOSVD has one pose weight that is nearly
    constant and carries the anatomy. Here it is the leading 1, so no pose can change the speaker.
    """

    core: Floats  # (1 + anatomy weights, 1 + pose weights, vertices, 3) mm
    faces: Ints
    speakers: int  # how many the model was built from
    poses: int
    parts: dict[str, Part] = field(default_factory=dict)
    landmarks: dict[str, int] = field(default_factory=dict)  # tongue vertices by name, such as "T1"
    traits: tuple[str, ...] = ()  # what each anatomy weight means, if they have names
    terms: str = ""  # on which its geometry may be passed on

    @property
    def notice(self) -> str:
        """What goes with its geometry. Only the project's own generated models have named traits."""
        return self.terms or ("" if self.traits else UNSTATED)

    @property
    def anatomy_size(self) -> int:
        return self.core.shape[0] - 1

    @property
    def pose_size(self) -> int:
        return self.core.shape[1] - 1

    def linear(self, anatomy: Floats) -> tuple[Floats, Floats]:
        """One speaker's mean tongue (vertices, 3) and pose basis (pose weights, vertices, 3)."""
        modes = self.core[0] + np.tensordot(anatomy, self.core[1:], 1)
        return modes[0], modes[1:]

    def vertices(self, anatomy: Floats, pose: Floats) -> Floats:
        base, basis = self.linear(anatomy)
        return base + np.tensordot(pose, basis, 1)

    def save(self, path: PathLike) -> None:
        arrays = {
            "shape_format": np.array(FORMAT_VERSION),
            "core": self.core.astype(np.float32),
            "faces": self.faces.astype(np.int32),
            "sizes": np.array([self.speakers, self.poses]),
        }
        for name, part in self.parts.items():
            arrays[f"part.{name}"] = part.modes.astype(np.float32)
            arrays[f"faces.{name}"] = part.faces.astype(np.int32)
        arrays |= {f"landmark.{name}": np.array(vertex) for name, vertex in self.landmarks.items()}
        arrays |= {"traits": np.array(self.traits, str), "terms": np.array(self.terms)}
        write_arrays(path, arrays, compressed=True)

    @classmethod
    def load(cls, path: PathLike) -> "ShapeModel":
        arrays = read_arrays(path)
        try:
            refuse_newer(path, arrays["shape_format"], FORMAT_VERSION)
            check_arrays(path, arrays, SHAPE_MODEL)
            parts = {
                name: Part(modes, arrays[f"faces.{name}"]) for name, modes in named(arrays, "part").items()
            }
            landmarks = {name: int(vertex) for name, vertex in named(arrays, "landmark").items()}
            speakers, poses = arrays["sizes"].tolist()
            traits = tuple(map(str, arrays.get("traits", ())))
            terms = str(arrays.get("terms", ""))
            return cls(arrays["core"], arrays["faces"], speakers, poses, parts, landmarks, traits, terms)
        except KeyError as error:
            raise InputError(f"{path} is not a shape model: it has no {error}.") from error


def named(arrays: dict[str, Floats], kind: str) -> dict[str, Floats]:
    """The arrays stored as `kind.NAME`, by name."""
    return {key.partition(".")[2]: value for key, value in arrays.items() if key.startswith(f"{kind}.")}


@cache
def built_in_shape() -> ShapeModel:
    """The model of the project's own generated anatomy."""
    return ShapeModel.load(BUILT_IN)
