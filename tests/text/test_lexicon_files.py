import os
import shutil

import pytest

from articulatory.core.errors import InputError
from synth.text.frontend import FrontEnd


@pytest.fixture
def lexicon(tmp_path):
    def write(text, name="wörter.TXT", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    "text",
    [
        "tomato təˈmɑːtoʊ",
        "\ufeff# mine\r\n\r\ntomato\t/təˈmɑtoʊ/\r\n",
        ";;; CMUdict style\nTOMATO  T AH0 M AA1 T OW0\nTOMATO(2)  T AH0 M EY1 T OW0\n",
        "tomato t ah0 m aa1 t ow0",
        "<unk>\tspn\ntomato\t0.9\t0.1\ttʰ ə m ɑː t ow",
        'My words\nWord;Pronunciation\n"Tomato";"tə\'mɑ:toʊ";\n;;\n',
        "word,ipa\ntomato,təˈmɑtoʊ",
        "IPA,Note,Word\ntəˈmɑtoʊ,checked,tomato",
        "tomato = təˈmɑtoʊ",
        "tomato: [təˈmɑtoʊ]",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_lexicon_is_read_however_it_was_saved(said, lexicon, text, encoding):
    path = lexicon(text.lstrip("\ufeff") if encoding == "utf-16" else text, encoding=encoding)
    assert said("Tomato, tomato's", lexicon=path) == ["təmˈɑtoʊ", "təmˈɑtoʊz"]


def test_entries_come_before_rules_and_may_be_phrases_or_any_characters(said, lexicon):
    path = lexicon("SQL\tˈsikwəl\nSan Jose\tsænoʊˈzeɪ\nC++\tˈsip\n東京\tˈtoʊkjoʊ\nUS\tjus\nzorb\tzɔɹp")
    expected = ["sˈikwəl", "sænoʊzˈeɪ", "sˈip", "tˈoʊkjoʊ", "ˈʌs", "zˈɔɹpt"]
    assert said("SQL San Jose C++ 東京 us zorbed", lexicon=path) == expected


def test_later_files_win_and_edits_are_seen(said, lexicon):
    first, second = lexicon("cat kɪt\ndog dɪɡ", "a.txt"), lexicon("cat kʊt", "b.txt")
    assert said("cat dog", lexicon=[first, second]) == ["kˈʊt", "dˈɪɡ"]
    lexicon("cat kɛt", "b.txt")
    os.utime(second, (1, 1))
    assert said("cat", lexicon=second) == ["kˈɛt"]


@pytest.mark.parametrize("line", ["dog", "dog D QQ1 G", "dog d?ɡ", "dog DAWG-ee"])
def test_a_bad_line_is_named(lexicon, line):
    with pytest.raises(InputError, match=r"wörter\.TXT, line 2"):
        FrontEnd(lexicon=lexicon(f"cat kæt\n{line}"))


def test_a_lexicon_alone_speaks_another_language_and_names_what_it_lacks(said, lexicon):
    options = {"lexicon": lexicon("мир mʲir\nschön ʃøːn"), "language": "lexicon"}
    assert said("Schön, мир!", **options) == ["ʃøːn", "mʲir"]
    with pytest.raises(InputError, match="lacks 'Welt'"):
        FrontEnd(**options).sentences("Schön. Schön Welt.")


@pytest.fixture
def espeak():
    if not shutil.which("espeak-ng") and not os.environ.get("CI"):
        pytest.skip("needs espeak-ng")


def test_espeak_pronounces_each_word_and_yields_to_the_lexicon(espeak, lexicon):
    front_end = FrontEnd(language="espeak:de", lexicon=lexicon("Haus huːs"))
    (sentence,) = front_end.sentences("Zwei Bücher, 8 Haus?")
    words = [[phone.label for phone in sentence.phones if phone.word == index] for index in range(4)]
    assert words == [["ts", "v", "aɪ"], ["b", "yː", "ç", "ɜ"], ["a", "x", "t"], ["h", "uː", "s"]]
    assert [word.punctuation for word in sentence.words] == ["", ",", "", "?"]


def test_espeak_keeps_french_liaison(espeak, said):
    assert said("les amis", language="espeak:fr")[0].endswith("z")


def test_an_unknown_espeak_voice_is_named(espeak):
    with pytest.raises(InputError, match="qqq"):
        FrontEnd(language="espeak:qqq").sentences("Hallo")


@pytest.mark.parametrize("language", ["espeak:../de", "espeak:--help", "espeak:", "german", "lexicon"])
def test_a_language_that_cannot_work_is_refused(language):
    with pytest.raises(InputError):
        FrontEnd(language=language)
