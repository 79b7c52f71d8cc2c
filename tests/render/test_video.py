from dataclasses import replace

import av
import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Bbox

from articulatory.render.canvas import Canvas
from articulatory.render.lighting import COLOURS, rgb
from articulatory.render.raster import _rasterise
from articulatory.render.video import LEFT, SPLIT, STRIP, Painter


@pytest.fixture(scope="module")
def film(clip, tmp_path_factory):
    path = tmp_path_factory.mktemp("video") / "a film: 'ɑ' %d.mp4"
    replace(clip, note=r"Simulated 🙂 $\frac{ 中").save(path)
    return str(path)


def where(picture, colour):
    """(pixels, 2) rows and columns."""
    return np.argwhere(np.abs(picture[..., :3] - 255 * rgb(COLOURS[colour])).max(axis=2) < 20)


def test_both_views_move_with_the_phones(film):
    with av.open(film) as file:
        assert file.streams.video[0].codec_context.name == "h264"
        pictures = {round(frame.time, 3): frame.to_ndarray(format="rgb24") for frame in file.decode(video=0)}
    assert len(pictures) == 42 and pictures[0].shape == (720, 1280, 3)
    k, vowel, t = (pictures[time][:-STRIP].astype(int) for time in (0.3, 0.5, 0.7))
    assert (
        where(t[:400, SPLIT:], "contact")[:, 1].mean() + 100 < where(k[:400, SPLIT:], "contact")[:, 1].mean()
    )
    assert len(where(vowel[:400, SPLIT:], "contact")) == 0

    def top_of_tongue(picture):
        column = picture[180:, (LEFT + SPLIT) // 2 + 20]
        return np.flatnonzero(column[:, 0] - column[:, 1] > 78).min()

    assert top_of_tongue(k) + 30 < top_of_tongue(vowel)


def test_the_sound_is_in_step(film):
    with av.open(film) as file:
        assert file.streams.audio[0].codec_context.name == "aac"
        frames = list(file.decode(audio=0))
    loud = np.flatnonzero(np.abs(np.hstack([frame.to_ndarray()[0] for frame in frames])) > 0.2)
    np.testing.assert_allclose(frames[0].time + loud[[0, -1]] / frames[0].sample_rate, [0.6, 0.8], atol=0.002)


def test_measured_coils_are_drawn_on_the_tongue_until_they_drop_out(recorded):
    painter = Painter(recorded)
    before = len(where(painter.paint(140), "coil"))
    np.testing.assert_allclose(painter.drawing.scene.measured[140, 0, 0], 0, atol=0.1)  # back on the midline
    assert before > 2 * len(where(painter.paint(279), "coil")) > 0  # only the face coils are left


def test_each_ipa_letter_has_a_glyph_of_its_own():
    letters, pictures = "?ɑɹʃʒŋθðɝɚʊɪɡɫʔ", set()
    for letter in letters:
        renderer = RendererAgg(40, 40, 72)
        Canvas(renderer, Bbox.from_bounds(0, 0, 40, 40)).text(letter, 5, 10, 30, "#000000", room=40)
        pictures.add(bytes(renderer.buffer_rgba()))
    assert len(pictures) == len(letters)


def test_the_rasteriser_covers_exactly_the_pixels_inside_a_face():
    pixels = np.argwhere(np.ones((30, 40)))[:, ::-1]
    for corners in np.random.default_rng(0).uniform(-20, 60, (30, 3, 2)):
        picture, depths = np.zeros((30, 40), np.int32), np.full((30, 40), np.inf, np.float32)
        vertices = np.column_stack([corners, np.full((3, 5), 255)]).astype(np.float32)
        _rasterise(picture, depths, vertices, np.array([[0, 1, 2]]), 1)
        np.testing.assert_array_equal(picture.ravel() > 0, Path(corners).contains_points(pixels))
