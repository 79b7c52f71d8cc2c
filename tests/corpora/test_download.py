"""`download`, against a server of the test's own on loopback."""

import io
import re
import tarfile
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

from articulatory.core.files import find_notices
from synth.corpora.layouts import layout_of
from synth.training.pipeline import Pipeline
from synth.training.recipe import load_recipe
from synth.training.workspace import Workspace
from tests.corpora import native
from tests.corpora.native import takes
from tests.speaking.test_interruptions import interrupted

JUNK = np.random.default_rng(0).bytes(3_000_000)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, content = self.server, self.server.files.get(self.path[1:])
        if content is None:
            return self.send_error(404)
        asked = re.fullmatch(r"bytes=(\d+)-(\d+)", self.headers["Range"] or "")
        start, last = map(int, asked.groups()) if asked else (0, len(content) - 1)
        body = content[start : last + 1]
        self.send_response(206 if asked else 200)
        self.send_header("Content-Length", len(body))
        if asked:
            self.send_header("Content-Range", f"bytes {start}-{start + len(body) - 1}/{len(content)}")
        self.end_headers()
        if self.command == "GET":  # the line is cut after `limit` bytes
            body = body[: max(server.limit - server.sent, 0)]
            server.sent += len(body)
            self.wfile.write(body)

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("synth.corpora.download.BLOCK", 2**15)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files, server.sent, server.limit = {}, 0, 10**9
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def download(cli, server, tmp_path):
    mirror = f"http://127.0.0.1:{server.server_port}"
    return lambda name, *options: cli("download", name, tmp_path / "corpus", "--mirror", mirror, *options)


def offer_mocha(server, folder):
    native.write_mocha(folder, takes(4), "msak0")
    (folder / "msak0_001.lar").write_bytes(JUNK[:9000])
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz", compresslevel=1) as archive:
        for path in folder.glob("msak0_*"):
            archive.add(path, f"./{path.name}")
    texts = {
        "LICENCE.txt": b"For research only.",
        "mocha-timit.txt": (folder / "mocha-timit.txt").read_bytes(),
    }
    server.files = texts | {"msak0_v1.1.tar.gz": packed.getvalue()}
    return "msak0", "For research only.", 4


def offer_usc_timit(server, folder):
    for speaker in ("f1", "m3"):
        native.write_usc_timit(folder, takes(10), speaker)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("USC-TIMIT/MRI/Data/M3/wav/usctimit_mri_m3_001_005.wav", JUNK)
        for path in sorted(folder.rglob("*.*")):
            archive.write(path, path.relative_to(folder))
    server.files = {"USC-TIMIT.zip": packed.getvalue()}
    return "M3", "Creative Commons Attribution", 10


@pytest.mark.parametrize(("name", "offer"), [("mocha", offer_mocha), ("usc-timit", offer_usc_timit)])
def test_a_download_that_was_cut_goes_on_and_leaves_what_the_recipe_takes(
    download, server, tmp_path, name, offer
):
    speaker, terms, count = offer(server, tmp_path / "source")
    corpus, command = tmp_path / "corpus", (name, "--speaker", speaker)
    assert download(*command)[0] == 0
    whole, corpus_at_once = server.sent, corpus.rename(tmp_path / "at-once")
    assert name == "mocha" or whole < 0.6 * (len(server.files["USC-TIMIT.zip"]) - len(JUNK))

    server.sent, server.limit = 0, int(0.7 * whole)
    status, _, error = download(*command)
    assert (status, "Run the command again" in error) == (1, True)
    server.sent, server.limit = 0, 10**9
    status, printed, _ = download(*command)
    assert (status, terms in printed, server.sent < 0.7 * whole) == (0, True, True)

    files = sorted((corpus / speaker.lower()).iterdir())
    assert [path.name for path in files] == sorted(path.name for path in corpus_at_once.glob("[!.]*/*"))
    assert all(
        path.read_bytes() == next((tmp_path / "source").rglob(path.name)).read_bytes() for path in files
    )
    assert {path.suffix for path in files} <= {".ema", ".wav", ".lab", ".mat", ".trans", ".txt"}
    usable = Pipeline(load_recipe(name), corpus, Workspace(tmp_path / "stages", 1)).usable
    assert (len(usable["voice"]), len(usable["motion"]), layout_of(corpus)) == (count, count, name)
    assert terms in next(iter(find_notices(corpus).values())).read_text()

    files[0].write_text("my correction")
    server.sent = 0
    assert (download(*command)[0], files[0].read_text(), server.sent < 0.1 * whole) == (
        0,
        "my correction",
        True,
    )


@pytest.mark.parametrize(("name", "offer"), [("mocha", offer_mocha), ("usc-timit", offer_usc_timit)])
def test_a_download_survives_kill_9_and_a_full_disk(server, tmp_path, name, offer):
    speaker, mirror = offer(server, tmp_path / "source")[0], f"http://127.0.0.1:{server.server_port}"
    (tmp_path / "empty").mkdir()
    interrupted(tmp_path / "empty", "download", name, "corpus", "--speaker", speaker, "--mirror", mirror)


def test_a_damaged_archive_leaves_no_recording_and_is_fetched_anew(download, server, tmp_path):
    offer_mocha(server, tmp_path / "source")
    good = server.files["msak0_v1.1.tar.gz"]
    server.files["msak0_v1.1.tar.gz"] = good[:-8] + bytes(8)
    status, _, error = download("mocha", "--speaker", "msak0")
    assert (status, "damaged" in error, list(tmp_path.glob("corpus/msak0/*"))) == (1, True, [])
    server.files["msak0_v1.1.tar.gz"] = good
    assert download("mocha", "--speaker", "msak0")[0] == 0


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["mngu0"], "mocha or usc-timit"),
        (["mocha", "--speaker", "f1"], "fsew0, msak0"),
        (["mocha"], "404"),
        (["usc-timit"], "not a zip file"),
    ],
)
def test_what_cannot_be_fetched_is_named(download, server, command, cause):
    server.files = {"USC-TIMIT.zip": b"<html>Down for maintenance</html>"}
    status, _, error = download(*command)
    assert status == 1 and cause in error
