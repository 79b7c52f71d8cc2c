"""The user's character, read from a .glb or .vrm file, with its mouth found."""

import re
import struct
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.core.errors import EnvironmentFault, InputError, naming
from articulatory.core.files import PathLike
from articulatory.render.avatar.controls import OPENERS, Binds, find_controls, target_names
from articulatory.render.avatar.survey import survey
from articulatory.render.gltf import Gltf

ADDED = "tonguesynth_tongue"  # the name of our tongue's node
# Extensions that change neither the shape of a mesh nor how it is stored.
HARMLESS = re.compile(r"VRM.*|\w+_(materials|texture|lights|animation|node|xmp)_.*|KHR_mesh_quantization")
NUDGES = {"up": (0.0, -30, 30), "forward": (0.0, -30, 30), "size": (1.0, 0.3, 3)}  # default, least, most
TRIANGLES = 4
DAMAGE = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RuntimeError, struct.error)


class Part(NamedTuple):
    """A primitive as the file shows it, in the world's frame."""

    node: int
    primitive: int
    faces: Ints
    shapes: Floats  # (1 + controls, vertices, 3) at rest, then each control's change
    carriers: Ints  # (vertices,) the node that moves each most
    mirrored: bool


class Head:
    """`fit` corrects what is found, as in "up=2,forward=-1,size=0.9,jawOpen=MyTarget"."""

    def __init__(self, path: PathLike, fit: str | None = None) -> None:
        self.nudges, renamed = _parse_fit(fit or "")
        content = Path(path).read_bytes()
        with naming(path), np.errstate(over="raise", invalid="raise", divide="raise"):
            try:
                self._read(content, renamed)
            except (InputError, EnvironmentFault):
                raise
            except DAMAGE as error:
                raise InputError(f"the glTF is damaged ({error!r}). Export it again.") from error

    def _read(self, content: bytes, renamed: dict[str, str]) -> None:
        self.gltf = Gltf.decode(content)
        self._check()
        self.controls = find_controls(self.gltf.tree, renamed)
        self.worlds = dict(self.gltf.nodes())
        self.parts = list(self._parts())
        if not self.parts:
            raise InputError("no mesh in its scene moves with the mouth's targets. Export it again.")
        starts = np.cumsum([0, *(part.shapes.shape[1] for part in self.parts)])
        faces = [
            start + (part.faces[:, ::-1] if part.mirrored else part.faces)
            for part, start in zip(self.parts, starts, strict=False)
        ]
        shapes = np.concatenate([part.shapes for part in self.parts], axis=1)
        opener = next(name for name in OPENERS if name in self.controls)
        self.survey = survey(shapes, np.concatenate(faces), tuple(self.controls), opener)
        self.rig = self.survey.rig
        carriers = np.concatenate([part.carriers for part in self.parts])
        self.bone = Counter(carriers[self.survey.nose].tolist()).most_common(1)[0][0]
        self.to_bone = np.linalg.inv(self.worlds[self.bone]) @ self.survey.to_world
        self.gains = {control: self._gains(control) for control in self.controls}

    def _gains(self, control: str) -> dict[str, float]:
        """The names of the targets that make a control, with their weights when it is at 1."""
        return {
            target_names(self.gltf.tree, mesh)[at]: float(gain)
            for (mesh, at), gain in self.controls[control].items()
        }

    def rest_weights(self, node: int) -> Floats:
        """The file's own, but 0 for the targets that speech moves."""
        content = self.gltf.tree["nodes"][node]
        mesh = self.gltf.tree["meshes"][content["mesh"]]
        count = len(mesh["primitives"][0].get("targets", []))
        weights = np.array(content.get("weights") or mesh.get("weights") or [0] * count, float).reshape(count)
        weights[[at for binds in self.controls.values() for own, at in binds if own == content["mesh"]]] = 0
        return weights

    def _check(self) -> None:
        tree = self.gltf.tree
        for name in tree.get("extensionsRequired", []):
            if not HARMLESS.fullmatch(name):
                raise InputError(
                    f"it needs {name}, which cannot be read here. Export it without that. "
                    "This undoes compression: npx @gltf-transform/cli copy IN.glb OUT.glb"
                )
        if not isinstance(tree.get("extensions", {}).get("VRM", {}).get("materialProperties") or [], list):
            raise ValueError("materialProperties is not a list")
        if any(node.get("name") == ADDED for node in tree.get("nodes", [])):
            raise InputError("it has our tongue already. Give the original character.")

    def _parts(self) -> Iterator[Part]:
        """The primitives of each mesh that a control moves, and of those that are named as inside a mouth."""
        gltf, moved = self.gltf, {mesh for binds in self.controls.values() for mesh, _ in binds}
        for index, world in self.worlds.items():
            node = gltf.tree["nodes"][index]
            if "mesh" not in node:
                continue
            mesh = gltf.tree["meshes"][node["mesh"]]
            names = f"{node.get('name')} {mesh.get('name')}"
            if node["mesh"] not in moved and not re.search(
                "teeth|tooth|tongue|gum|mouth", names, re.IGNORECASE
            ):
                continue
            for number, primitive in enumerate(mesh["primitives"]):
                if primitive.get("mode", TRIANGLES) != TRIANGLES:
                    continue
                shapes = self._shapes(index, primitive)
                count = shapes.shape[1]
                matrices, carriers = np.broadcast_to(world, (count, 4, 4)), np.full(count, index)
                if "skin" in node and "JOINTS_0" in primitive["attributes"]:
                    matrices, carriers = self._skinning(
                        gltf.tree["skins"][node["skin"]], primitive["attributes"]
                    )
                shapes = np.einsum("vij,svj->svi", matrices[:, :3, :3], shapes)
                shapes[0] += matrices[:, :3, 3]
                corners = gltf.read(primitive["indices"]) if "indices" in primitive else np.arange(count)
                if corners.min() < 0 or corners.max() >= count or not np.isfinite(shapes).all():
                    raise ValueError("a mesh lacks some of its vertices")
                faces = corners.astype(int).reshape(-1, 3)
                yield Part(index, number, faces, shapes, carriers, np.linalg.det(matrices[0]) < 0)

    def _shapes(self, node: int, primitive: dict) -> Floats:
        mesh, rest = (
            self.gltf.tree["nodes"][node]["mesh"],
            self.gltf.read(primitive["attributes"]["POSITION"]),
        )

        def change(binds: Binds) -> Floats:
            targets = [
                (primitive["targets"][at], gain) for (own, at), gain in binds.items() if own == mesh and gain
            ]
            moves = (
                float(gain) * self.gltf.read(each["POSITION"]) for each, gain in targets if "POSITION" in each
            )
            return sum(moves, np.zeros(rest.shape))

        own = change({(mesh, at): weight for at, weight in enumerate(self.rest_weights(node))})
        return np.array([rest + own, *map(change, self.controls.values())])

    def _skinning(self, skin: dict, attributes: dict[str, int]) -> tuple[Floats, Ints]:
        matrices = np.array([self.worlds[joint] for joint in skin["joints"]])
        if "inverseBindMatrices" in skin:
            matrices = (
                matrices @ self.gltf.read(skin["inverseBindMatrices"]).reshape(-1, 4, 4).mT[: len(matrices)]
            )
        joints, weights = (
            np.hstack(
                [self.gltf.read(attributes[name]) for name in sorted(attributes) if name.startswith(kind)]
            )
            for kind in ("JOINTS_", "WEIGHTS_")
        )
        strongest = joints[np.arange(len(joints)), weights.argmax(axis=1)]
        return np.einsum("vj,vjab->vab", weights, matrices[joints]), np.array(skin["joints"])[strongest]


def _parse_fit(fit: str) -> tuple[dict[str, float], dict[str, str]]:
    nudges, renamed = {name: limits[0] for name, limits in NUDGES.items()}, {}
    for entry in filter(str.strip, fit.split(",")):
        name, _, value = (part.strip() for part in entry.partition("="))
        if not value:
            raise InputError(f"--head-fit takes NAME=VALUE, as in up=2,size=0.9, not {entry!r}.")
        if name.lower() not in NUDGES:
            renamed[name] = value
            continue
        _, low, high = NUDGES[name.lower()]
        if not (re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)", value) and low <= float(value) <= high):
            raise InputError(f"--head-fit: {name} must be a number from {low:g} to {high:g}, not {value!r}.")
        nudges[name.lower()] = float(value)
    return nudges, renamed
