"""Whether the tongue does what each sound needs, in speech as `say` delivers it.

Gaps are measured straight up to the palate's triangles, without the product's own contact code.
"""

import argparse
from collections import defaultdict
from pathlib import Path

import numpy as np
from matplotlib.tri import LinearTriInterpolator, Triangulation

from articulatory.core.files import read_text
from articulatory.core.timing import to_frames
from synth import Synthesizer

CRITERIA = {
    "t d n close at the ridge": ("t d n", lambda token: token["ridge"] <= 1),
    "k ɡ ŋ close at the velum": ("k ɡ ŋ", lambda token: token["velum"] <= 1),
    "s z ʃ keep a channel": ("s z ʃ", lambda token: 0.5 <= token["channel"] <= 4 and token["groove"] > 0.3),
    "l has open sides": ("l", lambda token: token["ridge"] <= 2 and token["sides"] >= 3),
    "p b m close the lips": ("p b m", lambda token: token["lips"] <= 0),
}


def gaps_below(palate, points):
    """(...) mm from (..., 3) points up to the palate; infinite where it is not above or below them."""
    height = LinearTriInterpolator(
        Triangulation(*palate.vertices[:, :2].T, palate.faces), palate.vertices[:, 2]
    )
    gaps = np.full(points.shape[:-1], np.inf)
    high = points[..., 2] > palate.vertices[:, 2].min() - 2
    gaps[high] = height(*points[high][:, :2].T).filled(np.inf) - points[high][:, 2]
    return gaps


def measure(speech):
    """Each phone's tokens, and the least gap in any frame."""
    animation = speech.tongue.in_model_frame()
    mouth, palate = animation.mouth, animation.mouth.parts["palate"]
    half = mouth.base[:, 0] >= 0
    vertices = mouth.vertices(animation.pose)[:, half]
    gaps = gaps_below(palate, vertices)
    side, back = vertices[..., 0], vertices[..., 1] / palate.vertices[:, 1].max()  # 1 is the uvula
    midline = side < 0.01

    def least(where):
        return np.where(where, gaps, np.inf).min(axis=1)

    ridge, velum = least(midline & (back < 0.22)), least(midline & (back > 0.5))
    channel, beside = least(midline & (back < 0.4)), least((side > 4) & (back < 0.55))
    sides = least((side > 8) & (back > 0.2) & (back < 0.5))
    lips = np.subtract(*((animation[lip] - mouth.closed[lip])[:, 2] for lip in ("upperlip", "lowerlip")))
    body = mouth.coil_positions(animation.pose)[:, 1:3].mean(axis=1)
    tokens = defaultdict(list)
    for phone in speech.phones:
        start, end = to_frames([phone.start, phone.end])
        if end > start:
            middle = (start + end - 1) // 2
            tokens[phone.label].append(
                {
                    "ridge": ridge[start:end].min(),
                    "velum": velum[start:end].min(),
                    "channel": channel[middle],
                    "groove": channel[middle] - beside[middle],
                    "sides": sides[middle],
                    "lips": lips[start:end].min(),
                    "backness": body[middle, 1],
                    "height": body[middle, 2],
                }
            )
    return tokens, gaps.min()


def survey(sentences):
    """`measure`, over many sentences."""
    tokens, least = defaultdict(list), np.inf
    for speech in sentences:
        found, gap = measure(speech)
        least = min(least, gap)
        for label, more in found.items():
            tokens[label] += more
    return tokens, least


def outcomes(tokens, criterion):
    labels, holds = CRITERIA[criterion]
    return [holds(token) for label in labels.split() for token in tokens[label]]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--text", type=Path, default=Path(__file__).with_name("sentences") / "test.txt")
    parser.add_argument("--motion")
    parser.add_argument("--anatomy")
    parser.add_argument("--rate", type=float, default=1)
    options = parser.parse_args()
    synthesizer = Synthesizer(motion=options.motion, anatomy=options.anatomy)
    tokens, least = survey(synthesizer.stream(read_text(options.text), options.rate))
    for criterion in CRITERIA:
        found = outcomes(tokens, criterion)
        print(f"{criterion:28}{np.mean(found):7.1%} of {len(found)}")
    print(f"{'deepest into the palate':28}{-least:7.2f} mm")


if __name__ == "__main__":
    main()
