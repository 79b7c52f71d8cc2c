from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from articulatory.core.timeline import Phone, Timeline
from articulatory.shape.contact import clearance, keep_below_palate
from articulatory.shape.mesh import Mesh
from articulatory.shape.model import built_in_shape
from articulatory.shape.mouth import PARTS, placed
from articulatory.shape.surroundings import build_mouth
from articulatory.tract.retarget import retarget
from benchmarks.phonetic_sense import gaps_below
from benchmarks.surfaces import distance_to_surface
from synth.simulation.movement import simulate, simulated_mouth

ELSEWHERE = np.eye(4)
ELSEWHERE[:3] = np.column_stack([Rotation.from_rotvec([0.9, -0.4, 0.3]).as_matrix(), [30, -50, 80]])
AVERAGE = np.zeros(10)


@pytest.fixture(scope="module")
def mouth():
    return simulated_mouth()


@pytest.fixture(scope="module")
def poses():
    return np.random.default_rng(0).normal(size=(150, 12))


@pytest.fixture(scope="module")
def speech():
    return simulate(Timeline(tuple(map(Phone, ["", *"kɑtiɡusæŋ", ""]))).timed(np.arange(1, 12) * 0.11))


def test_clearance_is_the_distance_to_the_palate_when_near_it(mouth, poses):
    gaps, points = clearance(mouth, poses[:30]), mouth.vertices(poses[:30])
    near = (np.abs(gaps) < 2) & (np.abs(points[..., 0]) < 12) & (points[..., 1] > 4) & (points[..., 1] < 55)
    assert (gaps[near] < 0).sum() > 100
    distances = distance_to_surface(points[near], mouth.parts["palate"])
    signs = np.sign(gaps_below(mouth.parts["palate"], points[near]))
    np.testing.assert_allclose(gaps[near], signs * distances, atol=0.25)


def test_clearance_does_not_depend_on_where_the_mouth_is(mouth, poses):
    here, there = (clearance(one, poses) for one in (mouth, placed(mouth, ELSEWHERE)))
    assert np.percentile(np.abs(here - there), 99.9) < 0.01


def test_a_palate_of_two_triangles_works(mouth):
    corners = np.array([(-40, -20, 20), (40, -20, 20), (40, 90, 20), (-40, 90, 20)], float)
    flat = build_mouth(built_in_shape(), AVERAGE, palate=Mesh(corners, np.array([(0, 2, 1), (0, 3, 2)])))
    np.testing.assert_allclose(clearance(flat, np.zeros((1, 12)))[0], 20 - mouth.base[:, 2], atol=1e-3)


def test_poses_through_the_palate_come_to_rest_on_it_and_others_stay(mouth, poses):
    before, kept = clearance(mouth, poses).min(axis=1), keep_below_palate(mouth, poses)
    after = clearance(mouth, kept).min(axis=1)
    assert before.min() < -4
    assert after.min() > -1
    assert np.median(after[before < -1]) < 0
    np.testing.assert_array_equal(kept[before > 0], poses[before > 0])


def test_a_tongue_pressed_slowly_into_the_palate_does_not_jitter(mouth, poses):
    deepest = poses[clearance(mouth, poses).min(axis=1).argmin()]
    path = mouth.coil_positions(keep_below_palate(mouth, np.linspace(0, 0.8, 100)[:, None] * deepest))
    assert np.abs(np.diff(path, 2, axis=0)).max() < 0.5


def test_frames_without_a_pose_stay_without(mouth, poses):
    gappy = np.where(np.arange(len(poses))[:, None] % 3 == 0, np.nan, poses)
    assert np.isnan(clearance(mouth, gappy)[::3]).all()
    np.testing.assert_array_equal(np.isnan(keep_below_palate(mouth, gappy)), np.isnan(gappy))
    assert keep_below_palate(mouth, poses[:0]).shape == (0, 12)


def test_a_bare_model_gets_parts_and_coils_that_fit_its_tongue(mouth):
    shape = built_in_shape()
    core = 1.2 * shape.core
    core[0, 0] += [3, 20, -10]
    fitted = build_mouth(replace(shape, core=core, parts={}, landmarks={}), AVERAGE)
    assert set(fitted.parts) == set(PARTS)
    assert fitted.coils == {coil: shape.landmarks[coil] for coil in ("T1", "T2", "T3")}
    for coil, at in mouth.closed.items():
        np.testing.assert_allclose(fitted.closed[coil], 1.2 * at + [3, 20, -10], atol=0.01)


@pytest.mark.parametrize("lift", [-3, 4])
def test_a_trace_bends_the_palate_onto_its_highest_points(mouth, lift):
    midline = mouth.parts["palate"].vertices
    midline = midline[(midline[:, 0] == 0) & (midline[:, 1] > 4) & (midline[:, 1] < 52)]
    touching = midline + np.outer(lift * np.sin(midline[:, 1] / 20), [0, 0, 1])
    trace = np.concatenate([touching, touching[::3] - [0, 0, 6], [(0, 30, np.nan)]])
    palate = build_mouth(built_in_shape(), AVERAGE, trace=trace).parts["palate"]
    gaps = gaps_below(palate, touching)
    assert gaps.min() > -0.3
    assert gaps.max() < 0.8


def test_retargeting_to_the_same_anatomy_changes_nothing(speech):
    same = retarget(speech, AVERAGE)
    np.testing.assert_allclose(same.coils().positions, speech.coils().positions, atol=0.4)


def test_contacts_survive_where_the_palate_does_not_follow_the_tongue(speech):
    shape = built_in_shape()
    parts = {
        name: replace(part, modes=part.modes * np.eye(11)[0, :, None, None])
        for name, part in shape.parts.items()
    }
    rigid, lower = replace(shape, parts=parts), -1.5 * np.eye(10)[shape.traits.index("palate_height")]
    source = replace(speech.placed(ELSEWHERE), shape=lambda: rigid)
    moved = retarget(source, lower)
    at = [source.mouth.coils["T3"]]
    closed = clearance(source.mouth, source.pose, at)[:, 0] < 0.3
    assert closed.sum() > 5
    assert clearance(moved.mouth, source.pose[closed], at).min() > 2
    assert clearance(moved.mouth, moved.pose[closed], at).max() < 1
    np.testing.assert_array_equal(moved.mouth.placement, ELSEWHERE)
