"""CMU Sphinx's speaker-independent model of American English: triphones over phonetically tied mixtures.

A senone is a state that triphones share. Those of one unit weigh the same Gaussians, each in its own way.
"""

from functools import cache
from itertools import pairwise

import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.core.files import read_arrays
from synth.folders import ASSETS

MODEL = ASSETS / "alignment/english.npz"
STATES, STREAMS, GAUSSIANS = 3, 3, 128
POSITIONS = 4  # in a word: inside it, first, last, or both
STEPS = {"means": 1.0, "variances": 0.1, "weights": 0.7}  # of the stored bytes; the last two are logarithms
USUAL_DENSITY = -50.0  # a logarithm; densities are reckoned from it, to stay within single precision
BLOCK = 256  # frames, so that their densities stay in the processor's cache


class AcousticModel:
    def __init__(self, arrays: dict[str, Ints]) -> None:
        self.units: list[str] = arrays["units"].tolist()
        self.firsts: Ints = arrays["firsts"]  # (units + 1,) where each unit's senones start
        self.context_free: Ints = self.firsts[:-1, None] + np.arange(STATES)
        self._triphones = arrays["triphones"]
        self.staying: Floats = arrays["staying"]  # (units, STATES) probabilities
        means = arrays["means"] * np.float32(STEPS["means"])
        log_variances = arrays["variances"] * np.float32(STEPS["variances"])
        precisions = np.exp(-log_variances)
        constant = (
            -(means**2 * precisions + log_variances + np.float32(np.log(2 * np.pi))).sum(3, keepdims=True) / 2
        )
        self._gaussians = np.concatenate([-precisions / 2, means * precisions, constant - USUAL_DENSITY], 3)
        self._weights = np.exp(arrays["weights"] * np.float32(-STEPS["weights"]))

    def senones(self, units: Ints, positions: Ints, lefts: Ints, rights: Ints) -> Ints:
        """(triphones, STATES)"""
        return (self.firsts[units] + self._triphones[:, units, positions, lefts, rights]).T

    def likelihoods(self, features: Floats, senones: Ints) -> Floats:
        """(senones, frames) logarithms, for ascending senones and (STREAMS, CEPSTRA, frames) features."""
        terms = np.concatenate([np.square(features), features, np.ones_like(features[:, :1])], axis=1)
        found = np.empty((len(senones), features.shape[2]), np.float32)
        edges = pairwise(np.searchsorted(senones, self.firsts))
        for gaussians, (first, stop) in zip(self._gaussians, edges, strict=True):
            weights = self._weights[:, senones[first:stop]]
            for start in range(0, found.shape[1] if first < stop else 0, BLOCK):
                densities = gaussians @ terms[:, :, start : start + BLOCK]
                mixtures = weights @ np.exp(densities.clip(-60, 60, out=densities), out=densities)
                np.log(mixtures, out=mixtures).sum(axis=0, out=found[first:stop, start : start + BLOCK])
        return found


@cache
def english_model() -> AcousticModel:
    return AcousticModel(read_arrays(MODEL))
