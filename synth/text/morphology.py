"""Pronouncing a word from its parts: inflections, possessives, affixes and compounds."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from articulatory.core.phones import describe, is_syllabic
from articulatory.core.timeline import Pronunciation
from synth.symbols.ipa import demoted, read_phones, split_ipa
from synth.text.lexicon import Entry

LookUp: TypeAlias = Callable[[str], Entry | None]

# Endings that leave the stem's stress and vowels alone. Those with "" depend on the stem's last phone.
SUFFIXES = {
    "'s": "", "s": "", "es": "", "ed": "", "'d": "d", "'ll": "l", "'ve": "v", "'re": "ɚ", "n't": "ənt",
    "ing": "ɪŋ", "in'": "ɪn", "ly": "li", "ness": "nəs", "less": "ləs", "ful": "fəl", "ment": "mənt",
    "er": "ɚ", "est": "əst", "ish": "ɪʃ", "able": "əbəl", "ism": "ˌɪzəm", "ist": "ɪst", "ize": "ˌaɪz",
    "ise": "ˌaɪz", "y": "i",
}  # fmt: skip
PREFIXES = {
    "un": "ˌʌn", "re": "ˌɹi", "de": "ˌdi", "pre": "ˌpɹi", "non": "ˌnɒn", "mis": "ˌmɪs", "dis": "ˌdɪs",
    "sub": "ˌsʌb", "co": "ˌkoʊ", "anti": "ˌænti", "multi": "ˌmʌlti", "semi": "ˌsɛmi", "inter": "ˌɪntɚ",
    "over": "ˌoʊvɚ", "under": "ˌʌndɚ", "super": "ˌsupɚ", "hyper": "ˌhaɪpɚ", "micro": "ˌmaɪkɹoʊ",
    "nano": "ˌnænoʊ", "bio": "ˌbaɪoʊ", "neuro": "ˌnʊɹoʊ", "geo": "ˌdʒioʊ", "auto": "ˌɔtoʊ",
    "pseudo": "ˌsudoʊ", "cyber": "ˌsaɪbɚ", "meta": "ˌmɛtə",
}  # fmt: skip
VOWEL_LETTERS = "aeiouy"


def stems(word: str) -> Iterator[tuple[str, str]]:
    """Every (stem, suffix) that English spelling rules could have made this word from, likeliest first."""
    for suffix in SUFFIXES:
        base = word.removesuffix(suffix)
        if base == word or len(base) < (1 if suffix[0] == "'" else 2) or (suffix == "s" and base[-1] == "s"):
            continue
        spellings = [base]
        if suffix[0] in VOWEL_LETTERS and suffix != "es":
            # hoping is hope, but hopping is hop
            open_syllable = base[-1] not in "aeiouwxy" and base[-2] in VOWEL_LETTERS
            spellings.insert(0 if open_syllable or base[-1] in "cgsuvz" else 1, f"{base}e")
            if base[-1] == base[-2]:
                spellings.append(base[:-1])
        if base[-1] == "i" and suffix != "s":
            spellings.insert(0, f"{base[:-1]}y")
        yield from ((stem, suffix) for stem in spellings if len(stem) > 2 or "'" in suffix)


def inflect(stem: Pronunciation, spelling: str, suffix: str, accent: str) -> Pronunciation:
    last = stem[-1].label
    voiceless = "voiceless" in describe(last)
    if suffix in ("s", "es", "'s"):
        ending = "ɪz" if "sibilant" in describe(last) else "s" if voiceless else "z"
    elif suffix == "ed":
        ending = "ɪd" if last in ("t", "d") else "t" if voiceless else "d"
    elif suffix in ("'d", "'ll", "'ve") and not is_syllabic(last):
        ending = "ə" + SUFFIXES[suffix]
    else:
        ending = "i" if suffix == "ly" and last == "l" else SUFFIXES[suffix]
    return join(stem, spelling, split_ipa(ending, accent))


def join(first: Pronunciation, spelling: str, second: Pronunciation) -> Pronunciation:
    """Put two parts together, sounding a final r that is silent on its own (soar, soaring)."""
    return (
        first
        + read_phones("ɹ" if has_silent_r(first, spelling) and is_syllabic(second[0].label) else "")
        + second
    )


def has_silent_r(phones: Pronunciation, spelling: str) -> bool:
    last = describe(phones[-1].label)
    return spelling.lower().endswith(("r", "re")) and "vowel" in last and "rhotic" not in last


def suffixed(stem: Entry, spelling: str, suffix: str, accent: str) -> Entry:
    """A heteronym keeps its roles in the plural, and is a verb before -ed and -ing."""
    ways = stem.pronunciations
    if suffix in ("ed", "ing", "in'", "er", "able") and "verb" in stem.roles:
        ways = (stem.roles["verb"],)
    roles = stem.roles if suffix in ("s", "es") else {}
    return Entry(
        tuple(inflect(phones, spelling, suffix, accent) for phones in ways),
        {role: inflect(phones, spelling, suffix, accent) for role, phones in roles.items()},
        stem.common,
    )


def derive(word: str, look_up: LookUp, accent: str, depth: int = 2) -> Entry | None:
    """An entry for a word made of known parts, with up to `depth` affixes."""
    if (entry := look_up(word)) or depth == 0:
        return entry
    for remaining in range(depth):
        for stem, suffix in stems(word):
            entry = derive(stem, look_up, accent, remaining)
            if entry and (entry.common or suffix in ("s", "es") or "'" in suffix):
                return suffixed(entry, stem, suffix, accent)
    for prefix, sound in PREFIXES.items():
        if word.startswith(prefix) and len(rest := word[len(prefix) :]) >= 4:
            entry = derive(rest, look_up, accent, depth - 1)
            if entry and entry.common:
                return Entry((join(split_ipa(sound, accent), prefix, entry.pronunciations[0]),), common=True)
    return _compound(word, look_up)


def _compound(word: str, look_up: LookUp) -> Entry | None:
    # Short words turn up inside others by chance, so the most even split is tried first.
    for cut in sorted(range(4, len(word) - 3), key=lambda cut: abs(2 * cut - len(word))):
        first, second = look_up(word[:cut]), look_up(word[cut:])
        if first and second and first.common and second.common:
            phones = join(first.pronunciations[0], word[:cut], demoted(second.pronunciations[0]))
            return Entry((phones,), common=True)
    return None
