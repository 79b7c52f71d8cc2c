import pytest

from articulatory.core.errors import InputError
from synth.text.files import named_lines
from synth.text.frontend import FrontEnd


def one(text, **options):
    (script,) = FrontEnd(**options).sentences(text)
    return script


@pytest.mark.parametrize(
    ("text", "words", "skipped"),
    [
        ("Great job! 👍", "great job!", "👍"),
        ("Well done 👍🏽 See you 👨‍👩‍👧", "well done. | see you.", "👍🏽 👨‍👩‍👧"),
        ("I <3 it :) :tada: ^_^", "i it.", "<3 :) :tada: ^_^"),
        ("<@123> hi <think>you</think> [b]two[/b]", "hi you two.", "<@123> <think> </think> [b] [/b]"),
        ("We flew to 東京 and Москва today", "we flew to and today.", "東京 Москва"),
        ("\x1b[31mred\x1b[0m", "red.", "U+001B[31m"),
    ],
)
def test_what_has_no_reading_is_skipped_and_named(written_out, text, words, skipped):
    assert written_out(text) == words
    assert skipped in next(FrontEnd().sentences(text)).notices[0]


@pytest.mark.parametrize(
    "text",
    [
        "Press <Enter> now",
        "Oscar de la Renta",
        "Die hard fans met in Las Vegas",
        "2 <3, α > β",
        "Los Angeles",
    ],
)
def test_ordinary_text_gets_no_notice(text):
    assert not one(text).notices


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("你好，世界", "zh"),
        ("こんにちは世界", "ja"),
        ("Привет, как дела? OK", "ru"),
        ("Καλημέρα κόσμε", "el"),
        ("Guten Tag, wie geht es dir?", "de"),
        ("Bonjour tout le monde", "fr"),
        ("El perro come la comida", "es"),
    ],
)
def test_another_language_is_told_how_to_choose_a_voice(text, code):
    with pytest.raises(InputError, match=f"speaks English.*--language {code}"):
        FrontEnd().sentences(text)


def test_unknown_words_are_spoken_with_a_notice_and_english_can_be_insisted_on():
    assert "speaks English" in one("Mimi ninapenda kusoma vitabu").notices[0]
    assert not one("Bonjour tout le monde", language="en").notices


def test_a_transcript_may_lose_an_emoji_but_no_word():
    assert len(FrontEnd().transcribe("Good job 👍")) == 2
    with pytest.raises(InputError, match="東京"):
        FrontEnd().transcribe("We flew to 東京 today")


def test_each_word_knows_where_it_was_typed():
    text = "# Hi\r\n\r\nDr. “Lee”  paid $3 &amp; *more* 👍 for cafe\u0301 exam-\nple [link](http://a.b) ﬁne."
    typed = [text[slice(*word.span)] for script in FrontEnd().sentences(text) for word in script.words]
    assert "|".join(typed) == "Hi|Dr.|Lee|paid|$3|$3|&amp;|more|for|cafe\u0301|exam-\nple|link|ﬁne"


def test_ssml_and_stars_become_cues():
    script = one(
        '<speak>I <emphasis level="strong">said</emphasis> <break time="250ms"/> <prosody rate="50%">*a* '
        '<prosody rate="+50%">red</prosody></prosody> <phoneme ph="təˈmɑtoʊ">tomato</phoneme></speak>'
    )
    assert [(cue.emphasis, cue.rate, cue.after) for cue in script.cues] == [
        (0, 1, None), (1.4, 1, 0.25), (1, 0.5, None), (0, 0.75, None), (0, 1, None),
    ]  # fmt: skip
    assert "".join(phone.label for phone in script.phones) == "aɪsɛdeɪɹɛdtəmɑtoʊ"


@pytest.mark.parametrize(
    "tag", ['<break time="soon"/>', '<break time="99s"/>', '<prosody rate="0%">', '<emphasis level="big">']
)
def test_ssml_that_cannot_work_is_named(tag):
    with pytest.raises(InputError, match=tag):
        FrontEnd().sentences(f"Go {tag} on")


@pytest.mark.parametrize(
    ("text", "rising"),
    [
        ("Is it?", True),
        ("You did?", True),
        ("When you go, will you call?", True),
        ("What's that, John?", False),
        ("If it rains, where do we go?", False),
        ("To whom?", False),
        ("It is.", False),
        ("Did you say ship or sheep?", False),
        ("Is it red, green, or blue?", False),
        ("Will it take a day or two?", True),
        ("Or is it?", True),
    ],
)
def test_only_yes_no_questions_rise(text, rising):
    assert one(text).rising == rising


@pytest.mark.parametrize(
    ("text", "phones", "noticed"),
    [
        ("/x/ /y/ /ɬ/ /e/ [r] [v]", "x y ɬ e r v", False),
        ("/lɒx/ /bax/ /ˈwɔɾɚ/", "l ɒ x b a x w ɔ ɾ ɚ", False),
        ("[ˈpero]", "p e r o", False),
        ("/red/", "ɹ ɛ d", True),
        ("/ʃiːp/ /ɪə/ /p, t/", "ʃ i p ɪə p t", False),
    ],
)
def test_ipa_is_never_changed_in_silence(text, phones, noticed):
    script = one(text)
    assert " ".join(phone.label for phone in script.spoken()) == phones
    assert bool(script.notices) == noticed


def test_a_lexicon_keeps_sounds_that_english_lacks(tmp_path, said):
    (tmp_path / "words.txt").write_text("loch /lɒx/\n", "utf-8")
    assert said("loch", "gb", lexicon=tmp_path / "words.txt") == ["lˈɒx"]


def test_a_sentence_of_endless_words_is_cut_by_its_phones():
    assert max(len(script.phones) for script in FrontEnd().sentences("wq" * 2500)) <= 260


def test_lines_are_named_by_number_or_by_their_first_column():
    assert [line[1:] for line in named_lines("One.\r\n\r\nb2\tTwo.\nc|Three | four")] == [
        ("001", "One."), ("b2", "Two."), ("c", "Three | four"),
    ]  # fmt: skip
    for text, cause in (("../a\tNo.", "line 1"), ("a\tOne\nA\tTwo", "lines 1 and 2")):
        with pytest.raises(InputError, match=cause):
            named_lines(text)
