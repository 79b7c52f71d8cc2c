"""Putting palate, teeth and lips around any shape model's tongue."""

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.ema.recording import MIDLINE_COILS
from articulatory.shape.contact import Roof
from articulatory.shape.mesh import Mesh
from articulatory.shape.model import ShapeModel, built_in_shape
from articulatory.shape.mouth import CARRIERS, PARTS, Mouth

TRACE_STEP = 2.0  # mm between the points at which a trace bends the palate


def build_mouth(
    shape: ShapeModel,
    anatomy: Floats,
    *,
    coils: dict[str, int] | None = None,
    palate: Mesh | None = None,
    trace: Floats | None = None,
) -> Mouth:
    """One speaker's mouth in the model's frame.

    Parts and coils that the model lacks are the built-in ones, scaled to its tongue. `palate` replaces
    the palate. `trace`, (points, 3) on or below the speaker's palate, bends it to rest on the highest.
    """
    anatomy = np.asarray(anatomy, float)
    base, basis = shape.linear(anatomy)
    parts = {name: part.mesh(anatomy) for name, part in shape.parts.items()}
    marks = shape.landmarks
    if not (set(PARTS) <= set(parts) and (coils or set(MIDLINE_COILS[:3]) <= set(marks))):
        borrowed, spots = _borrow(base)
        parts, marks = borrowed | parts, spots | marks
    if palate is not None:
        parts["palate"] = palate
    if trace is not None:
        parts = _bend(parts, np.asarray(trace, float))
    coils = coils or {coil: marks[coil] for coil in MIDLINE_COILS[:3]}
    return Mouth(base, basis, shape.faces, anatomy, parts, coils, _face_coils(parts), np.eye(4))


def _borrow(tongue: Floats) -> tuple[dict[str, Mesh], dict[str, int]]:
    """The built-in parts and landmarks, moved and scaled as from the built-in mean tongue to this one."""
    model = built_in_shape()
    own = model.core[0, 0]
    # Meshes differ in how far down they reach, so height scales with length.
    scale = (np.ptp(tongue, axis=0) / np.ptp(own, axis=0))[[0, 1, 1]]

    def anchor(vertices: Floats) -> Floats:
        low, high = vertices.min(axis=0), vertices.max(axis=0)
        return np.array([(low[0] + high[0]) / 2, low[1], high[2]])

    def move(points: Floats) -> Floats:
        return (points - anchor(own)) * scale + anchor(tongue)

    parts = {name: Mesh(move(part.modes[0]), part.faces) for name, part in model.parts.items()}
    marks = {
        name: int(np.linalg.norm((tongue - move(own[vertex])) * [2, 1, 0.5], axis=1).argmin())
        for name, vertex in model.landmarks.items()
    }
    return parts, marks


def _face_coils(parts: dict[str, Mesh]) -> dict[str, Floats]:
    """Jaw on the gum below the incisors, lips on the edge of the vermilion."""
    gum = parts["lower_gum"].vertices
    teeth = parts["lower_teeth"].vertices
    spot = [teeth[:, 0].mean(), teeth[:, 1].min(), teeth[:, 2].min() - 2]
    lips = {CARRIERS[lip]: parts[lip].vertices for lip in ("upper_lip", "lower_lip")}
    jaw = gum[np.linalg.norm((gum - spot) * [5, 1, 1], axis=1).argmin()]
    return {"jaw": jaw} | {coil: lip[lip[:, 1].argmin()] for coil, lip in lips.items()}


def _bend(parts: dict[str, Mesh], trace: Floats) -> dict[str, Mesh]:
    """Raise or lower the vault smoothly, until it lies on the trace as a stiff sheet would."""
    palate = parts["palate"].vertices
    low, high = palate.min(axis=0), palate.max(axis=0)
    trace = trace[np.isfinite(trace).all(axis=1)]
    needed = trace[:, 2] - Roof.of(parts["palate"]).height(*trace[:, :2].clip(low[:2] + 1, high[:2] - 1).T)
    over = (trace[:, 1] > low[1]) & (trace[:, 1] < high[1]) & (needed > -15)
    if not over.any():
        return parts
    trace, needed = trace[over], needed[over]

    knots = np.arange(low[1], high[1] + TRACE_STEP, TRACE_STEP)
    spread = np.maximum(1 - np.abs(trace[:, 1:2] - knots) / TRACE_STEP, 0)
    steps = np.diff(np.eye(len(knots)), axis=0)
    bends = np.diff(steps, axis=0)
    stiffness = 2 * bends.T @ bends + 0.1 * steps.T @ steps + 0.002 * np.eye(len(knots))
    # A point below the palate hardly pulls, as the tongue may just not have touched there.
    density = spread @ spread.sum(axis=0)
    weights = 1 / density
    for _ in range(12):
        lift = np.linalg.solve(spread.T * weights @ spread + stiffness, spread.T @ (weights * needed))
        below = spread @ lift - needed
        weights = np.where(below < 0, 30, 1 / (1 + below**2)) / density

    middle, half_width = (low[0] + high[0]) / 2, (high[0] - low[0]) / 2
    bent = {}
    for name, part in parts.items():
        x, y, _ = part.vertices.T
        # Teeth and lips only shift, with the front of the palate.
        vault = np.exp(-(((x - middle) / (0.7 * half_width)) ** 4)) * (name in ("palate", "nasal_floor"))
        rise = lift[0] + vault * (np.interp(y, knots, lift) - lift[0])
        bent[name] = Mesh(part.vertices + rise[:, None] * [0, 0, 1], part.faces)
    return bent
