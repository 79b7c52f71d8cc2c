import numpy as np
import pytest
import trimesh
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from articulatory.core.errors import InputError
from articulatory.shape.mesh import Mesh, read_mesh, vertex_normals, volume, write_mesh
from articulatory.shape.midline import midline, surface_line
from benchmarks.surfaces import distance_to_surface


def test_an_open_mesh_has_the_volume_of_its_hull_wherever_it_lies(dome):
    hull = trimesh.Trimesh(dome.vertices, dome.faces).convex_hull.volume
    assert volume(np.stack([dome.vertices, dome.vertices + 100]), dome.faces) == pytest.approx([hull, hull])


def test_normals_of_a_ball_point_away_from_its_centre():
    ball = trimesh.creation.icosphere(2)
    assert vertex_normals(ball.vertices, ball.faces) == pytest.approx(np.array(ball.vertices), abs=0.03)


def test_distance_is_to_faces_not_to_vertices():
    ball = trimesh.creation.icosphere(2, 20)
    points = np.random.default_rng(0).normal(0, 15, (50, 3))
    exact = trimesh.proximity.closest_point_naive(ball, points)[1]
    assert distance_to_surface(points, Mesh(ball.vertices, ball.faces)) == pytest.approx(exact, abs=0.02)


def test_the_midline_runs_from_front_to_back_over_the_top(dome):
    line = midline(dome) @ dome.vertices
    assert line[:, 0] == pytest.approx(0, abs=1e-3)
    assert (np.diff(line[:, 1]) > -1e-4).all()
    ends_and_top = np.array([[0, 5, -35], [0, 35, 0], [0, 65, -35]])
    assert surface_line(dome, np.array([0, 0.5, 1])) @ dome.vertices == pytest.approx(ends_and_top, abs=0.01)


@pytest.mark.parametrize("suffix", [".ply", ".OBJ", ".off"])
def test_vertex_order_survives_a_file_saved_on_windows(tmp_path, dome, suffix):
    path = tmp_path / f"tongue{suffix}"
    write_mesh(path, dome)
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    found = read_mesh(path)
    assert found.vertices == pytest.approx(dome.vertices, abs=1e-4)
    assert (found.faces == dome.faces).all()


@settings(derandomize=True, max_examples=30, deadline=None, suppress_health_check=list(HealthCheck))
@given(share=st.floats(0, 0.98))
def test_a_truncated_mesh_is_refused_by_name(tmp_path, dome, share):
    path = tmp_path / "cut.ply"
    write_mesh(path, dome)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match=r"cut\.ply"):
        read_mesh(path)
