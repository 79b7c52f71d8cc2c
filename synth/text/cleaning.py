"""Undoing the accidents of typing and saving: look-alike characters, hard wraps and markup."""

import re
import unicodedata
from collections.abc import Callable, Iterator

from synth.text.traced import Traced

_PLAIN = {
    "'": "‘’‚‛´ʼʻ", '"': "“”„‟«»‹›", "-": "‐‑", "–": "‒", "—": "―⸺⸻", "...": "…", "°": "º", "/": "∕",
    "*": "∗", "\n": "\r\v\x85\u2028", "\n\n": "\f\u2029", ".": "。", ",": "、", "": "®™℠†‡¿¡\x1a\u20e3",
    "•": "●○◦▪■□▶►‣⁃✓✔☐☑★☆",
}  # fmt: skip
_PLAIN_OF = {character: plain for plain, characters in _PLAIN.items() for character in characters}
_LINE_OPENING = re.compile(r"(?:> ?){0,9}(?P<mark>#{1,6} |[-*+•–] (?:\[[ x]\] )?|•|\||(?=\d{1,3}[.)] )|)")


def plain(typed: Traced) -> Traced:
    """Composed accents and ordinary quotes, spaces, digits and letters; nothing invisible."""
    text = typed.sub("\r(?=\n)", "")
    if "&" in text.text:
        import html

        text = text.sub(r"&#?\w{2,8};", lambda entity: html.unescape(entity[0]))
    if not text.text.isascii():
        text = text.sub(r"(?<=\d)[\u2009\u202f\xa0](?=\d{3}\b)", "'")
        text = text.sub("[\u0300-\u036f]{9,}", lambda marks: marks[0][:8])  # sorting them is quadratic
    changes = {mark: other for mark in set(text.text) if (other := _plain(mark)) != mark}
    if changes:
        text = text.sub(f"[{re.escape(''.join(changes))}]", lambda mark: changes[mark[0]])
    if unicodedata.is_normalized("NFC", text.text):
        return text
    return text.sub(r"[!-~]?[^\x00-\x7f]+", lambda run: unicodedata.normalize("NFC", run[0]))


def plain_characters(text: str) -> str:
    return text if text.isascii() and text.isalnum() else plain(Traced.typed(text)).text


def _plain(character: str) -> str:
    category = unicodedata.category(character)
    if character in _PLAIN_OF:
        return _PLAIN_OF[character]
    if category == "Cf" or "\ufe00" <= character <= "\ufe0f":
        return ""
    if category == "Zs" or character == "\t" or "\u2500" <= character <= "\u259f":  # the last draw boxes
        return " "
    if category == "Nd":
        return str(unicodedata.decimal(character))
    # Ligatures, styled letters, Roman numerals, subscripts, full-width forms and units such as ㎡.
    if (
        category in ("Lu", "Ll", "Nl")
        or "₀" <= character <= "₉"
        or "！" <= character <= "～"
        or "㎀" <= character <= "㏟"
    ):
        return unicodedata.normalize("NFKC", character)
    return character


def paragraphs(text: Traced, is_word: Callable[[str], bool]) -> Iterator[Traced]:
    """Each paragraph, heading and list item on one line, without markup. `is_word` mends hyphenation."""
    lines: list[Traced] = []  # each ends in its newline, but for the last of the text and a broken word
    for found in re.finditer(r" *([^\n]*\n?)", text.text):
        line = text[slice(*found.span(1))].sub(r" +(?=[ \n]|$)", "")
        opening = _LINE_OPENING.match(line.text)
        assert opening
        mark, line = opening["mark"], line[opening.end() :]
        is_blank, last = not line.text.strip("-=_*~ \n"), lines[-1].text.rstrip() if lines else ""
        numbered = re.match(r"\d\d?[.)] ", line.text)
        if lines and (mark or numbered or is_blank or _stands_alone(last, line.text)):
            yield _without_markup(Traced.joined(lines))
            lines = []
        if lines and (broken := re.search(r"(\w+)-$", last[-40:])) and (rest := re.match(r"\w+", line.text)):
            lines[-1] = lines[-1][: len(last) - is_word((broken[1] + rest[0]).lower())]
        if not is_blank:
            lines.append(line.sub(r"(?<=^\d)[.)]|(?<=^\d\d)[.)]", ",") if numbered else line)
        if mark.startswith("#") and lines:
            yield _without_markup(lines.pop())
    if lines:
        yield _without_markup(Traced.joined(lines))


def _stands_alone(line: str, following: str) -> bool:
    """A short line before a capital is a title, a greeting or an item, unless it is plainly unfinished."""
    unfinished = (
        r"(?:[-,.;]|\b(?:a|an|the|of|to|in|on|at|by|for|from|with|and|or|but|that|is|was|Mr|Mrs|Dr))$"
    )
    return len(line) < 40 and following[:1].isupper() and not re.search(unfinished, line)


def _without_markup(lines: Traced) -> Traced:
    paragraph = Traced(lines.text.replace("\n", " "), lines.origins)
    if "[" in paragraph.text:
        # A link keeps its text. One whose target is /IPA/ is left for the reader.
        link = r"!?\[([^][]{0,200})\]\((?!/[^/]{1,80}/\))[^()\s]{1,500}\)"
        paragraph = paragraph.sub(link, lambda found: found[1], 1)
        paragraph = paragraph.sub(r"(?<=[\w.,;\"]{2})(?:\[(?:\^?\d{1,3}|citation needed|edit)\]){1,9}", "")
    paragraph = paragraph.sub(r"`([^\w\s`]|_)`", lambda found: f"'{found[1]}'")
    return paragraph.sub(r"```\w{0,12} ?$|(?<!')`|`(?!')|\*\*|~~", "").sub(r"^ +| +(?= |$)", "")
