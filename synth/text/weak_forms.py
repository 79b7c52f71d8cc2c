"""Function words, which change with their place in the phrase, and the names of the letters."""

from functools import cache

from articulatory.core.phones import is_syllabic
from articulatory.core.timeline import Pronunciation
from synth.symbols.ipa import split_ipa
from synth.text.rules.rule import table

_LETTERS = table(
    "a: ˈeɪ; b: bˈi; c: sˈi; d: dˈi; e: ˈi; f: ˈɛf; g: dʒˈi; h: ˈeɪtʃ; i: ˈaɪ; j: dʒˈeɪ; k: kˈeɪ; l: ˈɛl;"
    "m: ˈɛm; n: ˈɛn; o: ˈoʊ; p: pˈi; q: kjˈu; r: ˈɑɹ; s: ˈɛs; t: tˈi; u: jˈu; v: vˈi; w: dˈʌbəlju; x: ˈɛks;"
    "y: wˈaɪ; z: zˈi"
)
LETTER_NAMES = {"us": _LETTERS, "gb": _LETTERS | {"r": "ˈɑ", "z": "zˈɛd"}}

# American phrases keep full forms, because those stand for the weak ones in the voices' training labels.
# The form inside a phrase, the form that ends one, then others that an aligner may hear.
FORMS = {
    "us": table(
        "a: ə ə ˈeɪ; the: ðə ðə ði; to: tə tˈu tɪ; and: ˈænd ˈænd ənd ən; an: ˈæn ˈæn ən; i: ˈaɪ ˈaɪ;"
        "of: ˈʌv ˈʌv əv; than: ðˈæn ðˈæn ðən; your you're: jˈɔɹ jˈɔɹ jʊɹ jɚ; from: fɹˈʌm fɹˈʌm fɹəm;"
        "at: ˈæt ˈæt ət; as: ˈæz ˈæz əz; have: hˈæv hˈæv həv əv; had: hˈæd hˈæd həd əd; but: bˈʌt bˈʌt bət;"
        "us: ˈʌs ˈʌs əs; am: ˈæm ˈæm əm"
    ),
    "gb": table(
        "a: ə ə ˈeɪ; the: ðə ðə ði; to: tə tˈu tu; and: ənd ˈænd ən; an: ən ˈæn; i: ˈaɪ ˈaɪ; of: əv ˈɒv;"
        "for: fə fˈɔ; from: fɹəm fɹˈɒm; at: ət ˈæt; as: əz ˈæz; than: ðən ðˈæn; but: bət bˈʌt;"
        "was: wəz wˈɒz; were: wə wˈɜ; are: ə ˈɑ; am: əm ˈæm; can: kən kˈæn; them: ðəm ðəm ðˈɛm;"
        "that: ðˈæt ðˈæt ðət; have: hˈæv hˈæv həv əv; has: hˈæz hˈæz həz əz; had: hˈæd hˈæd həd əd;"
        "her: hɜ hˈɜ hə ə; his: hɪz hˈɪz ɪz; some: sˈʌm sˈʌm səm; would: wʊd wˈʊd wəd; could: kʊd kˈʊd kəd;"
        "should: ʃʊd ʃˈʊd ʃəd; us: ˈʌs ˈʌs əs; your: jɔ jˈɔ jə; into: ˈɪntə ˈɪntu; in: ɪn ˈɪn; is: ɪz ˈɪz;"
        "it: ɪt ɪt"
    ),
}
BEFORE_VOWEL = table("the: ði; to: tu; into: ˈɪntu")


def function_word(word: str, next_phone: str | None, accent: str) -> tuple[Pronunciation, ...]:
    """Its forms, the likeliest first; none for other words. The last of a phrase has no `next_phone`."""
    if word not in FORMS[accent]:
        return ()
    return _forms(word, next_phone is None, next_phone is not None and is_syllabic(next_phone), accent)


@cache
def _forms(word: str, final: bool, before_vowel: bool, accent: str) -> tuple[Pronunciation, ...]:
    forms = FORMS[accent][word].split()
    first = forms[1] if final else BEFORE_VOWEL.get(word, forms[0]) if before_vowel else forms[0]
    ways = [split_ipa(form, accent) for form in (first, *forms)]
    # Forms that differ only in stress sound the same to an aligner.
    sounds = [[phone.label for phone in way] for way in ways]
    return tuple(way for index, way in enumerate(ways) if sounds[index] not in sounds[:index])
