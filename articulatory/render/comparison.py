"""Putting a second utterance on the clock of a first, so that the two can be stepped through together."""

from dataclasses import replace
from difflib import SequenceMatcher

import numpy as np

from articulatory.core.timing import FRAME_RATE
from articulatory.shape.midline import along
from articulatory.tract.animation import Clip
from articulatory.tract.measures import measure


def in_step(other: Clip, clip: Clip, legend: str) -> Clip:
    """`other`, without its sound, stretched so that corresponding phones peak at the same moment."""
    own, theirs = (
        [made for made in measure(each.tongue).articulations if made.label] for each in (clip, other)
    )
    matcher = SequenceMatcher(None, [made.label for made in own], [made.label for made in theirs], False)
    knots = {0: 0}
    for _, start, end, other_start, other_end in matcher.get_opcodes():
        pairs = zip(own[start:end], theirs[other_start:other_end], strict=False)
        knots |= {one.frame: two.frame for one, two in pairs}
    knots[len(clip.tongue.pose)] = len(other.tongue.pose)
    here, there = np.array(list(knots.items())).T
    frames = np.interp(np.arange(len(clip.tongue.pose)), here, there)
    tongue = other.tongue
    values = {name: along(tongue[name], np.arange(len(tongue.pose)), frames) for name in tongue.given}
    ends = np.interp([phone.end * FRAME_RATE for phone in other.phones], there, here) / FRAME_RATE
    return Clip(
        replace(tongue.changed(tongue.mouth, values), timeline=other.timeline.timed(ends)), note=legend
    )
