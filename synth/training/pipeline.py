"""A corpus made ready for training. Each stage runs when its result is first asked for."""

from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from articulatory.core.errors import InputError
from synth.corpora.layouts import find_utterances
from synth.corpora.pairing import Utterance
from synth.training import acoustics, alignment, articulation, selection
from synth.training.dataset import Dataset
from synth.training.settings import Card, Recipe
from synth.training.workspace import Workspace


class Pipeline:
    """Creating it checks the whole corpus, and names every utterance that cannot be used."""

    def __init__(self, recipe: Recipe, corpus: Path, workspace: Workspace) -> None:
        self.recipe, self.corpus, self.workspace = recipe, corpus, workspace
        found = find_utterances(
            corpus, recipe.corpus.layout, speaker=recipe.corpus.speaker, tier=recipe.corpus.tier
        )
        self.utterances = {utterance.name: utterance for utterance in found}
        self.verdicts = [
            replace(verdict, voice_fault="the setting voice.leave_out names it.")
            if any(fnmatchcase(verdict.name.lower(), pattern.lower()) for pattern in recipe.voice.leave_out)
            else verdict
            for verdict in selection.check(
                workspace, self.utterances, recipe.corpus, listening=recipe.motion.inversion
            )
        ]
        # A corpus with no audio at all trains only motion, and one with no EMA only a voice.
        wanted = {
            "voice": recipe.voice.train and any(each.audio for each in found),
            "motion": recipe.motion.train and any(each.ema for each in found),
        }
        self.usable = {kind: self._usable(kind) for kind in wanted if wanted[kind]}
        if not self.usable:
            raise InputError(
                f"{corpus} holds nothing that this recipe trains on: check voice.train and motion.train."
            )
        names = set().union(*self.usable.values())
        self.parts = selection.split([name for name in self.utterances if name in names], recipe.split)
        for kind, usable in self.usable.items():
            if usable.isdisjoint(self.parts.training):
                raise InputError(
                    f"every utterance that can train the {kind} is held out. Use --set split.order=random, "
                    f"or --set {kind}.train=false."
                )
        self._used = set().union(*vars(self.parts).values())

    def _usable(self, kind: str) -> set[str]:
        faults = {verdict.name: getattr(verdict, f"{kind}_fault") for verdict in self.verdicts}
        if all(faults.values()):
            name, fault = next(iter(faults.items()))
            raise InputError(
                f"no utterance can train the {kind}. {name}: {fault}\n"
                f"To train the rest without it, use --set {kind}.train=false."
            )
        self.workspace.leave_out(kind, {name: fault for name, fault in faults.items() if fault})
        return {name for name, fault in faults.items() if not fault}

    def _among(self, names: set[str]) -> list[Utterance]:
        return [each for name, each in self.utterances.items() if name in names and name in self._used]

    @property
    def card(self) -> Card:
        card, speaker = self.recipe.card, self.recipe.corpus.speaker
        title = card.title or self.corpus.name
        return replace(card, title=f"{title} ({speaker})" if speaker else title)

    @cached_property
    def features(self) -> dict[str, Path]:
        heard = {verdict.name for verdict in self.verdicts if not verdict.voice_fault}
        return acoustics.extract_features(self.workspace, self._among(heard), self.recipe.voice)

    @cached_property
    def timelines(self) -> dict[str, Path]:
        unwritten = {verdict.name for verdict in self.verdicts if verdict.untranscribed} & self._used
        heard = {}
        if unwritten:
            from synth.training.inversion import heard_timelines

            heard = heard_timelines(self.workspace, self._among(unwritten), self.recipe.corpus.accent)
        return heard | alignment.align(
            self.workspace,
            self._among(self._used - unwritten),
            {verdict.name for verdict in self.verdicts if verdict.labelled},
            self.parts.training,
            lambda: self.features,
            self.recipe.corpus,
            self.recipe.align,
        )

    @cached_property
    def registration(self) -> articulation.RegisteredCorpus:
        utterances = self._among(self.usable["motion"] & self.timelines.keys())
        return articulation.register_corpus(
            self.workspace, utterances, self.timelines, self.parts, self.recipe
        )

    def datasets(self, streams: tuple[str, ...], *sources: dict[str, Path], prosody: bool) -> list[Dataset]:
        """Training, validation and test sets of the utterances that every source has."""
        tables = (self.timelines, *sources)
        datasets = [
            Dataset(
                tuple(
                    tuple(table[name] for table in tables)
                    for name in part
                    if all(name in each for each in tables)
                ),
                streams,
                prosody,
            )
            for part in vars(self.parts).values()
        ]
        if not datasets[0].files:
            raise InputError("no utterance is left to train on; the causes are listed above.")
        return datasets
