"""tonguesynth register"""

import argparse
import logging
from collections.abc import Iterator
from pathlib import Path

from articulatory.core.errors import InputError
from articulatory.core.report import Report
from articulatory.ema.setup import Setup
from articulatory.registration.groups import MixedSpeakers
from articulatory.registration.register import Registration, register
from articulatory.render.formats import save, suffixes
from articulatory.shape.loading import load_shape
from articulatory.shape.model import ShapeModel
from synth.cli.options import NAME, add_outputs, between, name_patterns, named_files, outputs
from synth.cli.paths import marking, refuse_inputs
from synth.cli.recordings import add_setup_options, take_files
from synth.corpora.corpus import LabelSettings, only
from synth.corpora.pairing import Utterance
from synth.corpora.takes import find_takes, load_takes
from synth.listening.takes import aligned

log = logging.getLogger(__name__)

POOR_FIT = 1.0  # mm


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("ema", type=Path, nargs="+", metavar="EMA", help="recordings, or folders of them")
    add_outputs(parser, f"{' '.join(suffixes())}, where {NAME} stands for each recording's name")
    add("--report", type=Path, metavar="FILE", help="an .html report (written anyway if there is no -o)")
    add("--plots", type=between(0, 10_000), default=3, metavar="N", help="recordings plotted in it (3)")
    add("--free-anatomy", action="store_true", help="in the report, compare a fit whose anatomy may change")
    add("--shape", type=Path, metavar="MODEL", help="a shape model (default: built in)")
    add("--palate", type=Path, metavar="FILE", help="a mesh or a trace (default: estimated from speech)")
    add("--palate-coil", metavar="COIL", help="the coil that drew the trace, if that is an EMA recording")
    add("--phoneset", default="auto", help="of the labels: arpabet, combilex, mocha, sampa or ipa")
    add("--tier", help="the TextGrid tier to read, by name or number")
    add("--accent", choices=("us", "gb"), default="us", help="of the labels or the text (us)")
    add(
        "--correct-regluing",
        action="store_true",
        help="take a step in a coil's position for a re-gluing, and undo it in the fit",
    )
    add_setup_options(parser)


def run(options: argparse.Namespace) -> None:
    setup = only(Setup, options)
    if options.palate_coil and not options.palate:
        raise InputError("--palate-coil names a coil of the recording that --palate gives.")
    aids = [path for path in (options.shape, options.palate, options.bite_plane) if path]
    speakers, faults = _readable(find_takes(options.ema, leave_out=aids), setup, options.ema)
    takes = [take for some in speakers.values() for take in some]
    inputs = [*aids, *(path for take in takes for path in take_files(take))]
    files, report_file = _outputs(options, [take.name for take in takes], inputs)
    homes = list({path if path.is_dir() else path.parent for path in options.ema})

    shape, report = load_shape(options.shape), Report("Registration")
    for fault in faults:
        report.text(f"Left out: {fault}")
    for speaker, some, registration in _registered(speakers, shape, setup, options):
        for clip, take in zip(registration, some, strict=True):
            for path in files[take.name]:
                if clip.audio is None and len(files) > 1 and path.suffix.lower() == ".wav":
                    log.warning("%s has no sound, so there is no %s.", take.name, path)
                else:
                    with marking([path], homes):
                        save(clip, path)
        summary = registration.quality.summary()
        closing = f", {summary['closing_share']:.0%} of the stops close" if "closing_share" in summary else ""
        print(f"{speaker}: mean residual {summary['residual_mm']:.2f} mm{closing}.")
        if summary["residual_mm"] > POOR_FIT:
            log.warning("That is a poor fit. Check the coils' roles, and that %s is one speaker.", speaker)
        if report_file:
            from articulatory.registration.report import write_speaker

            write_speaker(
                report, speaker, registration, plotted=options.plots, free_anatomy=options.free_anatomy
            )
    if report_file:
        report.save(report_file)
    if not options.output:
        print(f"Wrote {' and '.join(map(str, [*files[takes[0].name], report_file]))}.")


def _registered(
    speakers: dict[str, list[Utterance]], shape: ShapeModel, setup: Setup, options: argparse.Namespace
) -> Iterator[tuple[str, list[Utterance], Registration]]:
    """Speakers or sessions that share a folder get a mouth each, unless the options are for one of them."""
    labels = LabelSettings(options.phoneset, accent=options.accent, tier=options.tier)
    for speaker, takes in speakers.items():
        recordings, head = load_takes(takes, setup, labels)
        palate = (
            setup.trace(options.palate, options.palate_coil, head) if options.palate_coil else options.palate
        )
        try:
            registration = register(
                aligned(recordings, options.accent),
                shape,
                palate=palate,
                correct_regluing=options.correct_regluing,
                pool=bool(options.correct_regluing or options.palate),
            )
        except MixedSpeakers as mixed:
            log.warning("%s Each group gets a mouth of its own.", mixed)
            numbers = {name: at for at, group in enumerate(mixed.groups) for name in group}
            groups: dict[str, list[Utterance]] = {}
            for take in takes:
                groups.setdefault(f"{speaker}, group {numbers.get(take.name, 0) + 1}", []).append(take)
            yield from _registered(groups, shape, setup, options)
        else:
            yield speaker, takes, registration


def _readable(
    speakers: dict[str, list[Utterance]], setup: Setup, named: list[Path]
) -> tuple[dict[str, list[Utterance]], list[str]]:
    """An unusable file is left out if it was only found in a folder, and an error if it was named."""
    kept: dict[str, list[Utterance]] = {}
    faults = []
    for speaker, takes in speakers.items():
        for take in takes:
            try:
                setup.read(Path(take.ema or ""))
                kept.setdefault(speaker, []).append(take)
            except InputError as error:
                if take.ema in named:
                    raise
                faults.append(str(error))
    if not kept:
        raise InputError(faults[0])
    for fault in faults:
        log.warning("Left out: %s", fault)
    return kept, faults


def _outputs(
    options: argparse.Namespace, names: list[str], inputs: list[Path]
) -> tuple[dict[str, list[Path]], Path | None]:
    """Each recording's files, and the report's. Of several recordings, each puts its name in its files."""
    patterns = name_patterns(options.output, several=len(names) > 1)
    files = {name: named_files(patterns, name) for name in names}
    written = [path for paths in files.values() for path in paths]
    refuse_inputs(written, options.ema)
    if written or len(names) == 1:
        written = outputs(written, names[0], [".html"], inputs)
        files[names[0]] = files[names[0]] or written
    if options.output and not (options.report or options.free_anatomy):
        return files, None
    if options.report and options.report.suffix.lower() != ".html":
        raise InputError(f"{options.report}: the report's name must end in .html.")
    stem = f"{names[0]}-report" if len(names) == 1 else "registration"
    return files, outputs(options.report and [options.report], stem, [".html"], [*inputs, *written])[0]
