"""Everything a recipe can set, with the defaults. Each section of the TOML file is one class."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, NonNegativeInt, PositiveInt

from synth.corpora.corpus import CorpusSettings
from synth.models.hmm.training import HmmSettings
from synth.models.settings import (
    Depth,
    DropoutShare,
    Epochs,
    LearningRate,
    Members,
    NetworkSettings,
    Share,
    Stride,
    WeightDecay,
    Width,
)


@dataclass(frozen=True)
class Card:
    """What the model cards and the viewer say about the data."""

    title: str = ""  # default: the corpus folder's name
    data: str = "The user's own recordings."
    terms: str = "Those of the corpus."
    simulated: bool = False  # whether the coil movement is


@dataclass(frozen=True)
class Split:
    """How many utterances are held out. Unset, each part is a tenth of the corpus, 66 at most."""

    test: NonNegativeInt | None = None
    validation: NonNegativeInt | None = None
    training: PositiveInt | None = None  # at most this many of the rest, from the start
    order: Literal["last", "random"] = "last"
    seed: NonNegativeInt = 0
    by: Literal["text", "utterance"] = "text"  # "text" keeps all readings of one text in one part
    # Files with an utterance's name on each line. A list stands in place of its part's size.
    test_list: Path | None = None
    validation_list: Path | None = None
    training_list: Path | None = None
    file_sets: bool = False  # take mngu0's standard lists, if the corpus has them and nothing above is set


@dataclass(frozen=True)
class Align:
    labels: bool = True  # use the corpus's phone labels where it has them
    aligner: str = "auto"  # for the rest: one of ALIGNERS
    refine: bool = False  # then move the boundaries with the aligner trained on this corpus


@dataclass(frozen=True)
class Trained(NetworkSettings):
    model: str = "network"  # one of MODELS, or a Trainer of the user's own
    train: bool = True
    # "none", a built-in name or a model folder to adapt; "auto" adapts the built-in one to a small corpus.
    start: str = "auto"


@dataclass(frozen=True)
class VoiceSettings(Trained):
    sample_rate: int = 16_000
    f0_min: Annotated[float, Field(ge=40, le=500)] | None = None  # Hz; unset, it is found from the data
    f0_max: Annotated[float, Field(le=1500)] | None = None
    vocoder: Literal["trained", "plain"] = "trained"  # "plain" needs no training, and sounds buzzier
    leave_out: tuple[str, ...] = ()  # utterances that train only the motion, with * and ? as wildcards

    def __post_init__(self) -> None:
        if self.f0_max is not None and self.f0_max < (self.f0_min or 100):
            raise ValueError(f"f0_max must be at least {self.f0_min or 100:g}")
        if self.sample_rate not in (16_000, 24_000, 32_000, 48_000):
            raise ValueError(
                "sample_rate must be 16000, 24000, 32000 or 48000; recordings are resampled to it"
            )


@dataclass(frozen=True)
class MotionSettings(Trained):
    epochs: Epochs = 30
    learning_rate: LearningRate = 0.003
    weight_decay: WeightDecay = 0.1
    stretch: Share = 0.0  # a tongue that has more time goes further; it does not just go slower
    members: Members = 1
    width: Width = 128
    depth: Depth = 3
    stride: Stride = 2
    dropout: DropoutShare = 0.1
    shape: Path | None = None  # default: the built-in shape model
    palate: Path | None = None  # a mesh or a trace; default: estimated from the coils
    mouth: Path | None = None  # an already fitted mouth, in place of the estimate
    inversion: bool = False  # also learn the movement from the sound; needs the listen extra
    correct_regluing: bool = False  # undo the steps in coil positions that the training utterances show


@dataclass(frozen=True)
class Simulation:
    """A corpus that the recipe makes for itself, in place of --corpus."""

    utterances: int = 0  # of invented words, with no audio
    sentences: Path | None = None  # or these, one a line, spoken by the built-in voice
    known_mouth: bool = False  # register with the simulator's own mouth, in place of an estimate


@dataclass(frozen=True)
class Recipe:
    corpus: CorpusSettings = field(default_factory=CorpusSettings)
    split: Split = Split()
    align: Align = Align()
    voice: VoiceSettings = VoiceSettings()
    motion: MotionSettings = MotionSettings()
    hmm: HmmSettings = field(default_factory=HmmSettings)
    simulation: Simulation = Simulation()
    card: Card = Card()
