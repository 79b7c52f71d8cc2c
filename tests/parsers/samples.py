"""A good sample of each kind of input that the project parses itself, and what reads it."""

import json
import shutil
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.io import savemat

from articulatory import read_ema
from articulatory.contour.model import ContourModel, train
from articulatory.contour.tracings import Contours, read_contours
from articulatory.core.files import read_text
from articulatory.ema.axes import axes_matrix
from articulatory.ema.recording import Recording
from articulatory.ema.roles import assign_roles
from articulatory.mri.landmarks import read_landmarks
from articulatory.mri.scans import read_scan
from articulatory.mri.templates import read_landmark_vertices
from articulatory.registration.palate import read_palate
from articulatory.shape.collection import mesh_files
from articulatory.shape.database import read_database
from articulatory.shape.loading import load_shape, save_shape
from articulatory.shape.mesh import Mesh, read_mesh, write_mesh
from articulatory.shape.model import built_in_shape
from articulatory.shape.mouth import Mouth
from synth import Synthesizer
from synth.alignment.transcripts import without_tags
from synth.anatomy import read_anatomy
from synth.corpora.prompts import read_prompts
from synth.labels.festival import sentence
from synth.labels.lab import untimed_text
from synth.labels.reader import read_labels, read_words
from synth.labels.trans import cut_sentences, sentences
from synth.motion import BUILT_IN, MOUTH
from synth.text.files import named_lines, read_prose
from synth.text.frontend import FrontEnd
from synth.text.user_lexicon import read_lexicon
from synth.training.recipe import RECIPES, load_recipe
from synth.training.splitting import read_list
from synth.voices.kinds import locate_voice
from synth.voices.languages import parse_language
from synth.voices.stimuli import read_stimulus, scripts_of
from tests.contour import test_tracings as tracings
from tests.corpora.native import textgrid
from tests.ema import test_formats as ema
from tests.ema.conftest import PLACES
from tests.labels import test_reader as labels
from tests.mri import test_reading as mri


class Sample(NamedTuple):
    read: Callable  # of the file's path
    content: str | bytes | Callable  # or what writes it to a path
    named: str | None = None  # what a message must hold, if not the file's name
    slow: bool = False


def typed(read, text):
    """An option's value, or a text, whose messages have no file to name."""
    return Sample(lambda path: read(read_text(path)), text, "")


def in_model(kind, name):
    def write(path):
        source = BUILT_IN if kind == "motion" else locate_voice(None)
        shutil.copytree(source, path.parent, dirs_exist_ok=True)

    return {name: Sample(lambda path: Synthesizer(**{kind: path.parent}).say("Tea."), write, "", slow=True)}


TIMES = np.arange(8) / 200
COILS = Recording(tuple(PLACES), TIMES, np.array([*PLACES.values()]) + np.sin(99 * TIMES)[:, None, None])
ARCH = [(0, back, 12 - (back - 35) ** 2 / 100) for back in range(5, 65, 5)]
WORDS = [(0, 0.2, ""), (0.2, 0.55, "see"), (0.55, 0.7, "")]
MAUS = [(0, 0.2, "<p:>"), (0.2, 0.3, "tS"), (0.3, 0.55, '"i:'), (0.55, 0.6, "r\\"), (0.6, 0.7, "@U")]
CONTEXT = "{} {} x^x-{}+x=x@1_2/A:0_0_0/B:1-1-2@1-1&1-1#1-1/C:0+0+0\n"
SYLLABLES = (
    "7 id _7 ; name see ; \n8 id _8 ; stress 1 ; \nEnd_of_Stream_Items\n"
    "Relations\nRelation SylStructure ; ()\n"
    "1 7 0 2 0 0\n2 8 1 3 0 0\n3 2 2 0 4 0\n4 3 0 0 0 3\nEnd_of_Relation\n"
)
TRANS = (
    "0,0.2,sil,,,\n0.2,0.3,s,see,See it.,1\n0.3,0.5,iy,see,See it.,1\n0.5,0.6,t,tea,Tea.,2\n0.6,0.7,sil,,,\n"
)
SSML = (
    '<speak>A *red* <emphasis level="strong">cup</emphasis> <break time="250ms"/> of /tiː/ '
    '<prosody rate="80%">[tea](/ˈteɪ/)</prosody>, <sub alias="and">&amp;</sub> '
    '<phoneme alphabet="ipa" ph="ˈwɔtɚ">water</phoneme> <say-as interpret-as="digits">12</say-as>.</speak>'
)
PROSE = (
    "Dr. Lee paid $1,250.50 on 3/4/2021 at 9:05 pm for 2½ kg (5%), ch. IV, 2nd ed.: www.a.org, 555-0100.\n"
)
DATABASE = """\
landmarks: {tip: '12'}
data:
- name: A
  gender: female
  phonemes:
  - {prompt: i, path: a/i.ply, landmarks: a/i.csv}
  - {prompt: u, path: a/u.ply}
"""


