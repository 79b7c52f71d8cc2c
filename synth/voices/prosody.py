"""What a script's marks do to durations, pitch and loudness. Each voice applies it by its own means."""

import numpy as np

from articulatory.core.arrays import Floats, Mask
from articulatory.core.phones import PAUSE, describe, is_syllabic
from articulatory.core.timeline import Phone, Timeline
from synth.text.script import Script
from synth.text.word_classes import is_function_word

# Pitch is in semitones above the sentence's median.
QUESTION_LOW, QUESTION_HIGH = -1, 8
LONGEST_RISE = 0.45  # seconds; before it, the pitch waits low
ACCENT_PEAK = 6
AFTER_ACCENT = 0.4, -1.5  # the share of its range that the pitch keeps after an emphasis, and its shift
ACCENT_LENGTH, WORD_LENGTH = 0.5, 0.25  # by which emphasis lengthens the stressed vowel and the other phones
ACCENT_GAIN = 3  # dB
GLIDE = 0.06  # seconds over which a change sets in


def changes_pitch(script: Script) -> bool:
    return script.rising or any(cue.emphasis for cue in script.cues)


def durations(natural: Timeline, script: Script) -> Floats:
    """(phones,) seconds: those of the voice's own timing of the script, as its marks change them."""
    if script.exact:
        return np.array([phone.end - phone.start for phone in script.phones])
    seconds, first = [], 0
    for index, phone in enumerate(natural.phones):
        length = phone.end - phone.start
        if phone.word is not None:
            first = first if index and natural.phones[index - 1].word == phone.word else index
            cue = script.cues[phone.word]
            length *= (1 + cue.emphasis * (ACCENT_LENGTH if phone.stress == 1 else WORD_LENGTH)) / cue.rate
            length += sum(cue.longer[index - first : index - first + 1])
        seconds.append(length)
    return np.array(seconds)


def intonation(f0: Floats, voiced: Mask, times: Floats, timeline: Timeline, script: Script) -> Floats:
    """(frames,) Hz at these times, with the script's emphases and its question's rise."""
    if not (changes_pitch(script) and voiced.any()):
        return f0
    middle = np.median(f0[voiced])
    pitch = 12 * np.log2(np.interp(times, times[voiced], f0[voiced]) / middle)
    own = pitch.copy()
    accents = [
        (index, vowel)
        for index, cue in enumerate(script.cues)
        if cue.emphasis and (vowel := _nucleus(timeline, index))
    ]
    for index, _ in accents:
        strength, word = script.cues[index].emphasis, timeline.words[index]
        if strength < 0:
            pitch *= 1 + strength * _window(times, word.start, word.end)
            continue
        # What leads up to an accent stays below it, and the rest of its phrase is low and flat.
        pitch -= pitch.clip(0) / 2 * _window(times, word.start - 0.5, word.start - GLIDE)
        end = next((one.end for one in timeline.words[index:] if one.punctuation), timeline.duration)
        pitch += (pitch * (AFTER_ACCENT[0] - 1) + AFTER_ACCENT[1]) * _window(times, word.end + GLIDE, end)
    for index, vowel in accents:
        if (strength := script.cues[index].emphasis) > 0:
            length = vowel.end - vowel.start
            height = np.interp(vowel.start + length / 2, times, own)
            peak = min(max(height + ACCENT_PEAK / 2 * strength, ACCENT_PEAK * strength), 12)
            top = vowel.start + 0.35 * length, vowel.start + 0.6 * length
            pitch += (peak - pitch) * _window(times, *top, glide=max(0.6 * length, 0.1))
    if script.rising:
        pitch = _risen(pitch, times, timeline, script)
    return np.where(voiced, middle * 2 ** (pitch / 12), f0).astype(f0.dtype)


def loudness(audio: Floats, sample_rate: int, timeline: Timeline, script: Script) -> Floats:
    """Emphasis is louder: the words around it give way as far as the peaks require."""
    marked = [(word, cue.emphasis) for word, cue in zip(timeline.words, script.cues, strict=True)]
    if not any(strength for _, strength in marked):
        return audio
    times = np.arange(len(audio)) / sample_rate
    decibels = sum(ACCENT_GAIN * more * _window(times, word.start, word.end) for word, more in marked if more)
    return below_full_scale(audio * 10 ** (np.minimum(decibels, 1.5 * ACCENT_GAIN) / 20))


def below_full_scale(audio: Floats) -> Floats:
    return (audio * min(1, 0.98 / np.abs(audio).max(initial=1e-9))).astype(np.float32)


def _risen(pitch: Floats, times: Floats, timeline: Timeline, script: Script) -> Floats:
    """Low on the last accented vowel, and from there up to the last sound that can carry a pitch."""
    phones = [phone for phone in timeline.phones if phone.label != PAUSE]
    vowels = [phone for phone in phones if is_syllabic(phone.label)]
    if not vowels:
        return pitch
    accented = {
        index
        for index, word in enumerate(script.words)
        if script.cues[index].emphasis > 0 or not is_function_word(word.label)
    }
    nucleus = max(
        reversed(vowels[-4:]), key=lambda one: (one.stress == 1, one.stress == 1 and one.word in accented)
    )
    sonorants = (one for one in phones if describe(one.label).keys() & {"syllabic", "nasal", "approximant"})
    end = max(phone.end for phone in sonorants)
    start = max(nucleus.start, end - LONGEST_RISE)
    # The top comes a little early, because the voice fades at the very end.
    rise = np.interp(times, [start, end - 0.15 * (end - start)], [0, 1]) ** 1.3
    target = QUESTION_LOW + (QUESTION_HIGH - QUESTION_LOW) * rise
    return pitch + (target - pitch) * _window(times, nucleus.start, np.inf)


def _nucleus(timeline: Timeline, word: int) -> Phone | None:
    vowels = [phone for phone in timeline.phones if phone.word == word and is_syllabic(phone.label)]
    return max(vowels, key=lambda vowel: (vowel.stress == 1, vowel.stress), default=None)


def _window(times: Floats, start: float, end: float, glide: float = GLIDE) -> Floats:
    """1 from start to end, and falling smoothly to 0 outside."""
    if end < start:
        return np.zeros_like(times)
    return np.cos(np.pi / 2 * (np.maximum(start - times, times - end) / glide).clip(0, 1)) ** 2
