"""The IPA chart of the studio: where each letter stands, what it is called, and the text that says it."""

from typing import Any

from articulatory.core.phones import describe

PLACES = (
    "bilabial", "labiodental", "dental", "alveolar", "postalveolar", "retroflex", "palatal", "velar",
    "uvular", "pharyngeal", "glottal",
)  # fmt: skip
# One cell for each place.
CONSONANTS = {
    "plosive": "p b | | | t d | | ʈ ɖ | c ɟ | k ɡ | q ɢ | | ʔ",
    "nasal": "m | ɱ | | n | | ɳ | ɲ | ŋ | ɴ | |",
    "trill": "ʙ | | | r | | | | | ʀ | |",
    "tap": "| | | ɾ | | ɽ | | | | |",
    "fricative": "ɸ β | f v | θ ð | s z | ʃ ʒ | ʂ ʐ | ç ʝ | x ɣ | χ ʁ | ħ ʕ | h ɦ",
    "affricate": "| | | | tʃ dʒ | | | | | |",
    "lateral fricative": "| | | ɬ ɮ | | | | | | |",
    "approximant": "w | ʋ | | ɹ | | ɻ | j | ɰ | | |",
    "lateral approximant": "| | | l ɫ | | ɭ | ʎ | ʟ | | |",
}
HELD = ("nasal", "fricative", "lateral fricative")  # the others need a vowel on each side to be heard
# Rows from close to open: front, central and back, the unrounded vowel before the rounded one.
VOWELS = {
    "close": "i y | ɨ ʉ | ɯ u",
    "near-close": "ɪ ʏ | | ʊ",
    "close-mid": "e ø | ɘ ɵ | ɤ o",
    "mid": "| ə ɝ |",
    "open-mid": "ɛ œ | ɜ ɞ | ʌ ɔ",
    "near-open": "æ | ɐ |",
    "open": "a ɶ | | ɑ ɒ",
}
SLANT, LETTER = 45, 11  # % of the vowel chart's width


def chart() -> dict[str, Any]:
    consonants = {
        manner: [
            [
                _sound(letter, f"{place} {manner}", f"/{letter}/" if manner in HELD else f"[ɑˈ{letter}ɑ]")
                for letter in cell.split()
            ]
            for place, cell in zip(PLACES, row.split("|"), strict=True)
        ]
        for manner, row in CONSONANTS.items()
    }
    vowels = []
    for row, (height, cells) in enumerate(VOWELS.items()):
        down = row / (len(VOWELS) - 1)
        for column, (depth, cell) in enumerate(
            zip(("front", "central", "back"), cells.split("|"), strict=True)
        ):
            back = 0.2 + 0.3 * column if height == "near-close" else column / 2
            middle, letters = SLANT * down + back * (100 - SLANT * down), cell.split()
            for index, letter in enumerate(letters):
                place = {"left": middle + LETTER * (index - (len(letters) - 1) / 2), "top": 100 * down}
                vowels.append(_sound(letter, f"{height} {depth} vowel", f"/{letter}/") | place)
    return {"places": PLACES, "consonants": consonants, "vowels": vowels}


def _sound(letter: str, name: str, text: str) -> dict[str, Any]:
    features = describe(letter)
    kind = (
        ("rounded " * ("rounding" in features))
        if "vowel" in features
        else "voiceless "
        if "voiceless" in features
        else "voiced "
    )
    return {
        "letter": letter,
        "name": "voiced labial-velar approximant" if letter == "w" else kind + name,
        "text": text,
    }
