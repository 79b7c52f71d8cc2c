"""`tonguesynth mri extract`: tongue meshes from one scan or a speaker x phone collection."""

import argparse
import logging
import os
from pathlib import Path

from articulatory.core.errors import InputError
from articulatory.core.publishing import publishing, refuse_users_files, written
from articulatory.shape.database import DATABASE_NAME
from articulatory.shape.mesh import MESH_SUFFIXES, write_mesh
from synth.cli.options import add_outputs, between

REPORT = "report.html"

log = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    from articulatory.mri.observation import Settings
    from articulatory.mri.segmentation import METHODS

    usual = Settings()
    extract = parser.add_subparsers(dest="action", required=True).add_parser(
        "extract", help="meshes from scans"
    )
    add = extract.add_argument
    add("scans", type=Path, help="a NIfTI file, a DICOM folder or file, a folder of these, or a YAML list")
    add_outputs(extract, "a folder for everything, an .html report, or for one scan a mesh", required=True)
    add("--landmarks", type=Path, metavar="FILE", help="for one scan; default: the file of the same name")
    add("--template", type=Path, help="a mesh or a shape model; default: the built-in tongue")
    add("--template-landmarks", type=Path, metavar="JSON", help="the template's vertex for each landmark")
    method = extract.add_mutually_exclusive_group().add_argument
    method("--segmentation", choices=METHODS, default=usual.segmentation, help="(%(default)s)")
    method("--threshold", type=float, metavar="GREY", help="tissue is at least this bright")
    add(
        "--diffusion",
        type=between(0.0, 20.0),
        default=usual.diffusion,
        metavar="TIME",
        help="denoising (%(default)s)",
    )
    add(
        "--stiffness",
        type=between(0.01, 1000.0),
        default=usual.stiffness,
        help="of the template (%(default)s)",
    )
    add("--bootstrap", type=between(0, 20), metavar="N", help="rounds (1 from ten scans on)")
    add(
        "--jobs",
        type=between(1, 256),
        default=min(os.cpu_count() or 1, 8),
        metavar="N",
        help="scans at a time",
    )


def run(options: argparse.Namespace) -> None:
    from articulatory.mri.extraction import extract
    from articulatory.mri.observation import Settings
    from articulatory.mri.overlays import extraction_report
    from articulatory.mri.study import check_folder, find_samples, write_study
    from articulatory.mri.templates import tongue_template

    samples = find_samples(options.scans, options.landmarks)
    meshes = [path for path in options.output if path.suffix.lower() in MESH_SUFFIXES]
    pages = [path for path in options.output if path.suffix.lower() == ".html"]
    folders = [path for path in options.output if path not in meshes + pages]
    if meshes and len(samples) > 1:
        raise InputError(f"{meshes[0]} can hold one mesh, and there are {len(samples)} scans. Name a folder.")
    for folder in folders:
        check_folder(folder, options.scans)
        # Any other file of the user's stays, and the new one goes beside it.
        refuse_users_files(folder, sorted({REPORT, DATABASE_NAME} - written(folder).keys()))
    template = tongue_template(options.template, options.template_landmarks)
    results = extract(
        samples, template, Settings(**{name: getattr(options, name) for name in vars(Settings())})
    )
    for path in meshes:
        write_mesh(path, results[0].tongue)
    if pages or folders:
        report = extraction_report(results)
        for folder in folders:
            with publishing(folder, editable=lambda name: True) as draft:
                write_study(draft, results, template.landmarks)
                report.save(draft / REPORT)
        for path in pages:
            report.save(path)
        log.info("Check the meshes in %s.", pages[0] if pages else folders[0] / REPORT)
