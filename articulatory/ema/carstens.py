"""Position files of the Carstens AG500 and AG501."""

import re
from pathlib import Path

import numpy as np

from articulatory.ema.recording import Recording, Source

MAGIC = b"AG50xDATA"
VALUES = 7  # per sensor: x, y, z, phi, theta, rms, extra
AG500 = (0, 12, 200.0)  # no header: its length, sensors, sample rate
LARGEST = 1e6  # no position or angle comes near; text and sound, read as floats, go far beyond


def read_carstens(path: Path) -> Source:
    data = path.read_bytes()
    start, sensors, rate = _header(data) if data.startswith(MAGIC) else AG500
    frames, spare = divmod(len(data) - start, 4 * VALUES * sensors)
    if spare or frames < 1:
        raise ValueError(f"it is truncated, or not a Carstens file: no whole frames of {sensors} sensors")
    values = np.frombuffer(data, "<f4", offset=start).reshape(frames, sensors, VALUES)
    sizes = np.abs(values[..., :5])
    if ((sizes > LARGEST) | ((sizes > 0) & (sizes < 1e-20))).mean() > 0.02:
        raise ValueError("it is not a Carstens position file: its values are no positions and angles")
    positions = values[..., :3].astype(float)
    positions[(positions == 0).all(axis=2)] = np.nan
    coils = tuple(str(sensor + 1) for sensor in range(sensors))
    return Source(Recording(coils, np.arange(frames) / rate, positions), "mm", ("forward,left,up",))


def _header(data: bytes) -> tuple[int, int, float]:
    length = re.match(MAGIC + rb"\S*\s+(\d{1,9})\s", data)
    header = data[: int(length[1])] if length else b""
    sensors = re.search(rb"NumberOfChannels=0*([1-9]\d*)", header)
    rate = re.search(rb"SamplingFrequencyHz=0*([1-9]\d*\.?\d*)", header)
    if not (length and sensors and rate):
        raise ValueError("its header lacks its length, NumberOfChannels or SamplingFrequencyHz")
    return int(length[1]), int(sensors[1]), float(rate[1])
