"""One speaker's part of a registration report."""

from typing import Any

import numpy as np

from articulatory.core.files import Lazy
from articulatory.core.report import Report
from articulatory.core.timing import FRAME_RATE
from articulatory.ema.recording import LATERAL_COILS, Recording
from articulatory.registration import figures
from articulatory.registration.calibration import Calibration
from articulatory.registration.diphones import Diphone
from articulatory.registration.free_anatomy import compare_anatomy
from articulatory.registration.quality import CLOSES, ORGANS, Quality, residuals
from articulatory.registration.register import Registration
from articulatory.registration.tracking import track
from articulatory.render.plots import plot_trajectories
from articulatory.shape.mouth import Mouth

PLOTTED_FRAMES = 2400
FREQUENT = 3  # diphones plotted, besides the one that fits worst
COMPARED_RECORDINGS, COMPARED_FRAMES = 100, 20_000
COLUMNS = (
    "Recording", "Length (s)", "Mean error in speech (mm)", "Largest error of a coil in speech (mm)",
    "Dropouts (%)",
)  # fmt: skip
# The share of plausible frames is not among them: the tracker enforces it, so it says nothing about a fit.
MEASURES = {
    "residual_mm": "Mean error of the tongue coils (mm)",
    "residual_p99_mm": "99th percentile of a frame's mean error (mm)",
    "closing_share": "Share of stops that come within 1 mm of closing",
    "tooth_inside_share": "Share of frames with a tooth over 1 mm inside the tongue",
    "largest_weight_sd": "Largest pose weight (SD; limited to 5)",
    "least_volume": "Least volume (limited to 0.75)",
    "greatest_volume": "Greatest volume (limited to 1.3)",
}
STRETCHES = {"alveolar ridge": (3, 12), "hard palate": (12, 35), "velar region": (35, 55)}  # mm from the gum


def write_speaker(
    report: Report, speaker: str, registration: Registration, *, plotted: int = 3, free_anatomy: bool = False
) -> None:
    """Add the speaker's sections. The recordings have been tracked; the `plotted` ones are read again."""
    mouth, quality = registration.calibration.mouth, registration.quality
    report.heading(speaker)
    vertices = ", ".join(f"{coil} at vertex {vertex}" for coil, vertex in mouth.coils.items())
    report.text(
        f"Recordings: {len(registration.fits)}. Coils: {vertices}. "
        + " ".join(registration.calibration.notes)
    )
    lateral = " and ".join(coil for coil in mouth.coils if coil in LATERAL_COILS)
    report.text(
        "An error is the distance from a smoothed coil to its vertex, in the midsagittal plane"
        + (f"; for {lateral} it is in 3D." if lateral else ".")
        + " A small one says little about the tongue away from the coils."
    )
    write_quality(report, quality.summary())
    _write_palate(report.heading(f"{speaker}: palate and closures"), quality, registration.calibration)
    report.heading(f"{speaker}: errors and parameters")
    report.figure(
        figures.plot_errors(quality, mouth), "Cumulative error against the smoothed coils, and volume."
    )
    report.figure(figures.plot_weights(quality, mouth), "Pose weights with mean and quartiles; the anatomy.")
    if free_anatomy:
        _write_comparison(report.heading(f"{speaker}: free and fixed anatomy"), registration)
    _write_diphones(report.heading(f"{speaker}: diphones"), registration.diphones)

    report.heading(f"{speaker}: trajectories")
    ranked = [
        at
        for at in np.argsort([-row.mean_error for row in registration.fits])
        if not np.isnan(registration.fits[at].mean_error)
    ]
    for rank in sorted({round(at) for at in np.linspace(0, len(ranked) - 1, plotted)}):
        recording = registration.calibration.compensate(registration.recordings[ranked[rank]])
        _write_trajectories(report, mouth, recording, f"number {rank + 1} of {len(ranked)} from the worst")
    report.heading(f"{speaker}: recordings")
    report.table(COLUMNS, registration.fits)


def write_quality(report: Report, summary: dict[str, float]) -> None:
    report.table(
        ["In speech", ""], [(name, summary[key]) for key, name in MEASURES.items() if key in summary]
    )


