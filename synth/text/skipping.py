"""What has no reading is skipped, and named: emoji, stray markup and odd words in other scripts."""

import re
import unicodedata
from collections.abc import Iterable

from articulatory.core.errors import InputError
from synth.text.inline_ipa import INLINE_IPA
from synth.text.other_languages import refuse_script
from synth.text.reading import BREAKS, SILENT, STOPS, Language
from synth.text.traced import Traced
from synth.text.user_lexicon import UserLexicon

MOST_NAMED = 12
_BLOCKS = "p|s|div|li|ul|ol|h[1-6]|tr|table|blockquote|pre|hr|title"
_TAGS = f"{_BLOCKS}|a|b|i|u|em|strong|br|span|code|sup|sub|img|td|th|unk|pad|eos|bos|mask"
# Each kind of markup, after a character that a text must hold for it to be worth a search.
MARKUP = {
    "<": r"(?is:<(?P<code>script|style)\b.{0,20000}?</(?P=code)>|<!--.{0,5000}?-->)"
    r"|<[?!][A-Za-z][^<>]{0,200}>"
    r"|<\|\w{1,30}\|>|<(?:[@#][!&]?|a?:\w{1,40}:)\w{1,30}>|(?<![\w<])(?<![\d)] )</?3+(?![\w%]|[.,]\d"
    r"| [a-z]+s\b)"
    r"|</?(?P<tag>[A-Za-z][\w:-]{0,30})(?P<attributes>\s+[\w:-]{1,30}\s*=[^<>]{0,1000}|\s*/)?\s*>",
    "[/": r"(?i:\[/?(?:b|i|u|s|url|img|quote|code|color|size|spoiler|inst)(?:=[^][\n]{1,200})?\])",
    ":": r"(?<![^\s:.,!?]):(?:[a-z][a-z\d_-]{1,40}|[-+]1|100):(?!\w)|(?<!\S)>?:['-]?(?:[()]+|[DPpOo/"
    r"|*3])(?![^\s.,!?])",
    ";": r"(?<!\S);-?[)DP]+(?!\w)",
    "_": r"¯?\\?_\(ツ\)_/¯?|(?<![^\s(])(?:[-^>TOo;]_{1,3}[-^<TOo;])(?!\w)",
    "^^": r"\^\^+",
    "xD": r"\bxD+\b",
    "\\": r"\\(?:begin|end|cite|ref|label)\{[^{}]{1,80}\}|(?<![\w:])\\[a-z]{2,20}(?=\{)",
    "\x1b": r"\x1b\[[\d;]{0,20}[A-Za-z]",
}
_GREEK_WORD = "[\u0370-\u03ff\u1f00-\u1fff]{3}"  # one or two letters are symbols


class Skipper:
    """`rest` is the text without what cannot be said, and `skipped` the typed spans of that."""

    def __init__(self, text: Traced, language: Language, lexicon: UserLexicon) -> None:
        self.rest = text
        self.skipped: list[tuple[int, int]] = []
        self.has_words = False  # whether words of another script are among them
        if kinds := [pattern for sign, pattern in MARKUP.items() if sign in text.text]:
            self._closed = set(re.findall(r"</([\w:-]+)", text.text.lower()))
            self._skip("|".join(kinds), lexicon.spellings_with(set("<:;^_")))
        present = set(self.rest.text) - set(STOPS + BREAKS + SILENT)
        strange = {mark for mark in present if not language.can_say(mark)}
        greek = language.accent and not text.text.isascii() and re.search(_GREEK_WORD, self.rest.text)
        if not (strange or greek):
            return
        letters = {mark for mark in strange if unicodedata.category(mark)[0] in "LM"}
        foreign = "|".join(filter(None, [_any_of(letters), _GREEK_WORD if greek else ""]))
        kinds = [f"{_any_of(strange - letters)}+"] if strange - letters else []
        if foreign:
            letter = f"(?:[^\\W\\d_]|{foreign})"
            kinds.append(f"(?P<foreign>[^\\W\\d_]{{0,40}}?(?:{foreign})(?>{letter})*+)")
        self._foreign: list[str] = []
        self._skip("|".join(kinds), lexicon.spellings_with(strange))
        if self._foreign:
            self.has_words = True
            refuse_script("".join(self._foreign), sum(map(str.isalpha, self.rest.text)))

    def _skip(self, pattern: str, own_words: list[str]) -> None:
        kept = "|".join([INLINE_IPA.pattern, *(f"(?i:{re.escape(word)})" for word in own_words)])
        self.rest = self.rest.sub(f"{kept}|(?P<skipped>{pattern})", self._replacement)

    def _replacement(self, found: re.Match[str]) -> str:
        groups = found.groupdict()
        tag = (groups.get("tag") or "").lower()
        is_key = tag and not (groups["attributes"] or tag in self._closed or re.fullmatch(_TAGS, tag))
        if not found["skipped"] or is_key:  # as in "press <Enter>"
            return found[0]
        self.skipped.append(self.rest.span(*found.span()))
        if groups.get("foreign"):
            self._foreign.append(found[0])
        if tag or found[0][0] in "[\\\x1b":
            return "\n\n" if re.fullmatch(_BLOCKS, tag) else "\n" if tag == "br" else " " * bool(tag)
        # In chat, an emoji often stands for the full stop.
        before, after = (
            found.string[max(found.start() - 30, 0) : found.start()],
            found.string[found.end() : found.end() + 3],
        )
        ends = (
            not groups.get("foreign") and re.search(r"\w\w ?$", before) and re.match(" ?[A-Z][a-z' ]", after)
        )
        return ". " if ends else " "


def skipped_notice(pieces: Iterable[str], *, words: bool) -> str:
    named = list(dict.fromkeys(map(_shown, pieces)))
    more = f" and {len(named) - MOST_NAMED} more" if len(named) > MOST_NAMED else ""
    cure = " Put IPA between slashes, and other words in a lexicon." if words else ""
    return f"Skipped: {' '.join(named[:MOST_NAMED])}{more}.{cure}"


def refuse_words(pieces: Iterable[str]) -> None:
    """For a transcript, in which every word counts."""
    named = " ".join(list(dict.fromkeys(map(_shown, pieces)))[:MOST_NAMED])
    raise InputError(f"Cannot speak {named}. Give the pronunciation in a lexicon, or as IPA between slashes.")


def _shown(piece: str) -> str:
    piece = " ".join(piece.split()) or piece
    visible = (
        f"U+{ord(mark):04X}" if unicodedata.category(mark) in ("Cc", "Cs", "Co") else mark
        for mark in piece[:30]
    )
    return "".join(visible) + "..." * (len(piece) > 30)


def _any_of(characters: set[str]) -> str:
    return f"[{re.escape(''.join(sorted(characters)))}]" if characters else ""
