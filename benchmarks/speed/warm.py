"""Python and HTTP, in a process that has already spoken."""

import socket
import subprocess
from base64 import b64encode
from contextlib import contextmanager

import httpx

from benchmarks.measuring import TONGUESYNTH, median_seconds
from benchmarks.speed.inputs import TEXTS, Inputs
from synth import Synthesizer

HEADER = ["in a running process", "sentence, ms", "long input", "ms"]
WAYS = {"by its text": {}, "compared with its text": {"listen": True}, "by its sound": {"text": None}}


@contextmanager
def server():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [TONGUESYNTH, "serve", "--port", str(port), "--max-characters", "20000"]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        with httpx.Client(
            base_url=f"http://127.0.0.1:{port}/api", timeout=120, transport=httpx.HTTPTransport(retries=8)
        ) as client:
            client.get("/voices").raise_for_status()
            yield client
    finally:
        process.terminate()


def row(name: str, action, long: str = "chapter", repeats: int = 1):
    """`action` takes the size."""
    action("sentence")
    short = median_seconds(lambda: action("sentence"))
    return name, 1000 * short, long, 1000 * median_seconds(lambda: action(long), repeats)


def python(inputs: Inputs):
    slt, kokoro = Synthesizer(), Synthesizer("af_heart")
    yield row("Python `say`", lambda size: slt.say(TEXTS[size]))
    for name, voice in (("", slt), (" with Kokoro", kokoro)):
        yield row(
            f"Python `stream`{name}, first sentence",
            lambda size, v=voice: next(v.stream(TEXTS[size])),
            repeats=3,
        )
    for way, options in WAYS.items():

        def animate(size, options=options):
            take = inputs.recorded[size]
            slt.animate(take.wav, **{"text": take.text} | options)

        yield row(f"Python `animate`, {way}", animate, "paragraph")


def http(inputs: Inputs):
    with server() as client:

        def post(path, body):
            client.post(path, json=body).raise_for_status()

        def first_line(size):
            with client.stream("POST", "/stream", json={"text": TEXTS[size]}) as answer:
                next(answer.raise_for_status().iter_lines())

        for path in ("/say.wav", "/say", "/stream"):
            yield row(f"HTTP `/api{path}`", lambda size, path=path: post(path, {"text": TEXTS[size]}))
        for way, options in WAYS.items():

            def animate(size, options=options):
                take = inputs.recorded[size]
                post(
                    "/animate",
                    {"audio": b64encode(take.wav.read_bytes()).decode(), "text": take.text} | options,
                )

            yield row(f"HTTP `/api/animate`, {way}", animate, "paragraph")
        yield row("HTTP `/api/stream`, first sentence", first_line)  # last: the server goes on a little
