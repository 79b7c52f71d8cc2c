from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from articulatory.core.errors import InputError
from articulatory.ema.preprocessing import prepare

INSIDE = slice(15, 180)  # clear of the filter's edges


@pytest.mark.parametrize("rate", [100, 100.08, 145.65, 500, 1250])
def test_any_rate_lands_on_the_frame_clock(mouthful, rate):
    prepared = prepare(mouthful(rate))
    assert_allclose(prepared.times, np.arange(len(prepared.times)) / 200)
    assert_allclose(prepared.positions[INSIDE], mouthful().positions[INSIDE], atol=0.01)


def test_noise_above_the_cutoff_goes_and_does_not_alias(mouthful):
    recording = mouthful(500)
    recording.positions[:] += 0.3 * np.sin(2 * np.pi * 195 * recording.times)[:, None, None]
    assert_allclose(prepare(recording).positions[INSIDE], mouthful().positions[INSIDE], atol=0.02)


def test_a_positive_offset_delays_the_coils(mouthful):
    prepared = prepare(mouthful(), audio_offset=0.03)
    assert_allclose(prepared.positions[6:][INSIDE], mouthful().positions[INSIDE], atol=0.01)
    assert not np.isnan(prepared.positions).any()


def test_short_gaps_are_filled_and_long_ones_stay(mouthful):
    recording = mouthful()
    recording.positions[40:44, 0] = recording.positions[100:150, 1] = recording.positions[:, 5] = np.nan
    prepared = prepare(recording).positions
    assert_allclose(prepared[INSIDE, 0], mouthful().positions[INSIDE, 0], atol=0.15)
    assert np.flatnonzero(np.isnan(prepared[:, 1, 0])).tolist() == list(range(100, 150))
    assert np.isnan(prepared[:, 5]).all()


def test_rows_that_the_device_skipped_count_as_gaps(mouthful):
    recording, kept = mouthful(), np.r_[:50, 52:100, 140:200]
    prepared = prepare(replace(recording, times=recording.times[kept], positions=recording.positions[kept]))
    assert np.flatnonzero(np.isnan(prepared.positions[:, 0, 0])).tolist() == list(range(100, 140))
    assert_allclose(prepared.positions[15:80], recording.positions[15:80], atol=0.1)


@pytest.mark.parametrize("length", [1, 2, 6])
def test_brief_mistracking_is_mended(mouthful, length):
    recording = mouthful()
    recording.positions[80 : 80 + length, 0] += [3, -6, 5]
    assert_allclose(prepare(recording).positions[INSIDE], mouthful().positions[INSIDE], atol=0.3)


@pytest.mark.parametrize("wrong", [range(80, 130), range(40), range(170, 200)])
def test_long_mistracking_is_left_out(mouthful, wrong):
    recording = mouthful()
    recording.positions[wrong, 2] += [0, 9, 9]
    assert np.flatnonzero(np.isnan(prepare(recording).positions).any(axis=(1, 2))).tolist() == list(wrong)


def test_a_fast_closure_is_not_mistracking(mouthful):
    recording = mouthful(100)
    recording.positions[:, 0, 2] = -14 + 7 * np.tanh((recording.times - 0.5) / 0.012)  # 580 mm/s
    assert_allclose(prepare(recording, cutoff=0).positions[::2], recording.positions, atol=1e-6)


@pytest.mark.parametrize("start", [2.5, 1800, 1.7e9])
def test_a_recording_with_its_sessions_times_is_as_long_as_its_data(mouthful, start):
    prepared = prepare(replace(mouthful(), times=mouthful().times + start))
    assert prepared.origin == start
    assert_allclose(prepared.positions, prepare(mouthful()).positions, atol=1e-3)


def test_an_offset_beyond_any_recording_is_refused_before_memory_is_spent(mouthful):
    with pytest.raises(InputError, match="audio offset"):
        prepare(mouthful(), audio_offset=1.7e9)


def test_a_coil_that_repeats_its_last_position_has_dropped_out(mouthful):
    recording = mouthful()
    recording.positions[60:110, 0] = recording.positions[59, 0]
    recording.positions[150:] = recording.positions[149]  # a simulated tongue at rest
    lost = np.isnan(prepare(recording).positions[..., 0])
    assert np.argwhere(lost).tolist() == [[frame, 0] for frame in range(60, 110)]
