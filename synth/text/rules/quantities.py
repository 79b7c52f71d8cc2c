"""Money and measurements."""

import re

from synth.text import number_names as names
from synth.text.number_names import NUMBER
from synth.text.rules.rule import (
    DIGITS,
    LETTERS,
    Match,
    Rule,
    after,
    before,
    table,
    word_after,
    words,
)

# unit/hundredth
CURRENCIES = table(
    "$: dollar/cent; US$ USD: US dollar/cent; A$ AU$ AUD: Australian dollar/cent;"
    "C$ CA$ CAD: Canadian dollar/cent; NZ$ NZD: New Zealand dollar/cent; HK$ HKD: Hong Kong dollar/cent;"
    "R$ BRL: Brazilian real/centavo; £ GBP: pound/penny; € EUR: euro/cent; ¥ JPY: yen/; CNY RMB: yuan/;"
    "₹ INR Rs Rs.: rupee/paisa; ₩ KRW: won/; ₽: ruble/kopek; CHF: Swiss franc/centime; ₿ BTC: bitcoin/;"
    "₪: shekel/; ₺: lira/; ₱: peso/centavo; ₦: naira/; ₴: hryvnia/; ¢: cent/"
)
SCALES = table(
    "k thousand: thousand; m mm mn mil million: million; b bn billion: billion; t tn trillion: trillion;"
    "lakh: lakh; crore: crore"
)
# The word before a + takes the plural.
UNITS = table(
    "%: percent; ‰: part+ per thousand; °: degree; °C ℃: degree+ Celsius; °F ℉: degree+ Fahrenheit;"
    "°N: degree+ north; °S: degree+ south; °E: degree+ east; °W: degree+ west; nm: nanometer;"
    "μm um: micrometer; mm: millimeter; cm: centimeter; m: meter; km kms: kilometer; in: inch; ft: foot;"
    "yd yds: yard; mi: mile; ha: hectare; μg mcg: microgram; mg: milligram; g: gram; kg kgs Kg: kilogram;"
    "oz: ounce; lb lbs: pound; ml mL: milliliter; cl: centiliter; dl dL: deciliter; l L: liter; gal: gallon;"
    "qt: quart; tsp: teaspoon; tbsp Tbsp: tablespoon; ns: nanosecond; μs: microsecond; ms: millisecond;"
    "s sec secs: second; min mins: minute; h hr hrs: hour; wk wks: week; mo mos: month; yr yrs: year;"
    "Hz: hertz; kHz KHz: kilohertz; MHz: megahertz; GHz: gigahertz; dB: decibel; mV: millivolt; V: volt;"
    "kV: kilovolt; mA: milliamp; mAh: milliamp hour; mW: milliwatt; W: watt; kW: kilowatt; MW: megawatt;"
    "GW: gigawatt; Wh: watt hour; kWh: kilowatt hour; MWh: megawatt hour; Ω: ohm; kΩ: kilohm; kJ: kilojoule;"
    "cal: calorie; kcal: kilocalorie; Pa: pascal; hPa: hectopascal; kPa: kilopascal; hp: horsepower;"
    "mol: mole; mmol: millimole; kB KB kb: kilobyte; MB mb: megabyte; GB gb: gigabyte; TB: terabyte;"
    "Mb: megabit; Gb: gigabit; kbps: kilobit+ per second; Mbps: megabit+ per second;"
    "Gbps: gigabit+ per second; mph MPH: mile+ per hour; kph kmh: kilometer+ per hour;"
    "mpg: mile+ per gallon; rpm: revolution+ per minute; bpm: beat+ per minute; fps: frame+ per second;"
    "ppm: part+ per million; psi: pound+ per square inch; px: pixel; pt pts: point;"
    "mmHg: millimeter+ of mercury; ′: foot; ″: inch"
)
_POWERS = table("2 ² sq: square; 3 ³ cu: cubic; fl: fluid")
_NOT_NOUNS = words(
    "and or but to of in on at for from per by with is are was were a an the each more less off that "
    "which we "
    "you he she it they will would can has have had left remaining away ago between back over under into as "
    "if so than went came"
)
_DETERMINERS = words(
    "the this that my your his her its our their each every another one two three four five six"
)
_ADJECTIVES = words(
    "new old big small large little huge fast slow cheap single full brisk quick short long nice heavy light "
    "standard external internal spare second first brand good great whole crisp steep tiny massive"
)
_SIGNS = "$£€¥₹₩₽₿₪₺₱₦₴¢"
_CURRENCY = "|".join(map(re.escape, sorted(CURRENCIES, key=len, reverse=True)))
_SCALE = r"(?i:[ -]?(?:thousand|[mb]illion|trillion|lakh|crore|[mbt]n)|mil|mm|[kmbt])\b"


