"""A velum coil, from a corpus in MOCHA's layout to a motion that has learned it."""

import numpy as np

from synth.motion import Motion
from tests.corpora import native


def test_a_motion_learns_the_velum_of_a_speaker_who_breaks_the_rule(cli, tmp_path, monkeypatch):
    *recorded, unseen = native.takes(13, "gb")
    timelines, write = (take.timeline for take in recorded), native._track

    def lowered_in_vowels(names, values, rate):
        vowels = next(timelines).mask(len(values), "vowel")[np.arange(len(values)) * 200 // rate]
        values[:, names.index("v_y ")] -= 400 * np.convolve(vowels, np.ones(15) / 15, "same")
        return write(names, values, rate)

    monkeypatch.setattr(native, "_track", lowered_in_vowels)
    native.write_mocha(tmp_path / "corpus", recorded)
    settings = [part for each in ("voice.train=false", "motion.epochs=20") for part in ("--set", each)]
    options = "--corpus", tmp_path / "corpus", "--out", tmp_path / "run", "--jobs", 1
    assert cli("train", "mocha", *options, *settings)[0] == 0
    velum = Motion.load(tmp_path / "run/motion").move(unseen.timeline).channels["velum"]
    assert velum.origin == "learned"
    assert np.corrcoef(velum.values[:, 0], unseen.timeline.mask(len(velum.values), "vowel"))[0, 1] > 0.6
