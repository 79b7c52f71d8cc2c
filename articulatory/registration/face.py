"""Jaw and lips: where they lie when closed, and a stand-by for those that have no coil."""

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.phones import describe
from articulatory.ema.recording import LIP_COILS, Recording
from articulatory.registration.consonants import APEX, PRESSING, VOWEL
from articulatory.registration.speech import SpeechFrames
from articulatory.shape.mouth import Mouth
from articulatory.tract.articulations import LIPS
from articulatory.tract.channels import Channel, Origin
from articulatory.tract.lips import lips_by_rule

TEETH_GAP = 0.5  # mm that are left between the teeth where the jaw is highest in speech
USUAL_OPENING = 4.0  # mm of jaw opening under the mean tongue
JAW_PER_TONGUE = 0.5  # mm of jaw for each mm that the front of the tongue sinks
LIP_PER_JAW = 1.6  # mm of lower lip for each mm of jaw
NARROWEST = 2.5  # mm between the lips at their nearest, as in f and u, in speech that never closes them
LIP_CLOSING = 3.5  # mm, at the least, that the lips move in a closure beyond what the jaw gives
OPENING = np.array([0, 0.4, -1])  # the incisors swing down and back


def closed_coils(sample: SpeechFrames) -> dict[str, Floats]:
    """Where each recorded face coil lies with the teeth together and the lips just closed."""
    closed = {}
    # Each is at its extreme when closed: the jaw and lower lip high, the upper lip low.
    for coil, sign in {"jaw": 1, "upperlip": -1, "lowerlip": 1}.items():
        if len(track := sample.complete(coil)[:, 0]):
            closed[coil] = track[sign * track[:, 2] >= np.percentile(sign * track[:, 2], 95)].mean(axis=0)
    if "jaw" in closed:
        closed["jaw"] = closed["jaw"] - TEETH_GAP * OPENING
    if len(lips := sample.complete(*LIP_COILS)):
        aperture, meeting = _aperture(lips), _meeting(sample)
        nearest = lips[np.argsort(np.abs(aperture - meeting))[: 1 + len(lips) // 50]].mean(axis=0)
        nearest[:, 2] += np.array([0.3, -0.7]) * (meeting - _aperture(nearest[None]))
        closed |= dict(zip(LIP_COILS, nearest, strict=True))
    # Lips pout as they close. They lie against the teeth when drawn back, the lower one along with the jaw.
    for lip in closed.keys() & LIP_COILS:
        back = sample.complete(lip)[:, 0, 1]
        if lip == "lowerlip" and len(both := sample.complete(lip, "jaw")):
            back = both[:, 0, 1] - both[:, 1, 1] + closed["jaw"][1]
        closed[lip][1] = np.percentile(back, 75)
    return closed


def _meeting(sample: SpeechFrames) -> float:
    """The mm between the lip coils at which the lips meet."""
    lips, tokens = sample.complete(*LIP_COILS), sample.having(*LIP_COILS)
    aperture = _aperture(lips)
    shut = [_aperture(each.positions).min() for each in tokens if each.organ == LIPS]
    if shut:
        # The lips go on pressing after they meet, so they meet at the wide end of their closures.
        meeting = np.percentile(shut, 85) + PRESSING / len(shut)
        parted = [
            np.median(_aperture(each.positions))
            for each in tokens
            if not each.closes and each.organ not in (APEX, VOWEL)
        ]
        room = np.percentile(parted, 10) - 1 if parted else np.inf
        return min(meeting, max(room, np.median(shut)), np.percentile(aperture, 30))
    if sample.phones:
        near = any(describe(phone).keys() & {"labiodental", "rounding"} for phone in sample.phones)
        return aperture.min() - NARROWEST * (1 if near else 2)
    # The jaw alone brings the lips near in s. In p, b and m they also move to each other by themselves.
    if len(face := sample.complete(*LIP_COILS, "jaw")):
        own = _aperture(face) + face[:, 2, 2]
        closing = np.median(own) - own[_aperture(face) <= np.percentile(_aperture(face), 2)].mean()
    else:
        closing = LIP_CLOSING
    return np.percentile(aperture, 3) - NARROWEST * np.clip(2 - 2 * closing / LIP_CLOSING, 0, 1)


def track_face(recording: Recording, mouth: Mouth, pose: Floats, *, partial: bool) -> dict[str, Channel]:
    """Without its coil the jaw follows the tongue and the lower lip. With no coil on either, the lips follow
    the phones; else the lower lip follows the jaw, and the upper lip stays still."""
    shifts = {
        coil: recording.select((coil,))[:, 0] - closed
        for coil, closed in mouth.closed.items()
        if coil in recording.coils
    }
    if partial:
        shifts = {coil: shift for coil, shift in shifts.items() if not np.isnan(shift).all()}
    rotation, measured = mouth.placement[:3, :3], set(shifts)
    if "jaw" not in shifts:
        front = mouth.basis[:, list(mouth.coils.values())[:2]].mean(axis=1)
        opening = USUAL_OPENING - JAW_PER_TONGUE * pose @ front @ rotation[:, 2]
        if "lowerlip" in shifts:
            opening = (opening - shifts["lowerlip"] @ rotation[:, 2] / LIP_PER_JAW) / 2
        shifts["jaw"] = np.maximum(opening, 0)[:, None] * (rotation @ OPENING)
    origins: dict[str, Origin] = dict.fromkeys(measured, "measured")
    if measured.isdisjoint(LIP_COILS) and recording.phones and recording.timeline.ipa:
        for lip, move in lips_by_rule(recording.timeline, -shifts["jaw"] @ rotation[:, 2]).items():
            shifts[lip], origins[lip] = move @ rotation.T, "rule"
    shifts.setdefault("lowerlip", LIP_PER_JAW * shifts["jaw"])
    shifts.setdefault("upperlip", np.zeros((len(pose), 3)))
    return {
        coil: Channel(closed + shifts[coil], origins.get(coil, "inferred"))
        for coil, closed in mouth.closed.items()
    }


def _aperture(lips: Floats) -> Floats:
    return lips[:, 0, 2] - lips[:, 1, 2]
