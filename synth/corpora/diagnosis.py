"""What the check finds in each utterance, and the faults that show only over a whole corpus."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from articulatory.core.errors import InputError
from synth.corpora.corpus import CorpusSettings
from synth.labels.matching import interchangeable

log = logging.getLogger(__name__)

USUAL_MISMATCH = 0.3  # share of the median utterance's phones; a wrong text gives 0.7, a wrong accent 0.03
FEWEST_USES = 10  # utterances with a symbol, before its meaning is doubted


@dataclass(frozen=True)
class Verdict:
    name: str
    voice_fault: str | None = None  # why it cannot train a voice; None if it can
    motion_fault: str | None = None  # why it cannot train motion; None if it can
    labelled: bool = False  # it has timed phones, so it needs no aligning
    seconds: float = 0.0
    sample_rate: int = 0  # of the audio; 0 without any
    coils: tuple[str, ...] = ()  # the tongue and face coils that were tracked
    mismatch: float | None = None  # share of the labels' phones that disagree with the text
    untranscribed: bool = False  # its sound and coils are good, but it has neither text nor labels
    voice_signature: str = ""  # by which its sound is recognised
    motion_signature: str = ""  # and its coils
    # Evidence for faults of the whole corpus:
    phoneset_fault: str | None = None
    uses: tuple[str, ...] = ()  # symbol, its phone, and the text's phone in its place, parted by tabs
    coda_r: int = 0  # how often the labels have r without a vowel after it


def check_phoneset(verdicts: Sequence[Verdict], settings: CorpusSettings) -> None:
    unread = [one.phoneset_fault for one in verdicts if one.phoneset_fault]
    if len(unread) > max(1, 0.2 * (len(unread) + sum(one.labelled for one in verdicts))):
        raise InputError(f"The labels of {len(unread)} utterances cannot be read. The first is {unread[0]}")
    if misread := _misread_symbols(verdicts, settings):
        causes = "; ".join(
            f"{symbol!r} is read as {ipa} but stands for {meant}" for symbol, ipa, meant in misread
        )
        table = ", ".join(f'"{symbol}" = "{meant}"' for symbol, _, meant in misread)
        raise InputError(
            f"Going by the texts, the phone set ({settings.phoneset}) is not the labels' own: {causes}. "
            f"Choose another with --set phoneset=..., or say what they mean: --set 'phones={{ {table} }}'."
        )
    mismatches = [one.mismatch for one in verdicts if one.mismatch is not None]
    if mismatches and median(mismatches) > USUAL_MISMATCH:
        raise InputError(
            f"The labels disagree with the texts throughout: in {median(mismatches):.0%} of the phones of a "
            "typical utterance. Check that the texts belong to these recordings, and check the settings "
            f"phoneset ({settings.phoneset}), accent ({settings.accent}) and language."
        )


def check_accent(verdicts: Sequence[Verdict], settings: CorpusSettings) -> None:
    """An r that no vowel follows is the plainest difference between American and British labels."""
    labelled = [one for one in verdicts if one.labelled]
    minutes = sum(one.seconds for one in labelled) / 60
    if settings.language or minutes < 2:
        return
    heard, sounds = ("us", "keep") if sum(one.coda_r for one in labelled) > 2 * minutes else ("gb", "drop")
    if heard != settings.accent:
        log.warning(
            f"The labels {sounds} the r of 'car', but the accent is {settings.accent}. "
            f"You probably want --set accent={heard}."
        )


def _misread_symbols(verdicts: Sequence[Verdict], settings: CorpusSettings) -> list[tuple[str, str, str]]:
    """Symbols that hardly ever stand where the text has their phone, and mostly where it has one other."""
    counts = Counter(tuple(use.split("\t")) for one in verdicts for use in one.uses)
    totals: Counter[str] = Counter()
    for (symbol, _, _), count in counts.items():
        totals[symbol] += count
    return sorted(
        (symbol, ipa, meant)
        for (symbol, ipa, meant), count in counts.items()
        if count >= max(FEWEST_USES, len(verdicts) / 50, 0.6 * totals[symbol])
        and meant != "ə"  # dictionaries differ on which vowels are reduced
        and not symbol.endswith("0")
        and counts[symbol, ipa, ipa] < 0.1 * totals[symbol]
        and not interchangeable(ipa, meant)
        and symbol not in settings.phones
    )
