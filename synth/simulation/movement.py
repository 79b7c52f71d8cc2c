"""The smoothest movement that does justice to every gesture, stopped by the palate.

Each gesture pulls its columns towards its target while it is active, and acceleration costs effort.
Anticipation, carry-over and the undershoot of short sounds all follow from that one trade.
"""

from functools import cache

import numpy as np
from scipy.linalg import solveh_banded
from scipy.sparse import diags_array, kron

from articulatory.core.arrays import Floats
from articulatory.core.timeline import Timeline
from articulatory.core.timing import FRAME_RATE
from articulatory.ema.recording import TONGUE_COILS
from articulatory.shape.contact import keep_below_palate
from articulatory.shape.generator.posing import bent
from articulatory.shape.generator.postures import JAW, JAW_PATH, POINTS
from articulatory.shape.generator.tongue import resting_tongue
from articulatory.shape.model import built_in_shape
from articulatory.shape.mouth import Mouth
from articulatory.shape.surroundings import build_mouth
from articulatory.tract.animation import Animation
from articulatory.tract.channels import POSE, Channel
from articulatory.tract.lips import lip_moves
from articulatory.tract.solid import solid
from synth.simulation.gestures import gestures
from synth.simulation.targets import COLUMNS, LIPS, REST, columns

AGILITY = 38.0  # rad/s: a column held with firmness 1 follows its target up to about this frequency
DAMPING = 0.5  # the cost of speed beside that of acceleration; it stops overshoot between gestures
SHORTEST = 0.04  # s; a briefer gesture pulls harder, as fast speech is stiffer
LIP_SQUEEZE = 1.2  # mm that closed lips give


@cache
def simulated_mouth() -> Mouth:
    """The average built-in speaker, with four coils on the midline and one on each side."""
    shape = built_in_shape()
    coils = {coil: shape.landmarks[coil] for coil in TONGUE_COILS}
    return build_mouth(shape, np.zeros(shape.anatomy_size), coils=coils)


def simulate(timeline: Timeline, *, give: float = 0.0) -> Animation:
    """The built-in tongue saying a timed sentence. The palate gives way by this share of a closure's push."""
    mouth, path = simulated_mouth(), articulate(timeline)
    vertices, points, fit = _projection()
    change = bent(points, path[:, : -len(LIPS)]) - mouth.base[vertices]
    aim = change.reshape(len(path), -1) @ fit
    stopped = keep_below_palate(mouth, aim)
    tracks = {POSE: stopped} | {coil: mouth.closed[coil] + moves for coil, moves in _face(path).items()}
    channels = {name: Channel(values, "rule") for name, values in tracks.items()}
    animation = solid(Animation(mouth, channels, built_in_shape, timeline))
    return animation.changed(mouth, {POSE: animation.pose + give * (aim - stopped)})


def articulate(timeline: Timeline) -> Floats:
    """(frames, COLUMNS) as if nothing were in the way."""
    frames = int(timeline.frames().sum())
    margin = FRAME_RATE // 4
    times = np.arange(-margin, frames + margin) / FRAME_RATE
    firmness = np.full((len(times), len(COLUMNS)), 1e-3)
    pull = firmness * REST.values
    for gesture in gestures(timeline):
        length = max(gesture.end - gesture.start, 2 / FRAME_RATE)
        inside = length / 2 - np.abs(times - (gesture.start + gesture.end) / 2)
        activation = np.sin(np.pi / 2 * (inside / min(length / 2, 0.04)).clip(0, 1)) ** 2
        hold = np.outer(activation * max(SHORTEST / length, 1), gesture.target.firmness)
        firmness += hold
        pull += hold * gesture.target.values
    speed, acceleration = (
        diags_array(taps, offsets=range(len(taps)), shape=(len(times) + 1 - len(taps), len(times)))
        * (FRAME_RATE / AGILITY) ** (len(taps) - 1)
        for taps in ([-1.0, 1.0], [1.0, -2.0, 1.0])
    )
    effort = kron(acceleration.T @ acceleration + DAMPING * speed.T @ speed, _inertia(), format="coo")
    lower = effort.row >= effort.col
    bands = np.zeros((3 * len(COLUMNS), firmness.size))
    bands[(effort.row - effort.col)[lower], effort.col[lower]] = effort.data[lower]
    bands[0] += firmness.ravel()
    return solveh_banded(bands, pull.ravel(), lower=True).reshape(pull.shape)[margin:-margin]


@cache
def _inertia() -> Floats:
    """(COLUMNS, COLUMNS) the inverse covariance of easy movements.

    Neighbouring points move together, more so along the tongue than across it; the tip is nimbler than the
    body; and the jaw carries the front of the tongue and the lower lip.
    """
    order = np.arange(len(POINTS))
    ease = np.diag(
        columns(jaw=0.01, front_groove=1.5, back_groove=1, narrowing=1.5, aperture=2, protrusion=0.5, tuck=2)
    )
    for axis, (together, mobility) in enumerate(
        [
            (0.85, [0.85, 0.8, 0.7, 0.65, 0.65, 0.65, 0.6, 0.4]),
            (0.65, [1.3, 1.2, 0.9, 0.85, 0.85, 0.7, 0.5, 0.3]),
        ]
    ):
        ease[axis:JAW:2, axis:JAW:2] = together ** np.abs(order[:, None] - order) * np.outer(
            mobility, mobility
        )
    carried = np.outer([0.9, 0.8, 0.65, 0.5, 0.35, 0.2, 0.1, 0], JAW_PATH).ravel()
    with_jaw = np.pad(carried, (0, len(COLUMNS) - JAW)) + columns(jaw=1, aperture=0.8)
    return np.linalg.inv(ease + 0.4 * np.outer(with_jaw, with_jaw))


@cache
def _projection() -> tuple[Floats, Floats, Floats]:
    """Some vertices, where they rest, and the matrix from their movement to the nearest pose."""
    mouth, rest = simulated_mouth(), resting_tongue().vertices
    vertices = np.flatnonzero((rest[:, 0] == 0) | ((rest[:, 0] > 0) & (np.arange(len(rest)) % 11 == 0)))
    return vertices, rest[vertices], np.linalg.pinv(mouth.basis[:, vertices].reshape(len(mouth.basis), -1))


def _face(path: Floats) -> dict[str, Floats]:
    """(frames, 3) mm from the closed mouth."""
    jaw = np.logaddexp(0, 3 * path[:, JAW]) / 3
    aperture, protrusion, tuck = path[:, -len(LIPS) :].T
    aperture = np.logaddexp(0, 2 * (aperture + LIP_SQUEEZE)) / 2 - LIP_SQUEEZE
    return {"jaw": np.outer(jaw, [0, *JAW_PATH])} | lip_moves(jaw, aperture, protrusion, tuck)
