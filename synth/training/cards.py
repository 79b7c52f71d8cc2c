"""Model cards: what a voice or motion model was trained on, on what terms, and how well it scores."""

from typing import Any

from synth.evaluation.assessment import Assessment
from synth.evaluation.measures import Summary, measure_title, overview, printed
from synth.training.settings import Card

SIMULATED = (
    "Simulated movement: it follows textbook descriptions of each sound, and was not recorded from a person."
)
FROM_SOUND = "Scores from sound alone"
SCORE_HEADER = ("measure", "mean", "SD over utterances", "95 % interval")


def score_rows(scores: Summary) -> list[list[str]]:
    return [
        [measure_title(name)] + [printed(value, name) for value in figures.values()]
        for name, figures in overview(scores).items()
    ]


def score_table(scores: Summary) -> str:
    rows = [SCORE_HEADER, ["---"] * len(SCORE_HEADER), *score_rows(scores)] if scores else []
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def movement_note(card: Card) -> str:
    """The line that every picture of the tongue carries."""
    return SIMULATED if card.simulated else f"Movement learned from the sensor recordings of {card.title}."


def model_card(card: Card, facts: dict[str, Any], assessment: Assessment, sections: dict[str, str]) -> str:
    kind, scores = assessment.kind, assessment.scores
    lines = [f"# {card.title}: tonguesynth {kind}", ""]
    if kind == "motion":
        lines += [movement_note(card), ""]
    facts = {"data": card.data, "terms": card.terms, **facts}
    lines += [f"- **{name.capitalize()}:** {value}" for name, value in facts.items()]
    lines += ["", "## Scores", "", " ".join([assessment.verdict()[0], *assessment.notes])]
    if scores:
        against = " The coils scored against are simulated too." * (kind == "motion" and card.simulated)
        lines += ["", f"On the test utterances' own phone times, pauses left out.{against}", ""]
        lines.append(score_table(scores))
    for heading, text in sections.items():
        lines += ["", f"## {heading}", "", text] if text else []
    return "\n".join(lines) + "\n"
