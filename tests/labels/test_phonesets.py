import pytest

from articulatory.core.errors import InputError
from articulatory.core.timeline import Phone, Timeline
from synth.labels.conversion import convert
from synth.symbols.accents import INVENTORY
from synth.symbols.phonesets import ARPABET, COMBILEX, MOCHA, detect, spell
from synth.text.frontend import FrontEnd


def labels(symbols, **options):
    return [phone.label for phone in convert(Timeline(tuple(map(Phone, symbols.split()))), **options).phones]


def pronunciations(word, accent):
    return [[phone.label for phone in way] for way in FrontEnd(accent).transcribe(word)[0].pronunciations]


# Between them these words have every symbol that the dictionary has a phone for.
BRITISH = {
    "pit": ("p I t", "p i t"), "keep": ("k i p", "k ii p"), "bed": ("b E d", "b e d"),
    "gang": ("g a N", "g a ng"), "palm": ("p A m", "p aa m"), "not": ("n Q t", "n o t"),
    "thought": ("T O t", "th oo t"), "foot": ("f U t", "f u t"), "choose": ("tS u z", "ch uu z"),
    "judge": ("dZ V dZ", "jh uh jh"), "measure": ("m E Z @", "m e zh @"), "verse": ("v @@ s", "v @@ s"),
    "they": ("D eI", "dh ei"), "shy": ("S aI", "sh ai"), "boy": ("b OI", "b oi"), "how": ("h aU", "h ow"),
    "road": ("r @U d", "r ou d"), "leer": ("l I@", "l i@"), "wear": ("w E@", "w eir"),
    "cure": ("k j U@", "k y u@"), "happy": ("h a p i", "h a p iy"),
}  # fmt: skip
AMERICAN = {
    "pit": "P IH1 T", "keep": "K IY1 P", "bed": "B EH1 D", "gang": "G AE1 NG", "father": "F AA1 DH ER0",
    "north": "N AO1 R TH", "wood": "W UH1 D", "choose": "CH UW1 Z", "judge": "JH AH1 JH", "verse": "V ER1 S",
    "vision": "V IH1 ZH AH0 N", "may": "M EY1", "shy": "SH AY1", "boy": "B OY1", "how": "HH AW1",
    "yellow": "Y EH1 L OW0",
}  # fmt: skip
ALLOPHONES = {"lw": "ɫ", "l!": "l̩", "m!": "m̩", "n!": "n̩", "W": "ʍ", "o^": "ɔ̃", "x": "x"}


@pytest.mark.parametrize("word", BRITISH)
def test_combilex_and_mocha_spell_words_as_the_british_dictionary_does(word):
    for phoneset, symbols in zip(("combilex", "mocha"), BRITISH[word], strict=True):
        assert labels(symbols, phoneset=phoneset, accent="gb") in pronunciations(word, "gb")


@pytest.mark.parametrize("word", AMERICAN)
def test_arpabet_spells_words_as_the_american_dictionary_does(word):
    assert labels(AMERICAN[word], phoneset="arpabet") in pronunciations(word, "us")


@pytest.mark.parametrize("symbol", ALLOPHONES)
def test_combilex_allophones_are_kept(symbol):
    assert spell([symbol], "combilex", "gb")[symbol] == (Phone(ALLOPHONES[symbol]),)


def test_those_words_cover_the_phone_sets():
    combilex, mocha = (
        {one for spellings in BRITISH.values() for one in spellings[at].split()} for at in (0, 1)
    )
    assert combilex | ALLOPHONES.keys() == COMBILEX.keys() and len(COMBILEX) == 51
    assert mocha == MOCHA.keys()
    assert set(ARPABET.values()) >= set(INVENTORY["us"])


def test_the_accent_decides_how_goat_and_nurse_are_written():
    assert labels("@U @@", accent="us") == ["oʊ", "ɝ"]
    assert labels("OW1 ER1 ER0", accent="gb") == ["əʊ", "ɜ", "ə"]


def test_stress_is_told_apart_from_no_word_on_stress():
    assert spell(["AH0", "AH2"], "arpabet", "us") == {"AH0": (Phone("ə"),), "AH2": (Phone("ʌ", stress=2),)}
    assert spell(["ˈiː"], "ipa", "us") == {"ˈiː": (Phone("iː", stress=1),)}


@pytest.mark.parametrize(
    ("symbols", "phoneset"),
    [
        ("sil hh ax l ow sil", "arpabet"), ("N OW1", "arpabet"), ("pau n ow pau", "arpabet"),
        ("breath n ow sil", "mocha"), ("sil dh i s w @ z ii z iy", "mocha"), ("D I s", "combilex"),
        ("# k a t #", "combilex"), ("ð ɪ s", "ipa"), ("sil hh ax l ow é", "arpabet"), ("m aj", "ipa"),
    ],
)  # fmt: skip
def test_a_few_phones_show_their_phone_set(symbols, phoneset):
    assert detect(symbols.split()) == phoneset


@pytest.mark.parametrize("symbols", ["sil n ow sil", "s i t", "p u t"])
def test_labels_with_two_readings_are_not_guessed_at(symbols):
    with pytest.raises(InputError, match="--phoneset"):
        labels(symbols)


def test_phone_sets_that_agree_need_no_choice():
    assert labels("sil s iy sil") == ["", "s", "i", ""]


def test_an_unknown_symbol_is_named_and_can_be_mapped():
    with pytest.raises(InputError, match=r"arpabet phone set has no 'xx'.*phones = "):
        labels("b aa xx")
    assert labels("b aa xx cough", mapping={"xx": "k s", "aa": "aː", "cough": ""}) == [
        "b",
        "aː",
        "k",
        "s",
        "",
    ]
    with pytest.raises(InputError, match="not IPA"):
        labels("b aa", mapping={"aa": "AA1"})
    with pytest.raises(InputError, match="no phone set 'klingon'"):
        labels("b aa", phoneset="klingon")


def test_english_ipa_is_respelled_and_other_languages_are_not():
    assert labels("tʰ r aj ʧ iː θ") == ["t", "ɹ", "aɪ", "tʃ", "i", "θ"]
    assert labels("b yː ç ɐ") == ["b", "yː", "ç", "ɐ"]


@pytest.mark.parametrize(
    ("symbols", "accent", "ipa"),
    [
        ("<p:> O: T 3` V v D @ d eI n dZ @`", "us", " ɔ θ ɝ ʌ v ð ə d eɪ n dʒ ɚ"),
        ("r\\ e d k { 4 l= @U", "us", "ɹ ɛ d k æ ɾ l̩ oʊ"),
        ("D e@ w Q z 3: tS i:", "gb", "ð ɛə w ɒ z ɜ tʃ i"),
        ("<p:> b y: C 6 ts 2: ? a x pf aU", "us", " b yː ç ɐ ts øː ʔ a x pf aʊ"),
    ],
)
def test_sampa_is_recognised_and_read(symbols, accent, ipa):
    assert labels(symbols, accent=accent) == ipa.split(" ")


def test_a_slip_in_combilex_does_not_make_it_sampa():
    with pytest.raises(InputError, match="combilex phone set has no 'X'"):
        labels("# D @ l Q X #")
