"""The corpus check: which utterances can train a voice or motion, and why the others cannot."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import pairwise

from articulatory.core.errors import InputError
from articulatory.core.phones import is_syllabic
from articulatory.core.timeline import Timeline
from articulatory.core.timing import FRAME_RATE
from synth.corpora import faults
from synth.corpora.corpus import CorpusSettings, load_coils, match_labels, native_audio, transcribe
from synth.corpora.diagnosis import Verdict, check_accent, check_phoneset
from synth.corpora.pairing import Utterance
from synth.corpora.signatures import coil_signature, sound_signature
from synth.symbols.phonesets import AmbiguousPhoneset, UnknownSymbols

MOST_MISMATCH = 0.4  # share of an utterance's phones, for a sentence; a word gets more leeway


def check_utterance(utterance: Utterance, settings: CorpusSettings) -> Verdict:
    """Read all the parts of an utterance, and compare them with each other."""
    name = utterance.name
    if any(fnmatchcase(name.lower(), pattern.lower()) for pattern in settings.exclude):
        return Verdict(name, "the recipe excludes it.", "the recipe excludes it.")
    if utterance.fault:
        return Verdict(name, utterance.fault, utterance.fault)
    try:
        timeline, mismatch, uses, structure_fault = match_labels(utterance, settings)
    except (InputError, OSError) as error:
        symbols = isinstance(error, UnknownSymbols | AmbiguousPhoneset)
        return Verdict(name, str(error), str(error), phoneset_fault=str(error) if symbols else None)

    sound, mistimed, seconds, sample_rate, heard = _check_audio(utterance, timeline)
    text = _text_fault(utterance, timeline, mismatch, settings)
    try:
        recording = load_coils(utterance, settings)
        coils, motion = faults.working_coils(recording), faults.coils_fault(recording, timeline, seconds)
        moved = coil_signature(recording) if coils else ""
        seconds = seconds or len(recording.times) / FRAME_RATE
    except (InputError, OSError) as error:
        coils, motion, moved = (), str(error), ""
    untranscribed = not (timeline or motion or sound or utterance.text or utterance.text_fault)
    if not timeline and not motion and (sound or text):
        motion = f"there are no timed labels, and none can be made: {sound or text}"
    both = mistimed
    if seconds > settings.longest:
        both = (
            f"it lasts {seconds:.0f} s, and the limit is {settings.longest:g}. "
            "Cut it into sentences, or raise the setting `longest`."
        )
    elif timeline and mismatch and mismatch > MOST_MISMATCH + 1 / len(timeline.phones):
        both = (
            f"{mismatch:.0%} of the labelled phones disagree with the text {timeline.text[:60]!r}. "
            "Check that the labels and the text belong to this recording."
        )
    return Verdict(
        name,
        voice_fault=both or sound or structure_fault or text,
        motion_fault=both or motion,
        labelled=timeline is not None,
        untranscribed=untranscribed and not both,
        seconds=seconds,
        sample_rate=sample_rate,
        coils=coils,
        mismatch=mismatch,
        voice_signature=heard,
        motion_signature=moved,
        uses=tuple(sorted(map("\t".join, uses))),
        coda_r=_coda_r(timeline) if timeline else 0,
    )


def check_corpus(verdicts: Sequence[Verdict], settings: CorpusSettings) -> list[Verdict]:
    """Raise for a fault of the whole corpus. Returns the verdicts, marking those without a usual coil."""
    check_phoneset(verdicts, settings)
    if verdicts and all(one.voice_fault and one.motion_fault and not one.untranscribed for one in verdicts):
        first = verdicts[0]
        causes = " ".join(dict.fromkeys([first.voice_fault or "", first.motion_fault or ""]))
        raise InputError(f"None of the {len(verdicts)} utterances can be used. {first.name}: {causes}")
    check_accent(verdicts, settings)
    moving = [one for one in verdicts if not one.motion_fault]
    counts = Counter(coil for one in moving for coil in one.coils)
    common = [coil for coil, count in counts.items() if count > len(moving) / 2]
    return [_needing(one, common) for one in verdicts]


def _check_audio(
    utterance: Utterance, timeline: Timeline | None
) -> tuple[str | None, str | None, float, int, str]:
    """A fault of the audio, one that puts the labels in doubt, and its seconds, rate and signature."""
    try:
        samples, rate = native_audio(utterance)
    except (InputError, OSError) as error:
        return str(error), None, 0, 0, ""
    seconds = len(samples) / rate
    facts = seconds, rate, sound_signature(samples, rate)
    fault = faults.audio_fault(samples, rate)
    if fault or not (timeline and utterance.labels):
        return fault, None, *facts
    advice = f"Check that {utterance.labels.name} belongs to this recording."
    if overrun := faults.overrun_fault(timeline, seconds):
        return f"{overrun} {advice}", None, *facts
    mistimed = faults.timing_fault(timeline, faults.frame_levels(samples, rate))
    return None, mistimed and f"{mistimed} {advice}", *facts


def _text_fault(
    utterance: Utterance, timeline: Timeline | None, mismatch: float | None, settings: CorpusSettings
) -> str | None:
    """A voice learns from words and stress, which bare labels lack."""
    text = timeline.text if timeline else utterance.text
    if mismatch is not None or (timeline and timeline.words and any(one.stress for one in timeline.phones)):
        return None
    if not text:
        return (
            utterance.text_fault
            or f"there is no text. Add {utterance.name}.txt, or a line in the prompt list."
        )
    try:
        return None if transcribe(text, settings) else f"the text {text[:60]!r} has no words."
    except InputError as error:
        return str(error)


def _needing(verdict: Verdict, coils: list[str]) -> Verdict:
    missing = [coil for coil in coils if coil not in verdict.coils]
    if verdict.motion_fault or not missing:
        return verdict
    return replace(
        verdict, motion_fault=f"it lacks {' and '.join(missing)}, which the other recordings have."
    )


def _coda_r(timeline: Timeline) -> int:
    return sum(
        one.label == "ɹ" and not is_syllabic(following.label) for one, following in pairwise(timeline.phones)
    )
