"""XML is checked here to be whole and within the limits, and loses its DTD and CDATA sections.

This protects Oxigraph's parser, which accepts a document that is cut short, expands entities
without a limit, refuses CDATA, and crawls on deep nesting.
"""

import re
from contextlib import suppress
from typing import NamedTuple
from xml.parsers import expat

import numpy as np

from ontorank.adapters.errors import InputError
from ontorank.adapters.iris.vocabulary import RDF
from ontorank.adapters.readers.syntaxes.limits import (
    MAX_ATTRIBUTES,
    MAX_ENTITY_GROWTH,
    MAX_NESTING,
    TOO_DEEP,
)

_ALWAYS_ALLOWED_BYTES = 1 << 20
_CHUNK_BYTES = 1 << 14
_SCAN_BYTES = 1 << 18
_TAIL_BYTES = 1 << 12
_MAX_NESTED_ENTITIES = 5000  # older versions of expat recurse on a chain of them
_COMMENT_OR_CDATA = re.compile(rb"(?s)(<!(?:--[^-]*+.*?(?:-->|\Z)|\[CDATA\[.*?(?:\]\]>|\Z)))")
_REFERENCE = re.compile(rb"&([^\s#&;<\0]++);")
_DECLARATION = re.compile(rb"<\?xml\s[^>]*>")
_PREDEFINED = (b"amp", b"lt", b"gt", b"quot", b"apos")
_ENDED_EARLY = ("no element found", "unclosed token", "partial character", "unclosed CDATA section")
_RUNAWAY = f"its XML entities expand past the limit of {MAX_ENTITY_GROWTH} times its size"


class Root(NamedTuple):
    name: str  # as written, with its prefix
    declares_rdf: bool


def plain_xml(data: bytes, source: str) -> tuple[bytes, Root]:
    """Return the document with its entities replaced and its CDATA escaped, and its root."""
    data = data.lstrip()
    root, start, entities = _read_prolog(data, source)
    prolog = data[:start]
    declaration = _DECLARATION.match(prolog)
    is_foreign = declaration and re.search(rb"(?i)encoding\s*=\s*.(?!utf-8)", declaration[0])
    if is_foreign or b"<!DOCTYPE" in prolog:
        data = b"\n" * prolog.count(b"\n") + data[start:]  # keeps the lines' numbers
    if entities:
        data = _Entities(entities, len(data), source).replace(data)
    if b"![CDATA[" in data:
        data = _COMMENT_OR_CDATA.sub(_as_text, data)

    # The RDF/XML parser itself checks that tags match, so a closed root means a whole document.
    ending = rb"</%b\s*>(?:\s|<!--(?:[^-]|-[^-])*+-->)*+\Z" % re.escape(root.name.encode())
    is_closed = root.name.endswith("RDF") and re.search(ending, data[-_TAIL_BYTES:])
    if not is_closed or not _is_plainly_within_limits(data):
        check_well_formed(data, source)
    return data, root


def without_comments(data: bytes) -> bytes:
    """Remove comments and processing instructions, but keep their line breaks."""
    pattern = rb"(?s)<(?:!--.*?(?:-->|\Z)|\?.*?(?:\?>|\Z))"
    return re.sub(pattern, lambda found: b"\n" * found[0].count(b"\n"), data)


def _as_text(found: re.Match[bytes]) -> bytes:
    if not found[0].startswith(b"<![CDATA["):
        return found[0]
    text = found[0].removeprefix(b"<![CDATA[").removesuffix(b"]]>")
    return text.replace(b"&", b"&amp;").replace(b"<", b"&lt;").replace(b">", b"&gt;")


def check_well_formed(data: bytes, source: str) -> None:
    """Raise InputError unless `data` is well-formed XML within MAX_NESTING and MAX_ATTRIBUTES."""
    depth = 0

    def enter(_name: str, attributes: list[str]) -> None:
        nonlocal depth
        depth += 1
        if depth > MAX_NESTING:
            raise InputError(source, TOO_DEEP)
        if len(attributes) > 2 * MAX_ATTRIBUTES:
            raise InputError(source, f"an element is past the limit of {MAX_ATTRIBUTES} attributes")

    def leave(_name: str) -> None:
        nonlocal depth
        depth -= 1

    parser = expat.ParserCreate("utf-8")
    # The handlers take as long as the parsing does, so they are set only where needed.
    if not _is_plainly_within_limits(without_comments(data)):
        parser.ordered_attributes = True
        parser.StartElementHandler, parser.EndElementHandler = enter, leave
    try:
        parser.Parse(data, True)
    except expat.ExpatError as error:
        raise _explain(error, source) from None


