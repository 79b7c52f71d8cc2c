"""Everything about a speaker that stays fixed while their tongue is tracked. It takes no manual step."""

import json
import logging
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.files import PathLike, read_text, write_text
from articulatory.ema.axes import direction_fault
from articulatory.ema.recording import FACE_COILS, TONGUE_COILS, VELUM, Recording
from articulatory.registration.fitting import fit_mouth
from articulatory.registration.groups import describe_groups
from articulatory.registration.palate import read_palate
from articulatory.registration.regluing import Regluing
from articulatory.registration.speech import SpeechFrames
from articulatory.registration.survey import SAMPLED_RECORDINGS, Session, survey
from articulatory.shape.mesh import Mesh
from articulatory.shape.model import ShapeModel
from articulatory.shape.mouth import Mouth
from articulatory.tract.articulations import BODY, TIP
from articulatory.tract.velum import VelumScale

log = logging.getLogger(__name__)

FEWEST_FRAMES = 20
APEX_NOTE = (
    "The apex, ahead of T1, is not measured. It turns up with the coils, as far as this speaker's stops,"
    " laterals and dentals need to close."
)


@dataclass(frozen=True, eq=False)
class Calibration:
    mouth: Mouth  # in the recordings' frame
    session: Session
    notes: tuple[str, ...]  # for a report: where the palate comes from, missing coils, and the findings
    velum: VelumScale | None = None  # if a coil was on it
    # Of a palate that was estimated: (points, 2) y in the model's frame, and the SD of its height there.
    uncertainty: Floats | None = None

    @property
    def regluings(self) -> tuple[Regluing, ...]:
        return self.session.regluings

    @property
    def findings(self) -> list[str]:
        """What the user should know about the recordings, and what was done about it."""
        return _findings(self.session)

    def compensate(self, recording: Recording) -> Recording:
        """The recording with only the registered coils, and re-glued ones moved back on request."""
        return self.session.compensate(recording)

    def save(self, folder: PathLike) -> None:
        self.mouth.save(Path(folder, "mouth.npz"))
        content = {"notes": self.notes, "velum": self.velum, **asdict(self.session)}
        if self.uncertainty is not None:
            content["uncertainty"] = self.uncertainty.round(2).tolist()
        write_text(Path(folder, "calibration.json"), json.dumps(content))

    @classmethod
    def load(cls, folder: PathLike) -> "Calibration":
        stored = json.loads(read_text(Path(folder, "calibration.json")))
        # A file without corrections is from when every re-gluing was corrected.
        regluings, corrections = (
            tuple(Regluing(**found | {"shift": tuple(found["shift"])}) for found in steps)
            for steps in (stored["regluings"], stored.get("corrections", stored["regluings"]))
        )
        groups = tuple(map(tuple, stored.get("groups", ())))
        session = Session(tuple(stored["names"]), tuple(stored["coils"]), regluings, corrections, groups)
        velum = VelumScale(*stored["velum"]) if stored.get("velum") else None
        uncertainty = np.array(stored["uncertainty"]) if "uncertainty" in stored else None
        return cls(Mouth.load(Path(folder, "mouth.npz")), session, tuple(stored["notes"]), velum, uncertainty)


