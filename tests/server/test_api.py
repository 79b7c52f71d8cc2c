import json
import socket
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest
import soundfile
import trimesh
from fastapi.testclient import TestClient

from articulatory.core.errors import InputError
from synth.server.app import create_app, load_voices
from synth.synthesizer import Synthesizer
from synth.voices.catalogue import built_in_voices


@pytest.fixture(scope="module")
def speaker():
    return Synthesizer()


@pytest.fixture(scope="module")
def client(speaker):
    voices = {"plain": speaker, "big": Synthesizer(anatomy=[2])}
    app = create_app(voices, max_characters=100, hosts=["lab.test"], origins=["http://app.test/"])
    with TestClient(app, base_url="http://127.0.0.1:8000") as client:
        yield client


def sound(answer):
    return soundfile.read(BytesIO(b64decode(answer["audio"])))[0]


def test_say_returns_audio_phone_times_and_the_glb(client, speaker):
    answer = client.post("/api/say", json={"text": "Tea.", "rate": 0.8}).json()
    speech = speaker.say("Tea.", rate=0.8)
    np.testing.assert_allclose(sound(answer), speech.audio, atol=1e-4)
    assert [phone["label"] for phone in answer["phones"]] == ["", "t", "i", ""]
    assert answer["phones"][-1]["end"] == answer["duration"] == len(speech.audio) / answer["sample_rate"]
    assert "tongue" in trimesh.load(BytesIO(b64decode(answer["glb"])), "glb").geometry


@pytest.mark.parametrize("suffix", ["wav", "glb", "textgrid", "csv", "html"])
def test_a_file_is_what_the_library_writes(client, speaker, suffix, tmp_path):
    speaker.say("Tea.").save(tmp_path / f"a.{suffix}")
    assert (
        client.post(f"/api/say.{suffix}", json={"text": "Tea."}).content
        == (tmp_path / f"a.{suffix}").read_bytes()
    )


@pytest.mark.parametrize("voice", ["plain", "big"])
def test_a_stream_s_pose_moves_the_mouth_onto_its_coils(client, voice):
    line = client.post("/api/stream", json={"text": "Tea.", "voice": voice}).json()
    mouth = client.get("/api/mouth", params={"voice": voice}).json()
    vertices = mouth["base"] + np.tensordot(line["pose"][40], mouth["basis"], 1)
    assert np.linalg.norm(vertices - line["coils"]["T1"][40], axis=1).min() < 0.02


def test_a_stream_adds_up_to_the_whole_text(client):
    order = {"text": "Come here. Is it red? Yes!"}
    lines = [json.loads(line) for line in client.post("/api/stream", json=order).iter_lines()]
    whole = client.post("/api/say", json=order).json()
    assert len(lines) == 3
    np.testing.assert_array_equal(np.concatenate([sound(line) for line in lines]), sound(whole))
    assert [word for line in lines for word in line["words"]] == whole["words"]
    assert lines[2]["start"] == sum(len(line["pose"]) for line in lines[:2]) / 200


def test_concurrent_requests_each_get_their_own_answer(client):
    orders = [{"text": f"Room {number}.", "voice": ["plain", "big"][number % 2]} for number in range(6)]

    def ask(order):
        return client.post("/api/say", json=order).content

    with ThreadPoolExecutor(6) as pool:
        together = list(pool.map(ask, orders))
    assert together == [ask(order) for order in orders] and len(set(together)) == 6


@pytest.mark.parametrize(
    ("route", "order", "status", "cause"),
    [
        ("say", {"text": "a " * 51}, 413, "102 characters, and the limit here is 100"),
        ("say.wav", {"text": "a " * 51}, 413, "limit"),
        ("stream", {"text": "a " * 2501}, 413, "5000"),
        ("say", {"text": "Hi", "voice": str(built_in_voices()["slt"])}, 404, "plain, big"),
        ("say.mp3", {"text": "Hi"}, 404, "wav, TextGrid"),
        ("say", {"text": "Hi", "lexicon": "words.txt"}, 422, "lexicon"),
        ("say", {"text": "Hi", "rate": 0}, 422, "rate"),
        ("say", {"text": "Hi", "rate": float("nan")}, 422, "rate"),
        ("say", {}, 422, "text"),
        ("say", {"text": " "}, 422, "nothing"),
        ("stream", {"text": "中"}, 422, "speaks English"),
        ("say", {"text": "\ud83d"}, 422, ""),
    ],
)
def test_a_refusal_names_its_cause(client, route, order, status, cause):
    answer = client.post(
        f"/api/{route}", content=json.dumps(order), headers={"Content-Type": "application/json"}
    )
    assert answer.status_code == status and cause in answer.json()["detail"]


