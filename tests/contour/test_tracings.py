import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from articulatory.contour.tracings import read_contours
from articulatory.core.errors import InputError

ANGLES = np.linspace(0.3, 2.9, 42)
RADII = np.arange(30, 36)


def arcs(angles=ANGLES):
    """(6, points, 2) with x forward and y up, from tip to root. The root ends lower than the tip."""
    return RADII[:, None, None] * np.stack([np.cos(angles + 0.5), np.sin(angles + 0.5)], axis=1)


EXPECTED = arcs(np.linspace(0.3, 2.9, 24)) * [-1, 1]


def read(path, rows, separator=",", **options):
    path.write_text("\n".join(separator.join(map(str, row)) for row in rows).replace("nan", "*") + "\n")
    return read_contours([path], **options)


@pytest.mark.parametrize("metadata", [0, 9])
def test_an_aaa_export_bridges_holes_and_drops_stray_ends(tmp_path, metadata):
    tracings = np.concatenate([np.full((6, 8, 2), np.nan), arcs(np.linspace(0.3, 2.9, 34))], axis=1)
    tracings[:, 20], tracings[:, :2] = np.nan, 70
    rows = [
        ["it01", 1.5, f"29/11/2016 15:10:{at // 2}0", "Dico pugu", *[1.0] * metadata, *tracing.ravel()]
        for at, tracing in enumerate(tracings)
    ]
    found = read(tmp_path / "a.tsv", rows, "\t")
    assert found.points == pytest.approx(EXPECTED, abs=0.15)
    assert found.recordings.tolist() == [0, 0, 1, 1, 2, 2]


def test_edgetrak_is_in_pixels_from_the_top_and_may_start_at_the_root(tmp_path):
    pixels = (arcs()[:, ::-1] * [4, -4] + 300).swapaxes(0, 1).reshape(42, -1)
    rows = np.pad(pixels, [(0, 0), (0, 2)], constant_values=-1)
    found = read(tmp_path / "a.CON", rows, "  ", scale=0.25)
    assert found.points == pytest.approx(EXPECTED - 75, abs=0.1)
    with pytest.raises(InputError, match="--scale"):
        read_contours([tmp_path / "a.CON"])


@pytest.mark.parametrize("names", ["x{0},y{0}", "X_{0} (mm),Y_{0} (mm)", "p{0}_x,p{0}_y"])
def test_a_row_per_contour_goes_by_column_names(tmp_path, names):
    header = ["time", *(names.format(point) for point in range(1, 43))]
    found = read(tmp_path / "a.csv", [header, *([0.1, *arc.ravel()] for arc in arcs())])
    assert found.points == pytest.approx(EXPECTED, abs=0.1)


def long_rows(scale=(1, 1)):
    return [("Frame", "X", "Y"), *((at, *point) for at, arc in enumerate(arcs() * scale) for point in arc)]


def test_a_row_per_point_is_grouped_by_frame(tmp_path):
    assert read(tmp_path / "a.csv", long_rows(), ";").points == pytest.approx(EXPECTED, abs=0.1)


@pytest.mark.parametrize(
    ("scale", "cure"),
    [((0.1, 0.1), "--scale"), ((-1, 1), "--axes"), ((1, -1), "--axes"), ((-1, -1), "--axes")],
)
def test_other_units_or_axes_are_not_misread(tmp_path, scale, cure):
    with pytest.raises(InputError, match=cure):
        read(tmp_path / "a.csv", long_rows(scale))


@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    header=st.sampled_from(["", "frame,x,y", "x1,y1,x2,y2", "y,z"]),
    rows=st.lists(st.lists(st.sampled_from(["1", "-20.5", "*", "", "a", "inf"]), max_size=12), max_size=8),
    suffix=st.sampled_from([".csv", ".con"]),
)
def test_junk_gives_finite_contours_or_a_message(tmp_path, header, rows, suffix):
    try:
        assert np.isfinite(read(tmp_path / f"junk{suffix}", [[header], *rows], scale=1).points).all()
    except InputError as error:
        assert "junk" in str(error)
