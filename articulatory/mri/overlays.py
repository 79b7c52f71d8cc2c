"""The report of an extraction: each mesh drawn on slices of its scan (thesis, section 2.7.3)."""

from collections.abc import Sequence

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from articulatory.core.report import Report
from articulatory.mri.extraction import Extraction
from articulatory.shape.midline import section

PLANES = ("sagittal", "coronal", "transverse")


def overlay(result: Extraction) -> Figure:
    figure = Figure((9, 3.1))
    figure.subplots_adjust(0.01, 0.01, 0.99, 0.9, 0.03)
    for axis, (axes, layer) in enumerate(zip(figure.subplots(1, 3), result.slices, strict=True)):
        shown = np.delete(np.arange(3), axis)
        low = layer.affine[:3, 3] - layer.spacing / 2
        extent = np.column_stack([low, low + layer.spacing * layer.values.shape])[shown].ravel()
        image = layer.values.squeeze(axis).T
        axes.imshow(
            image, "gray", origin="lower", extent=tuple(extent), vmin=0, vmax=np.percentile(image, 99.5)
        )
        for mesh, colour in ((result.palate, "#35b6ff"), (result.tongue, "#ff4a1f")):
            if mesh:
                lines = section(mesh, axis, layer.affine[axis, 3])[..., shown]
                axes.add_collection(LineCollection(list(lines), colors=colour, linewidths=1.2), autolim=False)
        if axis == 0:
            axes.plot(*result.target.landmarks[:, shown].T, "+", color="#ffe14a")
        axes.set_title(PLANES[axis], fontsize=10)
        axes.set_axis_off()
    return figure


def extraction_report(results: Sequence[Extraction]) -> Report:
    rows = []
    for result in results:
        seen, distance = result.support()
        off = np.linalg.norm(result.tongue.vertices[result.target.vertices] - result.target.landmarks, axis=1)
        rows.append(
            (
                result.sample.speaker,
                result.sample.phone,
                round(100 * seen),
                distance,
                off.max(),
                result.correlation,
            )
        )
    report = Report("Tongue meshes from MRI").text(
        "Red is the tongue, blue the hard palate, yellow the landmarks. Where tongue meets other tissue "
        "the scan shows no surface, and the mesh follows the template. Look first at scans with little "
        "surface seen or a landmark far off."
    )
    header = (
        "speaker",
        "phone",
        "surface seen (%)",
        "distance to it (mm)",
        "furthest landmark (mm)",
        "head correlation",
    )
    report.table(header, rows)
    for result in results:
        report.figure(overlay(result), f"{result.sample.speaker}, {result.sample.phone}")
    return report
