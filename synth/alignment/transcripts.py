"""What transcribers write that nobody said: noises, speakers' names and time stamps."""

import re

_NOISES = (
    "laugh|chuckl|giggl|cough|sigh|sniff|sneez|breath|inhal|exhal|gasp|clears? throat|applau|music|noise|"
    "paus|silence|inaudible|unintelligible|crosstalk"
)
_TIME = r"\d\d?:\d\d(?::\d\d)?(?:[.,]\d+)?"
_NAME = r"(?:[A-Z][A-Z\d_.'-]*(?: [A-Z\d][A-Z\d.'-]*){0,2}|(?i:speaker)[ _]?\w{1,2})"
_TAG = re.compile(
    "|".join(
        [
            # Brackets with IPA in them, or before (/IPA/), give a pronunciation.
            r"\[[ -Z_-z]{1,60}\](?!\()",
            r"</?[A-Za-z][^<>\n]{0,60}>",
            r"\{[\w -]{1,40}\}",
            rf"\(\(?(?i:{_NOISES})\w*\)?\)|\*(?i:{_NOISES})\w*\*|\({_TIME}\)",
            rf"(?:^|(?<=[.!?\]] ))[ \t]*(?:>> ?)?{_NAME}:(?=\s)",
        ]
    ),
    re.MULTILINE,
)


def tags(transcript: str) -> list[str]:
    return [tag.strip() for tag in _TAG.findall(transcript)]


def without_tags(transcript: str) -> str:
    """Only what was said. A transcript without tags comes back as it is."""
    said, count = _TAG.subn(" ", transcript)
    return re.sub(r" +(?=[ ,.!?])", "", said).strip() if count else transcript
