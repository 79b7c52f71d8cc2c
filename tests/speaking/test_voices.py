"""What every kind of voice must do, measured in its audio."""

import os
import sys
from pathlib import Path

import numpy as np
import pytest
from praatio import textgrid

from benchmarks.teaching import EMPHASES, boundary_errors, emphasis, lone_sound, question_rise
from synth import EnvironmentFault, InputError, Synthesizer, hub
from synth.alignment.sphinx import align
from synth.text.frontend import FrontEnd
from synth.voices import psola
from synth.voices.languages import voice_for


def opened(name):
    synthesizer = Synthesizer(name)
    try:
        assert synthesizer.voice
    except EnvironmentFault as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"needs the voice {name}: {error}")
    return synthesizer


@pytest.fixture(scope="module", params=["slt", "af_heart", "en_US-ljspeech-medium"])
def synthesizer(request):
    return opened(request.param)


def labels(speech):
    return " ".join(phone.label for phone in speech.timeline.spoken())


@pytest.mark.parametrize(("sound", "seconds"), [("z", 0.5), ("d", 0.5), ("ɑːː", 1), ("f", 0.5)])
def test_a_lone_sound_is_held_audible_and_voiced_if_it_should_be(synthesizer, sound, seconds):
    length, level, voiced = lone_sound(synthesizer, sound)
    assert length == pytest.approx(seconds, abs=0.01)
    assert -30 < level < -15
    assert voiced < 0.2 if sound == "f" else voiced > 0.8


def test_a_question_rises_and_emphasis_is_heard(synthesizer):
    assert question_rise(synthesizer, "She is coming home") > 3
    longer, higher, louder = np.median([emphasis(synthesizer, text) for text in EMPHASES[:5]], axis=0)
    assert longer > 1.15 and higher > 2 and louder > 1


def test_a_break_is_a_silence_of_its_length(synthesizer):
    speech = synthesizer.say('Go <break time="700ms"/> on.')
    first, second = speech.words
    assert second.start - first.end == pytest.approx(0.7, abs=0.006)
    assert len(speech.audio) == round(speech.duration * speech.sample_rate)
    middle = speech.audio[round((first.end + 0.2) * speech.sample_rate) :][: speech.sample_rate // 4]
    assert middle.std() < 0.05 * speech.audio.std()


def test_a_prosody_rate_slows_only_its_words(synthesizer):
    usual, slow = (
        np.array([word.end - word.start for word in synthesizer.say(text).words])
        for text in ("Please speak slowly now", 'Please <prosody rate="50%">speak slowly</prosody> now')
    )
    assert slow / usual == pytest.approx([1, 2, 2, 1], rel=0.15)


def test_given_durations_are_heard(synthesizer):
    assert np.median(boundary_errors(synthesizer, "She took the last bus home.", 0)) < 0.021


def test_any_voice_gives_british_phones_and_unfolded_ipa(synthesizer):
    speech = synthesizer.using(accent="gb").say("The first car, /ɬɑ/.")
    assert labels(speech) == "ð ə f ɜ s t k ɑ ɬ ɑ"
    assert "/l/ for /ɬ/" in speech.notices[0]


def test_an_edited_textgrid_is_spoken_as_edited(cli, tmp_path):
    first, edited, again = (tmp_path / f"{name}.TextGrid" for name in "abc")
    assert cli("say", "The ship is here.", "--accent", "gb", "-o", first)[0] == 0
    edited.write_text(first.read_text("utf-8").replace('"ʃ"', '"x"'), "utf-8")
    assert cli("say", "--labels", edited, "-o", again)[0] == 0
    given, made = (
        textgrid.openTextgrid(str(path), False).getTier("phones").entries for path in (edited, again)
    )
    assert made == given and {"x", "ɪə"} < {entry.label for entry in made}


def test_kokoro_is_heard_where_its_timeline_says_and_needs_no_torch_or_espeak(monkeypatch):
    monkeypatch.setitem(sys.modules, "piper", None)
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.setenv("PATH", "")
    text = "Pick the first ticket, then go back."
    speech = opened("bm_george").say(text)
    heard = align(speech.audio, speech.sample_rate, FrontEnd("gb").transcribe(text))
    lags = [one.end - other.end for one, other in zip(heard.words, speech.words, strict=True)]
    assert np.median(np.abs(lags)) < 0.025
    assert "ɜ" in labels(speech)


def test_a_language_chooses_its_voice_and_a_voice_refuses_one_that_it_lacks():
    opened("ef_dora")
    assert voice_for("pt-br") == "pf_dora"
    assert labels(Synthesizer(language="es").say("Ajo.")) == "a x o"
    with pytest.raises(InputError, match=r"not es.*ef_dora"):
        Synthesizer("slt", language="es").say("Hola.")


def test_without_a_network_the_message_says_what_to_fetch_and_where_to_put_it(monkeypatch, tmp_path):
    monkeypatch.setenv("TONGUESYNTH_MODELS", str(tmp_path))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    with pytest.raises(EnvironmentFault) as fault:
        Synthesizer("af_heart").say("Hi.")
    places = [Path(line.strip(" ->")) for line in str(fault.value).splitlines() if line.startswith("    ->")]
    assert [place.name for place in places] == ["af_heart.bin", "model.onnx", "tokenizer.json"]
    places[0].parent.mkdir(parents=True)
    places[0].touch()
    assert hub.fetch("onnx-community/Kokoro-82M-v1.0-ONNX", "voices/af_heart.bin") == places[0]


def test_psola_leaves_unchanged_speech_as_it_was():
    speech = Synthesizer().say("Six long days.")
    times = [0, speech.duration]
    track = psola.track_pitch(speech.audio, speech.sample_rate)
    assert (
        np.abs(psola.warp(speech.audio, speech.sample_rate, times, times, track) - speech.audio).max() < 1e-3
    )


def test_kokoros_kept_stages_sound_the_same_and_are_made_again_if_cut(tmp_path, monkeypatch):
    from synth import hub
    from synth.voices.catalogue import KOKORO, KOKORO_FILES
    from synth.voices.kokoro_network import KokoroNetwork

    if not (model := hub.find(KOKORO, KOKORO_FILES[0])):
        pytest.skip("Kokoro has not been fetched")
    monkeypatch.setenv("TONGUESYNTH_MODELS", str(tmp_path))

    def steps():
        return KokoroNetwork(model)("encode", np.array([[0, 50, 83, 0]]), np.full((1, 256), 0.1, "f4"))[0]

    first = steps()
    (weights,) = tmp_path.rglob("encode.weights")
    made = weights.stat()
    assert np.array_equal(steps(), first) and weights.stat().st_mtime_ns == made.st_mtime_ns
    weights.write_bytes(weights.read_bytes()[:1000])
    assert np.array_equal(steps(), first) and weights.stat().st_size == made.st_size
