"""From scans to registered tongue meshes in one frame (thesis, chapters 2 and 4)."""

import logging
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
from tqdm import tqdm

from articulatory.core.arrays import Floats, Mask
from articulatory.core.errors import InputError
from articulatory.mri.alignment import head_motion, skull_region
from articulatory.mri.landmarks import PALATE_LANDMARKS, TONGUE_LANDMARKS, Landmarks
from articulatory.mri.matching import MatchTarget, bend, buried_share, gaps, match_template, smoothed
from articulatory.mri.observation import Settings, observe, open_sample
from articulatory.mri.palate import match_palate, model_frames, with_palate
from articulatory.mri.volume import Volume
from articulatory.shape.collection import Collection
from articulatory.shape.database import Sample
from articulatory.shape.mesh import Mesh
from articulatory.shape.model import ShapeModel
from articulatory.shape.mouth import moved
from articulatory.shape.surface_fit import Pulls, SurfaceFit, fit_surfaces

log = logging.getLogger(__name__)
Result = TypeVar("Result")

BOOTSTRAP_BOX = 0.75  # standard deviations: so narrow that one scan's mistake does not come back
ENOUGH_TO_BOOTSTRAP = 10  # scans: among fewer, one mistake spreads to the others
LEAST_CORRELATION = 0.6
LEAST_SEEN = 0.3  # of a template's vertices


@dataclass(frozen=True, eq=False)
class Reference:
    """A speaker's scan with a clear view of the palate."""

    sample: Sample
    palate: Mesh
    seen: Mask  # of its vertices
    skull: Volume
    centre: Floats  # of its tongue landmarks
    to_model: Floats  # (4, 4)


@dataclass(frozen=True, eq=False)
class Extraction:
    """One scan's result, in the scan's own mm (LPS)."""

    sample: Sample
    tongue: Mesh
    palate: Mesh | None
    to_model: Floats  # (4, 4) takes out the head's position; the identity where there is no palate
    correlation: float  # of the skull with the reference scan's, after head motion
    target: MatchTarget
    slices: tuple[Volume, ...]  # across x, y and z, for the report

    @property
    def normalised(self) -> Mesh:
        return Mesh(moved(self.tongue.vertices, self.to_model), self.tongue.faces)

    def support(self) -> tuple[float, float]:
        """The share of the vertices that lie on a surface in the scan, and their mean distance from it."""
        vertices, partners = replace(self.target).search.partners(self.tongue, 2.0)
        distances = np.abs(gaps(self.tongue.vertices[vertices], partners))
        return len(vertices) / len(self.tongue.vertices), distances.mean() if len(vertices) else np.nan


def extract(samples: Sequence[Sample], template: ShapeModel, settings: Settings) -> list[Extraction]:
    """Every scan and landmark file is checked before the long work begins."""
    each = partial(in_parallel, jobs=settings.jobs)
    marks = each(lambda sample: open_sample(sample)[1], samples, "checking")
    chosen: dict[str, Sample] = {}
    for sample, landmarks in zip(samples, marks, strict=True):
        if "incisors" in landmarks:
            chosen.setdefault(sample.speaker, sample)
    if lacking := sorted({sample.speaker for sample in samples} - chosen.keys()):
        cure = f"Mark {', '.join(PALATE_LANDMARKS)} on a scan in which the tongue does not touch the palate."
        if len(samples) > 1:
            raise InputError(
                f"No scan of {', '.join(lacking)} has palate landmarks to undo head motion. {cure}"
            )
        log.info("Without a palate, contact with it cannot be seen. %s", cure)
    found = each(partial(find_palate, settings=settings), list(chosen.values()), "palates")
    frames = model_frames([reference.palate for reference in found]) if found else []
    references = {
        one.sample.speaker: replace(one, to_model=frame) for one, frame in zip(found, frames, strict=True)
    }
    results = each(
        lambda sample: find_tongue(sample, references.get(sample.speaker), template, settings),
        samples,
        "tongues",
    )
    rounds = int(len(results) >= ENOUGH_TO_BOOTSTRAP) if settings.bootstrap is None else settings.bootstrap
    for _ in range(rounds):
        model = as_collection(results).model()
        results = each(partial(bootstrap, model=model, settings=settings), results, "bootstrapping")
    for result in results:
        if (seen := result.support()[0]) < LEAST_SEEN:
            log.warning(
                "%s shows only %.0f %% of the tongue's surface. See the report.",
                result.sample.path,
                100 * seen,
            )
    return results


