from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.io import savemat

from articulatory.core.errors import InputError
from articulatory.registration.palate import checked_trace, read_palate

BACK = np.linspace(5, 62, 20)
UP = 16 * np.sin(np.pi * BACK / 80)
TRACE = np.column_stack([np.full(20, 0.07), BACK, UP])


@pytest.mark.parametrize(
    ("name", "axes", "columns"),
    [
        ("JW11_pal.dat", "forward,up", [-1000 * BACK, 1000 * UP]),
        ("fsew0_pal.dat", "back,up", [BACK, UP]),
        ("a.txt", "forward,up,right", [-BACK / 10, UP / 10, 0 * UP]),
        ("a.mat", "forward,left,up", [-BACK, 0 * UP, UP]),
        ("numbered.tsv", "forward,left,up", [np.arange(20), -BACK, UP]),
        ("ours.csv", "forward,left,up", [0 * UP, BACK, UP]),
    ],
)
def test_a_trace_is_read_in_the_axes_of_its_recording_and_in_any_unit(
    tmp_path, mouthful, name, axes, columns
):
    points = np.column_stack(columns)
    if name.endswith(".mat"):
        savemat(tmp_path / name, {"pal": points})
    else:
        np.savetxt(tmp_path / name, points, "%12.3f")
    assert_allclose(read_palate(tmp_path / name, replace(mouthful(), axes=axes)), TRACE, atol=0.1)


@pytest.mark.parametrize("columns", [[BACK, -UP], [BACK + 70, UP], [BACK, UP + 40], [UP, BACK]])
def test_a_trace_from_another_frame_is_refused(tmp_path, mouthful, columns):
    np.savetxt(tmp_path / "pal.dat", np.column_stack(columns))
    with pytest.raises(InputError, match=r"pal\.dat: no one unit and axes"):
        read_palate(tmp_path / "pal.dat", mouthful())


def test_a_tongue_that_never_nears_the_vault_does_not_discredit_its_trace():
    reach = np.column_stack([np.zeros(20), np.linspace(10, 50, 20), np.linspace(2, -6, 20)])
    assert_allclose(checked_trace(TRACE, reach), TRACE)
    for rise in (30, -40):
        with pytest.raises(InputError, match="just above"):
            checked_trace(TRACE + np.array([0, 0, rise]), reach)
