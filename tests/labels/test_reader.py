from contextlib import suppress
from itertools import pairwise

import pytest
import textgrid as other_reader
from hypothesis import given, settings
from hypothesis import strategies as st

from articulatory.core.errors import InputError
from synth.labels.reader import read_labels, read_words
from tests.corpora.native import put, textgrid

SEE = [(0, 0.2, "pau"), (0.2, 0.3, "s"), (0.3, 0.55, "iy"), (0.55, 0.7, "pau")]
SEEN = [("", 0.2), ("s", 0.3), ("i", 0.55), ("", 0.7)]
seeded = settings(derandomize=True, max_examples=60, deadline=None)


def festival(rows):
    items = "".join(
        f"{n} id _{n} ; name {label} ; end {end} ; \n" for n, (_, end, label) in enumerate(rows, 1)
    )
    links = "".join(f"{n} {n} 0 0 {(n + 1) % (len(rows) + 1)} {n - 1}\n" for n in range(len(rows), 0, -1))
    return (
        f"EST_File utterance\nEST_Header_End\nStream_Items\n{items}End_of_Stream_Items\n"
        f"Relations\nRelation Segment ; ()\n{links}End_of_Relation\nEnd_of_Relations\nEnd_of_Utterance\n"
    )


def lines(pattern):
    return lambda rows: "".join(pattern(*row) + "\n" for row in rows)


WRITERS = {
    "seconds.lab": lines(lambda start, end, label: f"{start} {end} {label}"),
    "excel.lab": lines(lambda start, end, label: f"{start};{end};{label};;\r".replace(".", ",")),
    "esps.LAB": lambda rows: (
        "nfields 1\n#\n" + lines(lambda _, end, label: f"\t{end} 26 {label} ; score 1")(rows)
    ),
    "htk.lab": lines(lambda start, end, label: f"{start * 1e7:10.0f} {end * 1e7:10.0f} {label} -31.5"),
    "triphones.lab": lines(lambda start, end, label: f"{start * 1e7:.0f} {end * 1e7:.0f} a-{label}+b"),
    "states.lab": lines(
        lambda start, end, label: (
            f"{start * 1e7:.0f} {(start + end) * 5e6:.0f} x^x-{label}+x=x[2]\n"
            f"{(start + end) * 5e6:.0f} {end * 1e7:.0f} x^x-{label}+x=x[3]"
        )
    ),
    "short.TextGrid": lambda rows: textgrid({"Phones": rows}),
    "festival.utt": festival,
    "usc.trans": lines(lambda start, end, label: f"{start},{end},{label},see,Well, see.,1"),
}


def ends(timeline):
    return [(phone.label, round(phone.end, 6)) for phone in timeline.phones]


@pytest.mark.parametrize("name", WRITERS)
@seeded
@given(st.lists(st.tuples(st.sampled_from(["s", "iy", "pau"]), st.integers(3, 60)), max_size=12))
def test_every_format_gives_back_the_phones_that_were_written(tmp_path_factory, name, phones):
    rows, expected, time = [], [], 0
    for symbol, length in [*phones, ("s", 9)]:
        rows.append((time / 100, (time + length) / 100, symbol))
        time += length
        if symbol == "pau" and expected and not expected[-1][0]:
            expected.pop()
        expected.append(({"s": "s", "iy": "i", "pau": ""}[symbol], time / 100))
    assert ends(read_labels(put(tmp_path_factory.getbasetemp() / name, WRITERS[name](rows)))) == expected


@pytest.mark.parametrize("name", WRITERS)
@seeded
@given(st.floats(0, 1), st.integers(0, 12), st.text('019.-e" \n#;,[]a', max_size=5))
def test_a_damaged_file_gives_a_sound_timeline_or_names_itself(tmp_path_factory, name, place, cut, inserted):
    text = WRITERS[name](SEE)
    at = int(place * len(text))
    path = put(tmp_path_factory.getbasetemp() / name, text[:at] + inserted + text[at + cut :])
    try:
        phones = read_labels(path).phones
    except InputError as error:
        assert name in str(error)
    else:
        assert phones[0].start == 0
        assert all(one.start <= one.end == following.start for one, following in pairwise(phones))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", [name for name in WRITERS if name != "usc.trans"])
