"""The stages that turn recordings into the vocoder's streams."""

from pathlib import Path

from articulatory.core.files import read_arrays, write_arrays
from synth.audio.analysis import analyse, pitch_range
from synth.audio.vocoder import APERIODICITY, ENERGY, SPECTRUM
from synth.corpora.corpus import load_audio
from synth.corpora.pairing import Utterance
from synth.streams import LOG_F0, VOICING, Stream
from synth.training.selection import spread
from synth.training.settings import VoiceSettings
from synth.training.workspace import Workspace

PITCH_SAMPLE = 30  # utterances
# Weights in a network's loss, chosen on slt's validation set.
WEIGHTS = {ENERGY: 0.4, SPECTRUM: 1.0, LOG_F0: 3.0, VOICING: 1.0, APERIODICITY: 0.03}


def acoustic_streams(features: Path) -> tuple[Stream, ...]:
    """The streams of one utterance's file; the number of aperiodicity bands depends on the sample rate."""
    frames = read_arrays(features)
    return tuple(
        Stream(name, frames[name].shape[1], weight, sharpen=name in (SPECTRUM, LOG_F0))
        for name, weight in WEIGHTS.items()
    )


def extract_features(
    workspace: Workspace, utterances: list[Utterance], settings: VoiceSettings
) -> dict[str, Path]:
    # Only the audio, so that an edited label or text extracts nothing again.
    recordings = [Utterance(each.name, audio=each.audio, span=each.span) for each in utterances]
    low, high = settings.f0_min, settings.f0_max
    if not (low and high):
        found = workspace.value("pitch", _find_pitch, spread(recordings, PITCH_SAMPLE), settings.sample_rate)
        low, high = low or found[0], high or found[1]
    inputs = {recording.name: (recording,) for recording in recordings}
    return workspace.each("features", _extract, inputs, settings.sample_rate, (low, high))


def _find_pitch(recordings: list[Utterance], sample_rate: int) -> tuple[float, float]:
    low, high = pitch_range((load_audio(recording, sample_rate) for recording in recordings), sample_rate)
    # Coarse steps, so that a few added recordings seldom change the range and with it every feature.
    return 10 * round(low / 10), 50 * round(high / 50)


def _extract(path: Path, recording: Utterance, sample_rate: int, f0_range: tuple[float, float]) -> None:
    write_arrays(path, analyse(load_audio(recording, sample_rate), sample_rate, f0_range))
