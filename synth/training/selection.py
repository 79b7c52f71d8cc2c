"""The check stage, and the parts into which a corpus is split."""

import json
from dataclasses import dataclass, replace
from pathlib import Path

from articulatory.core.errors import InputError
from articulatory.ema.head import HeadFrame
from articulatory.ema.setup import Setup
from synth.corpora.check import check_corpus, check_utterance
from synth.corpora.corpus import CorpusSettings, only, session_frame
from synth.corpora.diagnosis import Verdict
from synth.corpora.pairing import Utterance
from synth.training.workspace import Workspace


@dataclass(frozen=True)
class Parts:
    training: list[str]
    validation: list[str]
    test: list[str]


def check(
    workspace: Workspace,
    utterances: dict[str, Utterance],
    settings: CorpusSettings,
    *,
    listening: bool = False,
) -> list[Verdict]:
    """With `listening`, an utterance needs neither labels nor a text to train the motion."""
    inputs = {name: (each,) for name, each in utterances.items()}
    frames = {name: head_frame(each, settings) for name, each in utterances.items()}
    files = workspace.each("check", _check, inputs, settings, keys=frames, suffix=".json")
    verdicts = [Verdict(**json.loads(path.read_bytes())) for path in files.values()]
    if listening:
        verdicts = [replace(each, motion_fault=None) if each.untranscribed else each for each in verdicts]
    return check_corpus(verdicts, settings)


def head_frame(utterance: Utterance, setup: Setup) -> HeadFrame | str | None:
    """For the key of a stage that reads coils: their frame comes from another file of the session."""
    try:
        return session_frame(only(Setup, setup), utterance.ema) if utterance.ema else None
    except (InputError, OSError) as error:  # the check names the utterances that this costs
        return str(error)


def _check(path: Path, utterance: Utterance, settings: CorpusSettings) -> None:
    verdict = check_utterance(utterance, settings)
    path.write_text(json.dumps(vars(verdict), default=lambda number: number.item()), "utf-8")


def spread(items: list, count: int) -> list:
    """At most `count` items, taken evenly from first to last."""
    return items[:: -(-len(items) // count) or 1]