def _is_plainly_within_limits(data: bytes) -> bool:
    """Tell, by counting tags, that they balance and stay within the limits. If not, expat decides.

    Leaving every document to expat would make reading 30 to 40% slower: on GO's RDF/XML, which
    loads in 3.5 s, this count takes 0.16 s, and expat with handlers that follow the depth 1.5 s.
    """
    codes = np.frombuffer(data, np.uint8)
    depth = last_start = 0
    for offset in range(0, len(data) - 2, _SCAN_BYTES):
        starts = np.flatnonzero(codes[offset : offset + _SCAN_BYTES] == ord("<")) + offset
        second = codes.take(starts + 1, mode="clip")
        marked = starts[second == ord("!")]
        if codes.take(marked + 2, mode="clip").tobytes().strip(b"-["):
            return False  # a DTD in the middle
        bounds = np.concatenate([[last_start], starts])
        for n in np.flatnonzero(np.diff(bounds) > MAX_ATTRIBUTES * len('a="" ')):
            if data.count(b"=", bounds[n], bounds[n + 1]) > MAX_ATTRIBUTES:
                return False
        last_start = bounds[-1]

        ends = np.flatnonzero(codes[offset : offset + _SCAN_BYTES] == ord(">")) + offset
        steps = np.where(second == ord("/"), -1, (second != ord("!")) & (second != ord("?")))
        emptied = ends[codes[ends - 1] == ord("/")]
        depths = depth + np.cumsum(steps) - np.searchsorted(emptied, starts)
        if depths.max(initial=0) > MAX_NESTING or depths.min(initial=0) < 0:
            return False
        depth += steps.sum() - len(emptied)
    return depth == 0


def _explain(error: expat.ExpatError, source: str) -> InputError:
    if expat.ErrorString(error.code) in _ENDED_EARLY:
        return InputError(source, f"the XML is cut short at line {error.lineno}")
    if "amplification" in str(error):
        return InputError(source, _RUNAWAY)
    return InputError(source, f"not well-formed XML: {error}")


def _read_prolog(data: bytes, source: str) -> tuple[Root, int, dict[bytes, bytes | None]]:
    """Return the root, its offset, and the entities. An external one is None, and never opened."""
    parser = expat.ParserCreate("utf-8")
    entities: dict[bytes, bytes | None] = {}
    found: list[tuple[Root, int]] = []

    def declare(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if not is_parameter and name.encode() not in _PREDEFINED:
            entities.setdefault(name.encode(), None if value is None else value.encode())
        if value and "&" in value and len(entities) > _MAX_NESTED_ENTITIES:
            raise InputError(source, f"declares over {_MAX_NESTED_ENTITIES:,} XML entities")

    def begin(name: str, attributes: dict[str, str]) -> None:
        is_rdf = RDF in attributes.values() and "ontologyIRI" not in attributes
        found.append((Root(name, is_rdf), parser.CurrentByteIndex))
        raise StopIteration  # expat has no other way to stop

    parser.EntityDeclHandler = declare
    parser.StartElementHandler = begin
    try:
        with suppress(StopIteration):
            start, size = 0, _CHUNK_BYTES
            while True:  # expat copies what it is given, and the root comes early
                parser.Parse(data[start : start + size], start + size >= len(data))
                start, size = start + size, size * 2
    except expat.ExpatError as error:
        raise _explain(error, source) from None
    return *found[0], entities


class _Entities(dict[bytes, bytes]):
    """The replacement text of each XML entity, which is expanded when it is first met."""

    def __init__(self, declared: dict[bytes, bytes | None], size: int, source: str) -> None:
        self._declared = declared
        self._allowance = max(size * MAX_ENTITY_GROWTH, _ALWAYS_ALLOWED_BYTES)
        self._source = source
        self._depth = 0

    def replace(self, text: bytes) -> bytes:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise InputError(self._source, f"its XML entities are {TOO_DEEP}")
        stretches = _COMMENT_OR_CDATA.split(text)
        # Protégé writes a comment for each class. XML has no NUL, so one marks each such gap.
        parts = _REFERENCE.split(b"\0".join(stretches[::2]))
        parts[1::2] = values = list(map(self.__getitem__, parts[1::2]))
        self._allowance -= sum(map(len, values))
        if self._allowance < 0:
            raise InputError(self._source, _RUNAWAY)
        stretches[::2] = b"".join(parts).split(b"\0")
        self._depth -= 1
        return b"".join(stretches)

    def __missing__(self, name: bytes) -> bytes:
        if name not in self._declared:
            return b"&%b;" % name
        value = self._declared[name]
        if value is None:
            cause = f"the XML entity &{name.decode()}; is another file, which is never read"
            raise InputError(self._source, cause)
        if b"<" not in value:  # it may stand inside an attribute's quotes
            value = value.replace(b'"', b"&quot;").replace(b"'", b"&apos;")
        self[name] = self.replace(value)
        return self[name]
