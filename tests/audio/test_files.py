import io
import os
import struct
from types import SimpleNamespace

import av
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
    with pytest.raises(InputError, match=r"cut short: 0\.50 s of its 62500"):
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


def sweep(rate, seconds=3):
    """Silence and then a rising tone, so that a variable bit rate varies and a delay shows."""
    times = np.arange(seconds * rate) / rate
    return (0.5 * np.sin(2 * np.pi * 150 * times**2) * (times > 1)).astype(np.float32)


def encoded(form, codec, samples, rate, *, piped=False):
    file = io.BytesIO()
    with av.open(SimpleNamespace(write=file.write) if piped else file, "w", form) as container:
        track = container.add_stream(codec, rate, layout="mono")
        if codec == "mp3":
            track.codec_context.options = {"flags": "+qscale", "global_quality": "236"}
        frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
        frame.rate, frame.pts = rate, 0
        container.mux([*track.encode(frame), *track.encode(None)])
    return file.getvalue()


@pytest.mark.parametrize(
    ("form", "codec", "piped"),
    [
        ("ipod", "aac", False),
        ("mp4", "aac", False),
        ("mp3", "mp3", False),
        ("webm", "libopus", True),
        ("ogg", "libopus", True),
        ("wav", "pcm_s16le", True),
        ("flac", "flac", True),
        ("au", "pcm_s16be", True),
    ],
)
def test_what_phones_browsers_and_pipes_write_is_read_whole_and_in_time(form, codec, piped):
    samples, _ = read_audio(io.BytesIO(encoded(form, codec, sweep(48000), 48000, piped=piped)), 16000)
    assert len(samples) == pytest.approx(48000, abs=400)
    assert np.corrcoef(samples[:48000], sweep(16000))[0, 1] > 0.99


def test_an_mp3_of_variable_rate_without_a_header_is_read_to_its_end():
    samples, rate = read_audio(
        io.BytesIO(encoded("mp3", "mp3", sweep(16000)[::-1].copy(), 16000, piped=True))
    )
    assert len(samples) / rate == pytest.approx(3.06, abs=0.06)


@pytest.mark.parametrize("length", [0, 0x7FFFF000, 0xFFFFFFFF])
def test_a_pipe_is_read_whatever_its_header_gives_as_the_length(length):
    file = io.BytesIO()
    soundfile.write(file, tone(8000, 0.1), 8000, format="WAV")
    content, size = file.getvalue(), struct.pack("<I", length)
    reading, writing = os.pipe()
    os.write(writing, content[:4] + size + content[8:40] + size + content[44:])
    os.close(writing)
    with os.fdopen(reading, "rb") as pipe:
        np.testing.assert_allclose(read_audio(pipe)[0], tone(8000, 0.1), atol=1e-4)


@pytest.mark.parametrize("channels", [3, 10])
def test_a_recorder_may_have_many_channels(tmp_path, channels):
    soundfile.write(tmp_path / "a.wav", np.outer(tone(16000), np.arange(channels) == 2), 16000)
    np.testing.assert_allclose(read_audio(tmp_path / "a.wav")[0], tone(16000), atol=1e-4)


@pytest.mark.parametrize(("form", "codec"), [("webm", "libopus"), ("wav", "pcm_s16le")])
def test_the_limit_holds_without_a_length_in_the_header(form, codec):
    with pytest.raises(InputError, match="upload: it lasts over 2 s"):
        read_audio(
            io.BytesIO(encoded(form, codec, sweep(16000), 16000, piped=True)), longest=2, name="upload"
        )


@pytest.mark.parametrize(("form", "codec"), [("flac", "flac"), ("ipod", "aac"), ("wav", "pcm_s16le")])
def test_half_a_file_is_not_taken_for_the_whole(form, codec):
    content = encoded(form, codec, sweep(48000), 48000)
    with pytest.raises(InputError, match="cut short"):
        read_audio(io.BytesIO(content[: len(content) * 3 // 4]))


def test_a_playlist_does_not_open_the_file_that_it_names(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    soundfile.write("other.wav", tone(16000), 16000)
    with pytest.raises(InputError, match="cannot be read as audio"):
        read_audio(io.BytesIO(b"ffconcat version 1.0\nfile other.wav\n"))
