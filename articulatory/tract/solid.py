"""A solid mouth for synthetic movement: teeth stop the tongue, and the airway shuts only for a closure.

Recorded movement never passes through `solid`.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from articulatory.core.arrays import Floats, Ints, Mask
from articulatory.core.timeline import Timeline
from articulatory.core.timing import FRAME_RATE
from articulatory.shape.contact import DEEPEST, SINK, chunks, contact, posed
from articulatory.shape.jaw import before_opening
from articulatory.shape.mouth import Mouth, moved
from articulatory.shape.teeth import Teeth
from articulatory.tract.animation import Animation
from articulatory.tract.channels import POSE, Features, during

# The least mm of airway on the midline, by the first feature that a phone has. Any other phone may close.
AIRWAY = {
    "vowel": 2.4,
    "lateral": 0,
    "trill": 0,
    "stop": 0,
    "dental": 0,
    "approximant": 1.8,
    "fricative": 1.3,
}
THROAT = 5.5  # mm between the tongue's root and the pharynx, where the epiglottis stands too
PHARYNGEAL = 2.5
TRILL_RATE, TRILL_GAP = 25, 2.5  # Hz and mm
HARDNESS = (0.03, 0.2, 1.2, 6, 20)  # against the tongue's stiffness, raised step by step
CONTACTS = 24  # probes in each frame that can push
SHALLOW = 1.2  # mm; planes stand in well for the obstacles when a dent is no deeper
STEP = 4  # frames
ROUNDS = 4


class Limits(NamedTuple):
    """A row for each frame."""

    jaw: Floats  # (frames, 3) its coil, in the model's frame
    airway: Floats  # (frames, 1) mm
    throat: Floats

    def at(self, frames: Ints) -> "Limits":
        return Limits(*(each[frames] for each in self))


class Obstacles:
    """All that stops one mouth's tongue, in the model's frame. Each has its own probes on the tongue."""

    def __init__(self, mouth: Mouth, *, centred: bool = True) -> None:
        """A jaw that is not `centred` moves sideways too, as a recorded one does."""
        touch, self.mouth = contact(mouth), mouth.in_model_frame()
        parts, self.roof = self.mouth.parts, touch.roof
        self.upper, self.lower = Teeth(parts["upper_teeth"], -1), Teeth(parts["lower_teeth"], 1)
        wall = parts["pharynx"].vertices
        wall = wall[np.abs(wall[:, 0] - wall[:, 0].mean()) < 1]
        self.wall = wall[np.argsort(wall[:, 2])]

        x, y, z = touch.modes[:, 0]
        teeth = parts["lower_teeth"].vertices
        aside = np.abs(x - teeth[:, 0].mean())
        middle = aside < max(np.percentile(aside, 2), 0.5)
        beside = (touch.half | (not centred)) & (z > teeth[:, 2].min() - 5) & (y < teeth[:, 1].max() + 5)
        tip = beside & (y < y.min() + 11)
        sides = beside & (aside > 0.45 * aside.max())
        top = touch.half & np.isin(np.arange(len(x)), touch.reach)

        def probes(*groups: tuple[Mask, float]) -> Ints:
            samples = [touch.sample(np.flatnonzero(where), spacing) for where, spacing in groups]
            return np.unique(np.concatenate(samples))

        groups = [
            probes((top, 4), (top & middle, 1)),
            probes((tip, 2), (sides, 3.5 if centred else 2.5)),
            probes((middle & (y > 0.8 * y.max()), 4)),
        ]
        self.modes = [touch.modes.take(group, axis=2) for group in groups]
        self.middle = [middle[group].astype(np.float32) for group in groups]
        self.by_column = touch.by_vertex[np.concatenate([groups[0], groups[1], *groups[1:]])]
        # The midline and the height of the upper surface make the sound, so the flanks give way first.
        surface = (z > np.percentile(z, 62)) & (y < np.percentile(y, 70))
        self.stiffness = np.float32(
            0.1 * touch.stiffness
            + 0.2 * np.eye(len(mouth.basis))
            + _mean_square(touch.by_vertex[middle])
            + 3 * _mean_square(touch.by_vertex[surface, 2:])
        )

    def gaps(self, pose: Floats, limits: Limits) -> tuple[Floats, Floats]:
        """(frames, columns) mm that each probe has to spare, and (3, frames, columns) the way out."""
        top, front, root = (posed(modes, pose) for modes in self.modes)
        planes = self.roof.above(top[0], top[1])
        roof = (planes[:3] * top).sum(axis=0) + planes[3] - self.middle[0] * limits.airway
        upper, off_upper = self.upper.gaps(*front)
        upper -= self.middle[1] * limits.airway * off_upper.any(axis=0)
        lower, off_lower = self.lower.gaps(*before_opening(front, limits.jaw, self.mouth))
        wall = np.interp(root[2], self.wall[:, 2], self.wall[:, 1]) - root[1] - limits.throat
        forward = np.broadcast_to(np.array([0, -1, 0], np.float32)[:, None, None], root.shape)
        gaps = np.hstack([roof, upper, lower, wall], dtype=np.float32)
        return gaps, np.concatenate([planes[:3], off_upper, off_lower, forward], axis=2)

    def dents(self, pose: Floats, limits: Limits, tolerance: float) -> Floats:
        """(frames, pose weights) the least changes that free a tongue which is too many mm deep.

        Each probe meets a plane, which makes the problem convex. After a deep dent the planes are found anew.
        """
        dents, frames = np.zeros_like(pose), np.arange(len(pose))
        for done in range(ROUNDS):
            gaps, away = self.gaps(pose[frames] + dents[frames], limits.at(frames))
            least = gaps.min(axis=1)
            rows = np.flatnonzero(least < -(DEEPEST if done else tolerance))
            if not len(rows):
                break
            frames, dent = frames[rows], dents[frames[rows], :, None]
            nearest = np.argpartition(gaps[rows], CONTACTS, axis=1)[:, :CONTACTS]
            normals = np.moveaxis(away[:, rows[:, None], nearest], 0, -1)[:, :, None]
            slopes = (normals @ self.by_column[nearest])[:, :, 0]
            undented = gaps[rows[:, None], nearest, None] - slopes @ dent
            for hardness in HARDNESS[-2:] if done else HARDNESS:
                depth = np.maximum(-undented - slopes @ dent - SINK, 0)
                springs = slopes.mT @ (2 * hardness * depth * slopes)
                force = slopes.mT @ (hardness * depth**2) - self.stiffness @ dent
                dent += np.linalg.solve(springs + self.stiffness, force)
            dents[frames] = dent[..., 0]
            frames = frames[least[rows] < -SHALLOW]
        return dents

    def kept_out(self, pose: Floats, limits: Limits) -> Floats:
        """Dents are worked out at every fourth frame and interpolated, and then again halfway between."""
        frames = np.arange(len(pose))
        keys = np.union1d(frames[::STEP], frames[-1:])
        pose = pose + _interpolated(self.dents(pose[keys], limits.at(keys), SINK), keys)
        keys = np.union1d(frames[:: STEP // 2], frames[-1:])
        dents, between = np.zeros_like(pose[keys]), keys[1::2]
        dents[1::2] = self.dents(pose[between], limits.at(between), 1.3 * DEEPEST)
        return pose + _interpolated(dents, keys)


def _mean_square(modes: Floats) -> Floats:
    """(pose, pose) the form that gives the mean square movement of (vertices, axes, pose)."""
    rows = modes.reshape(-1, modes.shape[2])
    return rows.T @ rows / len(modes)


def _interpolated(rows: Floats, frames: Ints) -> Floats:
    return np.column_stack([np.interp(np.arange(frames[-1] + 1), frames, each) for each in rows.T]).astype(
        rows.dtype
    )


obstacles = lru_cache(maxsize=8)(Obstacles)


def solid(animation: Animation) -> Animation:
    """The nearest movement that presses about half a mm into palate or teeth at most, and leaves room
    for the air that each phone needs."""
    mouth, frames = animation.mouth, len(animation.pose)
    timeline = animation.timeline if animation.timeline.ipa else Timeline()
    airway = during(timeline, frames, _airway)
    pharyngeal = during(timeline, frames, lambda kind: kind.get("pharyngeal", 0))
    throat = THROAT + (PHARYNGEAL - THROAT) * pharyngeal
    jaw = moved(animation["jaw"], np.linalg.inv(mouth.placement))
    limits = Limits(*(np.float32(each).reshape(frames, -1) for each in (jaw, airway, throat)))
    pose = np.array(animation.pose, np.float32)
    for block in chunks(np.column_stack([pose, jaw]), STEP):
        pose[block] = obstacles(mouth).kept_out(pose[block], limits.at(block))
    trills = _trills(timeline, frames)
    airway += trills
    for block in chunks(np.where(trills[:, None] > 0, pose, np.nan)):  # too quick to be interpolated
        blown = limits.at(block)._replace(airway=airway[block, None].astype(np.float32))
        pose[block] += obstacles(mouth).dents(pose[block], blown, SINK)

    up = mouth.placement[:3, 2]
    upper, lower = (animation[lip] - mouth.closed[lip] for lip in ("upperlip", "lowerlip"))
    parting = airway * (1 - animation["tuck"][:, 0]).clip(0, 1)
    short = (parting - (upper - lower) @ up).clip(0) * (parting / 0.5).clip(0, 1)
    lip = animation["lowerlip"] - short[:, None] * up
    return animation.changed(mouth, {POSE: pose, "lowerlip": lip.astype(animation["lowerlip"].dtype)})


def _airway(kind: Features) -> float:
    return next((room for feature, room in AIRWAY.items() if feature in kind), 0)


def _trills(timeline: Timeline, frames: int) -> Floats:
    """(frames,) mm by which the air blows a trill's closure open. It is shut in the phone's middle."""
    gaps = np.zeros(frames)
    edges = np.flatnonzero(np.diff(timeline.mask(frames, "trill"), prepend=False, append=False))
    for start, end in edges.reshape(-1, 2):
        times = (np.arange(start, end) - (start + end) // 2) / FRAME_RATE
        gaps[start:end] = TRILL_GAP * np.sin(np.pi * TRILL_RATE * times) ** 2
    return gaps
