from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from articulatory.core.timing import to_frames
from articulatory.registration.plausibility import plausibility
from articulatory.registration.tracking import track
from articulatory.shape.contact import clearance
from articulatory.shape.mesh import face_normals, volume
from benchmarks.reference_tracker import Reference

ALL = "T1 T2 T3 T4 TL TR jaw upperlip lowerlip"


def test_the_banded_solve_is_at_least_as_good_as_frame_by_frame(spoken):
    truth, recording = spoken(0, ALL)
    recording = replace(recording, times=recording.times[100:200], positions=recording.positions[100:200])
    reference, positions = Reference(truth.mouth), recording.positions[:, :6]
    pose = track(recording, truth.mouth, solid=False)[0]
    least = reference.energy(positions, pose)
    assert least <= reference.energy(positions, reference.track(positions)) < 1.5 * least
    nudge = np.random.default_rng(0).normal(0, 1e-3, pose.shape)
    up, down = (reference.energy(positions, pose + sign * nudge) - least for sign in (1, -1))
    assert up == pytest.approx(down, rel=1e-2)  # no slope: this is the minimum


def test_closures_and_sides_survive(spoken):
    truth, recording = spoken(1, ALL)
    mouth = truth.mouth
    pose = track(recording, mouth)[0]
    midline = np.flatnonzero(mouth.base[:, 0] == 0)
    found, true = (clearance(mouth, each, midline).min(axis=1) for each in (pose, truth.pose))
    stops = [
        slice(*to_frames([one.start, one.end]))
        for one in recording.phones
        if one.label in ("t", "n", "k", "ɡ")
    ]
    assert stops
    assert max(abs(found[stop].min() - true[stop].min()) for stop in stops) < 0.35
    sides = (mouth.coil_positions(pose) - recording.positions[:, :6])[:, 4:, 2]
    assert np.abs(sides).mean() < 0.25


def test_lateral_coils_drive_the_groove(spoken):
    truth, recording = spoken(1, ALL)
    raised = replace(recording, positions=recording.positions.copy())
    raised.positions[:, 4:6, 2] += 2
    before, after = (truth.mouth.coil_positions(track(each, truth.mouth)[0]) for each in (recording, raised))
    rise = (after - before)[..., 2].mean(axis=0)
    assert rise[4:].min() > 1.5
    assert np.abs(rise[:4]).max() < 0.3


def test_plausibility_wins_over_impossible_coils(spoken):
    truth, recording = spoken(2, ALL)
    recording.positions[:, 0, 1] += 30 * np.hanning(len(recording.times))  # the tip ends up behind the body
    mouth, pose = truth.mouth, track(recording, truth.mouth)[0][::10]
    meshes = mouth.vertices(pose)
    volumes = volume(meshes, mouth.faces) / volume(mouth.base, mouth.faces)
    assert np.abs(pose).max() <= 5
    assert 0.75 <= volumes.min() <= volumes.max() <= 1.3
    assert (face_normals(meshes, mouth.faces) * face_normals(mouth.base, mouth.faces)).sum(axis=2).min() > 0


def test_the_quick_checks_agree_with_the_meshes(spoken):
    mouth = spoken(0)[0].mouth
    pose = np.random.default_rng(0).normal(0, 4, (8, len(mouth.basis)))
    meshes, limits = mouth.vertices(pose), plausibility(mouth)
    assert_allclose(
        limits.volume(pose), volume(meshes, mouth.faces) / volume(mouth.base, mouth.faces), rtol=1e-3
    )
    flipped = (face_normals(meshes, mouth.faces) * face_normals(mouth.base, mouth.faces)).sum(axis=2) < 0
    assert flipped.any()
    assert ((limits.facing(pose) < 0) != flipped).sum() <= 1  # rounding


def test_a_dropout_is_marked_or_carried_by_the_other_coils(spoken):
    truth, recording = spoken(0, ALL)
    recording.positions[100:160, 1] = np.nan
    strict = track(recording, truth.mouth)[0]
    assert np.flatnonzero(np.isnan(strict).any(axis=1)).tolist() == list(range(100, 160))
    carried = truth.mouth.coil_positions(track(recording, truth.mouth, partial=True)[0])
    assert np.linalg.norm(carried - truth.coils().positions[:, :6], axis=2)[100:160, 1].mean() < 1.5
