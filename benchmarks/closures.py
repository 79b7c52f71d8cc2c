"""Whether the tongue closes while t, d, n, k, g and ŋ are heard, whatever made the sound.

The heard phones come from an aligner that has no part in the timing: it is trained from a flat start on
each source's own audio and words. A closure is the midline of the tip, or of the dorsum, within 1 mm of the
palate. The last columns move the tongue 100 ms late, to show what a fault would look like.

That aligner has habits of its own, so stops between vowels are also compared with the silence in the sound.
"""

import argparse
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from articulatory.core.errors import InputError
from articulatory.core.phones import PAUSE, is_syllabic
from articulatory.core.timeline import Spoken
from articulatory.core.timing import to_frames
from articulatory.shape.contact import clearance
from benchmarks.intelligibility import sentences
from benchmarks.peers import PIPER_VOICES, piper_voice
from synth.alignment.sphinx import align
from synth.alignment.trained import train_aligner
from synth.audio.analysis import analyse, pitch_range
from synth.audio.files import resample
from synth.corpora.corpus import native_audio
from synth.corpora.layouts import find_utterances
from synth.motion import Motion
from synth.text.frontend import FrontEnd
from synth.voices.kinds import load_voice

RATE = 16_000
COIL_OF = dict.fromkeys("tdn", "T1") | dict.fromkeys("kɡŋ", "T3")
SHARING = {"T1": {"t", "d", "n", "l", "tʃ", "dʒ"}, "T3": {"k", "ɡ", "ŋ"}}
REACH = 15  # mm along the midline, around the coil
LATE = 20  # frames


def recorded(corpus):
    """Audio and timelines as `animate --text` makes them."""
    for utterance in corpus:
        samples, rate = native_audio(utterance)
        yield (
            resample(samples, rate, RATE),
            align(samples, rate, FrontEnd().transcribe(utterance.text), check=False),
        )


def synthesized(name, texts):
    voice = load_voice(piper_voice(name) if name in PIPER_VOICES else name)
    for text in texts:
        for sentence in voice.sentences(text, None):
            audio, timeline = voice.speak(sentence, rate=1)
            yield resample(audio, voice.sample_rate, RATE), timeline


def untimed(timeline):
    """The same phones, word by word, so that the second aligner finds its own pauses and times."""
    words = groupby(timeline.phones, lambda phone: phone.word)
    return [Spoken(timeline.words[word], (tuple(phones),)) for word, phones in words if word is not None]


def closed(tongue, coil):
    """(frames,) whether the tongue touches the palate near this coil."""
    base = tongue.mouth.base
    near = np.linalg.norm(base - base[tongue.mouth.coils[coil]], axis=1) < REACH
    midline = abs(base[:, 0] - base[tongue.mouth.coils[coil], 0]) < 2
    return clearance(tongue.mouth, tongue.pose, np.flatnonzero(near & midline)).min(axis=1) <= 1


def centred(track, heard, index):
    """Whether the middle of a closure lies in the phone, or in the cluster that shares it, as in "nd"."""
    sharing = SHARING[COIL_OF[heard[index].label]]
    first = last = index
    while first and heard[first - 1].label in sharing:
        first -= 1
    while last + 1 < len(heard) and heard[last + 1].label in sharing:
        last += 1
    start, stop = to_frames([heard[first].start, heard[last].end])
    middles = np.flatnonzero(np.diff(track, prepend=False, append=False)).reshape(-1, 2).mean(axis=1)
    return ((start <= middles) & (middles <= stop)).any()


