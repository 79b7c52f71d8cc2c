"""The recipe settings that the networks of voices and motion share."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

Epochs = Annotated[int, Field(ge=1, le=10_000)]
LearningRate = Annotated[float, Field(ge=1e-6, le=1)]
WeightDecay = Annotated[float, Field(ge=0, le=10)]
Share = Annotated[float, Field(ge=0, le=1)]
DropoutShare = Annotated[float, Field(ge=0, le=0.9)]
Members = Annotated[int, Field(ge=1, le=16)]
Width = Annotated[int, Field(ge=8, le=2048)]
Depth = Annotated[int, Field(ge=1, le=32)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Stride = Annotated[int, Field(ge=1, le=8)]


@dataclass(frozen=True)
class NetworkSettings:
    # These defaults suit acoustics. They were chosen on slt's validation set.
    epochs: Epochs = 26
    learning_rate: LearningRate = 0.004
    weight_decay: WeightDecay = 0.4
    # Phones are lengthened or shortened at random by this share (one SD).
    stretch: Share = 0.15
    seed: Seed = 0  # of the first weights, the order of the utterances, dropout and stretch
    converge: bool = False  # train until the validation loss stops falling; `epochs` is then only a limit
    # The default network's own; the thesis's DNN has a fixed size.
    members: Members = 2  # networks that are trained apart and averaged
    width: Width = 160
    depth: Depth = 6
    stride: Stride = 4  # frames per decoder step
    dropout: DropoutShare = 0.35
