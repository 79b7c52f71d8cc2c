import json
import os

import numpy as np
import pytest

from articulatory.core.errors import InputError
from benchmarks.peers import piper_voice
from synth.alignment.sphinx import align
from synth.text.frontend import FrontEnd
from synth.voices.piper import PiperVoice


@pytest.fixture(scope="module")
def paths():
    try:
        return {name: piper_voice(name) for name in ("ljspeech", "cori")}
    except OSError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"needs two voices from rhasspy/piper-voices ({error})")


@pytest.fixture(scope="module")
def voice(paths):
    return PiperVoice(paths["ljspeech"])


def with_settings(source, folder, **changes):
    (folder / "other.onnx").symlink_to(source)
    settings = json.loads(source.with_suffix(".onnx.json").read_bytes()) | changes
    (folder / "other.onnx.json").write_text(json.dumps(settings))
    return folder / "other.onnx"


@pytest.mark.parametrize(("name", "accent"), [("ljspeech", "us"), ("cori", "gb")])
def test_the_audio_says_the_text_at_the_times_of_the_timeline(paths, name, accent):
    voice = PiperVoice(paths[name])
    (sentence,) = voice.sentences("Dr. Lee paid $3 for a ticket.")
    audio, timeline = voice.speak(sentence)
    assert (
        " ".join(word.label.lower() for word in timeline.words)
        == "doctor lee paid three dollars for a ticket"
    )
    assert len(audio) * 200 == timeline.frames().sum() * voice.sample_rate
    assert timeline.phones[0].label == timeline.phones[-1].label == ""
    heard = align(audio, voice.sample_rate, FrontEnd(accent).transcribe(sentence.text))
    assert (
        np.median([abs(a.start - b.start) for a, b in zip(heard.words, timeline.words, strict=True)]) < 0.02
    )


@pytest.mark.parametrize("rate", [0.25, 0.5, 1.5, 3])
def test_the_rate_changes_the_length(voice, rate):
    (sentence,) = voice.sentences("The children are playing in the garden behind the house.")
    usual, changed = (voice.speak(sentence, rate=pace)[1].words for pace in (1, rate))
    ratio = (usual[-1].end - usual[0].start) / (changed[-1].end - changed[0].start)
    assert ratio == pytest.approx(rate, rel=0.2)


def test_the_same_text_gives_the_same_sound(voice):
    first, _, again = (
        voice.speak(sentence)[0] for sentence in voice.sentences("Hello there. No. Hello there.")
    )
    assert np.array_equal(first, again)


def test_the_lexicon_changes_what_is_said(voice, tmp_path):
    (tmp_path / "words.txt").write_text("gif\tʃˈuʃu\n", encoding="utf-8")
    (sentence,) = voice.sentences("Send me the gifs, or one gif.", tmp_path / "words.txt")
    audio, timeline = voice.speak(sentence)
    assert [phone.label for phone in timeline.phones if phone.word == 3] == list("ʃuʃuz")
    align(audio, voice.sample_rate, FrontEnd().transcribe("Send me the shoe shoes, or one shoe shoe."))


def test_another_language_keeps_its_own_phones(paths, tmp_path):
    voice = PiperVoice(with_settings(paths["ljspeech"], tmp_path, espeak={"voice": "de"}))
    first, second = voice.sentences("Ich möchte Bücher. Guten Tag!")
    _, timeline = voice.speak(first)
    assert [word.label for word in timeline.words] == ["Ich", "möchte", "Bücher"]
    assert {"ç", "œ"} <= {phone.label for phone in timeline.phones}
    assert second.text == "Guten Tag!"


def test_a_broken_voice_is_named_with_its_cause(paths, tmp_path):
    model, settings = tmp_path / "a.onnx", tmp_path / "a.onnx.json"
    model.write_text("version https://git-lfs.github.com/spec/v1")
    with pytest.raises(InputError, match=r"also needs a\.onnx\.json"):
        PiperVoice(model)
    settings.write_text("{}")
    with pytest.raises(InputError, match=r"a\.onnx\.json: damaged"):
        PiperVoice(model)
    settings.write_bytes(paths["ljspeech"].with_suffix(".onnx.json").read_bytes())
    with pytest.raises(InputError, match=r"a\.onnx: damaged"):
        PiperVoice(model)
    with pytest.raises(InputError, match="no voice 'nowhere'"):
        PiperVoice(with_settings(paths["ljspeech"], tmp_path, espeak={"voice": "nowhere"}))
