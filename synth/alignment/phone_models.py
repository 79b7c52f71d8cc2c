"""One HMM per phone, trained from labels or from a flat start: the trained aligner's first pass."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.ndimage import binary_closing, binary_opening

from articulatory.core.arrays import Floats, Ints
from articulatory.core.errors import InputError
from articulatory.core.phones import PAUSE, describe
from articulatory.core.timeline import Phone
from articulatory.core.timing import FRAME_RATE
from synth.alignment.graph import PronunciationGraph, viterbi
from synth.models.hmm.gaussians import Gaussians, statistics
from synth.models.hmm.parameters import STATES
from synth.symbols.accents import nearest

LARGEST_SEARCH = 5e8  # frames times states, three bytes each: about three minutes of speech
PRIOR_FRAMES = 10  # of the whole corpus, which keep a rare phone's Gaussians broad
MISFIT_WINDOW = FRAME_RATE // 2
SHORTEST_PAUSE = 30  # frames; a shorter silence may be the closure of a stop
SHORTEST_SOUND = 8  # frames; a shorter one is a click
SPEECH_LEVEL = 0.3  # of the way from the quiet frames to the loud ones


class StatePath(NamedTuple):
    """A way through an utterance."""

    phones: list[Phone]
    frames: Ints  # (phones,)
    states: Ints  # (frames,)
    misfit: float = 0.0  # nats a frame by which the worst half second falls short of the best-fitting states


@dataclass(frozen=True, eq=False)
class PhoneModels:
    inventory: list[str]
    gaussians: Gaussians  # STATES for each phone in turn

    @classmethod
    def estimate(
        cls, features: Sequence[Floats], paths: Sequence[StatePath], *, steady: bool = False
    ) -> "PhoneModels":
        """From each utterance's (frames, size) features and its path. `steady` ties each phone's states."""
        inventory = sorted({PAUSE} | {phone.label for path in paths for phone in path.phones})
        sums = np.zeros((len(inventory) * STATES, 2 + 2 * features[0].shape[1]))
        for values, path in zip(features, paths, strict=True):
            units = np.repeat([inventory.index(phone.label) for phone in path.phones], path.frames)
            rows = units * STATES + path.states
            starts = np.flatnonzero(np.diff(rows, prepend=-1))
            np.add.at(sums, rows[starts], np.add.reduceat(statistics(values), starts))
        if steady:
            by_phone = sums.reshape(len(inventory), STATES, -1)[1:]  # the pause sorts first
            by_phone[:] = by_phone.sum(axis=1, keepdims=True)
        return cls(inventory, Gaussians.estimate(sums + PRIOR_FRAMES * sums.sum(axis=0) / sums[:, 0].sum()))

    def search(self, features: Floats, graph: PronunciationGraph) -> StatePath | None:
        """The likeliest path, or None if the recording is too short to hold the phones."""
        check_size(len(features), len(graph.phones))
        likelihoods = (statistics(features) @ self.gaussians.coefficients.T).reshape(
            len(features), -1, STATES
        )
        # Silence and breath come in any order, so a pause takes whichever of its Gaussians fits.
        pause = self.inventory.index(PAUSE)
        kind_of_pause = likelihoods[:, pause].argmax(axis=1)
        likelihoods[:, pause] = likelihoods[:, pause].max(axis=1, keepdims=True)
        units = np.array([self.inventory.index(nearest(one.label, self.inventory)) for one in graph.phones])
        nodes, states = viterbi(
            likelihoods.reshape(len(features), -1).T, STATES * units[:, None] + np.arange(STATES), graph
        )
        if not len(nodes):
            return None
        shortfall = likelihoods.max(axis=(1, 2)) - likelihoods[np.arange(len(nodes)), units[nodes], states]
        visited, frames = np.unique(nodes, return_counts=True)
        return StatePath(
            [graph.phones[node] for node in visited],
            frames,
            np.where(units[nodes] == pause, kind_of_pause, states),
            float(np.convolve(shortfall, np.ones(MISFIT_WINDOW)).max() / MISFIT_WINDOW),
        )


def check_size(frames: int, phones: int) -> None:
    if frames * phones * STATES > LARGEST_SEARCH:
        raise InputError(
            f"{frames / FRAME_RATE:.0f} s with {phones} phones is too much to align "
            "at once. Cut the recording and its transcript into sentences."
        )


def even_path(phones: Sequence[Phone], frames: Ints) -> StatePath:
    """Phones of known length, each cut into equal states."""
    states = np.concatenate([(np.arange(length) + 0.5) * STATES // max(length, 1) for length in frames])
    return StatePath(list(phones), frames, states.astype(int))


def first_guess(energy: Floats, phones: Sequence[Phone]) -> StatePath:
    """The phones spread over the loud stretches of (frames,) `energy`, with pauses in the quiet ones."""
    quiet, loud = np.percentile(energy, [3, 90])
    sound = binary_opening(energy > quiet + SPEECH_LEVEL * (loud - quiet), np.ones(SHORTEST_SOUND))
    sound |= binary_closing(sound, np.ones(SHORTEST_PAUSE))
    ends = np.cumsum([_usual_length(phone) for phone in phones])
    progress = (np.cumsum(sound) - 0.5) / max(sound.sum(), 1)
    indices = np.where(sound, np.searchsorted(ends / ends[-1], progress), -1)
    starts = np.flatnonzero(np.diff(indices, prepend=-2))
    heard = [phones[index] if index >= 0 else Phone(PAUSE) for index in indices[starts]]
    return even_path(heard, np.diff(starts, append=len(energy)))


def _usual_length(phone: Phone) -> float:
    """Beside that of a voiced consonant. These tendencies hold across languages."""
    features = describe(phone.label)
    longer = sum(name in features for name in ("diphthong", "long", "voiceless", "sibilant"))
    return 1 + 0.4 * (longer + (phone.stress > 0)) - 0.2 * ("reduced" in features)
