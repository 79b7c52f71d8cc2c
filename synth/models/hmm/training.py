"""The HTS training schedule: phone models, then two rounds of clustering, each with re-estimation."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from articulatory.core.files import write_arrays
from synth.models.hmm.estimation import (
    cluster,
    even_occupancy,
    expected_occupancy,
    measure_scalings,
    reestimate,
)
from synth.models.hmm.model import FILE
from synth.models.hmm.parameters import Parameters
from synth.models.interface import Example, Task, Trainer
from synth.streams import LOG_F0, VOICING

log = logging.getLogger(__name__)

PHONE_MODEL_FACTOR = 4  # the first trees need only tell phones apart


@dataclass(frozen=True)
class HmmSettings:
    mdl_factor: Annotated[float, Field(ge=0, le=1000)] = 1.0  # larger gives smaller trees
    clusterings: Annotated[int, Field(ge=1, le=20)] = 2  # how often the states are tied by context
    iterations: Annotated[int, Field(ge=1, le=100)] = 2  # of re-estimation after each tying
    reach: Annotated[int, Field(ge=0, le=100)] = 2  # frames that re-estimation may move a phone boundary
    tree_phones: Annotated[int, Field(ge=1)] = 50_000  # the most that the trees grow on, to bound memory


class HmmTrainer(Trainer):
    kind = section = "hmm"

    def train(self, task: Task, folder: Path, start: Path | None = None) -> None:
        names = [stream.name for stream in task.streams]
        if LOG_F0 in names and VOICING in names:
            names.remove(VOICING)
        write_arrays(folder / FILE, fit(task.training, names, self.settings).to_arrays())


def fit(examples: Sequence[Example], names: Sequence[str], settings: HmmSettings) -> Parameters:
    """HSMMs of the named streams."""

    def sample() -> Iterator[Example]:
        phones = 0
        for index in np.random.default_rng(0).permutation(len(examples)).tolist():
            yield (example := examples[index])
            if (phones := phones + len(example.frames)) >= settings.tree_phones:
                return

    scalings = measure_scalings(sample(), names)
    even = (even_occupancy(example, scalings) for example in sample())
    model = cluster(even, scalings, PHONE_MODEL_FACTOR * settings.mdl_factor, neighbours=False)
    for tying in range(settings.clusterings + 1):
        if tying:
            expected = (expected_occupancy(example, model, settings.reach) for example in sample())
            model = cluster(expected, scalings, settings.mdl_factor, neighbours=True)
        for _ in range(settings.iterations):
            model, likelihood = reestimate(examples, model, settings.reach)
        sizes = ", ".join(f"{name} {len(part.mean)}" for name, part in model.gaussians.items())
        log.info("HMM round %d: log likelihood %.2f a frame; leaves: %s", tying + 1, likelihood, sizes)
    return model
