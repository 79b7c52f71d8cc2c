import numpy as np
import pytest
from scipy.stats import pearsonr

from articulatory.core.timeline import Phone, Timeline
from synth.evaluation.assessment import Assessment
from synth.evaluation.baselines import Means, centred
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
    assert scores["T1_mm"] == pytest.approx(
        {"mean": 4, "sd": 8**0.5, "ci": 12.7062 * 2}, rel=1e-4
    )  # t for 1 df


def utterance(a, i):
    """Two frames of each vowel, with the tongue tip at these heights."""
    timeline = Timeline((Phone("ɑ"), Phone("i")))
    coil = np.outer([a, a, i, i], [0, 0, 1.0])
    return timeline, Example(segmental_context(timeline), np.array([2, 2]), {"T1": coil})


def test_each_recorded_axis_has_its_rmse_and_r():
    guess = np.outer([0, 1, 1, 3], [1, 1, 1.0])
    result = score(lambda *_: ({"T1": guess}, None), [utterance(0, 2), utterance(0, 4)])
    means = {name: figures["mean"] for name, figures in result["scores"].items()}
    assert set(means) == {"T1_mm", "T1_z_rmse_mm", "T1_z_r", "sagittal_rmse_mm", "sagittal_r"}
    assert means["T1_z_rmse_mm"] == means["sagittal_rmse_mm"] == pytest.approx((14 / 8) ** 0.5)
    assert means["T1_z_r"] == pytest.approx(pearsonr([0, 0, 2, 2], guess[:, 2])[0])
    assert [each["T1_z_rmse_mm"] for each in result["utterances"]] == pytest.approx([0.75**0.5, 2.75**0.5])


def test_a_baseline_never_sees_the_utterance_that_it_predicts():
    corpus = [utterance(0, 10), utterance(2, 12), utterance(100, 100)]

    def heights(system):
        return system(*corpus[2])[0]["T1"][:, 2].tolist()

    for references, leave_out in ((corpus[:2], False), (corpus, True)):
        means = Means(references, leave_out=leave_out)
        assert heights(means.system(by_phone=True)) == [1, 1, 11, 11]
        assert heights(means.system(by_phone=False)) == [6] * 4
        moved = centred(lambda *_: (utterance(50, 52)[1].streams, None), references, leave_out=leave_out)
        assert heights(moved) == [5, 5, 7, 7]


@pytest.mark.parametrize(
    ("own", "outcome"),
    [([1, 5, 9], "beats"), ([3, 7, 11], "is worse than"), ([0, 8, 9], "cannot be told from")],
)
def test_the_verdict_compares_utterance_by_utterance(own, outcome):
    def result(values):
        rows = [{"mcd_db": value} for value in values]
        return {"scores": {"mcd_db": {"mean": np.mean(values)}}, "utterances": rows}

    systems = {"model": result(own), "phone_mean": result([2, 6.1, 10]), "mean": result([20, 20, 20])}
    sentence, good = Assessment("voice", dict.fromkeys("abc", ""), systems).verdict()
    assert f"{outcome} its best baseline, each phone's mean" in sentence and good == (outcome == "beats")
