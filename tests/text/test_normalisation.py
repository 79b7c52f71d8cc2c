import pytest

from articulatory.core.errors import InputError
from synth.text.frontend import FrontEnd


def cases(rows):
    return [tuple(row.strip().split(" => ")) for row in rows.strip().splitlines()]


AMERICAN = cases("""
    1,5 kg or 0,125 l => one point five kilograms or zero point one two five liters
    1.234.000 euro => one million two hundred thirty four thousand euro
    1.200,50 € => one thousand two hundred euros and fifty cents
    2'000 or 1 200 300 => two thousand or one million two hundred thousand three hundred
    1,2,3 on pages 10,11 => one, two, three on pages ten, eleven
    Press '_' or the * key => press underscore or the asterisk key
    a 500 GB SSD => a five hundred gigabyte ssd
    my new 2 TB drive has 5 GB left => my new two terabyte drive has five gigabytes left
    1,234,567 => one million two hundred thirty four thousand five hundred sixty seven
    -3.05 => minus three point zero five
    .5 => point five
    007 => zero zero seven
    the 21st and 112th => the twenty first and one hundred twelfth
    2/3 => two thirds
    1 1/2 cups => one and a half cups
    2½ hrs => two and a half hours
    3/4 cup => three quarters of a cup
    1/2 tsp => half a teaspoon
    rated 7/10 => rated seven out of ten
    open 24/7 => open twenty four seven
    pages 10-12 => pages ten to twelve
    5 - 3 = 2 => five minus three equals two
    1e-5 => one times ten to the power of minus five
    12.5% => twelve point five percent
    $3.50 => three dollars and fifty cents
    $1.01 => one dollar and one cent
    $0.99 => ninety nine cents
    $2 million => two million dollars
    £1.2bn => one point two billion pounds
    $5-10 => five to ten dollars
    a $5 bill => a five dollar bill
    3,50 € => three euros and fifty cents
    $9/month => nine dollars per month
    1 kg => one kilogram
    5-10 km => five to ten kilometers
    a 10 km race => a ten kilometer race
    -5 °C => minus five degrees celsius
    9.8 m/s² => nine point eight meters per second squared
    20 m² => twenty square meters
    5'10" => five foot ten
    3 in a row => three in a row
    in 1984 => in nineteen eighty four
    in 1905 => in nineteen oh five
    in 2007 => in two thousand seven
    1234 items => one thousand two hundred thirty four items
    the 1990s => the nineteen nineties
    1939–45 => nineteen thirty nine to forty five
    the 2019/20 season => the twenty nineteen to twenty season
    March 5, 2021 => march fifth twenty twenty one
    the 4th of July => the fourth of july
    03/05/2024 => march fifth twenty twenty four
    25/12/2024 => december twenty fifth twenty twenty four
    2024-03-05 => march fifth twenty twenty four
    we march 5 miles => we march five miles
    Mon-Fri 9am-5pm => monday to friday nine am to five pm
    3:05 p.m. => three oh five pm
    9:00 => nine o'clock
    14:00 => fourteen hundred
    16:9 => sixteen to nine
    (555) 123-4567 => five five five, one two three, four five six seven
    Python 3.11 => python three point eleven
    Henry VIII => henry the eighth
    World War I was long => world war one was long
    I told James I left => i told james i left
    Chapter XIV => chapter fourteen
    Dr. Lee of Elm Dr. left => doctor lee of elm drive left
    St. Louis on Main St. today => saint louis on main street today
    J. R. R. Tolkien => j r r tolkien
    see No. 10, e.g. p. 4 => see number ten, for example page four
    Acme Corp.'s loss => acme corporation's loss
    R&D in C++ => r and d in c plus plus
    https://www.example.com/a-b => www dot example dot com slash a dash b
    jane_doe@mail.org => jane underscore doe at mail dot org
    getUserName => get user name
    COVID-19 => covid nineteen
    CO₂ and α => co two and alpha
    well—maybe - or not -- no => well, maybe, or not, no
    **bold**, `code` and [a link](http://x.org/y).[3] => bold, code and a link
""")
BRITISH = cases("""
    101 => one hundred and one
    in 2007 => in two thousand and seven
    03/05/2024 => the third of may twenty twenty four
    March 5 => march the fifth
    £3.01 or 20p => three pounds and one penny or twenty pence
    020 7946 0958 => oh two oh, seven nine four six, oh nine five eight
""")


@pytest.mark.parametrize(
    ("accent", "text", "words"), [("us", *case) for case in AMERICAN] + [("gb", *case) for case in BRITISH]
)
def test_text_is_written_out(written_out, accent, text, words):
    assert written_out(text, accent) == f"{words}."


@pytest.mark.parametrize(
    "sentences",
    [
        ["Mr. Brown met Prof. A. Smith.", "They left."],
        ["The U.S. Army left the U.S.", "It was late."],
        ["We met at 5 p.m.", "Anna came at 6 p.m. Monday."],
        ["Buy eggs, milk, etc.", "Bread can wait."],
        ['"Who is it?"', '"Me!"', "Wait... what?"],
        ["He said no.", "5 men left."],
        ["Take vitamin C.", "Then avoid E. coli."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(sentences):
    assert [sentence.text for sentence in FrontEnd().sentences(" ".join(sentences))] == sentences


def test_wrapped_lines_are_joined_but_titles_and_items_are_not(written_out):
    text = (
        "Notes\r\nThis is an exam-\r\nple of a well-\r\nknown kind, sent to\r\nJohn\r\n\r\n- one\r\n- two\r\n"
    )
    assert (
        written_out(text) == "notes. | this is an example of a well known kind, sent to john. | one. | two."
    )


def test_typography_and_invisible_characters_change_nothing(said):
    assert said("\ufeff“It’s a ﬁne cafe\u0301,”\u00a0he sa\u200bi\u00add…") == said(
        '"It\'s a fine café," he said...'
    )


def test_pauses_stand_at_both_ends_and_at_punctuation():
    (sentence,) = FrontEnd().sentences("Oh, me?")
    assert [(phone.label, phone.word) for phone in sentence.phones] == [
        ("", None), ("oʊ", 0), ("", None), ("m", 1), ("i", 1), ("", None),
    ]  # fmt: skip
    assert [word.punctuation for word in sentence.words] == [",", "?"]


def test_a_long_sentence_is_cut_at_a_comma_and_loses_nothing():
    text = "one two three four five six seven, " * 30 + "end"
    sentences = list(FrontEnd().sentences(text))
    assert max(len(sentence.words) for sentence in sentences) <= 60
    assert all(sentence.words[-1].label == "seven" for sentence in sentences[:-1])
    assert " ".join(sentence.text for sentence in sentences) == text


@pytest.mark.parametrize("text", ["", " \n", "?!...", "\u200b", "---"])
def test_nothing_to_say_is_an_error(text):
    with pytest.raises(InputError, match="nothing to say"):
        FrontEnd().sentences(text)
