"""The whole mouth, as the built-in motion delivers it."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from articulatory.core.errors import InputError
from articulatory.core.phones import CONSONANTS, VOWELS, describe
from articulatory.tract.measures import measure
from articulatory.tract.solid import solid
from benchmarks.mouth import CHECKS, GROUPS, survey, tooth_depths
from synth import Synthesizer
from synth.motion import Motion
from tests.anatomy.test_phonetic_sense import OTHER_SPEAKER
from tests.anatomy.test_simulation import timed

TEXT = """The thin father loves these five little things.
Both brothers think we should leave the food with you.
Kim can bring a big book of light music. Do they like fish, mother?
Nine tall dancers need to stand on ten wooden tables until noon."""
PLACES = {
    "bilabial": "pbmɸβʙ", "labiodental": "fvɱʋ", "dental": "θð", "alveolar": "tdnszlrɾɬɮɺ",
    "postalveolar": "ʃʒɹ", "retroflex": "ʈɖɳʂʐɻɭɽ", "alveolo-palatal": "ɕʑ", "palatal": "cɟɲçʝjʎ",
    "velar": "kɡŋxɣɰʟ", "labial-velar": "wʍ", "labial-palatal": "ɥ", "uvular": "qɢɴχʁʀ", "pharyngeal": "ħʕ",
}  # fmt: skip


@pytest.fixture(scope="module")
def motion():
    return Motion.load()


def between_vowels(motion, sound, **options):
    """The movement, and the sound at its constriction."""
    length = 30 if "tap" in describe(sound) else 160
    tongue = motion.move(timed(f"_:150 ɑ:200 {sound}:{length} ɑ:200 _:150"), **options)
    return tongue, measure(tongue).articulations[2]


@pytest.mark.parametrize("anatomy", [None, OTHER_SPEAKER])
def test_sentences_show_their_sounds_in_a_solid_mouth(anatomy):
    found = survey((each.tongue for each in Synthesizer(anatomy=anatomy).stream(TEXT)), every=13)
    assert {name: np.mean(found[name]) for name in (*GROUPS, *CHECKS) if np.mean(found[name]) < 0.9} == {}
    assert all(found["vowels without a place"]) and all(found["vowels with an open airway"])
    assert max(np.mean(found["width u"]), np.mean(found["width w"])) < 0.7 * np.mean(found["width i"])
    assert max(found["teeth"]) < 1


def test_teeth_stop_a_tongue_that_is_thrust_at_them(motion):
    tongue = between_vowels(motion, "θ")[0]
    jaw = np.tile(tongue.mouth.closed["jaw"], (len(tongue.pose), 1))
    bitten = tongue.changed(tongue.mouth, {"jaw": jaw})
    assert tooth_depths(bitten, 7).max() > 1.5
    assert tooth_depths(solid(bitten), 7).max() < 1


def test_the_tip_is_behind_the_lower_incisors_in_vowels_and_over_them_in_th(motion):
    def from_edge(sound):
        tongue, made = between_vowels(motion, sound)
        teeth, tip = tongue.mouth.parts["lower_teeth"].vertices, tongue.vertices(made.time)
        teeth = teeth[teeth[:, 0] == 0] + tongue["jaw"][made.frame] - tongue.mouth.closed["jaw"]
        return (tip[tip[:, 1].argmin()] - teeth[teeth[:, 2].argmax()])[1:]

    for vowel in "iɪeɛ":
        back, up = from_edge(vowel)
        assert 0 < back < 6 and up < 0.5
    back, up = from_edge("θ")
    assert back < -4 and up > 0


@pytest.mark.parametrize("place", PLACES)
def test_every_consonant_of_the_chart_is_made_at_its_place_and_in_its_manner(motion, place):
    made = {sound: between_vowels(motion, sound)[1] for sound in PLACES[place]}
    assert {sound: each.place for sound, each in made.items()} == dict.fromkeys(made, place)
    assert [each.caption for each in made.values() if "narrowing" in each.caption] == []
    assert {each.airflow for sound, each in made.items() if sound in "ɸβfvszʃʒʂʐçʝxɣχʁħʕ"} <= {"oral"}


def test_the_chart_is_covered():
    assert set("".join(PLACES.values())) == CONSONANTS - set("hɦʔɫ")


def test_no_two_cardinal_vowels_look_alike(motion):
    def look(sound):
        tongue, made = between_vowels(motion, sound)
        width = measure(tongue).variables["lip_width"][made.frame]
        return np.append(tongue.coils().positions[made.frame], width)

    looks = {sound: look(sound) for sound in VOWELS if sound in "iyɨʉɯueøɤoɛœʌɔaɶɑɒ"}
    assert min(np.abs(one - other).max() for one, other in combinations(looks.values(), 2)) > 2


def test_a_trill_closes_again_and_again(motion):
    tongue, made = between_vowels(motion, "r")
    closed = measure(tongue).variables["tip_degree"][round(200 * made.start) : round(200 * made.end)] < 0.9
    assert np.diff(closed, prepend=False, append=False).sum() // 2 >= 3


def test_the_two_shapes_of_r_differ_in_tip_and_body_and_share_a_place(motion):
    (bunched, low), (raised, high) = (between_vowels(motion, "ɹ", r=shape) for shape in ("bunched", "tip-up"))
    tip, _, body = (raised.coils().positions[high.frame] - bunched.coils().positions[low.frame])[:3, 2]
    assert tip > 2 and body < -3
    assert low.place == high.place == "postalveolar"
    with pytest.raises(InputError, match="bunched or tip-up"):
        between_vowels(motion, "ɹ", r="rolled")


@pytest.mark.parametrize(("sound", "place"), [("x", "velar"), ("χ", "uvular"), ("ʈ", "retroflex")])
def test_a_model_that_knows_only_english_still_shows_other_places(motion, sound, place):
    english = replace(motion, inventory=("", *"ɑptkbdɡmnŋfvθðszʃʒhlɹjw"))
    made = between_vowels(english, sound)[1]
    assert made.place == place
    assert (made.airflow == "oral") == (sound != "ʈ")
