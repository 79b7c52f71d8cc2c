"""Each corpus recipe, end to end, on a small corpus in its own layout with faults in it."""

import json
from dataclasses import replace

import numpy as np
import pytest

from synth import Synthesizer
from synth.audio.analysis import analyse
from synth.corpora.corpus import load_audio
from synth.corpora.layouts import find_utterances
from synth.motion import Motion
from synth.voices.kinds import load_voice
from tests.corpora import native
from tests.corpora.native import put, takes, with_dropout
from tests.docs.pages import files

SMALL_VOICE = ["voice.epochs=1", "voice.width=16", "voice.depth=1"]


@pytest.fixture
def train(cli, tmp_path):
    def run(recipe, *changes):
        options = [
            part
            for change in ("motion.epochs=8", "motion.learning_rate=0.012", *changes)
            for part in ("--set", change)
        ]
        status, _, errors = cli(
            "train", recipe, "--corpus", tmp_path, "--out", tmp_path / "run", "--jobs", 1, *options
        )
        assert status == 0, errors
        return json.loads((tmp_path / "run/metrics.json").read_text())

    return run


def assert_moves_like(folder, take):
    """On an unseen sentence, the tongue must beat its mean position and the model it started from."""
    speech = take.timeline.mask(len(take.positions))
    truth = take.positions[speech, :3, 1:]
    trained, start = (
        Motion.load(motion).move(take.timeline).coils().select(native.COILS[:3])[speech, :, 1:]
        for motion in (folder / "run/motion", None)
    )
    guesses = trained, truth.mean(0), start - start.mean(0) + truth.mean(0)
    error, *baselines = (np.linalg.norm(guess - truth, axis=2).mean() for guess in guesses)
    assert error < 0.6 * min(baselines)


def test_mngu0(train, tmp_path):
    *recorded, unseen = takes(13, "gb")
    native.write_mngu0(tmp_path, recorded)
    (tmp_path / "mngu0_s1_ema_basic_1.1.0/mngu0_s1_0002.ema").unlink()
    left_out = train("mngu0", "voice.epochs=3")["left_out"]
    assert {kind: list(names) for kind, names in left_out.items()} == {"motion": ["mngu0_s1_0002"]}
    assert_moves_like(tmp_path, unseen)

    def distortion(voice):
        made = voice.model.generate(voice.context(unseen.timeline), unseen.timeline.frames())["spectrum"]
        heard = analyse(unseen.audio, native.RATE, (70, 300))["spectrum"]
        return np.linalg.norm(made - heard, axis=1)[unseen.timeline.mask(len(heard))].mean()

    assert distortion(load_voice(tmp_path / "run/voice")) < 0.6 * distortion(load_voice("slt"))


def test_mocha(train, tmp_path):
    *recorded, unseen = takes(13, "gb")
    native.write_mocha(tmp_path, recorded[:2], "fsew0")
    native.write_mocha(tmp_path, recorded, "msak0")
    put(tmp_path / "msak0_003.ema", (tmp_path / "msak0_003.ema").read_bytes()[:5000])
    put(tmp_path / "msak0_004.wav", recorded[3].audio * 0)
    for suffix in ("ema", "wav", "lab"):
        (tmp_path / f"msak0_005.{suffix}").rename(tmp_path / f"msak0_118.{suffix}")
    left_out = train("mocha", "speaker=msak0", *SMALL_VOICE)["left_out"]
    assert set(left_out["motion"]) == {"msak0_003", "msak0_118"}
    assert set(left_out["voice"]) == {"msak0_004", "msak0_118"}
    assert_moves_like(tmp_path, unseen)
    speech = Synthesizer(voice=tmp_path / "run/voice", motion=tmp_path / "run/motion").say("Go.")
    assert [phone.label for phone in speech.phones if phone.label] == ["ɡ", "əʊ"]


def test_hprc(train, tmp_path):
    *recorded, unseen = takes(13)
    recorded[1] = with_dropout(recorded[1], "T1", 0.7)
    recorded[2] = replace(recorded[2], timeline=replace(recorded[2].timeline, text="We sell lemons in May."))
    native.write_hprc(tmp_path, recorded, "M02")
    put(tmp_path / "M02/data/M02_B01_S13_R01_N.mat", b"MATLAB 5.0")
    put(tmp_path / "M02/M02_palate.mat", b"not an utterance")
    left_out = train("hprc", *SMALL_VOICE)["left_out"]
    assert {name[8:11] for name in left_out["motion"]} == {"S02", "S03", "S13"}
    assert {name[8:11] for name in left_out["voice"]} == {"S03", "S13"}
    assert_moves_like(tmp_path, unseen)


def test_usc_timit(train, tmp_path):
    *recorded, unseen = takes(16)
    recorded[6] = with_dropout(recorded[6], "T3", 0.7)
    native.write_usc_timit(tmp_path, recorded)
    put(tmp_path / "USC-TIMIT/MRI/Data/F1/wav/usctimit_mri_f1_001_005.wav", recorded[0].audio)
    metrics = train("usc-timit", *SMALL_VOICE)
    assert {kind: list(names) for kind, names in metrics["left_out"].items()} == {
        "motion": ["usctimit_ema_f1_006_010_2"]
    }
    assert sum(map(len, metrics["split"].values())) == 15
    assert_moves_like(tmp_path, unseen)


def test_the_documented_recipe_trains_motion_from_coils_and_labels_alone(train, tmp_path):
    *recorded, unseen = takes(13)
    native.write_own(tmp_path, recorded)
    (tmp_path / "labels/take3.TextGrid").unlink()
    recipe = put(tmp_path / "ours.toml", files("docs/train-on-a-corpus.md")["ours.toml"])
    (tmp_path / "labels/take4.TextGrid").write_text("Notes to self")
    metrics = train(recipe)
    assert set(metrics["left_out"]["motion"]) == {"take3", "take4"} and "voice" not in metrics
    assert "adapted from" in (tmp_path / "run/motion/README.md").read_text("utf-8").lower()
    assert_moves_like(tmp_path, unseen)


def test_ljspeech_without_labels_is_aligned_from_its_text(train, tmp_path, data):
    real = find_utterances(data / "arctic/bdl", "folder")[-6:]
    texts = [*(one.text for one in real[:5]), "We sell lemons in May."]
    native.write_ljspeech(tmp_path, [(text, load_audio(one)) for text, one in zip(texts, real, strict=True)])
    metrics = train("voice", *SMALL_VOICE)
    assert [name for names in metrics["left_out"].values() for name in names] == ["LJ001-0006"]
    assert len(Synthesizer(voice=tmp_path / "run/voice").say("Go.").audio)
