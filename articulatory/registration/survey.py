"""One pass over a speaker's recordings, keeping only what calibration needs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from tqdm import tqdm

from articulatory.core.arrays import Floats
from articulatory.core.timing import FRAME_RATE
from articulatory.ema.recording import Recording
from articulatory.ema.roles import ROLES
from articulatory.registration.consonants import Token, consonants, vowels
from articulatory.registration.groups import STRANGERS, MixedSpeakers, find_groups
from articulatory.registration.regluing import Regluing, find_regluings
from articulatory.registration.speech import SpeechFrames, speech_frames

SAMPLED_RECORDINGS = 100
SAMPLED_FRAMES = 12_000
SAMPLED_CONSONANTS = 1000


@dataclass(frozen=True)
class Session:
    """What sets the recordings of one speaker apart from each other."""

    names: tuple[str, ...]  # in the order of recording
    coils: tuple[str, ...]  # those with a role that worked in most recordings
    regluings: tuple[Regluing, ...] = ()  # the steps in all of them, which are only reported
    corrections: tuple[Regluing, ...] = ()  # the steps that are undone, on request
    groups: tuple[tuple[str, ...], ...] = ()  # if they seem to be of several speakers or sessions

    def compensate(self, recording: Recording, *, corrected: bool = True) -> Recording:
        """The recording with exactly the session's coils, and with the corrections if there are any."""
        positions = _select(recording, self.coils)
        if corrected and self.corrections:
            # A recording that was not surveyed goes with the one before it in the alphabet.
            before = max((name for name in self.names if name <= recording.name), default=self.names[0])
            place = self.names.index(before)
            for regluing in self.corrections:
                if self.names.index(regluing.first) <= place <= self.names.index(regluing.last):
                    positions[:, self.coils.index(regluing.coil)] -= regluing.shift
        return replace(recording, coils=self.coils, positions=positions, sensors=())


def survey(
    recordings: Sequence[Recording],
    eligible: Sequence[int],
    *,
    correct_regluing: bool = False,
    pool: bool = True,
) -> tuple[Session, SpeechFrames]:
    """The session, and a sample of its speech.

    Whatever is fitted comes from the eligible recordings alone. What is only reported comes from all.
    """
    sampled = {eligible[round(at)] for at in np.linspace(0, len(eligible) - 1, SAMPLED_RECORDINGS)}
    names, centres, seconds, contents, excerpts, spoken = [], [], [], [], [], []
    heard: set[str] = set()
    for index in tqdm(range(len(recordings)), "calibrating", unit="file", delay=1, leave=False, disable=None):
        recording = recordings[index]
        every = _select(recording, ROLES)
        positions = every[speech_frames(recording)]
        counts = np.isfinite(positions).sum(axis=0)
        names.append(recording.name)
        centres.append(np.nansum(positions, axis=0) / np.where(counts > len(positions) / 4, counts, np.nan))
        seconds.append(len(positions) / FRAME_RATE)
        contents.append(_phone_shares(recording))
        if index in sampled:
            kept = positions[:: 1 + len(positions) * len(sampled) // SAMPLED_FRAMES].copy()
            excerpts.append(_excerpt(recording, kept))
            heard |= set(contents[-1]) if recording.timeline.ipa else set()
            for said in (list(consonants(recording)), list(vowels(recording))):
                for each in said[:: 1 + len(said) * len(sampled) // SAMPLED_CONSONANTS]:
                    step = 2 + (each.frames.stop - each.frames.start) // 40
                    spoken.append((each, _excerpt(recording, every[each.frames][::step].copy())))

    means = np.array(centres)
    fitted = np.where(np.isin(range(len(names)), eligible)[:, None, None], means, np.nan)
    working = np.isfinite(fitted[..., 0]).sum(axis=0)
    used = np.flatnonzero(working > working.max() / 2)
    coils = tuple(ROLES[at] for at in used)
    phones = sorted(set().union(*contents))
    content = np.array([[shares[phone] for phone in phones] for shares in contents])

    def steps(places: Floats) -> tuple[Regluing, ...]:
        return tuple(step for at in used for step in find_regluings(ROLES[at], names, places[:, at], content))

    found, groups = steps(fitted), find_groups(means[:, used], np.array(seconds)) if coils else []
    if (
        len(groups) > 1
        and not pool
        and len(far := find_groups(means[:, used], np.array(seconds), STRANGERS)) > 1
    ):
        raise MixedSpeakers(tuple(tuple(names[at] for at in group) for group in far))
    session = Session(
        tuple(names),
        coils,
        regluings=found if len(eligible) == len(names) else steps(means),
        corrections=found if correct_regluing else (),
        groups=tuple(tuple(names[at] for at in group) for group in groups if len(groups) > 1),
    )
    return session, SpeechFrames(
        coils,
        np.concatenate([session.compensate(excerpt).positions for excerpt in excerpts]),
        sum(seconds[at] for at in sampled),
        [
            Token(each.organ, each.closes, session.compensate(excerpt).positions, each.label)
            for each, excerpt in spoken
        ],
        frozenset(heard),
    )


def _excerpt(recording: Recording, positions: Floats) -> Recording:
    return Recording(ROLES, np.arange(len(positions)) / FRAME_RATE, positions, recording.name)


def _select(recording: Recording, coils: tuple[str, ...]) -> Floats:
    positions = np.full((len(recording.times), len(coils), 3), np.nan)
    present = tuple(coil for coil in coils if coil in recording.coils)
    positions[:, [coils.index(coil) for coil in present]] = recording.select(present)
    return positions


def _phone_shares(recording: Recording) -> Counter[str]:
    frames: Counter[str] = Counter()
    for phone in recording.timeline.spoken():
        frames[phone.label] += round(1000 * (phone.end - phone.start))
    total = max(frames.total(), 1)
    return Counter({label: count / total for label, count in frames.items()})
