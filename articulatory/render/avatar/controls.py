"""Which of a file's morph targets make each shape of speech, by their names or by its VRM expressions."""

import re
from typing import Any, TypeAlias

from articulatory.core.errors import InputError
from articulatory.render.avatar.rig import ARKIT, SIDED
from articulatory.render.avatar.visemes import VISEMES

Binds: TypeAlias = dict[tuple[int, int], float]  # (mesh, target) to its weight when the control is at 1
OPENERS = ("jawOpen", "aa")
SPELLINGS = {name.lower(): name for name in (*ARKIT, *VISEMES[1:])} | {
    **{name.lower() + side: name for name in SIDED for side in ("left", "right", "l", "r")},
    **{"a": "aa", "ih": "I", "ou": "U", "ee": "E", "oh": "O"},
    **{"あ": "aa", "い": "I", "う": "U", "え": "E", "お": "O"},
}
# Before the name: Maya's "blendShape1.", Oculus's "viseme_", VRChat's "vrc.v_", VRoid's "Fcl_MTH_".
PREFIX = re.compile(r"^(.*[.:|])?(viseme_?|v_|.*mth_)?")


def target_names(tree: dict[str, Any], index: int) -> list[str]:
    """Of one mesh. A target without a name gets one that no other mesh has."""
    mesh = tree["meshes"][index]
    first = mesh["primitives"][0]
    extras = (owner.get("extras") for owner in (mesh, first))
    names: list = next(
        (each["targetNames"] for each in extras if isinstance(each, dict) and "targetNames" in each), []
    )
    count = len(first.get("targets", []))
    return [str(names[at]) if at < len(names) else f"mesh{index}_target{at}" for at in range(count)]


def find_controls(tree: dict[str, Any], renamed: dict[str, str]) -> dict[str, Binds]:
    """ARKit's shapes if the head has enough of them, and otherwise all that it has."""
    named: dict[str, Binds] = {}
    for mesh in range(len(tree.get("meshes", []))):
        for target, name in enumerate(target_names(tree, mesh)):
            named.setdefault(name, {})[mesh, target] = 1.0
    controls: dict[str, Binds] = {}
    for source in (named, _expressions(tree)):
        found: dict[str, Binds] = {}
        for name, binds in source.items():
            if binds and (control := _control(name)):
                found.setdefault(control, {}).update(binds)
        controls |= found
    if "mouthOpen" in named and not controls.keys() & OPENERS:
        controls["jawOpen"] = named["mouthOpen"]
    for shape, name in renamed.items():
        if (control := _control(shape)) is None:
            raise InputError(
                f"{shape!r} is not up, forward, size or a shape: {', '.join((*ARKIT, *VISEMES[1:]))}."
            )
        if name not in named:
            raise InputError(f"it has no morph target {name!r}. It has: {_some(named)}.")
        controls[control] = named[name]
    if not controls.keys() & OPENERS:
        raise InputError(
            f"no morph target opens its mouth (it has: {_some(named)}). Export it with ARKit blendshapes, "
            "Oculus visemes or VRM expressions, or name the target that does: --head-fit jawOpen=NAME"
        )
    if controls.keys() >= {"jawOpen", "mouthClose", "mouthPucker", "mouthUpperUp"}:
        return {
            name: binds for name, binds in controls.items() if name in ARKIT or name in map(_control, renamed)
        }
    return controls


def _control(name: str) -> str | None:
    return SPELLINGS.get(re.sub(r"[\W_]", "", PREFIX.sub("", name.lower())))


def _some(named: dict[str, Binds]) -> str:
    return ", ".join([*named][:30] + ["…"] * (len(named) > 30)) or "none"


def _expressions(tree: dict[str, Any]) -> dict[str, Binds]:
    extensions, found = tree.get("extensions", {}), {}
    for group in extensions.get("VRM", {}).get("blendShapeMaster", {}).get("blendShapeGroups", []):
        name = group.get("presetName", "unknown").replace("unknown", "") or group.get("name", "")
        found[name] = {(bind["mesh"], bind["index"]): bind["weight"] / 100 for bind in group.get("binds", [])}
    expressions = extensions.get("VRMC_vrm", {}).get("expressions", {})
    for name, expression in (expressions.get("custom", {}) | expressions.get("preset", {})).items():
        binds = expression.get("morphTargetBinds", [])
        found[name] = {(tree["nodes"][bind["node"]]["mesh"], bind["index"]): bind["weight"] for bind in binds}
    return found
