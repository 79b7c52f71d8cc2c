import json

import nibabel
import numpy as np
import pydicom
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from articulatory.core.errors import InputError
from articulatory.mri.landmarks import read_landmarks
from articulatory.mri.scans import read_scan
from articulatory.mri.study import find_samples
from articulatory.mri.volume import Volume

# Oblique sagittal slices: mm from one slice, row and column to the next, in LPS.
STEPS = Rotation.from_euler("zx", [10, -15], degrees=True).apply([[-3, 0, 0], [0, 0, -2], [0, 1.5, 0]])
CORNER = np.array([20.0, -15, 25])
POSITIONS = CORNER + np.moveaxis(np.indices((14, 24, 28)), 0, -1) @ STEPS
SLOPE = np.array([3, 5, -7])
VALUES = np.rint(1000 + POSITIONS @ SLOPE).astype(np.uint16)


def write_nifti(path, unit="mm"):
    affine = np.eye(4)
    affine[:3] = np.column_stack([*STEPS, CORNER]) * [[-1], [-1], [1]] / (1000 if unit == "meter" else 1)
    image = nibabel.Nifti1Image(VALUES[..., None], affine)
    image.header.set_xyzt_units(unit)
    nibabel.save(image, path)


def dataset(**attributes):
    made = pydicom.Dataset()
    made.update(attributes)
    return made


def write_dicom(path, pixels, **attributes):
    image = dataset(**{"SOPClassUID": pydicom.uid.MRImageStorage, "SeriesInstanceUID": "1.2.3"} | attributes)
    image.set_pixel_data(pixels, "MONOCHROME2", 16)
    path.parent.mkdir(exist_ok=True)
    image.save_as(path, enforce_file_format=True)


GEOMETRY = {
    "ImageOrientationPatient": [*(STEPS[2] / 1.5).round(6), *(STEPS[1] / 2).round(6)],
    "PixelSpacing": [2, 1.5],
}


def write_slices(folder):
    for index, pixels in enumerate(VALUES):
        position = list(POSITIONS[index, 0, 0].round(4))
        rescale = {"RescaleSlope": 0.5, "RescaleIntercept": 0}
        write_dicom(
            folder / f"IM{index * 5 % 14}", 2 * pixels, ImagePositionPatient=position, **GEOMETRY, **rescale
        )
    (folder / "notes.txt").write_text("not an image")


def write_frames(path):
    frames = [
        dataset(PlanePositionSequence=[dataset(ImagePositionPatient=list(at.round(4)))])
        for at in POSITIONS[:, 0, 0]
    ]
    shared = dataset(
        PlaneOrientationSequence=[dataset(**GEOMETRY)], PixelMeasuresSequence=[dataset(**GEOMETRY)]
    )
    write_dicom(
        path, VALUES, PerFrameFunctionalGroupsSequence=frames, SharedFunctionalGroupsSequence=[shared]
    )


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.nii.gz", write_nifti),
        ("a.NII", lambda path: write_nifti(path, "meter")),
        ("a", write_slices),
        ("a.dcm", write_frames),
    ],
)
def test_every_form_puts_each_grey_value_at_its_place_in_the_head(tmp_path, name, write):
    write(tmp_path / name)
    (tmp_path / "A.mrk.json").touch()
    (sample,) = find_samples(tmp_path)
    assert (sample.path.name, sample.landmarks.name) == (name, "A.mrk.json")
    centre = POSITIONS.mean(axis=(0, 1, 2))
    points = centre + np.random.default_rng(0).uniform(-5, 5, (20, 3))
    assert read_scan(sample.path).crop(centre - 9, centre + 9).at(points) == pytest.approx(
        1000 + points @ SLOPE, abs=1
    )


def test_a_missing_slice_and_a_second_series_are_refused(tmp_path):
    write_slices(tmp_path / "a")
    (tmp_path / "a/IM1").unlink()
    with pytest.raises(InputError, match="missing"):
        read_scan(tmp_path / "a")
    write_dicom(tmp_path / "a/scout", VALUES[0], SeriesInstanceUID="1.2.4")
    with pytest.raises(InputError, match="2 DICOM series"):
        read_scan(tmp_path / "a")


