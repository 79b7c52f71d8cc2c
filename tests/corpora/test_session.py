import numpy as np
from scipy.spatial.transform import Rotation

from synth.corpora.corpus import CorpusSettings, load_coils
from synth.corpora.pairing import Utterance
from tests.corpora import native

SKULL = np.array([[0, -5, 60], [65, 85, 15], [-65, 85, 15]])


def test_recordings_with_the_head_in_different_places_come_out_in_one_frame(tmp_path):
    (take,) = native.takes(1)
    frames = len(take.positions)
    still = np.concatenate([take.positions, np.tile(SKULL, (frames, 1, 1))], axis=1)
    header = "time," + ",".join(f"{coil}_{axis}" for coil in (*native.COILS, "a", "b", "c") for axis in "xyz")
    for number in (2, 3):
        nod = Rotation.from_rotvec(np.outer(number + np.sin(np.arange(frames) / 60) / 10, [0.6, 0.1, 0.2]))
        moved = still @ nod.as_matrix() + 50 * number
        table = np.column_stack([np.arange(frames) / 200, moved.reshape(frames, -1)])
        np.savetxt(tmp_path / f"take{number}.csv", table, "%.3f", ",", header=header, comments="")
    native.put(tmp_path / "take1.csv", "damaged")
    corpus = CorpusSettings(reference=("a", "b", "c"))
    second, third = (
        load_coils(Utterance("take", ema=tmp_path / f"take{number}.csv"), corpus).select(native.COILS)
        for number in (2, 3)
    )
    assert np.abs(second - third).max() < 0.05
    assert np.corrcoef(second[:, 0, 2], take.positions[:, 0, 2])[0, 1] > 0.95
