"""The encoder and the heads that ship, on speech. The encoder is fetched at first use."""

import csv
import json
from base64 import b64encode

import numpy as np
import pytest
import soundfile
import textgrid
from fastapi.testclient import TestClient

from articulatory.core.errors import EnvironmentFault, InputError
from articulatory.ema.est import write_est
from benchmarks.animate import likeness
from synth import Synthesizer
from synth.audio.files import read_audio
from synth.hub import fetch
from synth.listening import hearing
from synth.listening.encoder import LAYERS, LEVEL, REPOSITORY, WEIGHTS, WIDTH, Encoder, encoder, log_mel
from synth.server.app import create_app
from synth.training.run import train


@pytest.fixture(scope="module")
def synthesizer():
    return Synthesizer()


@pytest.fixture(scope="module")
def sink(synthesizer, tmp_path_factory):
    path = tmp_path_factory.mktemp("said") / "sink.wav"
    synthesizer.say("I sink so.").save(path)
    return path


@pytest.fixture(scope="module")
def client(synthesizer):
    with TestClient(create_app({"plain": synthesizer}), base_url="http://127.0.0.1:8000") as client:
        yield client


def test_the_encoder_is_close_to_whisper_on_a_padded_half_minute(sink):
    transformers = pytest.importorskip("transformers")
    import torch
    from safetensors import safe_open
    from transformers.models.whisper.modeling_whisper import WhisperEncoder

    samples = read_audio(sink, 16_000)[0]
    level = LEVEL * (samples - samples.mean()) / samples.std()
    spectra = transformers.WhisperFeatureExtractor()(level, sampling_rate=16_000).input_features
    own = log_mel(samples)[:-3]
    np.testing.assert_allclose(own, spectra[0].T[: len(own)], atol=1e-3)

    sizes = {"d_model": WIDTH, "encoder_attention_heads": 12, "encoder_ffn_dim": 4 * WIDTH}
    model = WhisperEncoder(transformers.WhisperConfig(encoder_layers=LAYERS[0], **sizes)).eval()
    with safe_open(fetch(REPOSITORY, WEIGHTS), "pt") as weights:
        model.load_state_dict(
            {name: weights.get_tensor(f"model.encoder.{name}") for name in model.state_dict()}
        )
    model.layer_norm = torch.nn.LayerNorm(WIDTH)
    features = encoder()(samples)[:, :WIDTH]
    with torch.no_grad():
        whole = model(torch.tensor(np.array(spectra))).last_hidden_state[0, : len(features)].numpy()
    r = np.mean([np.corrcoef(*pair)[0, 1] for pair in zip(features.T, whole.T, strict=True)])
    assert r > 0.9


def test_half_of_the_weights_is_refused(tmp_path):
    with fetch(REPOSITORY, WEIGHTS).open("rb") as whole:
        (tmp_path / WEIGHTS).write_bytes(whole.read(10**6))
    with pytest.raises(EnvironmentFault, match=r"damaged .* fetch it again"):
        Encoder(tmp_path / WEIGHTS)


