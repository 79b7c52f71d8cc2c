import re
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from articulatory.core.errors import InputError
from articulatory.core.files import read_arrays
from articulatory.core.timeline import Spoken
from benchmarks.alignment import boundary_errors
from benchmarks.mismatch import noisy
from synth.alignment import windows
from synth.alignment.acoustic_model import MODEL
from synth.alignment.convert_model import convert
from synth.alignment.mfcc import features, log_mel, mel_power
from synth.alignment.sphinx import align
from synth.audio.files import read_audio, resample
from synth.corpora.layouts import find_utterances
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
    monkeypatch.setattr(windows, "WINDOW", 400)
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
    monkeypatch.setattr(windows, "WINDOW", 400)
    text = f"{TEXTS[3]} Such huge cheese sauce. {TEXTS[4]}"
    with pytest.raises(InputError, match="cheese"):
        align(np.concatenate([slt[3], slt[5], slt[4]]), 16000, say(text))


@pytest.mark.parametrize(
    ("samples", "cause"),
    [
        (np.zeros(16000), "silent"),
        (np.arange(9) / 9, "too short"),
        (np.sin(np.arange(16000)), "does not match"),
        (np.random.default_rng(0).normal(0, 0.1, 48000), "does not match"),
    ],
)
def test_audio_without_speech_is_an_error(samples, cause):
    with pytest.raises(InputError, match=cause):
        align(samples, 16000, say("Good morning."))


@pytest.fixture(scope="module")
def reading(data):
    """Sentences of another speaker: each one's samples, words, and the times at which they start."""
    sentences = []
    for utterance in find_utterances(data / "arctic/bdl", "folder")[200:218]:
        samples, spoken = read_audio(utterance.audio)[0], say(utterance.text)
        sentences.append((samples, spoken, starts(align(samples, 16000, spoken))))
    return sentences


def joined(parts):
    offsets = np.cumsum([0, *(len(samples) / 16000 for samples, _, _ in parts)])
    return (
        np.concatenate([samples for samples, _, _ in parts]),
        [word for _, spoken, _ in parts for word in spoken],
        np.concatenate([np.add(times, offset) for (*_, times), offset in zip(parts, offsets, strict=False)]),
    )


def tune(seconds):
    """Plucked chords."""
    time, random = np.arange(4000) / 16000, np.random.default_rng(0)
    notes = 110 * 2 ** (random.choice([0, 3, 5, 7, 10, 12, 15, 19], (4 * seconds, 3, 1, 1)) / 12)
    partials = np.arange(1, 9)[:, None]
    sound = np.sin(2 * np.pi * notes * partials * time) / partials * np.exp(-4 * time)
    return sound.sum(axis=(1, 2)).ravel() / 30, [], []


def test_music_before_and_between_sentences_holds_no_words(reading):
    samples, spoken, truth = joined([tune(25), *reading[:3], tune(20), *reading[3:6]])
    assert np.percentile(abs(starts(align(samples, 16000, spoken)) - truth), 95) < 0.06


def test_a_long_reading_in_noise_keeps_its_place(reading):
    samples, spoken, truth = joined(reading)
    assert abs(starts(align(*noisy(samples, 16000, 10), spoken)) - truth).max() < 0.5


@pytest.mark.parametrize("lacking", ["text", "speech"])
def test_a_missing_paragraph_is_named_and_can_be_passed_over(reading, lacking):
    paragraph = [
        (samples, [], []) if lacking == "text" else (samples[:0], spoken, times * np.nan)
        for samples, spoken, times in reading[6:13]
    ]
    samples, spoken, truth = joined([*reading[:6], *paragraph, *reading[13:]])
    with pytest.raises(InputError, match="does not match") as refusal:
        align(samples, 16000, spoken)
    gap = len(joined(reading[:6])[0]) / 16000
    assert float(re.search(r"\d+\.\d", str(refusal.value))[0]) == pytest.approx(gap, abs=4)
    timeline = align(samples, 16000, spoken, check=False)
    np.testing.assert_allclose(starts(timeline)[-25:], truth[-25:], atol=0.15)
    assert timeline.frames().min() >= 1


def test_words_that_were_not_said_at_the_start_keep_a_frame_each(reading):
    unsaid = [word for _, spoken, _ in reading[:6] for word in spoken]
    samples, spoken, _ = joined(reading[6:15])
    timeline = align(samples, 16000, unsaid + spoken, check=False)
    assert min(phone.end - phone.start for phone in timeline.phones) == pytest.approx(0.005)


def test_a_slip_in_a_long_reading_is_only_warned_of(reading, caplog):
    samples, spoken, _ = joined(reading)
    align(samples, 16000, spoken)
    assert not caplog.text
    align(samples, 16000, spoken[:80] + say("huge") + spoken[80:])
    assert re.search("may not match .* huge", caplog.text)


def test_a_much_shorter_vocal_tract_gives_the_same_times(slt, plain):
    np.testing.assert_allclose(starts(align(slt[3], 20000, say(TEXTS[3]))) * 1.25, starts(plain), atol=0.05)


def test_the_cepstra_are_those_of_pocketsphinx(slt, tmp_path):
    pocketsphinx, pcm = pytest.importorskip("pocketsphinx"), np.int16(slt[3] * 2**15)
    decoder = pocketsphinx.Decoder(lm=None, dict=None, loglevel="FATAL", mfclogdir=str(tmp_path))
    decoder.add_allphone_file("free")
    decoder.activate_search("free")
    decoder.start_utt()
    decoder.process_raw(pcm.tobytes(), full_utt=True)
    decoder.end_utt()
    theirs = np.fromfile(next(tmp_path.glob("*.mfc")), ">f4")[1:].reshape(-1, 13)
    ours = features(log_mel(mel_power(np.float32(pcm), 160)))[0].T
    np.testing.assert_allclose(ours[:300], theirs[:300], atol=0.01)


def test_the_built_in_model_is_what_its_script_makes():
    made = convert(Path(pytest.importorskip("pocketsphinx").get_model_path("en-us/en-us")))
    np.testing.assert_equal(read_arrays(MODEL), made)


def test_results_do_not_depend_on_other_calls_or_threads(slt, plain):
    with ThreadPoolExecutor(2) as pool:
        found = list(pool.map(lambda n: align(slt[n], 16000, say(TEXTS[n]), TEXTS[n]), (5, 3, 4, 3)))
    assert found[1] == found[3] == plain
