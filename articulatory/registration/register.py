"""Registration from end to end: one speaker's recordings in, a moving tongue for each out."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from articulatory.ema.recording import VELUM, Recording
from articulatory.registration.calibration import Calibration, calibrate
from articulatory.registration.diphones import Diphone, add_diphones
from articulatory.registration.quality import Quality, residuals
from articulatory.registration.speech import speech_frames
from articulatory.registration.tracking import track_channels
from articulatory.shape.model import ShapeModel, built_in_shape
from articulatory.tract.animation import Animation, Clip
from articulatory.tract.channels import Channel

JUDGED_RECORDINGS = 60  # in a larger corpus, as many frames are judged as these would have
NOTE = "Recorded movement: the tongue is fitted to the sensors, and inferred between them."


class Fit(NamedTuple):
    """How closely the tongue follows one recording."""

    name: str
    seconds: float
    mean_error: float  # mm, in speech
    largest_error: float  # of any one coil in a frame of speech
    dropouts: float  # % of the frames


class Registration:
    """Iterating tracks each recording in turn, gives its Clip, and gathers what the fit shows."""

    def __init__(self, recordings: Sequence[Recording], shape: ShapeModel, calibration: Calibration) -> None:
        self.recordings, self.shape, self.calibration = recordings, shape, calibration
        self.fits: list[Fit] = []
        self.diphones: dict[tuple[str, str], Diphone] = {}
        self._qualities: list[Quality] = []

    @property
    def quality(self) -> Quality:
        return Quality.joined(self._qualities)

    def __iter__(self) -> Iterator[Clip]:
        mouth, step = self.calibration.mouth, 1 + len(self.recordings) // JUDGED_RECORDINGS
        self.fits, self.diphones, self._qualities = [], {}, []
        for each in tqdm(self.recordings, "tracking", unit="file", delay=1, leave=False, disable=None):
            recording = self.calibration.compensate(each)
            channels = track_channels(recording, mouth, partial=True)
            if velum := self.calibration.velum:
                channels[VELUM] = Channel(velum.opening(recording), "measured")
            tongue = Animation(mouth, channels, lambda: self.shape, each.timeline)
            self._qualities.append(Quality.of(recording, mouth, tongue.pose, step=step))
            errors = residuals(recording, mouth, tongue.pose)
            distance = errors.mean(axis=1)
            add_diphones(self.diphones, each.phones, tongue.pose, distance)
            speech = errors[speech_frames(recording) & ~np.isnan(distance)]
            mean, worst = (speech.mean(), speech.max()) if len(speech) else (np.nan, np.nan)
            self.fits.append(Fit(each.name, each.times[-1], mean, worst, 100 * np.isnan(distance).mean()))
            yield Clip(tongue, each.audio, each.sample_rate, NOTE, each)


def register(
    recordings: Sequence[Recording], shape: ShapeModel | None = None, **options: Any
) -> Registration:
    """Fit the built-in shape model, or another, to prepared recordings. The options are `calibrate`'s."""
    shape = shape or built_in_shape()
    return Registration(recordings, shape, calibrate(recordings, shape, **options))
