"""How one sound is made differently from another, in words that a learner can act on."""

from articulatory.core.phones import describe

# Consonants that are made alike -> how it is, and how it should be.
_POSTURES = {
    "p b m": ("lips closed", "the lips close"),
    "f v": ("lower lip at the upper teeth", "the lower lip touches the upper teeth"),
    "θ ð": ("tip at the teeth", "the tip touches the teeth"),
    "t d n": ("tip pressed on the ridge", "the tip closes on the ridge behind the teeth"),
    "s z": ("tip behind the teeth, near the ridge", "the tip is near the ridge behind the teeth, and hisses"),
    "ʃ ʒ": ("tongue raised behind the ridge", "the tongue is raised behind the ridge, with the lips forward"),
    "tʃ dʒ": (
        "tongue closed behind the ridge, then a hiss",
        "the tongue closes behind the ridge, then hisses",
    ),
    "l": (
        "tip on the ridge, with air at the sides",
        "the tip touches the ridge, and air passes at the sides",
    ),
    "ɹ": ("tongue drawn back, its tip free", "the tongue draws back and its tip touches nothing"),
    "j": ("tongue high at the front", "the tongue is high at the front, as for i"),
    "w": ("lips rounded, tip down", "the lips are rounded and open, and the tip stays down"),
    "k ɡ ŋ": ("back of the tongue on the soft palate", "the back of the tongue closes on the soft palate"),
    "h": ("only breath", "the mouth stays open for a breath"),
}
POSTURES = {phone: words for phones, words in _POSTURES.items() for phone in phones.split()}
_OPEN = ("mouth open, as for a vowel", "the mouth is open")
# A feature -> the words for more and for less of it.
_TONGUE = {"height": ("higher", "lower"), "backness": ("further back", "further forward")}
LEAST_STEP = 0.12  # of a vowel's features, which run from 0 to 1


def difference(heard: str, target: str) -> str:
    """Such as "tip behind the teeth, near the ridge; for θ the tip touches the teeth"."""
    found, wanted = describe(heard), describe(target)
    if "vowel" in found and "vowel" in wanted:
        return _vowels(found, wanted, target)
    pairs = []
    if (posture := POSTURES.get(heard, _OPEN)) != (goal := POSTURES.get(target, _OPEN)):
        pairs.append((posture[0], goal[1]))
    if ("nasal" in found) != ("nasal" in wanted):
        nasal = ("air through the nose", "the air leaves by the mouth")
        pairs.append(nasal if "nasal" in found else ("no air through the nose", "the air leaves by the nose"))
    if ("voiceless" in found) != ("voiceless" in wanted):
        pairs.append(
            ("no voice", "the voice is on") if "voiceless" in found else ("voiced", "the voice is off")
        )
    if not pairs:
        return f"more like {heard} than {target}"
    return f"{', '.join(one for one, _ in pairs)}; for {target} {', and '.join(one for _, one in pairs)}"


def _vowels(found: dict[str, float], wanted: dict[str, float], target: str) -> str:
    def more(feature: str) -> float:
        return found.get(feature, 0) - wanted.get(feature, 0)

    parts = []
    if moves := [words[more(name) < 0] for name, words in _TONGUE.items() if abs(more(name)) > LEAST_STEP]:
        parts.append(f"tongue {' and '.join(moves)}")
    if abs(more("rounding")) > 0.4:
        parts.append(f"lips {'more' if more('rounding') > 0 else 'less'} rounded")
    said = [f"{', '.join(parts)} than for {target}"] if parts else []
    if more("rhotic"):
        said.append(
            "coloured by an r" if more("rhotic") > 0 else f"for {target} the tongue draws back as for ɹ"
        )
    if more("diphthong"):
        said.append(f"for {target} the tongue {'holds still' if more('diphthong') > 0 else 'glides'}")
    return "; ".join(said) or f"the vowel ends elsewhere than {target}"
