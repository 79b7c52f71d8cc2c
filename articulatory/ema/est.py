"""Edinburgh Speech Tools tracks: mngu0 and MOCHA-TIMIT."""

import re
from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.files import PathLike, replacing
from articulatory.ema.recording import Recording, Source, in_three_axes, position_channels

MAGIC = b"EST_File"
NORMALIZED = (
    "it belongs to mngu0's ema_norm package, which is z-scored and trimmed. Use the ema_basic package"
)


def is_normalized(path: Path) -> bool:
    return any("ema_norm" in part.lower() for part in path.absolute().parts[-3:])


def read_est(path: Path) -> Source:
    if is_normalized(path):
        raise ValueError(NORMALIZED)
    head, *body = re.split(rb"EST_Header_End[ \t]*\r?\n", path.read_bytes(), maxsplit=1)
    if not body:
        raise ValueError("it is truncated: the header has no EST_Header_End")
    header = dict(re.findall(r"^\W*(\w+)[ \t]+(.*?)\s*$", head.decode("latin-1"), re.M))
    if header.get("EST_File", "Track") != "Track":
        raise ValueError(f"it is an EST {header['EST_File']}, not a track")
    times, channels = _frames(header, body[0])
    names = [header.get(f"Channel_{channel}", "") for channel in range(channels.shape[1])]
    coils = position_channels(names)
    positions = channels[:, list(coils.values())]
    recording = Recording(tuple(coils), times, in_three_axes(positions))
    if any(name.endswith("_py") for name in names):
        return Source(recording, "cm", ("left,back,up",))
    if positions.shape[2] == 2:
        return Source(recording, "0.01mm", ("back,up",))
    if all(re.fullmatch(r"Ch\d+", coil) for coil in coils):  # converted from a Carstens file
        return Source(recording, "mm", ("forward,left,up",))
    return Source(recording, "mm", ("left,back,up",))


def _frames(header: dict[str, str], body: bytes) -> tuple[Floats, Floats]:
    """Times and (frames, channels) values, NaN in the frames that are marked absent."""
    for key in ("NumFrames", "NumChannels"):
        if not header.get(key, "").isdecimal():
            raise ValueError(f"its header gives no {key}")
    frames, channels = int(header["NumFrames"]), int(header["NumChannels"])
    breaks = header.get("BreaksPresent", "false").lower() == "true"
    width = 1 + breaks + channels
    if header.get("DataType", "ascii") == "ascii":
        values, spare = np.array(body.split(), float), 0
    else:
        kind = ">f4" if header.get("ByteOrder") == "10" else "<f4"
        values, spare = np.frombuffer(body, kind, len(body) // 4), 1
    if len(values) < frames * width:
        raise ValueError(f"it is truncated: {len(values) // width} of {frames} frames are there")
    if len(values) > frames * width + spare:
        raise ValueError(
            f"it holds more than the {frames} frames of {channels} channels that its header gives"
        )
    if not frames:
        raise ValueError("it holds no frames")
    table = values[: frames * width].reshape(frames, width).astype(float)
    if breaks:
        table[table[:, 1] == 0, 2:] = np.nan
    return table[:, 0].round(6), table[:, 1 + breaks :]


def write_est(path: PathLike, recording: Recording) -> None:
    """Write a binary track as mngu0 has them: in cm, with channels such as T1_px."""
    frames = len(recording.times)
    names = [f"{coil}_p{axis}" for coil in recording.coils for axis in "xyz"]
    header = (
        f"EST_File Track\nDataType binary\nByteOrder 01\nNumFrames {frames}\nNumChannels {len(names)}\n"
        "EqualSpace 1\nBreaksPresent true\n"
        + "".join(f"Channel_{channel} {name}\n" for channel, name in enumerate(names))
        + "EST_Header_End\n"
    )
    body = np.column_stack([recording.times, np.ones(frames), recording.positions.reshape(frames, -1) / 10])
    with replacing(path) as draft:
        draft.write_bytes(header.encode() + body.astype("<f4").tobytes())