def in_parallel(work: Callable[[Any], Result], items: Sequence[Any], name: str, *, jobs: int) -> list[Result]:
    with ThreadPoolExecutor(jobs) as pool:
        return list(tqdm(pool.map(work, items), name, len(items), leave=False, disable=None))


def stacked(landmarks: Landmarks | dict[str, int], names: Sequence[str]) -> Floats:
    return np.array([landmarks[name] for name in names])


def find_palate(sample: Sample, settings: Settings) -> Reference:
    scan, landmarks = open_sample(sample)
    marks = stacked(landmarks, PALATE_LANDMARKS)
    palate, seen = match_palate(observe(sample, scan, marks, settings)[2], marks)
    if seen.mean() < LEAST_SEEN:
        raise InputError(
            f"{sample.path} shows only {seen.mean():.0%} of a palate near its landmarks. Mark them on a "
            "scan in which the tongue is low, as in [a]."
        )
    centre = stacked(landmarks, TONGUE_LANDMARKS).mean(axis=0)
    return Reference(sample, palate, seen, skull_region(scan, palate), centre, np.eye(4))


def find_tongue(
    sample: Sample, reference: Reference | None, template: ShapeModel, settings: Settings
) -> Extraction:
    scan, landmarks = open_sample(sample)
    marks = stacked(landmarks, TONGUE_LANDMARKS)
    crop, tissue, cloud = observe(sample, scan, marks, settings)
    palate, to_model, motion, correlation = None, np.eye(4), np.eye(4), np.nan
    if reference:
        if sample != reference.sample:
            motion, correlation = head_motion(reference.skull, scan, marks.mean(axis=0) - reference.centre)
            if correlation < LEAST_CORRELATION:
                raise InputError(
                    f"{sample.path}: the head above the palate does not match {reference.sample.path} "
                    f"(correlation {correlation:.2f}). Both must show the same speaker's nasal cavity."
                )
        palate = Mesh(moved(reference.palate.vertices, motion), reference.palate.faces)
        to_model = reference.to_model @ np.linalg.inv(motion)
        cloud = with_palate(cloud, tissue, palate, reference.seen)
    target = MatchTarget(
        cloud,
        stacked(template.landmarks, TONGUE_LANDMARKS),
        marks,
        buried_share(Mesh(template.core[0, 0], template.faces)),
    )
    tongue = match_template(template, replace(target), stiffness=settings.stiffness)
    slices = tuple(crop.slice(axis, level) for axis, level in enumerate(tongue.vertices.mean(axis=0)))
    return Extraction(sample, tongue, palate, to_model, correlation, target, slices)


def as_collection(results: Sequence[Extraction]) -> Collection:
    return Collection.of([result.sample for result in results], [result.normalised for result in results])


def bootstrap(result: Extraction, model: ShapeModel, settings: Settings) -> Extraction:
    """Match again, from what the model of all scans makes of this one (thesis, section 4.5)."""
    target = replace(result.target)  # its search tree is large, and goes with this copy
    fit = SurfaceFit(
        np.zeros(model.anatomy_size), np.zeros((1, model.pose_size)), np.linalg.inv(result.to_model)
    )
    everywhere = np.arange(0, len(result.tongue.vertices), 5)
    first = Pulls.onto(everywhere, result.tongue.vertices[everywhere], 1)
    for match, steps in ((lambda _: first, 3), (target.pulls, 5)):
        fit = fit_surfaces(model, [match], fit, box=BOOTSTRAP_BOX, prior=1.0, steps=steps, rigid=False)
    return replace(result, tongue=smoothed(bend(fit.meshes(model)[0], target, settings.stiffness)))
