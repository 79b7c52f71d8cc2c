"""Bare numbers: cardinals, years, ordinals, fractions, ranges and versions."""

import re
import unicodedata

from synth.text import number_names as names
from synth.text.number_names import INTEGER, NUMBER
from synth.text.rules.quantities import UNITS
from synth.text.rules.rule import DIGITS, Match, Rule, after, before, word_after, word_before, words

FRACTIONS = "¼½¾⅐⅑⅒⅓⅔⅕⅖⅗⅘⅙⅚⅛⅜⅝⅞"
SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻"
BEFORE_YEAR = words("in since until till by from before after during of the year circa early late mid a")
BEFORE_CODE = words("pin code zip extension ext ext. dial call isbn")
BEFORE_LABEL = words("room flight route highway gate suite apartment boeing airbus formula error")
BEFORE_VERSION = words("version v release python ios android section chapter figure fig. table equation")
MEASURES = words("cup teaspoon tablespoon pound ounce inch mile acre gallon pint hour")
COUNTED = words("people men women children feet percent staff sheep fish")
LISTED = words("page pp. line item step chapter figure table verse question row column track room")
BEFORE_SCORE = words("rated scored score rating scores got gave give it")


def number(match: Match, accent: str) -> str:
    written, previous, following = match[0], word_before(match), word_after(match)
    if previous.lower() in BEFORE_VERSION and re.fullmatch(r"\d+\.\d+", written):
        return dotted(match, accent)
    if re.fullmatch(r"\d+,\d\d?", written) and _is_pair(match):
        return " , ".join(names.decimal(part, accent) for part in written.split(","))
    if re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", written) and following.lower() in ("euro", "euros"):
        written = written.replace(".", "")
    if not written.isdecimal() or written[0] == "0":
        return names.decimal(written, accent)
    is_code = previous.lower() in BEFORE_CODE or re.search("(?i:pin|code)(?: is|:) $", before(match))
    is_zip = len(written) == 5 and re.search(r", [A-Z]{2} $", before(match))
    if is_zip or len(written.rstrip("0")) > 6 or (is_code and len(written) > 2):
        return names.digits(written)
    if len(written) == 4 and 1010 <= int(written) < 2100:
        counts = following in COUNTED or (following.islower() and re.search("[a-z]{2}[^siu]s$", following))
        unit = re.match(" ?([A-Za-z]+|[%°])", after(match))
        measures = unit and unit[1] in UNITS and unit[1] != "in"
        if not measures and (previous.lower() in BEFORE_YEAR or previous.istitle() or not counts):
            return names.year(int(written), accent)
    if len(written.rstrip("0")) > 3 and before(match)[-1:].isalpha():  # BA2490
        return names.digits(written)
    is_address = re.match(
        r"[A-Z]? (?:[A-Z][a-z]*\.? ){1,2}(?:St|Street|Ave|Avenue|Rd|Road|Lane)\b", after(match)
    )
    if len(written) in (3, 4) and (is_address or previous.lower() in BEFORE_LABEL):
        return names.year(int(written), accent)
    return names.decimal(written, accent)


def _is_pair(match: Match) -> bool:
    """As in "(3,4)" and "pages 10,11 and 12", where the comma is no decimal one."""
    bracketed = before(match)[-1:] in ("(", "[") and after(match)[:1] in (")", "]")
    goes_on = re.match(r",? (?:and|or) \d+(?![\d,.]*,\d)", after(match))
    return bool(bracketed or goes_on or word_before(match).lower().removesuffix("s") in LISTED)


def ordinal(match: Match, accent: str) -> str:
    return names.ordinal(int(re.sub(r"\D", "", match[0])), accent)


def decade(match: Match, accent: str) -> str:
    *head, last = names.year(int(match[1]), accent).split()
    return " ".join([*head, names.plural(last)]).removeprefix("one ")


