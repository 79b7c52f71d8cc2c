from itertools import combinations, product

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter1d

from articulatory.core.errors import InputError
from articulatory.core.files import write_arrays
from articulatory.core.timeline import Phone, Spoken, Timeline, Word
from benchmarks.alignment import boundary_errors
from synth.alignment.graph import PAUSE_COST, VARIANT_COST, PronunciationGraph, viterbi
from synth.alignment.trained import MISFIT_LIMIT, Aligner, train_aligner
from synth.audio.analysis import analyse
from synth.corpora.corpus import CorpusSettings, load_audio, transcribe
from synth.corpora.layouts import find_utterances
from synth.labels.reader import read_labels

CONSONANTS, VOWELS = ["ʂ", "m", "q", "r"], ["y", "ø", "a", "ɯ"]  # of no language that the project knows
SOUNDS = dict(zip(["", *CONSONANTS, *VOWELS], np.random.default_rng(0).normal(0, 0.5, (9, 60)), strict=True))


def utterance(seed):
    """Frames, their words (each with a second pronunciation), and what was really said when."""
    random = np.random.default_rng(seed)
    spoken, phones, lengths = [], [Phone("")], [random.integers(20, 80)]
    for index in range(6):
        onset, vowels = Phone(random.choice(CONSONANTS).item()), random.permutation(VOWELS).tolist()
        spoken.append(Spoken(Word(f"word{index}"), tuple((onset, Phone(vowel)) for vowel in vowels[:2])))
        phones += spoken[-1].pronunciations[int(random.random() < 0.2)]
        lengths += [*random.integers(8, 25, 2)]
        if index == 5 or random.random() < 0.2:
            phones.append(Phone(""))
            lengths.append(random.integers(35, 80))
    targets = np.array([SOUNDS[phone.label] for phone in phones])
    targets[:, 0] += [0 if phone.label else -6 for phone in phones]
    values = gaussian_filter1d(targets.repeat(lengths, axis=0), 1, axis=0)
    values = (values + random.normal(0, 0.2, values.shape)).astype(np.float32)
    truth = Timeline(tuple(phones)).timed(np.cumsum(lengths) / 200)
    return {"energy": values[:, :1], "spectrum": values[:, 1:]}, spoken, truth


def ends(timeline):
    return np.array([phone.end for phone in timeline.phones])


@pytest.fixture(scope="module")
def aligner(tmp_path_factory):
    """From text alone, two transcripts being wrong, and by way of a file."""
    corpus = [(utterance(seed)[0], utterance(seed + 50 * (seed < 2))[1]) for seed in range(40)]
    path = tmp_path_factory.mktemp("aligner") / "aligner.npz"
    train_aligner(corpus).save(path)
    return Aligner.load(path)


@pytest.mark.parametrize("seed", range(100, 105))
def test_a_flat_start_finds_pauses_variants_and_times(aligner, seed):
    frames, spoken, truth = utterance(seed)
    found = aligner.align(frames, spoken, "the text")
    assert [phone.label for phone in found.phones] == [phone.label for phone in truth.phones]
    np.testing.assert_allclose(ends(found), ends(truth), atol=0.015)
    assert found.duration == pytest.approx(len(frames["energy"]) / 200)
    assert [word.start for word in found.words] == [
        one.start for one in found.phones if one.label in CONSONANTS
    ]


def test_the_recording_level_makes_no_difference(aligner):
    frames, spoken, _ = utterance(100)
    assert aligner.align(frames | {"energy": frames["energy"] - 3}, spoken) == aligner.align(frames, spoken)


def test_a_transcript_that_does_not_fit_is_refused(aligner):
    frames, spoken, _ = utterance(100)
    for wrong in (utterance(101)[1], spoken[:3]):
        with pytest.raises(InputError, match="does not fit"):
            aligner.align(frames, wrong)
    with pytest.raises(InputError, match="too short"):
        aligner.align(frames, spoken * 20)


def test_an_unseen_phone_is_aligned_as_its_nearest(aligner):
    frames, spoken, truth = utterance(100)
    renamed = [
        Spoken(word, tuple(tuple(Phone(phone.label.replace("a", "aː")) for phone in way) for way in ways))
        for word, ways in spoken
    ]
    found = aligner.align(frames, renamed)
    assert "aː" in [phone.label for phone in found.phones]
    np.testing.assert_allclose(ends(found), ends(truth), atol=0.015)