def silences(audio, timeline):
    """Each stop between vowels that has a silence: its index, and the frames where that starts and ends."""
    frames = sliding_window_view(np.pad(audio, (80, 400)), 160)[::80] * np.hanning(160)
    level = 10 * np.log10((np.abs(np.fft.rfft(frames))[:, 5:] ** 2).sum(axis=1) + 1e-7)  # above 500 Hz
    phones = timeline.spoken()
    for index, (before, stop, after) in enumerate(zip(phones, phones[1:], phones[2:], strict=False), 1):
        between = is_syllabic(before.label) and is_syllabic(after.label)
        if stop.label in "tdkɡ" and between and (before.end, stop.end) == (stop.start, after.start):
            first, last = to_frames([stop.start - 0.02, stop.end + 0.02])
            dip, vowel = first + level[first:last].argmin(), level[max(first - 10, 0) : first + 2].max()
            if vowel - level[dip] >= 20:
                # From half way down, to 10 dB above the bottom.
                start = dip + 0.5 - np.argmax(level[dip::-1] >= (vowel + level[dip]) / 2)
                yield index, start, dip + np.argmax(level[dip:] >= level[dip] + 10)


def against_silence(audio, timeline, heard, contact):
    """ms by which the timed and heard phones start after the silence, and the contact is centred after it."""
    for index, start, end in silences(audio, timeline):
        phone = timeline.spoken()[index]
        track = contact[COIL_OF[phone.label]]
        middles = np.flatnonzero(np.diff(track, prepend=False, append=False)).reshape(-1, 2).mean(axis=1)
        lag = min(middles - (start + end) / 2, key=abs, default=np.nan)
        yield 1000 * phone.start - 5 * start, 1000 * heard[index].start - 5 * start, 5 * lag


def measure(utterances, motion, scored):
    """(tokens, 5): closed in the timed phone; closed in, and centred in, the heard one; those two if late.

    Also the rows of `against_silence`.
    """
    f0_range = pitch_range([audio for audio, _ in utterances[:20]], RATE)
    corpus = [(analyse(audio, RATE, f0_range), untimed(timeline)) for audio, timeline in utterances]
    aligner, rows, lags = train_aligner(corpus), [], []
    for (audio, timeline), (frames, spoken) in zip(utterances[:scored], corpus, strict=False):
        timed = [phone for phone in timeline.phones if phone.label != PAUSE]
        try:
            heard = [phone for phone in aligner.align(frames, spoken).phones if phone.label != PAUSE]
        except InputError:
            rows += [[False] * 5 for phone in timed if phone.label in COIL_OF]
            continue
        tongue = motion.move(timeline)
        contact = {coil: closed(tongue, coil) for coil in ("T1", "T3")}
        lags += against_silence(audio, timeline, heard, contact)
        for index, phone in enumerate(timed):
            if phone.label in COIL_OF:
                track = contact[COIL_OF[phone.label]]
                own, span = (slice(*to_frames([one.start, one.end])) for one in (phone, heard[index]))
                late = np.roll(track, LATE)
                inside = [track[span].any(), centred(track, heard, index)]
                rows.append([track[own].any(), *inside, late[span].any(), centred(late, heard, index)])
    return np.array(rows), np.array(lags)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    parser.add_argument("--voice", action="append", help="may repeat; 'natural' is bdl's recordings")
    parser.add_argument("--motion", type=Path, help="default: the built-in one")
    options = parser.parse_args()
    motion, corpus = (
        Motion.load(options.motion),
        find_utterances(options.data / "arctic/bdl", "folder")[-150:],
    )
    texts = sentences() + [utterance.text for utterance in corpus[:100]]
    columns = "in timed phone", "in heard phone", "centred in it", "late: in", "late: centred"
    print(f"{'':12}tokens" + "".join(f"{column:>16}" for column in columns))
    for name in options.voice or ["slt", "bdl", "af_heart", "ljspeech", "natural"]:
        utterances = list(recorded(corpus) if name == "natural" else synthesized(name, texts))
        rows, lags = measure(utterances, motion, len(sentences()))
        print(
            f"{name:12}{len(rows):6}" + "".join(f"{share:16.1%}" for share in rows.mean(axis=0)), flush=True
        )
        print(f"{'':12}{len(lags):6} silences; median ms: timed, heard, contact {np.nanmedian(lags, axis=0)}")


if __name__ == "__main__":
    main()
