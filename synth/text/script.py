"""A sentence as a voice is given it: its phones, and how each word is to be delivered."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from articulatory.core.phones import PAUSE
from articulatory.core.timeline import Phone, Pronunciation, Spoken, Timeline, Word


@dataclass(frozen=True)
class Cue:
    """How to say one word. Times are in seconds."""

    pronunciations: tuple[Pronunciation, ...]  # the first is spoken, and an aligner may hear the others
    settled: bool = False  # a voice with pronunciations of its own may not use them
    emphasis: float = 0  # 1 for *word*; below 0 it is reduced
    rate: float = 1
    held: float = 0  # a sound that is said alone lasts this long
    longer: tuple[float, ...] = ()  # added to each phone by length marks
    before: float | None = None  # a pause of exactly this length, before a sentence's first word
    after: float | None = None


@dataclass(frozen=True)
class Script(Timeline):
    """Its phones begin and end with a pause."""

    cues: tuple[Cue, ...] = ()  # one for each word
    accent: str | None = None  # of English; None for other languages
    rising: bool = False  # a yes-no question
    exact: bool = False  # the phones have times, which the voice must keep
    notices: tuple[str, ...] = ()  # what the user should know, such as what was skipped

    def spoken_words(self) -> list[Spoken]:
        return [Spoken(word, cue.pronunciations) for word, cue in zip(self.words, self.cues, strict=True)]

    def with_words(self, words: Sequence[Word], cues: Sequence[Cue]) -> "Script":
        """Untimed, with a pause at each end and at punctuation."""
        phones = [Phone(PAUSE)]
        for index, (word, cue) in enumerate(zip(words, cues, strict=True)):
            phones += [Phone(phone.label, stress=phone.stress, word=index) for phone in cue.pronunciations[0]]
            if word.punctuation or index == len(words) - 1:
                phones.append(Phone(PAUSE))
        return replace(self, phones=tuple(phones), words=tuple(words), cues=tuple(cues))


def as_script(sentence: Timeline) -> Script:
    """A plain timeline is said as it stands, with no marks."""
    if isinstance(sentence, Script):
        return sentence
    said = {word: tuple(phones) for word, phones in groupby(sentence.spoken(), lambda phone: phone.word)}
    cues = tuple(Cue((said.get(index, ()),), settled=True) for index in range(len(sentence.words)))
    return Script(sentence.phones, sentence.words, sentence.text, cues=cues)
