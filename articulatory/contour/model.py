"""The map from a few landmarks to the whole midsagittal contour (Qin 2010, problem P1)."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

import numpy as np
from scipy.interpolate import CubicSpline

from articulatory.contour.rbf import Choice, Rbf, fit_rbf, thinned
from articulatory.contour.tracings import POINTS, Contours
from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.files import PathLike, read_arrays, refuse_newer, write_arrays
from articulatory.shape.midline import along

FORMAT_VERSION = 1
LANDMARKS = (4.0, 9.0, 14.0)  # the talk's, counted from 1 at the tip
FEWEST_CONTOURS = 10
MOST_EXAMPLES = 400
BLOCK = 20_000  # frames predicted at once


@dataclass(frozen=True, eq=False)
class ContourModel:
    landmarks: Floats  # (pellets,) places along the contour, from 1 at the tip to POINTS
    maps: tuple[Rbf, ...]  # their sum is the contour; adaptation adds one
    examples: Floats  # (examples, 2 x pellets) mm: where the landmarks have been seen
    slip: Floats  # covariance of the pellets' own movement, which the training contours do not show

    @property
    def mean(self) -> Floats:
        return self.examples.mean(axis=0)

    @property
    def covariance(self) -> Floats:
        return np.cov(self.examples.T) + 1e-4 * np.eye(len(self.slip))

    def reconstruct(self, pellets: Floats) -> Floats:
        """(frames, POINTS, 2) contours through (frames, pellets, 2), NaN where a pellet is missing."""
        blocks = np.array_split(pellets, 1 + len(pellets) // BLOCK)
        return np.concatenate([self._reconstruct(block) for block in blocks])

    def _reconstruct(self, pellets: Floats) -> Floats:
        # Predict from the likeliest landmarks behind these pellets, then bend the contour through them.
        gain = np.linalg.solve(self.covariance + self.slip, self.covariance)
        likeliest = self.mean + (flat(pellets) - self.mean) @ gain
        contours = np.sum([term(likeliest) for term in self.maps], axis=0).reshape(-1, POINTS, 2)
        places = np.arange(1, POINTS + 1).clip(self.landmarks[0], self.landmarks[-1])
        bend = CubicSpline(self.landmarks, np.eye(len(self.landmarks)), bc_type="clamped")(places)
        return contours + bend @ (pellets - pellets_at(contours, self.landmarks))

    def seen_through(self, transform: Floats) -> "ContourModel":
        """The model for a speaker whose points the (2, 3) affine `transform` takes to this one's."""
        matrix, shift = transform[:, :2], transform[:, 2]
        count = len(self.landmarks)
        forward, offset = np.kron(np.eye(count), matrix.T), np.tile(shift, count)
        back, outward = np.linalg.inv(forward), np.kron(np.eye(POINTS), np.linalg.inv(matrix.T))
        maps = []
        for term in self.maps:
            inward = np.vstack([forward @ term.inward[:-1], offset @ term.inward[:-1] + term.inward[-1]])
            weights = term.weights.copy()
            weights[-1] -= np.tile(shift, POINTS) / len(self.maps)
            maps.append(replace(term, inward=inward, weights=weights @ outward))
        return ContourModel(
            self.landmarks, tuple(maps), (self.examples - offset) @ back, back.T @ self.slip @ back
        )

    def save(self, path: PathLike) -> None:
        arrays = {name: value for name, value in vars(self).items() if name != "maps"}
        for index, term in enumerate(self.maps):
            arrays |= {f"{name}.{index}": value for name, value in vars(term).items()}
        write_arrays(path, arrays | {"contour_format": np.array(FORMAT_VERSION)})

    @classmethod
    def load(cls, path: PathLike) -> "ContourModel":
        arrays = read_arrays(path)
        try:
            refuse_newer(path, arrays["contour_format"], FORMAT_VERSION)
            count = sum(name.startswith("weights.") for name in arrays)
            terms = [[arrays[f"{field.name}.{at}"] for field in fields(Rbf)] for at in range(count)]
            maps = tuple(
                Rbf(inward, centres, float(width), weights) for inward, centres, width, weights in terms
            )
            model = cls(arrays["landmarks"], maps, arrays["examples"], arrays["slip"])
            if not np.isfinite(model.reconstruct(model.mean.reshape(1, -1, 2))).all():
                raise ValueError("some values are not numbers")
        except InputError:
            raise
        except (KeyError, ValueError, TypeError, IndexError) as error:
            raise InputError(f"{path} is damaged, or not a contour model ({error!r}).") from error
        return model


def flat(points: Floats) -> Floats:
    return points.reshape(len(points), 2 * points.shape[1])


def pellets_at(contours: Floats, landmarks: Sequence[float] | Floats) -> Floats:
    """(contours, landmarks, 2) points at places that may lie between the contours' own."""
    return along(np.eye(POINTS), np.arange(1, POINTS + 1), np.asarray(landmarks)) @ contours


def train(contours: Contours, landmarks: Sequence[float] = LANDMARKS) -> tuple[ContourModel, Choice]:
    places = np.array(landmarks, float)
    if not (len(places) >= 2 and (np.diff(places) > 0).all() and places[0] >= 1 and places[-1] <= POINTS):
        raise InputError(f"Landmarks are two or more rising places from 1 (tip) to {POINTS}, such as 4,9,14.")
    if len(contours.points) < FEWEST_CONTOURS:
        raise InputError(
            f"Training needs {FEWEST_CONTOURS} contours, not {len(contours.points)}. Try --adapt."
        )
    inputs = flat(pellets_at(contours.points, places))
    rbf, choice = fit_rbf(inputs, flat(contours.points), contours.recordings)
    return ContourModel(
        places, (rbf,), thinned(inputs, MOST_EXAMPLES), np.zeros((inputs.shape[1],) * 2)
    ), choice
