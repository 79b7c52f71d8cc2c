"""The tract's measures, against the meshes' own cuts and against what the tables must hold."""

import csv
from dataclasses import replace

import numpy as np
import pytest

from articulatory.core.timeline import Phone, Timeline, Word
from articulatory.core.verdicts import Verdict
from articulatory.ema.recording import Recording
from articulatory.render.formats import save
from articulatory.shape.mesh import Mesh
from articulatory.tract.animation import Clip
from articulatory.tract.channels import RULES
from articulatory.tract.lips import lips_by_rule
from articulatory.tract.measures import AIRFLOWS, measure
from articulatory.tract.velum import VelumScale
from benchmarks.mouth import gap, outline
from synth.simulation.movement import simulate
from tests.anatomy.test_contact import ELSEWHERE
from tests.anatomy.test_simulation import timed

SCRIPT = "_:200 s:130 ɑ:150 t:100 i:150 k:100 ə:90 m:100 u:150 l:110 i:120 f:120 ɑ:120 θ:120 _:300"


@pytest.fixture(scope="module")
def speech():
    return simulate(timed(SCRIPT))


def table(clip, path):
    save(clip, path)
    return list(csv.DictReader(path.read_text("utf-8").splitlines()))


def test_the_degree_is_the_least_gap_between_the_cuts(speech):
    variables, mouth = measure(speech).variables, speech.mouth
    roof = np.vstack([outline(mouth.parts[name]) for name in ("palate", "upper_teeth")])
    for frame in range(0, len(speech.pose), 11):
        least = gap(roof, Mesh(mouth.vertices(speech.pose[frame]), mouth.faces))
        found = min(variables["tip_degree"][frame], variables["body_degree"][frame])
        assert found == pytest.approx(least, abs=0.45)


def test_the_measures_do_not_depend_on_where_the_head_was(speech):
    here, there = measure(speech), measure(speech.placed(ELSEWHERE))
    for name in ("jaw_opening", "lip_aperture", "lip_protrusion", "tip_degree", "body_degree"):
        np.testing.assert_allclose(there.variables[name], here.variables[name], atol=0.1)
    assert [each.place for each in there.articulations] == [each.place for each in here.articulations]


def test_each_consonant_has_its_place_and_airflow(speech):
    made = {each.label: (each.place, each.airflow) for each in measure(speech).articulations}
    assert made == {
        "": ("", "none"), "s": ("alveolar", "oral"), "t": ("alveolar", "blocked"), "k": ("velar", "blocked"),
        "m": ("bilabial", "nasal"), "l": ("alveolar", "lateral"), "f": ("labiodental", "oral"),
        "θ": ("dental", "oral"), **dict.fromkeys("ɑiəu", ("", "oral")),
    }  # fmt: skip


def test_a_caption_tells_what_the_tongue_did_and_not_what_the_label_says(speech):
    swapped = {"t": "ʃ", "θ": "s", "ɑ": "k", "s": "t"}
    wrong = replace(speech, timeline=speech.timeline.relabelled(lambda label: swapped.get(label, label)))
    captions = {each.label: each.caption for each in measure(wrong).articulations}
    assert captions["s"] == "voiceless dental fricative"
    assert captions["t"] == "voiceless alveolar narrowing"
    assert "velar stop" not in captions["k"]


def test_without_labels_the_closures_are_found(speech):
    places = [each.place for each in measure(replace(speech, timeline=Timeline())).articulations]
    assert places == ["alveolar", "velar", "bilabial", "alveolar", "dental"]


def test_palatograms_are_those_of_a_textbook(speech):
    tract = measure(speech)
    seen = {each.label: tract.palatogram[each.frame] for each in tract.articulations}
    assert seen["t"][:3, 1:7].all(axis=1).any() and not seen["t"][5:, 3:5].any()
    assert seen["s"][:3].any() and not seen["s"][:, 3:5].any()
    assert seen["k"][7].all() and not seen["k"][:4].any()
    assert seen["l"][:3, 3:5].any() and not seen["l"][3:].any()
    assert seen["i"][6, [0, 7]].all() and not seen["i"][:, 3:5].any()
    assert not seen["ɑ"].any()


def test_a_dropout_is_not_measured(speech, tmp_path):
    pose = speech.pose.copy()
    pose[90:120] = np.nan
    gappy = speech.changed(speech.mouth, {"pose": pose})
    assert table(Clip(gappy), tmp_path / "a.tract.csv")[100]["tip_location"] == "NaN"
    assert table(Clip(gappy), tmp_path / "a.phones.csv")[2]["place"] == ""
    assert AIRFLOWS[measure(gappy).airflow[100]] == "none"
    assert not measure(gappy).palatogram[100].any()


def test_the_tables_hold_labels_as_text(tmp_path):
    phones = (Phone("t", word=0), Phone("i", stress=1, word=0), Phone(""))
    clip = Clip(simulate(Timeline(phones, (Word('=tea,"x"'),)).timed([0.1, 0.3, 0.4])))
    frames, sounds = table(clip, tmp_path / "a.tract.csv"), table(clip, tmp_path / "a.phones.csv")
    assert [len(frames), frames[40]["time"], frames[40]["phone"]] == [80, "0.200", "i"]
    assert frames[40]["word"] == sounds[1]["word"] == '\'=tea,"x"'
    assert [(row["phone"], row["stress"], row["place"]) for row in sounds] == [
        ("t", "0", "alveolar"),
        ("i", "1", ""),
    ]
    verdicts = (Verdict("t", 0, 0.1, 0, "k", 0.1, "differs"), Verdict("i", 0.1, 0.3, 0, "i", 0.9, "match"))
    heard = Clip(simulate(timed("k:100 i:200 _:100")), compared=clip, verdicts=verdicts)
    assert [(row["phone"], row["heard"]) for row in table(heard, tmp_path / "b.phones.csv")] == [
        ("t", "k"),
        ("i", "i"),
    ]


def test_the_velum_falls_in_the_vowel_before_a_nasal_and_is_shut_for_a_stop():
    velum = RULES["velum"](timed("b:100 æ:200 n:80 d:80 ə:100"), 112)
    assert velum[[10, 25, 88]] == pytest.approx(0, abs=0.05)
    assert velum[54] > 0.5
    assert velum[67] > 0.95


def test_the_lips_round_during_the_consonants_before_u():
    before_u, before_i = (RULES["rounding"](timed(f"ɑ:100 s:90 t:70 {vowel}:150"), 82)[45] for vowel in "ui")
    assert before_u > 0.5 > 0.01 > before_i


def test_lips_without_coils_close_by_rule():
    moves = lips_by_rule(timed("ɑ:100 p:100 u:100"), np.full(60, 5.0))
    aperture = (moves["upperlip"] - moves["lowerlip"])[:, 2]
    assert aperture[30] < 0 < aperture[50] < aperture[10]


def test_a_velum_coil_gives_the_opening_whichever_way_it_is_tilted():
    opening = np.sin(np.arange(2000) / 30).clip(0) ** 2
    moving, still = (
        Recording(("velum",), np.arange(2000) / 200, np.add([0, 55, 10], np.outer(opening, travel))[:, None])
        for travel in ([0, -3, -2], [0, 0, -0.1])
    )
    assert VelumScale.of([moving]).opening(moving)[:, 0] == pytest.approx(opening, abs=0.03)
    assert VelumScale.of([still]) is None
