"""A corpus in another language, from its labels to `animate`."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import soundfile

from synth import Synthesizer
from synth.corpora.corpus import load_timeline
from synth.corpora.pairing import Utterance
from synth.training.recipe import load_recipe
from synth.training.run import train

SUBJECTS = ("Der König", "Meine Tochter", "Ein müder Bäcker", "Die schöne Katze")
PREDICATES = ("sucht frische Brötchen", "möchte nicht schlafen", "kauft zwölf Bücher", "liegt auch im Garten")


def spoken(text, path):
    subprocess.run(["espeak-ng", "-v", "de", "-w", path, text], check=True)
    samples, rate = soundfile.read(path)
    samples = np.pad(np.trim_zeros(samples), rate // 5)
    soundfile.write(path, samples + np.random.default_rng(0).normal(0, 1e-3, len(samples)), rate)
    return len(samples) / rate


@pytest.mark.skipif(not shutil.which("espeak-ng"), reason="needs eSpeak NG")
def test_a_german_run_exports_its_alignments_and_aligns_new_german(tmp_path, monkeypatch):
    (corpus := tmp_path / "corpus").mkdir()
    for number, text in enumerate(f"{one} {other}." for one in SUBJECTS for other in PREDICATES):
        spoken(text, corpus / f"{number}.wav")
        (corpus / f"{number}.txt").write_text(text, "utf-8")
    changes = ["language=espeak:de", "model=hmm", "vocoder=plain", "refine=false"]
    train("voice", corpus, tmp_path / "run", changes=changes, jobs=1)
    labels = shutil.copy(tmp_path / "run/alignments/0.TextGrid", corpus)
    exported = load_timeline(Utterance("0", labels=Path(labels)), load_recipe("voice", changes).corpus)
    assert [word.label for word in exported.words][:2] == ["Der", "König"]

    monkeypatch.setattr("synth.alignment.sphinx.align", None)  # the English aligner
    seconds = spoken(text := "Die Tochter sucht nicht im Garten.", tmp_path / "new.wav")
    speech = Synthesizer(tmp_path / "run/voice").animate(tmp_path / "new.wav", text=text)
    assert {"x", "ç"} <= {phone.label for phone in speech.phones}
    assert (speech.words[0].start, speech.words[-1].end) == pytest.approx((0.2, seconds - 0.2), abs=0.06)
