import numpy as np
import pytest
import trimesh

from articulatory.shape.mesh import Mesh, write_mesh


@pytest.fixture(scope="session")
def dome():
    """Half an ellipsoid of a tongue's size, open below."""
    angles = np.linspace(0, np.pi / 2, 9)
    ball = trimesh.creation.revolve(np.c_[np.cos(angles), np.sin(angles)].round(9), sections=16)
    ball.update_faces(np.ptp(ball.triangles[..., 2], axis=1) < 0.5)  # before 4.10, faces join rim and pole
    return Mesh(np.array(ball.vertices) * [22, 30, 35] + [0, 35, -35], np.array(ball.faces))


@pytest.fixture(scope="session")
def shapes(dome):
    """(5 speakers, 6 phones, vertices, 3): exactly two anatomy and three pose factors, which interact."""
    random = np.random.default_rng(0)
    core = np.einsum("vx,ijxy->ijvy", dome.vertices - [0, 35, -35], random.normal(0, 0.04, (3, 4, 3, 3)))
    core[1:, 1:] *= 0.2
    core[0, 0] = dome.vertices
    speakers, phones = (
        np.c_[np.ones(count), random.standard_normal((count, size))] for count, size in ((5, 2), (6, 3))
    )
    return np.einsum("si,pj,ijvx->spvx", speakers, phones, core)


@pytest.fixture
def folder(tmp_path, shapes, dome):
    for speaker, tongues in enumerate(shapes):
        for phone, tongue in zip("aeiosu", tongues, strict=True):
            write_mesh(tmp_path / "my meshés" / f"S{speaker}_{phone}.ply", Mesh(tongue, dome.faces))
    return tmp_path / "my meshés"
