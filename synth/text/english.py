"""English: the rules write the words out; the lexicon, known parts or letter-to-sound pronounce them."""

import re
from functools import cache, lru_cache
from typing import Final

from articulatory.core.phones import is_syllabic
from articulatory.core.timeline import Pronunciation
from synth.symbols.ipa import demoted, read_phones, split_ipa
from synth.text.british import to_british
from synth.text.heteronyms import choose_reading
from synth.text.letter_to_sound import built_in_letter_to_sound
from synth.text.lexicon import Entry, built_in_lexicon
from synth.text.morphology import derive, has_silent_r, inflect, join, suffixed
from synth.text.reading import Token
from synth.text.rules import abbreviations, addresses, calendar, numbers, quantities, roman, symbols
from synth.text.rules.rule import REACH, Rule
from synth.text.spelling import LETTER, WORD, is_pronounceable, read_word, unaccented
from synth.text.user_lexicon import UserLexicon
from synth.text.weak_forms import LETTER_NAMES, function_word

# The first rule that matches and does not pass wins, so the more particular come first.
RULES = [*addresses.WEB, *calendar.RULES, *addresses.CODES, *quantities.RULES, *numbers.RULES]
RULES += [*roman.RULES, *abbreviations.RULES, *symbols.RULES]
CALENDAR_WORDS = frozenset(calendar.MONTHS + calendar.WEEKDAYS)


@cache
def _rules_for(character: str) -> list[Rule]:
    return [rule for rule in RULES if character in rule.starts]


class English:
    def __init__(self, accent: str, own: UserLexicon) -> None:
        self.accent: Final = accent
        self._own = own
        self._lexicon = built_in_lexicon(accent)
        self._entry = lru_cache(maxsize=20_000)(self._find_entry)

    def can_say(self, character: str) -> bool:
        if LETTER.match(character):
            return bool(unaccented(character))
        return bool(_rules_for(character)) or "\u0300" <= character <= "\u036f"

    def is_word(self, word: str) -> bool:
        return bool(self._look_up(word))

    def read(self, paragraph: str, start: int) -> tuple[list[Token], int] | None:
        for rule in _rules_for(paragraph[start]):
            match = rule.pattern.match(paragraph, start)
            if match and (reading := rule.read(match, self.accent)) is not None:
                tokens = [Token(word, spelt=word.isupper()) for word in reading.replace(",", " ,").split()]
                end = match.end() + _owns_dot(rule, paragraph[match.end() : match.end() + REACH])
                if tokens and tokens[-1].text != "," and re.match(r"'s\b", paragraph[end : end + 3]):
                    tokens[-1].text += "'s"
                    end += 2
                return tokens, end
        match = WORD.match(paragraph, start)
        return (read_word(match, self._lexicon), match.end()) if match else None

    def pronounce(self, tokens: list[Token]) -> list[tuple[Pronunciation, ...]]:
        """From the end backwards, because a word's form can depend on the first sound of the next."""
        lower = [token.text.lower() for token in tokens]
        said: list[tuple[Pronunciation, ...]] = [()] * len(tokens)
        opening = end = len(tokens)
        for index in reversed(range(len(tokens))):
            token, word = tokens[index], lower[index]
            if token.punctuation or index == len(tokens) - 1:
                opening, end = index, index + 1
                while opening and not tokens[opening - 1].punctuation:
                    opening -= 1
            next_phone = said[index + 1][0][0].label if index + 1 < end else None
            if given := token.given or self._own.get(token.text):
                ways = given
            elif token.spelt:
                ways = (self._spell(token.text),)
            elif not (ways := function_word(word, next_phone, self.accent)):
                entry = self._entry(token.text if index or token.text.isupper() or word == "polish" else word)
                reading = choose_reading(
                    entry, lower[opening:index], word, lower[index + 1 : end], self.accent
                )
                token.settled = reading is not None
                ways = (
                    tuple(dict.fromkeys([reading, *entry.pronunciations]))
                    if reading
                    else entry.pronunciations
                )
            if self.accent == "gb" and next_phone and is_syllabic(next_phone):
                linked = [way + read_phones("ɹ") for way in ways if has_silent_r(way, word)]
                ways = (*linked, *ways) if has_silent_r(ways[0], word) else (*ways, *linked)
            said[index] = ways
        return said

    def _look_up(self, word: str) -> Entry | None:
        return Entry(own, common=True) if (own := self._own.get(word)) else self._lexicon.get(word)

    def _find_entry(self, written: str) -> Entry:
        word = unaccented(written)
        if len(word) == 1:
            return Entry((self._spell(word),))
        stem, apostrophe, ending = written.rpartition("'")
        if (
            apostrophe
            and ending.lower() == "s"
            and stem.strip("'")
            and (self._own.get(stem) or not self.is_word(word))
        ):
            own = self._own.get(stem)
            return suffixed(Entry(own) if own else self._entry(stem), stem, "'s", self.accent)
        # "soooo" is "so" and "goooood" is "good".
        spellings = dict.fromkeys([word, *(re.sub(r"(.)\1\1+", repeat, word) for repeat in (r"\1\1", r"\1"))])
        known = [entry for spelling in spellings if (entry := self._look_up(spelling))]
        entry = (
            (None if written.islower() else self._lexicon.get(written))
            or max(known, key=lambda entry: entry.common, default=None)
            or derive(word, self._look_up, self.accent)
            or Entry((self._guess(unaccented(written.replace("ñ", "ny"))),))
        )
        return self._with_acute(entry) if re.search("ée?$", written) else entry

    def _guess(self, word: str) -> Pronunciation:
        if not re.search("[aeiouy]", word) or (
            len(word) <= 4 and not is_pronounceable(word.replace("'", ""))
        ):
            return self._spell(word.upper())
        american = built_in_letter_to_sound()(word)
        return to_british(american, word) if self.accent == "gb" else american

    def _with_acute(self, entry: Entry) -> Entry:
        """A final é is sounded: résumé is not resume."""
        usual = entry.pronunciations[0]
        sounded = tuple(way for way in entry.pronunciations if way[-1].label == "eɪ")
        return Entry(
            sounded or ((usual[:-1] if is_syllabic(usual[-1].label) else usual) + read_phones("ˌeɪ"),)
        )

    def _spell(self, written: str) -> Pronunciation:
        """Letter by letter with the stress on the last, and any plural or possessive: CPUs."""
        stem = re.sub("(?<=[A-Z])s$|'[sS]$", "", written)
        letters = unaccented(stem).replace("'", "")
        phones: Pronunciation = ()
        for previous, letter in zip(f" {letters}", letters, strict=False):
            name = split_ipa(LETTER_NAMES[self.accent][letter], self.accent)
            phones = join(demoted(phones), previous, name) if phones else name
        return phones if stem == written else inflect(phones, stem, "s", self.accent)


def _owns_dot(rule: Rule, rest: str) -> bool:
    """Whether a dot after an abbreviation is only the abbreviation's, and does not end the sentence."""
    if rule.dot == "always" or not rest.startswith(".") or rest.startswith(".."):
        return False
    following = re.match(r"\.[\"')]* ?[\"'(]*([^\W\d]*)(.?)", rest)
    assert following
    word, mark = following.groups()
    if rule.dot == "never" or not word[:1].isupper():
        return True
    if rule.dot == "capital" and word not in CALENDAR_WORDS and not word[1:].isupper():
        return word in ("Eastern", "Central", "Pacific")
    return word not in abbreviations.OPENERS or (len(word) == 1 and mark == ".")
