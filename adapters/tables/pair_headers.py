"""The headers that people put above pairs. Names are in lower case, with `_` between words."""

import re
from collections.abc import Sequence

RELATION_HEADINGS = ("predicate", "relation", "relationship")
_NOUN = "word|term|concept|gene|protein|entity|class|item|label|name|phrase|text|id|iri|uri"
_SIDES = tuple(
    re.compile(rf"(?:{_NOUN}|col|column|ent|w)_?(?:id_?)?[{mark}]|(?:{role})_?(?:{_NOUN})")
    for mark, role in (
        ("1a", "subject|source|src|first|left"),
        ("2b", "object|target|tgt|second|right"),
    )
)
_HEADING_PAIRS = {
    ("subject", "object"),
    ("source", "target"),
    ("first", "second"),
    ("from", "to"),
    ("a", "b"),
    ("query", "neighbour"),
    ("query", "neighbor"),
    ("term", "neighbour"),
    ("term", "neighbor"),
}
RATING = re.compile(r"score|rating|similarity|relatedness|confidence|mean|human|gold")


def is_pair_header(names: Sequence[str]) -> bool:
    return bool(pair_places(names))


def _is_plain_header(names: Sequence[str]) -> bool:
    is_twice = len(names) > 1 and names[0] == names[1] and re.fullmatch(_NOUN, names[0])
    return bool(is_twice) or tuple(names[:2]) in _HEADING_PAIRS


def could_be_a_row(names: Sequence[str]) -> bool:
    """Whether a header's cells are ordinary words, which someone may want scored."""
    return _is_plain_header(names) and not any(map(RATING.search, names[2:]))


def pair_places(names: Sequence[str]) -> list[int]:
    """The two columns that are headed as a pair's sides, if there are such."""
    if _is_plain_header(names):
        return [0, 1]
    if len(names) > 2 and names[1] in RELATION_HEADINGS and _is_plain_header(names[:3:2]):
        return [0, 2]
    sides = [[n for n, name in enumerate(names) if side.fullmatch(name)] for side in _SIDES]
    # Of a side's columns, its identifiers come before its labels.
    best = [min(side, key=lambda n: names[n].endswith(("label", "name"))) for side in sides if side]
    return sorted(best) if len(best) == 2 else []