def rows(table, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in table)


def ndi_wave():
    fields = ["Frame", "State", "Q0", "Qx", "Qy", "Qz", "Tx", "Ty", "Tz"]
    header = ["Wav Time", *(each for coil in COILS.coils for each in (coil, *fields))]
    body = (
        [time, *(each for at in frame.round(2) for each in (0, 1, "OK", 1, 0, 0, 0, *at))]
        for time, frame in zip(TIMES, COILS.positions, strict=True)
    )
    return rows([header, *body], "\t")


def microbeam():
    pellets = COILS.select(("upperlip", "lowerlip", "T1", "T2", "T3", "T3", "jaw", "jaw"))[..., 1:] * [
        -1e3,
        1e3,
    ]
    pellets[:, [5, 7], 0] -= 12e3
    return rows(np.column_stack([TIMES * 1e6, pellets.reshape(len(TIMES), -1)]).astype(int), "\t")


@cache
def small_shape():
    whole = built_in_shape()
    used, faces = np.unique(whole.faces[::120], return_inverse=True)
    core = whole.core[:2, :2, used].round(1)
    return replace(
        whole, core=core, faces=faces.reshape(-1, 3), parts={}, landmarks={"tip": 1}, traits=("size",)
    )


def use_shape(path):
    shape = load_shape(path)
    return shape.vertices(np.ones(shape.anatomy_size), np.ones(shape.pose_size))[shape.faces]


def use_mouth(path):
    mouth = Mouth.load(path)
    parts = [part.vertices[part.faces] for part in mouth.parts.values()]
    return mouth.coil_positions(np.ones((2, len(mouth.basis)))), parts, read_anatomy(path, built_in_shape())


