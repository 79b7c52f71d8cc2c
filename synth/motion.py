"""Motion models: any timeline in; tongue, jaw and lip movement out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.core.errors import InputError
from articulatory.core.files import PathLike
from articulatory.core.phones import PAUSE, features
from articulatory.core.timeline import Phone, Timeline
from articulatory.core.timing import FRAME_RATE
from articulatory.ema.recording import FACE_COILS
from articulatory.shape.contact import keep_below_palate
from articulatory.shape.model import ShapeModel
from articulatory.shape.mouth import Mouth
from articulatory.tract.animation import Animation
from articulatory.tract.channels import POSE, RULES, Channel, Origin
from articulatory.tract.postures import R_POSTURES, in_postures, posture_for
from articulatory.tract.solid import solid
from synth.folders import ASSETS, MODEL, opening
from synth.models.interface import EDGE_SILENCE, TrajectoryModel
from synth.models.kinds import load_model
from synth.streams import Frames, Stream
from synth.symbols.accents import stand_ins

BUILT_IN = ASSETS / "motion"
MOUTH, SHAPE, INVERSION = "mouth.npz", "shape.npz", "inversion"
FACE = "face"  # the stream of FACE_COILS. Any other stream is the channel of its name
SURFACE_SHARE = 0.2  # of a pose's error; the rest is measured at the coils
PASSAGE = 120  # phones generated at once; longer recordings are cut, so that memory stays flat
OVERLAP = 24  # phones of context on either side of a passage
CONTACT_STEP = 4  # frames
SETTLING = 0.1  # seconds over which a sentence's end is drawn to the rest position


def pose_metric(mouth: Mouth) -> Floats:
    """The symmetric matrix that turns pose weights into values whose Euclidean distance is in mm."""
    basis = mouth.basis.astype(float)
    surface, coils = (
        np.einsum("pvx,qvx->pq", part, part) / part.shape[1]
        for part in (basis, basis[:, list(mouth.coils.values())])
    )
    values, vectors = np.linalg.eigh(SURFACE_SHARE * surface + (1 - SURFACE_SHARE) * coils)
    return (vectors * np.sqrt(values.clip(1e-6))) @ vectors.T


def motion_streams(mouth: Mouth, *, velum: bool = False) -> tuple[Stream, ...]:
    """What a model learns. The velum's whole travel counts as much as 2 mm of the tongue's."""
    streams = Stream(POSE, len(mouth.basis)), Stream(FACE, 3 * len(FACE_COILS), weight=0.5)
    return (*streams, Stream("velum", 1, weight=2.0)) if velum else streams


@dataclass(frozen=True, eq=False)
class Motion:
    model: TrajectoryModel
    mouth: Mouth
    shape: Callable[[], ShapeModel]
    inventory: tuple[str, ...]  # the phones it was trained on
    accent: str = "us"
    note: str = ""  # where its movement comes from
    language: str | None = None
    inversion: Path | None = None  # the folder of a model that infers this movement from sound

    @classmethod
    def load(cls, folder: PathLike | None = None) -> "Motion":
        """Open a motion folder, by default the built-in one."""
        folder = BUILT_IN if folder is None else Path(folder)
        with opening(folder, "motion") as manifest:
            return cls(
                load_model(folder / MODEL),
                Mouth.load(folder / MOUTH),
                cache(partial(ShapeModel.load, folder / SHAPE)),
                tuple(manifest["phones"]),
                manifest["accent"],
                str(manifest["note"]),
                manifest.get("language"),
                folder / INVERSION if (folder / INVERSION).is_dir() else None,
            )

    @cached_property
    def _to_pose(self) -> Floats:
        return np.linalg.inv(pose_metric(self.mouth))

    @cached_property
    def _rest(self) -> Frames:
        silence = self.model.generate(features(PAUSE)[None], np.array([EDGE_SILENCE]))
        return {name: values.mean(axis=0) for name, values in silence.items()}

    def move(self, timeline: Timeline, *, from_rest: bool = False, r: str | None = None) -> Animation:
        """Follow the timeline's phones. With `from_rest`, sentences join without a jump.

        `r` is one of R_POSTURES, in place of the model's own.
        """
        return self.animation(self.streams(timeline, from_rest=from_rest), timeline, r=r)

    def predict(self, timeline: Timeline) -> Animation:
        """The model's own movement, which only the palate stops."""
        return self._under_palate(self.streams(timeline), timeline, "learned")

    def streams(self, timeline: Timeline, *, from_rest: bool = False) -> Frames:
        """What the model generates, in the units of `motion_streams`."""
        streams = self._generate(*self._familiar(timeline))
        if from_rest:
            times = np.arange(len(streams[POSE])) / FRAME_RATE
            first, last = timeline.phones[0], timeline.phones[-1]
            share = _ease(times, first) * _ease(times[::-1], last)
            for name, rest in self._rest.items():
                streams[name] = rest + share[:, None] * (streams[name] - rest)
        return streams

    def animation(
        self, streams: Frames, timeline: Timeline, origin: Origin = "learned", *, r: str | None = None
    ) -> Animation:
        """Streams as movement in a solid mouth, with postures by rule for the sounds that the model lacks."""
        if r not in (None, *R_POSTURES):
            raise InputError(f"the shape of r is {' or '.join(R_POSTURES)}, not {r!r}.")
        labels = {phone.label for phone in timeline.phones}
        postures = {label: posture_for(label, stand_ins(label, self.inventory)[-1], r) for label in labels}
        return solid(in_postures(self._under_palate(streams, timeline, origin), postures))

    def _under_palate(self, streams: Frames, timeline: Timeline, origin: Origin) -> Animation:
        others = dict(streams)
        pose = keep_below_palate(self.mouth, others.pop(POSE) @ self._to_pose, step=CONTACT_STEP)
        face = dict(zip(FACE_COILS, np.hsplit(others.pop(FACE), len(FACE_COILS)), strict=True))
        tracks = (
            {POSE: pose}
            | face
            | {name: values.clip(0, 1) if name in RULES else values for name, values in others.items()}
        )
        channels = {name: Channel(values.astype(np.float32), origin) for name, values in tracks.items()}
        return Animation(self.mouth, channels, self.shape, timeline)

    def _familiar(self, timeline: Timeline) -> tuple[list[str], Ints]:
        """The timeline in phones that the model knows, and their frames."""
        known = {
            label: stand_ins(label, self.inventory) for label in {each.label for each in timeline.phones}
        }
        labels, frames = [], []
        for phone, length in zip(timeline.phones, timeline.frames().tolist(), strict=True):
            parts = known[phone.label]
            labels += parts
            frames += [(length + index) // len(parts) for index in range(len(parts))]
        return labels, np.array(frames)

    def _generate(self, labels: list[str], frames: Ints) -> Frames:
        """A pause longer than those in training is generated short, and its stillest frame is held."""
        longest = np.full(len(frames), 2 * EDGE_SILENCE)
        longest[[0, -1]] = EDGE_SILENCE
        kept = np.where(np.array(labels) == PAUSE, np.minimum(frames, longest), frames)
        stillest = np.cumsum(kept) - 1 - kept // 2
        stillest[[-1, 0]] = kept.sum() - 1, 0
        repeats = np.ones(kept.sum(), int)
        np.add.at(repeats, stillest, frames - kept)
        streams = self._in_passages(np.stack([features(label) for label in labels]), kept)
        return {name: values.repeat(repeats, axis=0) for name, values in streams.items()}

    def _in_passages(self, context: Floats, frames: Ints) -> Frames:
        passages = []
        for start in range(0, len(frames), PASSAGE):
            around = slice(max(start - OVERLAP, 0), start + PASSAGE + OVERLAP)
            skipped, kept = frames[around.start : start].sum(), frames[start : start + PASSAGE].sum()
            if kept:
                streams = self.model.generate(context[around], frames[around])
                passages.append({name: values[skipped : skipped + kept] for name, values in streams.items()})
        return {name: np.concatenate([passage[name] for passage in passages]) for name in passages[0]}


def _ease(times: Floats, edge: Phone) -> Floats:
    """Rises smoothly from 0 to 1 within an edge pause; 1 throughout if the edge is speech."""
    if edge.label != PAUSE:
        return np.ones_like(times)
    return np.sin(np.pi / 2 * (times / min(SETTLING, edge.end - edge.start)).clip(0, 1)) ** 2
