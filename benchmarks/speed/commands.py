"""Each command from a cold start."""

import shutil

from articulatory.render.formats import suffixes
from benchmarks.measuring import TONGUESYNTH, measure, median_cost
from benchmarks.peers import piper_voice
from benchmarks.speed.inputs import LINES, TEXTS, Inputs, length

HEADER = ["from a cold start", "sentence, s", "long input", "x real time", "MB"]
OTHER_HEADER = ["command", "s", "MB"]
FIGURES = (".png", ".svg")  # hold one sentence


def row(name: str, arguments, audio, long: str | None = "chapter"):
    """`arguments` and `audio`, whose length is the real time, are functions of the size."""
    short = median_cost(TONGUESYNTH, *arguments("sentence"))
    if long is None:
        return f"`{name}`", short.seconds, "", "", short.megabytes
    cost = measure(TONGUESYNTH, *arguments(long))
    return f"`{name}`", short.seconds, long, length(audio(long)) / cost.seconds, cost.megabytes


def say(inputs: Inputs):
    def say_row(name, suffix, *options, long="chapter"):
        out = inputs.folder / f"out{suffix}"
        return row(name, lambda size: ["say", TEXTS[size], "-o", out, *options], inputs.spoken.get, long)

    for suffix in suffixes():
        long = None if suffix in FIGURES else "paragraph" if suffix == ".mp4" else "chapter"
        yield say_row(f"say -o {suffix}", suffix, long=long)
    yield say_row("say --head -o .glb", ".glb", "--head", inputs.avatar)
    yield say_row("say --anatomy -o .npz", ".npz", "--anatomy=size=1")
    wav, out = inputs.folder / "out.wav", ["-o", inputs.folder / "out.npz"]
    piper = ["--voice", piper_voice("ljspeech"), "-o", wav, *out]
    yield row("say --voice PIPER", lambda size: ["say", TEXTS[size], *piper], lambda _: wav, "paragraph")
    labels = {size: path.with_suffix(".TextGrid") for size, path in inputs.spoken.items()}
    yield row("say --labels", lambda size: ["say", "--labels", labels[size], *out], inputs.spoken.get)


def animate(inputs: Inputs):
    out, spoken, recorded = ["-o", inputs.folder / "out.npz"], inputs.spoken, inputs.recorded
    yield row(
        "animate --labels",
        lambda size: ["animate", spoken[size], "--labels", spoken[size].with_suffix(".TextGrid"), *out],
        spoken.get,
    )
    ways = {"animate --text": [], "animate --text --listen": ["--listen"], "animate": None}
    for name, options in ways.items():

        def arguments(size, options=options):
            text = [] if options is None else ["--text", recorded[size].text, *options]
            return ["animate", recorded[size].wav, *text, *out]

        yield row(name, arguments, lambda size: recorded[size].wav)


def timed(name: str, *arguments):
    cost = measure(TONGUESYNTH, *arguments, poll=0.2)
    return name, cost.seconds, cost.megabytes


def others(inputs: Inputs):
    folder, data = inputs.folder, inputs.shared / "data"
    take, tracings = data / "ema/hprc/F01_B01_S01_R01_N.mat", data / "ultrasound/it01-tongue-cart.tsv"
    hour, lines = folder / "hour.txt", folder / "lines.txt"
    hour.write_text("\n\n".join(LINES * 26))
    lines.write_text("\n".join(LINES))
    yield timed("`say -o .wav`, an hour", "say", "-f", hour, "-o", folder / "hour.wav")
    each = ["--each-line", "-o", folder / "lines/{name}.html"]
    yield timed("`say --each-line -o .html`, 50 lines", "say", "-f", lines, *each)
    yield timed("`register`, one real sentence", "register", take, "-o", folder / "take.csv")
    yield timed("`contour reconstruct`, the same", "contour", "reconstruct", take, "-o", folder / "take.npz")
    yield timed("`contour train`, one speaker", "contour", "train", tracings, "-o", folder / "contour.npz")
    yield timed(
        "`shape build`, 143 meshes", "shape", "build", data / "tongue-meshes", "-o", folder / "shape.npz"
    )
    yield timed(
        "`mri extract`, 7 simulated scans", "mri", "extract", inputs.scans(7), "-o", folder / "meshes"
    )
    yield timed("`train demo`", "train", "demo", "--out", folder / "demo")


def corpora(inputs: Inputs, sizes=(113, 1132)):
    """One epoch each, since the time of more is a multiple and the memory the same."""
    run = inputs.folder / "run"
    for size in sizes:
        corpus = ["--corpus", inputs.stand_in(size), "--set=accent=us"]
        settings = ["--set=epochs=1", "--set=start=none"]
        yield timed(f"`train mngu0`, {size} utterances", "train", "mngu0", *corpus, "--out", run, *settings)
        scored = ["--motion", run / "motion", "--recipe", "mngu0", "--out", run / "scores"]
        yield timed("`evaluate` of its motion", "evaluate", *corpus, *scored)
        yield timed(f"`register`, {size} utterances", "register", corpus[1], "-o", run / "fitted/{name}.csv")
        shutil.rmtree(run)