def write_contour_model(path):
    angles = np.linspace(0.3, 2.9, 24)
    arcs = np.random.default_rng(0).normal(30, 2, (30, 1, 1)) * np.c_[-np.cos(angles), np.sin(angles)]
    train(Contours(arcs, np.arange(30) // 6))[0].save(path)


def write_labelled(path):
    replace(Synthesizer().say("Tea."), audio=np.zeros(9)).save(path)


def numbered(path):
    return read_ema(path, coils=ema.NUMBERED)


def prompts(path):
    return read_prompts(path, lambda name: name.startswith(("a0", "00")))


def spoken(text):
    return list(islice(FrontEnd().sentences(text), 3))


CARSTENS = b"AG50xDATA_V003\n00000080\nNumberOfChannels=8\nSamplingFrequencyHz=250\n".ljust(80, b"\0")
CHANNELS = [f"{coil}_{axis}" for coil in COILS.coils for axis in "xyz"]
ARCS = [
    (radius * np.c_[np.cos(tracings.ANGLES), np.sin(tracings.ANGLES)])[::5].round(1) for radius in (30, 33)
]
TETRAHEDRON = Mesh(np.eye(4, 3) * 40, np.array([[0, 1, 2], [0, 3, 1], [1, 3, 2], [2, 3, 0]]))

SAMPLES = {
    **{name: Sample(read_labels, write(labels.SEE)) for name, write in labels.WRITERS.items()},
    "hts.lab": Sample(
        read_labels, "".join(CONTEXT.format(int(a * 1e7), int(b * 1e7), c) for a, b, c in labels.SEE)
    ),
    "maus.TextGrid": Sample(read_labels, textgrid({"ORT-MAU": WORDS, "MAU": MAUS})),
    "words.TextGrid": Sample(read_words, textgrid({"words": WORDS, "sentence": [(0, 0.7, "See.")]})),
    "stimulus.lab": Sample(
        lambda path: list(scripts_of(read_stimulus(path, "auto", "us"), "us")),
        "0 0.1 ʃ\n0.1 0.3 ˈiː\n0.3 0.4 p\n",
    ),
    "syllables.utt": Sample(
        read_labels, labels.festival(labels.SEE).replace("End_of_Stream_Items\nRelations\n", SYLLABLES)
    ),
    "iform": typed(sentence, 'Features max_id 9 ; iform "\\"See it.\\"" ; \n'),
    "sentences.trans": typed(lambda text: (sentences(text), cut_sentences(text)), TRANS),
    "transcript": typed(
        lambda text: without_tags(untimed_text(text)), "0 46797 ANNA: [laughs] <unk> 00:01:02 tea\n"
    ),
    "festival.data": Sample(prompts, '( a01 "One \\"cup\\"." )\n( a02 "Two cups." )\n'),
    "metadata.csv": Sample(prompts, "a01|1 cup.|One cup.\na02|2 cups.|Two cups.\n"),
    "prompts.csv": Sample(prompts, 'file,speaker,text\na01.wav,Ann,"One, cup."\na02.wav,Ann,Two cups.\n'),
    "mocha-timit.txt": Sample(prompts, "001. One cup.\n\n002. Two cups.\n"),
    "test.list": Sample(lambda path: read_list(path, ["a01", "a02"]), "# test\nwav/a01.wav|One\na02\n"),
    "lexicon.txt": Sample(
        lambda path: read_lexicon(path, "us"), "# mine\ntea\tˈtiː\nCAT(2)  K AE1 T\nNew York, /nu jɔɹk/\n"
    ),
    "lines.txt": Sample(lambda path: named_lines(read_prose(path, path)), "one|A cup.\nTwo cups.\n", ""),
    "ssml": typed(spoken, SSML),
    "prose": typed(spoken, PROSE),
    "binary.ema": Sample(read_ema, ema.mngu0(COILS)),
    "ascii.ema": Sample(
        read_ema, ema.est(CHANNELS, TIMES, COILS.positions.reshape(8, -1).round(2), text=True)
    ),
    "ag500.pos": Sample(numbered, ema.carstens(COILS, 12)),
    "ag501.pos": Sample(numbered, ema.carstens(COILS, 8, CARSTENS)),
    "coils.csv": Sample(read_ema, ema.table(replace(COILS, positions=COILS.positions.round(2)))),
    "ndi.tsv": Sample(read_ema, ndi_wave()),
    "microbeam.txy": Sample(read_ema, microbeam()),
    "mview.mat": Sample(
        read_ema, lambda path: ema.mview(path, ema.HASKINS, 200, ema.forward_left_up(COILS).swapaxes(0, 1))
    ),
    "labelled.mat": Sample(lambda path: read_labels(path, phoneset="ipa"), write_labelled),
    "scan.nii": Sample(read_scan, mri.write_nifti),
    "scan.dcm": Sample(read_scan, mri.write_frames),
    "palate.csv": Sample(lambda path: read_palate(path, COILS), rows(["xyz", *ARCH])),
    "palate.mat": Sample(lambda path: read_palate(path, COILS), lambda path: savemat(path, {"pal": ARCH})),
    **{
        f"model.{form}": Sample(use_shape, lambda path: save_shape(small_shape(), path))
        for form in ("yaml", "json", "npz")
    },
    **{
        f"mesh.{form}": Sample(read_mesh, lambda path: write_mesh(path, TETRAHEDRON))
        for form in ("ply", "obj", "off", "stl")
    },
    "sampleDatabase.yaml": Sample(lambda path: read_database(path, mesh_files), DATABASE),
    "mouth.npz": Sample(use_mouth, lambda path: shutil.copy(BUILT_IN / MOUTH, path)),
    "contour.npz": Sample(ContourModel.load, write_contour_model),
    "wide.csv": Sample(
        lambda path: read_contours([path]),
        rows([[f"{axis}{point}" for point in range(1, 10) for axis in "xy"], *(arc.ravel() for arc in ARCS)]),
    ),
    "long.csv": Sample(
        lambda path: read_contours([path]),
        rows([["frame", "x", "y"], *([frame, *point] for frame, arc in enumerate(ARCS) for point in arc)]),
    ),
    "edgetrak.con": Sample(
        lambda path: read_contours([path], scale=1), rows(np.hstack(ARCS) * [1, -1, 1, -1] + 99, " ")
    ),
    **{
        f"landmarks-{name}": Sample(lambda path: read_landmarks(path, mri.SCAN), text)
        for name, text in mri.FILES.items()
    },
    "vertices.json": Sample(
        lambda path: read_landmark_vertices(path, 9),
        json.dumps({name: [at] for at, name in enumerate(mri.MARKS)}),
    ),
    "recipe.toml": Sample(load_recipe, (RECIPES / "mngu0/recipe.toml").read_text("utf-8"), ""),
    "recipe.json": Sample(load_recipe, json.dumps(asdict(load_recipe("mocha")), default=str), ""),
    "--set": typed(
        lambda text: load_recipe(None, text.split("\n")),
        'epochs=3\nphones={ax="ə"}\nphones.q=ʔ\nleave_out=["a*"]\nvoice.start=a/b\ncutoff=20.5\nmodel=hmm',
    ),
    "--anatomy": typed(lambda text: read_anatomy(text, built_in_shape()), "1.5,-1 0"),
    "--anatomy-named": typed(lambda text: read_anatomy(text, built_in_shape()), "size=1.5"),
    "--coils": typed(lambda text: assign_roles(["TT", "TB", "LI"], text), "T1=TT,T2=2,jaw=3"),
    "--axes": typed(axes_matrix, "forward,left,up"),
    "--language": typed(parse_language, "espeak:pt_BR"),
    **in_model("voice", "voice.json"),
    **in_model("motion", "motion.json"),
}
