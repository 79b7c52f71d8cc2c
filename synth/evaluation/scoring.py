"""The one scorer: any system's predictions, on the recordings' own phone times, against the recordings."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.phones import phone_class
from articulatory.core.timeline import Timeline
from articulatory.core.timing import FRAME_RATE
from articulatory.ema.recording import FACE_COILS, TONGUE_COILS
from articulatory.shape.mouth import Mouth
from articulatory.tract.channels import POSE
from synth.audio.vocoder import SPECTRUM
from synth.evaluation.measures import acoustic_errors, axis_errors, summary, thesis_summary, value_of
from synth.models.interface import Example, TrajectoryModel
from synth.motion import Motion, pose_metric
from synth.streams import Frames

CLASSES = ("coronal", "dorsal", "other", "pause")
BOX = (5, 25, 50, 75, 95)  # percentiles
# From an utterance's phones to its streams, each coil being one, and perhaps each phone's seconds.
System: TypeAlias = Callable[[Timeline, Example], tuple[Frames, Floats | None]]


def model_system(model: TrajectoryModel, mouth: Mouth | None = None) -> System:
    """A model's streams before global variance, as in the thesis. The `mouth` turns a pose into coils."""

    def predict(timeline: Timeline, example: Example) -> tuple[Frames, Floats]:
        streams = model.generate(example.context, example.frames)
        if mouth:
            positions = mouth.coil_positions(streams[POSE] @ np.linalg.inv(pose_metric(mouth)))
            streams = dict(zip(mouth.coils, positions.swapaxes(0, 1), strict=True))
        return streams, model.durations(example.context)

    return predict


def motion_system(motion: Motion) -> System:
    """The mesh's virtual coils, as `animate` delivers them. It needs examples with their whole pauses."""
    return lambda timeline, example: (motion.move(timeline).coils().tracks(), None)


def score(
    system: System, test: Iterable[tuple[Timeline, Example]], *, thesis: bool = False
) -> dict[str, Any]:
    """Each measure's summary under "scores", and each utterance's own values under "utterances".

    Under "boxes" is each coil's BOX for each class of phone.
    With `thesis`, pauses count and the averages are the thesis's.
    """
    errors, by_class, durations, utterances = defaultdict(list), defaultdict(list), [], []
    for timeline, example in test:
        predicted, seconds = system(timeline, example)
        counted = example.spoken | thesis
        frames = counted.repeat(example.frames)
        predicted = {name: predicted[name][: len(frames)] for name in example.streams if name in predicted}
        found = acoustic_errors(example.streams, predicted, frames) if SPECTRUM in predicted else {}
        if seconds is not None:
            durations.append(np.stack([example.frames / FRAME_RATE, seconds])[:, counted])
            found["duration_rmse_ms"] = (1000 * np.diff(durations[-1], axis=0)[0]) ** 2
        classes = np.repeat([phone_class(phone.label) for phone in timeline.phones], example.frames)
        for coil in (name for name in predicted if name in TONGUE_COILS + FACE_COILS):
            distances = np.linalg.norm(example.streams[coil] - predicted[coil], axis=1)
            found[f"{coil}_mm"] = distances[frames]
            found |= axis_errors(coil, example.streams[coil][frames], predicted[coil][frames])
            for kind in CLASSES:
                by_class[f"{coil}_mm {kind}"].append(distances[(classes == kind) & np.isfinite(distances)])
        found = {name: values[np.isfinite(values)] for name, values in found.items()}
        own = {name: value_of(name, values) for name, values in found.items() if len(values)}
        sagittal = _sagittal(own)
        found |= {name: np.array([value ** (2 if "rmse" in name else 1)]) for name, value in sagittal.items()}
        utterances.append(own | sagittal)
        for name, values in found.items():
            errors[name].append(values)
    scores = {name: (thesis_summary if thesis else summary)(name, parts) for name, parts in errors.items()}
    for name, mean in _sagittal({name: figures["mean"] for name, figures in scores.items()}).items():
        scores[name]["mean"] = mean
    if durations and not thesis and (np.ptp(pairs := np.hstack(durations), axis=1) > 1e-6).all():
        scores["duration_correlation"] = {"mean": float(np.corrcoef(pairs)[0, 1]), "sd": None, "ci": None}
    pooled = {key: np.concatenate(parts) for key, parts in by_class.items()}
    boxes = {key: np.percentile(values, BOX).tolist() for key, values in pooled.items() if len(values)}
    return {"scores": scores, "boxes": boxes, "utterances": utterances}


def _sagittal(values: dict[str, Any]) -> dict[str, float]:
    """The means over all coils' y and z, which is what papers on inversion and synthesis report."""
    channels = {
        f"sagittal_{measure}": [
            value
            for name, value in values.items()
            if name.endswith((f"_y_{measure}", f"_z_{measure}")) and value is not None
        ]
        for measure in ("rmse_mm", "r")
    }
    return {name: float(np.mean(each)) for name, each in channels.items() if each}
