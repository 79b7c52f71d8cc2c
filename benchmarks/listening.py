"""`animate --text --listen`: how many substitutions are named, and how much correct speech is flagged.

The substitutions are synthesized: a voice says a word with one phone replaced, against the right text.
No head was trained on these voices or words. Settings are chosen with --development, which has its own.
Human speech gives substitutions too, against a text in which one phone has been changed. It is
Debian's asterisk-core-sounds-en(-g722) and pocketsphinx-testdata, and the HPRC sentence.
"""

import argparse
import gzip
import re
import zlib
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np

from articulatory.core.phones import distance, is_syllabic
from articulatory.core.timeline import Spoken
from synth.audio.files import read_audio
from synth.corpora.corpus import CorpusSettings, load_timeline
from synth.corpora.layouts import find_utterances
from synth.corpora.speakers import EVERYONE
from synth.listening import hearing
from synth.listening.comparison import compare
from synth.listening.encoder import SAMPLE_RATE
from synth.listening.mistakes import is_common
from synth.onnx.runtime import OnnxNetwork
from synth.symbols.ipa import write_phones
from synth.text.frontend import FrontEnd
from synth.training.heads.conditions import by_telephone, coloured_noise, in_room, with_noise
from synth.training.heads.speech import speak

# Each pair holds the test's, then development's.
VOICES = (
    "af_heart af_bella af_sarah am_michael am_fenrir am_puck en_US-john-medium",
    "af_kore af_aoede am_eric am_liam",
)
TOKENS, ALONE = (16, 8), 4  # of each substitution, and how many of those are words said alone
WORDS = {
    "θ": ("thumb theme thigh thirsty thermos booth math thunder thatch cloth",
          "thorn thud thimble moth python thump"),
    "s": ("sock sip sauce soap sofa moss lesson sum sober bus",
          "soup seed saddle sandal basin sag mouse"),
    "ɹ": ("rake rug rip robe ribbon carrot parrot grape rude ramp rhyme",
          "rice rope rocket radish crab rag rib"),
    "l": ("leaf lid lemon ladder lobby pillow melon glue loaf lump leash",
          "lock lime lizard jelly clap lap lung"),
    "k": ("cap cub cone kite kitten sock bucket cookie cough kid hook",
          "cake comb candy duck pocket cab beak"),
    "v": ("van vote vet veil video oven gravy vat veal verse vapor",
          "vest vine vase volume movie vow beaver"),
    "w": ("wig wasp wink wagon waffle wipe wool wheat wade wick whale",
          "wax web wallet worm wand weed wedge"),
    "ʃ": ("sheep shell shed shin shampoo cushion sheet shawl leash mash",
          "shoe shark shovel dish shack shy"),
    "ɪ": ("bin lip dip chip mitt chicken kitten fist bid tin wig sip",
          "pig fig kit pill pickle brick rib"),
    "i": ("bean leaf jeep peel eagle cream sheep bead team heap",
          "peach seed beak cheese beetle weed beef"),
    "æ": ("bat cap jam ham cattle ladder bag flag sack pad dad hatch",
          "tag cab apple gap mat lap rat"),
    "ɛ": ("pen peg vet hen jet pepper lemon fetch pet gem mess hem",
          "net deck kettle web den peck"),
}  # fmt: skip
SUBSTITUTIONS = "θs θt θf sθ ɹl ɹw lɹ lw kt vb vw wv ʃs sʃ ɪi iɪ æɛ ɛæ".split()  # noqa: SIM905
FRAMES = ("{}.", "Say {} again.")
CONDITIONS = {
    "clean": lambda samples, random: samples,
    "pink noise, 15 dB": lambda samples, random: with_noise(
        samples, coloured_noise(len(samples), -3, random), 15
    ),
    "white noise, 15 dB": lambda samples, random: with_noise(
        samples, coloured_noise(len(samples), 0, random), 15
    ),
    "room, 0.5 s": lambda samples, random: in_room(samples, 0.5, 5, random),
    "telephone": lambda samples, random: by_telephone(samples),
}


class Trial(NamedTuple):
    source: str
    samples: np.ndarray
    spoken: list[Spoken]
    substitution: str | tuple[str, str] = ""  # the text's phone, then the one that was said
    word: int = 0


def substituted(development: bool, cache: Path):
    voices, count = VOICES[development].split(), TOKENS[development]
    plan = [(number, pair, token) for number, pair in enumerate(SUBSTITUTIONS) for token in range(count)]
    for number, pair, token in sorted(plan, key=lambda one: (one[0] + one[2]) % len(voices)):
        words, voice = WORDS[pair[0]][development].split(), voices[(number + token) % len(voices)]
        word, frame = words[(number + token) % len(words)], FRAMES[token >= ALONE]
        spoken, place = FrontEnd().transcribe(frame.format(word)), int(frame != FRAMES[0])
        phones = list(spoken[place].pronunciations[0])
        at = [phone.label for phone in phones].index(pair[0])
        phones[at] = replace(phones[at], label=pair[1])
        path = cache / f"{voice}-{word}-{number}-{place}.npy"
        if not path.exists():
            np.save(path, speak(voice, frame.format(f"[{word}](/{write_phones(phones)}/)"))[0])
        yield Trial(voice, np.load(path), spoken, pair, place)


