from base64 import b64decode
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
import soundfile
from bs4 import BeautifulSoup

from articulatory.core.errors import InputError
from articulatory.core.report import Report
from articulatory.render.plots import plot_trajectories
from articulatory.render.wav import encode_wav


def test_a_report_keeps_text_as_text_and_needs_no_other_file(clip, tmp_path):
    odd = '</td><script>alert("🙂")</script> {{ 1 + 1 }}'
    report = (
        Report(odd)
        .heading(odd)
        .text(odd)
        .table([odd], [[odd, 1.234, np.float32(0.01234), np.int64(7), np.nan]])
    )
    report.figure(plot_trajectories(clip.tongue.coils(), coils=["T1"]), odd).audio(
        encode_wav(clip.audio, 16000), odd
    )
    report.save(tmp_path / "a.html")
    page = BeautifulSoup((tmp_path / "a.html").read_text("utf-8"), "html.parser")
    assert not page.find("script")
    assert {tag.text for tag in page.find_all(["title", "h1", "h2", "p", "th", "figcaption"])} == {odd}
    assert [cell.text for cell in page.find_all("td")] == [odd, "1.23", "0.0123", "7", "–"]
    picture, sound = (b64decode(tag["src"].partition(",")[2]) for tag in page.find_all(src=True))
    assert picture.startswith(b"\x89PNG") and soundfile.info(BytesIO(sound)).duration == clip.duration


def test_the_trajectory_figure_shows_distance_then_each_axis(clip):
    observed = clip.tongue.coils()
    predicted = replace(
        observed, times=observed.times[:-10], positions=observed.positions[:-10] + np.array([0, 3, 4])
    )
    panels = plot_trajectories(observed, predicted, clip.phones, coils=["T1", "T3"]).axes
    assert len(panels) == 8
    distance = panels[0].lines[0].get_ydata()
    np.testing.assert_allclose(distance[:-10], 5, atol=1e-4)
    assert np.isnan(distance[-10:]).all()
    np.testing.assert_array_equal(panels[7].lines[0].get_ydata(), observed.select(("T3",))[:, 0, 2])
    starts = [[path.vertices[0, 0] for path in shade.get_paths()] for shade in panels[0].collections]
    assert starts == [[0, 1.2], [0.6], [0.2]]  # pauses, [t], [k]


def test_an_unknown_coil_is_refused_with_the_known_ones(clip):
    with pytest.raises(InputError, match="T1, T2"):
        plot_trajectories(clip.tongue.coils(), coils=["TT"])
