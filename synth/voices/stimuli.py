"""Speaking given phones with given durations."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby, pairwise

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError, naming
from articulatory.core.files import PathLike
from articulatory.core.parallel import ahead
from articulatory.core.phones import PAUSE, is_syllabic
from articulatory.core.timeline import UNNAMED, Phone, Pronunciation, Timeline, Word
from articulatory.core.timing import FRAME_RATE, to_frames
from synth.labels.conversion import convert
from synth.labels.reader import read_symbols
from synth.symbols.ipa import is_english_spelling, with_stress
from synth.symbols.phonesets import AmbiguousPhoneset
from synth.text.frontend import MOST_PHONES, FrontEnd
from synth.text.script import Cue, Script
from synth.voices.edges import FADE, FIRST_PAUSE, LAST_PAUSE
from synth.voices.kinds import Voice

BREATH = 0.4  # seconds; a pause this long ends a sentence
LONGEST_PHONE = 10  # seconds
CENTRING = {f"{start}ə": f"{start}\u0361ə" for start in "ɪɛʊ"}  # in one interval, these are one phone


def read_stimulus(path: PathLike, phoneset: str, accent: str) -> Timeline:
    """IPA stays as it is written, unless it is an aligner's spelling of English, with aj for aɪ."""
    found = read_symbols(path)
    with naming(path):
        if not found.phones:
            raise InputError("it holds no phone labels. A TextGrid needs an interval tier named 'phones'.")
        english = any(len(one.label) > 1 and is_english_spelling(one.label) for one in found.phones)
        read = partial(convert, found, accent=accent, english=english, mapping=CENTRING)
        try:
            labels = read(phoneset=phoneset)
        except AmbiguousPhoneset as error:
            # A short word's t and i fit several phone sets, but the TextGrids that `say` writes hold IPA.
            if not (found.words and "ipa" in error.candidates):
                raise
            labels = read(phoneset="ipa")
        if labels.duration < 1 / FRAME_RATE:
            raise InputError(
                "it has phones but no times. To time them by the voice, put them between slashes."
            )
        for phone in labels.spoken():
            if phone.end - phone.start > LONGEST_PHONE:
                raise InputError(f"{phone.label!r} at {phone.start:g} s lasts longer than {LONGEST_PHONE} s.")
    return replace(labels, text=labels.text or " ".join(word.label for word in labels.words))


def scripts_of(labels: Timeline, accent: str | None) -> Iterator[Script]:
    """Its sentences, each at the labels' own times, between pauses that reach no other sentence's phones."""
    phones, front_end = labels.phones, FrontEnd(accent) if accent else None
    for first, stop in _sentences(phones):
        words: list[Word] = []
        cues, timed = [], [Phone(PAUSE, phones[first].start - FIRST_PAUSE, phones[first].start)]
        for (index, is_pause), run in groupby(phones[first:stop], lambda one: (one.word, one.label == PAUSE)):
            own = tuple(run)
            if is_pause:
                words[-1] = replace(words[-1], punctuation=",")
            else:
                label = UNNAMED if index is None else labels.words[index].label
                own = tuple(replace(one, word=len(words)) for one in _stressed(own, label, front_end))
                words.append(Word(label.strip("*?.,!") or UNNAMED))
                cues.append(Cue((own,), settled=True, emphasis=float(label.startswith("*"))))
            timed += own
        rising = label != UNNAMED and label.endswith("?")
        words[-1] = replace(words[-1], punctuation="?" if rising else ".")
        timed.append(Phone(PAUSE, timed[-1].end, timed[-1].end + LAST_PAUSE))
        yield Script(tuple(timed), tuple(words), cues=tuple(cues), accent=accent, rising=rising, exact=True)


def speak_scripts(voice: Voice, scripts: list[Script], seconds: float) -> Floats:
    """Each sentence's sound at its place in a track of this length."""
    rate = voice.sample_rate

    def speak(script: Script) -> Floats:
        timed = script.timed([phone.end - script.phones[0].start for phone in script.phones])
        return voice.speak(replace(script, phones=timed.phones, words=timed.words))[0]

    track = np.zeros(round(to_frames(seconds) * rate / FRAME_RATE), np.float32)
    borders = [(one.phones[-1].start + other.phones[0].end) / 2 for one, other in pairwise(scripts)]
    for script, audio, (start, end) in zip(
        scripts, ahead(speak, iter(scripts)), pairwise([0, *borders, seconds]), strict=True
    ):
        places = round(script.phones[0].start * rate) + np.arange(len(audio))
        fade = (np.minimum(places / rate - start, end - places / rate) / FADE).clip(0, 1)
        inside = (places >= 0) & (places < len(track))
        track[places[inside]] += (audio * fade)[inside]
    return track


def _sentences(phones: tuple[Phone, ...]) -> Iterator[tuple[int, int]]:
    """Ranges of speech, parted by long pauses or, where those are too few, by the longest there is."""
    spoken = [index for index, phone in enumerate(phones) if phone.label != PAUSE]
    while spoken:
        head = spoken[: MOST_PHONES // 2 + 1]
        gaps = [
            phones[later].start - phones[earlier].end + 1e-3 * (phones[later].word != phones[earlier].word)
            for earlier, later in pairwise(head)
        ]
        count = next((at + 1 for at, gap in enumerate(gaps) if gap >= BREATH), None)
        count = count or (len(head) if head == spoken else len(gaps) - int(np.argmax(gaps[::-1])))
        yield spoken[0], spoken[count - 1] + 1
        spoken = spoken[count:]


def _stressed(phones: Pronunciation, word: str, front_end: FrontEnd | None) -> Pronunciation:
    """Labels seldom mark stress, so it comes from the word's spelling, or goes to the first full vowel."""
    if any(phone.stress for phone in phones):
        return phones
    nuclei = [at for at, phone in enumerate(phones) if is_syllabic(phone.label)]
    stresses = [int(phones[at].label not in "əɚɪ") for at in nuclei]
    if word != UNNAMED:
        known = (
            front_end.transcribe(word)
            if front_end and word.isascii() and word.strip("*?.,!").isalpha()
            else []
        )
        ways = [*(known[0].pronunciations if len(known) == 1 else ()), with_stress(phones)]
        patterns = ([phone.stress for phone in way if is_syllabic(phone.label)] for way in ways)
        stresses = next(pattern for pattern in patterns if len(pattern) == len(nuclei))
    stress_at = {
        at: stress for at, stress in zip(nuclei, stresses, strict=True) if phones[at].label not in "əɚ"
    }
    return tuple(replace(phone, stress=stress_at.get(at, 0)) for at, phone in enumerate(phones))