def test_pieces_join_without_a_seam(data, monkeypatch):
    samples, rate = read_audio(data / "arctic/slt/wav/arctic_b0539.flac")
    whole = hearing.hear(samples, rate).phones
    monkeypatch.setattr(hearing, "PIECE", 60)
    pieces = hearing.hear(samples, rate).phones
    assert pieces.shape == whole.shape == (len(samples) // 160, len(hearing.PHONES))
    early, own, late = (np.mean(np.roll(pieces.argmax(1), lag) == whole.argmax(1)) for lag in (-1, 0, 1))
    assert own > max(early, late, 0.85)


def test_from_sound_alone_the_tongue_follows_real_coils(data, synthesizer):
    assert min(row["sound"] for row in likeness(data, synthesizer, ["sound"]).values()) > 0.72


def test_sink_for_think_is_named_in_every_output(cli, sink, tmp_path):
    outputs = [tmp_path / name for name in ("a.TextGrid", "a.phones.csv", "a.html")]
    status, printed, _ = cli(
        "animate", sink, "--text", "I think so.", "--listen", *(f"-o{each}" for each in outputs)
    )
    assert status == 0
    assert "think: θ heard as s: tip behind the teeth" in printed
    grid = textgrid.TextGrid.fromFile(outputs[0])
    asked = next(one for one in grid.getFirst("phones") if one.mark == "θ")
    assert grid.getFirst("heard").intervalContaining((asked.minTime + asked.maxTime) / 2).mark == "s"
    rows = list(csv.DictReader(outputs[1].read_text("utf-8-sig").splitlines()))
    assert [(row["phone"], row["heard"]) for row in rows if float(row["score"]) < 0.2] == [("θ", "s")]
    assert "inferred from the sound" in outputs[2].read_text("utf-8")


def test_the_tongue_shows_what_was_said_only_when_it_listens(synthesizer, sink):
    heard, read = (synthesizer.animate(sink, text="I think so.", listen=each) for each in (True, False))
    (wrong,) = (one for one in heard.verdicts if one.outcome == "differs")
    frame = round(100 * (wrong.start + wrong.end))
    said, asked, followed = (
        each.tongue.coils().tracks()["T1"][frame, 1] for each in (heard, heard.compared, read)
    )
    assert said > max(asked, followed) + 1.5  # mm further back
    assert heard.tongue.channels["pose"].origin == "inferred"
    assert not read.verdicts


def test_another_text_is_refused_unless_forced(synthesizer, sink):
    text = "Where would you be without me?"
    with pytest.raises(InputError, match=r"sink\.wav: only \d of the text's .* --force"):
        synthesizer.animate(sink, text=text, listen=True)
    assert synthesizer.animate(sink, text=text, listen=True, force=True).warning


@pytest.mark.parametrize(("level", "message"), [(0, "silent"), (0.01, "no speech was heard")])
def test_a_recording_without_speech_is_refused(synthesizer, tmp_path, level, message):
    soundfile.write(tmp_path / "room.wav", np.random.default_rng(0).normal(0, level, 32_000), 16_000)
    with pytest.raises(InputError, match=rf"room\.wav: .*{message}"):
        synthesizer.animate(tmp_path / "room.wav")


def test_the_api_compares(client, sink):
    request = {"audio": b64encode(sink.read_bytes()).decode(), "text": "I think so.", "listen": True}
    answer = client.post("/api/animate", json=request).json()
    (wrong,) = (one for one in answer["verdicts"] if one["outcome"] == "differs")
    assert (answer["target_words"][wrong["word"]]["label"], wrong["heard"]) == ("think", "s")


def test_the_api_refuses_what_is_too_long_too_large_or_no_audio(client, tmp_path):
    soundfile.write(tmp_path / "long.flac", np.zeros(61 * 8000), 8000)
    for content, status, message in [
        ((tmp_path / "long.flac").read_bytes(), 422, "60"),
        (b"not a sound", 422, "the recording"),
        (bytes(13 * 2**20), 413, ""),
    ]:
        answer = client.post("/api/animate", json={"audio": b64encode(content).decode()})
        assert answer.status_code == status
        assert message in answer.text


def test_a_speakers_own_inversion_needs_neither_labels_nor_text(data, tmp_path):
    """The speaker is the built-in one with its tongue 60 ms late, which only the data can tell."""
    corpus, plain = tmp_path / "corpus", Synthesizer()
    corpus.mkdir()
    for number in range(1, 13):
        audio, labels = (
            data / f"arctic/slt/{at}/arctic_a{number:04}.{kind}"
            for at, kind in [("wav", "flac"), ("lab", "lab")]
        )
        speech = plain.animate(audio, labels=labels)
        speech.save(corpus / f"{number:02}.wav")
        coils = speech.tongue.coils()
        coils.positions[12:, :3] = coils.positions[:-12, :3].copy()
        write_est(corpus / f"{number:02}.ema", coils)
    (tmp_path / "own.toml").write_text("epochs = 1\n[motion]\ninversion = true\n[voice]\ntrain = false")
    train(tmp_path / "own.toml", corpus, tmp_path / "run", jobs=1)
    metrics = json.loads((tmp_path / "run/metrics.json").read_bytes())
    assert metrics["inversion"]["T1_mm"]["mean"] < 0.9 * metrics["motion"]["T1_mm"]["mean"]

    own = Synthesizer(motion=tmp_path / "run/motion").animate(corpus / "12.wav")
    found = own.tongue.coils().select(("T1",))[: len(coils.times)]
    error = np.linalg.norm(found - coils.select(("T1",))[: len(found)], axis=2)[
        speech.timeline.mask(len(found))
    ]
    assert error.mean() == pytest.approx(metrics["inversion"]["T1_mm"]["mean"], abs=0.3)
