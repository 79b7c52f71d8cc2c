"""The stage that makes a corpus for recipes that need none."""

from dataclasses import replace
from pathlib import Path

from articulatory.core.files import read_text
from articulatory.render.wav import write_wav
from articulatory.shape.model import BUILT_IN
from synth.motion import MOUTH
from synth.simulation.babble import babble
from synth.simulation.corpus import write_corpus
from synth.simulation.movement import simulated_mouth
from synth.training.settings import Recipe
from synth.training.workspace import Workspace
from synth.voices.kinds import locate_voice
from synth.voices.trained import TrainedVoice


def simulate(workspace: Workspace, recipe: Recipe) -> tuple[Recipe, Path]:
    """The recipe as it applies to the new corpus, and that corpus."""
    settings = recipe.simulation
    voice = locate_voice(None) if settings.sentences else None
    folder = workspace.once("simulate", _write, settings.utterances, settings.sentences, voice, key=BUILT_IN)
    if settings.known_mouth:
        recipe = replace(recipe, motion=replace(recipe.motion, mouth=folder / MOUTH))
    return replace(recipe, card=replace(recipe.card, simulated=True)), folder


def _write(folder: Path, utterances: int, sentences: Path | None, voice_folder: Path | None) -> None:
    simulated_mouth().save(folder / MOUTH)
    write_corpus(folder, babble(utterances))
    if sentences and voice_folder:
        voice = TrainedVoice(voice_folder)
        for number, sentence in enumerate(voice.sentences(read_text(sentences), None), 1):
            audio, timeline = voice.speak(sentence)
            name = f"sentence_{number:04}"
            write_wav(folder / f"{name}.wav", [audio], voice.sample_rate)
            (folder / f"{name}.txt").write_text(sentence.text, encoding="utf-8")
            write_corpus(folder, [(name, timeline)])
