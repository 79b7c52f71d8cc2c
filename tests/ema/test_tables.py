import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from articulatory.core.errors import InputError
from articulatory.core.tables import read_table

VALUES = arrays(float, st.tuples(st.integers(2, 5), st.integers(2, 5)), elements=st.floats(-1e4, 1e4))


@settings(derandomize=True, max_examples=60, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    VALUES, st.sampled_from([(",", "."), (";", ","), ("\t", ","), ("  ", "."), (", ", ".")]), st.booleans()
)
def test_numbers_survive_every_dialect(tmp_path, values, marks, headed):
    header = [f"c{column}" for column in range(values.shape[1])] * headed
    rows = [header, *([str(value).replace(".", marks[1]) for value in row] for row in values)]
    (tmp_path / "a.csv").write_text("\n\n".join(marks[0].join(row) for row in rows))
    table = read_table(tmp_path / "a.csv")
    assert table.header == header
    np.testing.assert_array_equal(table.numbers(range(table.width)), values)


def test_marks_for_missing_data_become_nan(tmp_path):
    (tmp_path / "a.csv").write_text("t,a,b\n1,NA,\n2,*,NaN\n3,#N/A,4\n")
    assert np.isnan(read_table(tmp_path / "a.csv").numbers([1, 2])).sum() == 5


def test_a_row_that_is_too_wide_is_named(tmp_path):
    (tmp_path / "a.csv").write_text("t,a,b\n1,2,3\n2,2,5,3\n3,1,4\n")
    with pytest.raises(InputError, match="line 3: 4 cells"):
        read_table(tmp_path / "a.csv")
