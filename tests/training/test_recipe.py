import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from articulatory.core.errors import InputError
from synth.training.recipe import built_in_recipes, load_recipe
from synth.training.settings import Split
from synth.training.splitting import split, with_file_sets


def test_every_promised_recipe_loads():
    assert {"mngu0", "mocha", "hprc", "usc-timit", "voice", "demo"} <= built_in_recipes().keys()
    layouts = {name: load_recipe(name).corpus.layout for name in built_in_recipes()}
    assert layouts["mngu0"] == "mngu0"


def test_a_bare_key_sets_every_section_that_has_it():
    recipe = load_recipe(
        "mngu0", ["model=hmm", "accent=us", "motion.epochs=7", "voice.train=false", "speaker=01"]
    )
    assert (recipe.voice.model, recipe.motion.model, recipe.corpus.accent) == ("hmm", "hmm", "us")
    assert (recipe.motion.epochs, recipe.voice.train, recipe.corpus.speaker) == (7, False, "01")
    assert recipe.voice.epochs != 7


def test_a_file_builds_on_its_base_and_finds_paths_beside_itself(tmp_path):
    (tmp_path / "words.txt").write_text("quokka ˈkwɒkə", encoding="utf-8")
    text = 'base = "mngu0"\r\nlexicon = "words.txt"\r\n[corpus.phones]\r\nax = "ə"\r\n'
    (tmp_path / "mine.toml").write_bytes(text.encode("utf-8-sig"))
    corpus = load_recipe(tmp_path / "mine.toml", ["phones.q=ʔ"]).corpus
    assert (corpus.layout, corpus.lexicon) == ("mngu0", tmp_path / "words.txt")
    assert corpus.phones == {"ax": "ə", "q": "ʔ"}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("epocs=3", "Did you mean epochs"),
        ("epochs=many", "voice.epochs"),
        ("epochs=0", "epochs: should be greater than or equal to 1"),
        ("model=gmm", "'hmm'"),
        ("accent=au", "accent"),
        ("sample_rate=22050", "24000"),
        ("shape=nowhere.npz", "does not exist"),
        ("epochs", "key=value"),
    ],
)
def test_a_wrong_setting_is_named(change, cause):
    with pytest.raises(InputError, match=cause):
        load_recipe("mngu0", [change])


def test_a_recipe_that_is_its_own_base_is_refused(tmp_path):
    (tmp_path / "loop.toml").write_text('base = "loop.toml"')
    with pytest.raises(InputError, match="its own base"):
        load_recipe(tmp_path / "loop.toml")


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.sampled_from(["epochs", "coils", "phones.a", "lexicon", "start", "split", "exclude", ""]), st.text()
)
def test_any_change_loads_or_is_refused_with_a_message(key, value):
    try:
        assert load_recipe("mngu0", [f"{key}={value}"]).corpus.layout == "mngu0"
    except InputError as error:
        assert str(error)


@pytest.mark.parametrize(
    ("count", "sizes"), [(1132, [1000, 66, 66]), (50, [40, 5, 5]), (5, [3, 1, 1]), (1, [1, 0, 0])]
)
def test_the_usual_split_holds_out_the_end(count, sizes):
    names = [f"{number:04}" for number in range(count)]
    parts = split(dict.fromkeys(names, ""), Split())
    assert [len(part) for part in vars(parts).values()] == sizes
    assert parts.training + parts.validation + parts.test == names


def test_a_random_split_is_repeatable_and_disjoint():
    names = [f"{number:04}" for number in range(100)]
    texts = {name: f"Sentence {name}." for name in names}
    parts = split(texts, Split(test=20, order="random"))
    assert parts == split(texts, Split(test=20, order="random"))
    assert parts.test != names[-20:]
    assert sorted(parts.training + parts.validation + parts.test) == names


READINGS = {f"r{take}_{text}": f"Text {text}{'.!,'[take]}" for take in range(3) for text in range(20)}


def texts_of(part):
    return {name.partition("_")[2] for name in part}


@pytest.mark.parametrize("order", ["last", "random"])
def test_readings_of_one_text_stay_together(order):
    parts = list(vars(split(READINGS, Split(order=order))).values())
    assert [len(part) for part in parts] == [48, 6, 6]
    assert [len(texts_of(part)) for part in parts] == [16, 2, 2]
    assert len(texts_of(split(READINGS, Split(order=order, by="utterance")).training)) > 16


def test_one_text_alone_leaves_nothing_to_hold_out(caplog):
    parts = split(dict.fromkeys("abcdef", "Pa pa pa."), Split())
    assert (len(parts.training), parts.test, "split.by" in caplog.text) == (6, [], True)


@pytest.mark.parametrize(
    "content",
    [
        b"r0_1\nr1_2\n",
        "R0_1.wav\r\n\r\nwav\\r1_2.wav  \r\n".encode("utf-16"),
        'id,text\n"r0_1",One\nr1_2,Two'.encode("utf-8-sig"),
        b"# mine\n/data/ema/r0_1.ema\nr1_2 Text two",
    ],
)
def test_a_listed_test_set_is_used_and_its_texts_never_train(tmp_path, content):
    (tmp_path / "test.txt").write_bytes(content)
    parts = split(READINGS, load_recipe("voice", [f"test_list={tmp_path / 'test.txt'}"]).split)
    assert (parts.test, len(parts.validation)) == (["r0_1", "r1_2"], 6)
    assert not texts_of(parts.training + parts.validation) & {"1", "2"}


def test_lists_that_overlap_or_name_nothing_are_refused(tmp_path):
    (one := tmp_path / "one.txt").write_text("r0_1")
    (other := tmp_path / "other.txt").write_text("arctic_a0001")
    with pytest.raises(InputError, match="r0_1 is in both"):
        split(READINGS, Split(test_list=one, training_list=one))
    with pytest.raises(InputError, match="names no utterance"):
        split(READINGS, Split(test_list=other))


def test_mngu0s_file_sets_are_the_split_unless_another_is_asked_for(tmp_path):
    (tmp_path / "mngu0_s1_ema_filesets_1.0.0").mkdir()
    for name, listed in (("train", "r0_3\nr0_4\n"), ("validation", "r0_2\n"), ("test", "r0_1\n")):
        (tmp_path / f"mngu0_s1_ema_filesets_1.0.0/{name}files.txt").write_text(listed)
    parts = split(READINGS, with_file_sets(load_recipe("mngu0").split, tmp_path))
    assert list(vars(parts).values()) == [["r0_3", "r0_4"], ["r0_2"], ["r0_1"]]
    assert with_file_sets(load_recipe("mngu0", ["test=9"]).split, tmp_path).test_list is None
