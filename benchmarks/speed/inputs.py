"""What is timed. Nothing was tuned to these: the texts are the test set, and the recordings are bdl's."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import soundfile

from benchmarks.learning import write_stand_in
from synth import Synthesizer
from synth.audio.files import read_audio
from synth.corpora.layouts import find_utterances

LINES = (Path(__file__).parents[1] / "sentences/test.txt").read_text().splitlines()
TEXTS = {"sentence": LINES[0], "paragraph": " ".join(LINES[:10]), "chapter": " ".join(LINES * 4)}
UTTERANCES = {"sentence": 1, "paragraph": 10, "chapter": 170}


def length(wav: Path) -> float:
    return soundfile.info(wav).duration


@dataclass(frozen=True)
class Recorded:
    wav: Path
    text: str


@dataclass
class Inputs:
    """Each is written when it is first asked for."""

    folder: Path
    shared: Path

    @property
    def avatar(self) -> Path:
        return self.shared / "data/heads/ready-player-me/brunette-t.glb"

    @cached_property
    def recorded(self) -> dict[str, Recorded]:
        corpus, found = find_utterances(self.shared / "data/arctic/bdl", "folder"), {}
        for size, count in UTTERANCES.items():
            samples = np.concatenate([read_audio(each.audio, 16_000)[0] for each in corpus[:count]])
            soundfile.write(wav := self.folder / f"bdl-{size}.wav", samples, 16_000)
            found[size] = Recorded(wav, " ".join(each.text for each in corpus[:count]))
        return found

    @cached_property
    def spoken(self) -> dict[str, Path]:
        """Each text's .wav, with a .TextGrid beside it."""
        for size, text in TEXTS.items():
            speech = Synthesizer().say(text)
            for suffix in (".wav", ".TextGrid"):
                speech.save(self.folder / f"{size}{suffix}")
        return {size: self.folder / f"{size}.wav" for size in TEXTS}

    def stand_in(self, utterances: int) -> Path:
        """A corpus in mngu0's layout, with simulated coils. Beyond ARCTIC's size it holds ten copies."""
        corpus = self.folder / f"corpus-{utterances}"
        if corpus.exists():
            return corpus
        if utterances <= 1132:
            write_stand_in(self.shared, corpus, "--utterances", utterances)
            return corpus
        corpus.mkdir()
        for path in self.stand_in(utterances // 10).glob("mngu0*/*"):
            for copy in range(10):
                (corpus / path.name.replace("s1_", f"s1_{copy}")).hardlink_to(path)
        return corpus

    def scans(self, count: int) -> Path:
        """One speaker's simulated MRI."""
        from articulatory.shape.collection import read_collection
        from articulatory.shape.mesh import Mesh
        from benchmarks.simulated_mri import Head, write_scan

        real, random = read_collection(self.shared / "data/tongue-meshes"), np.random.default_rng(0)
        tongues = [Mesh(shape, real.faces) for shape in real.shapes[-1]]
        head, folder = Head.around(tongues, random), self.folder / f"scans-{count}"
        for index, tongue in enumerate(tongues[:count]):
            write_scan(
                folder / f"s_{real.phones[index]}.nii", head, tongue, 1.2, random, mark_palate=not index
            )
        return folder
