from concurrent.futures import ThreadPoolExecutor
from itertools import islice, pairwise

import numpy as np
import pytest

from articulatory.core.timing import FRAME_RATE
from synth import InputError, Synthesizer
from synth.alignment.sphinx import align
from synth.text.frontend import FrontEnd

SENTENCE = "Because these deer are gregarious, they go about in groups."


@pytest.fixture(scope="module")
def synthesizer():
    return Synthesizer()


def test_speech_has_audio_phones_and_a_tongue_that_moves(synthesizer):
    speech = synthesizer.say("The cat sat.")
    assert [phone.label for phone in speech.phones] == ["", "ð", "ə", "k", "æ", "t", "s", "æ", "t", ""]
    assert [word.label.lower() for word in speech.words] == ["the", "cat", "sat"]
    assert 0.02 < speech.audio.std() < 0.3
    k, vowel = (speech.tongue.vertices((each.start + each.end) / 2) for each in speech.phones[3:5])
    dorsum = speech.tongue.mouth.coils["T3"]
    assert k[dorsum, 2] > vowel[dorsum, 2] + 3


@pytest.mark.parametrize(("voice", "low", "high"), [("slt", 150, 220), ("bdl", 95, 145)])
def test_a_recogniser_hears_the_words_where_the_timeline_has_them(voice, low, high):
    from synth.audio.world import pyworld

    speech = Synthesizer(voice).say(SENTENCE)
    heard = align(speech.audio, speech.sample_rate, FrontEnd("us").transcribe(SENTENCE))
    lags = [one.end - other.end for one, other in zip(heard.words, speech.words, strict=True)]
    assert np.median(np.abs(lags)) < 0.025
    f0, _ = pyworld.dio(speech.audio.astype(float), speech.sample_rate)
    assert low < np.median(f0[f0 > 0]) < high


def test_audio_labels_and_movement_end_together_after_many_sentences(synthesizer):
    speech = synthesizer.say("It is 9:30 now. Really? " * 20, rate=1.37)
    seconds = len(speech.audio) / speech.sample_rate
    assert speech.phones[-1].end == pytest.approx(seconds, abs=1e-9)
    assert len(speech.tongue.pose) == round(seconds * FRAME_RATE)
    assert all(one.end == other.start for one, other in pairwise(speech.phones))
    assert all(speech.words[phone.word].start <= phone.start for phone in speech.phones if phone.label)


def test_sentences_join_without_a_jump(synthesizer):
    first, second = synthesizer.stream("Look. Easy.")
    assert np.abs(first.tongue.vertices(first.duration) - second.tongue.vertices(0)).max() < 0.05


def test_half_the_rate_takes_twice_as_long(synthesizer):
    usual, slow = (synthesizer.say(SENTENCE, rate).words for rate in (1, 0.5))
    assert slow[-1].end - slow[0].start == pytest.approx(2 * (usual[-1].end - usual[0].start), rel=0.01)


@pytest.mark.parametrize("rate", [0, -1, 100, float("nan")])
def test_an_impossible_rate_is_refused(synthesizer, rate):
    with pytest.raises(InputError, match="rate"):
        synthesizer.stream("Hello.", rate)


def test_streaming_speaks_only_a_little_ahead_of_its_reader(monkeypatch):
    synthesizer, spoken = Synthesizer(), []
    speak = synthesizer.voice.speak
    monkeypatch.setattr(synthesizer.voice, "speak", lambda each, rate: spoken.append(each) or speak(each))
    assert len(list(islice(synthesizer.stream("Go on. " * 500), 3))) == 3
    assert len(spoken) < 25


def test_threads_get_what_one_caller_gets(synthesizer):
    texts = [f"Number {number} is next." for number in range(6)]
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(synthesizer.say, texts))
    for text, speech in zip(texts, together, strict=True):
        alone = synthesizer.say(text)
        assert np.array_equal(alone.audio, speech.audio)
        assert np.array_equal(alone.tongue.pose, speech.tongue.pose)


def test_a_long_timeline_moves_the_same_in_passages_as_whole(synthesizer, monkeypatch):
    timeline = synthesizer.say(f"{SENTENCE} " * 8).timeline
    in_passages = synthesizer.motion.predict(timeline).coils().positions
    monkeypatch.setattr("synth.motion.PASSAGE", 10_000)
    assert np.abs(synthesizer.motion.predict(timeline).coils().positions - in_passages).max() < 0.5


def test_anatomy_may_be_named_numbered_or_read_from_a_result(tmp_path):
    named = Synthesizer(anatomy="length=1.5").say("Tea.")
    named.save(tmp_path / "other.npz")
    for anatomy in ("0, 1.5", [0, 1.5], tmp_path / "other.npz"):
        assert np.allclose(
            Synthesizer(anatomy=anatomy).say("Tea.").tongue.vertices(0.2), named.tongue.vertices(0.2)
        )
    assert np.abs(Synthesizer().say("Tea.").tongue.vertices(0.2) - named.tongue.vertices(0.2)).max() > 1


@pytest.mark.parametrize("anatomy", ["missing.npz", "9", "nan", "colour=1", [0] * 99])
def test_an_impossible_anatomy_is_refused(anatomy):
    with pytest.raises(InputError, match="anatomy"):
        Synthesizer(anatomy=anatomy)


def test_the_tongue_keeps_still_in_long_silences_and_moves_as_without_them(synthesizer):
    timeline = synthesizer.say("Look, easy.").timeline
    extra = np.cumsum([0.5 * (phone.label == "") for phone in timeline.phones])
    ends = np.array([phone.end for phone in timeline.phones])
    short, long = (synthesizer.motion.move(timeline.timed(ends + factor * extra)) for factor in (1, 9))
    for word, shift in zip(timeline.timed(ends + extra).words, (4, 8), strict=True):
        assert np.abs(long.vertices(word.start + shift + 0.1) - short.vertices(word.start + 0.1)).max() < 0.01
    assert np.ptp(long.coils().positions[-FRAME_RATE:], axis=0).max() < 0.01
    assert np.abs(long.vertices(99) - long.vertices(0)).max() < 1.5
