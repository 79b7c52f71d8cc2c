import subprocess
import sys
import tracemalloc
from itertools import product

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d

from articulatory.core.errors import InputError
from articulatory.core.files import read_arrays, write_arrays
from synth.models.hmm.clustering import Grower
from synth.models.hmm.estimation import cluster, even_occupancy, measure_scalings, reestimate
from synth.models.hmm.gaussians import statistics
from synth.models.hmm.model import FILE, Hmm, share_frames
from synth.models.hmm.training import HmmSettings, HmmTrainer, fit
from synth.models.interface import Example, Task
from synth.streams import LOG_F0, VOICING, Stream

STREAMS = (Stream("shape", 2, sharpen=True), Stream(LOG_F0, 1), Stream(VOICING, 1))
KINDS = np.array([[0, 0, 0], [0, 0, 1], [0, 1, 0], [0, 1, 1]], np.float32)  # no pause, voiced, open
NOISE = 0.1


def expected(context, frames):
    """The second dimension depends on the next phone, and pitch on the one before."""
    after, before = np.append(context[1:, 2], context[-1, 2]), np.append(context[0, 2], context[:-1, 2])
    targets = np.repeat(np.column_stack([4 * context[:, 2], 2 * after, 5 + 0.2 * before]), frames, axis=0)
    smooth = gaussian_filter1d(targets, 1.5, axis=0)
    return {
        "shape": smooth[:, :2],
        LOG_F0: smooth[:, 2:],
        VOICING: np.repeat(context[:, 1:2], frames, axis=0),
    }


def example(seed, *, faults=True):
    random = np.random.default_rng(seed)
    context = KINDS[random.integers(4, size=20)]
    frames = (10 + 8 * context[:, 1] + random.integers(-2, 3, 20)).astype(int)
    if faults:
        frames[random.integers(20)] = seed % 5
    streams = expected(context, frames)
    streams["shape"] += random.normal(0, NOISE, streams["shape"].shape)
    streams[LOG_F0] += random.normal(0, 0.005, streams[LOG_F0].shape)
    if faults:
        streams["shape"][40:70] = np.nan
    return Example(context, frames, streams)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("hmm")
    HmmTrainer(HmmSettings()).train(Task(STREAMS, [example(seed) for seed in range(40)], [], True), folder)
    return folder


def test_learns_context_effects_despite_dropouts_and_phones_too_short_for_five_states(folder):
    new, model = example(100, faults=False), Hmm(folder, STREAMS)
    generated, truth = model.generate(new.context, new.frames), expected(new.context, new.frames)
    voiced = truth[VOICING][:, 0] > 0.5
    assert np.abs(generated["shape"] - truth["shape"]).mean() < 1.5 * NOISE
    assert np.abs(generated[LOG_F0] - truth[LOG_F0])[voiced].mean() < 0.015
    assert np.mean((generated[VOICING][:, 0] > 0.5) == voiced) > 0.97
    np.testing.assert_allclose(model.durations(new.context) * 200, 10 + 8 * new.context[:, 1], atol=2.5)


@pytest.mark.parametrize("frames", [[0, 1, 2, 3], [4, 0, 0, 500], [0, 0, 0, 0], [1, 0, 0, 0]])
def test_imposed_durations_are_kept_to_the_frame(folder, frames):
    generated = Hmm(folder, STREAMS).generate(KINDS, np.array(frames), global_variance=True)
    for stream in STREAMS:
        assert generated[stream.name].shape == (sum(frames), stream.size)
        assert np.isfinite(generated[stream.name]).all()


def test_global_variance_widens_only_the_streams_that_ask_for_it(folder):
    model, context, frames = Hmm(folder, STREAMS), KINDS[[2, 2, 2, 3, 2, 2, 2]], np.full(7, 15)
    plain, wide = (model.generate(context, frames, global_variance=on) for on in (False, True))
    assert (wide["shape"].var(axis=0) > 1.3 * plain["shape"].var(axis=0)).all()
    np.testing.assert_array_equal(wide[LOG_F0], plain[LOG_F0])


@pytest.mark.parametrize("total", [5, 7, 12, 21])
def test_state_lengths_are_the_likeliest_that_fill_the_phone(total):
    mean, variance = np.array([1.0, 2, 6, 3, 2]), np.array([3.0, 1, 8, 0.5, 1])
    ways = np.array([[*way, total - sum(way)] for way in product(range(1, 12), repeat=4) if sum(way) < total])
    best = ways[((ways - mean) ** 2 / variance).sum(axis=1).argmin()]
    lengths = share_frames(np.array([total]), mean[None], variance[None])[0]
    assert lengths.sum() == total and lengths.min() >= 1
    assert np.abs(lengths - best).max() <= 1


@pytest.mark.parametrize("reach", [0, 3])
def test_likelihood_never_falls_during_reestimation(reach):
    examples = [example(seed) for seed in range(15)]
    scalings = measure_scalings(examples, ["shape", LOG_F0])
    model = cluster((even_occupancy(one, scalings) for one in examples), scalings, 1, neighbours=True)
    likelihoods = []
    for _ in range(10):
        model, likelihood = reestimate(examples, model, reach)
        likelihoods.append(likelihood)
    assert np.diff(likelihoods).min() > -1e-6
    assert likelihoods[-1] > likelihoods[0] + 0.1


def test_a_tree_asks_the_questions_that_matter_and_no_others():
    random = np.random.default_rng(0)
    contexts = np.column_stack([random.integers(2, size=(2000, 8)), random.integers(5, size=2000) / 4])
    means = 3 * contexts[:, 2] + 2 * (contexts[:, 8] > 0.6)
    grower = Grower(contexts)
    leaves = grower.grow(statistics(random.normal(means[:, None], 1, (2000, 3))), mdl_factor=1)
    forest = grower.forest()
    assert set(forest.column[forest.child >= 0]) == {2, 8}
    assert len(leaves) == 4
    reached = leaves[forest.leaves(contexts)[:, 0]]
    np.testing.assert_allclose(reached[:, 2] / reached[:, 0], means, atol=0.2)


def test_memory_does_not_grow_with_the_corpus(folder):
    class Corpus:
        def __init__(self, size):
            self.seeds = range(size)

        def __len__(self):
            return len(self.seeds)

        def __getitem__(self, index):
            return example(self.seeds[index])

    peaks = []
    for size in (15, 120):
        tracemalloc.start()
        fit(Corpus(size), ["shape"], HmmSettings(clusterings=1, iterations=1, tree_phones=300))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < 1.3 * peaks[0]


def test_one_phone_of_constant_values_is_enough_to_train(tmp_path):
    only = Example(KINDS[:1], np.array([8]), {"shape": np.full((8, 2), 3.0)})
    HmmTrainer(HmmSettings()).train(Task(STREAMS[:1], [only], [], False), tmp_path)
    np.testing.assert_allclose(
        Hmm(tmp_path, STREAMS[:1]).generate(KINDS, np.full(4, 6))["shape"], 3, atol=1e-4
    )


@pytest.mark.parametrize("damage", ["forest.child", "forest.column", "shape.mean", "log_f0.spread"])
def test_a_damaged_model_is_refused(folder, tmp_path, damage):
    arrays = read_arrays(folder / FILE)
    arrays[damage] = arrays[damage] * 0 if damage == "forest.child" else arrays[damage][:1]
    write_arrays(tmp_path / FILE, arrays)
    with pytest.raises(InputError, match="damaged"):
        Hmm(tmp_path, STREAMS)


def test_speaking_needs_neither_numba_nor_torch():
    script = "import sys, synth.models.hmm.model; sys.exit(bool({'numba', 'torch'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
