import numpy as np
import pytest

from articulatory.core.errors import InputError
from synth.audio.analysis import analyse, pitch_range, pyworld
from synth.audio.cepstrum import ALPHA, ORDER, mel_cepstrum, minimum_phase
from synth.audio.files import read_audio, resample

pytestmark = pytest.mark.filterwarnings("ignore:pkg_resources")


def buzz(f0, rate=16000, seconds=0.6):
    harmonics = np.arange(1, 3800 // f0)[:, None]
    return 0.2 * (np.sin(2 * np.pi * f0 * harmonics * np.arange(seconds * rate) / rate) / harmonics).sum(
        axis=0
    )


@pytest.mark.parametrize("size", [512, 1024])
def test_the_mel_cepstrum_is_that_of_sptk(size):
    import pysptk

    signal = buzz(150) + np.random.default_rng(0).normal(0, 0.01, 9600)
    power = pyworld.cheaptrick(signal, np.full(4, 150.0), np.arange(1, 5) / 10, 16000, fft_size=size)
    cepstrum = pysptk.sp2mc(power, ORDER, ALPHA)
    np.testing.assert_allclose(mel_cepstrum(power), cepstrum, atol=1e-4)
    amplitude, _ = minimum_phase(cepstrum, 513)
    np.testing.assert_allclose(amplitude**2, pysptk.mc2sp(cepstrum, ALPHA, 1024), rtol=1e-3)


@pytest.mark.parametrize(("rate", "bands"), [(8000, 1), (16000, 1), (22050, 2), (48000, 5)])
def test_pitch_and_voicing_are_found_at_any_rate(rate, bands):
    hiss = np.diff(np.random.default_rng(0).normal(0, 0.02, rate // 2))
    samples = np.concatenate([buzz(140, rate), hiss]).astype(np.float32)
    frames = analyse(samples, rate, (70, 300))
    count = len(samples) * 200 // rate
    sizes = {"energy": 1, "spectrum": 59, "log_f0": 1, "voicing": 1, "aperiodicity": bands}
    assert {name: values.shape for name, values in frames.items()} == {
        n: (count, s) for n, s in sizes.items()
    }
    np.testing.assert_allclose(np.exp(frames["log_f0"][10:110]), 140, rtol=0.01)
    assert frames["voicing"][10:110].all()
    assert not frames["voicing"][130:].any()
    assert not frames["aperiodicity"][130:].any()


def test_digital_silence_and_empty_bands_stay_in_the_range_of_recordings():
    narrow = resample(buzz(140, 8000), 8000, 16000)
    for samples in (np.zeros(80), np.zeros(4000), np.pad(narrow, 4000)):
        frames = analyse(samples, 16000, (70, 300))
        assert all(np.isfinite(values).all() for values in frames.values())
        assert frames["energy"].min() > -13.5  # the noise of 16 bits is at -12
        assert abs(frames["spectrum"]).max() < 8


def test_hum_in_a_pause_is_not_voice():
    hum = 0.001 * buzz(100)
    frames = analyse(np.concatenate([buzz(140), hum]), 16000, (70, 300))
    assert not frames["voicing"][135:].any()


def test_the_pitch_range_follows_the_speaker(data):
    ranges = [
        pitch_range([read_audio(data / f"arctic/{name}/wav/arctic_a000{n}.flac")[0] for n in (1, 2)], 16000)
        for name in ("bdl", "slt")
    ]
    # The speakers' usual pitches are about 120 and 180 Hz.
    for (low, high), usual in zip(ranges, (120, 180), strict=True):
        assert usual / 2.2 < low < usual / 1.4
        assert usual * 1.7 < high < usual * 2.6


def test_silence_has_no_pitch_range():
    with pytest.raises(InputError, match="no voiced speech"):
        pitch_range([np.zeros(8000), np.zeros(3)], 16000)
