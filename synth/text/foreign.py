"""Languages other than English: pronunciations from a lexicon file alone, or from the system's eSpeak NG."""

import re
import subprocess
import unicodedata
from collections.abc import Callable

from articulatory.core.errors import EnvironmentFault, InputError
from articulatory.core.timeline import Pronunciation
from synth.symbols.ipa import split_ipa
from synth.text.reading import Token
from synth.text.user_lexicon import UserLexicon

LONGEST_WORD = 100  # characters
_DOTTED = re.compile(r"(?:(?:[^\W\d]\.){2,5}|\d\d?\.)(?= \w)")


class LexiconOnly:
    """Every word, numbers too, must be in the lexicon."""

    accent = None

    def __init__(self, lexicon: UserLexicon) -> None:
        self.lexicon = lexicon

    def can_say(self, character: str) -> bool:
        return unicodedata.category(character)[0] in "LMN"

    def is_word(self, word: str) -> bool:
        return bool(self.lexicon.get(word))

    def read(self, paragraph: str, start: int) -> tuple[list[Token], int] | None:
        end = start
        while end < min(len(paragraph), start + LONGEST_WORD) and (
            self.can_say(paragraph[end])
            or (end > start and re.fullmatch(r"\w'\w|\d[.,:]\d", paragraph[end - 1 : end + 2]))
        ):
            end += 1
        return ([Token(paragraph[start:end])], end) if end > start else None

    def pronounce(self, tokens: list[Token]) -> list[tuple[Pronunciation, ...]]:
        if missing := list(dict.fromkeys(token.text for token in tokens if not token.given)):
            raise InputError(
                f"The lexicon lacks {', '.join(map(repr, missing[:10]))}. Add each with its phones."
            )
        return [token.given for token in tokens]


class Espeak(LexiconOnly):
    """Runs the espeak-ng program once a sentence, unless `phonemize` gives the IPA of a line in its place."""

    def __init__(
        self, lexicon: UserLexicon, voice: str, phonemize: Callable[[str], str] | None = None
    ) -> None:
        if not re.fullmatch("[A-Za-z][A-Za-z0-9-]{0,30}", voice):
            raise InputError(f"{voice!r} is not the name of an eSpeak voice, such as de or pt-br.")
        super().__init__(lexicon)
        self.voice, self._phonemize = voice, phonemize

    def read(self, paragraph: str, start: int) -> tuple[list[Token], int] | None:
        """The dots of "z.B." and "3. Mai" end no sentence."""
        if dotted := _DOTTED.match(paragraph, start):
            return [Token(dotted[0])], dotted.end()
        return super().read(paragraph, start)

    def can_say(self, character: str) -> bool:
        return super().can_say(character) or character in "%&+=@/°§$£€¥"

    def pronounce(self, tokens: list[Token]) -> list[tuple[Pronunciation, ...]]:
        words = [token.text for token in tokens]
        *alone, together = self._run([*words, " ".join(words)])
        # In context there are weak forms and liaison, but they are of use only if words can be told apart.
        in_context = together.split()
        if len(in_context) != len(words) or any(len(line.split()) != 1 for line in alone):
            in_context = alone
        return [
            token.given or tuple(dict.fromkeys(_phones(token.text, line) for line in lines))
            for token, *lines in zip(tokens, in_context, alone, strict=True)
        ]

    def _run(self, lines: list[str]) -> list[str]:
        """The IPA of each line."""
        if self._phonemize:
            return [self._phonemize(line) for line in lines]
        command = ["espeak-ng", "-q", "-b1", "--ipa", "--tie=\u0361", "-v", self.voice]
        try:
            done = subprocess.run(
                command, input="".join(f"{line}\n" for line in lines), capture_output=True, encoding="utf-8"
            )
        except FileNotFoundError as error:
            raise EnvironmentFault("This language needs the espeak-ng program. Install eSpeak NG.") from error
        if done.returncode:
            raise InputError(
                f"eSpeak NG cannot speak {self.voice!r}; see espeak-ng --voices. {done.stderr.strip()}"
            )
        said = done.stdout.splitlines()
        if len(said) == len(lines):
            return said
        # It broke some line into clauses, or had nothing to say for it.
        return [" ".join(said)] if len(lines) == 1 else [self._run([line])[0] for line in lines]


def _phones(word: str, line: str) -> Pronunciation:
    # (en) marks a switch of language. Tone numbers and other ASCII marks have no phone.
    ipa = re.sub(r"\([^)]*\)|[\d\"#^?!*`+]", "", line)
    try:
        if phones := split_ipa(ipa):
            return phones
    except InputError as error:
        raise InputError(
            f"eSpeak NG gives {line.strip()!r} for {word!r}: {error} Put the word in a lexicon."
        ) from error
    raise InputError(f"eSpeak NG has no pronunciation for {word!r}. Put it in a lexicon.")
