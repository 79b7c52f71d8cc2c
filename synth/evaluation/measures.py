"""The measures of the thesis (6.3.6), each for one utterance, and their summary over a test set."""

from typing import TypeAlias

import numpy as np
from scipy.stats import t as student

from articulatory.core.arrays import Floats, Mask
from synth.audio.vocoder import APERIODICITY, SPECTRUM
from synth.streams import LOG_F0, VOICING, Frames

Summary: TypeAlias = dict[str, dict[str, float | None]]  # measure -> its mean, sd and ci

_TITLES = {
    "mcd_db": "Mel-cepstral distortion (dB)",
    "f0_rmse_hz": "F0 RMSE (Hz)",
    "f0_rmse_cents": "F0 RMSE (cents)",
    "voicing_error_percent": "Voicing errors (%)",
    "aperiodicity_rmse_db": "Band aperiodicity RMSE (dB)",
    "duration_rmse_ms": "Duration RMSE (ms)",
    "duration_correlation": "Duration correlation",
}
DECIBELS = 10 * np.sqrt(2) / np.log(10)


def acoustic_errors(natural: Frames, generated: Frames, speech: Mask) -> dict[str, Floats]:
    """Per frame, outside pauses. Names with "rmse" hold squared errors."""
    voiced, predicted = (frames[VOICING][speech, 0] > 0.5 for frames in (natural, generated))
    pitch, guess = (frames[LOG_F0][speech, 0][voiced & predicted] for frames in (natural, generated))
    return {
        "mcd_db": DECIBELS * np.linalg.norm((natural[SPECTRUM] - generated[SPECTRUM])[speech], axis=1),
        "f0_rmse_hz": (np.exp(pitch) - np.exp(guess)) ** 2,
        "f0_rmse_cents": (1200 / np.log(2) * (pitch - guess)) ** 2,
        "voicing_error_percent": 100.0 * (voiced != predicted),
        "aperiodicity_rmse_db": ((natural[APERIODICITY] - generated[APERIODICITY])[speech] ** 2).mean(axis=1),
    }


def summary(measure: str, utterances: list[Floats]) -> dict[str, float | None]:
    """The mean over all frames or phones; the deviation and 95 % interval over the utterances' own means."""
    utterances, power = [each for each in utterances if len(each)], 0.5 if "rmse" in measure else 1
    if not utterances:
        return {"mean": None, "sd": None, "ci": None}
    means = np.array([each.mean(dtype=float) for each in utterances]) ** power
    spread = float(means.std(ddof=1)) if len(means) > 1 else 0.0
    mean = float(np.concatenate(utterances).mean(dtype=float)) ** power
    return {"mean": mean, "sd": spread, "ci": 1.96 * spread / len(means) ** 0.5}


def thesis_summary(measure: str, utterances: list[Floats]) -> dict[str, float | None]:
    """Distances over frames, the rest over utterances; MCD as a root mean square (equation 6.6)."""
    if measure.endswith("_mm"):
        values = np.concatenate(utterances).astype(float)
    else:
        power = 2 if measure == "mcd_db" else 1
        means = np.array([np.mean(each**power, dtype=float) for each in utterances if len(each)])
        values = np.sqrt(means) if power == 2 or "rmse" in measure else means
    if len(values) < 2:
        return {"mean": None, "sd": None, "ci": None}
    spread = values.std(ddof=1)
    interval = student.ppf(0.975, len(values) - 1) * spread / np.sqrt(len(values))
    return {"mean": values.mean(), "sd": spread, "ci": interval}


def measure_title(measure: str) -> str:
    return _TITLES.get(measure, measure.replace("_mm", " distance (mm)"))
