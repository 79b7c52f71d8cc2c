import json
import shutil

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.optimize import least_squares
from scipy.spatial.transform import Rotation

from articulatory.core.errors import InputError
from articulatory.shape.collection import mesh_files, read_collection
from articulatory.shape.database import Database, Sample, read_database
from articulatory.shape.evaluation import closest, evaluate, fit_weights, generate
from articulatory.shape.hosvd import build_model, impute, mode_weights
from articulatory.shape.loading import load_shape
from articulatory.shape.mesh import Mesh, volume, write_mesh
from articulatory.shape.model import built_in_shape
from benchmarks.surfaces import distance_to_surface, fit_meshes


def test_build_finds_the_factors_that_made_the_meshes(cli, folder, shapes, tmp_path):
    assert cli("shape", "build", folder, "-o", tmp_path / "m.npz", "--anatomy", 2, "--pose", 3)[0] == 0
    core = load_shape(tmp_path / "m.npz").core
    rebuilt = np.einsum("si,pj,ijvx->spvx", mode_weights(shapes, 0, 2), mode_weights(shapes, 1, 3), core)
    assert rebuilt == pytest.approx(shapes, abs=1e-3)


def test_one_speaker_gives_the_principal_components(shapes, dome):
    model = build_model(shapes[:1], dome.faces)
    rows = shapes[0].reshape(6, -1)
    spreads = np.linalg.svd(rows - rows.mean(axis=0), compute_uv=False)[:3] / np.sqrt(6)
    assert model.anatomy_size == 0
    assert np.linalg.norm(model.core[0, 1:].reshape(3, -1), axis=1) == pytest.approx(spreads)


def test_a_missing_mesh_is_imputed_better_than_by_averaging(folder, shapes):
    (folder / "S2_i.ply").unlink()
    collection = read_collection(folder)
    averaged = (np.nanmean(collection.shapes[2], axis=0) + np.nanmean(collection.shapes[:, 2], axis=0)) / 2
    assert (
        np.abs(impute(collection.shapes)[2, 2] - shapes[2, 2]).mean()
        < np.abs(averaged - shapes[2, 2]).mean() / 2
    )


def test_a_folder_per_speaker_with_litter_reads_like_flat_names(folder):
    flat = read_collection(folder)
    for path in list(folder.iterdir()):
        speaker, phone = path.stem.split("_")
        (folder / speaker).mkdir(exist_ok=True)
        path.rename(folder / speaker / f"{phone}.PLY")
        (folder / speaker / f"._{phone}.PLY").write_text("junk")
    nested = read_collection(folder)
    assert (nested.speakers, nested.phones) == (flat.speakers, flat.phones)
    assert (nested.shapes == flat.shapes).all()


def test_a_palate_beside_the_tongues_becomes_a_part_and_not_a_phone(cli, folder, dome, tmp_path):
    write_mesh(folder / "roof.ply", Mesh(dome.vertices + np.array([0, 0, 9]), dome.faces))
    assert cli("shape", "build", folder, "--palate", folder / "roof.ply", "-o", tmp_path / "m.npz")[0] == 0
    model = load_shape(tmp_path / "m.npz")
    assert (model.speakers, model.poses) == (5, 6)
    palate = model.parts["palate"].mesh(np.ones(model.anatomy_size))
    assert palate.vertices == pytest.approx(dome.vertices + np.array([0, 0, 9]), abs=1e-3)


def test_clockwise_faces_are_turned_over(folder, shapes, dome):
    shutil.rmtree(folder)
    for phone, tongue in zip("ai", shapes[0], strict=False):
        write_mesh(folder / f"{phone}.ply", Mesh(tongue, dome.faces[:, ::-1]))
    assert volume(shapes[0, 0], read_collection(folder).faces) > 0


@pytest.mark.parametrize(
    ("scale", "faces", "cause"), [(0.001, None, "Scale it to mm"), (1, -1, "one template")]
)
def test_a_mesh_that_does_not_belong_is_named(cli, folder, dome, scale, faces, cause):
    write_mesh(folder / "S3_o.ply", Mesh(scale * dome.vertices, dome.faces[:faces]))
    status, _, message = cli("shape", "build", folder, "-o", folder / "m.npz")
    assert status == 1 and "S3_o.ply" in message and cause in message


