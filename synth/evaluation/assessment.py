"""A model's scores beside its baselines', and what they say."""

import csv
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from articulatory.core.files import as_text
from synth.evaluation.measures import Summary, summary

MODEL, CENTRED, START, PHONE_MEAN, MEAN = "model", "centred", "start", "phone_mean", "mean"
TITLES = {
    MODEL: "this model",
    CENTRED: "this model, centred",
    START: "the starting model",
    PHONE_MEAN: "each phone's mean",
    MEAN: "the mean",
}
# The measure by which a kind of model is judged, its name in a sentence, and its unit.
HEADLINE = {
    "voice": ("mcd_db", "mel-cepstral distortion", "dB"),
    "motion": ("sagittal_rmse_mm", "RMSE at the coils", "mm"),
}
FEW = 10  # utterances


@dataclass(frozen=True)
class Assessment:
    kind: str
    texts: dict[str, str]  # of the utterances that were scored, by name and in order
    systems: dict[str, dict[str, Any]]  # what `score` gave for MODEL and for each baseline
    seen: list[str] = field(default_factory=list)  # not scored, because the model has learned from them
    notes: list[str] = field(default_factory=list)
    simulated: bool = False  # whether the coils that it is scored against are

    @property
    def scores(self) -> Summary:
        return self.systems[MODEL]["scores"]

    @property
    def baselines(self) -> dict[str, Summary]:
        return {name: each["scores"] for name, each in self.systems.items() if name != MODEL}

    @property
    def _means(self) -> dict[str, float]:
        return {
            name: mean
            for name, each in self.systems.items()
            if (mean := each["scores"].get(HEADLINE[self.kind][0], {}).get("mean")) is not None
        }

    @property
    def judged(self) -> str:
        """CENTRED if the model's coils lie elsewhere than the corpus's, as another speaker's do."""
        return CENTRED if self._means.get(CENTRED, np.inf) < 0.8 * self._means.get(MODEL, 0) else MODEL

    def verdict(self) -> tuple[str, bool]:
        """A sentence, and whether the model beats its best baseline by more than a paired 95 % interval."""
        measure, title, unit = HEADLINE[self.kind]
        means, own = self._means, self.judged
        if MODEL not in means:
            return (
                f"The {self.kind} has no scores: there is no recording that it has not learned from.",
                False,
            )
        count = len(self.texts)
        subject = f"The {self.kind}{', centred,' * (own == CENTRED)}"
        tested = f"{count} held-out{' simulated' * self.simulated} utterance{'s' * (count != 1)}"
        figure = f"{title} {means[own]:.2f} {unit} on {tested}"
        if not (others := means.keys() - {MODEL, CENTRED}):
            sentence = f"{subject} has {figure}. There are too few for a baseline."
            if self.kind == "motion" and CENTRED not in means:
                sentence += " For another speaker than its own, that is mostly where their coils were glued."
            return sentence, False
        best = min(sorted(others), key=means.__getitem__)
        _, clear = lead(self.systems[own], self.systems[best], measure)
        better = means[own] < means[best]
        outcome = ("beats" if better else "is worse than") if clear else "cannot be told from"
        sentence = (
            f"{subject} {outcome} its best baseline, {TITLES[best]}: {figure}, against {means[best]:.2f}."
        )
        if not clear and count < FEW:
            sentence += " So few utterances tell little."
        return sentence, clear and better


def lead(one: dict[str, Any], other: dict[str, Any], measure: str) -> tuple[dict[str, float | None], bool]:
    """How much lower the first result's error is, utterance by utterance, and whether that is clear."""
    pairs = zip(one["utterances"], other["utterances"], strict=True)
    gains = [np.array([b[measure] - a[measure]]) for a, b in pairs if measure in a and measure in b]
    gain = summary("gain", gains)
    return gain, gain["ci"] is not None and abs(gain["mean"] or 0) > gain["ci"]


def metrics_of(assessments: Mapping[str, Assessment]) -> dict[str, Any]:
    """Their part of metrics.json."""
    return {name: each.scores for name, each in assessments.items()} | {
        "baselines": {name: each.baselines for name, each in assessments.items()},
        "verdicts": {name: each.verdict()[0] for name, each in assessments.items()},
        "scored": {name: list(each.texts) for name, each in assessments.items()},
        "seen": {name: each.seen for name, each in assessments.items()},
    }


def write_scores(path: Path, assessments: Mapping[str, Assessment]) -> None:
    """A row for each utterance and system."""
    rows = [
        {"utterance": as_text(name), "text": as_text(text), "kind": kind, "system": system}
        | {measure: f"{value:.4f}" for measure, value in values.items()}
        for kind, each in assessments.items()
        for system, result in each.systems.items()
        for (name, text), values in zip(each.texts.items(), result["utterances"], strict=True)
    ]
    filled = {name for row in rows for name in row}
    measures = [name for each in assessments.values() for name in each.scores if name in filled]
    measures += sorted(filled - {*measures})
    columns = dict.fromkeys(["utterance", "text", "kind", "system", *measures])
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.DictWriter(file, list(columns))
        table.writeheader()
        table.writerows(rows)