def test_a_large_body_is_refused_with_or_without_a_length(client):
    for content in (b" " * 20_000_000, iter([b" " * 10**6] * 20)):
        assert client.post("/api/say", content=content).status_code == 413


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
        ({"Host": "lab.test"}, 200),
        ({"Host": "other.test:8000", "Origin": "http://other.test:8000"}, 400),
        ({"Origin": "http://other.test"}, 403),
        ({"Origin": "http://127.0.0.1:9000"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_other_sites_are_refused(client, headers, status):
    assert client.get("/api/voices", headers=headers).status_code == status


def test_an_allowed_site_passes_the_browser_s_preflight(client):
    headers = {"Origin": "http://app.test", "Access-Control-Request-Method": "POST"}
    answer = client.options("/api/say", headers=headers | {"Access-Control-Request-Headers": "content-type"})
    assert (answer.status_code, answer.headers["access-control-allow-origin"]) == (200, "http://app.test")


def test_the_api_is_described_without_a_page_from_a_cdn(client):
    assert "/api/stream" in client.get("/openapi.json").json()["paths"]
    assert client.get("/docs").status_code == client.get("/redoc").status_code == 404


def test_given_voices_come_first_under_their_run_s_name(tmp_path):
    for run in ("one/anna", "two/anna"):
        (tmp_path / run).mkdir(parents=True)
        (tmp_path / run / "voice").symlink_to(built_in_voices()["slt"])
    one, two = (str(tmp_path / run / "anna" / "voice") for run in ("one", "two"))
    assert list(load_voices([one, f"second={two}"], None, None))[:3] == ["anna", "second", "slt"]
    with pytest.raises(InputError, match="two voices are called 'anna'"):
        load_voices([one, two], None, None)


def test_a_busy_port_gets_a_message(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, error = cli("serve", "--port", taken.getsockname()[1])
    assert status == 1 and "cannot listen on 127.0.0.1" in error


def test_accent_notices_and_offsets_reach_the_client(client):
    answer = client.post("/api/say", json={"text": "👍 Far.", "accent": "gb"}).json()
    assert [phone["label"] for phone in answer["phones"]] == ["", "f", "ɑ", ""]
    assert answer["words"][0]["span"] == [2, 5] and answer["notices"] == ["Skipped: 👍."]
    assert json.loads(client.post("/api/say.wav", json={"text": "👍 Far."}).headers["X-Notices"]) == [
        "Skipped: 👍."
    ]
    assert client.post("/api/say", json={"text": "Hola", "language": "es"}).status_code == 422


def test_labels_are_spoken_at_their_times_within_a_limit(client):
    grid = client.post("/api/say.TextGrid", json={"text": "Tea.", "rate": 0.5}).text
    assert client.post("/api/say.TextGrid", json={"labels": grid}).text == grid
    assert client.post("/api/say", json={"labels": "0 10000000 s\n10000000 990000000 sil"}).status_code == 413
    refused = client.post("/api/say", json={"labels": "nonsense"})
    assert refused.status_code == 422 and refused.json()["detail"].startswith("labels:")


def test_each_line_comes_as_a_zip_or_a_stream(client):
    request = {"text": "a\tOne. Two.\nThree.", "each_line": True}
    assert ZipFile(BytesIO(client.post("/api/say.wav", json=request).content)).namelist() == [
        "a.wav",
        "002.wav",
    ]
    assert [json.loads(line)["name"] for line in client.post("/api/stream", json=request).iter_lines()] == [
        "a",
        "002",
    ]
