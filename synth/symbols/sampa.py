"""X-SAMPA, and the SAMPA of single languages as MAUS writes it."""

import re

from articulatory.core.phones import VOWELS

_LETTERS = dict(
    zip("ABCDEFGHIJKLMNOPQRSTUVWXYZ@{}123456789&?g", "ɑβçðɛɱɣɥɪɲɬʎɯŋɔʋɒʁʃθʊʌʍχʏʒəæʉɨøɜɾɫɐɤɵœɶʔɡ", strict=True)
)
_PAIRS = r"""
r\=ɹ r\`=ɻ h\=ɦ j\=ʝ p\=ɸ s\=ɕ z\=ʑ l\=ɺ B\=ʙ G\=ɢ J\=ɟ K\=ɮ L\=ʟ M\=ɰ N\=ɴ R\=ʀ X\=ħ ?\=ʕ @\=ɘ 3\=ɞ I\=ᵻ v\=ʋ
t`=ʈ d`=ɖ n`=ɳ s`=ʂ z`=ʐ l`=ɭ r`=ɽ @`=ɚ 3`=ɝ
"""
_LETTERS |= dict(pair.split("=") for pair in _PAIRS.split())
_LETTERS |= {letter: letter for letter in "abcdefhijklmnopqrstuvwxyz"}
_MARKS = {
    ":": "ː", "~": "\u0303", "_~": "\u0303", "=": "\u0329", "_=": "\u0329", "`": "˞", "'": "ʲ", "_j": "ʲ",
    "_h": "ʰ", "_w": "ʷ", "_G": "ˠ", "_0": "\u0325", "_d": "\u032a", "_^": "", "_}": "", "_": "",
}  # fmt: skip
_STRESS = {'"': "ˈ", "'": "ˈ", "%": "ˌ"}
_PIECE = re.compile("|".join([*map(re.escape, sorted(_LETTERS | _MARKS, key=len, reverse=True)), "."]))
_AFFRICATES = {"tʃ", "dʒ", "ts", "dz", "pf", "tɕ", "dʑ", "ʈʂ", "ɖʐ"}


def sampa_to_ipa(symbol: str) -> str:
    """The IPA for the symbol of one phone, diphthong or affricate; "" if it is not one."""
    stress = _STRESS.get(symbol[:1], "")
    pieces = _PIECE.findall(symbol[len(stress) :])
    if not pieces or pieces[0] not in _LETTERS or not set(pieces) <= _LETTERS.keys() | _MARKS.keys():
        return ""
    letters = "".join(_LETTERS.get(piece, "") for piece in pieces)
    diphthong = len(set(letters)) == len(letters) <= 3 and set(letters) <= VOWELS.keys()
    if not (len(letters) == 1 or diphthong or letters in _AFFRICATES):
        return ""
    tie = "\u0361" if letters in _AFFRICATES else ""
    parts = [_MARKS[piece] if piece in _MARKS else tie + _LETTERS[piece] for piece in pieces]
    return stress + "".join(parts).removeprefix(tie)
