"""The experiments' results as Markdown and as an HTML report."""

from itertools import pairwise
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.patches import Patch

from articulatory.core.files import replacing, write_text
from articulatory.core.report import Report
from articulatory.ema.recording import TONGUE_COILS
from synth.evaluation.assessment import HEADLINE, lead
from synth.evaluation.measures import measure_title, overview, printed, with_interval
from synth.evaluation.scoring import CLASSES
from synth.experiments.design import SYSTEMS, TITLES
from synth.experiments.published import published
from synth.training.figures import progress

FIGURE = "figure-6.8.png"
CAPTION = (
    "Distance between recorded and predicted coils. Boxes: quartiles; whiskers: 5th and 95th percentile."
)
OWN_MEASURES = (
    "Each cell is the mean ± its 95 % interval, with the standard deviation over utterances in brackets. "
    "These are not the thesis's measures: pauses are left out, means are over all frames or phones, and "
    "MCD is the mean of each frame's distortion, where its equation 6.6 takes a root mean square."
)
THESIS_MEASURES = (
    "Each cell is the mean ± its 95 % interval, with the standard deviation in brackets: over frames for "
    "distances, else over utterances, as in the thesis. Pauses count, and MCD follows its equation 6.6. "
    "The test set is as large as the thesis's, but is another draw. MCD and voicing errors cannot be "
    "compared with the published ones, which are of STRAIGHT's features and not WORLD's. The published table "
    "6.7 is against preprocessed coils; all distances here are against the unsmoothed ones."
)
CENTS = "Cents are 1200 log2 of the ratio; the thesis's equation 6.4 has 1200 under the root."
COLOURS = {"6.4": "#8fb8d6", "6.5": "#f3c276", "6.6": "#e08994"}
WIDTH = 0.26


def write_results(out: Path, results: dict[str, Any]) -> str:
    """Write the Markdown, the report and the figure into `out`, and return the Markdown."""
    mark = " (simulated coils)" if results["simulated"] else ""
    title = f"The thesis's experiments on {results['corpus']}{mark}"
    notes = [results["setup"], f"{THESIS_MEASURES if results['thesis'] else OWN_MEASURES} {CENTS}"]
    report, blocks = Report(title), [f"# {title}", *notes]
    for note in notes:
        report.text(note)
    for table in results["tables"]:
        heading = f"Table {table}: {TITLES[table]}{mark if table != '6.2' else ''}"
        header, rows = _table(_columns(table, results["tables"], with_published=results["thesis"]))
        sizes = "Utterances: {} for training, {} for validation, {} for the test.".format(
            *results["sizes"][table]
        )
        for system, result in results["tables"][table].items():
            if curves := list(result["curves"].values()):
                sizes += f" The {SYSTEMS[system]}: e{progress(curves)[1:]}"
        ranks = _ranking(results["tables"][table])
        report.heading(heading).text(sizes).table(header, rows).text(ranks)
        lines = (f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
        blocks += [f"## {heading}", sizes, "\n".join(lines), ranks]
    if figure := error_boxes(results["tables"], f"{results['corpus']}{mark}"):
        report.heading(f"Figure 6.8{mark}").figure(figure, CAPTION)
        blocks += [f"## Figure 6.8{mark}", f"![Box plots of the coils' errors]({FIGURE})", CAPTION]
        with replacing(out / FIGURE) as draft:
            figure.savefig(draft, dpi=120)
    report.save(out / "experiments.html")
    markdown = "\n\n".join(filter(None, blocks)) + "\n"
    write_text(out / "experiments.md", markdown)
    return markdown


def _ranking(systems: dict[str, Any]) -> str:
    """Each system against the next best. Pairing by utterance separates more than the cells' intervals do."""
    sentences = []
    for measure, title, unit in HEADLINE.values():
        means = {name: each["scores"].get(measure, {}).get("mean") for name, each in systems.items()}
        steps = []
        for one, other in pairwise(sorted(filter(means.get, means), key=means.__getitem__)):
            gain, clear = lead(systems[one], systems[other], measure)
            relation = "leads" if clear else "cannot be told from"
            figure = with_interval({"gain": gain}, "gain")
            steps.append(f"the {SYSTEMS[one]} {relation} the {SYSTEMS[other]} ({figure} {unit})")
        if steps:
            sentences.append(f"In {title}, paired by utterance, {', and '.join(steps)}.")
    return " ".join(sentences)


def _columns(table: str, tables: dict[str, Any], *, with_published: bool) -> dict[str, dict]:
    """Each column's name and summary. Table 6.7 sets the second shape model beside the first."""
    parts = {"6.6": ", first model", "6.7": ", second model"} if table == "6.7" else {table: ""}
    columns = {}
    for system in tables[table]:
        for part, suffix in parts.items():
            if part in tables:
                columns[SYSTEMS[system] + suffix] = tables[part][system]["scores"]
                if with_published and (figures := published(part, system)):
                    columns[f"published {system.upper()}{suffix}"] = figures
    return columns


def _table(columns: dict[str, dict]) -> tuple[list[str], list[list[str]]]:
    measures = list(overview(next(iter(columns.values()))))
    rows = [[measure_title(name)] + [_cell(column, name) for column in columns.values()] for name in measures]
    return ["measure", *columns], rows


def _cell(scores: dict[str, Any], measure: str) -> str:
    figures = scores.get(measure, {})
    deviation = "" if figures.get("ci") is None else f" ({printed(figures['sd'], measure)})"
    return with_interval(scores, measure) + deviation


def error_boxes(results: dict[str, dict[str, Any]], title: str) -> Figure | None:
    """A row for each system and a column for each coil. None without any of the tables in COLOURS."""
    shown = {table: results[table] for table in COLOURS if table in results}
    if not shown:
        return None
    first = next(iter(shown.values()))
    coils = [coil for coil in TONGUE_COILS if any(f"{coil}_mm" in each["scores"] for each in first.values())]
    figure = Figure(figsize=(10, 1 + 2.2 * len(first)), layout="constrained")
    grid = figure.subplots(len(first), len(coils), sharex=True, sharey=True, squeeze=False)
    for system, row in zip(first, grid, strict=True):
        row[0].set_ylabel(f"{SYSTEMS[system]}\ndistance (mm)")
        for coil, panel in zip(coils, row, strict=True):
            for order, (table, by_system) in enumerate(shown.items()):
                for place, kind in enumerate(CLASSES):
                    if box := by_system[system]["boxes"].get(f"{coil}_mm {kind}"):
                        panel.bxp(
                            [dict(zip(("whislo", "q1", "med", "q3", "whishi"), box, strict=True))],
                            [place + WIDTH * (order - (len(shown) - 1) / 2)],
                            widths=0.8 * WIDTH,
                            patch_artist=True,
                            showfliers=False,
                            manage_ticks=False,
                            boxprops={"facecolor": COLOURS[table]},
                            medianprops={"color": "black"},
                        )
            panel.set_xticks(range(len(CLASSES)), CLASSES)
    for coil, panel in zip(coils, grid[0], strict=True):
        panel.set_title(coil)
    grid[0, 0].set_ylim(bottom=0)
    handles = [Patch(color=COLOURS[table], label=TITLES[table]) for table in shown]
    figure.legend(handles=handles, loc="outside lower center", ncols=len(handles), frameon=False)
    figure.suptitle(title, parse_math=False)
    return figure
