"""Phone sets, mapped to IPA once at the edge, and told apart by their symbols."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import lru_cache

from articulatory.core.errors import InputError
from articulatory.core.phones import PAUSE, is_syllabic
from articulatory.core.timeline import Phone, is_pause
from synth.symbols.accents import LEXICAL_SETS, in_accent
from synth.symbols.ipa import split_ipa
from synth.symbols.sampa import sampa_to_ipa


def _table(pairs: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in pairs.split())


_PLAIN = {letter: letter for letter in "ptkbdmnfvszhlw"} | _table("g=ɡ r=ɹ")
_DIGRAPHS = _table("ng=ŋ th=θ dh=ð sh=ʃ zh=ʒ ch=tʃ jh=dʒ y=j")
# CMUdict's symbols, with those that Festival and TIMIT add.
ARPABET = _PLAIN | _DIGRAPHS | _table(
    "aa=ɑ ae=æ ah=ʌ ao=ɔ aw=aʊ ax=ə axr=ɚ ay=aɪ eh=ɛ er=ɝ ey=eɪ ih=ɪ ix=ɪ iy=i ow=oʊ oy=ɔɪ uh=ʊ uw=u ux=u "
    "ax-h=ə hh=h hv=h wh=ʍ dx=ɾ nx=n q=ʔ el=l̩ em=m̩ en=n̩ eng=ŋ̍"
)  # fmt: skip
# `lw` is dark l; `o^` is the nasal vowel of French loans such as "bon".
COMBILEX = _PLAIN | _table(
    "N=ŋ T=θ D=ð S=ʃ Z=ʒ tS=tʃ dZ=dʒ j=j W=ʍ lw=ɫ l!=l̩ m!=m̩ n!=n̩ i=i I=ɪ E=ɛ a=æ A=ɑ Q=ɒ O=ɔ U=ʊ u=u V=ʌ "
    "@=ə @@=ɜ eI=eɪ aI=aɪ OI=ɔɪ aU=aʊ @U=əʊ I@=ɪə E@=ɛə U@=ʊə o^=ɔ̃ x=x"
)  # fmt: skip
MOCHA = _PLAIN | _DIGRAPHS | _table(
    "@=ə @@=ɜ a=æ aa=ɑ ai=aɪ e=ɛ ei=eɪ eir=ɛə i=ɪ i@=ɪə ii=i iy=i o=ɒ oi=ɔɪ oo=ɔ ou=əʊ ow=aʊ u=ʊ u@=ʊə "
    "uh=ʌ uu=u"
)  # fmt: skip
PHONESETS = ("arpabet", "combilex", "mocha", "ipa", "sampa")

_UNSTRESSED = _table("ʌ=ə ɝ=ɚ")
_ALIGNER_DIPHTHONGS = _table("aj=aɪ aw=aʊ ɔj=ɔɪ ej=eɪ ow=oʊ əw=əʊ")  # the Montreal Forced Aligner's
_IMPLOSIVES = str.maketrans("ɓɗɠ", "bdɡ")  # the tongue and lips do the same
_ENGLISH = re.compile("[ɹæʌɚɝθɒ]|e[ɪj]|[oə][ʊw]")
_FOREIGN = re.compile("[yøœʏɯɤʁʀχxɣβɥɕʑʂʐʈɖɳqħʕ]")
_OWN_PAUSES = {"pau": "arpabet", "h#": "arpabet", "#": "combilex", "breath": "mocha", "<p:>": "sampa"}


class UnknownSymbols(InputError):
    """Labels hold symbols that their phone set lacks."""

    symbols: tuple[str, ...] = ()


class AmbiguousPhoneset(InputError):
    """Labels can be read in several phone sets, as different phones."""

    candidates: tuple[str, ...] = ()


def spell(
    symbols: Iterable[str],
    phoneset: str,
    accent: str | None,
    mapping: Mapping[str, str] | None = None,
    english: bool | None = None,
) -> dict[str, tuple[Phone, ...]]:
    """The phones that each symbol stands for. The user's `mapping`, from symbol to IPA, comes first.

    IPA is respelled as the accent's phones if it is `english`, which the symbols decide if it is None.
    """
    if phoneset not in ("auto", *PHONESETS):
        raise InputError(f"There is no phone set {phoneset!r}. Choose auto, {', '.join(PHONESETS)}.")
    present = set(symbols)
    mapped = {symbol: _mapped(symbol, ipa) for symbol, ipa in (mapping or {}).items() if symbol in present}
    rest = present - mapped.keys()
    chosen = detect(rest, accent) if phoneset == "auto" else phoneset
    written = {sampa_to_ipa(symbol) for symbol in rest} if chosen == "sampa" else rest
    as_written = chosen in ("ipa", "sampa") and not (_looks_english(written) if english is None else english)
    known = {symbol: _look_up(symbol, chosen, None if as_written else accent) for symbol in rest}
    fitting = [name for name in _candidates(rest, chosen) if all(_belongs(symbol, name) for symbol in rest)]
    if fitting and accent and chosen not in fitting:
        known = {symbol: phones if _belongs(symbol, chosen) else () for symbol, phones in known.items()}
    if unknown := sorted(symbol for symbol, phones in known.items() if not phones):
        cure = (
            f"They are all {fitting[0]} symbols: set phoneset={fitting[0]} (--phoneset {fitting[0]})."
            if fitting
            else f'Correct the labels, or give the IPA in a recipe: phones = {{ "{unknown[0][:20]}" = "ə" }}.'
        )
        listed = ", ".join(repr(symbol[:20]) for symbol in unknown[:8]) + ", ..." * (len(unknown) > 8)
        error = UnknownSymbols(f"the {chosen} phone set has no {listed}. {cure}")
        error.symbols = tuple(unknown)
        raise error
    return known | mapped


def detect(symbols: Iterable[str], accent: str | None = "us") -> str:
    """The phone set that has most of these symbols. Sets that tie must agree on what they mean."""
    present = set(symbols)
    counts = {name: sum(_belongs(symbol, name) for symbol in present) for name in _candidates(present)}
    best = [name for name in counts if counts[name] == max(counts.values())]
    if counts[best[0]] < len(present):
        return best[0]
    # Only its pause symbol tells ARPAbet's "n ow" (no) from MOCHA's (now).
    best = [name for name in best if name in map(_OWN_PAUSES.get, present)] or best
    for symbol in sorted(present):
        meanings = {name: _look_up(symbol, name, accent) for name in best}
        if len(set(meanings.values())) > 1:
            readings = " and ".join(f"{phones[0].label} in {name}" for name, phones in meanings.items())
            error = AmbiguousPhoneset(
                f"the labels fit several phone sets: {symbol!r} is {readings}. "
                "Name the right one with --phoneset, or with phoneset in a recipe."
            )
            error.candidates = tuple(best)
            raise error
    return best[0]


def _candidates(symbols: set[str], chosen: str = "") -> tuple[str, ...]:
    """SAMPA has a use for nearly every letter, so it would hide any mistake in another set's labels."""
    others, pauses = PHONESETS[:-1], set(map(_OWN_PAUSES.get, symbols)) - {None}
    if "sampa" in (chosen, *pauses):
        return PHONESETS
    telling = any(re.search("[^a-z]", symbol) and sampa_to_ipa(symbol) for symbol in symbols)
    explained = any(all(_belongs(symbol, name) for symbol in symbols) for name in others)
    return PHONESETS if telling and not (pauses or explained) else others


