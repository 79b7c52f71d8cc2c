"""The palate's midline, from where the tongue closes against it, and from anatomy where it never does.

The palate's distance from the model's is a Gaussian process along the mouth. Each stop says that the tongue
touched it somewhere, each sibilant that it nearly did, and each vowel roughly how far it stayed. No coil can
have gone through it.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, pairwise
from typing import NamedTuple

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.phones import describe
from articulatory.registration.consonants import PRESSING, VOWEL, Token, token_weights
from articulatory.registration.palate import VAULT, percentile_by_cell
from articulatory.shape.contact import Roof
from articulatory.shape.mesh import Mesh
from articulatory.shape.mouth import Mouth
from articulatory.tract.articulations import BODY, TIP
from articulatory.tract.measures import outlines

# Standard deviations in mm of a palate from the model's: all of it, and its form at the gum and in the vault.
PLACEMENT, RIDGE, DOME = 1.5, 1.2, 3.0
LENGTH = 13.0  # mm along the mouth over which the form changes
DETAIL = (1.5, 0.5)  # mm over a third of that length: of the ridge, and behind it
# For each kind of sound a gap in mm, the share of its tokens that are to come so near, and their weight.
STOP = (0.0, 0.85, 1.0)  # some fail, and fits err
SIBILANT = (1.5, 0.5, 0.25)  # the groove is narrower than coils can show
OPEN = (0.4, 0.25)  # a vowel, whose gap goes by its height from open to close:
VOWEL_GAPS = (0, 0.5, 0.75, 1), (13, 9, 6.5, 3.5)
SCATTER = 0.4  # mm, the scale of the asymmetric Laplace distribution of their gaps
FAILED = 6.0  # mm of gap at which a stop has lost half its weight
CLEARED = 99.8  # percentile of the coils' and the surface's height that the palate leaves room for
SINK = 1.5  # mm by which the surface between the coils, which is inferred, may pass it
VELAR_RISE = 5.5  # mm above its median
ITERATIONS = 40


class Vault(NamedTuple):
    """In the model's frame."""

    depths: Floats  # (cells,) mm behind the incisors, a mm apart
    lift: Floats  # (cells,) mm above the palate that it was estimated from
    deviation: Floats  # (cells,) mm, the standard deviation of its height


