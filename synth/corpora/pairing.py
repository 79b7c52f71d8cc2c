"""Putting each utterance's files together by name, wherever they lie."""

import filecmp
import logging
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from articulatory.core.errors import InputError
from articulatory.core.files import read_text
from synth.alignment.transcripts import without_tags
from synth.corpora.prompts import Evidence, key, letters, read_prompts
from synth.labels.festival import sentence
from synth.labels.lab import untimed_text
from synth.labels.reader import read_symbols

log = logging.getLogger(__name__)

# Suffixes, in the order of preference where an utterance has several.
VIDEO = (".webm", ".mp4")
AUDIO = (".wav", ".flac", ".aiff", ".aif", ".sph", ".ogg", ".opus", ".mp3", ".m4a", ".aac", ".caf", *VIDEO)
LABELS = (".textgrid", ".lab", ".trans", ".utt")
TRACKS = (".ema", ".mat", ".pos", ".txy")
TABLES = (".tsv", ".csv")  # EMA if it is named like a recording, else perhaps prompts
PROMPTS = (".data", ".txt", *TABLES)


@dataclass(frozen=True)
class Utterance:
    """Where one utterance's parts lie. Any of them may be missing."""

    name: str
    text: str = ""
    audio: Path | None = None
    labels: Path | None = None
    ema: Path | None = None
    span: tuple[float, float] | None = None  # seconds, if the files hold several utterances
    structure: Path | None = None  # a Festival utterance, which may give the labels their words and stress
    fault: str | None = None  # why its files could not be put together
    text_fault: str | None = None  # why its text could not be read


@dataclass(frozen=True)
class Layout:
    """How a published corpus names its files."""

    stem: str  # a pattern whose group is the speaker
    suffixes: tuple[str, ...]
    example: str
    telltale: str = ""  # a stricter pattern, if `stem` would also fit other labs' names
    # From a recording and the corpus's .txt files to its utterances, if it holds several.
    split: Callable[[Utterance, list[Path]], list[Utterance]] | None = None


def all_same(paths: list[Path]) -> bool:
    return all(filecmp.cmp(paths[0], other, shallow=False) for other in paths[1:])


def suffix(path: Path) -> str:
    return path.suffix.lower()


def natural_order(name: str) -> list[str | int]:
    """Sorts take2 before take10."""
    return [int(part) if index % 2 else part for index, part in enumerate(re.split(r"(\d+)", key(name)))]


def by_name(files: Iterable[Path]) -> dict[str, list[Path]]:
    groups = defaultdict(list)
    for path in files:
        groups[key(path.stem)].append(path)
    return groups


def pair_files(files: Sequence[Path]) -> list[Utterance]:
    """An utterance for each name that has audio, labels or a track, or is numbered like one that has."""
    groups = by_name(path for path in files if suffix(path) in AUDIO + LABELS + TRACKS + PROMPTS)
    forms = {series(key(path.stem)) for path in files if suffix(path) in AUDIO + LABELS + TRACKS}
    utterances = {name: put_together(paths) for name, paths in groups.items() if series(name) in forms}
    lists = [path for path in files if key(path.stem) not in utterances and suffix(path) in PROMPTS]
    prompts, unclear = _prompts(lists, set(utterances))
    paired = [_with_text(one, groups[name], prompts.get(name, set())) for name, one in utterances.items()]
    paired = [one if one.text else replace(one, text_fault=one.text_fault or unclear) for one in paired]
    return sorted(paired, key=lambda one: natural_order(one.name))


def series(name: str) -> str:
    """What the names of a numbered series have in common."""
    return re.sub(r"\d+", "0", name)


def put_together(paths: list[Path], ema: Path | None = None) -> Utterance:
    """From the files of one name. `ema` is the recording, if the user has chosen it."""
    faults = []

    def pick(*suffixes: str) -> Path | None:
        for wanted in suffixes:
            if found := [path for path in paths if suffix(path) == wanted]:
                if not all_same(found):
                    faults.append(
                        f"{' and '.join(map(str, found))} differ but have one name. Remove all but one."
                    )
                return found[0]
        return None

    audio, labels, ema = pick(*AUDIO), pick(*LABELS), ema or pick(*TRACKS, *TABLES)
    mview = ema if ema and suffix(ema) == ".mat" else None
    structure = pick(".utt")
    pick(".txt")
    name, fault = (audio or ema or paths[0]).stem, next(iter(faults), None)
    return Utterance(
        name, audio=audio or mview, labels=labels or mview, ema=ema, structure=structure, fault=fault
    )


def _with_text(utterance: Utterance, paths: list[Path], prompts: set[str]) -> Utterance:
    """The text of its own .txt, else of a prompt list, else of its Festival utterance."""
    own = next((path for path in paths if suffix(path) == ".txt"), None)
    if len(prompts) > 1 and not own:
        texts = " and ".join(repr(text[:40]) for text in sorted(prompts))
        return replace(
            utterance, fault=f"the prompt lists give it several texts: {texts}. Remove all but one."
        )
    try:
        text = (untimed_text(read_text(own)) if own else "") or next(iter(prompts), "")
        if not text and utterance.structure:
            text = sentence(read_text(utterance.structure))
    except OSError as error:
        return replace(utterance, text_fault=f"{error.filename}: {error.strerror}.")
    return replace(utterance, text=" ".join(without_tags(text).split()))


def with_labelled_text(utterance: Utterance, tier: str | int | None) -> Utterance:
    """With the text inside its labels, if it has no other."""
    if utterance.text or not utterance.labels:
        return utterance
    try:
        text = " ".join(without_tags(read_symbols(utterance.labels, tier).text).split())
    except (InputError, OSError) as error:
        return replace(utterance, text_fault=utterance.text_fault or str(error))
    return replace(utterance, text=text, text_fault=None) if text else utterance


def _prompts(lists: list[Path], names: set[str]) -> tuple[dict[str, set[str]], str | None]:
    """Texts by name, and why a list could not be read. One numbered from 001 serves names that end so."""
    served = defaultdict(list, {name: [name] for name in names})
    for name in names:
        if number := re.search(r"(?<=_)(?<!_\d{3}_)\d{3}$", name):
            served[number[0]].append(name)
    forms = set(map(series, served))
    found, faults = {}, []
    for path in lists:
        try:
            found[path] = read_prompts(path, lambda name: series(name) in forms)
        except (InputError, OSError) as error:
            faults.append(str(error))
    # Other lists (speakers, conditions) name the recordings too, so the surest kind has the last word.
    worded = {
        path: one
        for path, one in found.items()
        if one.evidence or any(letters(text) for _, text in one.texts)
    }
    sure = bool(faults) or any(one.evidence > Evidence.WORDS for one in worded.values())
    ranked: dict[tuple[Evidence, bool], dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
    for path, (prompts, evidence) in worded.items():
        if sure and evidence == Evidence.WORDS:
            continue
        # A Festvox folder has the script too, and beside it what this speaker really read.
        listed = ranked[evidence, path.name == "txt.done.data"]
        for given, text in prompts:
            for name in served.get(given, []):
                listed[name].setdefault(re.sub(r"\W", "", text.casefold()), text)
        lost = [given for given, _ in prompts if given not in served]
        if 0 < len(lost) < len(prompts):
            shown = ", ".join(lost[:10]) + ", ..." * (len(lost) > 10)
            log.warning(f"{path}: there is no recording for {len(lost)} of its prompts: {shown}")
    texts = {name: set(own.values()) for rank in sorted(ranked) for name, own in ranked[rank].items()}
    return texts, next(iter(faults), None)