def _looks_english(symbols: set[str]) -> bool:
    written = " ".join(symbols)
    return len(set(_ENGLISH.findall(written))) >= max(1, len(set(_FOREIGN.findall(written))))


def _belongs(symbol: str, phoneset: str) -> bool:
    # Nearly any run of small letters can be read as IPA, so that alone is no evidence for it.
    if phoneset == "ipa" and symbol.isascii() and not is_pause(symbol):
        return bool(re.fullmatch(r"[a-z]:?|[aeo][jw]|ts|dz", symbol))
    return bool(_look_up(symbol, phoneset, None))


@lru_cache(maxsize=4096)
def _look_up(symbol: str, phoneset: str, accent: str | None) -> tuple[Phone, ...]:
    """Empty for an unknown symbol."""
    if is_pause(symbol):
        return (Phone(PAUSE),)
    if phoneset == "ipa":
        return _from_ipa(symbol, accent)
    if phoneset == "sampa":
        return _from_ipa(sampa_to_ipa(symbol), accent)
    if phoneset == "arpabet":
        phones = _from_arpabet(symbol)
    else:
        table = COMBILEX if phoneset == "combilex" else MOCHA
        phones = (Phone(table[symbol]),) if symbol in table else ()
    # Symbols stand for lexical sets, so the accent decides how each is written. A labelled LOT stays itself.
    lot = LEXICAL_SETS["LOT"]["gb"]
    return tuple(
        one if one.label == lot else replace(one, label=in_accent(one.label, accent)) for one in phones
    )


def _from_arpabet(symbol: str) -> tuple[Phone, ...]:
    symbol = re.sub(r"_[BIES]$", "", symbol)  # Kaldi's place in the word
    if not (symbol.isupper() or symbol.islower()):
        return ()
    name, digit = (symbol[:-1].lower(), symbol[-1]) if symbol[-1] in "012" else (symbol.lower(), "")
    if name in ARPABET and (not digit or is_syllabic(ARPABET[name])):
        ipa = _UNSTRESSED.get(ARPABET[name], ARPABET[name]) if digit == "0" else ARPABET[name]
        return (Phone(ipa, stress=int(digit or 0)),)
    # Labellers leave two stops in one interval where the first has no release to mark.
    if re.fullmatch(r"([PTKBDG])(?!\1)[PTKBDG]", symbol):
        return tuple(Phone(ARPABET[letter]) for letter in name)
    return ()


def _from_ipa(symbol: str, accent: str | None) -> tuple[Phone, ...]:
    # A lone capital among IPA letters is SAMPA, which agrees with Combilex on every one.
    ipa = COMBILEX.get(symbol, symbol) if symbol.isupper() else _ALIGNER_DIPHTHONGS.get(symbol, symbol)
    try:
        return split_ipa(ipa.translate(_IMPLOSIVES), accent, allophones=True)
    except InputError:
        return ()


def _mapped(symbol: str, ipa: str) -> tuple[Phone, ...]:
    parts = [_from_ipa(part, None) for part in ipa.split()]
    if not all(parts):
        raise InputError(f"the phone mapping gives {ipa!r} for {symbol!r}, which is not IPA.")
    return sum(parts, ()) or (Phone(PAUSE),)
