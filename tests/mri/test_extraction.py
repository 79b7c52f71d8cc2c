import json
import shutil
from dataclasses import replace

import nibabel
import numpy as np
import pytest

from articulatory.mri.extraction import extract
from articulatory.mri.observation import Settings
from articulatory.mri.study import find_samples, write_study
from articulatory.mri.templates import tongue_template
from articulatory.shape.collection import read_collection
from articulatory.shape.loading import load_shape
from articulatory.shape.mesh import Mesh, read_mesh, write_mesh
from articulatory.shape.mouth import moved
from articulatory.shape.surroundings import build_mouth
from benchmarks.mri import surface_error, top_error
from benchmarks.surfaces import distance_to_surface


@pytest.fixture(scope="module")
def results(study):
    return extract(find_samples(study[0]), tongue_template(), Settings(bootstrap=1, jobs=2))


def test_each_tongue_is_found_and_its_head_motion_removed(study, results):
    places = []
    for result in results:
        tongue, motion = study[1][result.sample.phone]
        assert top_error(result.tongue, tongue) < 0.6
        places.append(moved(np.array([0, 35, -15]), result.to_model @ motion))
    # The low tongue fills the jaw, where nothing tells it from the gum.
    errors = [surface_error(one.tongue, study[1][one.sample.phone][0]) for one in results]
    assert np.mean(errors) < 1.6
    assert np.ptp(places, axis=0).max() < 0.4


def test_the_palate_restores_the_surface_that_contact_hides(study, results):
    (alone,) = extract(find_samples(study[0] / "Zoë_i.nii"), tongue_template(), Settings())
    true = study[1]["i"][0].vertices
    touching = true[distance_to_surface(true, results[1].palate) < 1]
    restored, unaided = (distance_to_surface(touching, one.tongue).mean() for one in (results[1], alone))
    assert len(touching) > 50 and restored < min(0.8, 0.7 * unaided)


def test_a_study_becomes_a_model_with_its_own_palate(cli, study, tmp_path):
    assert cli("mri", "extract", study[0], "-o", tmp_path / "out", "--bootstrap", 0)[0] == 0
    assert (tmp_path / "out/report.html").read_text().count("<img") == 3
    assert surface_error(read_mesh(tmp_path / "out/in-scan/Zoë_u.ply"), study[1]["u"][0]) < 0.7 * 1.6
    assert cli("shape", "build", tmp_path / "out", "-o", tmp_path / "m.npz")[0] == 0
    mouth = build_mouth(load_shape(tmp_path / "m.npz"), np.zeros(0))
    assert mouth.basis.shape[0] == 2
    assert distance_to_surface(np.zeros((1, 3)), mouth.parts["palate"]) < 0.5  # the origin is at the incisors
    assert (
        distance_to_surface(
            read_mesh(tmp_path / "out/meshes/Zoë_i.ply").vertices, mouth.parts["palate"]
        ).min()
        < 1
    )


def test_names_from_a_list_stay_inside_the_output_and_apart(results, tmp_path):
    phones = ("s", "S", "/../../x")
    renamed = [
        replace(one, sample=replace(one.sample, phone=phone))
        for one, phone in zip(results, phones, strict=True)
    ]
    write_study(tmp_path / "out", renamed, {})
    assert len({path.name.lower() for path in (tmp_path / "out/meshes").iterdir()}) == 3
    assert read_collection(tmp_path / "out").phones == phones


def test_a_users_template_may_lie_in_any_frame(cli, study, tmp_path):
    model = tongue_template()
    write_mesh(tmp_path / "t.obj", Mesh(model.core[0, 0][:, [1, 2, 0]] * [1, -1, -1] + 90, model.faces))
    (tmp_path / "t.json").write_text(json.dumps({name: [vertex] for name, vertex in model.landmarks.items()}))
    command = (
        "mri",
        "extract",
        study[0] / "Zoë_a.nii",
        "-o",
        tmp_path / "a.ply",
        "--template",
        tmp_path / "t.obj",
    )
    status, _, message = cli(*command)
    assert status == 1 and "--template-landmarks" in message
    assert cli(*command, "--template-landmarks", tmp_path / "t.json", "--threshold", 190)[0] == 0
    assert top_error(read_mesh(tmp_path / "a.ply"), study[1]["a"][0]) < 0.6


@pytest.mark.parametrize(
    ("removed", "cause"),
    [("Zoë_u.csv", "Zoë_u.nii has no landmarks"), ("Zoë_a.*", "No scan of Zoë has palate")],
)
def test_a_gap_in_the_study_stops_it_before_anything_is_written(cli, study, tmp_path, removed, cause):
    for path in shutil.copytree(study[0], tmp_path / "scans").glob(removed):
        path.unlink()
    status, _, message = cli("mri", "extract", tmp_path / "scans", "-o", tmp_path / "out")
    assert status == 1 and cause in message and not (tmp_path / "out").exists()


@pytest.mark.parametrize("spread", [0, 100])
def test_a_scan_without_a_tongue_gives_no_mesh(cli, study, tmp_path, spread):
    image = nibabel.load(study[0] / "Zoë_i.nii")
    values = np.abs(np.random.default_rng(0).normal(0, spread, image.shape)).astype(np.float32)
    nibabel.save(nibabel.Nifti1Image(values, image.affine), tmp_path / "a.nii")
    options = ("--landmarks", study[0] / "Zoë_i.csv", "-o", tmp_path / "a.ply")
    status, _, message = cli("mri", "extract", tmp_path / "a.nii", *options)
    assert status == 1 and "a.nii" in message