def test_windows_files_with_blank_lines_read_the_same(tmp_path, name, encoding):
    text = "\n" + WRITERS[name](SEE).rstrip().replace("\n", " \r\n\r\n")
    assert ends(read_labels(put(tmp_path / name, text.encode(encoding)))) == SEEN


def test_gaps_become_pauses_unless_they_are_rounding(tmp_path):
    path = put(tmp_path / "a.lab", "Session two\nstart end phone\n0.2 0.29 s\n0.3 0.55 iy\n0.8 0.9 s\n")
    assert ends(read_labels(path)) == [("", 0.2), ("s", 0.3), ("i", 0.55), ("", 0.8), ("s", 0.9)]


def test_a_span_starts_at_zero_and_is_filled(tmp_path):
    path = put(tmp_path / "a.lab", WRITERS["seconds.lab"](SEE))
    assert ends(read_labels(path, span=(0.1, 0.9))) == [("", 0.1), ("s", 0.2), ("i", 0.45), ("", 0.8)]


def test_labels_without_times_give_an_untimed_timeline(tmp_path):
    assert ends(read_labels(put(tmp_path / "a.lab", "#\ns\ni\n#\n"))) == [
        ("", 0),
        ("s", 0),
        ("i", 0),
        ("", 0),
    ]


def test_a_closure_belongs_to_its_stop(tmp_path):
    path = put(tmp_path / "a.lab", "0 .1 h#\n.1 .2 tcl\n.2 .25 t\n.25 .4 ae\n.4 .5 kcl\n")
    assert ends(read_labels(path)) == [("", 0.1), ("t", 0.25), ("æ", 0.4), ("k", 0.5)]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.lab", "", "no phone labels"),
        ("a.lab", b"RIFF\0\0\0\0WAVE", "not a text file"),
        ("a.lab", "0 1 pau\n", "no phones"),
        ("a.lab", "0 0.3 s\n0.1 0.5 iy\n", "overlap"),
        ("a.lab", "#\n0.3 26 s\n0.2 26 iy\n0.5 26 s\n", "Times must rise"),
        ("a.lab", "0 200 s\n200 350 iy\n", "seconds or in 100 ns"),
        ("a.lab", "0 0.1 s\n0.1 0.2 iy\n0.2 1e12 pau\n", "3600 s"),
        ("a.lab", "0 0.1 s\n0.1 iy\n", "line 2"),
        ("a.TextGrid", textgrid({"phones": SEE})[:-20], "cut short"),
        ("a.TextGrid", "hello", "not a TextGrid"),
        ("a.TextGrid", textgrid({"A - phones": SEE, "B - phones": SEE}), "could each hold the phones"),
        ("a.utt", festival(SEE).replace("4 4 0 0 0 3", "4 4 0 0 2 3"), "damaged"),
        ("a.mat", b"MATLAB", "not a MATLAB file"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        read_labels(put(tmp_path / name, content))


def test_tiers_are_found_in_any_order_and_without_telling_names(tmp_path):
    words = [(0, 0.2, ""), (0.2, 0.55, "see"), (0.55, 0.7, "")]
    timeline = read_labels(put(tmp_path / "a.TextGrid", textgrid({"words": words, "tier 2": SEE})))
    assert ends(timeline) == SEEN
    assert [(word.label, word.start, word.end) for word in timeline.words] == [("see", 0.2, 0.55)]


WORDS = [(0, 0.2, ""), (0.2, 0.55, "see"), (0.55, 0.7, "")]


def test_maus_tiers_give_the_words_and_the_phones_that_were_said(tmp_path):
    said = [(0, 0.2, "<p:>"), (0.2, 0.3, "s"), (0.3, 0.55, "i:"), (0.55, 0.7, "<p:>")]
    tiers = {"ORT-MAU": WORDS, "KAN-MAU": [(0.2, 0.55, "s i:")], "MAU": said, "MAS": [(0.2, 0.55, "si:")]}
    timeline = read_labels(put(tmp_path / "a.TextGrid", textgrid(tiers)))
    assert [phone.label.rstrip("ː") for phone in timeline.phones] == ["", "s", "i", ""]
    assert (timeline.text, timeline.words[0].end) == ("see", 0.55)


@pytest.mark.parametrize("tier", ["b - Phones", 4, "4"])
def test_a_chosen_tier_gets_its_own_speakers_words(tmp_path, tier):
    other = {"A - words": [(0.6, 0.7, "oh")], "A - phones": [(0.6, 0.7, "ow")]}
    path = put(tmp_path / "a.TextGrid", textgrid(other | {"B - words": WORDS, "B - phones": SEE}))
    timeline = read_labels(path, tier=tier)
    assert (ends(timeline), timeline.text) == (SEEN, "see")
    with pytest.raises(InputError, match=r"'C' is not one.*1 'A - words', 2"):
        read_labels(path, tier="C")


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.TextGrid", textgrid({"words": WORDS})),
        ("a.TextGrid", textgrid({"Mary": WORDS})),
        ("a.lab", "0.2\t0.55\tsee\n"),
    ],
    ids=["named", "unnamed", "audacity"],
)
def test_labels_of_words_alone_keep_their_words(tmp_path, name, content):
    timeline = read_words(put(tmp_path / name, content))
    assert [(word.label, word.start, word.end) for word in timeline.words] == [("see", 0.2, 0.55)]
    assert read_words(put(tmp_path / "b.TextGrid", textgrid({"words": WORDS, "phones": SEE}))) is None


