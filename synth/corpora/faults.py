"""What can be wrong with one utterance's audio, labels and coils. Each function gives the cause, or None."""

import numpy as np

from articulatory.core.arrays import Floats, Mask
from articulatory.core.phones import describe
from articulatory.core.timeline import OVERRUN, Timeline
from articulatory.core.timing import FRAME_RATE
from articulatory.ema.recording import FACE_COILS, TONGUE_COILS, Recording

SHORTEST = 0.1  # s
QUIETEST = -60  # dB of full scale, in the loudest frames
MOST_CLIPPED = 0.01  # share of samples
MOST_UNLABELLED = 0.5  # s of loud sound in pauses or after the last label
LEAST_AGREEMENT = 0.2  # r of level and sonority; about 0.65 for right labels and 0 for another sentence's
EMA_OVERRUN = 0.3  # s of speech after the last frame; MOCHA's EMA stops up to that much before its audio
MOST_DROPOUTS = 0.3  # share of speech frames


def frame_levels(samples: Floats, rate: int) -> Floats:
    """(frames,) dB of full scale."""
    frames = len(samples) * FRAME_RATE // rate
    starts = np.arange(frames) * rate // FRAME_RATE
    power = np.add.reduceat(np.square(samples - samples.mean()), starts) * FRAME_RATE / rate
    return 10 * np.log10(power + 1e-12)


def audio_fault(samples: Floats, rate: int) -> str | None:
    if len(samples) < SHORTEST * rate:
        return f"the audio lasts only {len(samples) / rate:.2f} s. Check that the file is complete."
    if np.percentile(frame_levels(samples, rate), 99) < QUIETEST:
        return "the audio is silent. Check that the right channel was saved."
    # Clipping leaves runs of equal samples at the peak, whatever gain came after it.
    size = np.abs(samples)
    clipped = np.mean((size[1:] >= 0.99 * size.max()) & (np.abs(np.diff(samples)) < 1e-4 * size.max()))
    if clipped > MOST_CLIPPED:
        return f"the audio is clipped in {clipped:.0%} of its samples. Record it again with less gain."
    return None


def overrun_fault(timeline: Timeline, seconds: float) -> str | None:
    end = timeline.spoken()[-1].end
    return (
        f"the labels end at {end:.2f} s but the audio at {seconds:.2f} s."
        if end > seconds + OVERRUN
        else None
    )


def timing_fault(timeline: Timeline, levels: Floats) -> str | None:
    """Whether the labels lie where the speech is."""
    quiet, loud = np.percentile(levels, [5, 95])
    if loud - quiet < 20:  # too even to tell speech from silence
        return None
    labelled = timeline.mask(len(levels))
    unlabelled = np.sum(levels[~labelled] > loud - 12) / FRAME_RATE
    if unlabelled > max(MOST_UNLABELLED, 0.15 * labelled.sum() / FRAME_RATE):
        return f"the audio has {unlabelled:.1f} s of speech where the labels have none."
    vowels = timeline.mask(len(levels), "syllabic")
    silent = np.mean(levels[vowels] < min(quiet + 10, loud - 25)) if vowels.any() else 0
    if silent > 0.4:
        return f"the audio is silent during {silent:.0%} of the labelled vowels."
    sonority = np.repeat([_sonority(one.label) for one in timeline.phones], timeline.frames())[: len(levels)]
    speech = np.flatnonzero(sonority)
    if len(timeline.phones) < 20 or len(speech) < FRAME_RATE / 2:
        return None
    sonority, levels = sonority[speech[0] : speech[-1]], levels[speech[0] : speech[-1]]
    varied = np.ptp(np.percentile(levels, [5, 95])) > 15 and sonority.std() > 0.25
    if varied and np.corrcoef(sonority, levels)[0, 1] < LEAST_AGREEMENT:
        return "the audio's loudness does not follow the labelled phones."
    return None


def working_coils(recording: Recording) -> tuple[str, ...]:
    """The tongue and face coils that have a position in some frame."""
    tracked = [
        coil
        for coil, lost in zip(recording.coils, _lost(recording.positions).T, strict=True)
        if not lost.all()
    ]
    return tuple(coil for coil in TONGUE_COILS + FACE_COILS if coil in tracked)


def coils_fault(recording: Recording, timeline: Timeline | None, seconds: float) -> str | None:
    """`seconds` is the length of the audio, which stands in for the labels' where there are none."""
    coils = working_coils(recording)
    if sum(coil in TONGUE_COILS for coil in coils) < 2:
        return (
            f"fewer than two tongue coils are known and tracked among {', '.join(recording.coils)}. "
            'If they are there, name them in the recipe: coils = { T1 = "...", T2 = "...", T3 = "..." }.'
        )
    frames = len(recording.times)
    end, slack = (timeline.spoken()[-1].end, EMA_OVERRUN) if timeline else (seconds, 1)
    if end > frames / FRAME_RATE + slack:
        return (
            f"the {'labels end' if timeline else 'audio ends'} at {end:.2f} s but the EMA at "
            f"{frames / FRAME_RATE:.2f} s. Check that the EMA file is complete and belongs to this recording."
        )
    speech = timeline.mask(frames) if timeline else np.ones(frames, bool)
    if not speech.any():
        return "the EMA ends before the first phone. Check that the labels belong to this recording."
    lost = _lost(recording.select(coils)[speech])
    if lost.any(axis=1).mean() > MOST_DROPOUTS:
        return (
            f"coils drop out in {lost.any(axis=1).mean():.0%} of the speech, most of all "
            f"{coils[lost.sum(axis=0).argmax()]}. It cannot be repaired."
        )
    return None


def _sonority(phone: str) -> float:
    """Roughly how loud a phone is, from 0 to 1."""
    ranks = {"pause": 0, "syllabic": 1, "voiceless": 0.2, "stop": 0.5, "fricative": 0.5}
    return next((rank for feature, rank in ranks.items() if feature in describe(phone)), 0.9)


def _lost(positions: Floats) -> Mask:
    """(frames, coils) true where a coil has no position."""
    return np.isnan(positions.sum(axis=2))
