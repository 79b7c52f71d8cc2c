import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from articulatory.core.errors import InputError
from synth.training.recipe import built_in_recipes, load_recipe
from synth.training.selection import split
from synth.training.settings import Split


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
    parts = split(names, Split())
    assert [len(part) for part in vars(parts).values()] == sizes
    assert parts.training + parts.validation + parts.test == names


def test_a_random_split_is_repeatable_and_disjoint():
    names = [f"{number:04}" for number in range(100)]
    parts = split(names, Split(test=20, order="random"))
    assert parts == split(names, Split(test=20, order="random"))
    assert parts.test != names[-20:]
    assert sorted(parts.training + parts.validation + parts.test) == names
