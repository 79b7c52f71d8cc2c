import numpy as np
import pytest

from articulatory.core.errors import InputError
from synth.symbols.ipa import read_phones, split_ipa, write_phones
from synth.text.british import to_british
from synth.text.frontend import FrontEnd
from synth.text.letter_to_sound import ALPHABET, LetterToSound, built_in_letter_to_sound, is_held_out
from synth.text.lexicon import built_in_lexicon


@pytest.mark.parametrize(
    ("word", "american", "british"),
    [
        ("water", "wˈɔtɚ", "wˈɔtə"),
        ("bath", "bˈæθ", "bˈɑθ"),
        ("near", "nˈɪɹ", "nˈɪə"),
        ("stopped", "stˈɑpt", "stˈɒpt"),
        ("quokkas", "kwˈɑkəz", "kwˈɒkəz"),
        ("quokka's", "kwˈɑkəz", "kwˈɒkəz"),
        ("quokkaless", "kwˈɑkələs", "kwˈɒkələs"),
        ("tonguefishes", "tˈʌŋfˌɪʃɪz", "tˈʌŋfɪʃɪz"),
        ("soooo", "sˈoʊ", "sˈəʊ"),
        ("résumé", "ɹˈɛzəmˌeɪ", "ɹˈɛzəmˌeɪ"),
        ("XZ", "ˌɛkszˈi", "ˌɛkszˈɛd"),
        ("CPUs", "sˌipˌijˈuz", "sˌipˌijˈuz"),
        ("NASA", "nˈæsə", "nˈæsə"),
    ],
)
def test_words_in_both_accents(said, word, american, british):
    assert said(word) + said(word, "gb") == [american, british]


@pytest.mark.parametrize(
    ("text", "phones"),
    [
        ("I will *read* it", "ɹˈid"),
        ("She has *read* it", "ɹˈɛd"),
        ("They *live* here", "lˈɪv"),
        ("We like *live* music", "lˈaɪv"),
        ("It changed their *lives*", "lˈaɪvz"),
        ("Old *lead* pipes", "lˈɛd"),
        ("They *lead* the way", "lˈid"),
        ("A new *record*", "ɹˈɛkɚd"),
        ("Please *record* it", "ɹəkˈɔɹd"),
        ("It is no *use*", "jˈus"),
        ("We *use* it", "jˈuz"),
        ("This method *uses* images", "jˈuzəz"),
        ("The set *consists* of two", "kənsˈɪsts"),
        ("I *used* to swim", "jˈust"),
        ("*Close* the door", "klˈoʊz"),
        ("A *close* call", "klˈoʊs"),
        ("*Wind* the clock", "wˈaɪnd"),
        ("Take a *bow*", "bˈaʊ"),
        ("She tied a *bow*", "bˈoʊ"),
        ("The *bow* of the ship", "bˈaʊ"),
        ("She *wound* the clock", "wˈaʊnd"),
        ("A deep *wound* around the knee", "wˈund"),
        ("the dose is *minute*", "maɪnˈut"),
        ("It was a *minute* ago", "mˈɪnət"),
        ("He *dove* into it", "dˈoʊv"),
        ("The *sow* ate", "sˈaʊ"),
        ("Please *separate* them", "sˈɛpɚˌeɪt"),
        ("*the* apple", "ði"),
        ("*the* hour", "ði"),
        ("*the* union", "ðə"),
        ("*A* dog barked", "ə"),
        ("Try plan *A* first", "ˈeɪ"),
        ("Made in the *US* today", "jˌuˈɛs"),
        ("PLEASE TELL *US* NOW", "ˈʌs"),
        ("Do *NOT* go", "nˈɑt"),
    ],
)
def test_context_chooses_the_reading(said, text, phones):
    at = next(index for index, word in enumerate(text.split()) if "*" in word)
    assert said(text.replace("*", ""))[at] == phones


def test_british_r_links_only_to_a_vowel_in_the_same_phrase(said):
    assert [said(text, "gb")[0] for text in ("far away", "far gone", "far, away")] == ["fˈɑɹ", "fˈɑ", "fˈɑ"]


def test_aligners_get_weak_and_strong_forms():
    ways = FrontEnd().transcribe("salt and pepper")[1].pronunciations
    assert {"".join(phone.label for phone in way) for way in ways} >= {"ænd", "ən"}


@pytest.mark.parametrize(
    ("spelling", "american", "british"),
    [
        ("carter", "k ˈɑ ɹ t ɚ", "k ˈɑ t ə"),
        ("thompson", "t ˈɑ m s ə n", "t ˈɒ m s ə n"),
        ("blair", "b l ˈɛ ɹ", "b l ˈɛə"),
    ],
)
def test_american_names_become_british(spelling, american, british):
    assert write_phones(to_british(read_phones(american), spelling)) == british


@pytest.mark.parametrize(
    ("ipa", "accent", "phones"),
    [
        ("ˈtʃeɪndʒ", None, "tʃ ˈeɪ n dʒ"),
        ("ˈt͡saːl", None, "ts ˈaː l"),
        ("nʌt.ʃɛl", None, "n ʌ t ʃ ɛ l"),
        ("ˌɑːftəˈnuːn", "gb", "ˌɑ f t ə n ˈu n"),
        ("ðeə", "gb", "ð ɛə"),
        ("'gəʊ", "us", "ɡ ˈoʊ"),
        ("bˈɜːɹɡəɹ", "us", "b ˈɝ ɡ ɚ"),
        ("bˈʌʔn̩", "us", "b ˈʌ t ə n"),
        ("lˈɪɾə͡l", "us", "l ˈɪ t ə l"),
    ],
)
def test_ipa_is_split_into_phones(ipa, accent, phones):
    assert write_phones(split_ipa(ipa, accent)) == phones


def test_inline_ipa_is_spoken_and_a_path_is_not_ipa(said, written_out):
    assert said("/kwɒkə/ [Nguyen](/wɪn/) /iki/", "gb") == ["kwˈɒkə", "wˈɪn", "ˈiki"]
    assert written_out("in /bin/ now") == "in slash bin slash now."
    with pytest.raises(InputError, match="/kwɒ%ə/"):
        FrontEnd().sentences("Fine. Then /kwɒ%ə/.")


def test_letter_to_sound_gets_most_unseen_words_right():
    lexicon, guess = built_in_lexicon("us"), built_in_letter_to_sound()
    words = [word for word in lexicon.words() if word.islower() and is_held_out(word)][::15]
    guesses = [guess(word) for word in words]
    assert all(sum(phone.stress == 1 for phone in phones) == 1 for phones in guesses)
    assert (
        np.mean([g in lexicon.get(word).pronunciations for word, g in zip(words, guesses, strict=True)]) > 0.5
    )


def test_training_learns_a_regular_spelling_that_its_export_then_reads(tmp_path):
    from synth.text.build.letter_to_sound import train

    consonants = {"p": "p", "t": "t", "sh": "ʃ", "m": "m", "n": "n", "x": "k s", "b": "b", "d": "d"}
    syllables = [
        (c + v, consonants[c], ipa) for c in consonants for v, ipa in (("a", "æ"), ("i", "ɪ"), ("u", "u"))
    ]
    words = {a + b: read_phones(f"{c} ˈ{v} {d} {w}") for a, c, v in syllables for b, d, w in syllables}
    assert set("".join(words)) <= set(ALPHABET)
    unseen = {word: words.pop(word) for word in ("shapi", "muxa", "dinu")}
    train(words, 15, tmp_path)
    guess = LetterToSound(tmp_path)
    assert {word: guess(word) for word in unseen} == unseen
