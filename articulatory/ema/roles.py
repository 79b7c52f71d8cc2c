"""Telling which coil is which, from the names that labs use or from the user's list."""

import re
from collections.abc import Mapping, Sequence

from articulatory.core.errors import InputError
from articulatory.ema.recording import FACE_COILS, LATERAL_COILS, MIDLINE_COILS, TONGUE_COILS, VELUM

INCISOR = "ref"  # the reference coil on the upper incisors
ROLES = (*TONGUE_COILS, *FACE_COILS, VELUM, INCISOR)

# From front to back, each with its role when no other name competes for it.
MIDLINE_NAMES = (
    ("T1", "tt tip ttip tonguetip"),
    ("T2", "tbl blade tongueblade tf"),
    ("T2", "tm tmid tonguemid tonguemiddle"),
    ("T2", "tb tbo body tbody tonguebody"),
    ("T3", "td dorsum tdorsum tonguedorsum"),
    ("T3", "tr tback tongueback tonguerear tongueroot"),
)
OTHER_NAMES = {
    "TL": "tleft tongueleft",
    "TR": "tright tongueright",
    "jaw": "jw li mni lowerincisor lowerincisors mandible chin",
    "upperlip": "ul ulip",
    "lowerlip": "ll llip",
    VELUM: "v ve vl vel softpalate",
    INCISOR: "ui upperincisor upperincisors",
}


def parse_coils(text: str) -> dict[str, str]:
    """Roles and coils from a list such as "T1=TT,T2=3"."""
    coils = {}
    for item in filter(str.strip, re.split("[,;]", text)):
        role, _, coil = (part.strip() for part in item.partition("="))
        if not coil or role in coils:
            raise InputError(f"cannot read the coils {text!r}. Give each role once, as in T1=TT,T2=TB,T3=5.")
        coils[role] = coil
    return coils


def find_coil(names: Sequence[str], wanted: str | int) -> int:
    """The index of a coil given by name or sensor number. Sensors that have no numbers count from 1."""
    key, plain = _plain(str(wanted)), [_plain(name) for name in names]
    if numbered := key.isdecimal() and len(key) < 10:
        key = str(int(key))
    if key in plain:
        return plain.index(key)
    if numbered and 0 < int(key) <= len(names) and not any(name.isdecimal() for name in plain):
        return int(key) - 1
    raise InputError(f"it has no coil {wanted}, only {', '.join(names)}")


def assign_roles(names: Sequence[str], given: Mapping[str, str | int] | str | None) -> tuple[str, ...]:
    """The names with each role put in. A list with T1 and another tongue coil names the whole tongue."""
    spelling = {_plain(role): role for role in ROLES}
    chosen: dict[str, int] = {}
    for role, coil in (parse_coils(given) if isinstance(given, str) else given or {}).items():
        if _plain(role) not in spelling:
            raise InputError(f"{role} is not a coil's role. The roles are {', '.join(ROLES)}")
        if (index := find_coil(names, coil)) in chosen.values():
            raise InputError(f"coil {coil} is given two roles")
        chosen[spelling[_plain(role)]] = index
    whole_tongue = "T1" in chosen and len(set(chosen) & set(TONGUE_COILS)) > 1
    for role, index in _known_roles([_plain(name) for name in names]).items():
        if index not in chosen.values() and not (whole_tongue and role in TONGUE_COILS):
            chosen.setdefault(role, index)
    roles = {index: role for role, index in chosen.items()}
    return tuple(
        roles.get(at, f"{name} (unused)" if name in ROLES else name) for at, name in enumerate(names)
    )


def _known_roles(names: list[str]) -> dict[str, int]:
    own = {role: names.index(role.lower()) for role in ROLES if role.lower() in names}
    # Haskins's TR is the tongue's rear. Beside numbered coils or a TL it is the right side.
    if not set(own) & {*MIDLINE_COILS, LATERAL_COILS[0]}:
        own.pop("TR", None)

    def first(spellings: str) -> list[int]:
        found = [names.index(name) for name in spellings.split() if name in names]
        return [index for index in found if index not in own.values()][:1]

    midline = [(role, index) for role, spellings in MIDLINE_NAMES for index in first(spellings)]
    if len(dict(midline)) < len(midline):
        midline = list(zip(MIDLINE_COILS, (index for _, index in midline), strict=False))
    others = [(role, index) for role, spellings in OTHER_NAMES.items() for index in first(spellings)]
    return dict(midline + others) | own


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name).lower()
