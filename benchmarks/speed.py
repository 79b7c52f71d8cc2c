"""Time every feature through the command line, Python and HTTP, beside Festival, hts_engine and Piper.

Run it on an idle machine. The peers need the Debian packages festival, festvox-us-slt-hts and htsengine.
"""

import argparse
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import httpx
import psutil
import soundfile

from benchmarks.learning import write_stand_in
from benchmarks.measuring import TONGUESYNTH, measure, median_cost, median_seconds, table
from benchmarks.peers import FESTIVAL, piper_voice
from synth import Synthesizer

LINES = (Path(__file__).parent / "sentences/test.txt").read_text().splitlines()
TEXTS = {"word": "Tongue.", "sentence": LINES[0], "chapter": " ".join(LINES * 4)}
SIZES = list(TEXTS)


def length(wav: Path) -> float:
    return soundfile.info(wav).duration


def against_peers(folder: Path, shared: Path):
    """Whole commands from a cold start. Ours also runs on one core, and also with the tongue."""
    wav = folder / "peer.wav"
    commands = {
        "tonguesynth": (ours := [TONGUESYNTH, "say", "-o", wav]),
        "tonguesynth, one core": ["taskset", "-c", "0", *ours],
        "tonguesynth with the tongue": [*ours, "-o", folder / "peer.npz"],
        "tonguesynth with the tongue, one core": ["taskset", "-c", "0", *ours, "-o", folder / "peer.npz"],
        "Festival slt HTS": [*FESTIVAL, wav],
        "Piper ljspeech-medium": [sys.executable, "-m", "piper", "-m", piper_voice("ljspeech"), "-f", wav],
    }
    for name, command in commands.items():
        word, sentence = (median_cost(*command, stdin=TEXTS[size], repeats=5).seconds for size in SIZES[:2])
        chapter = median_cost(*command, stdin=TEXTS["chapter"], repeats=3 if name.startswith("tongue") else 1)
        yield (
            name,
            soundfile.info(wav).samplerate,
            word,
            sentence,
            length(wav) / chapter.seconds,
            chapter.megabytes,
        )
    # hts_engine has no text front end, so it gets ARCTIC's ready labels.
    labels = sorted((shared / "data/arctic/slt-hts-labels").glob("*.lab"))
    (folder / "chapter.lab").write_text("".join(path.read_text() for path in labels[:100]))
    engine = ["hts_engine", "-m", next(Path("/usr/share/festival").rglob("*slt*.htsvoice")), "-ow", wav]
    sentence, chapter = median_cost(*engine, labels[0]), measure(*engine, folder / "chapter.lab")
    rate = soundfile.info(wav).samplerate
    yield (
        "hts_engine slt, from labels",
        rate,
        "–",
        sentence.seconds,
        length(wav) / chapter.seconds,
        chapter.megabytes,
    )


def command_line(folder: Path, shared: Path):
    def row(name, arguments, sizes=SIZES):
        costs = {
            size: median_cost(TONGUESYNTH, *arguments(size), repeats=1 if size == "chapter" else 3)
            for size in sizes
        }
        return (
            name,
            *(costs[size].seconds if size in costs else "–" for size in SIZES),
            costs[sizes[-1]].megabytes,
        )

    for suffix in (".wav", ".TextGrid", ".csv", ".npz", ".glb", ".html", ".mp4"):
        sizes = SIZES[:2] if suffix == ".mp4" else SIZES
        yield row(
            f"`say -o {suffix}`",
            lambda size, end=suffix: ["say", TEXTS[size], "-o", folder / (size + end)],
            sizes,
        )
    out = ["-o", folder / "out.npz"]
    yield row("`say --anatomy`", lambda size: ["say", TEXTS[size], "--anatomy=size=1", *out])
    yield row(
        "`say --voice` Piper",
        lambda size: ["say", TEXTS[size], "--voice", piper_voice("ljspeech"), *out],
        SIZES[:2],
    )
    yield row(
        "`animate --labels`",
        lambda size: ["animate", folder / f"{size}.wav", "--labels", folder / f"{size}.TextGrid", *out],
    )
    yield row(
        "`animate --text`", lambda size: ["animate", folder / f"{size}.wav", "--text", TEXTS[size], *out]
    )
    yield "seconds of speech", *(length(folder / f"{size}.wav") for size in SIZES), "–"