def estimate_vault(
    mouth: Mouth, pose: Floats, coils: Floats, tokens: Sequence[Token], poses: Sequence[Floats]
) -> Vault:
    """From speech frames' `pose` and (frames, coils, 3), and from tokens, each with its frames' poses."""
    palate, lines = mouth.parts["palate"], outlines(mouth).tongue
    depths = np.arange(np.ceil(palate.vertices[:, 1].min()) + 2, palate.vertices[:, 1].max() - 4)
    roof = Roof.of(palate).height(np.full(len(depths), mouth.base[:, 0].mean()), depths)
    level = 1 / np.hypot(1, np.gradient(roof))  # mm of gap for each mm of height

    def above(points: Floats, percentile: float) -> Floats:
        """(cells,) mm above the roof that (y and z, frames, points) get."""
        y, z = points
        cells = np.rint(y - depths[0]).astype(int).clip(-1, len(depths)) + 1
        rise = z - np.interp(y, depths, roof)
        return percentile_by_cell(cells, rise, percentile, len(depths) + 2)[1:-1]

    def outline(pose: Floats, *organs: str) -> Floats:
        return np.concatenate([np.insert(pose, 0, 1, axis=1) @ lines[organ] for organ in organs], axis=2)

    organs = [BODY if each.organ == VOWEL else each.organ for each in tokens]
    tops = np.array([above(outline(at, organ), 100) for organ, at in zip(organs, poses, strict=True)])
    tops = tops.reshape(-1, len(depths))
    # The body may come nearer the hard palate than the soft one, but a velar closes at the back.
    velar = [each.closes and each.organ == BODY and "palatal" not in describe(each.label) for each in tokens]
    tops[np.ix_(np.array(velar, bool), depths < outlines(mouth).starts["velar"])] = -1e3
    over = tops.max(axis=1) > -100
    tokens = list(compress(tokens, over))
    aims, shares, weights = np.reshape([_expected(each) for each in tokens], (-1, 3)).T
    # The next closure may be looser than the loosest of a few.
    stops = Counter(each.organ for each in tokens if each.closes)
    aims -= [PRESSING / stops[each.organ] if each.closes else 0 for each in tokens]
    tops, weights = tops[over], weights * token_weights(tokens)
    # A coil stands for the 3 mm around it.
    around = (coils[..., 1:2] + [-1, 0, 1]).reshape(len(coils), -1)
    rise = (coils[..., 2] - np.interp(coils[..., 1], depths, roof)).repeat(3, axis=1)
    floors = [
        (above(np.array([around, rise + np.interp(around, depths, roof)]), CLEARED), 20.0),
        (above(outline(pose, TIP, BODY), CLEARED) - SINK, 0.5),
    ]

    spread = np.interp(depths - depths[0], [0, 28], [RIDGE, DOME])
    alike = np.exp(-0.5 * ((depths[:, None] - depths) / LENGTH) ** 2)
    detail = np.interp(depths - depths[0], [5, 15], DETAIL)
    rough = np.outer(detail, detail) * np.exp(-0.5 * ((depths[:, None] - depths) / (LENGTH / 3)) ** 2)
    prior = np.linalg.inv(
        PLACEMENT**2 + np.outer(spread, spread) * alike + rough + 1e-4 * np.eye(len(depths))
    )
    lift, pressed = np.zeros(len(depths)), np.zeros((len(floors), len(depths)))
    for _ in range(ITERATIONS):
        gaps = (lift - tops) * level
        least = gaps.min(axis=1)
        slopes = np.exp((least[:, None] - gaps).clip(-20) / 0.4)
        slopes *= level / slopes.sum(axis=1, keepdims=True)
        errors = least - aims
        side = np.where(errors > 0, shares, 1 - shares)
        firmness = weights * side / SCATTER / np.hypot(errors, 0.3) / (1 + (errors.clip(0) / FAILED) ** 2)
        precision = prior + slopes.T * firmness @ slopes
        force = -prior @ lift - slopes.T @ (firmness * errors)
        for (floor, hardness), lately in zip(floors, pressed, strict=True):
            lately[:] = np.maximum(0.7 * lately, floor > lift)  # or the steps would bounce off it
            precision += np.diag(hardness * lately)
            force += hardness * (floor - lift).clip(0)
        lift += 0.7 * np.linalg.solve(precision, force)

    variance = np.diag(
        np.linalg.inv(prior + slopes.T * (weights * [each.organ != VOWEL for each in tokens]) @ slopes)
    )
    # Whatever the number of stops, the tongue that touches is itself inferred, the more so far from a coil.
    beyond = (depths - np.percentile(coils[..., 1], 99.5)).clip(0)
    return Vault(depths, lift, np.sqrt(variance + 0.6**2 + (0.1 * beyond) ** 2))


def _expected(token: Token) -> tuple[float, float, float]:
    if token.organ == VOWEL:
        height = np.mean([describe(token.label).get(name, 0) for name in ("height", "final_height")])
        return float(np.interp(height, *VOWEL_GAPS)), *OPEN
    return STOP if token.closes else SIBILANT


def with_vault(mouth: Mouth, vault: Vault) -> Mouth:
    """Teeth, lips and the palate's sides go with its front edge."""
    across = mouth.parts["palate"].vertices[:, 0]
    parts, edge = {}, vault.lift[0]
    for name, part in mouth.parts.items():
        x, y, _ = part.vertices.T
        inside = np.exp(-(((x - across.mean()) / (0.35 * np.ptp(across))) ** 4)) * (name in VAULT)
        rise = edge + inside * (np.interp(y, vault.depths, vault.lift) - edge)
        parts[name] = Mesh(part.vertices + rise[:, None] * [0, 0, 1], part.faces)
    return replace(mouth, parts=parts)


def likely_stops(positions: Floats, dorsum: int, seconds: float) -> list[Token]:
    """Tokens for speech without labels, from (frames, coils, 3) that span these seconds in order.

    Most seconds of speech hold a closure of the tip. A velar is rarer, and lifts the `dorsum` coil far.
    """

    def stretches(length: float) -> list[Floats]:
        edges = np.linspace(0, len(positions), 1 + int(np.clip(seconds / length, 1, 60))).astype(int)
        return [positions[start:end] for start, end in pairwise(edges) if start < end]

    def highest(stretch: Floats, coil: int) -> Floats:
        return stretch[np.argsort(-stretch[:, coil, 2])[: 3 + len(stretch) // 10]]

    usual = np.median(positions[:, dorsum, 2])
    tips = [Token(TIP, True, highest(each, 0)) for each in stretches(1.0)]
    backs = [highest(each, dorsum) for each in stretches(3.0)]
    return tips + [Token(BODY, True, each) for each in backs if each[0, dorsum, 2] > usual + VELAR_RISE]
