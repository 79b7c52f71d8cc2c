import pytest


@pytest.mark.parametrize("name", ["report.html", "sampleDatabase.yaml"])
def test_a_file_of_the_users_own_is_refused_before_any_scan_is_read(cli, tmp_path, name):
    for path in (tmp_path / "scans/a_i.nii", tmp_path / "out" / name):
        path.parent.mkdir()
        path.write_text("mine")
    status, _, error = cli("mri", "extract", tmp_path / "scans/a_i.nii", "-o", tmp_path / "out")
    assert (status, "would be replaced" in error, path.read_text()) == (1, True, "mine")
