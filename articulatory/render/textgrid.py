"""Words and phones as a Praat TextGrid."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from praatio.textgrid import IntervalTier, Textgrid

from articulatory.core.phones import PAUSE
from articulatory.core.timeline import Interval
from articulatory.tract.animation import Clip


def write(clip: Clip, path: Path) -> None:
    text = clip.compared if clip.verdicts and clip.compared else clip
    labelled = {"words": text.words, "phones": text.phones}
    if text is not clip:
        scores = [
            Interval(f"{each.score:.2f} {each.outcome}", each.start, each.end) for each in clip.verdicts
        ]
        labelled |= {"heard": clip.phones, "score": scores}
    write_tiers(labelled, clip.duration, path)


def write_tiers(labelled: Mapping[str, Sequence[Interval]], duration: float, path: Path) -> None:
    tiers = {
        # Rounding keeps exponents out of the file, which some readers take for the end of the number.
        name: [(round(item.start, 4), round(item.end, 4), item.label) for item in intervals]
        for name, intervals in labelled.items()
    }
    end = max([duration, *(entries[-1][1] for entries in tiers.values() if entries)])
    grid = Textgrid()
    for name, entries in tiers.items():
        spoken = [(start, stop, label) for start, stop, label in entries if stop > start and label != PAUSE]
        grid.addTier(IntervalTier(name, spoken, 0, end))
    grid.save(str(path), format="long_textgrid", includeBlankSpaces=True)
