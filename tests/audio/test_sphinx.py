from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np
import pytest

from articulatory.core.errors import InputError
from articulatory.core.timeline import Spoken
from benchmarks.alignment import boundary_errors
from synth.alignment import sphinx
from synth.alignment.sphinx import align
from synth.audio.files import read_audio, resample
from synth.labels.reader import read_labels
from synth.symbols.ipa import split_ipa
from synth.text.frontend import FrontEnd

TEXTS = {
    3: "For the twentieth time that evening the two men shook hands.",
    4: "Lord, but I'm glad to see you again, Phil.",
    5: "Will we ever forget it.",
}
say = FrontEnd().transcribe


@pytest.fixture(scope="module")
def slt(data):
    return {number: read_audio(data / f"arctic/slt/wav/arctic_a000{number}.flac")[0] for number in TEXTS}


@pytest.fixture(scope="module")
def plain(slt):
    return align(slt[3], 16000, say(TEXTS[3]), TEXTS[3])


def starts(timeline):
    return np.array([word.start for word in timeline.words])


def test_boundaries_lie_near_the_supplied_labels(data, plain):
    errors = boundary_errors(plain, read_labels(data / "arctic/slt/lab/arctic_a0003.lab"))
    assert np.isfinite(errors).mean() > 0.8
    assert np.nanpercentile(abs(errors), 80) < 0.025


def test_the_timeline_covers_the_audio_with_words_and_stress(slt, plain):
    assert (plain.phones[0].start, plain.duration, plain.text) == (0, len(slt[3]) / 16000, TEXTS[3])
    assert all(one.start < one.end == following.start for one, following in pairwise(plain.phones))
    assert [word.label for word in plain.words] == TEXTS[3].rstrip(".").split()
    assert [(phone.label, phone.stress) for phone in plain.phones if phone.word == 3] == [
        ("t", 0), ("aɪ", 1), ("m", 0)
    ]  # fmt: skip


@pytest.mark.parametrize("rate", [8000, 44100])
@pytest.mark.parametrize("noise", [0, 0.0005])
def test_a_quiet_recording_with_long_edges_gives_the_same_times(slt, plain, rate, noise):
    samples = np.pad(resample(slt[3], 16000, rate), 8 * rate) / 20
    samples += np.random.default_rng(0).normal(0.01, noise, len(samples))
    timeline = align(samples, rate, say(TEXTS[3]))
    np.testing.assert_allclose(starts(timeline) - 8, starts(plain), atol=0.07)
    assert timeline.words[-1].end - 8 == pytest.approx(plain.words[-1].end, abs=0.2)


def test_a_recording_that_stops_in_mid_word_leaves_each_phone_a_frame(slt):
    timeline = align(slt[3][: round(2.7 * 16000)], 16000, say(TEXTS[3]), check=False)
    assert timeline.duration == 2.7
    assert timeline.frames().min() >= 1


def test_british_pronunciations_give_the_same_times(slt, plain):
    timeline = align(slt[3], 16000, FrontEnd("gb").transcribe(TEXTS[3]))
    np.testing.assert_allclose(starts(timeline), starts(plain), atol=0.05)


def test_the_variant_that_was_said_is_chosen(slt):
    spoken = say(TEXTS[5])
    spoken[2] = Spoken(spoken[2].word, (split_ipa("ˈɔlweɪz"), split_ipa("ˈɛvɚ"), split_ipa("ˈʃupʃi")))
    assert [phone.label for phone in align(slt[5], 16000, spoken).phones if phone.word == 2] == list("ɛvɚ")


def test_a_long_recording_is_aligned_in_pieces(slt, plain, monkeypatch):
    monkeypatch.setattr(sphinx, "LONGEST_PIECE", 400)
    samples = np.concatenate([slt[4], np.zeros(48000), slt[5], slt[3]])
    timeline = align(samples, 16000, say(" ".join(TEXTS[number] for number in (4, 5, 3))))
    offset = (len(samples) - len(slt[3])) / 16000
    np.testing.assert_allclose(starts(timeline)[-11:] - offset, starts(plain), atol=0.04)
    assert max(timeline.phones, key=lambda phone: phone.end - phone.start).label == ""


@pytest.mark.parametrize(
    "text",
    [
        "A big yellow parrot was sitting on her shoulder.",
        "For the twentieth time that evening.",
        "For the twentieth time that evening three large giraffes shook hands.",
        f"{TEXTS[3]} {TEXTS[4]} {TEXTS[4]} {TEXTS[3]}",
    ],
)
def test_a_wrong_transcript_is_an_error(slt, text):
    with pytest.raises(InputError, match=r"does not match the recording from [\d.]+ to [\d.]+ s"):
        align(slt[3], 16000, say(text))


def test_the_error_quotes_the_wrong_part_of_a_long_text(slt, monkeypatch):
    monkeypatch.setattr(sphinx, "LONGEST_PIECE", 400)
    text = f"{TEXTS[3]} Such huge cheese sauce. {TEXTS[4]}"
    with pytest.raises(InputError, match="cheese"):
        align(np.concatenate([slt[3], slt[5], slt[4]]), 16000, say(text))


@pytest.mark.parametrize(
    ("samples", "cause"),
    [
        (np.zeros(16000), "silent"),
        (np.arange(9) / 9, "too short"),
        (np.sin(np.arange(16000)), "does not match"),
    ],
)
def test_audio_without_speech_is_an_error(samples, cause):
    with pytest.raises(InputError, match=cause):
        align(samples, 16000, say("Good morning."))


def test_results_do_not_depend_on_other_calls_or_threads(slt, plain):
    with ThreadPoolExecutor(2) as pool:
        found = list(pool.map(lambda n: align(slt[n], 16000, say(TEXTS[n]), TEXTS[n]), (5, 3, 4, 3)))
    assert found[1] == found[3] == plain
