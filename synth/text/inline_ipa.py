"""IPA in a text: words with their pronunciation, and sounds to be said alone."""

import re
from dataclasses import replace
from typing import NamedTuple

from articulatory.core.errors import InputError
from articulatory.core.phones import describe, is_syllabic
from articulatory.core.timeline import Phone, Pronunciation
from synth.symbols.ipa import is_english_spelling, is_foreign, split_ipa, with_stress

HELD, PER_LENGTH_MARK = 0.5, 0.25  # seconds

# [quokka](/kwɒkə/), which also names the word; /kwɒkə/ or [kwɒkə], told from a path by its IPA letters;
# a few plain letters that can be phones, such as /t/ and /ata/, unless they name a well-known folder;
# or one letter in brackets, unless a closing [/b] shows it to be markup.
INLINE_IPA = re.compile(
    r"\[(?P<word>[^][]{1,80})\]\(/(?P<named>[^/]{1,80})/\)"
    r"|(?<![\w/.:~<])[/[](?P<bare>(?=[^][/]{0,80}[ɐ-\u036fæðθŋᵊᵻçøœħβχ])[^][/\s\d][^][/\d]{0,79}"
    r"|(?<=/)(?!(?:usr|bin|tmp|var|home|dev|opt|lib|api|data|root|mnt|test|etc|src|sys)/)"
    r"(?:[abd-pr-wz]{1,5}|[a-z]{1,3}:{0,9}|[ãẽĩõũ]|[a-z](?:, ?[a-z]){1,20})(?=/)"
    r"|[a-z](?=:{0,9}\](?![^\n]{0,300}\[/)):*)[]/](?![\w/])"
)


class Inline(NamedTuple):
    label: str
    phones: Pronunciation
    alone: bool = False  # a sound, not a word
    held: float = 0
    longer: tuple[float, ...] = ()
    notice: str = ""


def read_inline(found: re.Match[str], accent: str | None) -> list[Inline]:
    written = [found["named"]] if found["word"] else found["bare"].replace(",", " ").split()
    if "," not in found[0] and all(len(part.strip("ˈˌː")) <= 2 for part in written):
        written = [" ".join(written)]  # the spaces part phones, not words
    narrow = not found["word"] and found[0][0] == "["
    alone = not found["word"] and (len(written) == 1 or "," in found[0])
    try:
        said = [_read(part, accent, narrow=narrow, alone=alone) for part in written]
    except InputError as error:
        raise InputError(f"{found[0]}: {error}") from error
    if accent and len(said) == 1:
        said = [said[0]._replace(phones=with_stress(said[0].phones))]
    return [each._replace(label=found["word"] or each.label) for each in said if each.phones]


def _read(written: str, accent: str | None, *, narrow: bool, alone: bool) -> Inline:
    """Between slashes, r, e, a and o are read as in English dictionaries. Nothing else changes."""
    literal = split_ipa(written)
    marks = [phone.label.count("ː") for phone in literal]
    phones = tuple(replace(one, label=re.sub("ː+", "" if accent else "ː", one.label)) for one in literal)
    notice, labels = "", [phone.label for phone in phones]
    if accent and not narrow and (labels == ["r"] or (len(labels) > 1 and not any(map(is_foreign, labels)))):
        rhotic = re.sub("ɜ[ː:]?[rɹ]", "ɝ", written) if accent == "us" else written
        centring = alone and re.fullmatch("ˈ?[ɪɛeʊ]ə", written)
        phones = split_ipa(
            rhotic, "gb" if centring else accent, keep=lambda one: not is_english_spelling(one)
        )
        changed = [
            one for one in dict.fromkeys(labels) if one in "reao" and one not in (p.label for p in phones)
        ]
        if changed and accent:
            read_as = "".join(phone.label for phone in phones)
            notice = f"/{written}/ is read as English /{read_as}/. Square brackets keep IPA as it is written."
    if alone and len(phones) == 1:
        if "tap" in describe(phones[0].label) or phones[0].label == "ʔ":  # these exist only between vowels
            return Inline(written, (Phone("ɑ", stress=1), phones[0], Phone("ə")), alone=True)
        return Inline(written, phones, True, HELD + PER_LENGTH_MARK * sum(marks), notice=notice)
    # In a word, one mark on a vowel only names it, as in /ʃiːp/.
    longer = tuple(
        PER_LENGTH_MARK * max(count - (1 if is_syllabic(phone.label) or not accent else 0.6), 0)
        for phone, count in zip(literal, marks, strict=True)
    )
    return Inline(
        written, phones, longer=longer if any(longer) and len(longer) == len(phones) else (), notice=notice
    )
