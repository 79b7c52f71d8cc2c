"""From sound to the probability of each phone and the displacement of each coil, in pieces."""

from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.parallel import ahead
from articulatory.core.phones import PAUSE
from synth.audio.files import resample
from synth.folders import ASSETS
from synth.listening.encoder import HOP, SAMPLE_RATE, encoder
from synth.onnx.runtime import OnnxNetwork
from synth.symbols.accents import INVENTORY

PHONE_HEAD = ASSETS / "listening" / "phones.onnx"
PHONES = (PAUSE, *INVENTORY["us"])
PHONE_RATE = 100  # frames a second; the head gives two for each of the encoder's steps
PIECE, MARGIN = 200, 25  # steps that are kept of each piece, and that it hears on either side
BELOW_SPEECH = 55  # dB


class Hearing(NamedTuple):
    phones: Floats  # (frames at PHONE_RATE, PHONES) log probabilities
    coils: Floats  # (steps, anything) what the inversion gives
    duration: float


@cache
def phone_head() -> OnnxNetwork:
    return OnnxNetwork(PHONE_HEAD)


def in_pieces(signal: Floats, head: Callable[[Floats], Floats]) -> Iterator[Floats]:
    """`head` of the encoder's features, a row a step. The pieces are equally long, and use all cores."""
    encode, steps = encoder(), len(signal) // HOP + 1
    edges = np.linspace(0, steps, -(-steps // PIECE) + 1).astype(int)

    def piece(span: tuple[int, int]) -> Floats:
        first = max(span[0] - MARGIN, 0)
        return head(encode(signal[first * HOP : (span[1] + MARGIN) * HOP]))[span[0] - first : span[1] - first]

    return ahead(piece, pairwise(edges))


def hear(samples: Floats, sample_rate: int, invert: Callable[[Floats], Floats] | None = None) -> Hearing:
    if len(samples) < sample_rate // 10 or np.ptp(samples) < 1e-5:
        raise InputError("it is silent, or too short to hold a word.")
    signal, classify = resample(samples, sample_rate, SAMPLE_RATE), phone_head()

    def heads(features: Floats) -> Floats:
        return np.hstack([classify(features), invert(features) if invert else features[:, :0]])

    phones, coils = np.hsplit(np.vstack(list(in_pieces(signal, heads))), [2 * len(PHONES)])
    phones = phones.reshape(-1, len(PHONES))[: len(signal) * PHONE_RATE // SAMPLE_RATE]
    phones[_far_from_sound(signal)] = np.log(np.where(np.array(PHONES) == PAUSE, 1, 1e-5))
    return Hearing(phones, coils, len(samples) / sample_rate)


def _far_from_sound(signal: Floats) -> Floats:
    """The encoder brings each piece to one level, and would make speech of a faint murmur in a long pause."""
    hop = SAMPLE_RATE // PHONE_RATE
    size = np.ptp(signal[: len(signal) // hop * hop].reshape(-1, hop), axis=1)
    sounding = size > size.max() * 10 ** (-BELOW_SPEECH / 20)
    return np.convolve(sounding, np.ones(41))[20:-20] == 0