def test_refining_corrects_careless_labels():
    random, corpus = np.random.default_rng(1), []
    for seed in range(30):
        frames, _, truth = utterance(seed)
        slips = np.append(random.uniform(-0.02, 0.02, len(truth.phones) - 1), 0)
        corpus.append((frames, truth.timed(ends(truth) + slips)))
    refined = train_aligner(corpus).refine(*corpus[0])
    before, after = (np.abs(ends(one) - ends(utterance(0)[2])).mean() for one in (corpus[0][1], refined))
    assert after < 0.005 < 0.008 < before
    assert refined.duration == corpus[0][1].duration


def test_only_the_first_minutes_of_a_sample_are_read():
    read = []

    class Endless:
        def __len__(self):
            return 100_000

        def __getitem__(self, index):
            read.append(index)
            return utterance(index)[::2]

    train_aligner(Endless(), minutes=0.25)
    assert 5 < len(read) < 15


def test_what_cannot_be_trained_aligned_or_loaded_is_refused(aligner, tmp_path):
    frames, spoken, _ = utterance(0)
    with pytest.raises(InputError, match="No utterance"):
        train_aligner([])
    with pytest.raises(InputError, match="too short"):
        train_aligner([(frames, spoken * 20)])
    with pytest.raises(InputError, match="into sentences"):
        aligner.align({name: np.tile(values, (200, 1)) for name, values in frames.items()}, spoken * 200)
    write_arrays(tmp_path / "other.npz", frames)
    with pytest.raises(InputError, match="not an aligner"):
        Aligner.load(tmp_path / "other.npz")


@pytest.mark.parametrize("seed", range(5))
def test_viterbi_finds_the_best_of_all_paths(seed):
    labels, frames = ["", "a", "m", "i"], 9
    table = np.random.default_rng(seed).normal(0, 60, (frames, len(labels), 2)).astype(np.float32)
    best = (-np.inf, [])
    for lead, first, middle, tail in product([[], [0]], [[1, 2], [3]], [[], [0]], [[], [0]]):
        states = list(product(lead + first + middle + [2] + tail, range(2)))
        for cuts in combinations(range(1, frames), len(states) - 1):
            path = np.repeat(states, np.diff([0, *cuts, frames]), axis=0)
            cost = PAUSE_COST * len(middle) + VARIANT_COST * (first == [3])
            best = max(best, (table[np.arange(frames), *path.T].sum() - cost, path.tolist()))

    graph = PronunciationGraph.of([[[Phone("a"), Phone("m")], [Phone("i")]], [[Phone("m")]]])
    units = np.array([labels.index(phone.label) for phone in graph.phones])
    nodes, states = viterbi(table.reshape(frames, -1).T, 2 * units[:, None] + np.arange(2), graph)
    assert np.column_stack([units[nodes], states]).tolist() == best[1]


def test_three_minutes_of_real_speech_align_near_the_supplied_labels(data):
    utterances = find_utterances(data / "arctic/slt", "folder")[:60]
    corpus = [
        (analyse(load_audio(each, 16_000), 16_000, (110, 400)), transcribe(each.text, CorpusSettings()))
        for each in utterances
    ]
    aligner = train_aligner(corpus)
    errors = np.concatenate(
        [boundary_errors(aligner.align(*corpus[at]), read_labels(utterances[at].labels)) for at in range(20)]
    )
    assert np.mean(np.abs(errors) <= 0.05) > 0.85


def test_sixteen_sentences_are_enough_to_judge_most_new_ones(data):
    corpus = [
        (analyse(load_audio(each, 16_000), 16_000, (110, 400)), transcribe(each.text, CorpusSettings()))
        for each in find_utterances(data / "arctic/slt", "folder")[100:124]
    ]
    aligner, new = train_aligner(corpus[:16]), corpus[16:]
    assert sum(aligner.misfit(*pair) > MISFIT_LIMIT for pair in new) <= 1
    assert sum(aligner.misfit(new[at][0], new[at - 1][1]) <= MISFIT_LIMIT for at in range(len(new))) <= 1
