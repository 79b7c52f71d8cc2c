import numpy as np
from numpy.testing import assert_allclose

from articulatory.core.timeline import Interval
from articulatory.registration.diphones import add_diphones


def test_instances_of_any_length_and_level_share_one_shape():
    found, times = {}, np.arange(200) / 200
    for meeting, level in ((0.3, 1), (0.6, 3)):
        phones = [Interval("", 0, 0.1), Interval("l", 0.1, meeting), Interval("k", meeting, 0.8)]
        # Rises by 1 over each half phone, whatever its length.
        pose = level + np.interp(times, [0.1, meeting, 0.8], [-2, 0, 2])[:, None]
        add_diphones(found, phones, pose, np.full(200, 0.1 * level))
    assert list(found) == [("l", "k")]
    assert_allclose(found["l", "k"].mean[:, 0], np.linspace(1, 3, 21), atol=0.01)
    assert found["l", "k"].deviation.max() < 0.01
    assert_allclose(found["l", "k"].residual / found["l", "k"].count, 0.2)
