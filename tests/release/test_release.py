"""What users stored with a release, and the names that its docs import, keep working.

format-1.tar.xz was written by release 0.1.0 (ab27369): a tiny voice and motion of each kind of model,
trained on eight sentences of the demo's simulated corpus; a shape model; a contour model; the .npz of
`register`; and in outputs.npz what that release made of them. It is never written again: a new format gets
an archive of its own.
"""

import pkgutil
import tarfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from articulatory.contour.model import ContourModel
from articulatory.core.timeline import Phone, Timeline
from articulatory.shape.loading import load_shape
from articulatory.shape.mouth import Mouth
from benchmarks.mouth import tooth_depths
from synth import Synthesizer
from synth.motion import Motion

KINDS = ["network", "dnn", "hmm"]
DOCUMENTED = """
articulatory:read_ema articulatory.ema.est:write_est articulatory.ema.preprocessing:prepare
articulatory.ema.setup:Setup articulatory.registration.calibration:calibrate
articulatory.registration.quality:Quality articulatory.registration.tracking:track
articulatory.render.plots:plot_trajectories articulatory.shape.collection:read_collection
articulatory.shape.contact:clearance articulatory.shape.contact:keep_below_palate
articulatory.shape.loading:load_shape articulatory.shape.loading:save_shape articulatory.shape.mouth:Mouth
articulatory.shape.model:built_in_shape articulatory.shape.surroundings:build_mouth
synth:InputError synth:Speech synth:Synthesizer synth.alignment.sphinx:align synth.alignment.trained:Aligner
synth.alignment.trained:train_aligner synth.audio.analysis:analyse synth.audio.analysis:pitch_range
synth.audio.files:read_audio synth.audio.vocoder:vocode synth.labels.reader:read_labels
synth.models.paramgen:generate_parameters synth.server.app:create_app synth.simulation.movement:simulate
synth.text.frontend:FrontEnd synth.training.run:train
"""


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format-1")
    with tarfile.open(Path(__file__).with_name("format-1.tar.xz")) as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture(scope="module")
def outputs(stored):
    return dict(np.load(stored / "outputs.npz"))


@pytest.mark.parametrize("name", DOCUMENTED.split())
def test_a_documented_name_keeps_its_path(name):
    assert callable(pkgutil.resolve_name(name))


@pytest.mark.parametrize("kind", KINDS)
def test_a_stored_voice_sounds_as_it_did(stored, outputs, kind):
    voice = Synthesizer(stored / f"{kind}-voice").voice
    # The rise of a question is the front end's doing, and no part of what is stored.
    audio, timeline = voice.speak(replace(next(voice.sentences("Tea, calm?", None)), rising=False), rate=1)
    assert_allclose([phone.end for phone in timeline.phones], outputs[f"{kind}.ends"])
    assert np.std(audio - outputs[f"{kind}.audio"]) < 0.02 * np.std(audio)


@pytest.mark.parametrize("kind", KINDS)
def test_a_stored_motion_moves_as_it_did(stored, outputs, kind):
    timeline = Timeline(tuple(map(Phone, ["", "t", "i", "k", "ɑ", "m", ""]))).timed(np.arange(1, 8) * 0.12)
    coils = Motion.load(stored / f"{kind}-motion").predict(timeline).coils()
    assert_allclose(coils.select(tuple(outputs[f"{kind}.coil_names"])), outputs[f"{kind}.coils"], atol=0.01)


@pytest.mark.parametrize("kind", KINDS)
def test_a_stored_motion_gains_solid_teeth_and_the_new_channels(stored, kind):
    timeline = Timeline(tuple(map(Phone, ["", "θ", "u", "m", ""]))).timed(np.arange(1, 6) * 0.12)
    tongue = Motion.load(stored / f"{kind}-motion").move(timeline).in_model_frame()
    assert tooth_depths(tongue, 5).max() < 1
    assert tongue["rounding"][60] > 0.9 and tongue["velum"][84] > 0.9
    assert tongue.channels["rounding"].origin == "rule"


def test_a_stored_shape_model_gives_the_same_tongue(stored, outputs):
    vertices = load_shape(stored / "shape.npz").vertices([1.5], np.linspace(-1, 1, 6))
    assert_allclose(vertices[::20], outputs["shape.vertices"], atol=1e-3)


def test_a_stored_contour_model_gives_the_same_contours(stored, outputs):
    contours = ContourModel.load(stored / "contour.npz").reconstruct(outputs["contour.pellets"])
    assert_allclose(contours, outputs["contour.contours"], atol=1e-3)


def test_a_stored_registration_gives_its_mouth_and_its_anatomy(stored, outputs):
    path = stored / "registered.npz"
    vertices = Mouth.load(path).vertices(np.load(path)["pose"][100])
    assert_allclose(vertices[::20], outputs["registered.vertices"], atol=1e-3)
    speech = Synthesizer(motion=stored / "hmm-motion", anatomy=path).say("Tea.")
    assert_allclose(speech.tongue.mouth.anatomy, outputs["registered.anatomy"])
