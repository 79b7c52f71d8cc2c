"""Heteronyms whose reading goes by meaning, not by part of speech alone: bow, minute, tear."""

import re

REACH = 6  # words on each side

# A context is a pattern over the phrase in lower case, with _ for the word itself and ~ for any words.
_SHORTHAND = {
    "~": r"(?:\S+ )*",
    "DET": "(?:a|an|the|my|your|his|her|its|our|their|this|that|these|those|each|every|some|no)",
    "SUBJECT": "(?:i|you|we|they|he|she|who)",
    "MODAL": r"(?:to|will|would|can|could|may|might|must|shall|should|do|does|did|please|not|never|\S+n't"
    r"|\S+'ll)",
    "BE": "(?:is|are|was|were|be|been|being|seems?|seemed)",
    "HAVE": r"(?:have|has|had|\S+'ve|\S+'d)",
}


def _near(cues: str) -> str:
    either = f"(?:{'|'.join(cues.split())})s?"
    return f"{either} ~_|_ ~{either}"


_BOW = (
    r"(?:takes?|took|taken|taking|made|gave) (?:a|his|her|their|your|my|our) (?:\S+ )?_(?! and arrow| tie)"
    r"|(?:MODAL|SUBJECT) _|^ _ (?:DET|to|down|before|low)|_ (?:down|out|before|deeply|low|politely|wave)"
    r"|(?:deep|low|slight|polite|final|port|starboard) _|_ DET heads?|"
    + _near("ship boat stern vessel curtsy audience deck")
)
_TEAR = r"_ (?:gas|ducts?|drops?)|(?:single|shed a|sheds a) _|" + _near(
    "eye cheek wiped rolled cried cry wept"
)
_WIND = r"_ (?:up|down|around|round|through|along|back|its|DET)|(?:road|path|river|trail|he|she|it) _"
# spelling: (an American reading, the contexts that call for it, the reading otherwise)
SENSES = {
    "bow": ("baʊ", _BOW, "boʊ"),
    "bows": ("baʊz", _BOW + "|_ (?:to|DET)", "boʊz"),
    "bowed": ("boʊd", r"_ (?:legs|strings?|instruments?)|" + _near("violin cello shelf"), "baʊd"),
    "bowing": ("boʊɪŋ", _near("violin cello string technique"), "baʊɪŋ"),
    "wound": (
        "waʊnd",
        r"(?:SUBJECT|HAVE|BE|it|tightly|loosely|then|road|path|river|trail) _(?! care)"
        r"|^(?! (?:\S+ )*(?:DET|MODAL|deep|open|gunshot|stab|flesh|bullet) _) ~_ (?:up|down|around|round"
        r"|through|back|DET|it)",
        "wund",
    ),
    "winds": ("waɪndz", rf"^(?! ~(?:DET|high|strong|cold) _) ~(?:{_WIND})", "wɪndz"),
    "minute": (
        "maɪˈnut",
        r"(?:BE|so|very|quite|too|extremely|rather|most|how|relatively|truly|such) _(?! by| after| \S+teen)"
        r"|_ (?:amount|quantit|detail|particle|trace|difference|change|fraction|dose|speck|crack|organism"
        r"|variation)\S*",
        "mɪnət",
    ),
    "lead": (
        "lɛd",
        r"(?:made of|heavy as|contains?|containing|molten) _|_ (?:levels?|free|weights?|shot|balloon)"
        r"|^(?! ~(?:MODAL|SUBJECT) _) ~(?:"
        + _near("pipe paint poisoning pencil metal zinc copper tin acid ore exposure toxic mercury "
        "bullet") + ")",
        "lid",
    ),
    "bass": ("bæs", _near("fish fishing fished sea striped caught catch lake river trout grilled "
    "largemouth"), "beɪs"),
    "row": (
        "ɹaʊ",
        r"(?:blazing|furious|bitter|diplomatic|terrible|huge) _(?! of)|_ (?:erupted|broke|over|about)"
        r"|(?:had|having) a _(?! of)",
        "ɹoʊ",
    ),
    "tear": ("tɪɹ", rf"^(?! ~MODAL _) ~(?:{_TEAR})|_ (?:fell|ran)", "tɛɹ"),
    "tears": (
        "tɛɹz",
        r"(?:he|she|it|who|paper|fabric|muscle|ligament) _|_ (?:\S+ )?apart|^(?! ~(?:DET|in|to|of|with"
        r"|into) _) ~\S+ _ (?:off|open|down|DET|easily)",
        "tɪɹz",
    ),
    "sow": ("saʊ", r"(?:DET|old|pregnant|fat) _|" + _near("piglet pig boar litter"), "soʊ"),
    "sows": ("saʊz", r"(?:DET|old|pregnant|fat) _|" + _near("piglet pig boar litter"), "soʊz"),
    "dove": ("doʊv", r"(?:SUBJECT|and|then) _|^(?! ~(?:DET|white) _) ~_ (?:in|into|off|under|down|for"
    r"|deep|headfirst)", "dʌv"),
    "does": ("doʊz", r"(?:two|three|several|bucks and) _|_ and (?:\S+ )?(?:fawns|bucks)", "dʌz"),
    "number": ("nʌmɚ", r"(?:grew|got|felt|feel|getting|growing|even) _(?: $| and| than)|_ than", "nʌmbɚ"),
}  # fmt: skip


def reading_by_sense(word: str, left: list[str], right: list[str]) -> str | None:
    if word not in SENSES:
        return None
    reading, contexts, otherwise = SENSES[word]
    pattern = re.sub("|".join(_SHORTHAND), lambda name: _SHORTHAND[name[0]], contexts)
    phrase = f" {' '.join([*left[-REACH:], '_', *right[:REACH]])} "
    return reading if re.search(rf"(?<!\S)(?:{pattern})(?!\S)", phrase) else otherwise