@contextmanager
def server():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [TONGUESYNTH, "serve", "--port", str(port), "--max-characters", "20000"]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        with httpx.Client(
            base_url=f"http://127.0.0.1:{port}/api", timeout=120, transport=httpx.HTTPTransport(retries=8)
        ) as client:
            client.get("/voices").raise_for_status()
            yield client
    finally:
        process.terminate()


def warm(folder: Path, shared: Path):
    """Milliseconds in a process that has already spoken."""
    synthesizer = Synthesizer()

    def row(name, action):
        action(TEXTS["word"])
        return name, *(
            1000 * median_seconds(lambda text=text: action(text), 3 if len(text) > 999 else 15)
            for text in TEXTS.values()
        )

    yield row("Python `say`", synthesizer.say)
    yield row("Python `stream`, first sentence", lambda text: next(synthesizer.stream(text)))
    with server() as client:

        def first_line(text):
            with client.stream("POST", "/stream", json={"text": text}) as answer:
                next(answer.raise_for_status().iter_lines())

        for path in ("/say.wav", "/say", "/stream"):
            yield row(
                f"HTTP `{path}`",
                lambda text, path=path: client.post(path, json={"text": text}).raise_for_status(),
            )
        yield row("HTTP `/stream`, first sentence", first_line)


def an_hour(folder: Path, shared: Path):
    (folder / "hour.txt").write_text("\n\n".join(LINES * 26))
    cost = measure(TONGUESYNTH, "say", "-f", folder / "hour.txt", "-o", folder / "hour.wav")
    yield length(folder / "hour.wav") / 60, cost.seconds, cost.megabytes


def corpora(folder: Path, shared: Path):
    """One epoch each, since the time of more is a multiple and the memory the same."""
    write_stand_in(shared, folder / "50", "--utterances", 50)
    write_stand_in(shared, folder / "1132")
    (folder / "11320").mkdir()
    for path in (folder / "1132").glob("mngu0*/*"):
        for copy in range(10):
            (folder / "11320" / path.name.replace("s1_", f"s1_{copy}")).hardlink_to(path)
    for size in ("50", "1132", "11320"):
        settings = ["--set=accent=us", "--set=epochs=1", "--set=start=none"]
        cost = measure(
            TONGUESYNTH,
            "train",
            "mngu0",
            "--corpus",
            folder / size,
            "--out",
            folder / "run",
            *settings,
            poll=0.5,
        )
        yield f"`train mngu0`, {size} utterances", cost.seconds, cost.megabytes
        shutil.rmtree(folder / "run")
    for size in ("50", "1132"):
        cost = measure(TONGUESYNTH, "register", folder / size, "-o", folder / "fitted/{name}.csv", poll=0.5)
        yield f"`register`, {size} utterances", cost.seconds, cost.megabytes


def other_commands(folder: Path, shared: Path):
    commands = {
        "train demo": ["--out", folder / "demo"],
        "register": [shared / "data/ema/hprc/F01_B01_S01_R01_N.mat", "-o", folder / "f01.csv"],
        "shape build": [shared / "data/tongue-meshes", "-o", folder / "shape.npz"],
    }
    for name, arguments in commands.items():
        cost = measure(TONGUESYNTH, *name.split(), *arguments)
        yield f"`{name}`", cost.seconds, cost.megabytes


PARTS = {
    "peers": (against_peers, ["system", "Hz", "word, s", "sentence, s", "chapter, x real time", "MB"]),
    "commands": (command_line, ["from a cold start, s", *SIZES, "MB at the longest"]),
    "warm": (warm, ["ms", *SIZES]),
    "hour": (an_hour, ["minutes of speech", "s", "MB"]),
    "other": (other_commands, ["command", "s", "MB"]),
    "corpora": (corpora, ["command", "s", "MB"]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS)
    parser.add_argument("--shared", type=Path, default=Path("../shared"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in options.only or PARTS:
            rows, header = PARTS[name]
            table(name, header, rows(Path(folder), options.shared))


if __name__ == "__main__":
    main()
