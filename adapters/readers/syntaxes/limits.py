"""The limits on nesting and expansion, and their checks. The limits on size are in `files`.

Deep nesting is refused before it reaches a parser that would overflow its stack or crawl on it.
"""

import re

import numpy as np

from ontorank.adapters.errors import InputError

MAX_NESTING = 200
"""The most levels of elements, brackets or class expressions. Public ontologies stay under 40."""
MAX_ATTRIBUTES = 2000
"""The most attributes of one XML element, namespaces included."""
MAX_ENTITY_GROWTH = 20
"""How many times its own size an XML document may become once its entities are replaced."""
MAX_DISJOINT_PAIRS = 2_000_000
"""The most edges from groups of disjoint entities. Beyond it the largest groups are left out."""
MAX_UNFOLDED = 10_000_000
"""The most edges from one step of unfolding class expressions, which may share their parts."""

TOO_DEEP = f"nested deeper than the limit of {MAX_NESTING} levels"
TOO_MANY = f"its class expressions unfold past the limit of {MAX_UNFOLDED:,} edges"

# These match the text in which brackets mean nothing: strings, IRIs, comments and escapes.
JSON_TEXT = rb'"(?:[^"\\]++|\\(?s:.))*+"?'
OWL_TEXT = JSON_TEXT + rb"|<[^<>\s=\d][^<>\n]*+>|#[^\n]*+"
TURTLE_TEXT = (
    rb'"""(?:[^"\\]++|\\(?s:.)|"(?!""))*+(?:""")?'
    rb"|'''(?:[^'\\]++|\\(?s:.)|'(?!''))*+(?:''')?"
    rb"|'(?:[^'\\]++|\\(?s:.))*+'?"
    rb"|(?<!<)<[^<>\n]*+>|#[^\n\r]*+|\\(?s:.)|"
) + JSON_TEXT
_STEPS = bytes.maketrans(b"([{)]}", b"\1\1\1\xff\xff\xff")  # 1 and -1
_ALL_BUT_BRACKETS = bytes(set(range(256)) - set(b"()[]{}"))


class LimitError(Exception):
    """A limit was passed. The caller, which knows the input's name, turns it into an InputError."""


def open_brackets(data: bytes, text: bytes, source: str) -> int:
    """Return how many brackets stay open outside the matches of `text`, and refuse deep ones."""
    steps = re.sub(text, b"", data).translate(_STEPS, _ALL_BUT_BRACKETS)
    depths = np.cumsum(np.frombuffer(steps, np.int8))
    if depths.max(initial=0) > MAX_NESTING:
        raise InputError(source, TOO_DEEP)
    return int(depths[-1]) if len(depths) else 0


def check_json(data: bytes, source: str) -> None:
    if open_brackets(data, JSON_TEXT, source) > 0:
        raise InputError(source, "the JSON is cut short")


def check_triple_terms(data: bytes, source: str) -> None:
    """Refuse deeply nested `<< >>` in Turtle. Its other brackets cost the parser nothing."""
    if re.search(rb"<<", data):
        bare = re.sub(TURTLE_TEXT, b"", data)
        open_brackets(bare.replace(b"<<", b"[").replace(b">>", b"]"), JSON_TEXT, source)


def check_manchester(data: bytes, source: str) -> None:
    """Refuse deep class expressions, which can nest without brackets: `p some not q some …`."""
    tokens = rb"[(){},]|\b(?:some|only|not|min|max|exactly|and|or)\b|\w:\s"
    outer: list[int] = []
    floor = depth = 0
    for token in re.findall(tokens, re.sub(OWL_TEXT, b"", data)):
        if token in b"({":
            outer.append(floor)
            floor = depth = depth + 1
        elif token in b")}":
            depth = floor = outer.pop() if outer else 0
        else:
            depth = floor if token in (b",", b"and", b"or") or b":" in token else depth + 1
        if depth > MAX_NESTING:
            raise InputError(source, TOO_DEEP)
