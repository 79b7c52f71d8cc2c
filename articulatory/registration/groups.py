"""Recordings that are pooled as one speaker's, but whose coils lie in different places."""

import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.core.errors import InputError

APART = 1.5  # mm, averaged over the coils, between groups of endless speech
STRANGERS = 5.0  # the same, beyond what another way of speaking explains
WANDER = 2.5  # mm by which the words alone move the coils' mean over one second of speech
SEPARATION = 4.0  # standard deviations between groups; the halves of one even spread are 3.5 apart
SENTENCE = 1.0  # s of speech, from which a mean no longer depends on one vowel
SHOWN = 4  # names


class MixedSpeakers(InputError):
    def __init__(self, groups: tuple[tuple[str, ...], ...]) -> None:
        super().__init__(_listed(groups))
        self.groups = groups


def find_groups(means: Floats, seconds: Floats, apart: float = APART) -> list[Ints]:
    """The recordings of each group, from (recordings, coils, 3) mean positions and each one's speech time."""
    known = np.flatnonzero(np.isfinite(means[..., 0]).mean(axis=1) > 0.5)
    # A coil that often failed says nothing, and filling it in would make a group of the failures.
    whole = np.isfinite(means[known, :, 0]).mean(axis=0) > 0.9 if len(known) else []
    known = known[np.isfinite(means[known][:, whole]).all(axis=(1, 2))]
    if len(known) < 2 or not np.any(whole):
        return [known]
    return sorted(_split(means[:, whole], seconds, known, apart), key=min)


def _split(means: Floats, seconds: Floats, members: Ints, apart: float) -> list[Ints]:
    """Cut in two for as long as the parts are clearly apart. A coil that speech spares may show that best."""
    for coils in [means, *np.split(means, means.shape[1], axis=1)] if len(members) > 1 else ():
        parts, separation, gap = _halves(coils[members])
        first, second = (members[part] for part in parts)
        distances = np.linalg.norm(means[first].mean(axis=0) - means[second].mean(axis=0), axis=1)
        # One vowel for another moves the tongue by a centimetre, so between words every coil must differ.
        words = min(np.median(seconds[first]), np.median(seconds[second])) < SENTENCE
        # More recordings may only repeat the same words, so few of them count.
        speech = np.array([seconds[part].mean() * min(len(part), 3) for part in (first, second)])
        needed = apart + WANDER * np.sqrt((1 / speech).sum())
        if (distances.min() if words else distances.mean()) > needed and (
            separation > SEPARATION or gap > needed
        ):
            return _split(means, seconds, first, apart) + _split(means, seconds, second, apart)
    return [members]


def _halves(means: Floats) -> tuple[list[Ints], float, float]:
    """The best cut across the first principal axis, and its width in standard deviations and in mm."""
    centred = (means - means.mean(axis=0)).reshape(len(means), -1)
    along = centred @ np.linalg.svd(centred, full_matrices=False)[2][0] / np.sqrt(means.shape[1])
    order, below = along.argsort(), np.arange(1, len(means))
    cut = 1 + int((np.cumsum(along[order])[:-1] ** 2 / (below * below[::-1])).argmax())
    low, high = np.split(along[order], [cut])
    spread = np.sqrt((len(low) * low.var() + len(high) * high.var()) / len(along))
    parts = [np.sort(part) for part in np.split(order, [cut])]
    return parts, (high.mean() - low.mean()) / max(spread, 1e-6), high[0] - low[-1]


def describe_groups(groups: tuple[tuple[str, ...], ...]) -> str:
    return f"{_listed(groups)} They all get one mouth. Give each speaker or session a folder of its own."


def _listed(groups: tuple[tuple[str, ...], ...]) -> str:
    listed = "; ".join(
        ", ".join(group)
        if len(group) <= SHOWN
        else f"{', '.join(group[:SHOWN])} and {len(group) - SHOWN} more"
        for group in groups
    )
    return (
        f"The coils lie in different places in {len(groups)} groups of recordings, as with several speakers "
        f"or sessions: {listed}."
    )
