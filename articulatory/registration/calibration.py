"""Everything about a speaker that stays fixed while their tongue is tracked. It takes no manual step."""

import json
import logging
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from articulatory.core.arrays import Floats
from articulatory.core.errors import InputError
from articulatory.core.files import PathLike, read_text, write_text
from articulatory.ema.axes import direction_fault
from articulatory.ema.recording import FACE_COILS, TONGUE_COILS, Recording
from articulatory.registration.fitting import fit_mouth
from articulatory.registration.palate import read_palate
from articulatory.registration.regluing import Regluing
from articulatory.registration.survey import Session, survey
from articulatory.shape.mesh import Mesh
from articulatory.shape.model import ShapeModel
from articulatory.shape.mouth import Mouth

log = logging.getLogger(__name__)

FEWEST_FRAMES = 20


@dataclass(frozen=True, eq=False)
class Calibration:
    mouth: Mouth  # in the recordings' frame
    session: Session
    notes: tuple[str, ...]  # for a report: where the palate comes from, missing coils, re-glued coils

    @property
    def regluings(self) -> tuple[Regluing, ...]:
        return self.session.regluings

    def compensate(self, recording: Recording) -> Recording:
        """The recording with re-glued coils moved back, and with only the coils that are registered."""
        return self.session.compensate(recording)

    def save(self, folder: PathLike) -> None:
        self.mouth.save(Path(folder, "mouth.npz"))
        write_text(
            Path(folder, "calibration.json"), json.dumps({"notes": self.notes, **asdict(self.session)})
        )

    @classmethod
    def load(cls, folder: PathLike) -> "Calibration":
        stored = json.loads(read_text(Path(folder, "calibration.json")))
        regluings = tuple(
            Regluing(**found | {"shift": tuple(found["shift"])}) for found in stored["regluings"]
        )
        session = Session(tuple(stored["names"]), tuple(stored["coils"]), regluings)
        return cls(Mouth.load(Path(folder, "mouth.npz")), session, tuple(stored["notes"]))


def calibrate(
    recordings: Sequence[Recording],
    shape: ShapeModel,
    *,
    palate: PathLike | Mesh | Floats | None = None,
    mouth: Mouth | None = None,
    fit_on: Sequence[int] | None = None,
) -> Calibration:
    """Fit a mouth to one speaker's prepared recordings, given in the order of recording. Each is read once.

    `palate` is a mesh file in the model's frame, or a trace in the recordings': (points, 3) or a file.
    With a known `mouth`, in the recordings' frame, nothing but re-gluings is estimated.
    `fit_on` lists the recordings that may shape the mouth, if not all do.
    """
    if not len(recordings):
        raise InputError("There are no recordings to register.")
    given = read_palate(palate) if isinstance(palate, str | os.PathLike) else palate
    session, sample, closures = survey(recordings, range(len(recordings)) if fit_on is None else fit_on)
    coils = tuple(coil for coil in TONGUE_COILS if coil in session.coils)
    if len(coils) < 2:
        raise InputError(
            f"{session.names[0]}: registration needs at least two tongue coils that work during speech."
            f" Its coils are {', '.join(recordings[0].coils)}. Name them, as in T1=3,T2=4,T3=5."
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
    notes = [f"{regluing}." for regluing in session.regluings]
    for note in notes:
        log.warning("%s That is compensated.", note)
    if absent := [coil for coil in FACE_COILS if coil not in session.coils]:
        notes.append(f"Not recorded, so only inferred from the other coils: {', '.join(absent)}.")
    if mouth is None:
        mouth = fit_mouth(shape, sample, closures, given)
        source = "a mesh" if isinstance(given, Mesh) else "a trace"
        source = "how high the tongue gets in speech" if given is None else source
        notes.append(f"The palate comes from {source}, and gives way where the fitted tongue would cut it.")
    return Calibration(mouth, session, tuple(notes))
