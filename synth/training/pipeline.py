"""A corpus made ready for training. Each stage runs when its result is first asked for."""

from collections.abc import Iterable
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path

from articulatory.core.errors import InputError
from synth.alignment.kinds import ALIGNERS, choose_aligner
from synth.corpora.layouts import find_utterances
from synth.corpora.pairing import Utterance
from synth.training import acoustics, alignment, articulation, selection, splitting
from synth.training.dataset import Dataset
from synth.training.settings import Card, Recipe
from synth.training.workspace import Workspace

NEEDS = {"voice": "audio", "motion": "EMA"}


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
            needs = [f"{need} for a {kind}" for kind, need in NEEDS.items() if getattr(recipe, kind).train]
            raise InputError(
                f"{corpus} has no {' or '.join(needs)}."
                if needs
                else "voice.train and motion.train are both false."
            )
        names = set().union(*self.usable.values())
        texts = {name: each.text for name, each in self.utterances.items() if name in names}
        self.parts = splitting.split(texts, splitting.with_file_sets(recipe.split, corpus), self.utterances)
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

    def signatures(self, kind: str, names: Iterable[str]) -> dict[str, str]:
        """By which the sound (for a voice) or the coils (for a motion) of these utterances are recognised."""
        verdicts = {verdict.name: verdict for verdict in self.verdicts}
        return {name: getattr(verdicts[name], f"{kind}_signature") for name in names}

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
    def aligner(self) -> Path | None:
        """A folder for the models to carry, unless the English aligner serves."""
        recipe = self.recipe
        if not ALIGNERS[choose_aligner(recipe.align.aligner, recipe.corpus.language)].train:
            return None
        heard = {verdict.name for verdict in self.verdicts if not verdict.voice_fault}
        if heard.isdisjoint(self.timelines.keys() & self.parts.training):
            return None
        return alignment.packed(self.workspace, self.features, self.timelines, self.parts.training, recipe)

    @cached_property
    def registration(self) -> articulation.RegisteredCorpus:
        utterances = self._among(self.usable["motion"] & self.timelines.keys())
        return articulation.register_corpus(
            self.workspace, utterances, self.timelines, self.parts, self.recipe
        )

    def datasets(self, streams: tuple[str, ...], *sources: dict[str, Path], prosody: bool) -> list[Dataset]:
        """Training, validation and test sets of the utterances that every source has."""
        tables = (self.timelines, *sources)
        datasets = []
        for part in vars(self.parts).values():
            names = tuple(name for name in part if all(name in table for table in tables))
            files = tuple(tuple(table[name] for table in tables) for name in names)
            datasets.append(Dataset(files, streams, prosody, names=names))
        if not datasets[0].files:
            raise InputError("no utterance is left to train on; the causes are listed above.")
        return datasets
