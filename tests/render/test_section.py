from dataclasses import replace

import numpy as np
import trimesh

from articulatory.render.scene import Scene, at
from articulatory.render.section import Section
from articulatory.render.solid import Solid
from articulatory.shape.mesh import Mesh
from articulatory.shape.model import built_in_shape
from articulatory.shape.surroundings import build_mouth
from articulatory.tract.constrictions import contacts


def touched(clip, frame):
    """The y of whatever the tongue touches, and of whatever the lower lip does."""
    scene = Scene(clip)
    pairs = [[at(line, scene.weights[frame]) for line in pair] for pair in Section(scene).contact_pairs]
    return [target[contacts(organ, target), 1] for organ, target in pairs]


def test_a_stop_is_marked_at_its_place(clip):
    assert 30 < touched(clip, 60)[0].mean() < 60
    assert 0 < touched(clip, 140)[0].mean() < 9
    assert touched(clip, 220)[1].mean() < -9


def test_an_open_vowel_touches_nothing(clip):
    assert [len(points) for points in touched(clip, 100)] == [0, 0]


def test_the_tongue_outline_is_the_cut_of_the_mesh(clip):
    scene = Scene(clip)
    mesh = trimesh.Trimesh(clip.tongue.vertices(0.3), clip.tongue.faces, process=False)
    segments = trimesh.intersections.mesh_plane(mesh, [1, 0, 0], [0.01, 0, 0])
    cut = np.linspace(segments[:, 0], segments[:, 1], 30).reshape(-1, 3)
    outline = at(Section(scene).contact_pairs[0][0], scene.weights[60])
    assert np.linalg.norm(outline[:, None] - cut, axis=2).min(axis=1).max() < 0.1


def test_the_velum_seals_the_nose_but_for_nasals(clip):
    scene = Scene(clip)
    wall = scene.cut("pharynx")[:, 0]
    gaps = [
        np.linalg.norm(at(scene.cut("nasal_floor"), scene.weights[frame])[:, None] - wall, axis=2).min()
        for frame in (60, 140, 220)
    ]
    assert max(gaps[:2]) < 2 and gaps[2] > 4
    drop = at(scene.bodies["palate"].modes, scene.weights[220]) - scene.bodies["palate"].rest.vertices
    assert drop[:, 2].min() < -2 and not drop[scene.bodies["palate"].rest.vertices[:, 1] < 40].any()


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
    assert 0 < touched(own, 140)[0].mean() < 9
    assert np.isfinite(Solid(scene, Section(scene).head).body.modes).all()