def money(match: Match, accent: str) -> str:
    unit, hundredth = CURRENCIES[match["currency"]].split("/")
    amount, upper = match["amount"], match.groupdict().get("upper")
    if unit == "euro" and re.fullmatch(r"[1-9]\d{0,2}\.\d{3}", amount) and not match["scale"]:
        amount = amount.replace(".", "")
    amount = names.standard(amount)
    noun = unit if _is_attribute(match, before(match)) else names.plural(unit)
    whole, _, places = amount.partition(".")
    if match["scale"] or upper or len(places) > 2 or (places and not hundredth):
        scale = SCALES[match["scale"].strip(" -").lower()] if match["scale"] else ""
        span = f"to {names.decimal(upper, accent)}" if upper else ""
        return f"{names.decimal(amount, accent)} {span} {scale} {noun}"
    cents = int(places.ljust(2, "0"))
    parts = [f"{names.decimal(whole or '0', accent)} {unit if whole == '1' else noun}"]
    if cents:
        small = f"{names.cardinal(cents, accent)} {hundredth if cents == 1 else names.plural(hundredth)}"
        parts = [*parts, small] if whole.strip("0") else [small]
    return " and ".join(parts)


def pence(match: Match, accent: str) -> str:
    return f"{names.cardinal(int(match[1]), accent)} {'penny' if match[1] == '1' else 'pence'}"


def height(match: Match, accent: str) -> str:
    return f"{names.cardinal(int(match[1]), accent)} foot {names.decimal(match[2], accent)}"


def inches(match: Match, accent: str) -> str | None:
    return (
        None if '"' in before(match) else "inch" if word_after(match) not in _NOT_NOUNS | {""} else "inches"
    )


def unit(match: Match, accent: str) -> str | None:
    amount = re.search(r"(?:(\w+) )?(?<![\w.,/])([\d.,/]*[\d¼-¾⅐-⅞])([ -]?)$", before(match))
    symbol = match["unit"].replace(" ", "")
    if not amount or symbol not in UNITS:
        return None
    previous, count, gap = amount.groups("")
    if symbol == "in" and gap and not re.match(r"\.(?: [a-z(]|,)| [x×] ", after(match)) and not match["kind"]:
        return None
    if (symbol == "s" and not gap and count.isdecimal() and not match["per"]) or (
        symbol == "V" and gap == "-"
    ):
        return None
    if (
        symbol.isupper()
        and len(symbol) == 1
        and after(match)[:1] == "."
        and word_after(match).istitle()
        and gap
    ):
        return None  # 12 W. Main Street
    if symbol == "m" and not gap and re.match(" (?:people|users|viewers|copies|homes|years)", after(match)):
        return "million"
    noun, _, rest = UNITS[symbol].partition("+")
    is_part = not previous.isdecimal() and re.fullmatch(r"\d/\d+|[¼-¾⅐-⅞]", count)
    if not (count == "1" or is_part or gap == "-" or _is_attribute(match, before(match)[: amount.start(2)])):
        noun = names.plural(noun)
    said = f"{_POWERS.get(match['kind'] or match['power'], '')} {noun}{rest}"
    if per := match["per"]:
        said += f" per {UNITS.get(per, per).replace('+', '')} {'squared' if match['squared'] else ''}"
    return said


def _is_attribute(match: Match, left: str) -> bool:
    """As in "a $5 bill" and "my new 2 TB drive", where the unit stays singular."""
    following = word_after(match)
    if len(following) < 2 or following.lower() in _NOT_NOUNS or after(match).startswith("."):
        return False
    previous = next(
        (word for word in reversed(re.findall(r"[\w']+|[^\w\s]", left.lower())) if word not in _ADJECTIVES),
        "",
    )
    if previous in ("a", "an"):
        return True
    is_noun = not following.endswith(("ed", "ly")) and not following.istitle()
    return is_noun and (previous in _DETERMINERS or following in ("SSD", "HDD", "USB", "CPU", "GPU"))


RULES = [
    Rule(
        _SIGNS + "ABCEGHIJKNRU",
        rf"(?P<currency>{_CURRENCY}) ?(?P<amount>{NUMBER})"
        rf"(?:[-–](?P=currency)?(?P<upper>{NUMBER}))?(?P<scale>{_SCALE})?",
        money,
    ),
    Rule(DIGITS, rf"(?P<amount>{NUMBER})(?P<scale>{_SCALE})? ?(?P<currency>{_CURRENCY})(?!\w| \d)", money),
    Rule(DIGITS, r"([1-9]\d?)p\b", pence),
    Rule(DIGITS, r"""([1-8])['′] ?(\d\d?(?:\.\d)?)(?:["″]|'')?(?!\w)""", height),
    Rule('"', r'(?<=\d)"', inches),
    Rule(
        LETTERS + "%‰°℃℉μΩ′″",
        r"(?:(?<=[\d¼-¾⅐-⅞])|(?<=[\d¼-¾⅐-⅞][ -]))(?:(?P<kind>sq|cu|fl)\.? ?)?"
        r"(?P<unit>° ?[CF]\b|°[NSEW]\b|[%‰°℃℉′″]|[A-Za-zμΩ]{1,4}(?![A-Za-zÀ-ž'&]|-[A-Za-z]{2}))"
        r"(?P<power>(?<=[mtn])[23²³](?!\d))?(?:/(?P<per>[A-Za-z]{1,6})(?P<squared>[2²])?(?![A-Za-z]))?",
        unit,
        "capital",
    ),
]
