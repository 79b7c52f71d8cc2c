"""Small corpora in each distributor's own layout, with buzzed speech and made-up coils.

The symbol tables and file formats are written out here again, so that the readers are not their own judge.
"""

import zlib
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

import numpy as np
import soundfile
from scipy.io import savemat
from scipy.ndimage import gaussian_filter1d

from articulatory.core.phones import describe, is_syllabic
from articulatory.core.timeline import Timeline
from synth.text.frontend import FrontEnd

RATE = 16_000
COILS = ("T1", "T2", "T3", "jaw", "upperlip", "lowerlip")
_REST = np.array([[13, -7], [30, -1], [46, -3], [0, -24], [-13, 3], [-12, -21]])
SENTENCES = [
    f"{who} {did} {what}"
    for what, did, who in product(
        ["a large toy.", "the cheap book, then ran.", "such long rows of jam!", "your brown shoes?"],
        ["took", "never saw", "might give them"],
        ["Five birds", "This thin cook", "My young father", "Each lazy goat"],
    )
]
_SYMBOLS = """
p P p p|t T t t|k K k k|b B b b|d D d d|ɡ G g g|m M m m|n N n n|ŋ NG N ng|f F f f|v V v v|θ TH T th|ð DH D dh
s S s s|z Z z z|ʃ SH S sh|ʒ ZH Z zh|tʃ CH tS ch|dʒ JH dZ jh|h HH h h|l L l l|ɹ R r r|j Y j y|w W w w
i IY i ii|ɪ IH I i|eɪ EY eI ei|ɛ EH E e|æ AE a a|ɑ AA A aa|ɔ AO O oo|ʊ UH U u|u UW u uu|ʌ AH V uh|ə AH @ @
aɪ AY aI ai|aʊ AW aU ow|ɔɪ OY OI oi|oʊ OW @U ou|ɝ ER @@ @@|ɚ ER @@ @@|əʊ OW @U ou|ɒ AA Q o|ɜ ER @@ @@
ɪə ? I@ i@|ɛə ? E@ eir|ʊə ? U@ u@
"""
_ROWS = [row.split() for row in _SYMBOLS.strip().replace("\n", "|").split("|")]
ARPABET, COMBILEX, MOCHA = ({row[0]: row[column] for row in _ROWS} for column in (1, 2, 3))


@dataclass(frozen=True)
class Take:
    timeline: Timeline
    audio: np.ndarray
    positions: np.ndarray  # (frames at 200 Hz, COILS, 3) mm, x left, y back, z up

    @property
    def text(self):
        return self.timeline.text

    def sampled(self, rate, early=0.0):
        """The coils at another rate, `early` seconds ahead of the audio."""
        times = np.arange(int(self.timeline.duration * rate)) / rate
        own = np.arange(len(self.positions)) / 200
        return np.apply_along_axis(lambda track: np.interp(times + early, own, track), 0, self.positions)


def takes(count, accent="us"):
    return [_take(SENTENCES[index * 5 % len(SENTENCES)], accent) for index in range(count)]


@cache
def _take(text, accent):
    untimed = next(FrontEnd(accent).sentences(text))
    lengths = [0.25 if not one.label else 0.11 if is_syllabic(one.label) else 0.07 for one in untimed.phones]
    timeline = untimed.timed(np.cumsum(lengths).round(3))
    return Take(timeline, _buzz(timeline), _coils(timeline))


def _target(label):
    """(COILS, 2) mm back and up: a caricature of the phone, plus this speaker's own way with it."""
    kind = describe(label)
    height, back = kind.get("height", 0.5) - 0.5, kind.get("backness", 0.5) - 0.5
    moves = np.outer([0.5, 1, 1, 0, 0, 0], [6 * back, 0]) + np.outer([5, 9, 7, 4, 0, 6], [0, height])
    for coil, places in ((0, {"dental", "alveolar", "postalveolar"}), (2, {"velar"}), (5, {"bilabial"})):
        moves[coil, 1] += 5 * bool(places & kind.keys())
    habit = np.random.default_rng(zlib.crc32(label.encode())).normal(0, 2, (2, 2))
    return _REST + moves + np.array([[1, 0], [0.5, 0.5], [0, 1], [0, 0], [0, 0], [0, 0]]) @ habit


def _coils(timeline):
    """Not from the product's simulator, whose movement the built-in model has already learned."""
    steps = np.repeat([_target(phone.label) for phone in timeline.phones], timeline.frames(), axis=0)
    return np.insert(gaussian_filter1d(steps, 4, axis=0), 0, 0, axis=2)