def test_festival_and_hts_files_of_one_real_sentence_agree(data):
    def structure(path):
        return [(one.label, one.stress, one.word) for one in read_labels(path).phones]

    utterance = data / "labels/festival/cmu_us_arctic_slt_a0001.utt"
    full, states = (data / f"labels/nnmnkwii/arctic_a0001_{level}.lab" for level in ("phone", "state"))
    assert structure(utterance) == structure(full) == structure(states)
    assert ends(read_labels(full)) == ends(read_labels(states))
    monophones = read_labels(data / "arctic/slt/lab/arctic_a0001.lab")
    assert ends(read_labels(data / "arctic/slt-hts-labels/arctic_a0001.lab")) == ends(monophones)
    timeline = read_labels(utterance)
    assert timeline.frames().tolist() == monophones.frames().tolist()
    assert timeline.text == "Author of the danger trail, Philip Steels, etc."


def test_real_textgrids_read_as_another_library_reads_them_or_have_no_phones(data):
    without, compared = set(), 0
    for path in data.glob("labels/*/*.TextGrid"):
        try:
            timeline = read_labels(path)
        except InputError as error:
            assert "no phone labels" in str(error)
            without.add(path.stem)
            continue
        reference = None
        with suppress(Exception):  # it opens only some of them
            reference = other_reader.TextGrid.fromFile(str(path)).getFirst("phone")
        if reference:
            compared += 1
            assert {round(one.maxTime, 3) for one in reference} <= {
                round(one.end, 3) for one in timeline.phones
            }
    assert without == {"all_tiers_have_the_same_name", "bobby_words_with_newlines", "quotes"}
    assert compared >= 2


def test_labels_inside_a_real_mview_file(data):
    timeline = read_labels(data / "ema/hprc/F01_B01_S01_R01_N.mat")
    birch = [(one.label, one.stress) for one in timeline.phones if one.word == 1]
    assert (timeline.words[1].label, birch) == ("BIRCH", [("b", 0), ("ɝ", 1), ("tʃ", 0)])
