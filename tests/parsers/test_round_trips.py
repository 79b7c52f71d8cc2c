"""What the project writes, it reads back. Labels, prompts and tables have theirs with their readers."""

from dataclasses import asdict, replace
from itertools import accumulate, pairwise

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose

from articulatory import read_ema
from articulatory.core.files import read_text
from articulatory.core.timeline import Interval, Phone
from articulatory.render.textgrid import write_tiers
from articulatory.shape.loading import load_shape, save_shape
from articulatory.shape.mesh import Mesh, read_mesh, write_mesh
from synth import Synthesizer
from synth.labels.reader import read_labels
from synth.labels.textgrid import parse_textgrid
from synth.symbols.accents import INVENTORY
from synth.symbols.ipa import read_phones, write_phones
from synth.training.recipe import load_recipe
from synth.training.run import write_json
from tests.parsers.samples import TETRAHEDRON, small_shape
from tests.parsers.test_damage import EXAMPLES

seeded = settings(
    max_examples=EXAMPLES // 4, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
PIECES = [
    *"aʃ👅 \"'\\=:#[]-,01",
    "no",
    "null",
    "text = ",
    "item [1]:",
    "intervals [1]:",
    "xmin = 3",
    '"IntervalTier"',
]
names = (
    st.lists(st.sampled_from(PIECES), max_size=4)
    .map(lambda some: " ".join("".join(some).split()))
    .filter(bool)
)
phones = st.lists(st.builds(Phone, st.sampled_from(sorted(INVENTORY["us"])), stress=st.integers(0, 2)))


@pytest.fixture(scope="module")
def speaker():
    return Synthesizer()


@seeded
@given(
    words=st.lists(st.sampled_from(["tea", "Joe's", "red", "thing,", "12", "café"]), min_size=2, max_size=3)
)
def test_speech_comes_back_from_its_coils_and_labels(tmp_path, speaker, words):
    speech = speaker.say(" ".join(words))
    for suffix in ("ema", "mat", "csv", "TextGrid"):
        speech.save(path := tmp_path / f"a.{suffix}")
        if suffix != "TextGrid":
            found = read_ema(path).tracks()
            for coil, track in speech.tongue.coils().tracks().items():
                assert_allclose(found[coil], track, atol=1e-3)
        if suffix in ("mat", "TextGrid"):
            found, said = read_labels(path, phoneset="ipa").spoken(), speech.timeline.spoken()
            assert [each.label for each in found] == [each.label for each in said]
            assert_allclose([each.end for each in found], [each.end for each in said], atol=1e-4)


@seeded
@given(rows=st.lists(st.tuples(names, st.integers(1, 10**7)), min_size=1, max_size=4))
def test_a_textgrid_keeps_any_label_and_time(tmp_path, rows):
    edges = [ticks / 10**4 for ticks in accumulate([0, *(length for _, length in rows)])]
    words = [Interval(label, *times) for (label, _), times in zip(rows, pairwise(edges), strict=True)]
    write_tiers({"words": words}, edges[-1], path := tmp_path / "a.TextGrid")
    (tier,) = parse_textgrid(read_text(path))
    assert [Interval(each.label, each.start, each.end) for each in tier.intervals] == words


@pytest.mark.parametrize("suffix", ["yaml", "json", "npz"])
@seeded
@given(name=names, terms=names, weight=st.floats(-3, 3))
def test_a_shape_model_keeps_its_shapes_and_names(tmp_path, suffix, name, terms, weight):
    model = replace(small_shape(), landmarks={name: 2}, traits=(name,), terms=terms)
    save_shape(model, tmp_path / f"a.{suffix}")
    found = load_shape(tmp_path / f"a.{suffix}")
    assert (found.landmarks, found.traits, found.terms) == (model.landmarks, model.traits, terms)
    assert_allclose(found.vertices([weight], [1.5]), model.vertices([weight], [1.5]), atol=1e-3)


@pytest.mark.parametrize("suffix", ["ply", "obj", "off"])
@seeded
@given(vertices=arrays(float, (4, 3), elements=st.floats(-200, 200)))
def test_a_mesh_keeps_its_vertices_in_order(tmp_path, suffix, vertices):
    write_mesh(tmp_path / f"a.{suffix}", Mesh(vertices, TETRAHEDRON.faces))
    found = read_mesh(tmp_path / f"a.{suffix}")
    assert_allclose(found.vertices, vertices, atol=1e-4)
    assert np.array_equal(found.faces, TETRAHEDRON.faces)


@seeded
@given(base=st.sampled_from(["mngu0", "mocha", "hprc", "demo"]), title=names, epochs=st.integers(1, 999))
def test_a_runs_recipe_gives_the_same_settings(tmp_path, base, title, epochs):
    recipe = load_recipe(base, [f"epochs={epochs}", f"title=A {title}"])
    write_json(tmp_path / "recipe.json", asdict(recipe))
    assert load_recipe(tmp_path / "recipe.json") == recipe


@seeded
@given(phones.map(tuple))
def test_a_stored_pronunciation_reads_back(pronunciation):
    assert read_phones(write_phones(pronunciation)) == pronunciation
