"""CPU time and peak memory of listening: the whole command, and one request to a running server."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from base64 import b64encode
from pathlib import Path

import numpy as np
import soundfile
from fastapi.testclient import TestClient

from synth import Synthesizer
from synth.audio.files import read_audio
from synth.corpora.layouts import find_utterances
from synth.server.app import create_app


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    options = parser.parse_args()
    corpus = find_utterances(options.data / "arctic/bdl", "folder")
    with tempfile.TemporaryDirectory() as folder:
        for count in (1, 20, 100):
            samples = np.concatenate([read_audio(one.audio, 16_000)[0] for one in corpus[:count]])
            soundfile.write(f"{folder}/in.wav", samples, 16_000)
            command = [
                sys.executable,
                "-m",
                "synth",
                "animate",
                f"{folder}/in.wav",
                "-o",
                f"{folder}/out.npz",
            ]
            _, status, used = os.wait4(subprocess.Popen(command).pid, 0)
            assert status == 0
            seconds = used.ru_utime + used.ru_stime
            print(
                f"{len(samples) / 16_000:.0f} s of speech: {seconds:.1f} s, {used.ru_maxrss / 1024:.0f} MB",
                flush=True,
            )
    request = {
        "audio": b64encode(corpus[0].audio.read_bytes()).decode(),
        "text": corpus[0].text,
        "listen": True,
    }
    with TestClient(create_app({"slt": Synthesizer()}), base_url="http://127.0.0.1") as client:
        for address in ("/api/animate", "/api/animate", "/studio/listen", "/studio/listen"):
            start = time.process_time()
            client.post(address, json=request).raise_for_status()
            print(f"{address}, the first sentence with its text: {time.process_time() - start:.2f} s")


if __name__ == "__main__":
    main()
