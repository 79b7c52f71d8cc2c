"""Rebuilds the built-in acoustic model from the files that pocketsphinx 5 installs.

pip install pocketsphinx
python -m synth.alignment.convert_model
"""

from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats, Ints
from articulatory.core.files import write_arrays
from synth.alignment.acoustic_model import GAUSSIANS, MODEL, POSITIONS, STATES, STEPS, STREAMS
from synth.alignment.mfcc import CEPSTRA

WEIGHT_UNIT = 1024 * np.log(1.0001)  # nats, of the bytes in `sendump`
COLLAPSED = 1.0  # a Gaussian with a variance below this was fitted to digital silence


def convert(folder: Path) -> dict[str, Ints]:
    units, context_free, triphones = _definition((folder / "mdef").read_bytes())
    owner = np.zeros(triphones.max() + 1, int)
    owner[triphones] = np.arange(len(units))[:, None, None, None, None]
    owner[context_free] = np.arange(len(units))[:, None]
    # Senones are renumbered unit by unit. The context-free ones have the lowest numbers, and stay first.
    order = np.argsort(owner, kind="stable")
    firsts = np.searchsorted(owner[order], np.arange(len(units) + 1))
    within_unit = np.argsort(order) - firsts[owner]

    shape = (len(units), STREAMS, GAUSSIANS, CEPSTRA)
    means, variances = (_numbers(folder / name, shape) for name in ("means", "variances"))
    costs = np.fromfile(folder / "sendump", np.uint8)[-STREAMS * GAUSSIANS * len(owner) :]
    costs = costs.reshape(STREAMS, GAUSSIANS, -1).transpose(0, 2, 1)[:, order] * WEIGHT_UNIT
    counts = _numbers(folder / "transition_matrices", (len(units), STATES, STATES + 1))
    collapsed = variances.min(axis=3, keepdims=True) < COLLAPSED
    return {
        "units": np.array(units),
        "firsts": firsts,
        "triphones": within_unit[triphones].astype(np.uint16).transpose(4, 0, 1, 2, 3).copy(),
        "staying": (counts.diagonal(axis1=1, axis2=2) / counts.sum(axis=2)).astype(np.float32),
        "means": np.rint(np.where(collapsed, 127, means / STEPS["means"])).astype(np.int8),
        "variances": np.rint(np.log(variances.clip(COLLAPSED)) / STEPS["variances"]).astype(np.uint8),
        "weights": np.rint(costs / STEPS["weights"]).astype(np.uint8),
    }


def _numbers(path: Path, shape: tuple[int, ...]) -> Floats:
    """They end the file, but for a checksum."""
    return np.frombuffer(path.read_bytes()[-4 * (np.prod(shape) + 1) : -4], "<f4").reshape(shape)


def _definition(data: bytes) -> tuple[list[str], Ints, Ints]:
    """The units, their (units, STATES) senones, and those for (units, POSITIONS, left, right, STATES)."""
    start = 12 + int.from_bytes(data[8:12], "little")
    count, phones, *_, sequences = np.frombuffer(data, "<i4", 7, start).tolist()
    units = [name.decode() for name in data[start + 40 :].split(b"\0", count)[:count]]
    end = len(data) - 2 * STATES * sequences
    senones = np.frombuffer(data, "<i2", offset=end).reshape(-1, STATES)
    record = np.dtype([("sequence", "<i4"), ("transitions", "<i4"), ("context", "u1", 4)])
    records = np.frombuffer(data, record, phones, end - 4 - phones * record.itemsize)
    position, unit, left, right = records["context"][count:].T
    table = np.full((count, POSITIONS, count, count), -1)
    table[unit, position, left, right] = records["sequence"][count:]
    # A triphone that the model lacks takes that of another position in the word, or else has no context.
    context_free = records["sequence"][:count]
    for other in [*np.split(table.copy(), POSITIONS, axis=1), context_free[:, None, None, None]]:
        table = np.where(table < 0, other, table)
    return units, senones[context_free], senones[table]


if __name__ == "__main__":
    from pocketsphinx import get_model_path

    write_arrays(MODEL, convert(Path(get_model_path("en-us/en-us"))), compressed=True)
