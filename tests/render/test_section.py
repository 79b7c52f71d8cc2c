from dataclasses import replace

import numpy as np
import pytest
import trimesh

from articulatory.render.scene import Scene, at
from articulatory.render.section import Section
from articulatory.shape.mesh import Mesh
from articulatory.shape.model import built_in_shape
from articulatory.shape.surroundings import build_mouth
from articulatory.tract.constrictions import contacts


def touched(clip, frame):
    scene = Scene(clip)
    weights = scene.weights[frame]
    return {
        pair.places[index]
        for pair in Section(scene).contact_pairs
        for index in np.flatnonzero(contacts(at(pair.organ, weights), at(pair.target, weights)))
    }


@pytest.mark.parametrize(("frame", "place"), [(60, "velar"), (140, "alveolar"), (220, "bilabial")])
def test_a_stop_is_marked_at_its_place(clip, frame, place):
    assert touched(clip, frame) & {"velar", "alveolar", "bilabial"} == {place}


def test_an_open_vowel_touches_nothing(clip):
    assert touched(clip, 100) == set()


def test_the_tongue_outline_is_the_cut_of_the_mesh(clip):
    scene = Scene(clip)
    mesh = trimesh.Trimesh(clip.tongue.vertices(0.3), clip.tongue.faces, process=False)
    segments = trimesh.intersections.mesh_plane(mesh, [1, 0, 0], [0.01, 0, 0])
    cut = np.linspace(segments[:, 0], segments[:, 1], 30).reshape(-1, 3)
    outline = at(Section(scene).contact_pairs[0].organ, scene.weights[60])
    assert np.linalg.norm(outline[:, None] - cut, axis=2).min(axis=1).max() < 0.1


def test_the_velum_lowers_only_for_nasals(clip):
    scene = Scene(clip)
    assert scene.weights[[60, 100, 140, 220], scene.columns["velum"].start].round(2).tolist() == [0, 0, 0, 1]


def test_a_slider_gives_the_shape_model_s_other_speaker(clip):
    shape, scene = built_in_shape(), Scene(clip, sliders=4)
    sliders = np.array([1, 0.5, -1, 0, 2])
    weights = np.array([sliders[slider] * scene.weights[140, weight] for slider, weight in scene.terms])
    other = build_mouth(shape, np.pad(sliders[1:], (0, shape.anatomy_size - 4)))
    np.testing.assert_allclose(
        at(scene.bodies["tongue"].modes, weights), other.vertices(clip.tongue.pose[140]), atol=1e-3
    )
    np.testing.assert_allclose(
        at(scene.bodies["palate"].modes, weights), other.parts["palate"].vertices, atol=1e-3
    )


def test_a_model_without_parts_and_a_scanned_palate_can_be_drawn(clip):
    shape = replace(built_in_shape(), parts={}, landmarks={}, traits=())
    palate = clip.tongue.mouth.parts["palate"]
    scan = trimesh.Trimesh(palate.vertices, palate.faces[palate.vertices[palate.faces, 1].max(axis=1) < 45])
    mouth = build_mouth(shape, np.zeros(shape.anatomy_size), palate=Mesh(scan.vertices, scan.faces))
    own = replace(clip, tongue=replace(clip.tongue, mouth=mouth, shape=lambda: shape))
    scene = Scene(own, sliders=2)
    assert scene.sliders == ["mode 1", "mode 2"]
    assert np.abs(scene.bodies["palate"].modes[:, scene.terms.index((1, 0))]).max() > 0.5
    assert all(np.isfinite(layer.line).all() for layer in Section(scene).layers)
    assert "alveolar" in touched(own, 140)