@settings(derandomize=True, max_examples=25, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    phone=st.sampled_from(["no", "01", "null", "~", "@", "ʃ", "a: b", "#"])
    | st.text("aʃ:-#'\"[&*", min_size=1)
)
def test_any_phone_name_stays_text_in_a_database(tmp_path, phone):
    samples = (Sample("007", phone, tmp_path / "a b.ply"),)
    Database(tmp_path / "sampleDatabase.yaml", samples).save()
    assert read_database(tmp_path, mesh_files).samples == samples


@pytest.mark.parametrize(
    "text", ["", "data: 3", "data: [{name: A}]", "a: &a [1]\ndata: *a", "[" * 9999, "a: [1"]
)
def test_a_foreign_database_is_refused_by_name(tmp_path, text):
    (tmp_path / "list.yaml").write_text(text)
    with pytest.raises(InputError, match=r"list\.yaml"):
        read_collection(tmp_path / "list.yaml")


def test_a_surface_fit_recovers_a_moved_speaker(shapes, dome):
    model, turn = build_model(shapes, dome.faces), Rotation.from_euler("x", 6, degrees=True)
    targets = [Mesh(turn.apply(tongue) + np.array([3, -8, 20]), dome.faces) for tongue in shapes[1]]
    fitted = fit_meshes(model, targets, box=3, steps=30).meshes(model)
    assert distance_to_surface(targets[0].vertices, fitted[0]).mean() < 0.3


def test_evaluation_shows_the_true_number_of_factors(cli, folder, tmp_path):
    outputs = ("-o", tmp_path / "e.json", "-o", tmp_path / "e.html")
    assert cli("shape", "evaluate", folder, "--samples", 50, *outputs)[0] == 0
    found = json.loads((tmp_path / "e.json").read_text())
    assert found["compactness"]["pose"][1] < 0.99 < found["compactness"]["pose"][2]
    assert found["generalisation"]["pose"][2][0] < found["generalisation"]["pose"][0][0]
    assert list(found["phone_specificity"]) == list("aeiosu")
    assert (tmp_path / "e.html").read_text().count("<img") == 2
    (folder / "S1_a.ply").unlink()
    assert "1 imputed (S1 a)" in cli("shape", "evaluate", folder, "--samples", 10)[1]


@pytest.mark.parametrize("kept", ["S0_?", "S[01]_[ai]", "S0_[ai]"])
def test_the_smallest_collections_can_be_evaluated(cli, folder, kept):
    for path in set(folder.iterdir()) - set(folder.glob(f"{kept}.ply")):
        path.unlink()
    status, table, _ = cli("shape", "evaluate", folder, "--samples", 20, "-o", folder / "e.html")
    assert status == 0 and ("anatomy" in table) == kept.startswith("S[")


def test_the_fast_fit_matches_scipy_within_the_box(shapes, dome):
    core, targets = build_model(shapes[1:], dome.faces).core, shapes[0]
    overlap = np.tensordot(targets, core, ((1, 2), (2, 3)))
    fast = generate(core, *fit_weights(np.tensordot(core, core, ((2, 3), (2, 3))), overlap))

    def misses(weights):
        return (
            np.einsum("i,j,ijvx", np.r_[1, weights[:2]], np.r_[1, weights[2:]], core) - targets[0]
        ).ravel()

    slow = least_squares(misses, np.zeros(5), bounds=(-2, 2))
    assert (fast[0] - targets[0]).ravel() == pytest.approx(slow.fun, abs=0.02)


def test_the_shortlist_finds_the_closest_mesh(shapes):
    valid = shapes[1:].reshape(24, -1, 3)
    every = np.linalg.norm(shapes[0][:, None] - valid, axis=3).mean(axis=2)
    assert closest(shapes[0], valid) == pytest.approx(every.min(axis=1))


def test_the_real_meshes_are_as_compact_as_the_thesis_says(data):
    found = evaluate(read_collection(data / "tongue-meshes"), samples=10)
    assert found.fixed_sizes == {"anatomy": 6, "pose": 4}  # section 4.9.1


@pytest.mark.parametrize(
    ("axis", "angle", "cause"), [("x", 90, "face down"), ("z", 90, "sides"), ("z", 180, "backward")]
)
def test_tongues_along_other_axes_are_refused(tmp_path, axis, angle, cause):
    model, turn = built_in_shape(), Rotation.from_euler(axis, angle, degrees=True)
    for phone, scale in zip("ai", (1, 1.1), strict=True):
        write_mesh(tmp_path / f"{phone}.ply", Mesh(turn.apply(scale * model.core[0, 0]), model.faces))
    with pytest.raises(InputError, match=cause):
        read_collection(tmp_path)
