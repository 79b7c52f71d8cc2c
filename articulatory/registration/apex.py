"""The apex, which lies ahead of the first coil and can close a consonant while that coil stays low.

A shape model gives the apex almost no movement of its own, so a fitted mouth gets a hinge at the first coil.
Calibration learns from the labels how far this speaker's apex turns up for which places of the coils, and
tracking then needs only the coils. A lower first coil never turns it further, so a failed closure stays open.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.ema.preprocessing import bridge_gaps
from articulatory.ema.recording import MIDLINE_COILS
from articulatory.registration.consonants import APEX, VOWEL, Token, token_weights
from articulatory.registration.plausibility import pose_precision
from articulatory.shape.contact import SINK, chunks
from articulatory.shape.generator.curves import ramp
from articulatory.shape.mesh import Mesh
from articulatory.shape.midline import midline
from articulatory.shape.mouth import Mouth
from articulatory.tract.articulations import TIP
from articulatory.tract.measures import outlines

FURTHEST = 2.5  # standard deviations of the pose by which the apex turns at most
ANGLE = np.radians(75)  # of that turn
HINGE = (-6.0, 3.0)  # mm ahead of the first coil, between which the tongue bends
FOLLOWING = (15.0, 5.0)  # mm from the apex, between which its underside comes to follow it
UNSEEN = 0.05  # mm that the coils may move for one standard deviation of a pose that they do not show
# Standard deviations of turn for each mm of the first coil's height over the jaw and over the second coil,
# which the tip's own muscles give; for each mm of its advance; and in the mean of all speech.
GAINS = (0.0, 0.1, 0.2, 0.35, 0.55)
ADVANCES = (-0.3, -0.15, 0.0, 0.15, 0.3)
OFFSETS = np.arange(-2, 1.6, 0.25)
GAIN_SPREAD = 0.3
RESTING = 2.0  # cost of the mean square turn in all speech, as the apex is down most of the time
SCATTER = 0.7  # mm by which a gap may miss its aim
OPEN = {TIP: (1.5, 1), VOWEL: (2.0, 2)}  # mm that a sibilant and a vowel keep open, and their weights
TRIAL_FRAMES = 300


def hinged(tongue: Mouth, slopes: Floats) -> Mouth:
    """The tongue, in the model's frame, with the turn of its apex in place of the slightest movement that the
    coils do not show, if there is one. `slopes` are (pose weights, the coils' observed axes)."""
    directions, sizes, _ = np.linalg.svd(slopes)
    unseen = directions[:, (sizes > UNSEEN).sum() :]
    if "T1" not in tongue.coils or not unseen.size:
        return tongue
    moves = unseen.T @ tongue.basis.reshape(len(slopes), -1)
    turn = unseen @ np.linalg.eigh(moves @ moves.T)[1][:, 0]
    turn *= np.sign(turn[np.abs(turn).argmax()])

    points = tongue.base[:, 1:] @ [1, 1j]
    line = midline(Mesh(tongue.base, tongue.faces)) @ points
    apex, pivot = line[line.real.argmin()], points[tongue.coils["T1"]]
    ahead = ((points - pivot) / np.sign(apex - pivot)).real
    share = ramp(ahead, *HINGE) * ramp(np.abs(points - apex), *FOLLOWING)
    share[list(tongue.coils.values())] = 0
    # A pose is linear, so each point goes straight to where the whole turn takes it.
    path = share * (points - pivot) * (np.exp(-1j * ANGLE) - 1) / FURTHEST
    change = np.column_stack([0 * share, path.real, path.imag]) - np.tensordot(turn, tongue.basis, 1)
    amount = pose_precision(tongue) @ turn  # which is 0 for each pose that the coils ask for
    basis = tongue.basis + np.multiply.outer(amount / (amount @ turn), change)
    return replace(tongue, basis=basis, apex={"turn": turn, "rule": np.zeros(len(turn) + 2)})


def apex_turns(mouth: Mouth, pose: Floats, jaw: Floats) -> Floats:
    """(frames, pose weights) what to add to poses that were fitted to the tongue's coils alone."""
    if not mouth.apex:
        return np.zeros_like(pose)
    turns = (_terms(mouth, pose, jaw) @ mouth.apex["rule"]).clip(0, FURTHEST)
    # It stops where it meets ridge or teeth.
    for block in chunks(np.where(turns > 0, turns, np.nan)[:, None]):
        gaps = _gaps(mouth, pose[block], np.outer(turns[block], np.linspace(0, 1, 4)))
        room = np.minimum.accumulate(gaps, axis=1) - np.minimum(gaps[:, :1], 0) + SINK
        turns[block] *= (room[:, :-1] / np.maximum(-np.diff(room), 1e-6)).clip(0, 1).mean(axis=1)
    return np.outer(turns, mouth.apex["turn"])


def learn_apex(
    mouth: Mouth,
    pose: Floats,
    jaw: Floats,
    tokens: Sequence[Token],
    poses: Sequence[Floats],
    jaws: Sequence[Floats],
) -> Mouth:
    """The mouth, in the model's frame, with the least turning that closes its apical consonants and leaves
    sibilants and vowels open. It takes speech frames' `pose` and `jaw`, and tokens with their frames'."""
    speech = _terms(mouth, pose, jaw)[:: 1 + len(pose) // TRIAL_FRAMES]
    rules, costs = _candidates(mouth, speech.mean(axis=0))
    costs += RESTING * ((rules @ speech.T).clip(0, FURTHEST) ** 2).mean(axis=1)
    turns = np.linspace(0, FURTHEST, 11)
    for token, at, opened, weight in zip(tokens, poses, jaws, token_weights(tokens), strict=True):
        table = _gaps(mouth, at, turns[None]).clip(0)
        tried = _terms(mouth, at, opened) @ rules.T
        gaps = np.array([np.interp(each, turns, row) for each, row in zip(tried, table, strict=True)])
        if token.closes or token.organ == APEX:
            misses, firmness = gaps.min(axis=0), 1
        else:
            room, firmness = OPEN[token.organ]
            misses = (table[:, :1].clip(0, room) - gaps).clip(0).mean(axis=0)
        costs += 2 * weight * firmness * np.log1p((misses / SCATTER) ** 2)
    likelihoods = np.exp((costs.min() - costs) / 2)
    return replace(mouth, apex=mouth.apex | {"rule": likelihoods @ rules / likelihoods.sum()})


def _gaps(mouth: Mouth, pose: Floats, turns: Floats) -> Floats:
    """(frames, trials) mm from the tip to ridge or teeth, negative inside, for these turns of each pose."""
    lines = outlines(mouth)
    tip = lines.tongue[TIP]
    points, moves = tip[:, :1] + pose @ tip[:, 1:], mouth.apex["turn"] @ tip[:, 1:]
    turned = points[:, :, None] + turns[..., None] * moves[:, None, None]
    return lines.roof.gaps(*turned.astype(np.float32))[1].min(axis=2)


def _candidates(mouth: Mouth, mean: Floats) -> tuple[Floats, Floats]:
    """(rules, terms) and their prior costs, for speech whose terms have this mean."""
    first, *others = (mouth.basis[:, at] for coil, at in mouth.coils.items() if coil in MIDLINE_COILS)
    second = others[0] if others else first
    features = np.array([[*first[:, 2], 1, 0], [*(first - second)[:, 2], 0, 0], [*-first[:, 1], 0, 0]])
    features[:, -1] = -features @ mean
    choices = np.array(list(product(GAINS, GAINS, ADVANCES, OFFSETS)))
    rules = choices @ np.vstack([features, np.eye(len(mean))[-1]])
    return rules, ((choices[:, :3] / GAIN_SPREAD) ** 2).sum(axis=1)


def _terms(mouth: Mouth, pose: Floats, jaw: Floats) -> Floats:
    """(frames, terms) what a rule is linear in: the pose, the mm of jaw opening, and 1."""
    opening = bridge_gaps((mouth.closed["jaw"] - jaw) @ mouth.placement[:3, 2])
    return np.column_stack([pose, opening, np.ones(len(pose))])
