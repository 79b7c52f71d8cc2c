"""Numbers in English words."""

import re

ONES = (
    "zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve",
    "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen",
)  # fmt: skip
TENS = ("", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
SCALES = {
    10**18: "quintillion", 10**15: "quadrillion", 10**12: "trillion", 10**9: "billion", 10**6: "million",
    1000: "thousand", 100: "hundred",
}  # fmt: skip
ORDINALS = {
    "one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth", "nine": "ninth",
    "twelve": "twelfth",
}  # fmt: skip

# With thousands parted by commas (Indian lakhs too), apostrophes or underscores; or by spaces or dots where
# that cannot be several numbers, or a decimal.
INTEGER = (
    r"(?:[1-9]\d{0,2}(?:(?:,\d\d\d?){0,5},\d{3}|(?:['_]\d{3}){1,6}|(?: \d{3}){0,3} 000"
    r"|(?:\.\d{3}){2,6})(?!\d)"
    r"|[1-9]\d?(?: \d{3}){2,5}(?!\d)|\d{1,60})"
)
# A comma is a decimal one where it cannot part thousands, and is not one of several in a list.
DECIMAL_COMMA = (
    r"(?<!\d,)(?:[1-9]\d{0,2}(?:[. ']\d{3}){1,6},\d{1,9}|(?:0|\d{4,9}),\d{3}"
    r"|\d{1,9},(?:\d\d?|(?!19|20)\d{4}|\d{5,20}))(?![,.]?\d)"
)
NUMBER = rf"(?:{DECIMAL_COMMA}|{INTEGER}(?:\.\d{{1,60}})?|(?<![\w.])\.\d{{1,60}})"


def standard(written: str) -> str:
    """A match of NUMBER with a decimal point, and nothing between its thousands."""
    if written.count(".") > 1 or ("," in written and re.fullmatch(DECIMAL_COMMA, written)):
        written = written.replace(".", "").replace(",", ".")
    return re.sub("[, '_]", "", written)


def cardinal(number: int, accent: str) -> str:
    if number < 20:
        return ONES[number]
    if number < 100:
        return TENS[number // 10] + (f" {ONES[number % 10]}" if number % 10 else "")
    scale = next(scale for scale in SCALES if scale <= number)
    count, rest = divmod(number, scale)
    link = " and " if accent == "gb" and rest < 100 else " "
    return f"{cardinal(count, accent)} {SCALES[scale]}" + (link + cardinal(rest, accent) if rest else "")


def ordinal(number: int, accent: str) -> str:
    *head, last = cardinal(number, accent).split()
    return " ".join([*head, ORDINALS.get(last) or re.sub("y$", "ie", last) + "th"])


def digits(written: str, zero: str = "zero") -> str:
    return " ".join(ONES[int(digit)] if digit != "0" else zero for digit in written if digit.isdecimal())


def two_digits(number: int) -> str:
    """As in the second half of a year or a time: "oh five"."""
    return f"oh {ONES[number]}" if number < 10 else cardinal(number, "us")


def year(number: int, accent: str) -> str:
    century, rest = divmod(number, 100)
    if century == 0 or (century % 10 == 0 and rest < 10):
        return cardinal(number, accent)
    return f"{cardinal(century, accent)} {two_digits(rest) if rest else 'hundred'}"


def decimal(written: str, accent: str) -> str:
    """A match of NUMBER. Digits that cannot be an amount, such as 007, are said one by one."""
    whole, point, places = standard(written).partition(".")
    if len(whole) > 21 or (len(whole) > 1 and whole[0] == "0"):
        said = digits(whole, "oh" if accent == "gb" else "zero")
    else:
        said = cardinal(int(whole), accent) if whole else ""
    return f"{said} point {digits(places)}".strip() if point else said


def fraction(top: int, bottom: int, accent: str) -> str:
    part = {2: "half", 4: "quarter"}.get(bottom) or ordinal(bottom, accent).removeprefix("one ")
    return f"{cardinal(top, accent)} {part if top == 1 else plural(part)}"


def plural(noun: str) -> str:
    irregular = {"half": "halves", "foot": "feet", "penny": "pence", "paisa": "paise"}
    if noun in irregular or noun.endswith(("hertz", "yen", "yuan", "won", "percent", "power", "stone")):
        return irregular.get(noun, noun)
    return noun + "es" if noun.endswith(("x", "ch")) else re.sub("(?<![aeou])y$", "ie", noun) + "s"
