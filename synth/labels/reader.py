"""Reading a label file of any format."""

from collections.abc import Mapping
from pathlib import Path

from articulatory.core.errors import InputError, naming
from articulatory.core.files import PathLike, read_text
from articulatory.core.timeline import Timeline
from articulatory.ema.mview import read_contents
from synth.labels.conversion import convert, words_alone
from synth.labels.festival import parse_utterance
from synth.labels.lab import parse_lab
from synth.labels.textgrid import parse_textgrid
from synth.labels.tiers import from_tiers
from synth.labels.trans import parse_trans

LARGEST = 50_000_000  # bytes; an hour of state-level HTS labels takes 35 MB


def read_labels(
    path: PathLike,
    *,
    phoneset: str = "auto",
    accent: str | None = "us",
    mapping: Mapping[str, str] | None = None,
    span: tuple[float, float] | None = None,
    tier: str | int | None = None,
) -> Timeline:
    """IPA phones without gaps from time 0, with words and stress if the file has them.

    A file without times gives a timeline whose duration is 0. `mapping` gives the IPA for symbols that
    the phone set lacks or means otherwise. `span` picks a stretch in seconds, which then starts at 0.
    `tier` picks a TextGrid's tier, by name or by its number from 1.
    """
    found = read_symbols(path, tier)
    with naming(path):
        if not found.phones:
            raise InputError(
                "it holds no phone labels. A TextGrid needs a tier of them (choose it with --tier), "
                "and a .lab file one phone to a line."
            )
        return convert(found, phoneset=phoneset, accent=accent, mapping=mapping, span=span)


def read_words(path: PathLike, tier: str | int | None = None) -> Timeline | None:
    """The text and timed words of labels that have no phones. None if there are phones, or no text either."""
    found = read_symbols(path, tier)
    with naming(path):
        return words_alone(found) if found.text and not found.phones else None


def read_symbols(path: PathLike, tier: str | int | None = None) -> Timeline:
    """A label file in its own symbols. Its content decides the format, except for .mat and .trans."""
    path = Path(path)
    if path.suffix.lower() == ".mat":
        return read_contents(path).timeline
    with naming(path):
        if path.stat().st_size > LARGEST:
            raise InputError(f"it is over {LARGEST // 10**6} MB, too large for a label file.")
        text = read_text(path).lstrip()
        if "\0" in text:
            raise InputError("it is not a text file, so it cannot be read as labels.")
        if path.suffix.lower() == ".textgrid" or "ooTextFile" in text[:40]:
            return from_tiers(parse_textgrid(text), tier)
        if path.suffix.lower() == ".utt" or text.startswith("EST_File utterance"):
            return parse_utterance(text)
        return parse_trans(text) if path.suffix.lower() == ".trans" else parse_lab(text)
