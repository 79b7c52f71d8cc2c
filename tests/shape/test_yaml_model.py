import base64
from dataclasses import replace

import numpy as np
import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from articulatory.core.errors import InputError
from articulatory.shape.hosvd import build_model
from articulatory.shape.loading import load_shape, save_shape
from articulatory.shape.mesh import facing_outward, read_mesh
from articulatory.shape.model import ShapeModel, built_in_shape


def thesis_model(shapes, faces, sizes):
    """A plain HOSVD (thesis, section 3.4): the file's content, and the shapes it gives the samples."""
    origin = shapes.mean(axis=(0, 1)).ravel()
    tensor = shapes.reshape(*shapes.shape[:2], -1) - origin
    speakers, phones = (
        np.linalg.svd(np.moveaxis(tensor, axis, 0).reshape(shapes.shape[axis], -1), False)[0][:, :size]
        for axis, size in enumerate(sizes)
    )
    core = np.einsum("si,pj,spv->ijv", speakers, phones, tensor)
    dimensions = ("OriginalSpeaker", "OriginalPhoneme", "TruncatedSpeaker", "TruncatedPhoneme", "Vertex")
    content = {
        "Dimensions": {
            f"{name}Mode": size for name, size in zip(dimensions, (5, 6, *core.shape), strict=True)
        },
        "CoreTensor": core.astype("<f8").tobytes(),
        "MeanWeights": {
            "SpeakerMode": speakers.mean(axis=0).tolist(),
            "PhonemeMode": phones.mean(axis=0).tolist(),
        },
        "ShapeSpace": {"Origin": origin.tolist(), "Faces": faces.tolist()},
    }
    return content, origin + np.einsum("si,pj,ijv->spv", speakers, phones, core)


@pytest.mark.parametrize("sizes", [(5, 6), (2, 3)])
def test_a_thesis_model_keeps_the_mean_and_spread_of_its_samples(tmp_path, shapes, dome, sizes):
    content, samples = thesis_model(shapes, dome.faces, sizes)
    (tmp_path / "m.yaml").write_text(yaml.dump(content, Dumper=yaml.CSafeDumper))
    modes = load_shape(tmp_path / "m.yaml").core.reshape(-1, samples.shape[2])
    assert modes[0] == pytest.approx(samples.mean(axis=(0, 1)))
    covariance = np.cov(samples.reshape(30, -1).T, bias=True)
    np.testing.assert_allclose(modes[1:].T @ modes[1:], covariance, atol=1e-6)


def test_a_written_model_gives_the_same_shape_by_the_thesis_formula(tmp_path, shapes, dome):
    model, anatomy, pose = build_model(shapes, dome.faces), np.array([1, -0.5]), np.array([0.3, 2, -1])
    save_shape(model, tmp_path / "m.yaml")
    content = yaml.safe_load((tmp_path / "m.yaml").read_text())
    core = np.frombuffer(content["CoreTensor"], "<f8").reshape(3, 4, content["Dimensions"]["VertexMode"])
    speaker = content["MeanWeights"]["SpeakerMode"] + np.r_[0, anatomy] / np.sqrt(5)
    phone = content["MeanWeights"]["PhonemeMode"] + np.r_[0, pose] / np.sqrt(6)
    shape = content["ShapeSpace"]["Origin"] + np.einsum("i,j,ijv", speaker, phone, core)
    assert shape == pytest.approx(model.vertices(anatomy, pose).ravel())


def test_the_built_in_model_comes_back_with_its_parts_and_landmarks(cli, tmp_path):
    assert cli("shape", "convert", "-o", tmp_path / "m.YML")[0] == 0
    found, model = load_shape(tmp_path / "m.YML"), built_in_shape()
    np.testing.assert_allclose(found.core, model.core, atol=1e-6)
    np.testing.assert_allclose(found.parts["palate"].modes, model.parts["palate"].modes, atol=1e-6)
    assert (found.landmarks, found.traits) == (model.landmarks, model.traits)


def test_a_python_tag_builds_nothing(tmp_path):
    (tmp_path / "m.yaml").write_text(f"Dimensions: !!python/object/apply:os.mkdir ['{tmp_path}/made']")
    with pytest.raises(InputError, match="not a shape model"):
        load_shape(tmp_path / "m.yaml")
    assert not (tmp_path / "made").exists()


WRONG = [None, -1, 0, 10**12, "x", [], [[0, 1, 9999]], {}, base64.b64encode(b"12345678").decode()]


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(choices=st.data(), wrong=st.sampled_from(WRONG))
def test_any_damaged_field_is_refused_by_name(tmp_path, shapes, dome, choices, wrong):
    content = thesis_model(shapes, dome.faces, (3, 4))[0]
    section = choices.draw(
        st.sampled_from([content, *(part for part in content.values() if isinstance(part, dict))])
    )
    section[choices.draw(st.sampled_from(list(section)))] = wrong
    (tmp_path / "m.yaml").write_text(yaml.dump(content, Dumper=yaml.CSafeDumper))
    with pytest.raises(InputError, match=r"m\.yaml"):
        load_shape(tmp_path / "m.yaml")


@pytest.mark.parametrize("name", ["m.json", "m.yaml", "m.npz"])
def test_a_model_in_the_thesis_axes_is_turned_and_one_in_others_is_refused(tmp_path, name):
    whole = built_in_shape()
    model = replace(whole, core=whole.core[:2, :2], parts={}, traits=(), terms="Ours.")
    save_shape(replace(model, core=model.core[..., [1, 2, 0]] * [1, -1, -1]), tmp_path / name)
    read = load_shape(tmp_path / name)
    np.testing.assert_allclose(read.core, model.core, atol=1e-4)
    assert read.notice == "Ours."
    for scale, cause in (([1, -1, -1], "must have x left"), (0.1, "Scale it to mm")):
        save_shape(replace(model, core=model.core * scale), tmp_path / name)
        with pytest.raises(InputError, match=cause):
            load_shape(tmp_path / name)


def test_the_thesis_real_template_is_turned(tmp_path, data):
    mesh = read_mesh(data / "mesh-templates/tongue_template.ply")
    save_shape(ShapeModel(mesh.vertices[None, None], facing_outward(mesh).faces, 1, 1), tmp_path / "m.npz")
    np.testing.assert_allclose(
        load_shape(tmp_path / "m.npz").core[0, 0, :, 1:], mesh.vertices[:, :2] * [1, -1], atol=1e-4
    )
