"""A sound said alone, as a teacher says it. No voice was trained on that, so it is cut out of a phrase.

Vowels and other sonorants are drawn out period by period. Friction becomes noise of the same spectrum, over a
voice bar if it is voiced. A stop is held closed and then released.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.phones import describe, ipa_letters
from articulatory.core.timeline import Phone, Timeline, Word
from articulatory.core.timing import FRAME_RATE, to_frames
from synth.symbols.ipa import read_phones
from synth.text.script import Cue, Script
from synth.voices import psola
from synth.voices.kinds import Voice
from synth.voices.prosody import below_full_scale

PHRASE_RATE = 0.7
MARGIN = 0.2  # seconds of pause at each end, in which a stop's release dies away
# Root mean square. Running speech has about 0.1.
SONORANT, SIBILANT, FRICTION, VOICE_BAR, RELEASE = 0.11, 0.07, 0.045, 0.08, 0.1
BURST = {True: 0.03, False: 0.06}  # seconds of a voiced and a voiceless stop that follow its release
AFFRICATE_CLOSURE = 0.12  # seconds
TRILL = 26  # Hz
VOICELESS = dict(zip("vðzʒβɣʁʝʐʑɮʕɦ", "fθsʃɸxχçʂɕɬħh", strict=True))


def say_alone(voice: Voice, script: Script, seconds: float) -> tuple[Floats, Timeline]:
    """The script's one phone, lasting this long."""
    (phone,), rate = script.spoken(), voice.sample_rate
    sound = _sound(voice, script.accent, phone.label, seconds)
    audio = np.zeros(round((seconds + 2 * MARGIN) * rate), np.float32)
    audio[round(MARGIN * rate) :][: len(sound)] = sound
    return below_full_scale(audio), script.timed([MARGIN, MARGIN + seconds, 2 * MARGIN + seconds])


def _sound(voice: Voice, accent: str | None, label: str, seconds: float) -> Floats:
    heard = voice.sounded_as(label)
    kind, rate = describe(label if "diphthong" in describe(label) else heard[-1]), voice.sample_rate
    voiced, length = "voiceless" not in describe(label), round(seconds * rate)
    friction = "fricative" in kind or "fricative" in describe(label)
    if not (friction or "stop" in kind):
        phrase = _Phrase(voice, accent, label if "vowel" in kind else heard[-1])
        sound = _scaled(phrase.drawn_out(phrase.phone, seconds, whole="diphthong" in kind), SONORANT)
        if "trill" in kind:
            sound *= 1 + 0.7 * np.cos(2 * np.pi * TRILL * np.arange(length) / rate)
        return _faded(sound, rate, 0.02, 0.06)
    sound = np.zeros(length + round(0.6 * MARGIN * rate))
    if friction:
        # A voiced fricative has too little noise to measure, so its voiceless twin lends it.
        letter = ipa_letters(heard[-1])[-1]
        twin = VOICELESS.get(letter, letter)
        phrase = _Phrase(voice, accent, twin if voice.sounded_as(twin) == [twin] else letter)
        start = round(min(AFFRICATE_CLOSURE, seconds / 3) * rate) if "affricate" in describe(label) else 0
        level = (SIBILANT if "sibilant" in kind else FRICTION) * (0.5 if voiced else 1)
        noise = _scaled(phrase.noise(length - start), level)
        sound[start:length] = _faded(noise, rate, 0.004 if start else 0.04, 0.05)
        closed = length
    else:
        phrase = _Phrase(voice, accent, heard[-1])
        closed = length - round(min(BURST[voiced], seconds / 3) * rate)
        release = phrase.release(voiced)[: len(sound) - closed]
        sound[closed:][: len(release)] = release
    if voiced:
        bar = _filtered(phrase.drawn_out(phrase.vowel, closed / rate), rate, low_pass=phrase.pitch * 1.6)
        bar = _faded(_scaled(bar, VOICE_BAR), rate, 0.02, 0.04 if friction else 0.005)
        sound[: len(bar)] *= 1 + 0.25 * bar / VOICE_BAR  # each pulse of the voice drives the friction
        sound[: len(bar)] += bar
    return sound


