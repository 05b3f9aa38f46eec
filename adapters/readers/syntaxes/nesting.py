"""Refusing deep nesting before it reaches a parser that would recurse or crawl on it."""

import re

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.readers.syntaxes.limits import MAX_NESTING, TOO_DEEP

# Where brackets mean nothing: in strings, IRIs, comments and escapes.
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


def open_brackets(data: bytes, text: bytes, source: str) -> int:
    """How many brackets are open at the end, outside the matches of `text`."""
    steps = re.sub(text, b"", data).translate(_STEPS, _ALL_BUT_BRACKETS)
    depths = np.cumsum(np.frombuffer(steps, np.int8))
    if depths.max(initial=0) > MAX_NESTING:
        raise InputError(source, TOO_DEEP)
    return int(depths[-1]) if len(depths) else 0


def check_json(data: bytes, source: str) -> None:
    if open_brackets(data, JSON_TEXT, source) > 0:
        raise InputError(source, "the JSON is cut short")


def check_triple_terms(data: bytes, source: str) -> None:
    """Turtle's other brackets cost its parser nothing."""
    if re.search(rb"<<", data):
        bare = re.sub(TURTLE_TEXT, b"", data)
        open_brackets(bare.replace(b"<<", b"[").replace(b">>", b"]"), JSON_TEXT, source)


def check_manchester(data: bytes, source: str) -> None:
    """Its operators nest with no brackets: `p some not q some …`."""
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
