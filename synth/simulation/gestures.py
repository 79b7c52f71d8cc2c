"""From phones to overlapping gestures: which target is active when, given the neighbouring sounds."""

import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from articulatory.core.phones import GLIDES, PAUSE, VOWELS, describe
from articulatory.core.timeline import Phone, Timeline
from synth.simulation import targets
from synth.simulation.targets import Target, columns, vowel, with_lips

Features = dict[str, float]
Plan = list[tuple[Target, float, float]]  # each target with its start and end, as shares of the phone

LEAD = 0.014  # s by which movement runs ahead of the labels; less in a short consonant
ASPIRATION = 0.045  # s, at most, of a voiceless stop's label that follow its release
PREPARATION = 0.16  # s before speech at which the tongue leaves its rest
RELAXATION = 0.2  # s after speech until it is drawn back there
# English diphthongs as (first target, second target, how far the glide gets). The rest go all the way.
DIPHTHONGS = {
    "eɪ": ("e", "i", 0.75), "aɪ": ("a", "e", 0.9), "ɔɪ": ("ɔ", "e", 0.9), "aʊ": ("æ", "ɔ", 0.9),
    "oʊ": ("ʌ", "o", 1.0), "əʊ": ("ə", "ʊ", 1.0),
}  # fmt: skip


@dataclass(frozen=True, eq=False)
class Gesture:
    target: Target
    start: float  # s
    end: float


def gestures(timeline: Timeline) -> Iterator[Gesture]:
    phones = timeline.phones
    kinds = [describe(label) for label in (PAUSE, *(phone.label for phone in phones), PAUSE)]
    for index, phone in enumerate(phones):
        before, kind, after = kinds[index : index + 3]
        if "pause" in kind:
            yield from _pause(phone, first=index == 0, last=index == len(phones) - 1)
            continue
        plan = _vowel(phone, before, after) if "vowel" in kind else _consonant(phone, before, after)
        length = phone.end - phone.start
        lead = LEAD if "vowel" in kind else min(LEAD, length / 6)
        for position, (target, start, end) in enumerate(plan):
            # The first sound after a pause is in place before it is heard, and the last one lingers.
            early = 0.04 * ("pause" in before and position == 0)
            late = 0.03 * ("pause" in after and position == len(plan) - 1)
            yield Gesture(
                target, phone.start + start * length - lead - early, phone.start + end * length - lead + late
            )


def _pause(pause: Phone, *, first: bool, last: bool) -> Iterator[Gesture]:
    """A short pause is bridged; only a long one reaches the rest position."""
    start = pause.start + (-1 if first else RELAXATION)
    end = pause.end + (1 if last else -PREPARATION)
    if end > start:
        yield Gesture(targets.REST.scaled(0.15), start, end)


def _vowel(phone: Phone, before: Features, after: Features) -> Plan:
    kind = describe(phone.label)
    letters = "".join(mark for mark in unicodedata.normalize("NFD", phone.label) if mark in VOWELS)
    first, second, reach = DIPHTHONGS.get(letters, (letters[0], letters[-1], 1.0))
    start = vowel(first)
    if "rhotic" in kind:
        return [(targets.RHOTIC.towards(start, 0.12).scaled(0.7), 0.15, 0.95)]
    if "diphthong" in kind:
        end = start.towards(vowel(second), reach)
        start = start.towards(vowel({"aɪ": "ɑ", "aʊ": "a", "oʊ": "ɔ"}.get(letters, first)), 0.5)
        return [
            (start.scaled(1.3), 0.05, 0.5),
            (Target(end.values, vowel(second).firmness * 1.3), 0.68, 1.05),
        ]
    if "reduced" in kind:
        return [(start.scaled(0.6), 0.1, 0.9)]
    if letters == "u":  # English GOOSE is fronted, most after coronals, but not before l
        coronal = 0.2 <= before.get("position", 0) <= 0.6
        start = start.towards(vowel("ʉ"), 0 if "lateral" in after else 0.75 if coronal else 0.3)
    if letters == "æ" and "nasal" in after:
        start = start.towards(vowel("e"), 0.4)
    if letters == "ɔ" and "rhotic" in after:
        start = start.towards(vowel("o"), 0.6)
    # An r or a dark l colours the whole vowel before it, so the vowel's own target comes early.
    coloured = "approximant" in after and ("rhotic" in after or "lateral" in after)
    return [(start, 0.05, 0.65) if coloured else (start, 0.15, 0.85)]


