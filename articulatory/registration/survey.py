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
from articulatory.registration.face import lip_closures
from articulatory.registration.regluing import Regluing, find_regluings
from articulatory.registration.speech import SpeechFrames, speech_frames

SAMPLED_RECORDINGS = 100
SAMPLED_FRAMES = 12_000


@dataclass(frozen=True)
class Session:
    """What sets the recordings of one speaker apart from each other."""

    names: tuple[str, ...]  # in the order of recording
    coils: tuple[str, ...]  # those with a role that worked in most recordings
    regluings: tuple[Regluing, ...] = ()

    def compensate(self, recording: Recording) -> Recording:
        """The recording with re-glued coils moved back, and with exactly the session's coils."""
        positions = _select(recording, self.coils)
        if self.regluings:
            # A recording that was not surveyed goes with the one before it in the alphabet.
            place = self.names.index(
                max((n for n in self.names if n <= recording.name), default=self.names[0])
            )
            for regluing in self.regluings:
                if self.names.index(regluing.first) <= place <= self.names.index(regluing.last):
                    positions[:, self.coils.index(regluing.coil)] -= regluing.shift
        return replace(recording, coils=self.coils, positions=positions, sensors=())


def survey(
    recordings: Sequence[Recording], eligible: Sequence[int]
) -> tuple[Session, SpeechFrames, list[float]]:
    """The session; and of eligible recordings, speech frames with re-gluings undone, and lip closures."""
    sampled = {eligible[round(at)] for at in np.linspace(0, len(eligible) - 1, SAMPLED_RECORDINGS)}
    names, means, contents, excerpts, closures = [], [], [], [], []
    for index in tqdm(range(len(recordings)), "calibrating", unit="file", delay=1, leave=False, disable=None):
        recording = recordings[index]
        positions = _select(recording, ROLES)[speech_frames(recording)]
        counts = np.isfinite(positions).sum(axis=0)
        names.append(recording.name)
        means.append(np.nansum(positions, axis=0) / np.where(counts > len(positions) / 4, counts, np.nan))
        contents.append(_phone_shares(recording))
        if index in sampled:
            kept = positions[:: 1 + len(positions) * len(sampled) // SAMPLED_FRAMES].copy()
            excerpts.append(Recording(ROLES, np.arange(len(kept)) / FRAME_RATE, kept, recording.name))
            closures.append(lip_closures(recording))

    tracks = dict(zip(ROLES, np.swapaxes(means, 0, 1), strict=True))
    working = {coil: np.isfinite(track[:, 0]).sum() for coil, track in tracks.items()}
    coils = tuple(coil for coil in ROLES if working[coil] > max(working.values()) / 2)
    phones = sorted(set().union(*contents))
    content = np.array([[shares[phone] for phone in phones] for shares in contents])
    regluings = [found for coil in coils for found in find_regluings(coil, names, tracks[coil], content)]
    session = Session(tuple(names), coils, tuple(regluings))

    sample = SpeechFrames(
        coils, np.concatenate([session.compensate(excerpt).positions for excerpt in excerpts])
    )
    lips_moved = any(regluing.coil.endswith("lip") for regluing in regluings)
    return session, sample, [] if lips_moved else [closure for some in closures for closure in some]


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
