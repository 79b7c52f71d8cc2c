"""The speech that the heads learn from: ARCTIC's two speakers, and synthetic voices that also mispronounce.

A head that hears only real words learns to correct a wrong sound, so many of the words here are not real.
"""

import subprocess
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, lru_cache, partial
from io import BytesIO
from pathlib import Path
from typing import TypeAlias

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.phones import PAUSE, distance, is_syllabic
from articulatory.core.timeline import Phone, Pronunciation, Spoken, Timeline
from synth.alignment.sphinx import align
from synth.audio.files import read_audio, resample
from synth.corpora.layouts import find_utterances
from synth.corpora.pairing import Utterance
from synth.listening.encoder import SAMPLE_RATE
from synth.symbols.accents import INVENTORY
from synth.symbols.ipa import write_phones
from synth.text.frontend import FrontEnd
from synth.training.heads.conditions import Random, coloured_noise
from synth.voices.kinds import load_voice

Maker: TypeAlias = Callable[[Random], tuple[Floats, Timeline]]

# benchmarks/listening.py develops and tests on Kokoro's other American voices.
KOKORO = "af_alloy af_jessica af_nova af_river af_sky am_adam am_echo am_onyx am_santa".split()  # noqa: SIM905
KOKORO_BRITISH = "bf_alice bf_emma bf_isabella bf_lily bm_daniel bm_fable bm_george bm_lewis".split()  # noqa: SIM905
BLENDS = 8  # new voices, each between one of those and one of another language
PIPER = "en_US-ljspeech-medium"
FLITE = ("awb", "rms", "kal16")
ESPEAK = "m1 m2 m3 m4 m7 f1 f2 f3 f4 klatt".split()  # noqa: SIM905
FAINT = "θ f v ð b p w".split()  # noqa: SIM905
UTTERANCES = {
    "slt": 450,
    "bdl": 450,
    "kokoro": 250,
    "lists": 160,
    "piper": 200,
    "built-in": 160,
    "espeak": 160,
    "flite": 240,
    "noise": 70,
}


class Scripts:
    """Random sentences, lists and single words, from the words of some prompts."""

    def __init__(self, prompts: list[str]) -> None:
        self.sentences = [FrontEnd().transcribe(prompt) for prompt in prompts]
        self.words: dict[str, dict[str, Pronunciation]] = {}
        for word, (phones, *_) in (one for sentence in self.sentences for one in sentence):
            for phone in phones if len(phones) <= 6 and any(one.stress for one in phones) else ():
                self.words.setdefault(phone.label, {})[word.label.lower()] = phones

    def __call__(self, random: Random, wrong: float = 0.2) -> str:
        """`wrong` is the share of phones that are replaced."""
        if random.random() < 0.3:
            sentence = self.sentences[random.integers(len(self.sentences))]
            words = [(word.label, ways[0], word.punctuation) for word, ways in sentence]
        else:
            picked = self._pick(list(self.words), 5, random)[: random.choice([1, 1, 3, 4, 5])]
            words = [(word, phones, random.choice(["", ","])) for word, phones in picked]
        return _written(words, wrong, random)

    def word_list(self, random: Random) -> str:
        """Rich in the sounds that noise hides first."""
        picked = self._pick([*self.words, *FAINT * 4], 8, random)
        return _written([(*one, random.choice(["", ",", ","])) for one in picked], 0.3, random)

    def _pick(self, phones: list[str], count: int, random: Random) -> list[tuple[str, Pronunciation]]:
        """Words, each for a phone drawn from these."""
        choices = (list(self.words[phone].items()) for phone in random.choice(phones, count))
        return [each[random.integers(len(each))] for each in choices]


def _written(words: list[tuple[str, Pronunciation, str]], wrong: float, random: Random) -> str:
    written = []
    for word, phones, mark in words:
        said = tuple(_another(one, random) if random.random() < wrong else one for one in phones)
        written.append((word if said == phones else f"[{word}](/{write_phones(said)}/)") + mark)
    return " ".join(written).rstrip(",.") + "."


def _another(phone: Phone, random: Random) -> Phone:
    """Most often a similar one. A weak vowel stays."""
    if is_syllabic(phone.label) and not phone.stress:
        return phone
    others = [
        each
        for each in INVENTORY["us"]
        if each not in (phone.label, "ə", "ɚ", "ŋ", "h") and is_syllabic(each) == is_syllabic(phone.label)
    ]
    odds = np.exp([-1.5 * distance(phone.label, each) for each in others])
    return replace(phone, label=str(random.choice(others, p=odds / odds.sum())))


