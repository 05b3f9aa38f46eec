"""The lines of an OBO stanza that state links: how they are spelled, read and put in order."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ontorank.adapters.readers.syntaxes.obo_lines import QUOTED, WORD, unescape

XREF, PROPERTY_VALUE = "xref", "property_value"

_CLAUSE = re.compile(
    rf'\s*(?i:{XREF}\s*:\s*|{PROPERTY_VALUE}\s*:\s*{WORD}\s+)(?:(?!"){WORD})?\s*(?:{QUOTED})?'
    r'\s*(?:\{((?:[^"}]|"(?:[^"\\]|\\.)*+")*+)\})?\s*(.*?)\s*'
)
_QUALIFIER = re.compile(r'([^\s,="]+)\s*=\s*(?:"((?:[^"\\]|\\.)*+)"|([^\s,]*))')
# The order of tags is that of OWL API, which saves GO and most other OBO files.
_BEFORE_XREF = {"id", "is_anonymous", "name", "namespace", "alt_id", "def", "comment", "subset"}
_BEFORE_XREF |= {"synonym", *(f"{how}_synonym" for how in ("exact", "narrow", "broad", "related"))}
_EDGES = {"is_a", "intersection_of", "union_of", "equivalent_to", "disjoint_from", "relationship"}


class Clause(NamedTuple):
    """A line `xref: TARGET`, or `property_value: PROPERTY TARGET`, without its escapes."""

    property: str  # "" in a cross-reference
    target: str
    description: str
    qualifiers: Mapping[str, str]
    rest: str = ""  # a comment, or whatever else follows

    @classmethod
    def parse(cls, line: str) -> "Clause | None":
        """Read a line, or return None if it has another tag."""
        if not (parts := _CLAUSE.fullmatch(line)):
            return None
        name, target, description, qualifiers, rest = parts.groups("")
        if name and not target:  # OWL API 5 saves a property's target in quotation marks
            target, description = description, ""
        values: dict[str, str] = {}
        for key, quoted, bare in _QUALIFIER.findall(qualifiers):  # a qualifier may repeat
            values[key] = "|".join(filter(None, [values.get(key), unescape(quoted or bare)]))
        return cls(unescape(name), unescape(target), unescape(description), values, rest)

    def __str__(self) -> str:
        words = [f"{PROPERTY_VALUE}:", _word(self.property)] if self.property else [f"{XREF}:"]
        words.append(_word(self.target))
        words += [_quoted(self.description)] if self.description else []
        pairs = (f"{name}={_quoted(value)}" for name, value in sorted(self.qualifiers.items()))
        return f"{' '.join(words)} {{{', '.join(pairs)}}}"


def place_for(line: str, stanza: list[str], is_typedef: bool) -> int:
    """Return where a new line goes: in sorted order among those of its tag, or else by its tag."""
    tags = [other.partition(":")[0].strip().lower() for other in stanza]
    tag = line.partition(":")[0]
    if same := [at for at, other in enumerate(tags) if other == tag]:
        return next((at for at in same if stanza[at].strip().lower() > line.lower()), same[-1] + 1)
    before = _BEFORE_XREF
    if tag == PROPERTY_VALUE:
        before = before | {XREF, "builtin", "instance_of"} | (set() if is_typedef else _EDGES)
    return max(at for at, other in enumerate(tags) if other in before) + 1


def _word(text: str) -> str:
    return re.sub(r'[\\!{}",]', r"\\\g<0>", text).replace(" ", r"\W")


def _quoted(text: str) -> str:
    return '"' + re.sub(r'[\\"]', r"\\\g<0>", text) + '"'
