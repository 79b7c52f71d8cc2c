from functools import cache

import numpy as np
import pytest

from articulatory.core.timeline import Phone, Timeline
from articulatory.ema.recording import Recording
from articulatory.tract.retarget import retarget
from synth.simulation.movement import simulate

CONSONANTS = ["t", "k", "s", "p", "l", "n", "ʃ", "m", "ɡ", "θ", "ɹ", "w"]
VOWELS = ["i", "ɑ", "u", "ɛ", "ɔ", "ə", "æ"]


@pytest.fixture(scope="session")
def spoken():
    """Make the simulated movement of some random syllables, and a recording of the named coils."""

    @cache
    def movement(seed):
        rng = np.random.default_rng(seed)
        labels = [str(rng.choice(kind)) for _ in range(9) for kind in (CONSONANTS, VOWELS)]
        timeline = Timeline(tuple(map(Phone, ["", *labels, ""]))).timed(0.1 + 0.1 * np.arange(1, 21))
        return simulate(timeline)

    def make(seed, coils="T1 T2 T3 jaw upperlip lowerlip", anatomy=()):
        truth = retarget(movement(seed), np.array(anatomy)) if anatomy else movement(seed)
        names = tuple(coils.split())
        return truth, Recording(
            names, truth.times, truth.coils().select(names), f"take{seed:03}", timeline=truth.timeline
        )

    return make