def fraction(match: Match, accent: str) -> str | None:
    whole, written = match["whole"], unicodedata.normalize("NFKC", match["part"])
    top, bottom = map(int, re.split("[/⁄]", written))
    if 1000 < top < 2100 and bottom in (top + 1, (top + 1) % 100) and not whole:  # the 2019/20 season
        return f"{names.year(top, accent)} to {names.year(bottom, accent)}"
    if word_before(match).lower() in BEFORE_SCORE or word_after(match) == "stars":
        link = "out of"
    elif 0 < top < bottom and (bottom <= 10 or bottom in (12, 16, 32, 64, 100, 1000)):
        part = names.fraction(top, bottom, accent)
        measure = UNITS.get(word_after(match), word_after(match))
        if not whole and measure in MEASURES and word_after(match) != "in":
            article = "an" if measure[0] in "aioh" else "a"
            return f"half {article}" if written == "1/2" else f"{part} of {article}"
        if not whole:
            return part
        return f"{names.decimal(whole, accent)} and " + re.sub("^one (?!e)", "a ", part)
    else:
        link = "" if top == bottom or written in ("24/7", "9/11") else "over"
    return None if whole else f"{names.cardinal(top, accent)} {link} {names.cardinal(bottom, accent)}"


def _dots(match: Match, accent: str) -> str | None:
    """Passes on 1.234.567, which is an amount."""
    parts = match[0].split(".")
    is_address = len(parts) == 4 and max(map(int, parts)) < 256 and "000" not in parts
    is_amount = re.fullmatch(INTEGER, match[0]) and word_before(match).lower() not in BEFORE_VERSION
    return None if is_amount and not is_address else dotted(match, accent)


def dotted(match: Match, accent: str) -> str:
    """A version, a section or an internet address."""
    parts = match[0].split(".")
    return (" dot " if len(parts) == 4 else " point ").join(names.decimal(part, accent) for part in parts)


def scientific(match: Match, accent: str) -> str:
    return f"{names.decimal(match[1], accent)} times ten {_power(match[2].lstrip('+'), accent)}"


def exponent(match: Match, accent: str) -> str:
    if re.search(r"(?:[a-z]{4}|[.,;!?\"])$", before(match)):  # a footnote
        return ""
    return _power(unicodedata.normalize("NFKC", match[0]).lstrip("^"), accent)


def _power(written: str, accent: str) -> str:
    sign = "" if written[0].isdecimal() else "minus"
    said = f"to the power of {sign} {names.cardinal(int(written.lstrip('-−')), accent)}"
    return {"2": "squared", "3": "cubed"}.get(written, said)


def dash(match: Match, accent: str) -> str | None:
    """Between two amounts, a range or a subtraction; before one, its sign."""
    left = re.search(
        r"(?<![\w.])[$£€]?(\d[\d.,:]*)(?:%|°[CF]?|st|nd|rd|th|s|k| ?[ap]\.?m\.?)?( ?)$", before(match)
    )
    spaced = after(match).startswith(" ")
    if left and bool(left[2]) == spaced:
        if match[0] == "−" or "=" in after(match)[:12]:
            return "minus"
        if re.match(rf"{re.escape(left[1])}\b", after(match)):  # 50-50
            return ""
        return "and" if "between " in before(match)[: left.start()][-8:].lower() else "to"
    return "minus" if not spaced and before(match)[-1:] in ("", " ", "(", "[", "=", "/") else None


RULES = [
    Rule(DIGITS, r"\d{1,4}(?:\.\d{1,5}){2,7}(?!\d)", _dots),
    Rule(DIGITS, r"(?:\d{1,3}(?:,\d{3}){1,5}|\d{1,18})(?i:st|nd|rd|th)\b", ordinal),
    Rule(DIGITS, r"(\d{1,3}0)'?s\b", decade),
    Rule(
        DIGITS + FRACTIONS,
        rf"(?:(?P<whole>{INTEGER})(?:[ -]|(?!\d)))?"
        rf"(?P<part>[{FRACTIONS}]|\d{{1,4}}[/⁄]\d{{1,4}}(?![\d/]))(?:ths?\b)?",
        fraction,
    ),
    Rule(DIGITS, r"(\d{1,3}(?:\.\d{1,20})?)[eE]([-+−]?\d{1,3})\b", scientific),
    Rule(DIGITS + ".", NUMBER, number),
    Rule(SUPERSCRIPTS + "^", r"⁻?[⁰¹²³⁴-⁹]{1,6}|\^-?\d{1,6}", exponent),
    Rule("-–−", r"[-–−](?= ?[$£€¥]?\.?\d)", dash),
]
