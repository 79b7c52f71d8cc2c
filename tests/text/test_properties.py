import contextlib
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from articulatory.core.errors import InputError
from synth.symbols.accents import INVENTORY
from synth.symbols.ipa import split_ipa
from synth.text.frontend import FrontEnd
from synth.text.user_lexicon import read_lexicon

seeded = settings(derandomize=True, max_examples=200, deadline=None, database=None)
accents = st.sampled_from(["us", "gb"])
PIECES = (
    "0 1 12 30 1984 000 . , : / - – ' \" $ £ % ° ½ ² ( ) [ ] * # @ & + = ^ ! ? _ | a A I s x m km in pm th "
    "May Jan Dr St No etc IV US the read é ß ə ˈ www com http:// \n"
)
typed = st.lists(st.sampled_from([*PIECES.split(" "), *" " * 12]), max_size=14).map("".join)


@seeded
@given(st.one_of(typed, st.text(max_size=20)), accents)
def test_any_text_gives_well_formed_sentences_or_an_input_error(text, accent):
    try:
        sentences = FrontEnd(accent).sentences(text)
    except InputError:
        return
    for sentence in sentences:
        assert sentence.phones[0].label == sentence.phones[-1].label == ""
        assert {phone.label for phone in sentence.phones} <= {"", *INVENTORY[accent]}
        assert {phone.word for phone in sentence.phones} == {None, *range(len(sentence.words))}


@seeded
@given(
    st.lists(st.sampled_from(["café", "Zoë", "naïve", "12", "el niño", "Dr. Müller"]), min_size=1, max_size=5)
)
def test_decomposed_accents_sound_like_composed_ones(said, words):
    text = " ".join(words)
    assert said(unicodedata.normalize("NFD", text)) == said(text)


def value_of(words):
    """Number words back to a number, by adding up rather than dividing."""
    small = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    values = {
        word: value for value, word in enumerate(f"{small} sixteen seventeen eighteen nineteen".split())
    }
    tens = "twenty thirty forty fifty sixty seventy eighty ninety"
    values |= {word: 10 * value for value, word in enumerate(tens.split(), 2)} | {"and": 0}
    scales = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
    total = group = 0
    for word in words:
        if word in scales:
            total, group = total + group * scales[word], 0
        else:
            group = group * 100 if word == "hundred" else group + values[word]
    return total + group


@seeded
@given(st.integers(0, 10**15 - 1), accents)
def test_number_words_add_up_to_the_number(written_out, number, accent):
    assert value_of(written_out(f"{number:,}", accent).rstrip(".").split()) == number


@seeded
@given(st.text("ptʃdʒɹrəɜɚaeɪʊoɔːˈˌ.\u0361\u0329\u0303˞ x?", max_size=10), accents)
def test_ipa_folds_to_the_inventory_or_is_refused(ipa, accent):
    with contextlib.suppress(InputError):
        assert {phone.label for phone in split_ipa(ipa, accent)} <= set(INVENTORY[accent])


@seeded
@given(
    st.lists(st.sampled_from([*'\t\n ,;"/#=(1)', "cat", "kæt", "K", "AE1", "ˈ", "0.5", "word"]), max_size=12)
)
def test_any_lexicon_file_gives_entries_or_an_input_error(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "lexicon.txt"
    path.write_text("".join(pieces), encoding="utf-8")
    with contextlib.suppress(InputError):
        assert all(word and phones for word, phones in read_lexicon(path, "us"))


@pytest.mark.parametrize("unit", ["9", "a", "ab.", "1,", "A-", "[", "/ə", "x-\n", "e\u0301\u0316"])
def test_endless_tokens_come_out_in_sentences_of_bounded_size(unit):
    for sentence in FrontEnd().sentences("Go " + unit.replace("ə", "a") * 2000):
        assert len(sentence.words) <= 60
        assert len(sentence.phones) < 6000
