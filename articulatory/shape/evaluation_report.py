"""A shape model's evaluation as a page of plots (thesis, figures 4.15 and 4.17) or as JSON."""

import json
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from articulatory.core.arrays import Floats
from articulatory.core.files import write_text
from articulatory.core.report import Report
from articulatory.shape.evaluation import Evaluation

HEADER = ("mode", "weights", "variance (%)", "generalisation (mm)", "specificity (mm)")


def rows(evaluation: Evaluation) -> list[tuple[str, int, float, float, float]]:
    table = []
    for mode, shares in evaluation.compactness.items():
        unseen = np.r_[
            evaluation.generalisation[mode][:, 0], np.nan
        ]  # one sample fewer gives one weight fewer
        for index, share in enumerate(shares):
            table.append(
                (mode, index + 1, 100 * share, unseen[index], evaluation.specificity[mode][index, 0])
            )
    return table


def describe_data(evaluation: Evaluation) -> str:
    speakers, phones, imputed = evaluation.speakers, evaluation.phones, evaluation.imputed
    which = f" ({', '.join(imputed)}), which help to build each model but are never a target" * bool(imputed)
    return (
        f"Speakers: {len(speakers)}. Phones: {len(phones)} ({' '.join(phones)})."
        f" Meshes: {len(speakers) * len(phones) - len(imputed)} given and {len(imputed)} imputed{which}."
    )


def save_evaluation(evaluation: Evaluation, title: str, path: Path) -> None:
    if path.suffix.lower() == ".json":
        write_text(path, json.dumps(vars(evaluation), indent=1, default=np.ndarray.tolist))
        return
    fixed = " and ".join(f"{size} {mode}" for mode, size in evaluation.fixed_sizes.items())
    report = Report(f"Shape models of {title}").text(describe_data(evaluation))
    report.figure(
        plot_measures(evaluation),
        "Compactness is the variance explained. Generalisation is the mean vertex error on a speaker or "
        "phone left out of the model. Specificity is the distance from random tongues to the closest real "
        "one. Ribbons span one standard deviation. The mode that is not varied keeps 90 % of its variance: "
        f"{fixed} weights.",
    )
    if evaluation.phone_specificity:
        report.figure(
            plot_phones(evaluation.phone_specificity),
            "Fixed-phone specificity: random speakers against the real meshes of one phone, over the part of "
            "the tongue that is critical for it.",
        )
    report.table(HEADER, rows(evaluation)).save(path)


def ribbon(axes: Axes, curve: Floats, label: str) -> None:
    sizes, (mean, deviation) = np.arange(1, len(curve) + 1), curve.T
    axes.plot(sizes, mean, ".-", label=label)
    axes.fill_between(sizes, mean - deviation, mean + deviation, alpha=0.2)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, nbins=6))


def plot_measures(evaluation: Evaluation) -> Figure:
    figure = Figure((10, 3.2), layout="constrained")
    panels = figure.subplots(1, 3)
    for mode, shares in evaluation.compactness.items():
        ribbon(panels[0], np.outer(shares, [100, 0]), mode)
        ribbon(panels[1], evaluation.generalisation[mode], mode)
        ribbon(panels[2], evaluation.specificity[mode], mode)
    for axes, title in zip(
        panels, ("Compactness (%)", "Generalisation (mm)", "Specificity (mm)"), strict=True
    ):
        axes.set(title=title, xlabel="weights", ylim=(0, None))
    panels[0].legend()
    return figure


def plot_phones(curves: dict[str, Floats]) -> Figure:
    columns = min(len(curves), 7)
    lines = -(-len(curves) // columns)
    figure = Figure((10, 0.5 + 1.7 * lines), layout="constrained")
    top = 1.05 * max(curve.sum(axis=1).max() for curve in curves.values())
    for index, (phone, curve) in enumerate(curves.items()):
        axes = figure.add_subplot(lines, columns, index + 1, ylim=(0, top))
        ribbon(axes, curve, phone)
        axes.set_title(phone, parse_math=False)
    figure.supxlabel("anatomy weights")
    figure.supylabel("mm")
    return figure
