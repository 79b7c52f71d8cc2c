"""What the front end needs of English grammar: which words are weak, and which questions rise."""

import re
from collections.abc import Sequence

from articulatory.core.timeline import Word
from synth.symbols.function_words import CLASS_OF

_OPENERS = ("and", "but", "so", "or", "then", "well", "now", "oh", "just", "exactly")
_VAGUE = {"so", "two", "more", "less", "other", "something", "anything", "somewhere", "someone", "whatever"}


def is_function_word(word: str) -> bool:
    return CLASS_OF.get(word.lower(), "question_word") != "question_word"


def is_yes_no_question(words: Sequence[Word]) -> bool:
    """The last clause that opens like a question decides: "When you go, will you call?" """
    if words[-1].punctuation != "?":
        return False
    rising, opening = True, True
    for word in words:
        stem = re.sub("n't$|'.*", "", word.label.lower().replace("won't", "will").replace("can't", "can"))
        kind = CLASS_OF.get(stem)
        if opening and stem not in _OPENERS and kind != "preposition":
            opening = False
            if kind == "question_word" or stem == "whom":
                rising = len(words) == 1 and stem == "what"
            elif kind == "auxiliary":
                rising = True
        opening |= bool(word.punctuation)
    return rising and not _offers_choice(words)


def _offers_choice(words: Sequence[Word]) -> bool:
    """Such a question falls: "Ship or sheep?". One that is only vague does not: "In a day or two?" """
    labels = [word.label.lower() for word in words]
    return "or" in labels[1:-1] and not (labels[-2] == "or" and labels[-1] in _VAGUE)
