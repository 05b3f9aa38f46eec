"""The columns that a reader looks for, and how their headings are recognised."""

import re
from collections.abc import Sequence

RELATION_HEADINGS = ("predicate", "relation", "relationship")
_NOUN = "word|term|concept|gene|protein|entity|class|item|label|name|phrase|text|id|iri|uri"
_PLAIN_PAIR = re.compile(
    rf"subject object|source target|first second|from to|a b|(query|term) neighbou?r|({_NOUN}) \2"
)


def heading(cell: str) -> str:
    """Spell a heading in lower case, with `_` between its words."""
    return re.sub(r"[\W_]+", "_", cell.casefold()).strip("_")


class Column:
    """A column that a reader wants: its role, and patterns of its heading, the likeliest first.

    A pattern must match the whole of a heading, as the function `heading` spells it.
    """

    def __init__(self, role: str, *patterns: str) -> None:
        self.role, self.patterns = role, patterns or (role,)

    def places(self, header: Sequence[str]) -> list[int]:
        """Return the columns that the likeliest pattern with any match finds."""
        found = ([n for n, h in enumerate(header) if re.fullmatch(p, h)] for p in self.patterns)
        return next(filter(None, found), [])


class _Side(Column):
    """One side of a pair. Its identifiers are preferred to its labels."""

    def __init__(self, role: str, number: int, words: str) -> None:
        marked = rf"(?:{_NOUN}|col|column|ent|w)_?(?:id_?)?[{number}{'ab'[number - 1]}]"
        named = rf"(?:{words})_?(?:{_NOUN})"
        super().__init__(role, rf"{marked}|{named}(?<!label)(?<!name)", named)
        self._number = number

    def places(self, header: Sequence[str]) -> list[int]:
        has_relation = len(header) > 2 and header[1] in RELATION_HEADINGS
        pair = (0, 2) if has_relation else (0, 1)
        if _PLAIN_PAIR.fullmatch(" ".join(header[: pair[1] + 1 : pair[1]])):
            return [pair[self._number - 1]]
        return super().places(header)


PAIR = (
    _Side("first", 1, "subject|source|src|first|left"),
    _Side("second", 2, "object|target|tgt|second|right"),
)
RATING = Column(
    "rating", r"\w*(?:score|rating|similarity|relatedness|confidence|mean|human|gold)\w*"
)


def is_header(names: Sequence[str], columns: Sequence[Column]) -> bool:
    return all(column.places(names) for column in columns)


def could_be_a_row(names: Sequence[str]) -> bool:
    """Tell whether a header's cells are ordinary words, which someone may want scored."""
    return bool(_PLAIN_PAIR.fullmatch(" ".join(names[:2]))) and not RATING.places(names[2:])
