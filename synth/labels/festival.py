"""Festival utterances: the sentence, and its segments, syllables and words where they are stored."""

import re
from collections.abc import Iterator

from articulatory.core.errors import InputError
from articulatory.core.timeline import Phone, Timeline, Word

_QUOTED = r'"(?:[^"\\]|\\.)*"'
_FEATURE = re.compile(rf"(\S+) +({_QUOTED}|\S+) +;", re.DOTALL)
_IFORM = re.compile(rf"\biform\s+({_QUOTED}|\S+)\s+;", re.DOTALL)

Relation = dict[int, list[int]]  # node -> item, and the nodes up, down, next and previous (0 for none)


def unquote(value: str) -> str:
    """The content of a Scheme string; anything else as it is."""
    quoted = len(value) > 1 and value[0] == value[-1] == '"'
    return re.sub(r"\\(.)", r"\1", value[1:-1]) if quoted else value


def sentence(text: str) -> str:
    """The `iform` feature, which is quoted twice."""
    found = _IFORM.search(text)
    return unquote(unquote(found[1])).strip() if found else ""


def parse_utterance(text: str) -> Timeline:
    if "End_of_Utterance" not in text:
        raise InputError("it is cut short, or not a Festival utterance.")
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    try:
        listed = (line.partition(" ") for line in _between(lines, "Stream_Items", "End_of_Stream_Items"))
        items = {
            int(number): {name: unquote(value) for name, value in _FEATURE.findall(features)}
            for number, _, features in listed
        }
        segments, structure = _relation(lines, "Segment"), _relation(lines, "SylStructure")
        words: list[Word] = []
        places: dict[int, tuple[int, int]] = {}  # segment -> stress, word
        for word in _siblings(structure, _head(structure)):
            for syllable in _siblings(structure, structure[word][2]):
                stress = int(items[structure[syllable][0]].get("stress", 0))
                for segment in _siblings(structure, structure[syllable][2]):
                    places[structure[segment][0]] = stress if stress in (1, 2) else 0, len(words)
            words.append(Word(items[structure[word][0]]["name"]))
        phones: list[Phone] = []
        for node in _siblings(segments, _head(segments)):
            item = segments[node][0]
            start, end = phones[-1].end if phones else 0, float(items[item].get("end", 0))
            phones.append(Phone(items[item]["name"], start, end, *places.get(item, (0, None))))
    except (KeyError, IndexError, ValueError) as error:
        raise InputError("its items and relations are damaged.") from error
    return Timeline(tuple(phones), tuple(words), sentence(text), ipa=False)


def _between(lines: list[str], opening: str, closing: str) -> list[str]:
    start = next((index + 1 for index, line in enumerate(lines) if line.startswith(opening)), None)
    return [] if start is None else lines[start : lines.index(closing, start)]


def _relation(lines: list[str], name: str) -> Relation:
    rows = ([*map(int, line.split())] for line in _between(lines, f"Relation {name} ", "End_of_Relation"))
    return {row[0]: row[1:] for row in rows}


def _head(relation: Relation) -> int:
    return next((node for node, links in relation.items() if not links[1] and not links[4]), 0)


def _siblings(relation: Relation, node: int) -> Iterator[int]:
    previous = 0
    while node:
        if relation[node][4] != previous:
            raise ValueError("links that disagree could form a loop")
        yield node
        previous, node = node, relation[node][3]
