import struct

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st

from articulatory.core.errors import InputError
from synth.audio.files import read_audio


def tone(rate, seconds=0.5):
    return 0.5 * np.sin(2 * np.pi * 440 * np.arange(round(seconds * rate)) / rate)


@pytest.mark.parametrize(
    ("name", "form", "subtype", "rate", "channels"),
    [
        ("a.wav", "WAV", "PCM_16", 8000, 1),
        ("é b.WAV", "WAV", "PCM_24", 44100, 2),
        ("a.flac", "FLAC", "PCM_16", 48000, 2),
        ("mocha.wav", "NIST", "PCM_16", 16000, 1),
        ("a.raw", "WAV", "FLOAT", 22050, 1),
    ],
)
def test_every_format_gives_the_same_sound(tmp_path, name, form, subtype, rate, channels):
    soundfile.write(tmp_path / name, np.tile(tone(rate)[:, None], channels), rate, subtype, format=form)
    samples, sample_rate = read_audio(tmp_path / name, 16000)
    assert (sample_rate, samples.dtype, len(samples)) == (16000, np.float32, 8000)
    np.testing.assert_allclose(samples[200:-200], tone(16000)[200:-200], atol=1e-3)


@pytest.mark.parametrize("other", [0, -1])
def test_a_silent_or_inverted_channel_does_not_weaken_the_sound(tmp_path, other):
    soundfile.write(tmp_path / "a.wav", np.outer(tone(16000), [other, 1]), 16000)
    assert read_audio(tmp_path / "a.wav")[0].std() == pytest.approx(tone(16000).std(), rel=1e-3)


def test_floats_on_the_scale_of_integers_are_brought_to_full_scale(tmp_path):
    soundfile.write(tmp_path / "a.wav", tone(16000) * 32768, 16000, "FLOAT")
    assert abs(read_audio(tmp_path / "a.wav")[0]).max() == 1


@pytest.mark.parametrize(
    ("samples", "rate", "cause"),
    [([], 16000, "no sound"), ([0, np.nan], 16000, "not numbers"), ([0, 0.1], 200, "200 Hz")],
)
def test_unusable_audio_is_named_with_its_cause(tmp_path, samples, rate, cause):
    soundfile.write(tmp_path / "odd.wav", np.array(samples), rate, "FLOAT")
    with pytest.raises(InputError, match=rf"odd\.wav.*{cause}"):
        read_audio(tmp_path / "odd.wav")


@pytest.mark.parametrize("content", [b"", b"Hello, this is text."])
def test_a_file_that_is_not_audio_is_refused(tmp_path, content):
    (tmp_path / "odd.wav").write_bytes(content)
    with pytest.raises(InputError, match=r"odd\.wav: cannot be read as audio"):
        read_audio(tmp_path / "odd.wav")


def test_a_header_that_claims_a_billion_frames_is_refused(tmp_path):
    path = tmp_path / "a.flac"
    soundfile.write(path, tone(16000), 16000)
    content = path.read_bytes()
    path.write_bytes(content[:22] + struct.pack(">I", 10**9) + content[26:])
    with pytest.raises(InputError, match="1042 minutes"):
        read_audio(path)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    st.sampled_from(["WAV", "FLAC", "NIST"]), st.integers(0, 70), st.binary(max_size=4), st.integers(0, 2000)
)
def test_a_damaged_file_gives_sound_or_a_message(tmp_path_factory, form, place, junk, cut):
    path = tmp_path_factory.getbasetemp() / "damaged.wav"
    soundfile.write(path, tone(16000, 0.1), 16000, format=form)
    content = path.read_bytes()
    path.write_bytes((content[:place] + junk + content[place + len(junk) :])[: len(content) - cut])
    try:
        samples, _ = read_audio(path, 16000)
    except InputError as error:
        assert "damaged.wav" in str(error)
    else:
        assert abs(samples).max(initial=0) < 2
