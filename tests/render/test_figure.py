from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image

from articulatory.core.errors import InputError
from articulatory.render.comparison import in_step
from articulatory.render.figure import DOTS_PER_INCH, GAP, LABEL, PANEL
from articulatory.render.lighting import COLOURS, rgb
from articulatory.tract.measures import measure
from synth import Synthesizer


def panels(path, count):
    pixels, scale = np.array(Image.open(path).convert("RGB")).astype(int), DOTS_PER_INCH / 72
    for row, column in (divmod(index, 4) for index in range(count)):
        top, left = (
            round(scale * (GAP + row * (PANEL + LABEL + GAP))),
            round(scale * (GAP + column * (PANEL + GAP))),
        )
        yield pixels[top : top + round(scale * PANEL), left : left + round(scale * PANEL)]


def where(pixels, colour):
    """(pixels, 2) as shares of the height and the width."""
    return np.argwhere(np.abs(pixels - 255 * rgb(COLOURS[colour])).max(axis=2) < 8) / len(pixels)


def test_each_phone_has_a_panel_with_its_contact_breath_and_voice(clip, tmp_path):
    clip.save(tmp_path / "a.png")
    k, vowel, t, _, m = panels(tmp_path / "a.png", 5)
    contacts = [where(each, "contact")[:, 1].mean() for each in (m, t, k)]
    assert np.diff(contacts).min() > 0.08 and not len(where(vowel, "contact"))
    assert [len(where(each, "voice")) > 0 for each in (k, vowel, t, m)] == [False, True, False, True]
    assert where(m, "breath")[:, 0].min() < 0.18 < where(vowel, "breath")[:, 0].min()  # in the nose
    assert where(k, "breath")[:, 1].min() > 0.55 > 0.2 > where(vowel, "breath")[:, 1].min()  # held up


def test_the_svg_is_vectors_that_fit_a_page(clip, tmp_path):
    replace(clip, note="</svg> & <b>").save(tmp_path / "a.SVG")
    root = ElementTree.parse(tmp_path / "a.SVG").getroot()
    assert float(root.get("width").removesuffix("pt")) / 72 * 25.4 <= 180
    assert sum(COLOURS["tongue"] in element.get("style", "") for element in root.iter()) == 5
    assert not [element for element in root.iter() if element.tag.endswith("image")]


def test_a_recording_without_labels_shows_its_closures(recorded, tmp_path):
    recorded.save(tmp_path / "a.png")
    assert all(len(where(panel, "coil")) for panel in panels(tmp_path / "a.png", 3))


def test_too_many_phones_are_refused(ten_minutes, tmp_path):
    with pytest.raises(InputError, match="at most 100 phones"):
        ten_minutes.save(tmp_path / "a.png")


@pytest.mark.parametrize(("text", "other"), [("rice", "lice"), ("top", "stop"), ("a long way off", "/i/")])
def test_a_second_text_peaks_together_with_the_first(text, other, tmp_path):
    speech, second = (Synthesizer().say(each) for each in (text, other))
    compared = in_step(second, speech, other)
    assert compared.duration == speech.duration == pytest.approx(compared.timeline.duration)
    assert [phone.label for phone in compared.phones] == [phone.label for phone in second.phones]
    own, theirs = (
        [made for made in measure(each.tongue).articulations if made.label] for each in (speech, second)
    )
    pairs = zip(own[::-1], theirs[::-1], strict=False) if len(theirs) > 1 else [(own[0], theirs[0])]
    for one, two in pairs:
        np.testing.assert_allclose(compared.tongue.pose[one.frame], second.tongue.pose[two.frame], atol=1e-5)
    replace(speech, compared=compared).save(tmp_path / "a.png")
    assert len(where(next(panels(tmp_path / "a.png", 1)), "other")) > 500
