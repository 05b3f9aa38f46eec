"""The columns that a reader looks for, and how their headings are recognised."""

import re
from collections.abc import Sequence

from ontorank.adapters.tables.choices import chosen

RELATION_HEADINGS = ("predicate", "relation", "relationship")
ROW_NUMBER_HEADING = re.compile(
    r"(?:(?:row|pair|item|s|serial)_?)?(?:n|no|nr|num|number|id)?|index|idx|rank|unnamed_0"
)

_NOUN = "word|term|concept|gene|protein|entity|class|item|phrase|text|symbol|accession|id|iri|uri"
_KIND = "(?:(?:go|hpo?|uniprot|entrez|ensembl|gene|protein|term|disease)_?)?"
_PLAIN_PAIRS = (
    ("subject", "object"),
    ("source", "target"),
    ("first", "second"),
    ("query", "neighbour"),
    ("query", "neighbor"),
    ("term", "neighbour"),
    ("term", "neighbor"),
)
# These words head a pair only at the start of a row: further on, A and B may be two raters.
_LEADING_PAIR = re.compile(rf"from to|a b|({_NOUN}|label|name) \1")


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
        """Return the column that the user chose, or else those with the likeliest headings."""
        wanted = set(map(heading, chosen(self.role))) - {""}
        return [n for n, name in enumerate(header) if name in wanted] or self._likeliest(header)

    def _likeliest(self, header: Sequence[str]) -> list[int]:
        found = ([n for n, h in enumerate(header) if re.fullmatch(p, h)] for p in self.patterns)
        return next(filter(None, found), [])


class _Side(Column):
    """One side of a pair. Its identifiers are preferred to its labels."""

    def __init__(self, role: str, side: int, words: str) -> None:
        mark = ("[1a]", "[2b]")[side]
        patterns = (
            rf"{_KIND}(?:{nouns})(?:_?id)?_?{mark}(?:_?id)?|(?:{words})_?(?:{nouns})"
            for nouns in (f"{_NOUN}|col|column|ent|w", "label|name")
        )
        super().__init__(role, *patterns)
        self._side = side

    def _likeliest(self, header: Sequence[str]) -> list[int]:
        plain, marked = _plain_pair(header), super()._likeliest(header)
        has_identifiers = bool(marked and re.fullmatch(self.patterns[0], header[marked[0]]))
        # Beside word1 and word2, columns headed source and target say something else.
        is_plain = plain and (min(plain) == 0 or not has_identifiers)
        return [plain[self._side]] if is_plain else marked


PAIR = (
    _Side("first", 0, "subject|source|src|first|left"),
    _Side("second", 1, "object|target|tgt|second|right"),
)

_SCORE = (
    "(?:score|rating|similarity|relatedness|sim|mean|median|average|avg|human|gold|judge?ment)s?"
)
_SCORE_DETAIL = r"semantic|standard|value|of|to|\d+"
RATING = Column(
    "rating",
    rf"(?:(?:{_SCORE_DETAIL})_)*+{_SCORE}(?:_?(?:{_SCORE}|{_SCORE_DETAIL})(?![^_]))*+",
    "confidence(?:_score)?",
)


def is_header(names: Sequence[str], columns: Sequence[Column]) -> bool:
    return all(column.places(names) for column in columns)


def could_be_a_row(names: Sequence[str]) -> bool:
    """Tell whether a header's cells are ordinary words, which someone may want scored."""
    return bool(_plain_pair(names)) and not RATING.places(names)


def _plain_pair(header: Sequence[str]) -> list[int]:
    """Find two headings that are ordinary words, and so mark a pair only together."""
    for first, second in _PLAIN_PAIRS:
        if first in header and second in header:
            return [header.index(first), header.index(second)]
    places = [n for n, name in enumerate(header[:4]) if name and name not in RELATION_HEADINGS]
    is_numbered = bool(places and ROW_NUMBER_HEADING.fullmatch(header[places[0]]))
    for pair in (places[:2], places[is_numbered:][:2]):
        if _LEADING_PAIR.fullmatch(" ".join(header[n] for n in pair)):
            return pair
    return []
