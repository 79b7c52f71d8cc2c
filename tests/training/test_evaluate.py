"""`evaluate`, and recognising what a model has seen, on real recordings."""

import csv
import json
import shutil

import numpy as np
import soundfile

from synth.audio.files import resample
from synth.corpora.signatures import read_seen, recognised, sound_signature
from synth.training.run import train
from synth.voices.kinds import locate_voice


def renamed(data, folder, *names):
    """slt's recordings at another rate and level, with more silence, as MP3 and under other names."""
    folder.mkdir()
    prompts = (data / "arctic/slt/etc/txt.done.data").read_text().splitlines()
    texts = {line.split()[1]: line.split('"')[1] for line in prompts}
    for number, name in enumerate(names):
        samples, rate = soundfile.read(data / f"arctic/slt/wav/arctic_{name}.flac", dtype="float32")
        soundfile.write(folder / f"={number}.mp3", np.pad(0.5 * resample(samples, rate, 22050), 3000), 22050)
        (folder / f"={number}.txt").write_text(texts[f"arctic_{name}"])
    return folder


def test_the_built_in_voices_know_their_training_recordings_and_no_others(data):
    takes = ("slt/wav/arctic_b0473", "slt/wav/arctic_b0474", "bdl/wav/arctic_a0001", "bdl/wav/arctic_a0593")
    signatures = {
        at: sound_signature(*soundfile.read(data / f"arctic/{take}.flac")) for at, take in enumerate(takes)
    }
    known = [recognised("voice", signatures, read_seen(locate_voice(name))) for name in ("slt", "bdl")]
    assert known == [[0], [0, 2]]


def test_evaluate_scores_only_what_the_voice_has_not_seen(cli, data, tmp_path):
    corpus = renamed(data, tmp_path / "corpus", "a0001", "a0002", "b0538", "b0539")
    status, printed, _ = cli(
        "evaluate", "--corpus", corpus, "--voice", "slt", "--out", tmp_path / "out", "--jobs", 1
    )
    metrics = json.loads((tmp_path / "out/metrics.json").read_bytes())
    assert (status, metrics["seen"], "2 held-out" in printed) == (0, {"voice": ["=0", "=1"]}, True)
    rows = list(csv.DictReader((tmp_path / "out/scores.csv").read_text("utf-8").splitlines()))
    assert [(row["utterance"], row["system"]) for row in rows] == [
        (name, system) for system in ("model", "phone_mean", "mean") for name in ("'=2", "'=3")
    ]
    status, _, error = cli(
        "evaluate",
        "--corpus",
        corpus,
        "--motion",
        locate_voice("slt").parents[1] / "motion",
        "--out",
        tmp_path / "b",
        "--jobs",
        1,
    )
    assert status == 1 and "EMA" in error


def test_what_the_starting_weights_have_seen_is_not_scored_as_held_out(data, tmp_path):
    corpus = renamed(data, tmp_path / "corpus", "a0001", "a0002", "a0003", "a0004")
    changes = ["epochs=1", "vocoder=plain", "refine=false"]
    metrics = train("voice", corpus, tmp_path / "run", changes=changes, jobs=1)
    assert (metrics["voice"], metrics["seen"]) == ({}, {"voice": ["=3"]})
    assert "voice.start=none" in (tmp_path / "run/voice/README.md").read_text("utf-8")


def test_the_built_in_motion_is_scored_on_a_real_speaker_with_no_recipe(cli, data, tmp_path):
    (tmp_path / "corpus").mkdir()
    shutil.copy(next(data.glob("ema/hprc/F01*.mat")), tmp_path / "corpus")
    assert cli("evaluate", "--corpus", tmp_path / "corpus", "--out", tmp_path / "out", "--jobs", 1)[0] == 0
    metrics = json.loads((tmp_path / "out/metrics.json").read_bytes())
    assert metrics["motion"]["T1_z_r"]["mean"] > 0.5
    assert metrics["motion"]["T1_mm"]["ci"] is None and metrics["baselines"]["motion"] == {}
