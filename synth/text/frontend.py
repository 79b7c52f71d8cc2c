"""Typed text to sentences of phones."""

import logging
import os
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, pairwise

from articulatory.core.errors import InputError
from articulatory.core.files import PathLike
from articulatory.core.timeline import Spoken, Word
from synth.symbols.accents import INVENTORY
from synth.symbols.ipa import with_stress
from synth.text.cleaning import paragraphs, plain
from synth.text.english import English
from synth.text.inline_ipa import INLINE_IPA, read_inline
from synth.text.marks import Marks
from synth.text.other_languages import check_english
from synth.text.reading import Language, Sentence, Token, read_sentences
from synth.text.script import Cue, Script
from synth.text.skipping import Skipper, refuse_words, skipped_notice
from synth.text.traced import Traced
from synth.text.user_lexicon import UserLexicon
from synth.text.word_classes import is_function_word, is_yes_no_question

MOST_PHONES = 260  # in a sentence, which bounds every voice's memory
LONGEST_PAUSE = 60  # seconds
LONGEST_EMPHASIS = 4  # words; of a longer stretch, only the last that can bear an accent gets one


class FrontEnd:
    """Cheap to make, and safe to share between threads.

    `lexicon` is one file or several, of which later ones win. `language` is None for English in the given
    accent, "en" for the same whatever the text looks like, "espeak:<voice>" for eSpeak NG, or "lexicon" for
    the lexicon alone. `phonemize` stands in for the system's eSpeak NG.
    """

    def __init__(
        self,
        accent: str = "us",
        *,
        lexicon: PathLike | Sequence[PathLike] | None = None,
        language: str | None = None,
        phonemize: Callable[[str], str] | None = None,
    ) -> None:
        if accent not in INVENTORY:
            raise InputError(f"There is no accent {accent!r}. Choose us or gb.")
        paths = [lexicon] if isinstance(lexicon, str | os.PathLike) else list(lexicon or ())
        foreign = None if language == "en" else language
        self._lexicon = UserLexicon(paths, None if foreign else accent)
        self._lexicon_only, self._doubts_english = language == "lexicon", language is None
        self._language = (
            _foreign(foreign, self._lexicon, paths, phonemize) if foreign else English(accent, self._lexicon)
        )

    def sentences(self, text: str) -> Iterator[Script]:
        """Untimed sentences, each made when it is asked for. Unspeakable text is refused at the call.

        The first has the notices of the whole text.
        """
        return self._read(text, transcript=False)

    def transcribe(self, text: str) -> list[Spoken]:
        """Every word of the text, with the variants among which an aligner may choose."""
        scripts = list(self._read(text, transcript=True))
        for notice in scripts[0].notices:
            logging.getLogger(__name__).warning(notice)
        return [spoken for script in scripts for spoken in script.spoken_words()]

    def _read(self, text: str, *, transcript: bool) -> Iterator[Script]:
        marks = Marks(Traced.typed(text))
        skipper = Skipper(plain(marks.rest), self._language, self._lexicon)
        rest, notices = skipper.rest, []
        if skipped := [text[start:stop] for start, stop in sorted(skipper.skipped)] + marks.ignored:
            if transcript and skipper.has_words:
                refuse_words(skipped)
            notices.append(skipped_notice(skipped, words=skipper.has_words))
        inline = [
            one
            for found in INLINE_IPA.finditer(rest.text)
            for one in read_inline(found, self._language.accent)
        ]
        if not transcript:
            notices += list(dict.fromkeys(one.notice for one in inline if one.notice))[:3]
            if self._doubts_english:
                notices += check_english(INLINE_IPA.sub(" ", rest.text), self._lexicon)
        sentences: Iterator[Sentence] = (
            sentence
            for paragraph in paragraphs(rest, self._language.is_word)
            for sentence in read_sentences(paragraph, self._language, self._lexicon)
        )
        if marks.breaks:
            sentences = _with_breaks(sentences, marks)
        scripts = (part for sentence in sentences for part in _bounded(self._script(sentence, marks)))
        # With only a lexicon, any later sentence may hold a word that it lacks.
        ready = list(islice(scripts, None if self._lexicon_only else 1))
        if not ready:
            shown = " ".join(text.split())[:40]
            raise InputError(f"There is nothing to say in {repr(shown) if shown else 'an empty text'}.")
        return chain([replace(ready[0], notices=tuple(notices))], ready[1:], scripts)

    def _script(self, sentence: Sentence, marks: Marks) -> Script:
        tokens, accent = sentence.tokens, self._language.accent
        words, cues = [], []
        said = self._language.pronounce(tokens)
        for token, ways, emphasis in zip(tokens, said, _emphases(tokens, marks), strict=True):
            if emphasis > 0 and accent:  # a weak form gives way to the strong one
                strong = max(map(with_stress, ways), key=lambda way: any(phone.stress for phone in way))
                token.settled |= strong != ways[0]
                ways = tuple(dict.fromkeys([strong, *ways]))
            words.append(Word(token.text, punctuation=token.punctuation, span=token.span))
            settled = token.settled or token.spelt or bool(token.given)
            rate = marks.rate(token.span[0])
            cues.append(
                Cue(ways, settled, emphasis, rate, token.held, token.longer, token.before, token.after)
            )
        rising = bool(accent) and is_yes_no_question(words)
        return Script(text=sentence.text, accent=accent, rising=rising).with_words(words, cues)


