"""Each consonant's gesture in the speed of one coil, with the landmarks that EMA studies measure."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.phones import describe
from articulatory.core.timing import FRAME_RATE, to_frames
from articulatory.ema.recording import LIP_COILS, MIDLINE_COILS
from articulatory.shape.mouth import moved
from articulatory.tract.animation import Clip
from articulatory.tract.articulations import BODY, LIPS, TEETH, TIP, Articulation
from articulatory.tract.measures import measure

THRESHOLD = 0.2  # share of the way from a minimum of the speed to the peak beside it
SLOWEST = 10.0  # mm/s by which a peak must stand out to be a movement
WOBBLE = 0.15  # or this share of the greatest speed around the phone, if that is more
REACH = round(0.35 * FRAME_RATE)  # frames on either side of a phone in which its gesture is sought
SLACK = round(0.04 * FRAME_RATE)  # and in which its constriction may lie
APERTURE = "lip aperture"


class Gesture(NamedTuple):
    """Times in s, speeds in mm/s and the path in mm. What the movement does not show is NaN."""

    signal: str = ""  # a coil, or APERTURE
    onset: float = np.nan
    closing_peak: float = np.nan
    target: float = np.nan
    max_constriction: float = np.nan
    release: float = np.nan
    opening_peak: float = np.nan
    offset: float = np.nan
    closing_speed: float = np.nan
    opening_speed: float = np.nan
    closing_path: float = np.nan  # from onset to target


def gestures(clip: Clip) -> list[Gesture]:
    """One for each of the tract's articulations. Measured coils go before the model's."""
    tract, mouth = measure(clip.tongue), clip.tongue.mouth
    tracks = clip.tongue.coils().tracks()
    if clip.measured is not None:
        tracks |= {coil: track for coil, track in clip.measured.tracks().items() if coil in tracks}
    tracks = {coil: moved(track, np.linalg.inv(mouth.placement)) for coil, track in tracks.items()}
    upper, lower = (tracks[lip] for lip in LIP_COILS)
    tracks[APERTURE] = np.linalg.norm(upper - lower, axis=1, keepdims=True)
    speeds = {name: speed(track) for name, track in tracks.items()}
    midline = [coil for coil in MIDLINE_COILS if coil in tracks]

    def gesture(made: Articulation) -> Gesture:
        organ = TEETH if made.label and "labiodental" in describe(made.label) else made.articulator
        if "vowel" in (describe(made.label) if made.label else ()) or organ not in (LIPS, TEETH, TIP, BODY):
            return Gesture()
        found = tract.constrictions[organ]
        signals = {LIPS: [APERTURE], TEETH: ["lowerlip"], TIP: midline[:1], BODY: midline[1:]}[organ]
        if not signals:
            return Gesture()
        nearest = min(signals, key=lambda at: abs(tracks[at][made.frame, -2:][0] - made.location))
        degree = tracks[APERTURE][:, 0] if organ == LIPS else found.degree
        return find_gesture(speeds[nearest], degree, made.start, made.end)._replace(signal=nearest)

    return [gesture(made) for made in tract.articulations]


def speed(track: Floats) -> Floats:
    """(frames,) the tangential speed in mm/s of (frames, axes), by central differences."""
    if len(track) < 2:
        return np.full(len(track), np.nan)
    return np.linalg.norm(np.gradient(track, axis=0), axis=1) * FRAME_RATE


def find_gesture(speeds: Floats, degree: Floats, start: float, end: float) -> Gesture:
    """The gesture whose slowest point is where the tract is narrowest between these times.

    A movement counts only if it narrows the tract on the way in, or widens it on the way out.
    """
    first, last = to_frames([start, end]).tolist()
    middle, begin = (first + last) // 2, max(first - REACH, 0)
    stop = min(last + REACH, len(speeds), len(degree))
    lost = begin + np.flatnonzero(np.isnan(speeds[begin:stop] + degree[begin:stop]))
    begin, stop = lost[lost <= middle].max(initial=begin - 1) + 1, lost[lost >= middle].min(initial=stop)
    if stop - begin < 3:
        return Gesture()
    speeds, degree = speeds[begin:stop], degree[begin:stop]
    turns = _turning_points(speeds.tolist(), max(SLOWEST, WOBBLE * speeds.max()))
    inside = [at for at in range(0, len(turns), 2) if first - SLACK <= begin + turns[at] <= last + SLACK]
    if not inside:
        return Gesture()
    # Of several that are closed, the nearest to the phone's middle.
    at = min(inside, key=lambda at: degree[turns[at]] + 0.1 * abs(begin + turns[at] - middle))
    held, nan = turns[at], (np.nan,) * 3

    def movement(peak: int, rest: int) -> tuple[float, ...]:
        """Frames at the far end, the peak and the near end."""
        if degree[rest] <= degree[held]:
            return nan
        cut_short = rest in (0, len(speeds) - 1) and speeds[rest] > THRESHOLD * speeds[peak]
        return np.nan if cut_short else _crossing(speeds, peak, rest), peak, _crossing(speeds, peak, held)

    closing = movement(turns[at - 1], turns[at - 2]) if at else nan
    opening = movement(turns[at + 1], turns[at + 2]) if at + 2 < len(turns) else nan
    if closing is nan and opening is nan:
        return Gesture()
    frames = np.arange(len(speeds))
    times = (begin + np.array([*closing, held, *opening[::-1]])) / FRAME_RATE
    peaks = np.interp([closing[1], opening[1]], frames, speeds)
    path = np.diff(np.interp(closing[::2], frames, speeds.cumsum() - speeds / 2)) / FRAME_RATE
    return Gesture("", *times.tolist(), *peaks.tolist(), *path.tolist())


def _turning_points(speeds: Sequence[float], prominence: float) -> list[int]:
    """Minima and peaks in turn, each differing from the last by the prominence. The first is a minimum."""
    turns, sign = [0], 1
    for frame, value in enumerate(speeds):
        change = sign * (value - speeds[turns[-1]])
        if change < 0:
            turns[-1] = frame
        elif change > prominence:
            turns.append(frame)
            sign = -sign
    return turns


def _crossing(speeds: Floats, peak: int, rest: int) -> float:
    """Where the speed first falls to the threshold on the way from a peak to a minimum, between frames."""
    step, level = np.sign(rest - peak), speeds[rest] + THRESHOLD * (speeds[peak] - speeds[rest])
    way = speeds[np.arange(peak, rest + step, step)]
    below = int((way <= level).argmax())
    return float(peak + step * (below - (level - way[below]) / (way[below - 1] - way[below])))
