"""Words as the English acoustic model's triphones, and their best fit to a few seconds of features."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.core.phones import PAUSE
from articulatory.core.timeline import Phone, Pronunciation
from synth.alignment.acoustic_model import english_model
from synth.alignment.graph import START, PronunciationGraph, viterbi
from synth.alignment.mfcc import features
from synth.symbols.accents import INVENTORY, nearest

# What the model hears in each phone. Where it has no one unit, two share the phone.
UNITS = {
    "p": "P", "t": "T", "k": "K", "b": "B", "d": "D", "ɡ": "G", "m": "M", "n": "N", "ŋ": "NG", "f": "F",
    "v": "V", "θ": "TH", "ð": "DH", "s": "S", "z": "Z", "ʃ": "SH", "ʒ": "ZH", "tʃ": "CH", "dʒ": "JH",
    "h": "HH", "l": "L", "ɹ": "R", "j": "Y", "w": "W", "i": "IY", "ɪ": "IH", "eɪ": "EY", "ɛ": "EH", "æ": "AE",
    "ɑ": "AA", "ɔ": "AO", "ʊ": "UH", "u": "UW", "ʌ": "AH", "ə": "AH", "aɪ": "AY", "aʊ": "AW", "ɔɪ": "OY",
    "oʊ": "OW", "ɝ": "ER", "ɚ": "ER", "ɪə": "IH AH", "ɛə": "EH",
    "ʊə": "UH AH", "ɫ": "L", "l̩": "AH L", "m̩": "AH M", "n̩": "AH N", "ʍ": "W", "ɾ": "D", "ʔ": "T",
    "e": "EY", "o": "OW", "a": "AA", "r": "R", "x": "HH", "ts": "T S", "dz": "D Z", "pf": "P F",
}  # fmt: skip
ENGLISH = {PAUSE}.union(*INVENTORY.values())
SILENCE, NOISE = "SIL", "+NSN+"
WARPS = (0.92, 1.0, 1.08, 1.17, 1.26, 1.36)  # from a long vocal tract to a child's
WARP_FRAMES = 80  # on which they are compared
COHORT = 10  # one in so many senones is scored whatever the words, to say how well any phone would fit

# In nats.
PAUSE_COST, VARIANT_COST = 15.0, 0.0
NOISE_COST = 2.0  # a frame
PAR = 2.9  # above the cohort: right words score more than this in a frame, and wrong ones less
# A filler is a pause that holds any sound, such as music or speech that the text lacks. It scores par, or
# somewhat more than silence, so that no words are spent on it.
FILLER_COST, FILLER_ABOVE_SILENCE = 100.0, 1.0
PROGRESS = 20.0  # a word, where the end is open; in loud noise a pause fits nearly as well as the words
JUMP_COST = 0.2  # a word; enough to choose the nearest of several passages that are the same


class Fit(NamedTuple):
    """The best way through some words, however bad."""

    phones: Sequence[Phone]  # every one that it might have taken
    nodes: Ints  # (frames,) which of them it is in
    gop: Floats  # (frames,) goodness of pronunciation: nats above par
    pause_gop: Floats  # (frames,) what a pause would have


@cache
def units(phone: str) -> list[int]:
    names = UNITS[nearest(phone, list(UNITS))].split() if phone != PAUSE else [SILENCE]
    return [english_model().units.index(name) for name in names]


def best_fit(
    bands: Floats,
    words: Sequence[Sequence[Pronunciation]],
    *,
    open_end: bool,
    near: int | None = None,
    speech: Ints | None = None,
) -> Fit:
    """To (frames, BANDS) log-mel bands, which must be enough for the words.

    With `open_end` the path may stop at any word. With `near`, the word at which it is expected to start, it
    may start at any, and may pass over sounds that fit none. `speech` names the frames to normalise by,
    if not all.
    """
    model = english_model()
    plain = PronunciationGraph.of([_distinct(ways) for ways in words], PAUSE_COST, VARIANT_COST)
    if open_end and near is None:
        firsts = [
            at
            for at, phone in enumerate(plain.phones)
            if phone.word not in (None, plain.phones[plain.before[at][0]].word)
        ]
        plain.cost[firsts] -= PROGRESS
    graph, origins, triphones = _in_context(plain, near)
    senones, cohort = model.senones(*triphones.T), np.arange(0, model.firsts[-1], COHORT)
    cohort = np.union1d(cohort, model.context_free)
    scored = np.union1d(senones, cohort)
    likelihoods = model.likelihoods(_normalised(bands, speech), scored)
    likelihoods -= _soft_maximum(likelihoods[np.searchsorted(scored, cohort)]) + PAR

    # Silence, breath and noise come in any order, so a pause takes whichever of their states fits.
    pause, filler = np.searchsorted(
        scored, model.context_free[[model.units.index(SILENCE), model.units.index(NOISE)]]
    )
    quiet = np.maximum(likelihoods[pause], likelihoods[filler] - NOISE_COST).max(axis=0)
    likelihoods[pause], likelihoods[filler] = quiet, np.maximum(quiet + FILLER_ABOVE_SILENCE, 0)

    # Each frame pays for staying in its state, and each phone makes up the difference for leaving them.
    rows, staying = np.searchsorted(scored, senones), model.staying[triphones[:, 0]]
    stay = np.zeros((len(scored), 1), np.float32)
    stay[rows, 0] = np.log(staying)
    graph = replace(graph, cost=graph.cost - np.log(1 / staying - 1).sum(axis=1))
    nodes, states = viterbi(likelihoods + stay, rows, graph, open_end=open_end)
    path = rows[nodes, states]
    gop = np.where(np.isin(path, filler), quiet, likelihoods[path, np.arange(len(path))])
    # The model cannot judge a phone that English lacks.
    foreign = np.array([phone.label not in ENGLISH for phone in plain.phones])[origins[nodes]]
    gop[foreign] = gop[foreign].clip(0)
    return Fit(plain.phones, origins[nodes], gop, quiet)


def _soft_maximum(likelihoods: Floats) -> Floats:
    """Over rows. It is steadier than the highest, which some senone reaches by luck in any frame."""
    highest = likelihoods.max(axis=0)
    return highest + 2 * np.log(np.exp((likelihoods - highest).clip(-60) / 2).mean(axis=0))


def _normalised(bands: Floats, speech: Ints | None) -> Floats:
    """The features at the vocal tract length that sounds most like speech, whatever the words."""
    chosen = np.arange(len(bands)) if speech is None else speech
    model, tried = english_model(), [features(bands - bands[chosen].mean(axis=0), warp) for warp in WARPS]
    louder = np.sort(chosen[np.argsort(bands[chosen].sum(axis=1))[len(chosen) // 2 :]])
    sample = np.concatenate([each[..., louder[:: -(-len(louder) // WARP_FRAMES)]] for each in tried], axis=2)
    best = model.likelihoods(sample, model.context_free.ravel()).max(axis=0)
    return tried[best.reshape(len(WARPS), -1).mean(axis=1).argmax()]


def _distinct(pronunciations: Sequence[Pronunciation]) -> list[Pronunciation]:
    """Of those that the model cannot tell apart, the first stands."""
    found: dict[tuple[int, ...], Pronunciation] = {}
    for phones in pronunciations:
        found.setdefault(tuple(unit for phone in phones for unit in units(phone.label)), phones)
    return list(found.values())


def _in_context(plain: PronunciationGraph, near: int | None) -> tuple[PronunciationGraph, Ints, Ints]:
    """A graph with a copy of each phone for each pair of neighbours that it may have.

    Also the phone that each copy stands for, and its (unit, position in the word, left unit, right unit).
    """
    (silence,), noise = units(PAUSE), english_model().units.index(NOISE)
    phones = [*plain.phones, Phone(PAUSE)]  # the last stands for the end, and for START
    sounds = [units(phone.label) for phone in phones]
    after: list[list[int]] = [[] for _ in phones]
    for phone, sources in enumerate(plain.before):
        for source in sources:
            after[source].append(phone)

    origins, triphones, before, costs = [], [], [], []
    ends: dict[tuple[int, int], list[int]] = {(START, sounds[goal][0]): [START] for goal in after[START]}

    def add(phone: int, triphone: tuple[int, int, int, int], sources: list[int], cost: float) -> list[int]:
        origins.append(phone)
        triphones.append(triphone)
        before.append(sources)
        costs.append(cost)
        return [len(origins) - 1]

    for phone, (own, sources) in enumerate(zip(sounds[:-1], plain.before, strict=False)):
        entries: dict[int, list[int]] = {}
        for source in sources:
            entries.setdefault(sounds[source][-1], []).extend(ends[source, own[0]])
        rights = dict.fromkeys(sounds[goal][0] for goal in after[phone])
        if phones[phone].label == PAUSE:
            anyhow = [node for nodes in entries.values() for node in nodes]
            kinds = add(phone, (silence, 0, silence, silence), anyhow, plain.cost[phone])
            if near is not None:
                filler, word = (noise, 0, silence, silence), phones[sources[0]].word
                kinds += add(phone, filler, anyhow, FILLER_COST)
                kinds += add(
                    phone, filler, [START], JUMP_COST * abs((0 if word is None else word + 1) - near)
                )
            ends |= {(phone, right): kinds for right in rights}
            continue
        first, last = (phones[other[0]].word != phones[phone].word for other in (sources, after[phone]))
        for (left, nodes), right in product(entries.items(), rights):
            around = [left, *own, right]
            for at, unit in enumerate(own):
                position = (first and at == 0) + 2 * (last and at == len(own) - 1)
                triphone = unit, position, around[at], around[at + 2]
                nodes = add(phone, triphone, nodes, 0 if at else plain.cost[phone])
            ends.setdefault((phone, right), []).extend(nodes)
    before.append([node for source in plain.before[-1] for node in ends[source, silence]])
    graph = PronunciationGraph([phones[phone] for phone in origins], before, np.array(costs, float))
    return graph, np.array(origins), np.array(triphones)
