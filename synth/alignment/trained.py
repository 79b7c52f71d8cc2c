"""An aligner trained on one speaker's corpus, in any language.

Phone HMMs choose pronunciations and pauses and judge the fit. Context-dependent HSMMs, the same as those
that speak, then settle each boundary.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TypeAlias

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.files import PathLike, read_arrays, write_arrays
from articulatory.core.timeline import Spoken, Timeline
from articulatory.core.timing import FRAME_RATE
from synth.alignment.graph import PronunciationGraph
from synth.alignment.kinds import Sound
from synth.alignment.phone_models import PhoneModels, StatePath, even_path, first_guess
from synth.audio.vocoder import ENERGY, SPECTRUM
from synth.models.context import segmental_context
from synth.models.hmm.estimation import expected_occupancy
from synth.models.hmm.gaussians import Gaussians
from synth.models.hmm.parameters import Parameters, arrays_of, built_from
from synth.models.hmm.training import HmmSettings, fit
from synth.models.interface import Example
from synth.models.paramgen import with_deltas
from synth.streams import Frames

Transcript: TypeAlias = Timeline | Sequence[Spoken]  # timed labels, or only the words

CEPSTRUM = "cepstrum"
ORDER = 20
DYNAMIC_RANGE = 7.0  # of c0, about 60 dB; below it all silence is the same
REACH = 6  # frames that the second pass may move a boundary of given labels
SETTLING_REACH = 2  # and one that the first pass has found
FLAT_START_ITERATIONS = 8
FLAT_START_UTTERANCES = 300
MISFIT_LIMIT = 2.2  # times the corpus's median
# People's speech has about this. A small or synthetic corpus fits itself far better than any new sentence.
LEAST_USUAL_MISFIT = 5.0
SPAN = 3  # frames between those that the first pass takes deltas over
FEATURE_GAIN = 10  # lifts the smallest delta well above the variance floor


@dataclass(frozen=True, eq=False)
class Aligner:
    phone_models: PhoneModels
    context_models: Parameters
    usual_misfit: float

    def align(self, frames: Frames, spoken: Sequence[Spoken], text: str = "") -> Timeline:
        """The words as they were said, over all the frames. An InputError if they do not fit."""
        path = self._search(frames, spoken)
        if path is None:
            raise InputError("The recording is too short for its transcript.")
        if (misfit := path.misfit / self.usual_misfit) > MISFIT_LIMIT:
            raise InputError(f"The transcript does not fit the recording (misfit {misfit:.1f}; 1 is usual).")
        words = tuple(word.word for word in spoken)
        timeline = Timeline(tuple(path.phones), words, text).timed(np.cumsum(path.frames) / FRAME_RATE)
        return self.refine(frames, timeline, reach=SETTLING_REACH)

    def misfit(self, frames: Frames, spoken: Sequence[Spoken]) -> float:
        """How badly the worst half second fits: 1 is usual, and `align` refuses above MISFIT_LIMIT."""
        path = self._search(frames, spoken)
        return path.misfit / self.usual_misfit if path else np.inf

    def refine(self, frames: Frames, timeline: Timeline, *, reach: int = REACH) -> Timeline:
        """The same phones and duration, with each boundary moved by at most `reach` frames."""
        example = _example(_cepstrum(frames), timeline)
        lengths = expected_occupancy(example, self.context_models, reach).lengths
        # A boundary lies between two frames: as near the middle as still rounds to the later one.
        ends = (np.rint(np.cumsum(lengths.sum(axis=1))[:-1]) - 0.49) / FRAME_RATE
        return timeline.timed([*ends.clip(0, timeline.duration), timeline.duration])

    def _search(self, frames: Frames, spoken: Sequence[Spoken]) -> StatePath | None:
        return self.phone_models.search(_features(_cepstrum(frames)), _graph(spoken))

    def save(self, path: PathLike) -> None:
        own = {"inventory": np.array(self.phone_models.inventory), "misfit": np.array(self.usual_misfit)}
        arrays = arrays_of(self.phone_models.gaussians, "phones") | self.context_models.to_arrays()
        write_arrays(path, own | arrays)

    @classmethod
    def load(cls, path: PathLike) -> "Aligner":
        arrays = read_arrays(path)
        try:
            phone_models = PhoneModels(arrays["inventory"].tolist(), built_from(arrays, "phones", Gaussians))
            return cls(phone_models, Parameters.from_arrays(arrays), float(arrays["misfit"]))
        except (KeyError, ValueError) as error:
            raise InputError(f"{path}: damaged, or not an aligner ({error}).") from error


def train_aligner(corpus: Sequence[tuple[Frames, Transcript]], *, minutes: float = 60) -> Aligner:
    """Learn from at most `minutes` of a corpus, which may read each utterance when it is asked for."""
    if not len(corpus):
        raise InputError("No utterance is left to train the aligner on.")
    cepstra, transcripts, left = [], [], minutes * 60 * FRAME_RATE
    for index in np.random.default_rng(0).permutation(len(corpus)).tolist():
        frames, transcript = corpus[index]
        cepstra.append(_cepstrum(frames))
        transcripts.append(transcript)
        if (left := left - len(cepstra[-1])) <= 0:
            break
    models = _train_phone_models(cepstra[:FLAT_START_UTTERANCES], transcripts[:FLAT_START_UTTERANCES])
    paths = [models.search(_features(c), _graph(t)) for c, t in zip(cepstra, transcripts, strict=True)]
    if not any(paths):
        raise InputError("Every recording is too short for its transcript. Check that they belong together.")
    usual = max(float(np.median([path.misfit for path in paths if path])), LEAST_USUAL_MISFIT)
    examples = []
    for cepstrum, transcript, path in zip(cepstra, transcripts, paths, strict=True):
        if isinstance(transcript, Timeline):
            examples.append(_example(cepstrum, transcript))
        elif path and path.misfit <= MISFIT_LIMIT * usual:
            examples.append(
                Example(segmental_context(Timeline(tuple(path.phones))), path.frames, {CEPSTRUM: cepstrum})
            )
    return Aligner(models, fit(examples, [CEPSTRUM], HmmSettings(clusterings=1, reach=REACH)), usual)


_load = lru_cache(maxsize=1)(Aligner.load)


def align_recording(sound: Sound, spoken: Sequence[Spoken], text: str, learned: Path) -> Timeline:
    return _load(learned).align(sound.features, spoken, text)


def refine_recording(features: Frames, timeline: Timeline, learned: Path) -> Timeline:
    return _load(learned).refine(features, timeline)


def _train_phone_models(cepstra: list[Floats], transcripts: list[Transcript]) -> PhoneModels:
    graphs = [_graph(transcript) for transcript in transcripts]
    paths = [
        even_path(transcript.phones, _example(cepstrum, transcript).frames)
        if isinstance(transcript, Timeline)
        else first_guess(cepstrum[:, 0], [phone for word in transcript for phone in word.pronunciations[0]])
        for cepstrum, transcript in zip(cepstra, transcripts, strict=True)
    ]
    features = [_features(cepstrum) for cepstrum in cepstra]
    if not all(isinstance(transcript, Timeline) for transcript in transcripts):
        # With several states or with deltas, a phone would learn the move to the next one as its own end,
        # and all boundaries would stay late. So the first models are one steady sound for each phone.
        for values, steady in ([one[:, : 1 + ORDER] for one in features], True), (features, False):
            for _ in range(FLAT_START_ITERATIONS):
                models = PhoneModels.estimate(values, paths, steady=steady)
                paths = [
                    models.search(one, graph) or old
                    for one, graph, old in zip(values, graphs, paths, strict=True)
                ]
            if steady:
                paths = [even_path(path.phones, path.frames) for path in paths]
    return PhoneModels.estimate(features, paths)


def _cepstrum(frames: Frames) -> Floats:
    """(frames, 1 + ORDER), the same however loud the recording is."""
    energy = frames[ENERGY] - np.percentile(frames[ENERGY], 95)
    return np.hstack([energy.clip(-DYNAMIC_RANGE), frames[SPECTRUM][:, :ORDER]], dtype=np.float32)


def _features(cepstrum: Floats) -> Floats:
    features = np.empty((len(cepstrum), 3 * cepstrum.shape[1]), np.float32)
    for phase in range(SPAN):
        features[phase::SPAN] = with_deltas(cepstrum[phase::SPAN])
    return features * FEATURE_GAIN


def _graph(transcript: Transcript) -> PronunciationGraph:
    if isinstance(transcript, Timeline):
        return PronunciationGraph.of([[transcript.phones]])
    return PronunciationGraph.of([word.pronunciations for word in transcript])


def _example(cepstrum: Floats, timeline: Timeline) -> Example:
    """Labels may end before or after the recording; only what both cover is used."""
    ends = np.cumsum(timeline.frames()).clip(None, len(cepstrum))
    return Example(segmental_context(timeline), np.diff(ends, prepend=0), {CEPSTRUM: cepstrum[: ends[-1]]})
