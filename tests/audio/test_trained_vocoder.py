"""The trained vocoder, on a made-up speaker whose pulses are not the minimum-phase ones."""

from functools import partial

import numpy as np
import pytest
import torch
from numpy.testing import assert_allclose
from scipy.signal import lfilter
from scipy.stats import skew

from articulatory.core.errors import InputError
from articulatory.core.timeline import Phone, Timeline
from synth.audio.analysis import analyse
from synth.audio.kinds import load_vocoder
from synth.audio.trained_vocoder import NETWORK, TrainedVocoder, looped_noise, network_inputs, sources
from synth.audio.vocoder import glottal_cycles, vocode
from synth.training.vocoder import loss
from synth.training.vocoder.network import VocoderNetwork, synthesize
from synth.training.vocoder.segments import SEGMENT, locked_cycles, segments
from synth.training.vocoder.trainer import fit_vocoder
from synth.voices.kinds import load_voice


def vowel(seed, rate=16_000, seconds=1.6):
    """Samples and their true glottal cycles. The pulses point down, where the plain vocoder's point up."""
    random = np.random.default_rng(seed)
    times = np.arange(int(seconds * rate)) / rate
    cycles = np.cumsum(random.uniform(110, 150) * (1 + 0.1 * np.sin(5 * times + seed))) / rate
    pulses = -sum(np.cos(2 * np.pi * harmonic * cycles) for harmonic in range(1, 45))
    return (lfilter([0.005], [1, -0.8], pulses) + random.normal(0, 3e-4, len(times))).astype("f4"), cycles


def recording(seed, rate=16_000, seconds=1.6):
    samples, _ = vowel(seed, rate, seconds)
    return samples, analyse(samples, rate, (70, 300))


def excitation_of(frames, hop):
    noises = looped_noise(len(frames["log_f0"]), hop)
    return torch.tensor(np.array(sources(glottal_cycles(frames["log_f0"]), hop, noises)))


def test_the_noises_are_white_apart_and_of_unit_power():
    noises = looped_noise(1000, 80)
    assert_allclose(np.cov([*noises[:, 1:], *noises[:, :-1]]), np.eye(4), atol=0.02)
    assert_allclose(noises.mean(axis=1), 0, atol=0.01)


def test_locked_cycles_keep_in_step_with_a_recording_whose_f0_is_misjudged():
    samples, true = vowel(0)
    frames = analyse(samples, 16_000, (70, 300))
    frames["log_f0"] += 0.03
    assert np.ptp((glottal_cycles(frames["log_f0"])[1:-1] - true[::80])[10:-10]) > 3
    assert np.ptp((locked_cycles(samples, frames, 80) - true[::80])[10:-10]) < 0.05


def test_segments_take_silence_and_short_recordings_and_stop_at_the_limit():
    silence = np.zeros(800, np.float32)
    recordings = [(silence, analyse(silence, 16_000, (70, 300))), *[recording(0, seconds=0.3)] * 9]
    cut = segments(recordings, 80, longest=1)
    assert [len(each.streams["audio"]) for each in cut] == [SEGMENT] * 2
    assert all((np.diff(each.streams["cycles"]) > 0.1).all() for each in cut)


@pytest.mark.parametrize("function", [lambda x: loss._Spectrogram.apply(x, 8), loss._Loudness.apply])
def test_the_written_gradients_equal_finite_differences(function):
    kind = torch.complex128 if function == loss._Loudness.apply else torch.float64
    assert torch.autograd.gradcheck(function, torch.randn(2, 27, dtype=kind, requires_grad=True))


@pytest.mark.parametrize("rate", [16_000, 48_000])
def test_it_speaks_the_samples_that_training_heard(tmp_path, rate):
    hop, (samples, frames) = rate // 200, recording(0, rate, 0.8)
    fit_vocoder(tmp_path, segments([(samples, frames)], hop, 9), [], epochs=1, start=None, threads=1)
    vocoder, inputs = TrainedVocoder(tmp_path / NETWORK, rate), network_inputs(frames)
    excitation = excitation_of(frames, hop)
    curves = torch.tensor(vocoder.network(inputs))
    heard = synthesize(torch.tensor(inputs), curves, excitation[:1], excitation[1:, None, None], hop)
    assert_allclose(vocoder(frames), heard[0, 0], atol=1e-4)
    assert heard.std() > 0.01


def test_untrained_it_is_as_loud_as_the_plain_vocoder():
    _, frames = recording(0)
    inputs = torch.tensor(network_inputs(frames))
    excitation = excitation_of(frames, 80)
    with torch.no_grad():
        audio = synthesize(
            inputs, VocoderNetwork(inputs)(inputs), excitation[:1], excitation[1:, None, None], 80
        )
    assert float(audio.std()) == pytest.approx(vocode(frames, 16_000).std(), rel=0.15)


def test_training_learns_the_speakers_pulse(tmp_path):
    training = segments(map(recording, range(3)), 80, 9)
    fit_vocoder(tmp_path, training * 8, training[:1], epochs=5, start=None, threads=1)
    samples, frames = recording(7)
    assert skew(samples) < -1 and skew(vocode(frames, 16_000)) > 1
    assert skew(TrainedVocoder(tmp_path / NETWORK, 16_000)(frames)) < -1


@pytest.fixture(scope="module")
def slt():
    """Its vocoder, and its streams for a held vowel."""
    voice = load_voice("slt")
    sentence = Timeline(tuple(map(Phone, ["", "ɑ", ""])))
    frames = voice.model.generate(voice.context(sentence), np.array([30, 40, 30]), global_variance=True)
    return voice.vocode, {name: values[50:51].repeat(100, 0) for name, values in frames.items()}


@pytest.mark.parametrize("f0", [110, 180, 360])
def test_the_built_in_vocoder_follows_an_edited_pitch_at_the_plain_ones_level(slt, f0):
    vocoder, frames = slt
    frames = frames | {"log_f0": np.full((100, 1), np.log(f0))}
    heard = analyse(vocoder(frames), 16_000, (70, 500))
    assert isinstance(vocoder, TrainedVocoder) and heard["voicing"][5:-5].all()
    assert_allclose(np.exp(heard["log_f0"][10:-10]), f0, rtol=0.02)
    assert abs(20 * np.log10(vocoder(frames).std() / vocode(frames, 16_000).std())) < 4


def test_the_built_in_vocoder_does_not_magnify_a_flutter_of_the_streams(slt):
    vocoder, frames = slt
    flutter = np.random.default_rng(0).normal(0, 0.05, frames["spectrum"].shape)
    rough = frames | {"spectrum": frames["spectrum"] + flutter}
    change = [np.std(each(rough) - each(frames)) for each in (vocoder, partial(vocode, sample_rate=16_000))]
    assert change[0] < 1.2 * change[1]


@pytest.mark.parametrize("count", [0, 1, 129])
def test_the_audio_is_as_long_as_its_frames(slt, count):
    vocoder, frames = slt
    audio = vocoder({name: values[:1].repeat(count, 0) for name, values in frames.items()})
    assert audio.shape == (80 * count,) and audio.dtype == np.float32


def test_an_unknown_vocoder_is_named(tmp_path):
    with pytest.raises(InputError, match="the vocoder 'other'"):
        load_vocoder(tmp_path, {"vocoder": "other", "sample_rate": 16_000})
