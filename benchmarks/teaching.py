"""Lone sounds, questions, emphasis and given durations, measured in the audio by WORLD and the aligner."""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from articulatory.core.phones import describe
from synth import Synthesizer
from synth.alignment.sphinx import align
from synth.audio.world import pyworld
from synth.symbols.accents import INVENTORY
from synth.text.script import as_script

STATEMENTS = [
    "You like it", "She is coming home", "They took the bus", "It was raining all day", "He plays the piano",
    "This is your book", "We can start now", "Tea", "The train has left", "Anna found the umbrella",
]  # fmt: skip
EMPHASES = [
    "I *never* said that.", "She wants the *red* one.", "*John* took the money.", "We leave on *Monday*.",
    "It is *under* the table.", "Give it to *me* first.", "That *is* the answer.", "He was *very* tired.",
]  # fmt: skip


def pitch(speech, start=0, end=np.inf):
    """Semitones in each 5 ms between these times, and NaN where there is no voice."""
    f0, times = pyworld.dio(speech.audio.astype(float), speech.sample_rate, f0_floor=60)
    return 12 * np.log2(np.where(f0 > 0, f0, np.nan))[(start <= times) & (times < end)]


def level(speech, interval):
    """In dB below full scale."""
    first, last = (round(time * speech.sample_rate) for time in (interval.start, interval.end))
    return 20 * np.log10(speech.audio[first:last].std())


def lone_sound(synthesizer, phone):
    """Its length, its level and the share of it that is voiced."""
    speech = synthesizer.say(f"/{phone}/")
    (said,) = speech.timeline.spoken()
    return said.end - said.start, level(speech, said), np.isfinite(pitch(speech, said.start, said.end)).mean()


def final_pitch(speech):
    """The median of the last 100 ms of voice, up to the end of the last voiced phone."""
    voiced = (phone for phone in speech.timeline.spoken() if "voiceless" not in describe(phone.label))
    track = pitch(speech, end=max(phone.end for phone in voiced))
    return np.median(track[np.isfinite(track)][-20:])


def question_rise(synthesizer, words):
    return final_pitch(synthesizer.say(f"{words}?")) - final_pitch(synthesizer.say(f"{words}."))


def emphasis(synthesizer, text):
    """The word's gain in length (a ratio), in pitch (semitones) and in level (dB) against the other words."""
    index = next(at for at, word in enumerate(text.split()) if "*" in word)

    def measures(speech):
        word, others = speech.words[index], speech.words[:index] + speech.words[index + 1 :]
        rest = np.concatenate([pitch(speech, other.start, other.end) for other in others])
        height = np.nanpercentile(pitch(speech, word.start, word.end), 80) - np.nanmedian(rest)
        loudness = level(speech, word) - np.mean([level(speech, other) for other in others])
        return np.array([np.log(word.end - word.start), height, loudness])

    gain = measures(synthesizer.say(text)) - measures(synthesizer.say(text.replace("*", "")))
    return np.exp(gain[0]), *gain[1:]


def boundary_errors(synthesizer, text, seed):
    """Seconds from each given boundary to the heard one, after every phone is stretched by 0.7 to 2."""
    timeline = Synthesizer().say(text).timeline
    lengths = timeline.frames() * np.random.default_rng(seed).uniform(0.7, 2, len(timeline.phones))
    given = timeline.timed(np.cumsum(lengths.round()) / 200)
    with tempfile.TemporaryDirectory() as folder:
        rows = (f"{one.start * 1e7:.0f} {one.end * 1e7:.0f} {one.label or 'sil'}\n" for one in given.phones)
        (path := Path(folder, "given.lab")).write_text("".join(rows), "utf-8")
        speech = synthesizer.say_labels(path, phoneset="ipa")
    heard = align(speech.audio, speech.sample_rate, as_script(given).spoken_words(), check=False)
    return [abs(one.start - other.start) for one, other in zip(heard.spoken(), given.spoken(), strict=True)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--voice", action="append", help="may repeat")
    for name in parser.parse_args().voice or ["slt", "bdl", "af_heart", "bm_george", "en_US-ljspeech-medium"]:
        synthesizer = Synthesizer(name)
        sounds = {phone: lone_sound(synthesizer, phone) for phone in INVENTORY[synthesizer.voice.accent]}
        voiced = {phone: row[2] for phone, row in sounds.items() if "voiceless" not in describe(phone)}
        levels = [row[1] for row in sounds.values()]
        rises = [question_rise(synthesizer, words) for words in STATEMENTS]
        gains = np.array([emphasis(synthesizer, text) for text in EMPHASES])
        errors = np.concatenate(
            [boundary_errors(synthesizer, text, at) for at, text in enumerate(STATEMENTS)]
        )
        print(
            f"{name}\n  lone sounds: {min(levels):.0f} to {max(levels):.0f} dB; least voiced"
            f" /{min(voiced, key=voiced.get)}/, {min(voiced.values()):.0%}\n"
            f"  question above statement: median {np.median(rises):.1f}, least {min(rises):.1f} semitones\n"
            "  emphasis, median: {:.2f} times as long, {:+.1f} semitones, {:+.1f} dB\n".format(
                *np.median(gains, axis=0)
            )
            + f"  given boundaries heard within 25 ms: {np.mean(errors <= 0.0251):.0%} of {len(errors)}",
            flush=True,
        )


if __name__ == "__main__":
    main()
