"""The measures of the thesis (6.3.6), each for one utterance, and their summary over a test set."""

import re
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
    "sagittal_rmse_mm": "RMSE, mean of the coils' y and z (mm)",
    "sagittal_r": "r, mean of the coils' y and z",
}
_COILS = {
    "T1": "Tongue tip (T1)",
    "T2": "Tongue body (T2)",
    "T3": "Tongue dorsum (T3)",
    "T4": "Tongue back (T4)",
    "TL": "Tongue, left (TL)",
    "TR": "Tongue, right (TR)",
    "jaw": "Jaw",
    "upperlip": "Upper lip",
    "lowerlip": "Lower lip",
}
AXES = {"x": "lateral", "y": "backward", "z": "up"}
ON_AXIS = re.compile(r"(\w+?)_([xyz])_(rmse_mm|r)")  # a coil, an axis and a measure
STILL = 1e-4  # mm; a channel that moves less has no correlation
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


def axis_errors(coil: str, recorded: Floats, predicted: Floats) -> dict[str, Floats]:
    """For one coil's (frames, 3) positions: squared errors and Pearson's r on each axis that was recorded."""
    known, found = np.isfinite(recorded + predicted).all(axis=1), {}
    for axis, truth, guess in zip(AXES, recorded[known].T, predicted[known].T, strict=True):
        if len(truth) and np.ptp(truth) > STILL:
            found[f"{coil}_{axis}_rmse_mm"] = (truth - guess) ** 2
            r = [np.corrcoef(truth, guess)[0, 1]] if np.ptp(guess) > STILL else []
            found[f"{coil}_{axis}_r"] = np.array(r)
    return found


def value_of(measure: str, values: Floats) -> float:
    """One figure from a measure's values for frames or phones."""
    return float(values.mean(dtype=float) ** (0.5 if "rmse" in measure else 1))


def summary(measure: str, utterances: list[Floats]) -> dict[str, float | None]:
    """The mean over all frames or phones; the deviation and 95 % interval over the utterances' own means."""
    utterances = [each for each in utterances if len(each)]
    mean = value_of(measure, np.concatenate(utterances)) if utterances else None
    return {"mean": mean, **_spread(np.array([value_of(measure, each) for each in utterances]))}


def _spread(values: Floats) -> dict[str, float | None]:
    """The standard deviation, and half the width of the mean's 95 % interval by Student's t."""
    if len(values) < 2:
        return {"sd": None, "ci": None}
    deviation = float(values.std(ddof=1))
    return {
        "sd": deviation,
        "ci": float(student.ppf(0.975, len(values) - 1) * deviation / len(values) ** 0.5),
    }


def thesis_summary(measure: str, utterances: list[Floats]) -> dict[str, float | None]:
    """Distances over frames, the rest over utterances; MCD as a root mean square (equation 6.6)."""
    if measure.endswith("_mm") and "rmse" not in measure:
        values = np.concatenate(utterances).astype(float)
    else:
        power = 2 if measure == "mcd_db" else 1
        means = np.array([np.mean(each**power, dtype=float) for each in utterances if len(each)])
        values = np.sqrt(means) if power == 2 or "rmse" in measure else means
    return {"mean": float(values.mean()) if len(values) else None, **_spread(values)}


def overview(scores: Summary) -> Summary:
    """Without the measures of single axes."""
    return {name: figures for name, figures in scores.items() if not ON_AXIS.fullmatch(name)}


def coil_title(coil: str) -> str:
    return _COILS.get(coil, coil)


def printed(value: float | None, measure: str = "") -> str:
    """Correlations lie close together, so they get a third decimal."""
    return "–" if value is None else f"{value:.{3 if measure.endswith(('_r', 'correlation')) else 2}f}"


def with_interval(scores: Summary, measure: str) -> str:
    mean, interval = (scores.get(measure, {}).get(name) for name in ("mean", "ci"))
    return printed(mean, measure) + ("" if interval is None else f" ± {printed(interval, measure)}")


def measure_title(measure: str) -> str:
    return _TITLES.get(measure) or f"{coil_title(measure.removesuffix('_mm'))}, distance (mm)"
