"""What was heard in a recording, for each phone that its text asks for."""

from typing import Literal, NamedTuple, TypeAlias

Outcome: TypeAlias = Literal["match", "differs", "missing", "unsure"]


class Verdict(NamedTuple):
    phone: str  # the text's, in IPA
    start: float
    end: float
    word: int  # index into the text's words
    heard: str  # "" if nothing was; two phones parted by a space if one was added
    score: float  # from 0 to 1: how probably the text's phone was said
    outcome: Outcome
    difference: str = ""  # in plain words
