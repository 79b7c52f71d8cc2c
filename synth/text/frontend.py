"""Typed text to sentences of phones."""

import os
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from articulatory.core.errors import InputError
from articulatory.core.files import PathLike
from articulatory.core.timeline import Spoken, Word
from synth.symbols.accents import INVENTORY
from synth.text.cleaning import paragraphs, plain_characters
from synth.text.english import English
from synth.text.reading import Language, Sentence, check_speakable, read_sentences
from synth.text.script import Cue, Script
from synth.text.user_lexicon import UserLexicon


class FrontEnd:
    """Cheap to make, and safe to share between threads.

    `lexicon` is one file or several, of which later ones win. `language` is None for English in the given
    accent, "espeak:<voice>" for the system's eSpeak NG, or "lexicon" for the lexicon alone.
    """

    def __init__(
        self,
        accent: str = "us",
        *,
        lexicon: PathLike | Sequence[PathLike] | None = None,
        language: str | None = None,
    ) -> None:
        if accent not in INVENTORY:
            raise InputError(f"There is no accent {accent!r}. Choose us or gb.")
        paths = [lexicon] if isinstance(lexicon, str | os.PathLike) else list(lexicon or ())
        self._lexicon = UserLexicon(paths, None if language else accent)
        self._lexicon_only = language == "lexicon"
        self._language = (
            _foreign(language, self._lexicon, paths) if language else English(accent, self._lexicon)
        )

    def sentences(self, text: str) -> Iterator[Script]:
        """Untimed sentences, each made when it is asked for. Unspeakable text is refused at the call."""
        return (
            Script(text=sentence.text, accent=self._language.accent).with_words(
                [w for w, _ in words], [Cue(c) for _, c in words]
            )
            for sentence, words in self.read(text)
        )

    def transcribe(self, text: str) -> list[Spoken]:
        """Every word of the text, with the variants among which an aligner may choose."""
        return [spoken for _, words in self.read(text) for spoken in words]

    def read(self, text: str) -> Iterator[tuple[Sentence, list[Spoken]]]:
        """Each sentence's tokens beside their pronunciations, one for one."""
        plain = plain_characters(text)
        check_speakable(plain, self._language, self._lexicon)
        sentences = (
            (sentence, self._spoken(sentence))
            for paragraph in paragraphs(plain, self._language.is_word)
            for sentence in read_sentences(paragraph, self._language, self._lexicon)
        )
        # With only a lexicon, any later sentence may hold a word that it lacks.
        ready = list(islice(sentences, None if self._lexicon_only else 1))
        if not ready:
            shown = " ".join(text.split())[:40]
            raise InputError(f"There is nothing to say in {repr(shown) if shown else 'an empty text'}.")
        return chain(ready, sentences)

    def _spoken(self, sentence: Sentence) -> list[Spoken]:
        said = self._language.pronounce(sentence.tokens)
        return [
            Spoken(Word(token.text, punctuation=token.punctuation), ways)
            for token, ways in zip(sentence.tokens, said, strict=True)
        ]


def _foreign(language: str, lexicon: UserLexicon, paths: list[PathLike]) -> Language:
    from synth.text.foreign import Espeak, LexiconOnly

    if language.startswith("espeak:"):
        return Espeak(lexicon, language.removeprefix("espeak:"))
    if language != "lexicon":
        raise InputError(
            f'There is no language {language!r}. Use "espeak:<voice>", such as espeak:de, or "lexicon".'
        )
    if not paths:
        raise InputError('The language "lexicon" needs a lexicon file.')
    return LexiconOnly(lexicon)
