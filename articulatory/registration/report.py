"""One speaker's part of a registration report."""

import numpy as np

from articulatory.core.report import Report
from articulatory.ema.recording import Recording
from articulatory.registration import figures
from articulatory.registration.diphones import Diphone
from articulatory.registration.quality import residuals
from articulatory.registration.register import Registration
from articulatory.registration.tracking import track
from articulatory.render.plots import plot_trajectories
from articulatory.shape.mouth import Mouth

PLOTTED_FRAMES = 2400
FREQUENT = 3  # diphones plotted, besides the one that fits worst
COLUMNS = ("Recording", "Length (s)", "Mean error in speech (mm)", "Largest error (mm)", "Dropouts (%)")
MEASURES = {
    "residual_mm": "Mean distance from coil to vertex (mm)",
    "residual_p99_mm": "99th percentile of the frames' distance (mm)",
    "plausible_share": "Share of frames with a plausible shape",
    "largest_weight_sd": "Largest pose weight (SD; plausible up to 5)",
    "least_volume": "Least volume (plausible from 0.75)",
    "greatest_volume": "Greatest volume (plausible up to 1.3)",
    "flipped_share": "Share of frames with a flipped face",
}


def write_speaker(report: Report, speaker: str, registration: Registration, *, plotted: int = 3) -> None:
    """Add the speaker's sections. The recordings have been tracked; the `plotted` ones are read again."""
    mouth, quality = registration.calibration.mouth, registration.quality
    report.heading(speaker)
    vertices = ", ".join(f"{coil} at vertex {vertex}" for coil, vertex in mouth.coils.items())
    report.text(
        f"Recordings: {len(registration.fits)}. Coils: {vertices}. "
        + " ".join(registration.calibration.notes)
    )
    report.table(
        ["In speech frames", ""], [(MEASURES[key], value) for key, value in quality.summary().items()]
    )
    report.heading(f"{speaker}: errors and parameters")
    report.figure(
        figures.plot_errors(quality, mouth), "Cumulative error against the smoothed coils, and volume."
    )
    report.figure(figures.plot_weights(quality, mouth), "Pose weights with mean and quartiles; the anatomy.")
    report.heading(f"{speaker}: palate")
    report.figure(figures.plot_palate(quality, mouth), "Midsagittal section, with the jaw and lips closed.")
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
        f"{recording.name}, {rank}. {recording.text}",
    )
    report.figure(figures.plot_pose(times, pose), f"{recording.name}: the pose.")


def _write_diphones(report: Report, diphones: dict[tuple[str, str], Diphone]) -> None:
    found = {f"[{first} {second}]": sums for (first, second), sums in diphones.items()}
    if not found:
        report.text("This needs timed phones: put a label file of the same name beside each recording.")
        return
    frequent = sorted(found, key=lambda name: -found[name].count)
    usual = [name for name in frequent if found[name].count >= min(5, found[frequent[0]].count)]
    worst = sorted(usual, key=lambda name: -found[name].residual / found[name].count)
    report.figure(
        figures.plot_diphones({name: found[name] for name in frequent[:FREQUENT] + worst[:1]}),
        "The most frequent diphones and the one that fits worst, from the middle of the first phone (0)"
        " to that of the second (1). Mean pose, and the standard deviation of the trajectories' shapes.",
    )
    rows = []
    for name in dict.fromkeys(frequent[:10] + worst[:5]):
        sums = found[name]
        spread = sums.deviation.mean(axis=1)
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
