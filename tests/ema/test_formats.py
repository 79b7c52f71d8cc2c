"""Each format is written here from its description, or is another tool's file."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.io import loadmat, savemat

from articulatory import read_ema
from articulatory.core.errors import InputError
from articulatory.ema.est import write_est

HASKINS = ("TT", "TB", "TR", "JAW", "UL", "LL")
NUMBERED = "T1=1,T2=2,T3=3,jaw=4,upperlip=5,lowerlip=6"


def forward_left_up(recording):
    return recording.positions[..., [1, 0, 2]] * [-1, 1, 1]


def est(names, times, values, *, order="01", breaks=True, text=False):
    header = f"EST_File Track\nNumChannels {len(names)}\n\nDataType {'ascii' if text else 'binary'}\n"
    header += f"BreaksPresent {str(breaks).lower()}\nByteOrder {order}\nNumFrames {len(times)}\n"
    header += "".join(f"Channel_{at} {name} \n" for at, name in enumerate(names)) + "EST_Header_End\n"
    table = np.column_stack([times, *[np.ones(len(times))] * breaks, values])
    rows = "".join(" ".join(map(str, row)) + "\n" for row in table).encode()
    return header.encode() + (rows if text else table.astype("<f4" if order == "01" else ">f4").tobytes())


def mngu0(recording, **form):
    names = [
        f"{coil}_{axis}" for coil in recording.coils for axis in ("ox", "oy", "oz", "px", "py", "pz", "rms")
    ]
    values = np.pad(recording.positions / 10, [(0, 0), (0, 0), (3, 1)], constant_values=0.5)
    return est(names, recording.times, values.reshape(len(values), -1), **form)


def carstens(recording, sensors, header=b""):
    values = np.zeros((len(recording.times), sensors, 7), "<f4")
    values[:, :6, :3] = forward_left_up(recording)
    return header + values.tobytes()


def mview(path, names, rate, signals):
    entries = [
        ("AUDIO", 22050, np.zeros((100, 1))),
        *((name, rate, at) for name, at in zip(names, signals, strict=True)),
    ]
    savemat(path, {"take": np.array([entries], [("NAME", "O"), ("SRATE", "O"), ("SIGNAL", "O")])})
    return path


def table(recording, names=None, separator=",", scale=1):
    header = ["time", *(f"{coil}_{axis}" for coil in names or recording.coils for axis in "xyz")]
    rows = np.column_stack([recording.times, scale * recording.positions.reshape(len(recording.times), -1)])
    return "\n".join(separator.join(map(str, row)) for row in [header, *rows.round(5)]) + "\n"


def put(path, content):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def assert_same(read, recording, axes=slice(None)):
    assert_allclose(read.times, recording.times, atol=1e-5)
    assert_allclose(read.select(recording.coils)[..., axes], recording.positions[..., axes], atol=6e-3)


@pytest.mark.parametrize("form", [{}, {"order": "10"}, {"breaks": False}, {"text": True}])
def test_mngu0_tracks_are_read_in_every_form(tmp_path, mouthful, form):
    read = read_ema(put(tmp_path / "a.ema", mngu0(mouthful(), **form)))
    assert read.coils == mouthful().coils
    assert_same(read, mouthful())


def test_a_written_track_reads_back_with_its_dropouts(tmp_path, mouthful):
    recording = mouthful()
    recording.positions[5:9, 1] = np.nan
    write_est(tmp_path / "a.ema", recording)
    assert_same(read_ema(tmp_path / "a.ema"), recording)


def test_mocha_is_flat_in_hundredths_of_a_millimetre(tmp_path, mouthful):
    recording = mouthful(500)
    order = (
        "ui_x li_x ul_x ll_x tt_x ui_y li_y ul_y ll_y tt_y tb_x td_x v_x **** bn_x tb_y td_y v_y **** bn_y"
    )
    values = np.zeros((500, 20))
    values[:, [12, 17]] = 5500, 800
    for coil, track in zip(
        ("tt", "tb", "td", "li", "ul", "ll"), recording.positions.swapaxes(0, 1), strict=True
    ):
        values[:, [order.split().index(f"{coil}_{axis}") for axis in "xy"]] = 100 * track[:, 1:]
    read = read_ema(put(tmp_path / "fsew0_001.ema", est(order.split(), recording.times, values) + b"\n"))
    assert_same(read, recording, slice(1, 3))
    assert not np.nan_to_num(read.positions[..., 0]).any()
    assert_allclose(read.select(("velum", "ref"))[0], [[0, 55, 8], [0, 0, 0]])


def test_usc_timit_has_y_up(tmp_path, mouthful):
    recording = mouthful(100.08)
    signals = (recording.positions[..., [1, 2, 0]] * [-1, 1, -1]).swapaxes(0, 1)
    assert_same(
        read_ema(mview(tmp_path / "a.mat", ("TT", "TB", "TD", "JAW", "UL", "LL"), 100.08, signals)), recording
    )


def test_haskins_axes_are_recognised_without_the_angles(tmp_path, mouthful):
    path = mview(tmp_path / "a.MAT", HASKINS, 200, forward_left_up(mouthful()).swapaxes(0, 1))
    assert_same(read_ema(path), mouthful())


def test_real_hprc_comes_with_sound_and_labels(data):
    path = data / "ema/hprc/F01_B01_S01_R01_N.mat"
    read = read_ema(path)
    rear = next(
        entry["SIGNAL"] for entry in loadmat(path, simplify_cells=True)[path.stem] if entry["NAME"] == "TR"
    )
    assert_allclose(read.select(("T3",))[:, 0], rear[:, [1, 0, 2]] * [1, -1, 1])
    assert (read.text, read.sample_rate) == ("The birch canoe slid on the smooth planks.", 44100)
    assert [phone.label for phone in read.phones[:3]] == ["sp", "DH", "AH0"]
    assert len(read.audio) / 44100 == pytest.approx(read.times[-1], abs=0.02)


@pytest.mark.parametrize(
    ("sensors", "rate", "header"),
    [
        (12, 200, b""),
        (
            16,
            250,
            b"AG50xDATA_V003\n00000128\nNumberOfChannels=16\nSamplingFrequencyHz=250\n".ljust(128, b"\0"),
        ),
    ],
)
def test_carstens_sensors_get_roles_by_number(tmp_path, mouthful, sensors, rate, header):
    read = read_ema(put(tmp_path / "0023.pos", carstens(mouthful(rate), sensors, header)), coils=NUMBERED)
    assert_same(read, mouthful(rate))
    assert np.isnan(read.positions[:, 6:]).all()


@pytest.mark.parametrize(
    ("name", "values"),
    [("ag500.pos", "ag500"), ("ag501.pos", "ag501"), ("esttrack.bin", "ag500"), ("esttrack.txt", "ag500")],
)
def test_another_tools_files_give_the_values_it_lists(data, name, values):
    folder = data / "ema/synthetic-formats"
    listed = np.loadtxt(folder / f"{values}.txt", skiprows=1).reshape(10, -1, 7)
    assert_allclose(forward_left_up(read_ema(folder / name)), listed[..., :3])


def test_real_ndi_wave_keeps_only_samples_that_are_ok(data):
    read = read_ema(data / "ema/ndi-wave/human_test_with_6dref_000.tsv")
    assert read.positions.shape == (2001, 15, 3)
    assert read.times[0] == 0.004996
    assert_allclose(read.positions[0, [3, 8]], [[-0.155, 0.636, 17.322], [-21.413, 132.384, -72.818]])
    assert np.isnan(read.positions[..., 0]).sum(axis=0)[[0, 3, 4, 9]].tolist() == [2001, 0, 2001, 21]


@pytest.mark.parametrize(
    ("lost", "seen"), [("Tool Missing", "OK"), ("55.000000",) * 2, ("119,000", "55,000")]
)
def test_ndi_waves_second_dialect_skips_sensor_numbers(tmp_path, mouthful, lost, seen):
    recording, numbers = mouthful(100), (1, 2, 4, 5, 7, 9)
    recording.positions[:3, 1] = np.nan
    header = ["AudioTime[s]", "MeasId", "WavId"]
    for n in numbers:
        header += [f"Sensor {n} Id", f"Sensor {n} Status", "X[mm]", "Y[mm]", "Z[mm]", "Q0", "Qx", "Qy", "Qz"]
    rows = [header]
    for time, frame in zip(recording.times, recording.positions, strict=True):
        cells = [
            [n, lost, *[""] * 7] if np.isnan(at[0]) else [n, seen, *at, 1, 0, 0, 0]
            for n, at in zip(numbers, frame, strict=True)
        ]
        rows.append([time, 7, 0, *(cell for sensor in cells for cell in sensor)])
    path = put(tmp_path / "a.tsv", "".join("\t".join(map(str, row)) + "\n" for row in rows))
    read = read_ema(path, coils=dict(zip(recording.coils, numbers, strict=True)))
    assert_same(read, recording)
    assert not read.upright
    with pytest.raises(InputError, match="no coil 3, only 1, 2, 4"):
        read_ema(path, coils="T1=3")


def test_microbeam_pellets_start_untracked(tmp_path, mouthful):
    recording = mouthful(1e6 / 6866)
    flat = recording.positions[:, [4, 5, 0, 1, 2, 2, 3, 3], 1:] * [-1000, 1000]
    flat[:, 5, 0] -= 12_000
    flat[:4], recording.positions[:4] = 1_000_000, np.nan
    np.savetxt(
        tmp_path / "tp001.txy",
        np.column_stack([recording.times * 1e6, flat.reshape(len(flat), -1)]),
        "%.0f",
        "\t",
    )
    read = read_ema(tmp_path / "tp001.txy")
    assert_same(read, recording, slice(1, 3))
    assert "T4" in read.coils


SAVED_BY = {
    "excel": lambda text: (
        "\ufeffsep=;\r\n" + text.replace(",", ";").replace(".", ",").replace("\n", "\r\n") + ";;;\r\n"
    ),
    "pandas": lambda text: "".join(
        f"{at - 1 if at else ''},{line}\n" for at, line in enumerate(text.splitlines())
    ),
    "r": lambda text: "".join(
        f'"{at}" ' * (at > 0) + line.replace(",", " ") + "\n" for at, line in enumerate(text.splitlines())
    ),
    "numpy": lambda text: "# " + text.replace(",", " "),
    "titled": lambda text: (
        "Speaker 3, day 2\n\n"
        + text.replace("time", "Time (s)")
        .replace("_x", " X [mm]")
        .replace("_y", " Y [mm]")
        .replace("_z", " Z [mm]")
    ),
    "unicode": lambda text: text.replace(",", "\t").encode("utf-16"),
}


@pytest.mark.parametrize("saver", SAVED_BY)
def test_tables_read_alike_however_they_were_saved(tmp_path, mouthful, saver):
    assert_same(read_ema(put(tmp_path / "é a.CSV", SAVED_BY[saver](table(mouthful())))), mouthful())


@pytest.mark.parametrize("placeholder", [0, -1, -999, 9999])
@pytest.mark.parametrize("name", ["a.csv", "a.mat"])
def test_a_placeholder_in_every_coordinate_is_a_dropout(tmp_path, mouthful, name, placeholder):
    recording = mouthful()
    signals = forward_left_up(recording)
    signals[20:150, 0] = recording.positions[20:150, 0] = placeholder
    put(tmp_path / "a.csv", table(recording))
    mview(tmp_path / "a.mat", HASKINS, 200, signals.swapaxes(0, 1))
    recording.positions[20:150, 0] = np.nan
    assert_same(read_ema(tmp_path / name), recording)


def test_a_column_of_trials_called_t_is_not_the_time(tmp_path, mouthful):
    text = "".join(f"{7 if at else 'T'},{line}\n" for at, line in enumerate(table(mouthful()).splitlines()))
    assert_same(read_ema(put(tmp_path / "a.csv", text)), mouthful())


def test_wrong_units_are_refused_with_the_right_ones(tmp_path, mouthful):
    path = put(tmp_path / "a.csv", table(mouthful(), scale=0.1))
    with pytest.raises(InputError, match=r"a\.csv.*cannot be a human mouth.*: cm would fit"):
        read_ema(path)
    assert_same(read_ema(path, units="cm"), mouthful())


@pytest.mark.parametrize(
    "axes", ["forward,left,up", "back,up,left", "right,back,down", "up,back,right", "right,forward,up"]
)
def test_wrong_axes_are_refused_with_the_right_ones(tmp_path, mouthful, axes):
    vectors = {
        "left": (1, 0, 0),
        "right": (-1, 0, 0),
        "back": (0, 1, 0),
        "forward": (0, -1, 0),
        "up": (0, 0, 1),
        "down": (0, 0, -1),
    }
    turned = mouthful()
    turned.positions[:] = turned.positions @ np.transpose([vectors[word] for word in axes.split(",")])
    path = put(tmp_path / "a.csv", table(turned))
    with pytest.raises(InputError, match=f"cannot be a human mouth.*: {axes} would fit"):
        read_ema(path)
    assert_same(read_ema(path, axes=axes), mouthful())


def test_a_tongue_alone_shows_which_way_is_up(tmp_path, mouthful):
    tongue = replace(mouthful(), coils=("T1", "T2", "T3"), positions=mouthful().positions[:, :3] * [1, 1, -1])
    with pytest.raises(InputError, match="upside down"):
        read_ema(put(tmp_path / "a.csv", table(tongue)))


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("a.ema", lambda r: mngu0(r)[:-400], "truncated: 197 of 200 frames"),
        ("a.ema", lambda r: mngu0(r)[:200], "truncated"),
        (
            "a.ema",
            lambda r: mngu0(r).replace(b"NumFrames 200", b"NumFrames 1000000000"),
            "of 1000000000 frames",
        ),
        ("a.ema", lambda r: b"RIFF" + bytes(99), "not an EST track"),
        ("mngu0_s1_ema_norm.ema", mngu0, "ema_basic"),
        ("a.pos", lambda r: carstens(r, 12)[:-10], "truncated"),
        ("a.pos", lambda r: b"The/DT cat/NN " * 240, "not a Carstens"),
        ("a.mat", lambda r: b"MATLAB 5.0" + bytes(300), "not a MATLAB file|not an MVIEW"),
        ("a.csv", lambda r: table(r)[:-60], "truncated: line 201"),
        ("a.csv", lambda r: table(r).replace("\n0.5,", "\nabc,"), "line 102, column time: 'abc'"),
        ("a.csv", lambda r: table(r).replace("\n0.5,", "\n0.1,"), "times do not rise"),
        ("a.csv", lambda r: table(r).replace("time", "frame"), "no column called time"),
        ("a.csv", lambda r: table(r).replace("T2_z", "T2_q"), "T2 has no z"),
        ("a.csv", lambda r: table(r).replace("\n0.5,", "\n#DIV/0!,"), "line 102"),
        ("a.csv", lambda r: "", "empty"),
        ("a.csv", lambda r: table(r, scale=0), "no coil has a position"),
        ("a.csv", lambda r: table(r).replace("T1_x", "audio_time"), "time and audio_time give different"),
        ("a.csv", lambda r: table(r).replace("_z", "_z (cm)").replace("_y", "_y (mm)"), "mm and cm"),
        ("a.wav", lambda r: b"RIFF", "not an EMA file"),
    ],
)
def test_a_damaged_or_foreign_file_names_itself_and_the_cause(tmp_path, mouthful, name, damage, cause):
    with pytest.raises(InputError, match=f"{name}.*({cause})"):
        read_ema(put(tmp_path / name, damage(mouthful())))


@settings(derandomize=True, max_examples=120, deadline=None, suppress_health_check=list(HealthCheck))
@given(
    st.sampled_from([".ema", ".pos", ".csv", ".mat"]),
    st.integers(0, 1500),
    st.binary(max_size=6),
    st.integers(0, 40),
)
def test_any_damage_gives_a_recording_or_a_message(tmp_path, mouthful, suffix, at, junk, cut):
    recording, path = mouthful(seconds=0.03), tmp_path / f"a{suffix}"
    whole = {
        ".ema": lambda: mngu0(recording),
        ".pos": lambda: carstens(recording, 12),
        ".csv": lambda: table(recording).encode(),
        ".mat": lambda: mview(path, HASKINS, 200, forward_left_up(recording).swapaxes(0, 1)).read_bytes(),
    }[suffix]()
    try:
        read = read_ema(put(path, whole[:at] + junk + whole[at + cut :]))
    except InputError as error:
        assert str(path) in str(error)
    else:
        assert read.positions.shape == (len(read.times), len(read.coils), 3)
