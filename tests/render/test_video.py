from dataclasses import replace

import av
import numpy as np
import pytest
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.path import Path
from matplotlib.transforms import Bbox
from scipy.spatial import Delaunay

from articulatory.render.canvas import Canvas
from articulatory.render.lighting import COLOURS, rgb
from articulatory.render.mp4 import write_mp4
from articulatory.render.raster import PATTERN, PIXELS, TILE, rasterise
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


def test_colours_come_back_as_they_were(tmp_path):
    colours = np.random.default_rng(0).integers(0, 256, (4, 6, 4), np.uint8)
    colours[0, :2] = [[0], [255]]
    write_mp4(tmp_path / "a.mp4", [colours.repeat(32, axis=0).repeat(32, axis=1)], 30)
    with av.open(tmp_path / "a.mp4") as file:
        seen = next(file.decode(video=0)).to_ndarray(format="rgb24")[16::32, 16::32]
    np.testing.assert_allclose(seen.astype(int), colours[..., :3], atol=5)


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


def rasterised(corners, faces, red):
    """The red of 40 x 32 pixels, for (vertices, 3) with their depths. The back of a face has 200."""
    vertices = np.zeros((7, len(corners)), np.float32)
    vertices[:3], vertices[3] = corners.T, np.add(red, 0.5)
    backdrop = np.zeros((32 // TILE, 40 // TILE, PIXELS), np.uint32)
    return rasterise(vertices, np.array(faces, np.uint32), 200, backdrop) & 255


def test_a_pixel_is_covered_by_as_much_as_lies_inside_a_face():
    samples = np.argwhere(np.ones((32, 40)))[:, None, ::-1] + PATTERN
    for corners in np.random.default_rng(0).integers(-640, 1920, (30, 3, 2)) / 32:
        inside = Path(corners).contains_points(samples.reshape(-1, 2)).reshape(32, 40, 4).mean(axis=2)
        painted = rasterised(np.c_[corners, np.ones(3)], [[0, 1, 2]], 200)
        assert (painted != 200 * inside).sum() <= 1  # a sample may lie on an edge


def test_a_mesh_has_no_cracks_and_the_nearer_face_wins_in_either_order():
    random = np.random.default_rng(0)
    points = np.vstack([random.uniform(-5, 45, (400, 2)), [(-9, -9), (49, -9), (49, 49), (-9, 49)]])
    faces = Delaunay(points).simplices[:, ::-1]
    level, tilted = (np.c_[points, depth] for depth in (np.full(404, 420), 400 + points[:, 0]))
    for order in (1, -1):
        both = np.vstack([faces, faces + 404])[::order]
        painted = rasterised(np.vstack([level, tilted]), both, np.repeat([100, 40], 404))
        assert (painted[:, :20] == 40).all() and (painted[:, 20:] == 100).all()


def test_the_labels_of_a_long_clip_scroll_without_a_seam(ten_minutes):
    painter = Painter(ten_minutes)
    # The clip repeats itself every 1.4 s. Three repeats are a whole number of pixels, but not of widths.
    strips = [painter.paint(1000 + 3 * 280 * count)[-STRIP:].astype(int) for count in (0, 1, 2, 140)]
    assert len(where(strips[0], "ink")) > 500 and len(where(strips[0], "accent")) > 2000
    assert max(np.abs(strip - strips[0]).max() for strip in strips) < 16
