"""Poses for a model to learn from: a closure is aimed beyond the palate that stops it."""

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.timing import FRAME_RATE
from articulatory.ema.recording import Recording
from articulatory.registration.consonants import consonants
from articulatory.shape.contact import contact
from articulatory.shape.mouth import Mouth
from articulatory.tract.articulations import BODY, TIP

# A model predicts the mean of many closures, which never reaches a wall that none of them passes.
BEYOND = {TIP: 0.5, BODY: 2.0}  # mm; the body is slower, so its closures are rounded off more
TOUCHED = 1.5  # mm of gap, beyond which a stop did not close and is learned as it is
FRONT = 18.0  # mm from the tip that count as its own
WIDTH = 0.035 * FRAME_RATE  # frames, the standard deviation of the push in time


def pressed(recording: Recording, mouth: Mouth, pose: Floats) -> Floats:
    """(frames, pose weights) with each labelled stop that closed pushed on into the palate."""
    touch, frames = contact(mouth), np.arange(len(pose))
    x, y, _ = touch.modes[:, 0]
    middle = touch.probes[np.abs(x[touch.probes] - x.mean()) < 3]
    front = y[middle] < y.min() + FRONT
    regions = {TIP: middle[front], BODY: middle[~front]}
    pushes, total = np.zeros_like(pose), np.zeros((len(pose), 1))
    for stop in consonants(recording):
        if stop.closes and len(vertices := regions.get(stop.organ, ())):
            gaps, away = touch.gaps(pose[stop.frames], vertices)
            if not gaps.min() <= TOUCHED:
                continue
            frame, at = np.unravel_index(gaps.argmin(), gaps.shape)
            slope = away[:, frame, at] @ touch.by_vertex[vertices[at]]
            easiest = np.linalg.solve(touch.stiffness, slope)
            closest = stop.frames.start + frame
            near = frames[max(int(closest - 6 * WIDTH), 0) : int(closest + 6 * WIDTH)]
            share = np.exp(-0.5 * ((near - closest) / WIDTH) ** 2)[:, None]
            pushes[near] -= share * BEYOND[stop.organ] * easiest / (slope @ easiest)
            total[near] += share
    return pose + pushes / total.clip(1)