def _foreign(
    language: str, lexicon: UserLexicon, paths: list[PathLike], phonemize: Callable[[str], str] | None
) -> Language:
    from synth.text.foreign import Espeak, LexiconOnly

    if language.startswith("espeak:"):
        return Espeak(lexicon, language.removeprefix("espeak:"), phonemize)
    if language != "lexicon":
        raise InputError(
            f'There is no language {language!r}. Use "espeak:<voice>", such as espeak:de, or "lexicon".'
        )
    if not paths:
        raise InputError('The language "lexicon" needs a lexicon file.')
    return LexiconOnly(lexicon)


def _emphases(tokens: list[Token], marks: Marks) -> list[float]:
    """In a marked stretch, function words stay weak unless there are no others."""
    strengths = [0.0] * len(tokens)
    stretches = [marks.emphasis(token.span[0]) for token in tokens] if marks.emphases else []
    for stretch in filter(None, set(stretches)):
        inside = [index for index, each in enumerate(stretches) if each == stretch]
        if stretch.value > 0:
            accented = [index for index in inside if not is_function_word(tokens[index].text)] or inside
            inside = accented if len(inside) <= LONGEST_EMPHASIS else accented[-1:]
        for index in inside:
            strengths[index] = stretch.value
    return strengths


def _with_breaks(sentences: Iterator[Sentence], marks: Marks) -> Iterator[Sentence]:
    """Give each break to the word before it. Two sentences share the one between them."""
    starts = [each.start for each in marks.breaks]

    def seconds(start: float, stop: float) -> float | None:
        between = marks.breaks[bisect_left(starts, start) : bisect_left(starts, stop)]
        if (total := sum(each.value for each in between)) > LONGEST_PAUSE:
            raise InputError(f"Breaks in a row may add up to {LONGEST_PAUSE} s, not {total:g}.")
        return total if between else None

    for number, (sentence, following) in enumerate(pairwise(chain(sentences, [None]))):
        assert sentence
        edges = [token.span[0] for token in sentence.tokens]
        if number == 0:
            sentence.tokens[0].before = seconds(0, edges[0])
        stops = [*edges[1:], following.tokens[0].span[0] if following else float("inf")]
        for token, start, stop in zip(sentence.tokens, edges, stops, strict=True):
            token.after = seconds(start, stop)
            if token.after == 0 and token is not sentence.tokens[-1]:
                token.after, token.punctuation = None, ""
            elif token.after:
                token.punctuation = token.punctuation or ","
        if following and (pause := sentence.tokens[-1].after) is not None:
            sentence.tokens[-1].after = following.tokens[0].before = pause / 2
        yield sentence


def _bounded(script: Script) -> Iterator[Script]:
    """Halve a sentence of very long words until its parts are short enough, at a pause if one is near."""
    count = len(script.words)
    if len(script.phones) <= MOST_PHONES or count == 1:
        yield script
        return
    cut = min(
        range(1, count), key=lambda at: abs(at / count - 0.5) - 0.3 * bool(script.words[at - 1].punctuation)
    )
    head = (*script.words[: cut - 1], replace(script.words[cut - 1], punctuation=","))
    for words, cues in ((head, script.cues[:cut]), (script.words[cut:], script.cues[cut:])):
        text, rising = (
            " ".join(word.label + word.punctuation for word in words),
            script.rising and words is not head,
        )
        yield from _bounded(replace(script, text=text, rising=rising).with_words(words, cues))
