"""Fetching a model, from a hub of the test's own on loopback."""

import errno
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from articulatory.core.errors import EnvironmentFault
from synth import hub

MODEL = bytes(range(256)) * 400
ETAG = hashlib.sha256(MODEL).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        start = int((self.headers["Range"] or "=0-").partition("=")[2].partition("-")[0])
        self.send_response(206 if start else 200)
        for header in {"Content-Length": len(MODEL) - start, "ETag": ETAG, "X-Repo-Commit": "a" * 40}.items():
            self.send_header(*header)
        self.end_headers()
        if self.command == "GET":  # the line is cut after `limit` bytes
            body = MODEL[start:][: self.server.limit]
            self.server.limit -= self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        site, server.limit = f"http://127.0.0.1:{server.server_port}", 10**9
        template = site + "/{repo_id}/resolve/{revision}/{filename}"
        # Older clients keep a copy.
        monkeypatch.setattr(
            "huggingface_hub.file_download.HUGGINGFACE_CO_URL_TEMPLATE", template, raising=False
        )
        for name, value in {
            "ENDPOINT": site,
            "HUGGINGFACE_CO_URL_TEMPLATE": template,
            "HF_HUB_CACHE": str(tmp_path),
            "HF_HUB_OFFLINE": False,
        }.items():
            monkeypatch.setattr(f"huggingface_hub.constants.{name}", value)
        monkeypatch.setattr("time.sleep", lambda seconds: None)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_half_a_model_is_never_taken_for_it_and_does_not_stay(server, tmp_path):
    server.limit = len(MODEL) // 2
    with pytest.raises(EnvironmentFault, match="Run the command again"):
        hub.fetch("lab/voice", "onnx/model.onnx")
    assert hub.find("lab/voice", "onnx/model.onnx") is None
    (tmp_path / f"models--lab--voice/blobs/{ETAG}.12345678.incomplete").write_bytes(b"left by kill -9")
    server.limit = 10**9
    assert hub.fetch("lab/voice", "onnx/model.onnx").read_bytes() == MODEL
    assert not list(tmp_path.rglob("*.incomplete"))


def test_a_full_disk_is_not_blamed_on_the_network(server, monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("huggingface_hub.file_download.http_get", full)
    with pytest.raises(EnvironmentFault, match=r"No space left.*HF_HOME"):
        hub.fetch("lab/voice", "onnx/model.onnx")
