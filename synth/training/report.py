"""A run's report.html: scores, trajectories, spectrograms and speech to listen to."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from articulatory.core.files import read_arrays
from articulatory.core.report import Report
from articulatory.core.timing import FRAME_RATE
from articulatory.render.plots import plot_trajectories
from articulatory.render.wav import encode_wav
from synth.audio.cepstrum import minimum_phase
from synth.audio.vocoder import ENERGY, SPECTRUM
from synth.corpora.corpus import load_audio
from synth.motion import Motion
from synth.streams import LOG_F0, VOICING, Frames
from synth.training.articulation import observed_coils
from synth.training.cards import FROM_SOUND, SCORE_HEADER, score_rows
from synth.training.dataset import read_timeline
from synth.training.pipeline import Pipeline
from synth.training.products import Product
from synth.voices.trained import TrainedVoice

SHOWN = 3  # test utterances


def write_report(
    path: Path, pipeline: Pipeline, products: dict[str, Product], earlier: Sequence[str]
) -> None:
    report = Report(f"Training report: {pipeline.card.title}")
    report.text(
        "Scores are the measures of the thesis (6.3.6) on the test utterances, generated on their own phone "
        "times, with pauses left out."
    )
    for kind in earlier:
        report.text(f"{kind}/ is from an earlier run. Its scores are in its README.md, not here.")
    for kind, describe in (("voice", _describe_voice), ("motion", _describe_motion)):
        if product := products.get(kind):
            report.heading(kind.capitalize())
            report.text(" ".join(f"{name.capitalize()}: {value}." for name, value in product.facts.items()))
            report.table(SCORE_HEADER, score_rows(product.scores))
            describe(report, pipeline, product)
    left_out = pipeline.workspace.left_out
    if rows := [(name, stage, cause) for stage in left_out for name, cause in left_out[stage].items()]:
        report.heading("Utterances left out").table(("utterance", "of", "cause"), rows)
    report.save(path)


def _shown(pipeline: Pipeline, source: dict[str, Path]) -> list[str]:
    return [name for name in pipeline.parts.test if name in source and name in pipeline.timelines][:SHOWN]


def _describe_voice(report: Report, pipeline: Pipeline, product: Product) -> None:
    voice = TrainedVoice(product.folder)
    for name in _shown(pipeline, pipeline.features):
        timeline, rate = read_timeline(pipeline.timelines[name]), voice.sample_rate
        generated = voice.model.generate(voice.context(timeline), timeline.frames(), global_variance=True)
        report.figure(
            _spectrograms(read_arrays(pipeline.features[name]), generated, rate), f"{name}: {timeline.text}"
        )
        report.audio(encode_wav(load_audio(pipeline.utterances[name], rate), rate), "The recording")
        report.audio(encode_wav(voice.vocode(generated), rate), "The voice, on the recording's durations")
        report.audio(encode_wav(voice.speak(timeline)[0], rate), "The voice, on its own durations")


def _describe_motion(report: Report, pipeline: Pipeline, product: Product) -> None:
    motion, registration = Motion.load(product.folder), pipeline.registration
    report.text(motion.note)
    if product.inversion:
        report.text(f"{FROM_SOUND}:").table(SCORE_HEADER, score_rows(product.inversion))
    for name in _shown(pipeline, registration.files):
        timeline = read_timeline(pipeline.timelines[name])
        observed, predicted = observed_coils(registration.files[name]), motion.move(timeline).coils()
        report.figure(plot_trajectories(observed, predicted, timeline.phones), f"{name} {timeline.text}")
    report.heading("Registration").table(("figure", "value"), registration.quality.items())
    for finding in registration.calibration.notes:
        report.text(finding)


def _spectrograms(natural: Frames, generated: Frames, sample_rate: int) -> Figure:
    figure = Figure(figsize=(9, 5.5), layout="constrained")
    *panels, pitch = figure.subplots(3, sharex=True)
    for panel, frames, title in zip(panels, (natural, generated), ("recorded", "generated"), strict=True):
        amplitude, _ = minimum_phase(np.hstack([frames[ENERGY], frames[SPECTRUM]]), 257)
        level = 20 * np.log10(amplitude.T)
        seconds = len(frames[ENERGY]) / FRAME_RATE
        extent = (0, seconds, 0, sample_rate / 2000)
        panel.imshow(level, "magma", origin="lower", aspect="auto", extent=extent, vmin=-70, vmax=15)
        panel.set_ylabel(f"{title}, kHz")
        f0 = np.where(frames[VOICING] > 0.5, np.exp(frames[LOG_F0]), np.nan)
        pitch.plot(np.arange(len(f0)) / FRAME_RATE, f0, label=title)
    pitch.set(xlabel="s", ylabel="F0, Hz")
    pitch.legend(frameon=False)
    return figure