@dataclass
class _Phrase:
    """The phone in a slow phrase: say hVb today, or say uh-Cuh today."""

    voice: Voice
    accent: str | None
    label: str

    def __post_init__(self) -> None:
        kind = describe(self.label)
        before, after = ("h", "b") if "vowel" in kind else ("ˈʌ", "ə") if "ŋ" in self.label else ("ə", "ˈʌ")
        middle = (*read_phones(before), Phone(self.label, stress=int("vowel" in kind)), *read_phones(after))
        said = [read_phones("s ˈeɪ"), middle, read_phones("t ə d ˈeɪ")]
        words = [Word("say"), Word(self.label), Word("today", punctuation=".")]
        script = Script(accent=self.accent).with_words(words, [Cue((each,), settled=True) for each in said])
        self.audio, timeline = self.voice.speak(script, rate=PHRASE_RATE)
        self.rate = self.voice.sample_rate
        _, self.vowel, _, self.phone, *_ = timeline.spoken()

    @cached_property
    def _track(self) -> tuple[Floats, Floats]:
        return psola.track_pitch(self.audio, self.rate)

    @cached_property
    def pitch(self) -> float:
        f0, voiced = self._track
        return float(np.median(f0[voiced] if voiced.any() else f0))

    def drawn_out(self, phone: Phone, seconds: float, *, whole: bool = False) -> Floats:
        """Its steady middle, or the whole of a diphthong, on a gently falling pitch."""
        shares = np.array([0.15, 0.3, 0.8, 0.88] if whole else [0.42, 0.48, 0.54, 0.6])
        source = phone.start + shares * (phone.end - phone.start)
        progress = np.linspace(0, 1, to_frames(seconds) + 1)
        wobble = 0.08 * np.sin(2 * np.pi * 4.3 * seconds * progress)  # no voice is dead level
        f0 = self.pitch * 2 ** ((1 - 2 * progress**1.5 + wobble) / 12)
        voiced = np.ones(len(self._track[0]), bool)
        target = seconds * np.array([0, 0.35, 0.75, 1])
        return psola.warp(self.audio, self.rate, source, target, (self._track[0], voiced), f0, blend=True)

    def noise(self, length: int) -> Floats:
        """With the spectrum of the phone's middle or, where a stop stands in, of its burst."""
        if "stop" in describe(self.label):
            return self._noise_like(self.release(voiced=False)[: self.rate // 25], length)
        span = self.phone.end - self.phone.start
        piece = self._between(self.phone.start + 0.25 * span, self.phone.end - 0.25 * span)
        return self._noise_like(piece, length)

    def release(self, voiced: bool) -> Floats:
        """From the burst on: a breath if it is voiceless, and the start of the vowel if not."""
        start, hop = self.phone.start, self.rate // FRAME_RATE
        piece = _filtered(self._between(start, self.phone.end + 0.03), self.rate, high_pass=600)
        level = np.log((piece[: len(piece) // hop * hop].reshape(-1, hop) ** 2).mean(axis=1) + 1e-9)
        quietest = int(level[: max(2 * len(level) // 3, 1)].argmin())
        # The burst is the first frame after the closure that has come half way up to the loudest.
        risen = level[quietest:] > 0.55 * level[quietest] + 0.45 * level[quietest:].max()
        burst = start + (quietest + risen.argmax() - 1) / FRAME_RATE
        if voiced:
            return _faded(_scaled(self._between(burst, burst + 0.12), RELEASE), self.rate, 0.001, 0.07)
        f0_known = self._track[1][to_frames(burst) + 6 :]
        end = burst + min(0.035 + f0_known.argmax() / FRAME_RATE, 0.08)
        own = _scaled(_filtered(self._between(burst, end), self.rate, high_pass=350), RELEASE)
        tail = own[len(own) // 2 :]
        breath = _scaled(self._noise_like(tail, round(0.18 * self.rate)), min(tail.std(), FRICTION))
        breath = _faded(breath, self.rate, len(own) / self.rate, 0.12)
        breath[: len(own)] += _faded(own, self.rate, 0.001, 0.015)
        return breath

    def _between(self, start: float, end: float) -> Floats:
        return self.audio[round(start * self.rate) : round(max(end, start + 0.015) * self.rate)]

    def _noise_like(self, piece: Floats, length: int) -> Floats:
        # A short window on the autocorrelation smooths away any harmonics.
        lags, piece = self.rate // 300, piece * np.hanning(len(piece))
        correlation = np.correlate(piece, piece, "full")[len(piece) - 1 - lags : len(piece) + lags]
        power = np.abs(np.fft.rfft(correlation * np.blackman(len(correlation)), max(length, 2 * lags + 1)))
        white = np.fft.rfft(np.random.default_rng(0).standard_normal(max(length, 2 * lags + 1)))
        return _filtered(np.fft.irfft(white * np.sqrt(power), length), self.rate, high_pass=600)


def _filtered(sound: Floats, rate: int, *, low_pass: float = np.inf, high_pass: float = 0) -> Floats:
    hertz = np.fft.rfftfreq(len(sound), 1 / rate) + 1
    gain = ((1 + (hertz / low_pass) ** 6) * (1 + (high_pass / hertz) ** 8)) ** -0.5
    return np.fft.irfft(np.fft.rfft(sound) * gain, len(sound))


def _scaled(sound: Floats, level: float) -> Floats:
    return sound * min(level / (sound.std() + 1e-9), 0.8 / (np.abs(sound).max() + 1e-9))


def _faded(sound: Floats, rate: int, onset: float, offset: float) -> Floats:
    times = np.arange(len(sound)) / rate
    return sound * np.sin(np.pi / 2 * np.minimum(times / onset, times[::-1] / offset).clip(0, 1)) ** 2