def _consonant(phone: Phone, before: Features, after: Features) -> Plan:
    kind = describe(phone.label)
    if "glottal" in kind:
        return []
    if glide := GLIDES.get(phone.label[0]):
        return [(_glide(glide), -0.1, 0.65)]
    if kind.keys() & {"tap", "trill"} and "alveolar" in kind:
        tap = targets.TAP.towards(targets.CLEAR_LATERAL, 0.8 * ("lateral" in kind))
        return [(tap, 0.2, 1.05) if "tap" in kind else (tap.shifted(back_y=3, middle_z=-2).scaled(2), 0, 1)]
    if "lateral" in kind and "alveolar" in kind:
        return [(targets.LATERAL_FRICATIVE, 0.05, 0.9)] if "fricative" in kind else _lateral(kind, after)
    if "rhotic" in kind and "approximant" in kind and "lateral" not in kind and "alveolar" not in kind:
        return [(targets.RHOTIC, -0.1, 0.7) if "vowel" in after else (targets.RHOTIC.scaled(0.7), 0.05, 0.9)]
    if "affricate" in kind:
        return [(_closure(kind, before, after), 0, 0.55), (_narrowing(kind), 0.55, 1)]
    if "fricative" in kind or ("approximant" in kind and not {"lateral", "trill"} & kind.keys()):
        return [(_narrowing(kind), 0.1, 0.95)]
    # A voiceless stop's label includes its aspiration, during which the tongue is already on its way.
    released = "vowel" in after or "approximant" in after
    share = 0.24 if "voiceless" in kind and released and "sibilant" not in before else 0.1
    end = 1 - min(share, ASPIRATION / max(phone.end - phone.start, ASPIRATION))
    closure = _closure(kind, before, after)
    if "lateral" in kind:
        closure = closure.shifted(front_groove=-5, back_groove=-4, narrowing=14, jaw=2)
    if "velar" in kind:
        # A velar takes its place from its neighbours, and slides forward along the palate: the velar loop.
        arrival, release = _retraction(before, "final_backness"), _retraction(after, "backness")
        return [
            (closure.shifted(y=2.5 + 0.6 * arrival + 0.4 * release), -0.05, 0.55 * end),
            (closure.shifted(y=-2 + 0.2 * arrival + 0.8 * release), 0.45 * end, 1.1 * end),
        ]
    return [(closure, 0.02, end)]


def _retraction(neighbour: Features, backness: str) -> float:
    """mm by which a neighbour draws the tongue's body back."""
    if "rhotic" in neighbour or "lateral" in neighbour:
        return 2.5
    return 9 * (neighbour.get(backness, 0) - 0.45) if "vowel" in neighbour or "height" in neighbour else -0.5


def _glide(letter: str) -> Target:
    """A semivowel is its vowel, held tighter. [w] keeps the back of [u] and lets the front sink."""
    target = vowel(letter)
    if letter == "u":
        target = target.towards(vowel("o"), 0.5).shifted(y=1.5, front_z=-1.5, middle_z=2, back_z=3, jaw=-1)
    if VOWELS[letter][1] < 0.3:
        target = target.shifted(y=-1.5, front_z=1.5)
    if VOWELS[letter][2]:
        target = with_lips(target, aperture=(2, 15), protrusion=(5, 5))
    return target.scaled(2)


def _lateral(kind: Features, after: Features) -> Plan:
    """Clearer before a vowel. Elsewhere the body retracts before the tip rises."""
    if "vowel" in after and "velar" not in kind:
        return [(targets.CLEAR_LATERAL.towards(targets.DARK_LATERAL, 0.55), 0.08, 0.95)]
    body = targets.DARK_LATERAL.scaled((1 - columns(tip_z=1, blade_z=1, front_groove=0.9, narrowing=0.9)) / 2)
    return [(body, -0.25, 0.5), (targets.DARK_LATERAL, 0.3, 1)]


def _closure(kind: Features, before: Features, after: Features) -> Target:
    if "alveolar" in kind and "dental" not in kind:
        return _alveolar_closure(kind, before, after)
    if "postalveolar" in kind:
        return targets.RETROFLEX if "rhotic" in kind else targets.POSTALVEOLAR_CLOSURE
    closures = {
        "bilabial": targets.BILABIAL, "labiodental": targets.LABIODENTAL, "palatal": targets.PALATAL,
        "dental": targets.ALVEOLAR.towards(targets.DENTAL, 0.25), "velar": targets.VELAR,
        "uvular": targets.UVULAR,
    }  # fmt: skip
    return next(target for place, target in closures.items() if place in kind)


def _alveolar_closure(kind: Features, before: Features, after: Features) -> Target:
    closure = targets.ALVEOLAR
    if "dental" in after:
        return closure.shifted(y=-2.5, blade_z=-1.5, front_z=-2)
    if "postalveolar" in after and "vowel" not in after and "stop" in kind:  # as in "tree" and "dry"
        return closure.towards(targets.POSTALVEOLAR_CLOSURE, 0.7).shifted(y=1)
    if "rhotic" in before:
        closure = closure.shifted(tip_y=2, blade_y=2, tip_z=1, blade_z=1)
    if "stop" in kind:
        return closure
    # With no burst to aim at the teeth, nasals and taps leave the jaw and the body lower.
    return closure.shifted(jaw=1.5, front_z=-1.5, middle_z=-1, tip_y=0.5, blade_y=0.5)


def _narrowing(kind: Features) -> Target:
    if "sibilant" in kind:
        if "postalveolar" in kind:
            return targets.POSTALVEOLAR.towards(targets.RETROFLEX.shifted(z=-3), 0.75 * ("rhotic" in kind))
        return targets.ALVEOLOPALATAL if "palatal" in kind else targets.SIBILANT
    if "labiodental" in kind and "approximant" in kind:
        return targets.LABIODENTAL.shifted(aperture=2.5, jaw=1)
    narrowings = {
        "bilabial": targets.BILABIAL.shifted(aperture=5), "labiodental": targets.LABIODENTAL,
        "dental": targets.DENTAL, "palatal": targets.PALATAL.shifted(z=-3),
        "velar": targets.VELAR.shifted(y=2, z=-4), "uvular": targets.UVULAR.shifted(z=-3),
    }  # fmt: skip
    return next(target for place, target in narrowings.items() if place in kind)