def calibrate(
    recordings: Sequence[Recording],
    shape: ShapeModel,
    *,
    palate: PathLike | Mesh | Floats | None = None,
    mouth: Mouth | None = None,
    fit_on: Sequence[int] | None = None,
    correct_regluing: bool = False,
    pool: bool = True,
) -> Calibration:
    """Fit a mouth to one speaker's prepared recordings, given in the order of recording. Each is read once.

    `palate` is a mesh file in the model's frame, or a trace in the recordings': (points, 3) or a file.
    With a known `mouth`, in the recordings' frame, none is fitted.
    `fit_on` lists the recordings that anything may be fitted to, if not all.
    A step in a coil's position is reported. With `correct_regluing`, `compensate` also undoes it.
    Without `pool`, groups of recordings that are too far apart for one mouth raise MixedSpeakers.
    """
    if not len(recordings):
        raise InputError("There are no recordings to register.")
    given = read_palate(palate, recordings[0]) if isinstance(palate, str | os.PathLike) else palate
    eligible = range(len(recordings)) if fit_on is None else fit_on
    if not len(eligible):
        raise InputError("No recording with usable coils is left to fit the mouth to.")
    session, sample = survey(recordings, eligible, correct_regluing=correct_regluing, pool=pool)
    coils = tuple(coil for coil in TONGUE_COILS if coil in session.coils)
    if len(coils) < 2:
        raise InputError(
            f"{session.names[0]}: registration needs at least two tongue coils, and finds"
            f" {' '.join(coils) or 'none'} among {', '.join(recordings[0].coils)}. Say which they are, as in"
            " --coils T1=3,T2=4,T3=5. One that is missing from most of the speech does not count."
        )
    if len(sample.complete(*coils)) < FEWEST_FRAMES:
        raise InputError(
            f"{session.names[0]}: there is hardly any speech in which {', '.join(coils)} are all tracked."
            " Check the labels and the audio offset, or name fewer coils."
        )
    if fault := direction_fault({coil: sample.mean(coil) for coil in session.coils}):
        raise InputError(
            f"{session.names[0]}: the coils are not in an upright head's frame: {fault}."
            " Raw recordings need head correction, or their axes stated."
        )
    notes = _findings(session)
    for note in notes:
        log.warning("%s", note)
    if absent := [coil for coil in FACE_COILS if coil not in session.coils]:
        notes.append(
            f"Not recorded, so only inferred from the other coils and the phones: {', '.join(absent)}."
        )
    vault = None
    if mouth is None:
        mouth, vault = fit_mouth(shape, sample, given)
        notes.append(_palate_note(given, sample))
        if mouth.apex and mouth.apex["rule"].any():
            notes.append(APEX_NOTE)
    uncertainty = None if vault is None else np.column_stack([vault.depths, vault.deviation])
    velum = None
    if VELUM in session.coils:
        some = eligible[:: 1 + len(eligible) // SAMPLED_RECORDINGS]
        velum = VelumScale.of(session.compensate(recordings[at]) for at in some)
    return Calibration(mouth, session, tuple(notes), velum, uncertainty)


def _palate_note(given: Mesh | Floats | None, sample: SpeechFrames) -> str:
    if given is not None:
        source = "a mesh" if isinstance(given, Mesh) else "a trace"
        return f"The palate comes from {source}, and gives way where the tongue would pass through it."
    if not sample.phones:
        return (
            "There are no phone labels, so the palate comes from how high the tongue gets, and from anatomy."
        )
    tip, body = (sum(each.closes and each.organ == organ for each in sample.tokens) for organ in (TIP, BODY))
    rest = "anatomy" if body else "the vowels and anatomy"
    return (
        f"The palate comes from {tip} closures of the tip and {body} of the body, and elsewhere from {rest}."
    )


def _findings(session: Session) -> list[str]:
    findings = [describe_groups(session.groups)] if session.groups else []
    if session.corrections:
        findings.append(
            f"Corrected as re-gluing: {'; '.join(map(str, session.corrections))}. The tongue is fitted to "
            "the corrected coils; measured coils and the references of scores stay as recorded."
        )
    # Where the corrections account for fewer steps of a coil, only held-out recordings show the last.
    found, undone = (
        Counter(step.coil for step in steps) for steps in (session.regluings, session.corrections)
    )
    left = [step for step in session.regluings if found[step.coil] > undone[step.coil]]
    if left:
        how = (
            ""
            if undone
            else " To undo a re-gluing, use --correct-regluing, or correct_regluing=true in a recipe."
        )
        findings.append(
            f"Left as recorded: {'; '.join(map(str, left))}. That may be a re-glued coil, another session, "
            f"or another way of speaking.{how}"
        )
    return findings
