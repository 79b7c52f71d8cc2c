import numpy as np
import pytest

from articulatory.core.timeline import Phone, Timeline
from synth.evaluation.measures import acoustic_errors, summary
from synth.evaluation.scoring import score
from synth.models.context import segmental_context
from synth.models.interface import Example


def frames(f0, voicing, c1):
    spectrum = np.zeros((4, 59))
    spectrum[:, 0] = c1
    columns = {"log_f0": np.log(f0), "voicing": voicing, "aperiodicity": np.zeros(4)}
    return {name: np.array(values, float)[:, None] for name, values in columns.items()} | {
        "spectrum": spectrum
    }


def test_acoustic_measures_on_a_case_worked_by_hand():
    natural = frames([100, 100, 100, 100], [1, 1, 0, 1], 0)
    generated = frames([200, 200, 900, 900], [0.9, 0.8, 0.7, 0], [1, 1, 1, 50])
    errors = acoustic_errors(natural, generated, np.array([True, True, True, False]))
    means = {name: summary(name, [values])["mean"] for name, values in errors.items()}
    assert means["mcd_db"] == pytest.approx(6.1419, abs=1e-4)
    assert (means["f0_rmse_hz"], means["f0_rmse_cents"]) == pytest.approx((100, 1200))
    assert means["voicing_error_percent"] == pytest.approx(100 / 3)


def test_the_mean_is_over_frames_and_the_spread_over_utterances():
    def reference(offsets):
        """Then a pause, in which the coil is far off."""
        timeline = Timeline((Phone("t"), Phone("")))
        coil = np.array([*offsets, [50, 0, 0]], float)
        return timeline, Example(segmental_context(timeline), np.array([len(offsets), 1]), {"T1": coil})

    test = map(reference, ([[0, 3, 4]] * 3 + [[np.nan] * 3], [[1, 0, 0]]))
    scores = score(lambda timeline, example: ({"T1": np.zeros((9, 3))}, None), test)["scores"]
    assert scores["T1_mm"] == pytest.approx({"mean": 4, "sd": 8**0.5, "ci": 1.96 * 2})
