"""From raw samples to smooth movement on the frame clock (thesis, sections 5.3.1 to 5.3.3)."""

from dataclasses import replace
from functools import lru_cache

import numpy as np
from scipy.interpolate import CubicSpline
from scipy.signal import butter, sosfiltfilt

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.timing import FRAME_RATE
from articulatory.ema.head import HeadFrame
from articulatory.ema.mistracking import frozen, jumped, out_of_reach
from articulatory.ema.recording import TONGUE_COILS, Recording

CUTOFF = 20.0  # Hz
LONGEST_GAP = 0.1  # s
LONGEST_RECORDING = 3600  # s
LATEST_START = 1.0  # s; a file that starts later was cut from a session, and has kept the session's times
SPARSEST = 100  # rows that a recording spans for each one that it holds


def prepare(
    recording: Recording,
    *,
    audio_offset: float = 0.0,
    cutoff: float = CUTOFF,
    longest_gap: float = LONGEST_GAP,
    head: HeadFrame | None = None,
) -> Recording:
    """Correct for the head, drop mistracked samples, fill gaps, filter, and resample to FRAME_RATE from 0.

    `audio_offset` is added to the recording's times to give the audio's: it is positive where EMA leads.
    Dropouts longer than `longest_gap` seconds stay NaN. A `cutoff` of 0 filters nothing.
    A recording that starts late is moved to 0, and `origin` keeps the time at which it started.
    """
    if cutoff and not cutoff >= 1:
        raise InputError(
            f"A cutoff of {cutoff:g} Hz would leave no speech. Give 1 Hz or more, or 0 for none."
        )
    if min(start := float(recording.times[0]), start + audio_offset) > LATEST_START:
        recording = replace(recording, times=(recording.times - start).round(6), origin=start)
    end = recording.times[-1] + audio_offset
    if not (0 <= end <= LONGEST_RECORDING and recording.times[0] + audio_offset >= -LONGEST_RECORDING):
        raise InputError(
            f"{recording.name}: it ends at {end:g} s of the audio, outside 0 to {LONGEST_RECORDING} s."
            " Check its times and the audio offset."
        )
    positions = recording.positions.copy()
    tongue = [at for at, coil in enumerate(recording.coils) if coil in TONGUE_COILS]
    held = frozen(positions[:, tongue], 1 / np.median(np.diff(recording.times)))
    positions[:, tongue] = np.where(held[..., None], np.nan, positions[:, tongue])
    recording = replace(recording, positions=positions)
    recording = head.correct(recording) if head else recording
    if head and np.isnan(recording.positions).all():
        raise InputError(
            f"{recording.name}: no frame has three of the reference coils {', '.join(head.reference)},"
            " so it cannot be corrected for the head."
        )
    times, positions = _evenly_spaced(recording)
    rate = (len(times) - 1) / (times[-1] - times[0])
    for track in positions.swapaxes(0, 1):
        track[jumped(track, rate)] = np.nan
        if recording.upright:
            track[out_of_reach(track)] = np.nan

    times = times + audio_offset
    frames = np.arange(int(end * FRAME_RATE + 1e-3) + 1) / FRAME_RATE
    smooth = bridge_gaps(positions)
    if 0 < cutoff < rate / 2:
        padding = min(len(times) - 1, round(3 * rate / cutoff))
        smooth = sosfiltfilt(_low_pass(round(2 * cutoff / rate, 4)), smooth, axis=0, padlen=padding)
    resampled = CubicSpline(times, smooth)(frames.clip(times[0], times[-1]))
    for coil, track in enumerate(positions.swapaxes(0, 1)):
        resampled[_gap_lengths(times[~np.isnan(track[:, 0])], frames) > longest_gap + 1.5 / rate, coil] = (
            np.nan
        )
    return replace(recording, times=frames, positions=resampled)


def on_its_own_clock(recording: Recording) -> Recording:
    """A prepared recording at the times of its file again, with a gap up to its origin."""
    lead = round(recording.origin * FRAME_RATE)
    positions = np.pad(recording.positions, [(lead, 0), (0, 0), (0, 0)], constant_values=np.nan)
    return replace(recording, times=np.arange(len(positions)) / FRAME_RATE, positions=positions, origin=0.0)


def bridge_gaps(values: Floats) -> Floats:
    """(frames, ...) values with every NaN interpolated linearly, the ends held, and empty channels 0."""
    filled = values.reshape(len(values), -1).copy()
    for channel in np.flatnonzero(np.isnan(filled).any(axis=0)):
        seen = np.flatnonzero(~np.isnan(filled[:, channel]))
        filled[:, channel] = (
            np.interp(np.arange(len(filled)), seen, filled[seen, channel]) if len(seen) else 0
        )
    return filled.reshape(values.shape)


def _evenly_spaced(recording: Recording) -> tuple[Floats, Floats]:
    """Times and positions with a row of NaN for each row that the device skipped."""
    steps = np.diff(recording.times)
    rows = np.cumsum(np.r_[0, np.maximum(1, np.floor(steps / np.median(steps) + 0.4))]).astype(int)
    if rows[-1] > SPARSEST * len(rows):
        raise InputError(f"{recording.name}: its times leap by {steps.max():g} s, so it is nearly all gap.")
    positions = np.full((rows[-1] + 1, *recording.positions.shape[1:]), np.nan)
    positions[rows] = recording.positions
    return np.interp(np.arange(len(positions)), rows, recording.times), positions


def _gap_lengths(seen: Floats, frames: Floats) -> Floats:
    """(frames,) seconds between the samples on either side of each frame; 0 on a sample."""
    if not len(seen):
        return np.full(len(frames), np.inf)
    edges = np.r_[min(frames[0], seen[0]) - 1e-4, seen, max(frames[-1], seen[-1]) + 1e-4]
    before = edges[np.searchsorted(edges, frames + 1e-5, "right") - 1]
    return edges[np.searchsorted(edges, frames - 1e-5)] - before


@lru_cache
def _low_pass(cutoff: float) -> Floats:
    return butter(4, cutoff, output="sos")