def _buzz(timeline):
    """Harmonics for voiced phones and hiss for the others, loudest in vowels."""
    kinds = [describe(phone.label) for phone in timeline.phones]
    gains = [
        (0, 3e-4)
        if "pause" in kind
        else (0, 0.01)
        if "voiceless" in kind
        else (0.2 if "vowel" in kind else 0.04, 1e-3)
        for kind in kinds
    ]
    voiced, hiss = np.repeat(gains, timeline.frames() * RATE // 200, axis=0).T
    phase = 2 * np.pi * np.cumsum(np.linspace(150, 110, len(voiced))) / RATE
    harmonics = sum(np.sin(harmonic * phase) / harmonic for harmonic in range(1, 12))
    return voiced * harmonics + hiss * np.random.default_rng(0).normal(size=len(hiss))


def with_dropout(take, coil, share):
    positions = take.positions.copy()
    start = int(len(positions) * (1 - share) / 2)
    positions[start : len(positions) - start, COILS.index(coil)] = np.nan
    return replace(take, positions=positions)


def put(path, content):
    """Write text, bytes or audio, making the folder first."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, np.ndarray):
        soundfile.write(path, content, RATE)
    else:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def textgrid(tiers):
    """The short form, from {name: [(start, end, label)]}."""
    end = max(tier[-1][1] for tier in tiers.values())
    text = f'File type = "ooTextFile"\nObject class = "TextGrid"\n\n0\n{end}\n<exists>\n{len(tiers)}\n'
    for name, tier in tiers.items():
        text += f'"IntervalTier"\n"{name}"\n0\n{end}\n{len(tier)}\n'
        text += "".join(f'{start}\n{stop}\n"{label}"\n' for start, stop, label in tier)
    return text


def _track(names, values, rate):
    header = (
        f"EST_File Track\nDataType binary\nByteOrder 01\nNumFrames {len(values)}\nNumChannels {len(names)}\n"
        "EqualSpace 1\nBreaksPresent true\nCommentChar ;\n\n"
        + "".join(f"Channel_{index} {name}\n" for index, name in enumerate(names))
    )
    body = np.column_stack([np.arange(1, len(values) + 1) / rate, np.ones(len(values)), values])
    return f"{header}EST_Header_End\n".encode() + body.astype("<f4").tobytes()


def write_mngu0(folder, takes):
    names = [f"{coil}_p{axis}" for coil in COILS for axis in "xyz"]
    for number, take in enumerate(takes, 1):
        name = f"mngu0_s1_{number:04}"
        coils = take.sampled(200, 1 / 200).reshape(-1, len(names)) / 10
        put(folder / "mngu0_s1_ema_basic_1.1.0" / f"{name}.ema", _track(names, coils, 200))
        put(folder / "mngu0_s1_wav_16kHz_1.1.0" / f"{name}.wav", take.audio)
        rows = [f"\t{one.end:.5f} 26 \t{COMBILEX.get(one.label, '#')}\n" for one in take.timeline.phones]
        put(folder / "mngu0_s1_lab_1.1.1" / f"{name}.lab", "separator ;\nnfields 1\n#\n" + "".join(rows))
        put(
            folder / "mngu0_s1_lab_1.1.1" / f"{name}.utt",
            "EST_File utterance\nDataType ascii\nversion 2\nEST_Header_End\n"
            f'Features max_id 0 ; type Text ; iform "\\"{take.text}\\"" ; \nStream_Items\n'
            "End_of_Stream_Items\nRelations\nEnd_of_Relations\nEnd_of_Utterance\n",
        )


def write_mocha(folder, takes, speaker="fsew0", symbols=MOCHA):
    """Flat, as the archives unpack. The EMA stops before the audio, and a stray byte follows it."""
    names = (
        "ui_x li_x ul_x ll_x tt_x ui_y li_y ul_y ll_y tt_y tb_x td_x v_x **** bn_x tb_y td_y v_y **** bn_y"
    )
    fixed = {"ui": (0, 0), "v": (55, 8), "bn": (5, 55), "****": (1e7, -3e6)}
    for number, take in enumerate(takes, 1):
        stem = folder / f"{speaker}_{number:03}"
        coils = take.sampled(500, 1 / 500)[:-100, :, 1:]
        tracks = dict(zip(("tt", "tb", "td", "li", "ul", "ll"), coils.swapaxes(0, 1), strict=True))
        tracks |= {coil: np.tile(at, (len(coils), 1)) for coil, at in fixed.items()}
        values = np.column_stack(
            [tracks[name.split("_")[0]][:, int(name[-1] == "y")] for name in names.split()]
        )
        put(
            stem.with_suffix(".ema"),
            _track([f"{name} " for name in names.split()], values * 100, 500) + b"\n",
        )
        soundfile.write(stem.with_suffix(".wav"), take.audio, RATE, format="NIST")
        rows = [
            f"{one.start:.4f} {one.end:.4f} {symbols.get(one.label, 'sil')}\n" for one in take.timeline.phones
        ]
        opening = f"0.0000 0.1000 breath\n0.1000 {take.timeline.phones[0].end:.4f} sil\n"
        put(stem.with_suffix(".lab"), opening + "".join(rows[1:]))
        put(stem.with_suffix(".lar"), b"laryngograph")
    put(folder / "mocha-timit.txt", "".join(f"{n:03}. {take.text}\n\n" for n, take in enumerate(takes, 1)))


def _structs(fields, rows):
    return np.array([tuple(row) for row in rows], [(name, object) for name in fields])[None]


def write_hprc(folder, takes, speaker="F01"):
    for number, take in enumerate(takes, 1):
        name = f"{speaker}_B01_S{number:02}_R01_N"
        phones = [
            (ARPABET.get(one.label, "sp") + str(one.stress) * is_syllabic(one.label), [one.start, one.end])
            for one in take.timeline.phones
        ]
        words = [(word.label.upper(), [word.start, word.end]) for word in take.timeline.words]
        labels = [_structs(("LABEL", "OFFS"), rows) for rows in (words, phones)]
        entries = [("AUDIO", RATE, take.audio[:, None], take.text, *labels)]
        for coil, (left, back, up) in zip(
            ("TT", "TB", "TR", "JAW", "UL", "LL"), take.sampled(100).transpose(1, 2, 0), strict=True
        ):
            entries.append(
                (coil, 100, np.column_stack([-back, left, up, *np.zeros((3, len(up)))]), [], [], [])
            )
        fields = ("NAME", "SRATE", "SIGNAL", "SENTENCE", "WORDS", "PHONES")
        savemat(put(folder / speaker / "data" / f"{name}.mat", b""), {name: _structs(fields, entries)})


def write_usc_timit(folder, takes, speaker="f1", session="ema"):
    """Five sentences to a file, with the EMA 30 ms early. `session` names the transcriptions."""
    home = folder / "USC-TIMIT" / "EMA" / "Data" / speaker.upper()
    for first in range(0, len(takes), 5):
        group = takes[first : first + 5]
        name = f"usctimit_ema_{speaker}_{first + 1:03}_{first + len(group):03}"
        rows, origin = ["0.5,0,sil,,,\n"], 0
        for number, take in enumerate(group, first + 1):
            for one in take.timeline.phones:
                word = "" if one.word is None else take.timeline.words[one.word].label.lower()
                rest = f"{ARPABET[one.label].lower()},{word},{take.text},{number}" if one.label else "sil,,,"
                rows.append(f"{origin + one.start:.3f},{origin + one.end - 0.005:.3f},{rest}\n")
            origin += take.timeline.duration
        put(home / "trans" / f"{name.replace('_ema_', f'_{session}_')}.trans", "".join(rows))
        audio, positions = (
            np.concatenate([getattr(one, part) for one in group]) for part in ("audio", "positions")
        )
        whole = Take(group[0].timeline.timed([origin] * len(group[0].timeline.phones)), audio, positions)
        entries = [("AUDIO", RATE, audio[:, None])] + [
            (coil, 100.08, np.column_stack([-back, up, -left]))
            for coil, (left, back, up) in zip(
                ("TT", "TB", "TD", "JAW", "UL", "LL"),
                whole.sampled(100.08, 0.03).transpose(1, 2, 0),
                strict=True,
            )
        ]
        savemat(
            put(home / "mat" / f"{name}.mat", b""), {name: _structs(("NAME", "SRATE", "SIGNAL"), entries)}
        )
    listed = "".join(f"{number:03} : {take.text}\n" for number, take in enumerate(takes, 1))
    put(folder / "USC-TIMIT" / "list_of_sentences.txt", listed)


def write_ljspeech(folder, readings):
    """From pairs of text and audio. A lone quote is text in this list."""
    rows = []
    for number, (text, audio) in enumerate(readings, 1):
        put(folder / "wavs" / f"LJ001-{number:04}.wav", audio)
        rows.append(f'LJ001-{number:04}|"{text}|"{text}\n')
    put(folder / "metadata.csv", "".join(rows))


def write_own(folder, takes):
    """Numbered sensors in cm with x forward, and TextGrids; no audio and no text."""
    header = "time," + ",".join(f"s{sensor}_{axis}" for sensor in range(1, 7) for axis in "xyz")
    for number, take in enumerate(takes, 1):
        left, back, up = take.sampled(250).transpose(2, 0, 1) / 10
        values = np.column_stack(
            [np.arange(len(up)) / 250, np.stack([-back, left, up], 2).reshape(len(up), -1)]
        )
        np.savetxt(
            put(folder / "ema" / f"take{number}.csv", b""), values, "%.4f", ",", header=header, comments=""
        )
        phones = [(one.start, one.end, one.label.replace("ʃ", "sh")) for one in take.timeline.phones]
        phones = [(start, end, "tʃ" if label == "tsh" else label) for start, end, label in phones]
        put(folder / "labels" / f"take{number}.TextGrid", textgrid({"phones": phones}))
