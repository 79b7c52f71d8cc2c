"""Signs that stand for words."""

import unicodedata

from synth.text.number_names import plural
from synth.text.rules.quantities import CURRENCIES
from synth.text.rules.rule import Match, Rule, table

SYMBOLS = table(
    "&: and; +: plus; =: equals; @: at; %: percent; ‰: per thousand; #: hash; ×: times; ÷: divided by;"
    "−: minus; ±: plus or minus; <: less than; >: greater than; ≤: less than or equal to;"
    "≥: greater than or equal to; ≠: is not equal to; ≈: approximately; ∞: infinity; √: the square root of;"
    "∑: the sum of; °: degrees; ℃: degrees Celsius; ℉: degrees Fahrenheit; ©: copyright; §: section;"
    "¶: paragraph; №: number; → ⇒: to; / ⁄: slash; \\: backslash; ♯: sharp; ♭: flat; ′: prime;"
    "″: double prime"
)
SYMBOLS |= {sign: plural(name.split("/")[0]) for sign, name in CURRENCIES.items() if len(sign) == 1}
# Marks that are silent or a pause, unless they are spoken of: "press '_'".
NAMES = table(
    "_: underscore; *: asterisk; ~: tilde; ^: caret; |: vertical bar; -: hyphen; – —: dash; `: backtick; "
    ".: dot;"
    ",: comma; ?: question mark; !: exclamation mark; ': apostrophe; \": quotation mark; (: open parenthesis;"
    "): close parenthesis; [: open bracket; ]: close bracket; {: open brace; }: close brace; $: dollar sign"
)
NAMES |= {":": "colon", ";": "semicolon"}
GREEK = "αβγδεζηθικλμνξοπρστυφχψωΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ"
SYMBOLS |= {letter: unicodedata.name(letter).split()[-1].lower().replace("md", "mbd") for letter in GREEK}


def symbol(match: Match, accent: str) -> str:
    return SYMBOLS[match[0]]


def _says(starts: str, source: str, reading: str) -> Rule:
    return Rule(starts, source, lambda match, accent: reading)


def named(match: Match, accent: str) -> str | None:
    return NAMES.get(match[1]) or SYMBOLS.get(match[1])


RULES = [
    Rule("'\"(", r"""(?<!\w)(?:'(?=.')|"(?=.")|\((?=[_*^~|]\)))([^\w\s]|_).(?!\w)""", named),
    Rule(
        "_*~^|-",
        r"(?:(?<=\bthe )|(?<=\b[Pp]ress )|(?<=\b[Tt]ype )|(?<=\ban )|(?=_))(?<!\S)(.)(?![^\s.,;?!])",
        named,
    ),
    _says("_", r"(?<!\w)_{2,200}(?!\w)", "blank"),
    _says("^", r"(?<=\w )\^(?= -?\w)", "to the power of"),
    _says("'", r"'n'", "and"),
    _says("#", r"#(?= ?\d|[A-Z]{1,3}-?\d)", "number"),
    _says("#", r"(?<=\b[A-G])#", "sharp"),
    _says("#", r"(?<!\w)#(?=[A-Za-z])", "hashtag"),
    _says("~", r"~(?= ?[$£€]?\d)", "about"),
    _says("x×*", r"(?:(?<=\d)|(?<=\d ))[x×*](?= ?\d[\d.]{0,9} ?=)", "times"),
    _says("x", r"(?<=\d)(?<!\b0)x(?=\d)|(?<=\d )x(?= \d)", "by"),
    _says("x", r"(?<=\d)x\b", "times"),
    _says("*", r"(?<=\d)\*(?=\d)|(?<=\w )\*(?= \w)", "times"),
    _says("C", r"(?<=\b\d{3})C\b", SYMBOLS["℃"]),
    _says("F", r"(?<=\b\d{3})F\b", SYMBOLS["℉"]),
    _says("k", r"(?<=\d)k\b", "thousand"),
    _says("b", r"(?:(?<=\d)|(?<=\d ))bn\b", "billion"),
    _says("M", r"(?<=\d)M(?= [a-z]{4})", "million"),
    _says(":", r"(?<=\d):(?=\d)", "to"),
    _says(
        "/",
        r"/(?=(?:hour|day|night|week|month|year|person|head|minute|second|gallon|lb|kg|mo|hr|yr)\b)",
        "per",
    ),
    _says("/", r"(?<= )/(?= )", ","),
    _says(".", r"(?<![^ (])\.(?=[a-z]{2,10}\b|[A-Z]{2,4}\b)", "dot"),
    _says("-=", r"[-=]{1,2}>", "to"),
    _says("<", "<=", SYMBOLS["≤"]),
    _says(">", ">=", SYMBOLS["≥"]),
    _says("!", "!=", SYMBOLS["≠"]),
    _says("+", r"\+/?-", SYMBOLS["±"]),
    _says("=", "==(?!=)", "equals"),
    _says("=#<>/+", r"([=#<>/+])\1{2,200}|<<|>>|##|<(?=[A-Za-z])(?<!\w<)|(?<=\w)>(?!\w)", ""),  # decoration
    Rule("".join(SYMBOLS), ".", symbol),
]