def makers(arctic: Path, kokoro: Path, scratch: Path) -> Iterator[tuple[str, Maker]]:
    """Each utterance's name, which starts with its source, and the function that makes it."""
    corpora = {speaker: find_utterances(arctic / speaker, "folder") for speaker in ("slt", "bdl")}
    # slt reads other sentences than bdl. The last ones of both are left for benchmarks.
    for speaker, first in (("slt", 550), ("bdl", 0)):
        for one in corpora[speaker][first : first + UTTERANCES[speaker]]:
            yield f"{speaker}.{one.name}", partial(_recorded, one)
    scripts = cache(lambda: Scripts([one.text for one in corpora["slt"][550:1000] + corpora["bdl"][:450]]))

    def spoken(voice: Callable[[], Path | str], random: Random) -> tuple[Floats, Timeline]:
        return _synthesized(voice(), scripts()(random), random)

    def listed(random: Random) -> tuple[Floats, Timeline]:
        return _synthesized(_mixture(kokoro, scratch, random), scripts().word_list(random), random)

    def espeak(random: Random) -> tuple[Floats, Timeline]:
        text, voice = scripts()(random, wrong=0), f"en-us+{random.choice(ESPEAK)}"
        return _by_program(["espeak-ng", "-v", voice, "-s", str(random.integers(120, 180)), "--stdout"], text)

    def flite(random: Random) -> tuple[Floats, Timeline]:
        voice = ["-voice", random.choice(FLITE), "--setf", f"duration_stretch={random.uniform(0.95, 1.3)}"]
        text = scripts()(random, wrong=0)
        return _by_program(["flite", *voice, "-o", "/dev/stdout", "-t", text], text)

    voices: dict[str, list[Callable[[], Path | str]]] = {
        "piper": [lambda: PIPER],
        "built-in": [lambda: "slt", lambda: "bdl"],
        "kokoro": [partial(Path, kokoro, f"{name}.bin") for name in KOKORO + KOKORO_BRITISH],
    }
    voices["kokoro"] += [partial(_blend, kokoro, number, scratch) for number in range(BLENDS)]
    for source, make in (("noise", _noise), ("espeak", espeak), ("flite", flite), ("lists", listed)):
        for number in range(UTTERANCES[source]):
            yield f"{source}.{number}", make
    for source, own in voices.items():
        for number in range(UTTERANCES[source]):
            yield f"{source}.{number}", partial(spoken, own[number * len(own) // UTTERANCES[source]])


_voice = lru_cache(maxsize=1)(load_voice)


def speak(name: Path | str, text: str, rate: float = 1) -> tuple[Floats, Timeline]:
    """The first sentence of the text, at the encoder's rate."""
    voice = _voice(name)
    audio, timeline = voice.speak(next(voice.sentences(text, None)), rate=rate)
    return resample(audio, voice.sample_rate, SAMPLE_RATE), timeline


def _synthesized(voice: Path | str, text: str, random: Random) -> tuple[Floats, Timeline]:
    samples, own = speak(voice, text, random.uniform(0.8, 1.15))
    # One aligner times all the voices, so that their boundaries mean the same.
    words = [
        Spoken(word, (tuple(phone for phone in own.phones if phone.word == at),))
        for at, word in enumerate(own.words)
    ]
    return samples, align(samples, SAMPLE_RATE, words, own.text, check=False)


def _recorded(utterance: Utterance, random: Random) -> tuple[Floats, Timeline]:
    return _aligned(read_audio(utterance.audio or "", SAMPLE_RATE)[0], utterance.text)


def _aligned(samples: Floats, text: str) -> tuple[Floats, Timeline]:
    return samples, align(samples, SAMPLE_RATE, FrontEnd().transcribe(text), text, check=False)


def _by_program(command: list[str], text: str) -> tuple[Floats, Timeline]:
    wav = subprocess.run(command, input=text.encode(), capture_output=True, check=True)
    return _aligned(np.pad(read_audio(BytesIO(wav.stdout), SAMPLE_RATE)[0], SAMPLE_RATE // 8), text)


def _noise(random: Random) -> tuple[Floats, Timeline]:
    """A room with no speech in it: steady noise, a hum or a tone, and knocks."""
    times = np.arange(round(random.uniform(0.5, 4) * SAMPLE_RATE)) / SAMPLE_RATE
    noise = coloured_noise(len(times), random.uniform(-9, 1), random)
    knocks = sum(np.exp(-random.uniform(30, 400) * ((times - at) % 10)) for at in random.uniform(0, 8, 4))
    hertz = random.choice([50, 60, random.uniform(200, 3000)])
    hum = sum(random.random() ** 3 * np.sin(2 * np.pi * hertz * times * each) for each in (1, 2, 3))
    samples = noise / noise.std() * (1 + 30 * knocks) + hum * 10 ** random.uniform(-1, 2)
    return samples / np.abs(samples).max(), Timeline((Phone(PAUSE, 0, times[-1]),))


def _blend(kokoro: Path, number: int, scratch: Path) -> Path:
    foreign = [path for path in sorted(kokoro.glob("*.bin")) if path.name[0] not in "ab"]
    english = (KOKORO * 2 + KOKORO_BRITISH)[number % (2 * len(KOKORO) + len(KOKORO_BRITISH))]
    parts = [
        np.fromfile(path, np.float32) for path in (kokoro / f"{english}.bin", foreign[number % len(foreign)])
    ]
    path = scratch / f"af_blend{number}.bin"
    (0.6 * parts[0] + 0.4 * parts[1]).tofile(path)
    return path


def _mixture(kokoro: Path, scratch: Path, random: Random) -> Path:
    """A new voice from two American ones and any other that is not kept for the benchmark."""
    others = [path.stem for path in sorted(kokoro.glob("*.bin")) if path.name[0] != "a"]
    names, share = [*random.choice(KOKORO, 2), random.choice(others)], random.uniform(0, 0.6)
    shares = [*(1 - share) * random.dirichlet([1, 1]), share]
    mixed = np.dot(shares, [np.fromfile(kokoro / f"{name}.bin", np.float32) for name in names])
    path = scratch / f"af_mixture{random.integers(2**32)}.bin"
    mixed.astype(np.float32).tofile(path)
    return path
