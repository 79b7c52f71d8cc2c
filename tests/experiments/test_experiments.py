import json

import numpy as np
import pytest

from articulatory.core.errors import InputError
from articulatory.core.phones import phone_class
from synth.evaluation.measures import overview, thesis_summary
from synth.experiments import published
from synth.experiments.design import TITLES
from synth.experiments.report import write_results
from synth.experiments.run import run_experiments
from synth.training.run import train

SENTENCES = [
    f"{start} {end}."
    for start in ("Keep", "Take", "The kid took", "Get")
    for end in ("the good cat", "a deep look", "it", "a dog to talk")
]


@pytest.fixture(scope="module")
def recipe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("recipe")
    (folder / "sentences.txt").write_text("\n".join(SENTENCES))
    (folder / "recipe.toml").write_text(
        'base = "demo"\n[simulation]\nsentences = "sentences.txt"\n[split]\ntest = 3'
    )
    return folder / "recipe.toml"


@pytest.fixture(scope="module")
def out(recipe, tmp_path_factory):
    out = tmp_path_factory.mktemp("experiments")
    run_experiments(recipe, None, out, systems=["hmm"], jobs=1)
    for suffix in ("json", "md"):  # some tests run into the same folder again
        (out / f"experiments.{suffix}").rename(out / f"first.{suffix}")
    return out


@pytest.fixture(scope="module")
def results(out):
    return json.loads((out / "first.json").read_text()) | {"text": (out / "first.md").read_text("utf-8")}


def test_each_table_has_the_measures_of_its_streams(results):
    measures = {
        table: set(overview(systems["hmm"]["scores"])) for table, systems in results["tables"].items()
    }
    tongue = {"duration_rmse_ms", "T1_mm", "T2_mm", "T3_mm", "T4_mm", "TL_mm", "TR_mm"}
    tongue |= {"duration_correlation", "sagittal_rmse_mm", "sagittal_r"}
    assert measures["6.5"] == measures["6.6"] == measures["6.7"] == tongue
    assert measures["6.4"] == tongue | {"jaw_mm", "upperlip_mm", "lowerlip_mm"}
    assert "mcd_db" in measures["6.2"] and "T1_mm" not in measures["6.2"]
    assert measures["6.3"] == measures["6.2"] | measures["6.4"]


def test_every_experiment_predicts_the_tongue_better_than_its_mean_position(results, out):
    observed = np.concatenate([np.load(path)["T1"] for path in out.glob("stages/register/*.npz")])
    unmoving = np.nanmean(np.linalg.norm(observed - np.nanmean(observed, axis=0), axis=1))
    for table in ("6.3", "6.4", "6.5", "6.6", "6.7"):
        assert results["tables"][table]["hmm"]["scores"]["T1_mm"]["mean"] < 0.7 * unmoving


def test_simulated_coils_are_marked_and_never_set_beside_the_thesis(results, out):
    assert "## Table 6.6: tongue pose (simulated coils)" in results["text"]
    assert "published" not in results["text"]
    assert (out / "figure-6.8.png").read_bytes().startswith(b"\x89PNG")


def test_train_shares_the_features_and_the_model_and_reports_the_same_scores(recipe, out, results):
    metrics = train(recipe, None, out, changes=["model=hmm", "motion.train=false"], jobs=1)
    assert not {"features", "voice-model"} & json.loads((out / "metrics.json").read_text())["seconds"].keys()
    for name, figures in results["tables"]["6.2"]["hmm"]["scores"].items():
        assert figures["mean"] == pytest.approx(metrics["voice"][name]["mean"])


def test_another_system_is_added_without_redoing_anything(recipe, out, cli):
    def stages():
        return {path: path.stat().st_mtime_ns for path in out.glob("stages/*/*") if path.suffix != ".sum"}

    before = stages()
    options = ("--tables", "6.5", "--systems", "HMM, network", "--set", "epochs=1", "--set", "width=8")
    status, printed, _ = cli("experiments", recipe, "--out", out, "--jobs", 1, *options)
    assert status == 0
    assert "| measure | HMM | default network |" in printed
    assert "paired by utterance, the HMM " in printed  # which is ahead of a network after one epoch
    new = sorted(path.parent.name for path, _ in stages().items() - before.items())
    assert new == ["experiment-scores", "motion-model"]


def test_the_published_figures_stand_beside_the_matching_system(results, tmp_path):
    text = write_results(tmp_path, results | {"thesis": True, "simulated": False})
    table = text[text.index("## Table 6.5") : text.index("## Table 6.6")]
    assert "| measure | HMM | published HMM |" in table
    assert next(line for line in table.splitlines() if "T1" in line).endswith("| 2.25 ± 0.01 (1.56) |")


def test_thesis_is_refused_for_what_is_not_mngu0(recipe, out, tmp_path):
    with pytest.raises(InputError, match="only for the real mngu0"):
        run_experiments(recipe, None, tmp_path, thesis=True)
    with pytest.raises(InputError, match="split sizes"):
        run_experiments("mngu0", tmp_path, tmp_path, changes=["split.test=5"], thesis=True)
    (corpus,) = out.glob("stages/simulate/*/")
    with pytest.raises(InputError, match="1354 utterances"):
        run_experiments("mngu0", corpus, tmp_path, thesis=True, jobs=1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--tables", "6.9"], "choose among 6.2"),
        (["--systems", "lstm"], "choose among hmm"),
        (["--set", "motion.train=false"], "need a corpus with EMA"),
        (["--set", "voice.train=false", "--tables", "6.2"], "without audio"),
        (["--set", "split.test=0", "--tables", "6.2"], "left for the test"),
    ],
)
def test_what_cannot_be_run_is_an_error(recipe, out, cli, options, cause):
    status, _, error = cli("experiments", recipe, "--out", out, "--jobs", 1, *options)
    assert status == 1 and cause in error


@pytest.mark.parametrize("system", ["hmm", "dnn"])
def test_the_thesis_averages_give_its_own_intervals(system):
    """From 152 values with a published deviation; this also checks the copied figures."""
    spread = np.resize([1.0, -1.0], published.TEST)
    spread /= spread.std(ddof=1)
    for table in TITLES:
        for measure, figures in published.published(table, system).items():
            if not measure.endswith("_mm"):
                values = (figures["mean"] + figures["sd"] * spread) ** (2 if "rmse" in measure else 1)
                assert thesis_summary(measure, list(values[:, None])) == pytest.approx(figures, abs=0.04)


def test_thesis_mcd_is_a_root_mean_square_and_distances_are_pooled():
    utterances = [np.array([3.0, 4, 0, 0]), np.array([1.0])]
    assert thesis_summary("mcd_db", utterances)["mean"] == pytest.approx((2.5 + 1) / 2)
    assert thesis_summary("f0_rmse_hz", utterances)["mean"] == pytest.approx((1.75**0.5 + 1) / 2)
    assert thesis_summary("T1_mm", utterances)["mean"] == pytest.approx(8 / 5)


def test_phone_classes_are_those_of_the_thesis():
    classes = [phone_class(label) for label in ("", "tʃ", "ð", "ŋ", "ɡ", "m", "aɪ")]
    assert classes == ["pause", "coronal", "coronal", "dorsal", "dorsal", "other", "other"]
