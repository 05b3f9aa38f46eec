"""A document is a file's content in UTF-8, with the syntax that the content shows.

A suffix says little, since Protégé saves every syntax as .owl.
"""

import re
from enum import StrEnum
from typing import NamedTuple

from ontorank.adapters.errors import InputError
from ontorank.adapters.readers.syntaxes.limits import TURTLE_TEXT
from ontorank.adapters.readers.syntaxes.plain_xml import plain_xml
from ontorank.adapters.runtime.files import PathLike, as_utf8, file_iri, read_bytes


class Syntax(StrEnum):
    RDF_XML = "RDF/XML"
    TURTLE = "Turtle"
    N_TRIPLES = "N-Triples"
    TRIG = "TriG"
    N_QUADS = "N-Quads"
    JSON_LD = "JSON-LD"
    OWL_XML = "OWL/XML"
    FUNCTIONAL = "Functional syntax"
    MANCHESTER = "Manchester syntax"
    OBO = "OBO"
    OBO_GRAPHS = "OBO Graphs JSON"
    URDF = "URDF"


_SAMPLE_BYTES = 1 << 16
_PREAMBLE = re.compile(rb"(?:\s++|[#!][^\n\r]*+)*+")
_XML = re.compile(rb"\s*+<(?:\?|!|[\w:.-]++\s++[\w:.-]++\s*+=|([\w.-]++)\s*+/?>)")
_WEB_PAGE = re.compile(rb"\s*(?:<[?!][^>]*+>\s*)*?<(?:!doctype\s+html|html|head|body)\b", re.I)
_OPENINGS = (
    (Syntax.FUNCTIONAL, rb"(?:Prefix|Ontology)\s*\("),
    (Syntax.MANCHESTER, rb"(?:Prefix|Ontology|Class|\w+Property|Individual):\s"),
    (Syntax.OBO, rb"(?i:\[(?:Term|Typedef|Instance)\]|format-version:)"),
    (Syntax.JSON_LD, rb'\{\s*["}]|\[\s*(?:\{|\]\s*\Z)'),
    (Syntax.TURTLE, rb"@|(?i:prefix|base|graph)\s|VERSION\s|<|_:|[\[({]"),
)
_RESOURCE = rb"(?:<[^<>]*+>|_:[^\s<]+)[ \t]*"
_LITERAL = rb'"(?:[^"\\]++|\\.)*+"(?:\^\^<[^<>]*+>|@[\w-]++)?[ \t]*'
_RELATIVE_IRI = rb"(?m)^[ \t]*<(?![A-Za-z][\w+.-]*+:)"
_STATEMENT = rb"[ \t]*(?:%b{2}(?:%b|%b)(%b)?\.)?[ \t]*(?:#.*)?" % (
    b"(?:%b)" % _RESOURCE,
    _RESOURCE,
    _LITERAL,
    _RESOURCE,
)


class Document(NamedTuple):
    data: bytes  # UTF-8; XML has no DTD left
    syntax: Syntax
    source: str  # for messages
    base: str  # for relative IRIs


def read_document(path: PathLike) -> Document:
    return as_document(read_bytes(path), str(path), file_iri(path))


def as_document(data: bytes, source: str, base: str) -> Document:
    """Detect the syntax of a file's bytes, and put them in the form that its parser needs."""
    if data.startswith(b"PK\x03\x04"):
        raise InputError(source, "a zip archive: unpack it first")
    data = as_utf8(data, source)
    if _WEB_PAGE.match(data, endpos=_SAMPLE_BYTES):
        raise InputError(source, "a web page (HTML), not an ontology")
    if _is_xml(data):
        data, root = plain_xml(_with_line_feeds(data), source)
        return Document(data, _xml_syntax(root.name, root.declares_rdf, source), source, base)
    syntax = _text_syntax(data, source)
    if syntax not in (Syntax.TURTLE, Syntax.TRIG):  # their long literals keep their line ends
        data = _with_line_feeds(data)
    return Document(data, syntax, source, base)


def _is_xml(data: bytes) -> bool:
    """A bare `<s>` may be a tag, or a relative IRI in Turtle. A tag is closed, or stands alone."""
    opening = _XML.match(data)
    if not opening or not opening[1]:
        return bool(opening)
    rest = data[opening.end() :].strip()
    return not rest or bool(re.search(rb"</%b\s*>" % re.escape(opening[1]), rest))


def _with_line_feeds(data: bytes) -> bytes:
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def _xml_syntax(root: str, declares_rdf: bool, source: str) -> Syntax:
    name = root.rpartition(":")[2]
    if name == "robot":
        return Syntax.URDF
    if root == "Ontology" or (name == "Ontology" and not declares_rdf):
        return Syntax.OWL_XML
    if name == "RDF" or declares_rdf:
        return Syntax.RDF_XML
    raise InputError(source, f"XML that is not RDF/XML, OWL/XML or URDF: its root is <{root}>")


def _text_syntax(data: bytes, source: str) -> Syntax:
    start = len(_PREAMBLE.match(data)[0])  # type: ignore[index]
    head = data[start : start + _SAMPLE_BYTES]
    if not head:
        raise InputError(source, "the file is empty" + (", but for comments" * bool(data.strip())))
    syntax = next((syntax for syntax, opening in _OPENINGS if re.match(opening, head)), None)
    if syntax == Syntax.JSON_LD and re.search(rb'"graphs"\s*:\s*\[', head):
        return Syntax.OBO_GRAPHS
    if syntax == Syntax.TURTLE:
        return _line_syntax(data) or (Syntax.TRIG if _has_graphs(data) else Syntax.TURTLE)
    if syntax:
        return syntax
    if re.search(rb"(?i)[\n\r][ \t]*(\[(Term|Typedef|Instance)\]|format-version:)", head):
        return Syntax.OBO
    if head.startswith(b"version https://git-lfs"):
        raise InputError(source, "a Git LFS pointer, not the file itself (run `git lfs pull`)")
    beginning = head[:40].decode(errors="ignore").splitlines()[0]
    raise InputError(source, f"not an ontology in a known syntax: it begins {beginning!r}")


def _line_syntax(data: bytes) -> Syntax | None:
    """Return N-Triples or N-Quads if the lines at both ends of the data are in it, or else None."""
    if len(data) <= 2 * _SAMPLE_BYTES:
        lines = data.splitlines()
    else:
        lines = data[:_SAMPLE_BYTES].splitlines()[:-1] + data[-_SAMPLE_BYTES:].splitlines()[1:]
    syntax = None
    for number, line in enumerate(lines, 1):
        statement = re.fullmatch(_STATEMENT, line)
        if not statement:  # a last line that is cut short does not make N-Quads Turtle
            return syntax if syntax == Syntax.N_QUADS and number == len(lines) else None
        syntax = Syntax.N_QUADS if statement[1] else syntax or Syntax.N_TRIPLES
    is_turtle = syntax == Syntax.N_TRIPLES and re.search(_RELATIVE_IRI, b"\n".join(lines))
    return None if is_turtle else syntax


def _has_graphs(data: bytes) -> bool:
    """Tell whether Turtle-like text has a brace that opens a graph, which makes it TriG."""
    if b"{" not in data:
        return False
    return bool(re.match(rb"(?:[^\"'<#\\{]++|%b|<|\{\|)*+\{" % TURTLE_TEXT, data))