def test_one_flat_folder_gives_a_scan_for_each_series(tmp_path, caplog):
    for number, description in enumerate(["hard", "heat 1.5T", "heat 1.5T", "localizer"], 1):
        series = {
            "SeriesInstanceUID": f"1.2.{number}",
            "SeriesNumber": number,
            "SeriesDescription": description,
        }
        for index, pixels in enumerate(VALUES):
            position = list(POSITIONS[index, 0, 0].round(4))
            path = tmp_path / f"s1/{4 * index + number:08}"
            write_dicom(path, pixels + number, ImagePositionPatient=position, **GEOMETRY, **series)
    with pytest.raises(InputError, match=r"4 DICOM series, none with landmarks.*hard, heat-1-5T-2"):
        find_samples(tmp_path / "s1")
    for name in ("hard", "heat-1-5T-2", "heat-1-5T-3"):
        (tmp_path / f"s1/{name}.csv").touch()
    samples = find_samples(tmp_path / "s1")
    assert [(one.speaker, one.phone) for one in samples[:2]] == [("s1", "hard"), ("s1", "heat-1-5T-2")]
    assert [read_scan(one.path, one.series).values.max() - VALUES.max() for one in samples] == [1, 2, 3]
    assert "localizer" in caplog.text


def test_a_header_without_orientation_or_with_absurd_size_is_refused(tmp_path):
    nibabel.save(nibabel.Nifti1Image(VALUES, None), tmp_path / "a.nii")
    with pytest.raises(InputError, match="how the head lies"):
        read_scan(tmp_path / "a.nii")
    content = bytearray((tmp_path / "a.nii").read_bytes())
    content[42:48] = np.full(3, 30000, np.int16).tobytes()
    (tmp_path / "a.nii").write_bytes(content)
    with pytest.raises(InputError, match="limit"):
        read_scan(tmp_path / "a.nii")


@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(name=st.sampled_from(["a.nii", "a.nii.gz", "a.dcm"]), share=st.floats(0, 0.98) | st.floats(0, 0.1))
def test_a_truncated_scan_is_refused_by_name(tmp_path, name, share):
    path = tmp_path / name
    (write_frames if name == "a.dcm" else write_nifti)(path)
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])
    with pytest.raises(InputError, match=name):
        read_scan(path)


MARKS = {
    "frenulum": (2, 12, -26),
    "tip": (2, 4, -10),
    "body": (2, 28, 2),
    "back": (2, 56, -12),
    "root": (2, 60, -36),
}
SCAN = Volume(
    np.zeros((40, 50, 40)), np.array([[2, 0, 0, -40], [0, 2, 0, -10], [0, 0, 2, -60], [0, 0, 0, 1]])
)


def lines(form):
    return "\n".join(form(name, *point) for name, point in MARKS.items())


FILES = {
    "lps.csv": "name,L,P,S\n" + lines("{},{},{},{}".format),
    "ras.csv": "My scan\n\nR;A;S;Label\n" + lines(lambda name, x, y, z: f"{-x},0;{-y};{z}; {name.title()}"),
    "xyz.txt": lines(lambda name, x, y, z: f"{name} {-x} {-y} {z}").replace("root", "Airway"),
    "ijk.tsv": "name\ti\tj\tk\n"
    + lines(lambda name, x, y, z: f"{name}\t{x / 2 + 20}\t{y / 2 + 5}\t{z / 2 + 30}"),
    "a.fcsv": "# CoordinateSystem = 0\n"
    + lines(lambda name, x, y, z: f"1,{-x},{-y},{z},0,0,0,1,1,1,0,{name},,"),
    "a.mrk.json": json.dumps(
        {"markups": [{"controlPoints": [{"label": name, "position": at} for name, at in MARKS.items()]}]}
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_every_landmark_form_gives_the_same_points(tmp_path, name):
    (tmp_path / name).write_text(FILES[name], "utf-8-sig", newline="\r\n")
    assert {label: tuple(at) for label, at in read_landmarks(tmp_path / name, SCAN).items()} == MARKS


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("L,P,S", "R,A,S", "outside the scan"),
        ("back,", "tipp,", "'tipp' is unknown"),
        ("back,", "tip,", "twice"),
        ("tip,2,4,-10", "tip,2,4,-10\nvault,2,20,12", "lacks the landmarks incisors, palate_end"),
        ("body,2,28", "body,2,58", "back does not lie behind body"),
    ],
)
def test_a_slip_in_the_landmarks_is_explained(tmp_path, old, new, cause):
    (tmp_path / "a.csv").write_text(FILES["lps.csv"].replace(old, new))
    with pytest.raises(InputError, match=cause):
        read_landmarks(tmp_path / "a.csv", SCAN)


@settings(derandomize=True, max_examples=100, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    name=st.sampled_from(list(FILES)),
    at=st.integers(0, 250),
    length=st.integers(0, 60),
    junk=st.text(',"[]x9\n', max_size=3),
)
def test_damaged_landmarks_are_read_whole_or_refused_by_name(tmp_path, name, at, length, junk):
    (tmp_path / name).write_text(FILES[name][:at] + junk + FILES[name][at + length :])
    try:
        assert read_landmarks(tmp_path / name, SCAN).keys() == MARKS.keys()
    except InputError as error:
        assert name in str(error)