def _write_palate(report: Report, quality: Quality, calibration: Calibration) -> None:
    caption, uncertainty = "Midsagittal section, with the jaw and lips closed.", calibration.uncertainty
    if uncertainty is not None:
        caption += " The band is two standard deviations of the palate's height to either side."
    report.figure(figures.plot_palate(quality, calibration.mouth, uncertainty), caption)
    if uncertainty is not None:
        report.table(
            ["Palate", "Behind the incisors (mm)", "SD of its height (mm)"],
            [
                (name, f"{front} to {back}", np.interp(np.arange(front, back), *uncertainty.T).mean())
                for name, (front, back) in STRETCHES.items()
            ],
        )
    if len(quality.gaps):
        by_organ = {name: quality.gaps[quality.organs == at] for at, name in enumerate(ORGANS)}
        report.table(
            [
                "Stops, nasals and affricates",
                "Count",
                "Within 1 mm (%)",
                "Median gap (mm)",
                "Widest gap (mm)",
            ],
            [
                (name, len(gaps), round(100 * (gaps <= CLOSES).mean()), np.median(gaps), gaps.max())
                for name, gaps in by_organ.items()
                if len(gaps)
            ],
        )
        report.text(
            "These stops also calibrated lips, apex and any estimated palate, so others will close less"
            " often. Tracking reads no labels: an open stop failed, or closed where no coil was."
        )


def _write_comparison(report: Report, registration: Registration) -> None:
    shape, calibration = registration.shape, registration.calibration
    chosen = range(0, len(registration.fits), 1 + len(registration.fits) // COMPARED_RECORDINGS)
    step = 1 + int(FRAME_RATE * sum(registration.fits[at].seconds for at in chosen)) // COMPARED_FRAMES
    recordings = Lazy(lambda at: calibration.compensate(registration.recordings[at]), list(chosen))
    found = compare_anatomy(recordings, shape, calibration.mouth, step)
    names = [f"Anatomy\N{NO-BREAK SPACE}{at + 1}" for at in range(shape.anatomy_size)]
    names += [*(f"Pose {at + 1}" for at in range(shape.pose_size)), "Error (mm)"]
    statistics: dict[str, Any] = {"mean": np.mean, "SD": np.std, "least": np.min, "greatest": np.max}
    header = [f"{side}: {name}" for side in ("Free", "Fixed") for name in statistics]
    report.text(
        f"{len(found.free)} frames of {len(chosen)} recordings, each fitted on its own: with the anatomy free"
        " to change, and fixed as calibrated. Weights are in standard deviations. An anatomy that changes"
        " much is standing in for poses that the model lacks."
    )
    for title, frames in (("All frames", slice(None)), ("Speech frames", found.speech)):
        columns = [
            each(side[frames], axis=0).round(2) + 0.0 for side in found[:2] for each in statistics.values()
        ]
        report.table([title, *header], zip(names, *columns, strict=True))


def _write_trajectories(report: Report, mouth: Mouth, recording: Recording, rank: str) -> None:
    """Of a long recording, the stretch around its largest error."""
    pose = track(recording, mouth, partial=True)[0]
    worst = np.nanargmax(residuals(recording, mouth, pose).mean(axis=1))
    start = max(0, min(int(worst) - PLOTTED_FRAMES // 2, len(pose) - PLOTTED_FRAMES))
    times, positions, pose = (
        each[start:][:PLOTTED_FRAMES] for each in (recording.times, recording.positions, pose)
    )
    phones = [phone for phone in recording.phones if times[0] < (phone.start + phone.end) / 2 < times[-1]]
    observed = Recording(recording.coils, times, positions)
    fitted = Recording(tuple(mouth.coils), times, mouth.coil_positions(pose))
    report.figure(
        plot_trajectories(observed, fitted, phones, legend="fitted"),
        f"{recording.name}, {rank}. Distances here are in 3D. {recording.text}",
    )
    report.figure(figures.plot_pose(times, pose), f"{recording.name}: the pose.")


def _write_diphones(report: Report, diphones: dict[tuple[str, str], Diphone]) -> None:
    found = {f"[{first} {second}]": sums for (first, second), sums in diphones.items()}
    if not found:
        report.text("This needs timed phones: put a label file of the same name beside each recording.")
        return
    frequent = sorted(found, key=lambda name: -found[name].count)
    repeated = [name for name in frequent if found[name].count > 1]
    worst = sorted(found, key=lambda name: -found[name].residual / found[name].count)
    report.figure(
        figures.plot_diphones({name: found[name] for name in repeated[:FREQUENT] + worst[:1]}),
        f"The most frequent diphones, and {worst[0]}, whose mean error is the largest. Each runs from the"
        " middle of the first phone (0) to that of the second (1): the mean pose, and the standard deviation"
        " of the trajectories' shapes.",
    )
    rows = []
    for name in dict.fromkeys(repeated[:10] + worst[:5]):
        sums = found[name]
        spread = sums.deviation.mean(axis=1) * (1 if sums.count > 1 else np.nan)
        rows.append(
            (
                name,
                sums.count,
                sums.residual / sums.count,
                spread[len(spread) // 2],
                spread[[0, -1]].mean(),
            )
        )
    report.table(["Diphone", "Instances", "Mean error (mm)", "SD at the centre", "SD at the ends"], rows)
