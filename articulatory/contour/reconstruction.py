"""From a recording of pellets or coils to contours and constrictions."""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import gaussian_filter1d

from articulatory.contour.adaptation import adapt_to_pellets
from articulatory.contour.from_shape import landmarks_for, model_from_shape
from articulatory.contour.model import ContourModel, pellets_at
from articulatory.contour.rbf import thinned
from articulatory.contour.tracings import POINTS
from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.files import PathLike
from articulatory.core.phones import describe
from articulatory.core.timing import to_frames
from articulatory.ema.recording import MIDLINE_COILS, Recording
from articulatory.registration.calibration import calibrate
from articulatory.registration.palate import read_palate
from articulatory.shape.mesh import Mesh
from articulatory.shape.midline import midline
from articulatory.shape.model import ShapeModel
from articulatory.shape.mouth import moved
from articulatory.tract.constrictions import (
    STEP,
    Constrictions,
    Wall,
    constrictions,
    place_of,
    place_starts,
    spaced_line,
)

SLACK = 1.0  # mm by which the 3D tongue, which the palate was estimated from, may overtop the contours
TOUCHING = 99.0  # percentile of the contours' height that an estimated palate makes room for


@dataclass(frozen=True, eq=False)
class Reconstruction:
    """Everything is (y, z) in mm, in the recording's frame and at its times."""

    recording: Recording
    pellets: Floats  # (frames, pellets, 2)
    contours: Floats  # (frames, POINTS, 2), NaN where a pellet is missing
    palate: Floats  # (points, 2) from front to back
    constrictions: Constrictions
    depths: Floats  # (frames,) mm from the upper incisors back to the constriction
    extents: Floats  # (frames, 2) and to its front and back end
    place_starts: dict[str, float]
    phones: list[str]  # of each frame; "" in a pause or without labels
    places: list[str]


def reconstruct(
    recording: Recording,
    shape: ShapeModel,
    model: ContourModel | None = None,
    *,
    adapt: bool = True,
    palate: PathLike | None = None,
) -> Reconstruction:
    """Reconstruct a prepared recording. Without a `model`, one is made from the shape model's midlines.

    The shape model also finds the incisors, and the palate unless a trace of it is given.
    """
    tracked = [
        coil
        for coil in MIDLINE_COILS
        if coil in recording.coils and np.isfinite(recording.select((coil,))).any()
    ]
    needed = len(model.landmarks) if model else max(2, len(tracked))
    if len(tracked) < needed:
        raise InputError(
            f"{recording.name} has {len(tracked)} pellets on the tongue's midline, and {needed} are needed. "
            f"Its coils are {', '.join(recording.coils)}. Name them, as in --coils T1=3,T2=4,T3=5."
        )
    given = read_palate(palate, recording) if palate else None
    mouth = calibrate([recording], shape, palate=given).mouth
    pellets = recording.select(tuple(tracked[:needed]))[..., 1:]
    model = model or model_from_shape(shape, landmarks_for(shape, pellets))
    contours = (adapt_to_pellets(model, pellets) if adapt else model).reconstruct(pellets)
    to_model = np.linalg.inv(mouth.placement)
    if given is None or isinstance(given, Mesh):
        roof = mouth.parts["palate"]
        line = spaced_line(midline(Mesh(moved(roof.vertices, to_model), roof.faces)) @ roof.vertices[:, 1:])
        over_pellets = line[:, 0] < np.nanmax(pellets[..., 0])
        line = bent_onto(line, contours, over_pellets * (SLACK if given is None else 0.0))
        # Between the pellets, the contour is a prediction, and gives way.
        y, z = line[: line[:, 0].argmax() + 1].T
        contours[..., 1] = np.minimum(contours[..., 1], np.interp(contours[..., 0], y, z, np.inf, np.inf))
    else:
        line = traced_line(given[:, 1:])
    found = constrictions(refined(contours), line)
    depths, ends = (
        moved(np.insert(points, 0, mouth.placement[0, 3], axis=-1), to_model)[..., 1]
        for points in (found.palate, found.ends)
    )
    phones, starts = np.full(len(depths), "", object), place_starts(mouth)
    for phone in recording.timeline.spoken():
        phones[slice(*to_frames([phone.start, phone.end]).clip(0))] = phone.label
    places = [
        place_of(depth, pair, starts, describe(phone) if recording.timeline.ipa else ())
        for depth, pair, phone in zip(depths, ends, phones, strict=True)
    ]
    return Reconstruction(
        recording, pellets, contours, line, found, depths, ends, starts, phones.tolist(), places
    )


def traced_line(trace: Floats) -> Floats:
    """The top of a palate trace (points, 2), which may run to and fro, from front to back."""
    trace = trace[np.isfinite(trace).all(axis=1)]
    trace = trace[np.argsort(-trace[:, 1])]
    return spaced_line(trace[np.unique(np.rint(trace[:, 0] / 2), return_index=True)[1]])


def refined(contours: Floats) -> Floats:
    return pellets_at(contours, np.linspace(1, POINTS, 3 * POINTS - 2))


def bent_onto(palate: Floats, contours: Floats, slack: Floats) -> Floats:
    """An estimated palate, bent onto the highest contours. `slack` is how far each point may sink."""
    contours = thinned(contours[~np.isnan(contours).any(axis=(1, 2))], 2000)
    index, gaps = Wall(palate).gaps(*np.moveaxis(refined(contours), -1, 0))
    deepest = np.tile(-slack, (len(contours), 1))
    np.maximum.at(deepest, (np.arange(len(contours))[:, None], index), -gaps)
    needed = lift = np.percentile(deepest, TOUCHING, axis=0)
    for _ in range(8):
        lift = gaussian_filter1d(np.maximum(lift, needed), 1.5 / STEP)
    return palate + lift[:, None] * [0, 1]