def human(development: bool, data: Path, debian: Path, bdl: bool):
    def trial(source, path, text):
        if path.suffix == ".g722":  # it has no header
            with av.open(path, format="g722") as file:
                samples = np.hstack([frame.to_ndarray()[0] for frame in file.decode()]) / np.float32(2**15)
        else:
            samples = read_audio(path, SAMPLE_RATE)[0]
        return Trial(source, samples, FrontEnd().transcribe(text))

    if bdl or development:
        utterances = find_utterances(data / "arctic/bdl", "folder")
        for one in utterances[450:490] if development else utterances[-30:]:
            yield trial("bdl", one.audio, one.text)
        return
    script = gzip.decompress((debian / "doc/asterisk-core-sounds-en/core-sounds-en.txt.gz").read_bytes())
    for name, text in re.findall(r"^([\w-]+): ([A-Za-z ,.']{15,90})$", script.decode(), re.MULTILINE)[::4]:
        if (path := debian / f"asterisk/sounds/en_US_f_Allison/{name}.g722").exists():
            yield trial("Asterisk", path, text)
    folder = debian / "pocketsphinx/test/data/librivox"
    for text, name in re.findall(r"<s> (.*) </s> \((.*)\)", (folder / "transcription").read_text()):
        yield trial("LibriVox", folder / f"{name}.wav", text)
    for one in find_utterances(data / "ema/hprc", "hprc", speaker=EVERYONE):
        yield trial("HPRC", one.audio, load_timeline(one, CorpusSettings(layout="hprc")).text)


def miswritten(trial: Trial):
    """Texts that have another phone in a stressed vowel's place, or in that of a consonant before a vowel.

    Three make one of SUBSTITUTIONS of what was said, and three a near miss that listening does not expect.
    """
    listed, others = [], []
    for word, (_, (phones, *more)) in enumerate(trial.spoken):
        labels = [phone.label for phone in phones]
        for at, said in enumerate(labels if not more and any(phone.stress for phone in phones) else ()):
            vowel = is_syllabic(said)
            if phones[at].stress if vowel else any(map(is_syllabic, labels[at + 1 : at + 2])):
                alike = [one for one in hearing.PHONES[1:] if is_syllabic(one) == vowel and one not in labels]
                near = sorted(alike, key=lambda one: distance(one, said))[:6]
                listed += [(word, at, one, said) for one in alike if one + said in SUBSTITUTIONS]
                others += [(word, at, one, said) for one in near if not is_common(one, said)]
    random = np.random.default_rng(zlib.crc32(trial.samples.tobytes()))
    for source, changes in (("human, listed", listed), ("human, uncommon", others)):
        for word, at, written, said in (changes[index] for index in random.permutation(len(changes))[:3]):
            spoken, phones = list(trial.spoken), list(trial.spoken[word].pronunciations[0])
            phones[at] = replace(phones[at], label=written)
            spoken[word] = Spoken(spoken[word].word, (tuple(phones),))
            yield Trial(source, trial.samples, spoken, (written, said), word)


def degraded(trial: Trial, condition: str) -> np.ndarray:
    random = np.random.default_rng(zlib.crc32(trial.samples.tobytes()))
    return CONDITIONS[condition](trial.samples, random).astype(np.float32)


def tally(trial: Trial, heard: hearing.Hearing, counts: dict[str, Counter]) -> None:
    _, target, verdicts = compare(heard, trial.spoken, "")
    judged = list(zip(target.spoken(), verdicts, strict=True))
    if trial.substitution:
        wanted, said = trial.substitution
        own = next((one for _, one in judged if (one.word, one.phone) == (trial.word, wanted)), None)
        judged = [pair for pair in judged if pair[1] is not own]
        outcome = own.outcome if own else "match"
        outcome = "named" if outcome == "differs" and own.heard == said else outcome
        if trial.source.startswith("human"):
            counts[f"substitutions: {trial.source}"][outcome] += 1
            return
        frame = "in a phrase" if trial.word else "alone"
        for row in (
            "substitutions",
            f"substitutions {frame}",
            f"  {wanted} as {said}",
            f"  by {trial.source}",
        ):
            counts[row][outcome] += 1
    for phone, verdict in judged:
        if phone.stress or not is_syllabic(phone.label):
            for row in (
                ["the phones around them"] if trial.substitution else ["human", f"human: {trial.source}"]
            ):
                counts[row][verdict.outcome] += 1


def report(counts: dict[str, Counter], details: bool) -> None:
    for row, outcomes in sorted(counts.items()):
        if details or not row.startswith(" "):
            outcomes["flagged"] = outcomes.pop("differs", 0) + outcomes.pop("missing", 0)
            shares = (
                f"{name} {outcomes[name] / outcomes.total():6.1%}"
                for name in ("named", "flagged", "unsure", "match")
            )
            print(f"  {row:32}{outcomes.total():5}  " + "  ".join(shares))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cache", type=Path, help="a folder for the synthesized words")
    parser.add_argument("--data", type=Path, default=Path("../shared/data"))
    parser.add_argument("--debian", type=Path, default=Path("/usr/share"))
    parser.add_argument("--development", action="store_true")
    parser.add_argument("--head", type=Path, help="a head built with --without bdl; then bdl is the human")
    parser.add_argument("--conditions", type=int, default=len(CONDITIONS), help="only so many")
    parser.add_argument("--details", action="store_true")
    options = parser.parse_args()
    if options.head:
        hearing.phone_head = lambda: OnnxNetwork(options.head)
    options.cache.mkdir(parents=True, exist_ok=True)
    trials = [
        *substituted(options.development, options.cache),
        *human(options.development, options.data, options.debian, bool(options.head)),
    ]
    for condition in list(CONDITIONS)[: options.conditions]:
        counts = defaultdict(Counter)
        for trial in trials:
            heard = hearing.hear(degraded(trial, condition), SAMPLE_RATE)
            for each in [trial] if trial.substitution else [trial, *miswritten(trial)]:
                tally(each, heard, counts)
        print(condition, flush=True)
        report(counts, options.details)


if __name__ == "__main__":
    main()
